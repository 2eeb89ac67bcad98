//! Integers that are known only at a call, such as the bound of a loop.

use std::slice;
use std::sync::Arc;

use crate::ir::{Intrinsic, Scalar};
use crate::op::Operand;

/// A longer formula is more likely a hash than a bound.
const MOST_TERMS: usize = 24;

/// A number that is read from an input of a function, or from an operand of an operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub input: usize,
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// The integer at an offset in a captured value.
    Integer(Scalar, usize),
    /// The length of an axis of a table.
    Axis(usize),
}

/// Gives what a probe stands for, if that is known.
pub(super) type Substitute<'a> = &'a dyn Fn(&Probe) -> Option<Formula>;

impl Probe {
    /// # Safety
    /// `operand` is being visited. It is operand number `self.input` of an operation whose graph
    /// this probe was made for.
    pub unsafe fn read(&self, operand: &Operand<'_>) -> f64 {
        match (self.part, operand) {
            (Part::Integer(ty, offset), Operand::Value(_, value)) => {
                // SAFETY: the offset was taken from the type of this operand's value.
                let bytes =
                    unsafe { slice::from_raw_parts(value.add(offset), ty.bits() as usize / 8) };
                ty.integer(bytes) as f64
            }
            (Part::Axis(axis), Operand::Table(table)) => table.extent().axes()[axis] as f64,
            _ => f64::NAN,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Known(f64),
    Probe(Probe),
    Apply(Intrinsic, Arc<[Formula; 2]>),
}

fn compute(op: Intrinsic, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Intrinsic::Add => a + b,
        Intrinsic::Sub => a - b,
        Intrinsic::Mul => a * b,
        Intrinsic::Div => (a / b).trunc(),
        Intrinsic::Shl => a * b.exp2(),
        Intrinsic::Shr => (a / b.exp2()).floor(),
        Intrinsic::Min => a.min(b),
        Intrinsic::Max => a.max(b),
        _ => return None,
    })
}

impl Formula {
    pub(super) fn apply(op: Intrinsic, a: Self, b: Self) -> Option<Self> {
        if let (Self::Known(a), Self::Known(b)) = (&a, &b) {
            return compute(op, *a, *b).map(Self::Known);
        }
        let is_known = compute(op, 1.0, 1.0).is_some();
        (is_known && a.terms() + b.terms() <= MOST_TERMS).then(|| Self::Apply(op, Arc::new([a, b])))
    }

    pub(super) fn is_known(&self) -> bool {
        matches!(self, Self::Known(_))
    }

    pub(super) fn substituted(&self, substitute: Substitute<'_>) -> Option<Self> {
        match self {
            Self::Known(_) => Some(self.clone()),
            Self::Probe(probe) => substitute(probe),
            Self::Apply(op, sides) => {
                let [a, b] = &**sides;
                Self::apply(*op, a.substituted(substitute)?, b.substituted(substitute)?)
            }
        }
    }

    fn terms(&self) -> usize {
        match self {
            Self::Apply(_, sides) => sides.iter().map(Self::terms).sum(),
            _ => 1,
        }
    }

    /// Adds the probes that are not yet in the list.
    pub(super) fn list_probes(&self, probes: &mut Vec<Probe>) {
        match self {
            Self::Probe(probe) if !probes.contains(probe) => probes.push(*probe),
            Self::Apply(_, sides) => sides.iter().for_each(|side| side.list_probes(probes)),
            _ => {}
        }
    }

    pub(super) fn value(&self, read: &dyn Fn(&Probe) -> f64) -> f64 {
        match self {
            Self::Known(number) => *number,
            Self::Probe(probe) => read(probe),
            Self::Apply(op, sides) => {
                compute(*op, sides[0].value(read), sides[1].value(read)).unwrap_or(f64::NAN)
            }
        }
    }
}
