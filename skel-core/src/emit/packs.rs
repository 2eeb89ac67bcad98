//! Packs: a few neighbouring items that one thread loads, computes and stores together.
//! A GPU reaches its full bandwidth only with accesses of up to 16 bytes.

use std::fmt::Write;

use super::body::Body;
use super::module::Module;
use super::operands::Operands;
use super::private::is_large;
use super::types::zero;
use super::value::{Nature, Place, Value};
use crate::Element;
use crate::ir::Type;
use crate::plan::Target;

const ACCESS_BYTES: usize = 16;
const MOST_ITEMS: usize = 4;

/// Larger items are read where they are used, as a kernel may need only a part.
const LARGEST_LOADED: usize = 64;

/// A chain of more lines than this, or with a loop, is not bound by memory. Packs would
/// only take its threads away, and multiply its code.
const MOST_LINES: usize = 150;

/// What the chain that is being emitted takes from its caller.
#[derive(Default)]
pub(super) struct Packing {
    pub(super) is_open: bool,
    /// The operands of which item `i` is a parameter.
    loaded: Vec<(usize, &'static Type)>,
    /// Whether the chain reads other items than `i`, which neighbouring threads should do.
    pub(super) strays: bool,
    /// Whether the first window is to be in a tile; then that window's operands.
    pub(super) wants_tile: bool,
    pub(super) tiled: Option<Operands>,
    /// The parameters that the function has gained.
    pub(super) parameters: String,
    len: Option<usize>,
}

impl Packing {
    /// The items in a pack.
    pub(super) fn len(&self) -> usize {
        self.len.unwrap_or(1)
    }

    pub(super) fn take_parameters(&mut self) -> String {
        std::mem::take(&mut self.parameters)
    }
}

impl Body<'_> {
    /// Item `i` of an operand.
    pub(super) fn load(&mut self, n: usize, ty: &'static Type, i: &str) -> Place {
        self.module.packing.strays |= i != "i";
        if !self.module.packing.is_open || i != "i" || ty.size() > LARGEST_LOADED {
            return self.temporary(ty, &format!("operand{n}[{i} - span{n}.first]"));
        }
        let declared = self.module.type_name(ty);
        let packing = &mut self.module.packing;
        packing.loaded.push((n, ty));
        _ = write!(packing.parameters, ", {declared} loaded{n}");
        Place::new(format!("loaded{n}"), ty, Nature::Fixed)
    }

    /// Copies `n` items between a pack and an operand's items from `i` on, as one if it can.
    fn transfer(&mut self, operand: usize, ty: &'static Type, pack: &str, is_store: bool) {
        let (len, declared) = (self.module.packing.len(), self.module.pack_name(ty));
        let copy = |own: String, theirs: String| match is_store {
            true => format!("{theirs} = {own};"),
            false => format!("{own} = {theirs};"),
        };
        let first = format!("i - span{operand}.first");
        // NVRTC loses the alignment if this address shares a part with those of the single items.
        let whole = format!("((GLOBAL {declared}*)operand{operand})[({first}) / {len}]");
        if len == 1 {
            return self.line(copy(pack.into(), whole));
        }
        self.line(format!(
            "if (n == {len} && ({first}) % {len} == 0) {}",
            copy(pack.into(), whole)
        ));
        self.braces("else", |body| {
            for k in 0..len {
                let item = format!("operand{operand}[{first} + {k}]");
                body.line(format!(
                    "if ({k} < n) {}",
                    copy(format!("{pack}.items[{k}]"), item)
                ));
            }
        });
    }

