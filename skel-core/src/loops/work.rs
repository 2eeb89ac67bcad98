//! Whether a nest is long enough to repay its launches.
//!
//! The answer depends only on the nest and its sizes, so a float sum is grouped alike on all backends.

use skel_kernel::lanes::LANES;

use super::{Axis, Int};

/// The operations that repay one launch.
const LEAST: u64 = 1 << 18;

/// How many times as long a loop takes on a container, whose every index asks where the items are.
const ON_CONTAINERS: u64 = 256;

/// A round of fewer operations gains nothing from gangs that are short, or that go item by item.
const LIGHT: u64 = 64;

/// The bytes of the vectors that plain Rust has by default.
const VECTOR: usize = 16;

/// The operations of a nest's stages.
#[derive(Clone, Copy, Default)]
pub struct Work {
    stages: u64,
    /// Those of the stages that have enough rounds to share, and those of the others.
    wide: u64,
    narrow: u64,
}

#[inline(always)]
fn count(number: Int) -> u64 {
    number.0.unwrap_or(0).cast_unsigned()
}

impl Work {
    /// Adds a stage over these loops, whose round has so many operations. If plain Rust vectorises
    /// those too, `bytes` is the size of its largest items.
    #[inline(always)]
    pub fn with(
        self,
        loops: &[Axis],
        operations: Int,
        bytes: Option<usize>,
        is_strided: bool,
    ) -> Self {
        let (mut rounds, each) = (Int::new(1), count(operations));
        for axis in loops {
            rounds = rounds * axis.len;
        }
        let has_gangs = count(loops[loops.len() - 1].len) >= 2 * LANES as u64 && !is_strided;
        let is_wide = count(rounds) >= 4 && (has_gangs || each >= LIGHT);
        let all = count(rounds).saturating_mul(each);
        let all = bytes.map_or(all, |bytes| all / (VECTOR / bytes) as u64);
        Self {
            stages: self.stages + 1,
            wide: self.wide.saturating_add(if is_wide { all } else { 0 }),
            narrow: self.narrow.saturating_add(if is_wide { 0 } else { all }),
        }
    }

    #[inline(always)]
    pub fn is_long(self, has_containers: bool) -> bool {
        match has_containers {
            true => self.wide.saturating_add(self.narrow) >= self.stages * LEAST / ON_CONTAINERS,
            false => self.wide >= self.stages * LEAST && self.wide / 4 >= self.narrow,
        }
    }
}

/// Whether a matrix product repays storing its totals. It has the bits of the plain stage.
pub fn suits_product(loops: &[Axis], depth: Axis) -> bool {
    let totals = count(loops.iter().fold(Int::new(1), |all, axis| all * axis.len));
    count(depth.len) >= 16
        && totals >= LANES as u64
        && totals.saturating_mul(count(depth.len)) >= 1 << 13
}
