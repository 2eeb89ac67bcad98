//! Timing several ways to do one job.

use std::time::{Duration, Instant};

/// Contenders take turns, so that a change in the machine's load falls on all alike.
const TURNS: usize = 5;
const TURN: Duration = Duration::from_millis(100);

/// OpenMP's and rayon's threads spin for a while after their last job.
const SETTLE: Duration = Duration::from_millis(10);

/// Takes a turn, and gives the seconds of its quickest call.
pub type Contender<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// Whether this is a benchmark, and not a test of its results.
pub fn is_wanted() -> bool {
    std::env::args().any(|word| word == "--bench")
}

fn quickest(call: &mut impl FnMut()) -> f64 {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    let turn = if is_wanted() { TURN } else { Duration::ZERO };
    while best == Duration::MAX || start.elapsed() < turn {
        let before = Instant::now();
        call();
        best = best.min(before.elapsed());
    }
    best.as_secs_f64()
}

/// Calls from the main thread, as a program would.
pub fn direct<'a>(mut call: impl FnMut() + 'a) -> Contender<'a> {
    Box::new(move || quickest(&mut call))
}

/// Calls from inside rayon's pool, which spares a rayon loop the hand-off to it.
pub fn in_pool<'a>(mut call: impl FnMut() + Send + 'a) -> Contender<'a> {
    Box::new(move || rayon::scope(|_| quickest(&mut call)))
}

/// The seconds of each contender's quickest call.
pub fn race<const N: usize>(mut contenders: [Contender<'_>; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..if is_wanted() { TURNS } else { 1 } {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            std::thread::sleep(SETTLE);
            *best = best.min(contender());
        }
    }
    best
}