    /// Writes the `n` items from `i` on, whose values are `items`.
    fn put(&mut self, operands: &mut Operands, target: &Target, items: &[Place]) {
        match target {
            Target::Items if items[0].ty.size() <= LARGEST_LOADED => {
                let (ty, pack) = (items[0].ty, self.name(""));
                let declared = self.module.pack_name(ty);
                self.declare(&declared, &pack);
                for (k, item) in items.iter().enumerate() {
                    self.line(format!("{pack}.items[{k}] = {};", item.code));
                }
                self.transfer(operands.next().0, ty, &pack, true);
            }
            Target::Items | Target::View(_) => {
                let layout = match target {
                    Target::View(rank) => Some((operands.value(), *rank)),
                    _ => None,
                };
                let n = operands.next().0;
                for (k, item) in items.iter().enumerate() {
                    self.braces(&format!("if ({k} < n)"), |body| {
                        let mut place = format!("(i + {k})");
                        if let Some((layout, rank)) = &layout {
                            place = body.place_in(layout, *rank, &place);
                        }
                        body.line(format!(
                            "operand{n}[{place} - span{n}.first] = {};",
                            item.code
                        ));
                    });
                }
            }
            Target::Fields(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let fields = items.iter().map(|item| item.field(&index.to_string()));
                    self.put(operands, target, &Vec::from_iter(fields));
                }
            }
        }
    }
}

impl Module {
    /// The C type of a pack, which is aligned as far as its size allows.
    pub(super) fn pack_name(&mut self, ty: &'static Type) -> String {
        let (item, len) = (self.type_name(ty), self.packing.len());
        let (name, bytes) = (format!("Pack_{item}"), len * ty.size());
        let align = (1 << bytes.trailing_zeros()).min(ACCESS_BYTES);
        let definition =
            format!("\ntypedef struct ALIGNED({align}) {{\n    {item} items[{len}];\n}} {name};\n");
        if !self.typedefs.contains(&definition) {
            self.typedefs += &definition;
        }
        name
    }

    pub(super) fn write_packs(
        &mut self,
        name: &str,
        ty: &'static Type,
        compute: impl FnOnce(&mut Body<'_>) -> Option<Value>,
    ) {
        self.packing.is_open = true;
        self.write_entry(&format!("{name}_at"), "u64 i", ty, compute);
        self.packing.is_open = false;

        let loaded = std::mem::take(&mut self.packing.loaded);
        let largest = loaded
            .iter()
            .fold(ty.size(), |size, item| item.1.size().max(size));
        let lines = self.typedefs.lines().count() + self.text.lines().count();
        let is_light = !self.loops && !self.packing.strays && lines <= MOST_LINES;
        let len = match is_light {
            true => 1 << (ACCESS_BYTES / largest).clamp(1, MOST_ITEMS).ilog2(),
            false => 1,
        };
        self.packing.len = Some(len);

        let result = self.pack_name(ty);
        let statements = Body::statements(self, |body| {
            let mut arguments = vec![String::new(); len];
            for (n, ty) in loaded {
                let declared = body.module.pack_name(ty);
                body.declare(&declared, &format!("loaded{n}"));
                body.transfer(n, ty, &format!("loaded{n}"), false);
                for (k, arguments) in arguments.iter_mut().enumerate() {
                    _ = write!(arguments, ", loaded{n}.items[{k}]");
                }
            }
            match len {
                1 => body.declare(&result, "pack"),
                _ => body.declare(&result, &format!("pack = {{{{{}}}}}", zero(ty))),
            }
            for (k, arguments) in arguments.iter().enumerate() {
                let call =
                    format!("pack.items[{k}] = {name}_at(fault, i + {k}{arguments} ARGUMENTS);");
                body.line(match k {
                    0 => call,
                    _ => format!("if ({k} < n && fault->site == 0) {call}"),
                });
            }
            body.line("return pack;");
        });
        let qualifier = if is_large(ty) { "COLD" } else { "FUNCTION" };
        _ = write!(
            self.text,
            "\ntypedef {result} {name}_pack;\n\n{qualifier} {result} {name}(Fault* fault, u64 i, u32 n PARAMETERS) {{\n{statements}}}\n"
        );
    }

    pub(super) fn write_target(
        &mut self,
        name: &str,
        ty: &'static Type,
        target: &Target,
        mut operands: Operands,
    ) {
        let parameters = format!("u64 i, u32 n, {} pack", self.pack_name(ty));
        let item = |k| Place::new(format!("pack.items[{k}]"), ty, Nature::Fixed);
        let items = Vec::from_iter((0..self.packing.len()).map(item));
        self.write_entry(name, &parameters, <()>::TYPE, |body| {
            body.put(&mut operands, target, &items);
            Some(Place::unit().into())
        });
    }
}
