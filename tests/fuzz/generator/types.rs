//! The types of random kernels. The named ones are defined in `tests/kernels/fixtures.rs`.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bool,
    Integer(&'static str),
    Float(&'static str),
    /// With the names of its variants.
    Enum(&'static str, &'static str),
    /// An enum with fields.
    Token,
    Option(&'static Type),
    Tuple(&'static [Type]),
    Array(&'static Type, usize),
    Slice(&'static Type),
    Struct(&'static str, &'static [(&'static str, Type)]),
}

pub const INTEGERS: &str = "i8 u8 i16 u16 i32 u32 i64 u64 isize usize";
pub const U8: Type = Type::Integer("u8");
pub const I32: Type = Type::Integer("i32");
pub const U32: Type = Type::Integer("u32");
pub const I64: Type = Type::Integer("i64");
pub const USIZE: Type = Type::Integer("usize");
pub const F32: Type = Type::Float("f32");
pub const F64: Type = Type::Float("f64");
/// Its comparisons are derived.
pub const MODE: Type = Type::Enum("Mode", "Off Low High");
/// Its comparisons and its operators are written by hand.
pub const TURN: Type = Type::Enum("Turn", "Left Ahead Right Back");
pub const PAIR: Type = Type::Struct("Pair", &[("tag", U8), ("value", I64)]);
pub const NEST: Type = Type::Struct(
    "Nest",
    &[
        ("mode", MODE),
        ("weights", Type::Array(&F32, 2)),
        ("pair", PAIR),
    ],
);
pub const CHOICES: [Type; 4] = [
    Type::Token,
    Type::Option(&I32),
    Type::Option(&F32),
    Type::Option(&Type::Token),
];
pub const AGGREGATES: [Type; 11] = [
    PAIR,
    NEST,
    Type::Tuple(&[I32, F32]),
    Type::Tuple(&[Type::Bool, Type::Tuple(&[U8, F64])]),
    Type::Array(&I32, 4),
    Type::Array(&I32, 3),
    Type::Array(&F32, 2),
    Type::Array(&PAIR, 2),
    Type::Array(&Type::Array(&U8, 2), 2),
    Type::Array(&Type::Token, 2),
    Type::Array(&Type::Option(&I32), 3),
];

/// Up to the most that a variable may take.
pub const LARGE: [Type; 4] = [
    Type::Array(&I32, 100),
    Type::Array(&PAIR, 64),
    Type::Array(&U8, 3001),
    Type::Array(&F32, 4096),
];

impl Type {
    pub fn is_scalar(self) -> bool {
        matches!(
            self,
            Self::Bool | Self::Integer(_) | Self::Float(_) | Self::Enum(..)
        )
    }

    /// Whether it is a tuple, an array or a struct.
    pub fn has_parts(self) -> bool {
        !self.parts().is_empty()
    }

    pub fn item(self) -> Option<Self> {
        match self {
            Self::Array(item, _) | Self::Slice(item) => Some(*item),
            _ => None,
        }
    }

    /// The names and types of a tuple's or a struct's fields.
    pub fn fields(self) -> Vec<(String, Self)> {
        match self {
            Self::Tuple(parts) => (0..)
                .map(|at: u8| at.to_string())
                .zip(parts.iter().copied())
                .collect(),
            Self::Struct(_, fields) => fields.iter().map(|&(name, ty)| (name.into(), ty)).collect(),
            _ => Vec::new(),
        }
    }

    /// The types of the parts that an expression or a pattern lists.
    pub fn parts(self) -> Vec<Self> {
        match self {
            Self::Array(item, len) => vec![*item; len],
            _ => self.fields().into_iter().map(|field| field.1).collect(),
        }
    }

    /// An expression or a pattern, from those of the parts.
    pub fn assemble(self, parts: &[String]) -> String {
        match self {
            Self::Array(..) => format!("[{}]", parts.join(", ")),
            Self::Struct(name, fields) => {
                let fields = fields.iter().zip(parts);
                let fields: Vec<_> = fields
                    .map(|((name, _), part)| format!("{name}: {part}"))
                    .collect();
                format!("{name} {{ {} }}", fields.join(", "))
            }
            _ => format!("({})", parts.join(", ")),
        }
    }

    /// Whether it, or a part at any depth, passes `test`.
    pub fn holds(self, test: &dyn Fn(Self) -> bool) -> bool {
        test(self)
            || self.item().is_some_and(|item| item.holds(test))
            || self.fields().iter().any(|field| field.1.holds(test))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Token => f.write_str("Token"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::Integer(name)
            | Self::Float(name)
            | Self::Struct(name, _)
            | Self::Enum(name, _) => f.write_str(name),
            Self::Tuple(parts) => {
                f.write_str(&self.assemble(&parts.iter().map(Self::to_string).collect::<Vec<_>>()))
            }
            Self::Array(item, len) => write!(f, "[{item}; {len}]"),
            Self::Slice(item) => write!(f, "[{item}]"),
        }
    }
}
