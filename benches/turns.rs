//! Times several ways to do one job. They take turns, so that a change in the machine's load falls
//! on all alike, and their ratios hold even where their times do not.

use std::time::{Duration, Instant};

/// OpenMP's and rayon's threads spin for a while after their last job.
const SETTLE: Duration = Duration::from_millis(10);

/// A contender whose first turn is longer sits out the rounds after these.
const SLOW: Duration = Duration::from_millis(500);
const FEWEST_ROUNDS: usize = 3;

/// Whether this is a benchmark, and not a test of its results.
pub fn is_wanted() -> bool {
    std::env::args().any(|word| word == "--bench")
}

/// What each contender measured in each of its turns.
pub fn take_turns<T, E>(
    rounds: usize,
    contenders: &mut [impl FnMut() -> Result<T, E>],
) -> Result<Vec<Vec<T>>, E> {
    let mut all = Vec::from_iter(contenders.iter().map(|_| (Vec::new(), false)));
    for round in 0..rounds {
        for (contender, (turns, is_slow)) in contenders.iter_mut().zip(&mut all) {
            if round < FEWEST_ROUNDS || !*is_slow {
                std::thread::sleep(SETTLE);
                let start = Instant::now();
                turns.push(contender()?);
                *is_slow |= round == 0 && start.elapsed() > SLOW;
            }
        }
    }
    Ok(all.into_iter().map(|(turns, _)| turns).collect())
}

/// Repeats `call` for one turn, and at least once. Gives the seconds of the quickest.
pub fn quickest<E>(turn: Duration, mut call: impl FnMut() -> Result<(), E>) -> Result<f64, E> {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || start.elapsed() < turn {
        let before = Instant::now();
        call()?;
        best = best.min(before.elapsed());
    }
    Ok(best.as_secs_f64())
}
