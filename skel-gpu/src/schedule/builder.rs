//! A schedule, and the steps that build one.

use skel_codegen::{Loading, Shape, Size, Template, Variant, number};
use skel_runtime::ir::Type;
use skel_runtime::op::{Geometry, Node, Op, Operand, OperandId, Operands, Role, Store};

use super::{Launch, Mapping, Task};

/// Indices have 32 bits if nothing is longer than this. The rest is for halos and partial tiles.
pub(super) const LONGEST_NARROW: usize = (1 << 31) - (1 << 24);

/// Up to these, a length or a radius may be a constant of the program.
pub(super) const SMALL_SHAPE: usize = 16;
pub(super) const SMALL_RADIUS: usize = 256;

/// So may the lengths of a table of up to so many items, such as a stencil's weights.
const SMALL_TABLE: usize = 256;

/// With more operands, tables may share one buffer, whose offsets could outgrow 32 bits.
const MOST_NARROW_OPERANDS: usize = 64;

/// Most operations get so many programs with radii or shapes as constants. Further ones share a
/// program that takes those as arguments.
const MOST_SPECIALISED: usize = 8;

pub(crate) struct Schedule {
    /// The program depends on this template and on the operation's key, and on nothing else.
    pub(crate) template: Template,
    /// Whether a radius or a shape is among its constants.
    pub(crate) is_specialised: bool,
    /// How many such programs the operation may have.
    pub(crate) most_specialised: usize,
    /// The bytes of each scratch buffer.
    pub(crate) scratch: Vec<usize>,
    pub(crate) launches: Vec<Launch>,
    /// Further operands, after the operation's.
    numbers: Vec<usize>,
    first_number: OperandId,
    specialises: bool,
    /// The geometries whose coordinates the template gives.
    given: Vec<OperandId>,
    /// A bound on the template's own indices.
    longest: usize,
}

/// The template that is made of these files, in the caller's folder. It has the entry point `run`.
macro_rules! template {
    ($($file:literal),+) => {
        skel_codegen::Template {
            text: concat!($(include_str!($file)),+),
            entries: &["run"],
            faults: &[],
            variant: skel_codegen::Variant {
                name: [$($file),+].last().expect("there is a file"),
                ..Default::default()
            },
        }
    };
}
pub(super) use template;

impl Schedule {
    /// `work` is the number of the input's items.
    pub(super) fn new(task: &Task<'_>, template: Template, work: usize) -> Self {
        Self {
            template,
            is_specialised: false,
            most_specialised: MOST_SPECIALISED,
            scratch: Vec::new(),
            launches: Vec::new(),
            numbers: Vec::new(),
            first_number: task.graph().operands.len(),
            specialises: task.may_specialise && task.is_large(work),
            given: Vec::new(),
            longest: task.op.extent.items(),
        }
    }

    pub(super) fn specialises(&self) -> bool {
        self.specialises
    }

    pub(super) fn variant(&mut self) -> &mut Variant {
        &mut self.template.variant
    }

    /// A size that each launch passes.
    pub(super) fn number(&mut self, value: usize) -> Size {
        self.longest = self.longest.max(value.cast_signed().unsigned_abs());
        self.numbers.push(value);
        Size::Operand(self.first_number + self.numbers.len() - 1)
    }

    /// A size that is a constant if it is at most `limit`, and if the schedule may have such.
    pub(super) fn size(&mut self, value: usize, limit: usize) -> Size {
        if !self.specialises || value > limit {
            return self.number(value);
        }
        self.is_specialised = true;
        Size::Known(value)
    }

