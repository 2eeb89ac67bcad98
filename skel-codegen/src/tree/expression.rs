//! Expressions. They mean what they mean in C, so `lower` spells out Rust's casts and checks.

use std::ops;

use skel_runtime::ir::{Intrinsic, Scalar};
use skel_runtime::op::OperandId;

use super::{CType, FunctionId, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Neg,
    Not,
    BitNot,
    Deref,
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Mul,
    /// The product of floats, which must be rounded before it is added.
    FloatMul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

/// A function that each dialect has. A number is a width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Float(Intrinsic),
    ToBits(u32),
    FromBits(u32),
    CountOnes(u32),
    LeadingZeros(u32),
    /// `<` and `<=` of floats, in a form that the compiler cannot take for a minimum or a maximum.
    Less,
    AtMost,
    /// The function of `wide.cl` whose name ends so.
    Wide(&'static str),
    /// These three are in `launch.cl`.
    Divide,
    CopyIn,
    CopyOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpanField {
    /// The number of the first item in the buffer.
    First,
    /// The length of an axis.
    Len(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    /// A value of size zero, which no statement holds.
    Empty,
    Integer(Scalar, i128),
    /// A float of this width.
    Float(u32, f64),
    Variable(VariableId),
    /// A value, or a pointer to a buffer.
    Operand(OperandId),
    Span(OperandId, SpanField),
    /// One of the unit's constants.
    Constant(usize),
    /// The buffer of large constants, as bytes.
    LargeConstants,
    /// The function's `Fault*`.
    Fault,
    /// A field of a `Fault` or of a pack.
    Member(Box<Self>, &'static str),
    Field(Box<Self>, &'static str),
    /// An item of an array or a pack, or a word of an enum.
    Item(Box<[Self; 2]>),
    /// A pointer to an array's first item.
    Items(Box<Self>),
    /// An item behind a pointer.
    Index(Box<[Self; 2]>),
    Unary(Unary, Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Select(Box<[Self; 3]>),
    Convert {
        from: Scalar,
        to: Scalar,
        value: Box<Self>,
    },
    /// A cast of a pointer, or of a value whose type depends on the dialect.
    Cast(CType, Box<Self>),
    Builtin(Builtin, Vec<Self>),
    Call(FunctionId, Vec<Self>),
}

impl Expr {
    /// A length or an index. Beside a `u64` it needs no cast.
    pub(crate) fn number(value: usize) -> Self {
        match i32::try_from(value) {
            Ok(value) => Self::Integer(Scalar::Signed(32), value.into()),
            Err(_) => Self::Integer(Scalar::Unsigned(64), value as i128),
        }
    }

    pub(crate) fn unary(self, operator: Unary) -> Self {
        match (operator, self) {
            (Unary::Address, Self::Unary(Unary::Deref, inner))
            | (Unary::Not, Self::Unary(Unary::Not, inner)) => *inner,
            (Unary::Not, Self::Binary(Operator::Eq, sides)) => Self::Binary(Operator::Ne, sides),
            (Unary::Not, Self::Binary(Operator::Ne, sides)) => Self::Binary(Operator::Eq, sides),
            (_, value) => Self::Unary(operator, Box::new(value)),
        }
    }

    pub(crate) fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub(crate) fn select(self, then: Self, otherwise: Self) -> Self {
        Self::Select(Box::new([self, then, otherwise]))
    }

    pub(crate) fn item(self, index: Self) -> Self {
        Self::Item(Box::new([self, index]))
    }

    pub(crate) fn index(self, index: Self) -> Self {
        Self::Index(Box::new([self, index]))
    }

    pub(crate) fn cast(self, to: CType) -> Self {
        Self::Cast(to, Box::new(self))
    }

    /// C's cast, unless it would change nothing.
    pub(crate) fn convert(self, from: Scalar, to: Scalar) -> Self {
        let wraps = from.is_integer() && to.is_integer();
        match self {
            Self::Integer(_, value) if wraps => {
                let least = to.range().0;
                Self::Integer(to, (value - least).rem_euclid(1 << to.bits()) + least)
            }
            Self::Convert {
                from: original,
                value,
                ..
            } if wraps && original == to && from.bits() == to.bits() => *value,
            value if from == to => value,
            value => Self::Convert {
                from,
                to,
                value: Box::new(value),
            },
        }
    }

    /// Whether it is a comparison of literals that fails.
    pub(crate) fn is_false(&self) -> bool {
        let Self::Binary(operator, sides) = self else {
            return false;
        };
        match (operator, &**sides) {
            (Operator::And, [left, right]) => left.is_false() || right.is_false(),
            (Operator::Eq, [Self::Integer(_, a), Self::Integer(_, b)]) => a != b,
            (Operator::Gt, [Self::Integer(_, a), Self::Integer(_, b)]) => a <= b,
            (Operator::Ge, [Self::Integer(_, a), Self::Integer(_, b)]) => a < b,
            _ => false,
        }
    }

    pub(crate) fn children(&mut self) -> &mut [Self] {
        match self {
            Self::Member(value, _)
            | Self::Field(value, _)
            | Self::Items(value)
            | Self::Unary(_, value)
            | Self::Convert { value, .. }
            | Self::Cast(_, value) => std::slice::from_mut(value),
            Self::Item(values) | Self::Index(values) | Self::Binary(_, values) => &mut **values,
            Self::Select(values) => &mut **values,
            Self::Builtin(_, values) | Self::Call(_, values) => values,
            _ => &mut [],
        }
    }

    /// Visits the expressions inside it, and then itself.
    pub(crate) fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        (self.children().iter_mut()).for_each(|child| child.walk(visit));
        visit(self);
    }

    /// The variable of which this place is a part.
    pub(crate) fn root(&self) -> Option<VariableId> {
        match self {
            Self::Variable(variable) => Some(*variable),
            Self::Field(whole, _) | Self::Member(whole, _) => whole.root(),
            Self::Item(parts) => parts[0].root(),
            _ => None,
        }
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl ops::$operator for Expr {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                self.binary(Operator::$operator, right)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div, Rem rem);
