//! Integers that are known only at a call, such as the bound of a loop.

use std::sync::Arc;

use skel_core::ir::{Op, Scalar};
use skel_core::plan::Operand;

/// A longer formula is more likely a hash than a bound.
const MOST_TERMS: usize = 24;

/// A number that one of a pass's operands has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Probe {
    pub(crate) operand: usize,
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// The integer at an offset in a captured value.
    Integer(Scalar, usize),
    /// The length of an axis of a table.
    Axis(usize),
}

/// # Safety
/// `at` points to an integer of this type, which need not be aligned.
pub(super) unsafe fn read_integer(ty: Scalar, at: *const u8) -> f64 {
    // SAFETY: by the caller's promise.
    let bits = unsafe {
        match ty.bits() {
            8 => at.read().into(),
            16 => at.cast::<u16>().read_unaligned().into(),
            32 => at.cast::<u32>().read_unaligned().into(),
            _ => at.cast::<u64>().read_unaligned(),
        }
    };
    let unused = 64 - ty.bits();
    match ty {
        Scalar::Signed(_) => ((bits << unused) as i64 >> unused) as f64,
        _ => bits as f64,
    }
}

impl Probe {
    /// # Safety
    /// `operand` is being visited, and has this probe's number in a pass of the probe's description.
    pub(crate) unsafe fn read(&self, operand: &Operand<'_>) -> f64 {
        match (self.part, operand) {
            // SAFETY: the offset was taken from the type of this operand's value.
            (Part::Integer(ty, offset), Operand::Value(_, value)) => unsafe {
                read_integer(ty, value.add(offset))
            },
            (Part::Axis(axis), Operand::Table(table)) => table.extent().axes()[axis] as f64,
            _ => f64::NAN,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Known(f64),
    Probe(Probe),
    Apply(Op, Arc<[Formula; 2]>),
}

fn compute(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => (a / b).trunc(),
        Op::Shl => a * b.exp2(),
        Op::Shr => (a / b.exp2()).floor(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        _ => return None,
    })
}

impl Formula {
    pub(super) fn apply(op: Op, a: Self, b: Self) -> Option<Self> {
        if let (Self::Known(a), Self::Known(b)) = (&a, &b) {
            return compute(op, *a, *b).map(Self::Known);
        }
        let is_known = compute(op, 1.0, 1.0).is_some();
        (is_known && a.terms() + b.terms() <= MOST_TERMS).then(|| Self::Apply(op, Arc::new([a, b])))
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
