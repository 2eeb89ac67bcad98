//! What is known of a value before any call.

use skel_core::ir::{Constant, Kind, Type};

use super::formula::{Formula, Part, Probe, read_integer};

#[derive(Clone, Debug)]
pub(super) enum Value {
    Unknown,
    /// An integer, and the local that it was just read from.
    Integer(Formula, Option<usize>),
    /// The outcome of the innermost loop's comparison of this number.
    Test(usize),
    /// An element. If it is captured, it has an operand and an offset in that.
    Element(&'static Type, Option<(usize, usize)>),
    /// Items in memory, with the lengths of the first two axes.
    Table(&'static Type, [Option<Formula>; 2]),
}

impl Value {
    /// A value of this kind, which is the operand of this number if there is one.
    pub(super) fn of(kind: Kind, operand: Option<usize>) -> Self {
        let axis = |axis| {
            let part = Part::Axis(axis);
            operand.map(|operand| Formula::Probe(Probe { operand, part }))
        };
        match kind {
            Kind::Element(ty) | Kind::Reference(ty) => Self::element(ty, operand.zip(Some(0))),
            _ => Self::Table(kind.item(), [axis(0), axis(1)]),
        }
    }

    fn element(ty: &'static Type, place: Option<(usize, usize)>) -> Self {
        match (ty, place) {
            (&Type::Scalar(ty), Some((operand, offset))) if ty.is_integer() => {
                let part = Part::Integer(ty, offset);
                Self::integer(Some(Formula::Probe(Probe { operand, part })))
            }
            _ => Self::Element(ty, place),
        }
    }

    pub(super) fn constant(Constant { kind, bytes }: &Constant) -> Self {
        match kind {
            Kind::Element(Type::Scalar(ty)) if ty.is_integer() => {
                // SAFETY: these are the bytes of such an integer.
                let number = unsafe { read_integer(*ty, bytes.as_ptr()) };
                Self::integer(Some(Formula::Known(number)))
            }
            kind => Self::of(*kind, None),
        }
    }

    pub(super) fn integer(formula: Option<Formula>) -> Self {
        formula.map_or(Self::Unknown, |formula| Self::Integer(formula, None))
    }

    pub(super) fn formula(&self) -> Option<Formula> {
        match self {
            Self::Integer(formula, _) => Some(formula.clone()),
            _ => None,
        }
    }

    /// The same value, as it is read from a local or from none.
    pub(super) fn through(self, local: Option<usize>) -> Self {
        match self {
            Self::Integer(formula, _) => Self::Integer(formula, local),
            Self::Test(_) => Self::Unknown,
            other => other,
        }
    }

    /// What is still known after an assignment.
    pub(super) fn changed(&self) -> Self {
        match self {
            Self::Element(ty, _) => Self::Element(ty, None),
            Self::Table(ty, _) => Self::Table(ty, [None, None]),
            _ => Self::Unknown,
        }
    }

    pub(super) fn field(&self, name: &str) -> Self {
        let Self::Element(Type::Record { fields, .. }, place) = self else {
            return Self::Unknown;
        };
        let field = fields.iter().find(|field| field.name == name);
        field.map_or(Self::Unknown, |field| {
            let place = place.map(|(operand, offset)| (operand, offset + field.offset));
            Self::element(field.ty, place)
        })
    }

    pub(super) fn item(&self) -> Self {
        match self {
            Self::Table(item, _) | Self::Element(Type::Array(item, _), _) => {
                Self::Element(item, None)
            }
            _ => Self::Unknown,
        }
    }

    pub(super) fn len(&self, axis: usize) -> Option<Formula> {
        match self {
            Self::Table(_, lens) => lens[axis].clone(),
            Self::Element(Type::Array(_, len), _) => Some(Formula::Known(*len as f64)),
            _ => None,
        }
    }

    /// A run of this many of its items.
    pub(super) fn slice(&self, len: Option<Formula>) -> Self {
        match self.item() {
            Self::Element(item, _) => Self::Table(item, [len, None]),
            _ => Self::Unknown,
        }
    }
}