    pub(super) fn with_numbers(self, numbers: &[(&'static str, usize)]) -> Self {
        numbers.iter().fold(self, |mut schedule, &(name, value)| {
            let size = schedule.number(value);
            schedule.with(name, size)
        })
    }

    pub(super) fn with_size(mut self, name: &'static str, value: usize, limit: usize) -> Self {
        let size = self.size(value, limit);
        self.with(name, size)
    }

    /// These take few values for one operation.
    pub(super) fn with_constants(self, constants: &[(&'static str, usize)]) -> Self {
        (constants.iter()).fold(self, |it, &(name, value)| it.with(name, Size::Known(value)))
    }

    pub(super) fn with(mut self, name: &'static str, size: Size) -> Self {
        self.variant().sizes.push((name, size));
        self
    }

    /// Says that the template's indices may be as large as this.
    pub(super) fn reaching(mut self, index: usize) -> Self {
        self.longest = self.longest.max(index);
        self
    }

    pub(super) fn in_packs(mut self, len: usize) -> Self {
        self.variant().loading = Loading::Packs { len, tile: None };
        self
    }

    /// Gives blocks a constant size, which is `THREADS` unless a limit is lower.
    pub(super) fn in_blocks(mut self, task: &Task<'_>, threads: usize) -> Self {
        self.variant().block = Some(task.target.block_for(threads));
        self.with_constants(&[("THREADS", threads)])
    }

    pub(super) fn with_barriers(mut self, has_barriers: bool) -> Self {
        self.variant().has_barriers = has_barriers;
        self
    }

    pub(super) fn giving(mut self, geometries: impl IntoIterator<Item = Geometry>) -> Self {
        self.given
            .extend(geometries.into_iter().map(|it| it.operand));
        self
    }

    /// Adds a launch of the first entry point, for all items.
    pub(super) fn launching(mut self, task: &Task<'_>, mapping: Mapping) -> Self {
        self.launches.push(Launch::new(task.items.clone(), mapping));
        self
    }

    /// Settles how the graph's geometries find their coordinates, and the width of indices.
    pub(super) fn finish(mut self, task: &Task<'_>) -> Self {
        let graph = task.graph();
        let of_nodes = graph.nodes.iter().filter_map(|node| {
            let (is_contiguous, reach) = match node {
                Node::View { placement, .. } => (placement.is_contiguous, None),
                Node::Window(window) => (false, Some([window.radius, window.margin])),
                _ => (false, None),
            };
            Some((node.geometry()?, is_contiguous, reach))
        });
        let of_stores = graph.stores.iter().filter_map(|store| match store {
            Store::View { placement, .. } => {
                Some((placement.geometry, placement.is_contiguous, None))
            }
            Store::Items(_) | Store::Fields(_) => None,
        });
        let pack = match self.template.variant.loading {
            Loading::Packs { len, .. } => len,
            _ => 1,
        };
        for (geometry, is_contiguous, reach) in of_nodes.chain(of_stores) {
            let is_small = |reach: &[[usize; 3]; 2]| reach[0].iter().all(|it| *it <= SMALL_RADIUS);
            let divisors = self.divisors(geometry, is_contiguous);
            let divides = divisors.is_some() && geometry.rank > 1 && !is_contiguous;
            let shape = Shape {
                divisors,
                has_whole_packs: divides && pack > 1 && geometry.lens()[2].is_multiple_of(pack),
                is_contiguous,
                reach: reach.filter(|reach| self.specialises && is_small(reach)),
            };
            self.is_specialised |= shape.reach.is_some();
            self.variant().shapes.push((geometry.operand, shape));
        }
        for (id, operand) in graph.operands.iter().enumerate() {
            self.longest = self.longest.max(operand.extent.longest());
            if self.specialises
                && operand.role == Role::Table
                && operand.extent.longest() <= SMALL_TABLE
            {
                self.variant().tables.push((id, operand.extent.axes()));
                self.is_specialised = true;
            }
        }
        self.variant().is_narrow =
            self.longest <= LONGEST_NARROW && graph.operands.len() <= MOST_NARROW_OPERANDS;
        self
    }

    fn divisors(&mut self, geometry: Geometry, is_contiguous: bool) -> Option<[Size; 2]> {
        let lens = geometry.lens();
        if self.given.contains(&geometry.operand) {
            self.longest = lens.into_iter().fold(self.longest, usize::max);
            return None;
        }
        self.longest = self.longest.max(geometry.extent.longest());
        Some(
            [1, 2].map(|axis| match is_contiguous || axis + geometry.rank <= 3 {
                true => Size::Known(1),
                false => self.size(lens[axis], SMALL_SHAPE),
            }),
        )
    }

    /// Calls `work` with the operation as the template knows it: with the numbers as last operands.
    pub(crate) fn extend<R>(&self, op: &Op<'_>, work: impl FnOnce(&Op<'_>) -> R) -> R {
        let describe = |items, operands: &mut Operands<'_>| {
            (op.describe)(items, operands);
            for &value in &self.numbers {
                let number = number(value, self.template.variant.is_narrow);
                operands.add(Operand::Value(Type::U64, (&raw const number).cast()));
            }
        };
        work(&Op {
            describe: &describe,
            ..*op
        })
    }
}
