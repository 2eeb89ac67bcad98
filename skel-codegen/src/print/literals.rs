//! C literals and initialisers with Rust's bits.

use skel_runtime::ir::{Scalar, Type};

use super::types::{layout, scalar_name};

/// An initialiser of zeros. It has a pair of braces for each level, as compilers that are
/// derived from old versions of clang refuse `{0}` for a nested type.
pub(super) fn zero(ty: &'static Type) -> String {
    match ty {
        Type::Scalar(_) => "0".into(),
        Type::Array(item, _) => format!("{{{{{}}}}}", zero(item)),
        Type::Enum(_) => "{{0}}".into(),
        Type::Record { size, fields, .. } => match layout(*size, fields)[0] {
            (0, Some(first)) => format!("{{{}}}", zero(first.ty)),
            _ => "{{0}}".into(),
        },
    }
}

pub(super) fn items(ty: &'static Type, bytes: &[u8]) -> String {
    let items = bytes.chunks(ty.size()).map(|item| initialiser(ty, item));
    format!("{{{}}}", Vec::from_iter(items).join(", "))
}

pub(super) fn initialiser(ty: &'static Type, bytes: &[u8]) -> String {
    match ty {
        Type::Scalar(scalar @ Scalar::Float(bits)) => float(*bits, scalar.float(bytes)),
        Type::Scalar(scalar) => integer(*scalar, scalar.integer(bytes)),
        Type::Array(item, _) => format!("{{{}}}", items(item, bytes)),
        Type::Enum(layout) => format!("{{{}}}", items(layout.word_type(), bytes)),
        Type::Record { size, fields, .. } => {
            let mut members = Vec::new();
            for (padding, field) in layout(*size, fields) {
                members.extend((padding > 0).then(|| "{0}".to_owned()));
                if let Some(field) = field {
                    let bytes = &bytes[field.offset..][..field.ty.size()];
                    members.push(initialiser(field.ty, bytes));
                }
            }
            format!("{{{}}}", members.join(", "))
        }
    }
}

/// Exactly this value, but for a NaN's sign and payload.
pub(super) fn float(bits: u32, value: f64) -> String {
    // Rust prints the fewest digits that read back as the value.
    let digits = |value: f64| match bits {
        32 => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    };
    match value {
        _ if value.is_finite() => digits(value),
        _ if value.is_nan() => format!("({0} / {0})", digits(0.0)),
        _ => format!("({} / {})", digits(value.signum()), digits(0.0)),
    }
}

/// A type of under 32 bits needs no cast, as C would promote it to `int` anyway.
pub(super) fn integer(scalar: Scalar, value: i128) -> String {
    let name = scalar_name(scalar);
    match scalar {
        // C has no negative literals, and the least value's magnitude does not fit.
        Scalar::Signed(32..) if value == scalar.range().0 => format!("({name})({} - 1)", value + 1),
        Scalar::Unsigned(32) => format!("{value}u"),
        Scalar::Unsigned(64) if value > i64::MAX.into() => format!("({name}){value}u"),
        Scalar::Signed(64) | Scalar::Unsigned(64) => format!("({name}){value}"),
        _ => value.to_string(),
    }
}
