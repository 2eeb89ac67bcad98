//! Times contenders in turns, so that a machine's changing load falls on all alike.

use std::time::{Duration, Instant};

use crate::Result;
use crate::cases::Effort;
use crate::contenders::{Contender, Lap};

/// A slow contender sits out the rounds after these.
const FEWEST_ROUNDS: usize = 3;
const SLOW: Duration = Duration::from_millis(500);

/// Medians, in milliseconds for a block.
#[derive(Clone)]
pub struct Timing {
    pub backend: String,
    pub decomposition: String,
    pub kernel: f64,
    pub transfer: f64,
    /// The kernel times' interquartile range, over their median.
    pub spread: f64,
}

pub fn race(mut contenders: Vec<Contender>, effort: Effort) -> Result<Vec<Timing>> {
    let (rounds, turn) = match effort {
        Effort::Smoke => (1, Duration::ZERO),
        Effort::Quick => (FEWEST_ROUNDS, Duration::from_millis(20)),
        Effort::Full => (9, Duration::from_millis(50)),
    };
    let mut laps: Vec<Vec<Lap>> = contenders.iter().map(|_| Vec::new()).collect();
    for round in 0..rounds {
        for (contender, laps) in contenders.iter_mut().zip(&mut laps) {
            if round >= FEWEST_ROUNDS && laps[0].kernel > SLOW {
                continue;
            }
            let start = Instant::now();
            laps.push((contender.lap)()?);
            while start.elapsed() < turn {
                laps.push((contender.lap)()?);
            }
        }
    }

    let timings = contenders.into_iter().zip(laps).map(|(contender, laps)| {
        let [low, kernel, high] = quartiles(laps.iter().map(|lap| lap.kernel));
        Timing {
            backend: contender.backend,
            decomposition: contender.decomposition,
            kernel,
            transfer: quartiles(laps.iter().map(|lap| lap.transfer))[1],
            spread: (high - low) / kernel,
        }
    });
    Ok(timings.collect())
}

fn quartiles(times: impl Iterator<Item = Duration>) -> [f64; 3] {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    [1, 2, 3].map(|quarter| 1000.0 * times[quarter * times.len() / 4].as_secs_f64())
}
