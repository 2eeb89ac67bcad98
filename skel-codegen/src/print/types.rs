//! C types with Rust's layouts.

use std::collections::HashMap;
use std::fmt::Write;

use skel_runtime::ir::{Field, Scalar, Type};

use super::names::{self, Names};
use crate::WIDEST_ACCESS;
use crate::tree::{CType, Space, has_words, is_large};

/// The types that have been named so far.
#[derive(Default)]
pub(crate) struct Types {
    names: HashMap<CType, String>,
    taken: Names,
    /// Each follows those that it uses.
    definitions: String,
    pub(crate) uses_f64: bool,
}

impl Types {
    pub(super) fn definitions(&self) -> &str {
        &self.definitions
    }

    pub(super) fn scalar(&mut self, scalar: Scalar) -> String {
        self.uses_f64 |= scalar == Scalar::Float(64);
        scalar_name(scalar)
    }

    /// A value's size is not zero.
    pub(crate) fn name(&mut self, ty: CType) -> String {
        if let Some(name) = self.names.get(&ty) {
            return name.clone();
        }
        let name = match ty {
            CType::Value(ty) => self.value(ty),
            CType::Pointer(ty, space) => self.pointer(ty, space),
            CType::Pack(ty, len) => self.pack(ty, len),
            CType::Packs(ty, len, space) => {
                format!("{}{}*", qualifier(space), self.name(CType::Pack(ty, len)))
            }
            CType::Fault => "Fault".into(),
        };
        self.names.insert(ty, name.clone());
        name
    }

    fn value(&mut self, ty: &'static Type) -> String {
        let (mut members, mut copies) = (String::new(), Vec::new());
        let hint = match ty {
            Type::Scalar(scalar) => return self.scalar(*scalar),
            _ if ty == Type::I128 => return self.name(CType::Value(Type::U128)),
            _ if ty == Type::U128 => {
                self.definitions += include_str!("wide.cl");
                return "Wide".into();
            }
            // In a struct, an array can be assigned, passed and returned.
            Type::Array(item, len) => {
                copies.push(self.items(item, *len, &mut members));
                "Array"
            }
            // The words come first, as a compiler gives a union the type of its first widest member.
            Type::Enum(layout) => {
                let words = layout.size / layout.word();
                copies.push(self.items(layout.word_type(), words, &mut members));
                for Field { name, ty, .. } in layout.variants {
                    if ty.fields().iter().any(|field| field.ty.size() > 0) {
                        let (name, ty) = (names::field(name), self.name(CType::Value(ty)));
                        _ = writeln!(members, "    {ty} {name};");
                    }
                }
                layout.name
            }
            Type::Record { name, size, fields } => {
                for (index, (padding, field)) in layout(*size, fields).into_iter().enumerate() {
                    if padding > 0 {
                        _ = writeln!(members, "    u8 padding{index}[{padding}];");
                    }
                    if let Some(Field { name, ty, .. }) = field {
                        let (name, ty) = (names::field(name), self.name(CType::Value(ty)));
                        _ = writeln!(members, "    {ty} {name};");
                        copies.push(format!("{name} = other.{name};"));
                    }
                }
                name
            }
        };
        let (name, mut head) = (self.taken.ty(hint), "struct ".to_owned());
        if let Type::Enum(_) = ty {
            head = "union ".into();
        }
        if is_large(ty) {
            _ = writeln!(members, "    COPIED_BY({name}, {})", copies.join(" "));
            head += &format!("{name} ");
        }
        self.define(&head, &members, name)
    }

    /// Adds an array to `members`, and gives the statement that copies it.
    fn items(&mut self, item: &'static Type, len: usize, members: &mut String) -> String {
        _ = writeln!(
            members,
            "    {} items[{len}];",
            self.name(CType::Value(item))
        );
        format!("ROLLED for (u32 k = 0; k < {len}; k++) items[k] = other.items[k];")
    }

    fn pack(&mut self, ty: &'static Type, len: usize) -> String {
        let (item, bytes) = (self.name(CType::Value(ty)), len * ty.size());
        let align = format!(
            "ALIGNED({})",
            (1 << bytes.trailing_zeros()).min(WIDEST_ACCESS)
        );
        let name = (self.taken).ty(&format!("Pack{len}_{}", item.trim_end_matches("_s")));
        let (mut members, mut keyword) = (format!("    {item} items[{len}];\n"), "struct");
        if has_words(ty, len) {
            _ = writeln!(
                members,
                "    struct {align} {{ u32 each[{}]; }} words;",
                bytes / 4
            );
            keyword = "union";
        }
        self.define(&format!("{keyword} {align} "), &members, name)
    }

    fn define(&mut self, head: &str, members: &str, name: String) -> String {
        self.definitions += &format!("\ntypedef {head}{{\n{members}}} {name};\n");
        name
    }

    fn pointer(&mut self, ty: &'static Type, space: Space) -> String {
        match ty.size() {
            0 => format!("{}u8*", qualifier(space)),
            _ => format!("{}{}*", qualifier(space), self.name(CType::Value(ty))),
        }
    }
}

fn qualifier(space: Space) -> &'static str {
    match space {
        Space::Private => "",
        Space::Global => "GLOBAL const ",
        Space::Output => "GLOBAL ",
        Space::Constant => "CONSTANT ",
        Space::Shared => "LOCAL ",
    }
}

pub(super) fn scalar_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "u8".into(),
        Scalar::Signed(bits) => format!("i{bits}"),
        Scalar::Unsigned(bits) => format!("u{bits}"),
        Scalar::Float(32) => "float".into(),
        Scalar::Float(_) => "double".into(),
    }
}

/// A record's fields in memory order, each after the bytes of padding that
/// precede it. The last entry has the trailing padding alone.
pub(super) fn layout(
    size: usize,
    fields: &'static [Field],
) -> Vec<(usize, Option<&'static Field>)> {
    let mut fields: Vec<_> = fields.iter().filter(|field| field.ty.size() > 0).collect();
    fields.sort_by_key(|field| field.offset);
    let mut end = 0;
    let mut layout = Vec::new();
    for field in fields {
        layout.push((field.offset - end, Some(field)));
        end = field.offset + field.ty.size();
    }
    layout.push((size - end, None));
    layout
}
