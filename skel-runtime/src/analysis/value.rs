//! What is known of a value before any call.

use super::formula::{Formula, Part, Probe};
use crate::ir::{Constant, Kind, Type};

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) kind: Kind,
    pub(super) known: Known,
}

#[derive(Clone, Debug)]
pub(super) enum Known {
    Nothing,
    /// An integer, and the local that it was just read from.
    Integer(Formula, Option<usize>),
    /// The outcome of a comparison, by its number among those of the innermost loop.
    Test(usize),
    /// The value lies in an input, at this offset.
    Within {
        input: usize,
        offset: usize,
    },
    /// The lengths of a table's first two axes.
    Lengths([Option<Formula>; 2]),
}

impl Value {
    pub(super) const UNIT: Self = Self::unknown(Kind::Element(Type::UNIT));

    /// Stands for the result of any intrinsic.
    pub(super) const WORD: Self = Self::unknown(Kind::Element(Type::U64));

    pub(super) const fn unknown(kind: Kind) -> Self {
        let known = Known::Nothing;
        Self { kind, known }
    }

    /// The input, or the operand, of this number.
    pub(super) fn input(kind: Kind, input: usize) -> Self {
        let axis = |axis| {
            let part = Part::Axis(axis);
            Some(Formula::Probe(Probe { input, part }))
        };
        let known = match kind {
            Kind::Element(ty) | Kind::Reference(ty) => Known::within(ty, input, 0),
            Kind::Bundle(_) => Known::Nothing,
            _ => Known::Lengths([axis(0), axis(1)]),
        };
        Self { kind, known }
    }

    pub(super) fn constant(Constant { kind, bytes }: &Constant) -> Self {
        let known = match kind {
            Kind::Element(Type::Scalar(ty)) if ty.is_integer() => {
                Known::Integer(Formula::Known(ty.integer(bytes) as f64), None)
            }
            _ => Known::Nothing,
        };
        Self { kind: *kind, known }
    }

    pub(super) fn integer(formula: Option<Formula>) -> Self {
        let known = formula.map_or(Known::Nothing, |formula| Known::Integer(formula, None));
        Self {
            known,
            ..Self::WORD
        }
    }

    pub(super) fn formula(&self) -> Option<Formula> {
        match &self.known {
            Known::Integer(formula, _) => Some(formula.clone()),
            _ => None,
        }
    }

    /// The same value, as it is read from a local or from none.
    pub(super) fn through(self, local: Option<usize>) -> Self {
        let known = match self.known {
            Known::Integer(formula, _) => Known::Integer(formula, local),
            Known::Test(_) => Known::Nothing,
            other => other,
        };
        Self { known, ..self }
    }

    /// Whether indexing the value reads memory.
    pub(super) fn is_table(&self) -> bool {
        !matches!(self.kind, Kind::Element(_) | Kind::Reference(_))
    }

    pub(super) fn field(&self, name: &str) -> Self {
        if let Kind::Bundle(members) = self.kind {
            let member = members.0().into_iter().find(|member| member.0 == name);
            return member.map_or(Self::WORD, |member| Self::unknown(member.1));
        }
        let Some(field) = self.kind.item().field(name) else {
            return Self::WORD;
        };
        let known = match self.known {
            Known::Within { input, offset } => {
                Known::within(field.ty, input, offset + field.offset)
            }
            _ => Known::Nothing,
        };
        let kind = Kind::Element(field.ty);
        Self { kind, known }
    }

    /// The type of an array's or a table's items.
    pub(super) fn item(&self) -> &'static Type {
        match self.kind.item() {
            Type::Array(item, _) if !self.is_table() => item,
            item => item,
        }
    }

    pub(super) fn len(&self, axis: usize) -> Option<Formula> {
        match (&self.known, self.kind.item()) {
            (Known::Lengths(lens), _) => lens[axis].clone(),
            (_, Type::Array(_, len)) if !self.is_table() => Some(Formula::Known(*len as f64)),
            _ => None,
        }
    }

    /// A slice of `len` of the value's items.
    pub(super) fn slice(&self, len: Option<Formula>) -> Self {
        Self {
            kind: Kind::Slice(self.item()),
            known: Known::Lengths([len, None]),
        }
    }

    /// What a callee's probe reads, in a call with these inputs.
    pub(super) fn probe(inputs: &[Self], probe: &Probe) -> Option<Formula> {
        let input = inputs.get(probe.input)?;
        match (probe.part, &input.known) {
            (Part::Axis(axis), _) => input.len(axis),
            (Part::Integer(ty, at), &Known::Within { input, offset }) => {
                let part = Part::Integer(ty, offset + at);
                Some(Formula::Probe(Probe { input, part }))
            }
            (Part::Integer(..), _) => input.formula(),
        }
    }

    /// A callee's result, in a call with these inputs.
    pub(super) fn returned(&self, inputs: &[Self]) -> Self {
        let formula = |own: &Formula| own.substituted(&|probe| Self::probe(inputs, probe));
        let known = match &self.known {
            Known::Integer(own, _) => Self::integer(formula(own)).known,
            &Known::Within { input, offset: at } => match inputs.get(input).map(|it| &it.known) {
                Some(&Known::Within { input, offset }) => {
                    Known::within(self.kind.item(), input, offset + at)
                }
                _ => Known::Nothing,
            },
            _ => Known::Nothing,
        };
        Self { known, ..*self }
    }
}

impl Known {
    fn within(ty: &Type, input: usize, offset: usize) -> Self {
        match *ty {
            Type::Scalar(ty) if ty.is_integer() => {
                let part = Part::Integer(ty, offset);
                Self::Integer(Formula::Probe(Probe { input, part }), None)
            }
            _ => Self::Within { input, offset },
        }
    }
}
