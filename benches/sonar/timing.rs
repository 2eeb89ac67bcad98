//! The contenders' times: the medians of their laps.

use std::time::Duration;

use crate::Result;
use crate::cases::Effort;
use crate::contenders::{Contender, Lap};
use crate::turns::{quickest, take_turns};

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
        Effort::Quick => (3, Duration::from_millis(20)),
        Effort::Full => (9, Duration::from_millis(50)),
    };
    let mut takers = Vec::from_iter(contenders.iter_mut().map(|contender| {
        move || {
            let mut laps: Vec<Lap> = Vec::new();
            quickest(turn, || (contender.lap)().map(|lap| laps.push(lap))).map(|_| laps)
        }
    }));
    let turns = take_turns(rounds, &mut takers)?;
    drop(takers);

    let timings = contenders.into_iter().zip(turns).map(|(contender, turns)| {
        let laps = Vec::from_iter(turns.into_iter().flatten());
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
