//! Where a program keeps its constant arrays and structs.
//!
//! OpenCL promises 64 KiB of constant memory for 8 variables. So small constants are members of
//! one struct, where a compiler can still fold them. The others lie in a buffer, `large_constants`.

use std::collections::HashMap;
use std::fmt::Write;

use super::module::Module;
use super::private::is_large;
use super::types::{initialiser, items, literal};
use super::value::{Nature, Place, Space, Value, View};
use crate::ir::{Constant, Kind, Type};

/// Half of the promise, as a compiler adds constants of its own.
const STRUCT_BYTES: usize = 32 << 10;

/// The parameter of each function that reads the buffer.
pub(super) const BUFFER_PARAMETER: &str = "GLOBAL const u8* large_constants";

#[derive(Default)]
pub(super) struct Constants {
    /// What [`Module::data`] has given for each.
    known: HashMap<Constant, (String, Space)>,
    /// The struct's members and their values, a line each.
    members: String,
    values: String,
    struct_bytes: usize,
    pub(super) buffer: Vec<u8>,
}

impl Constants {
    /// The struct's definition.
    pub(super) fn source(&self) -> String {
        let Self {
            members, values, ..
        } = self;
        match members.is_empty() {
            true => String::new(),
            false => format!(
                "\ntypedef struct {{\n{members}}} Constants;\n\nCONSTANT_DATA Constants constants = {{\n{values}}};\n"
            ),
        }
    }
}

impl Module {
    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        let Constant { kind, bytes } = constant;
        let ty = kind.item();
        if let Kind::Slice(_) = kind {
            let len = bytes.len().checked_div(ty.size()).unwrap_or(0);
            let (pointer, space) = match len {
                0 => {
                    let pointer = self.pointer_type(ty, Space::Constant);
                    (format!("(({pointer})0)"), Space::Constant)
                }
                _ => self.data(constant, Some(len)),
            };
            return Value::View(View {
                kind: *kind,
                space,
                pointer,
                parts: vec![format!("(u64){len}")],
            });
        }
        let place = match ty {
            _ if bytes.is_empty() => Place::new("", ty, Nature::Fixed),
            Type::Scalar(scalar) => {
                self.type_name(ty);
                Place::new(literal(*scalar, bytes), ty, Nature::Literal)
            }
            _ => {
                let (code, space) = self.data(constant, None);
                Place::read_only(code, ty, space)
            }
        };
        Place {
            borrowed: matches!(kind, Kind::Reference(_)),
            ..place
        }
        .into()
    }

    /// The place of one value, or a pointer to `len` items.
    fn data(&mut self, constant: &Constant, len: Option<usize>) -> (String, Space) {
        if let Some(known) = self.constants.known.get(constant) {
            return known.clone();
        }
        let (ty, bytes) = (constant.kind.item(), &constant.bytes);
        let (declared, all) = (self.type_name(ty), &mut self.constants);
        let padded = bytes.len().next_multiple_of(size_of::<u64>());
        let data = if is_large(ty) || all.struct_bytes + padded > STRUCT_BYTES {
            let offset = all.buffer.len();
            all.buffer.extend(bytes);
            all.buffer.resize(offset + padded, 0);
            let read = if len.is_some() { "" } else { "*" };
            let code = format!("({read}(GLOBAL const {declared}*)(large_constants + {offset}))");
            (code, Space::Global)
        } else {
            let name = format!("c{}", all.known.len());
            let (suffix, value) = match len {
                Some(len) => (format!("[{len}]"), items(ty, bytes)),
                None => (String::new(), initialiser(ty, bytes)),
            };
            _ = writeln!(all.members, "    {declared} {name}{suffix};");
            _ = writeln!(all.values, "    {value},");
            all.struct_bytes += padded;
            (format!("constants.{name}"), Space::Constant)
        };
        all.known.insert(constant.clone(), data.clone());
        data
    }
}
