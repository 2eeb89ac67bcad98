//! C types with Rust's layouts, and C literals with Rust's bits.

use std::fmt::Write;

use super::module::{Module, identifier};
use super::private::is_large;
use super::value::Space;
use crate::ir::{Field, Scalar, Type};

pub(super) fn scalar_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "u8".into(),
        Scalar::Signed(bits) => format!("i{bits}"),
        Scalar::Unsigned(bits) => format!("u{bits}"),
        Scalar::Float(32) => "float".into(),
        Scalar::Float(_) => "double".into(),
    }
}

pub(super) fn field_name(name: &str) -> String {
    format!("f_{}", identifier(name))
}

/// A record's fields in memory order, each after the bytes of padding that
/// precede it. The last entry has the trailing padding alone.
fn layout(size: usize, fields: &'static [Field]) -> Vec<(usize, Option<&'static Field>)> {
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

/// The statements that copy an array or a record from `other`.
fn copy(ty: &'static Type) -> String {
    match ty {
        Type::Record { size, fields, .. } => {
            let fields = layout(*size, fields).into_iter().filter_map(|part| part.1);
            let names = fields.map(|field| field_name(field.name));
            Vec::from_iter(names.map(|name| format!("{name} = other.{name};"))).join(" ")
        }
        Type::Array(_, len) => {
            format!("ROLLED for (u32 k = 0; k < {len}; k++) items[k] = other.items[k];")
        }
        Type::Scalar(_) => unreachable!("a scalar has no members"),
    }
}

/// An initialiser of zeros. It has a pair of braces for each level, as compilers that are
/// derived from old versions of clang refuse `{0}` for a nested type.
pub(super) fn zero(ty: &'static Type) -> String {
    match ty {
        Type::Scalar(_) => "0".into(),
        Type::Array(item, _) => format!("{{{{{}}}}}", zero(item)),
        Type::Record { size, fields, .. } => match layout(*size, fields)[0] {
            (0, Some(first)) => format!("{{{}}}", zero(first.ty)),
            _ => "{{0}}".into(),
        },
    }
}

impl Module {
    /// The C name of a type whose size is not zero.
    pub(super) fn type_name(&mut self, ty: &'static Type) -> String {
        if let Some(name) = self.types.get(ty) {
            return name.clone();
        }
        let (stem, members) = match ty {
            Type::Scalar(scalar) => {
                self.uses_f64 |= *scalar == Scalar::Float(64);
                return scalar_name(*scalar);
            }
            // In a struct, an array can be assigned, passed and returned.
            Type::Array(item, len) => (
                "Array",
                format!("    {} items[{len}];\n", self.type_name(item)),
            ),
            Type::Record { name, size, fields } => {
                let mut members = String::new();
                for (index, (padding, field)) in layout(*size, fields).into_iter().enumerate() {
                    if padding > 0 {
                        _ = writeln!(members, "    u8 padding{index}[{padding}];");
                    }
                    if let Some(field) = field {
                        _ = writeln!(
                            members,
                            "    {} {};",
                            self.type_name(field.ty),
                            field_name(field.name)
                        );
                    }
                }
                (*name, members)
            }
        };
        let name = format!("T{}_{}", self.types.len(), identifier(stem));
        _ = match is_large(ty) {
            true => {
                let members = format!("{members}    COPIED_BY({name}, {})\n", copy(ty));
                write!(
                    self.typedefs,
                    "\ntypedef struct {name} {{\n{members}}} {name};\n"
                )
            }
            false => write!(self.typedefs, "\ntypedef struct {{\n{members}}} {name};\n"),
        };
        self.types.insert(ty, name.clone());
        name
    }

    pub(super) fn pointer_type(&mut self, ty: &'static Type, space: Space) -> String {
        let qualifier = match space {
            Space::Private => "",
            Space::Global => "GLOBAL const ",
            Space::Output => "GLOBAL ",
            Space::Constant => "CONSTANT ",
            Space::Shared => "LOCAL const ",
        };
        let target = if ty.size() == 0 {
            "u8".into()
        } else {
            self.type_name(ty)
        };
        format!("{qualifier}{target}*")
    }
}

pub(super) fn items(ty: &'static Type, bytes: &[u8]) -> String {
    let items: Vec<_> = bytes
        .chunks(ty.size())
        .map(|item| initialiser(ty, item))
        .collect();
    format!("{{{}}}", items.join(", "))
}

pub(super) fn initialiser(ty: &'static Type, bytes: &[u8]) -> String {
    match ty {
        Type::Scalar(scalar) => literal(*scalar, bytes),
        Type::Array(item, _) => format!("{{{}}}", items(item, bytes)),
        Type::Record { size, fields, .. } => {
            let mut members = Vec::new();
            for (padding, field) in layout(*size, fields) {
                members.extend((padding > 0).then(|| "{0}".to_owned()));
                members.extend(
                    field.map(|field| {
                        initialiser(field.ty, &bytes[field.offset..][..field.ty.size()])
                    }),
                );
            }
            format!("{{{}}}", members.join(", "))
        }
    }
}

/// A constant expression with exactly this value, but for a NaN's sign and payload.
pub(super) fn literal(scalar: Scalar, bytes: &[u8]) -> String {
    use bytemuck::pod_read_unaligned as read;
    match scalar {
        Scalar::Float(32) => float(
            read::<f32>(bytes).into(),
            format!("{:e}", read::<f32>(bytes)),
            "f",
        ),
        Scalar::Float(_) => float(read(bytes), format!("{:e}", read::<f64>(bytes)), ""),
        Scalar::Signed(8) => integer(scalar, read::<i8>(bytes).into()),
        Scalar::Signed(16) => integer(scalar, read::<i16>(bytes).into()),
        Scalar::Signed(32) => integer(scalar, read::<i32>(bytes).into()),
        Scalar::Signed(_) => integer(scalar, read::<i64>(bytes).into()),
        Scalar::Bool | Scalar::Unsigned(8) => integer(scalar, bytes[0].into()),
        Scalar::Unsigned(16) => integer(scalar, read::<u16>(bytes).into()),
        Scalar::Unsigned(32) => integer(scalar, read::<u32>(bytes).into()),
        Scalar::Unsigned(_) => integer(scalar, read::<u64>(bytes).into()),
    }
}

/// `digits` are the fewest that read back as the value.
fn float(value: f64, digits: String, suffix: &str) -> String {
    if !value.is_finite() {
        let dividend = if value.is_nan() { 0.0 } else { value.signum() };
        format!("({dividend:.1}{suffix} / 0.0{suffix})")
    } else if value.is_sign_negative() {
        format!("({digits}{suffix})")
    } else {
        format!("{digits}{suffix}")
    }
}

pub(super) fn integer(scalar: Scalar, value: i128) -> String {
    let name = scalar_name(scalar);
    match scalar {
        // C has no negative literals, and the least value's magnitude does not fit.
        Scalar::Signed(_) if value == scalar.range().0 => format!("(({name})({} - 1))", value + 1),
        Scalar::Signed(32) if value >= 0 => value.to_string(),
        Scalar::Unsigned(32) => format!("{value}u"),
        Scalar::Unsigned(64) => format!("(({name}){value}u)"),
        _ => format!("(({name}){value})"),
    }
}
