//! Choosing between a pass's lane code and its scalar code, by timing both.
//!
//! Lanes usually win, by up to 16 times. They lose where a kernel does little but read scattered
//! places, which only its data shows. Both give the same bits, so they can take turns in one pass.
//!
//! A *trial* runs two equal, neighbouring pieces of a chunk, one in each mode, and moves the score of
//! the pass's code. A wrong choice of scalar code costs most, so that must keep winning trials.

use std::any::TypeId;
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use skel_runtime::op::{Op, OpKind};
use skel_runtime::plan::{LANES, Mode};

/// A shorter time says more about the timer than about the code.
const SHORTEST: Duration = Duration::from_micros(2);

/// Lane code prefetches, and so does some of the waiting for the piece after it. Scalar code must
/// therefore confirm a win on pieces that take this long, or on the largest that a chunk has.
const CONFIRMING: Duration = Duration::from_micros(32);

/// The first piece of a trial is this many times smaller than its chunk.
const FIRST_PIECE: usize = 64;

/// The scores at which lanes have won, from which scalar code runs, and at which that has won.
const LANES_WON: i32 = -4;
const SCALAR_LEADS: i32 = 2;
const SCALAR_WON: i32 = 4;

/// A winner is tried again after so many chunks, as the data may have changed.
const LANES_TERM: usize = 4096;
const SCALAR_TERM: usize = 16;

/// The most pieces of a trial that do not yet make a larger piece together, with the one that runs.
pub(crate) const MOST_OPEN: usize = FIRST_PIECE.ilog2() as usize + 1;

/// Names a pass's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(TypeId, Discriminant<OpKind>);

impl Key {
    pub(crate) fn new(chain: TypeId, kind: &OpKind) -> Self {
        Self(chain, discriminant(kind))
    }

    /// `None` if there is no choice. Unoptimised lanes always lose, and run only to be tested.
    /// [`Op::on_host`] gives no key of its own.
    pub(crate) fn of(op: &Op<'_>, mode: Mode) -> Option<Self> {
        (mode == Mode::Lanes && !cfg!(debug_assertions) && op.key != TypeId::of::<()>())
            .then(|| Self::new(op.key, &op.kind))
    }
}

/// How the two modes of one pass's code have fared.
#[derive(Default)]
pub(crate) struct Standing {
    score: AtomicI32,
    /// The chunks since the last trial.
    chunks: AtomicUsize,
}

impl Standing {
    pub(crate) fn of(key: Key) -> &'static Self {
        static ALL: LazyLock<Mutex<HashMap<Key, &Standing>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(key).or_insert_with(|| Box::leak(Box::default()))
    }

    pub(crate) fn mode(&self) -> Mode {
        match self.score.load(Relaxed) {
            SCALAR_LEADS.. => Mode::Scalar,
            _ => Mode::Lanes,
        }
    }

    /// Whether this chunk should hold a trial. It counts the chunk.
    pub(crate) fn is_due(&self, chunk: &Range<usize>, grain: usize) -> bool {
        let term = match self.score.load(Relaxed) {
            LANES_WON => LANES_TERM,
            SCALAR_WON => SCALAR_TERM,
            _ => 0,
        };
        chunk.len().is_power_of_two()
            && chunk.len() >= 4 * least_piece(grain)
            && self.chunks.fetch_add(1, Relaxed) >= term
    }

    /// Has `run` take a chunk in ascending pieces, and say how long each took. The length of each
    /// is a power of two that divides its distance from the chunk's start.
    pub(crate) fn hold_trial(
        &self,
        chunk: Range<usize>,
        grain: usize,
        mut run: impl FnMut(Range<usize>, Mode) -> Duration,
    ) {
        self.chunks.store(0, Relaxed);
        let mut piece =
            |at: usize, len: usize, mode| run(chunk.start + at..chunk.start + at + len, mode);
        // The first piece only warms the caches. Pieces then double until one can be timed.
        let mut done = least_piece(grain).max(chunk.len() / FIRST_PIECE);
        piece(0, done, self.mode());
        let (mut times, confirms) = (None, (1..SCALAR_WON).contains(&self.score.load(Relaxed)));
        while done < chunk.len() {
            let (len, is_over) = (1 << done.trailing_zeros(), times.is_some());
            let time = piece(done, len, if is_over { self.mode() } else { Mode::Lanes });
            done += len;
            let wants_longer = confirms && time < CONFIRMING && 2 * done < chunk.len();
            if !is_over && done < chunk.len() && time >= SHORTEST && !wants_longer {
                times = Some((time, piece(done, len, Mode::Scalar)));
                done += len;
            }
        }
        self.judge(times);
    }

    /// Code that is too quick to be timed stays in lanes.
    fn judge(&self, times: Option<(Duration, Duration)>) {
        let change = match times.map(|(lanes, scalar)| scalar.div_duration_f32(lanes)) {
            Some(..0.85) => 1,
            Some(..1.5) | None => -1,
            Some(_) => -2,
        };
        let moved = |score: i32| Some((score + change).clamp(LANES_WON, SCALAR_WON));
        _ = self.score.fetch_update(Relaxed, Relaxed, moved);
    }
}

