//! Telling cheaply whether a call is too brief to gain from a choice.
//!
//! A glance at a plan errs on the short side, and may miss a long loop in a kernel. So some of the
//! calls that look brief are timed, and after one that was not, the next few are too.

use std::cell::Cell;

use skel_runtime::plan::{Pass, Plan};

use crate::effort::Effort;
use crate::features::Features;
use crate::survey::rehearse;

/// A call of fewer seconds loses more to a choice than it is likely to gain.
const BRIEF: f64 = 4e-6;

/// The seconds that a fast thread takes for an item, and for each of its operations.
const ITEM: f64 = 1e-10;
const OPERATION: f64 = 1e-11;

/// A pass of fewer calls has too little for a device's threads, however long each call is.
const FEW_CALLS: usize = 256;

/// So many calls in a row are timed, and then one in so many. A prime meets each call of a loop.
const SAMPLING: (u64, u64) = (16, 61);

thread_local! {
    /// The calls that have looked brief since the last that only looked it.
    static LOOKED_BRIEF: Cell<u64> = const { Cell::new(0) };
}

/// What a glance at a call has found.
#[derive(Clone, Copy)]
pub(super) enum Glance {
    Brief,
    /// It looks brief, and is to be timed. If it is the first of a while, a long time may just be
    /// that of an interruption.
    Doubted {
        is_first: bool,
    },
    /// The least seconds that one thread is likely to take.
    Long(f64),
}

#[inline(never)]
fn least_seconds(pass: &Pass<'_>) -> f64 {
    let each = || ITEM + OPERATION * Features::operations(pass);
    Effort::of(pass).map_or(0.0, |effort| effort.calls * each())
}

impl Glance {
    #[inline]
    pub(super) fn at(plan: Plan<'_>, steps: usize) -> Self {
        let mut seconds = 0.0;
        _ = rehearse(plan, |pass| {
            if pass.all().len().saturating_mul(pass.calls_per_item) >= FEW_CALLS {
                seconds += least_seconds(pass) * steps as f64;
            }
            Ok(())
        });
        if seconds >= BRIEF {
            return Self::Long(seconds);
        }
        match LOOKED_BRIEF.replace(LOOKED_BRIEF.get() + 1) {
            calls if calls < SAMPLING.0 => Self::Doubted { is_first: false },
            calls if calls.is_multiple_of(SAMPLING.1) => Self::Doubted { is_first: true },
            _ => Self::Brief,
        }
    }

    /// Takes the time of the call, and gives the seconds that count as work.
    pub(super) fn confirm(self, seconds: f64) -> f64 {
        match self {
            _ if seconds < BRIEF => 0.0,
            Self::Doubted { is_first } => {
                LOOKED_BRIEF.set(0);
                if is_first { 0.0 } else { seconds }
            }
            Self::Brief | Self::Long(_) => seconds,
        }
    }
}
