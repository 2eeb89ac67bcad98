//! How much of a pass one launch may take, on a device that is reset if a launch runs for about two
//! seconds.
//!
//! A kernel's time cannot be read off its code. So the code only shows which passes are surely
//! short. Any other starts with the fewest threads that fill the device, and each launch's time
//! sets the size of the next. A program remembers its rate, so that a pass which has proved short
//! is one launch from then on.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use skel_runtime::Result;
use skel_runtime::analysis::Code;

/// The seconds that a launch should take. The margin is for items that take longer than earlier
/// ones.
const TARGET: f64 = 0.05;

/// A slow GPU runs so many instructions in under a second: with all its threads, and with one.
const MOST_INSTRUCTIONS: f64 = (1_u64 << 31) as f64;
const MOST_SERIAL_INSTRUCTIONS: f64 = (1 << 26) as f64;

/// What a template adds to the kernels of an item.
const TEMPLATE_INSTRUCTIONS: usize = 16;

/// A loop is taken to have at least so many rounds.
const ROUNDS: u64 = 256;

/// Loops may be short for the first items and long for later ones, so a pass of unknown
/// length is cut into at least this many launches, however fast those are.
const FEWEST_LAUNCHES: f64 = 64.0;

/// What is known of a program's speed.
pub(super) struct Pace {
    pub(super) code: Code,
    rate: Mutex<Option<Rate>>,
}

/// The speed of the last pass that was timed.
struct Rate {
    seconds_per_call: f64,
    bounds: Vec<u64>,
}

/// What a pass has to do.
pub(super) struct Work {
    pub(super) items: Range<usize>,
    /// How many items fill the device. A launch has a multiple of this, or all that are left.
    pub(super) wave: usize,
    /// Each item takes this many steps in order, and a launch may end after any step.
    pub(super) steps: usize,
    pub(super) calls_per_item: usize,
    /// The numbers on which the rounds of the pass's loops may depend.
    pub(super) bounds: Vec<u64>,
}

impl Work {
    /// Fewer items than a wave take as long as a wave.
    fn width(&self) -> usize {
        self.items.len().max(self.wave)
    }

    fn calls(&self) -> f64 {
        self.width() as f64 * self.calls_per_item.max(1) as f64
    }
}

impl Pace {
    pub(super) fn new(code: Code) -> Self {
        Self {
            code,
            rate: Mutex::default(),
        }
    }

    /// The seconds that earlier work suggests, scaled up by each bound that has grown since.
    fn predict(&self, work: &Work) -> Option<f64> {
        let rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        let rate = rate.as_ref()?;
        let growth = (work.bounds.iter().zip(&rate.bounds))
            .map(|(&now, &then)| (now as f64 / then.max(ROUNDS) as f64).max(1.0));
        Some(rate.seconds_per_call * work.calls() * growth.product::<f64>())
    }

    /// Whether one launch may do all of `work`.
    pub(super) fn is_short(&self, work: &Work) -> bool {
        if let Some(seconds) = self.predict(work) {
            return seconds <= TARGET;
        }
        let rounds = match self.code.has_loops {
            true => work.bounds.iter().copied().fold(ROUNDS, u64::max),
            false => 1,
        };
        let each =
            self.code.instructions.saturating_add(TEMPLATE_INSTRUCTIONS) as f64 * rounds as f64;
        work.items.len() as f64 * work.calls_per_item as f64 * each <= MOST_INSTRUCTIONS
            && work.steps as f64 * each <= MOST_SERIAL_INSTRUCTIONS
    }

    /// Calls `launch` with items and steps until all are done. `launch` gives the seconds it took.
    pub(super) fn cut(
        &self,
        work: Work,
        mut launch: impl FnMut(Range<usize>, Range<usize>) -> Result<f64>,
    ) -> Result<()> {
        // A size is a number of items times a number of steps.
        let whole = work.width() as f64 * work.steps as f64;
        let predicted = self.predict(&work).map(|seconds| whole * TARGET / seconds);
        let mut size = predicted.unwrap_or(0.0).max(work.wave as f64);
        let most = match self.code.has_loops {
            true => size.max(whole / FEWEST_LAUNCHES),
            false => whole,
        };
        let (mut steps, mut total) = (0..0, 0.0);
        while steps.end < work.steps {
            let depth = (size as usize / work.width()).clamp(1, work.steps - steps.end);
            steps = steps.end..steps.end + depth;
            let mut start = work.items.start;
            while start < work.items.end {
                let waves = (size as usize / depth).div_ceil(work.wave).max(1);
                let len = waves.saturating_mul(work.wave).min(work.items.end - start);
                let seconds = launch(start..start + len, steps.clone())?;
                let in_time = len.max(work.wave) as f64 * depth as f64 * TARGET / seconds;
                size = in_time.min(2.0 * size).min(most).max(work.wave as f64);
                (start, total) = (start + len, total + seconds);
            }
        }
        *self.rate.lock().unwrap_or_else(PoisonError::into_inner) = Some(Rate {
            seconds_per_call: total / work.calls(),
            bounds: work.bounds,
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests;