fn least_piece(grain: usize) -> usize {
    grain.max(LANES).next_power_of_two()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHUNK: usize = 1 << 14;

    /// Runs chunks whose items take so many nanoseconds in lanes and in scalar code. Gives their
    /// time over that of the better mode.
    fn loss(standing: &Standing, chunks: usize, lanes: u32, scalar: u32) -> f64 {
        let (mut total, mut next) = (Duration::ZERO, 0);
        for start in (0..chunks).map(|chunk| chunk * CHUNK) {
            let mut run = |items: Range<usize>, mode| {
                assert_eq!(items.start, next);
                assert!(items.len().is_power_of_two() && items.start.is_multiple_of(items.len()));
                let each = if mode == Mode::Lanes { lanes } else { scalar };
                let time = Duration::from_nanos(items.len() as u64) * each;
                (total, next) = (total + time, items.end);
                time
            };
            match start..start + CHUNK {
                chunk if standing.is_due(&chunk, 1) => standing.hold_trial(chunk, 1, run),
                chunk => _ = run(chunk, standing.mode()),
            }
        }
        assert_eq!(next, chunks * CHUNK);
        total.as_nanos() as f64 / (next as f64 * f64::from(lanes.min(scalar)))
    }

    #[test]
    fn trials_cost_lanes_little() {
        let standing = Standing::default();
        assert!(loss(&standing, 32, 20, 320) < 1.02);
        assert!(loss(&standing, 10_000, 20, 320) < 1.001);
    }

    #[test]
    fn scalar_code_takes_over_within_the_first_call() {
        let standing = Standing::default();
        assert!(loss(&standing, 32, 80, 20) < 1.25);
        assert!(loss(&standing, 320, 80, 20) < 1.02);
    }

    #[test]
    fn a_winner_gives_way_when_the_data_changes() {
        let standing = Standing::default();
        loss(&standing, 32, 80, 20);
        loss(&standing, 32, 20, 80);
        assert_eq!(standing.mode(), Mode::Lanes);
        loss(&standing, LANES_TERM + 32, 80, 20);
        assert_eq!(standing.mode(), Mode::Scalar);
    }

    #[test]
    fn scalar_code_does_not_win_by_what_lanes_have_prefetched() {
        let standing = Standing::default();
        for _ in 0..32 {
            let run = |items: Range<usize>, mode| match mode {
                Mode::Lanes => Duration::from_nanos(10 * items.len() as u64),
                _ => Duration::from_nanos(13 * items.len().saturating_sub(128) as u64),
            };
            standing.hold_trial(0..CHUNK, 1, run);
            assert_eq!(standing.mode(), Mode::Lanes);
        }
    }

    #[test]
    fn one_interrupted_piece_changes_nothing() {
        let standing = Standing::default();
        standing.judge(Some((Duration::from_millis(4), SHORTEST)));
        assert_eq!(standing.mode(), Mode::Lanes);
    }
}
