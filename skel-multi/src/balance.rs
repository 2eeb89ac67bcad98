//! Shares of the rows that follow the measured speeds of a team's members.
//!
//! All passes have the same shares, so that containers stay where they are.

use std::any::TypeId;
use std::collections::HashMap;

/// A pass of fewer kernel calls, or of fewer seconds than `SHORTEST`, says little about speed.
const FEWEST_CALLS: usize = 1 << 14;
const SHORTEST: f64 = 2e-4;

/// New shares move rows between devices, so they must save this fraction of the time.
const LEAST_GAIN: f64 = 0.1;

/// A member keeps at least this share, so that its speed stays known.
const LEAST_SHARE: f64 = 1.0 / 64.0;

/// How much of the earlier measurements counts after a new one.
const MEMORY: f64 = 0.6;

pub(super) struct Balance {
    pub(super) shares: Vec<f64>,
    /// What each member would have taken for the measured passes alone.
    seconds: Vec<f64>,
    runs: HashMap<TypeId, u64>,
}

impl Balance {
    pub(super) fn new(members: usize) -> Self {
        Self {
            shares: vec![1.0 / members as f64; members],
            seconds: vec![0.0; members],
            runs: HashMap::new(),
        }
    }

    /// Whether to time this run of a program. The first includes a driver's own compiling.
    pub(super) fn is_due(&mut self, program: TypeId, calls: usize) -> bool {
        if calls < FEWEST_CALLS {
            return false;
        }
        let runs = self.runs.entry(program).or_default();
        *runs += 1;
        *runs > 1 && (*runs <= 4 || runs.is_power_of_two() || runs.is_multiple_of(256))
    }

    /// Takes the share of a pass that each member ran, and the seconds that it took.
    pub(super) fn note(&mut self, laps: &[(f64, f64)]) {
        if laps.iter().any(|lap| lap.0 == 0.0) || laps.iter().all(|lap| lap.1 < SHORTEST) {
            return;
        }
        for (total, (share, seconds)) in self.seconds.iter_mut().zip(laps) {
            *total = MEMORY * *total + seconds.max(1e-9) / share;
        }
        let speed: f64 = self.seconds.iter().map(|seconds| seconds.recip()).sum();
        let ideal = self
            .seconds
            .iter()
            .map(|seconds| (1.0 / seconds / speed).max(LEAST_SHARE));
        let sum: f64 = ideal.clone().sum();
        let ideal = Vec::from_iter(ideal.map(|share| share / sum));
        let time = |shares: &[f64]| {
            (shares.iter().zip(&self.seconds)).fold(0.0, |most, (a, b)| (a * b).max(most))
        };
        if time(&ideal) < (1.0 - LEAST_GAIN) * time(&self.shares) {
            self.shares = ideal;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Balance;

    fn run(balance: &mut Balance, seconds: [f64; 3]) {
        let laps = balance
            .shares
            .iter()
            .zip(seconds)
            .map(|(&share, whole)| (share, share * whole));
        balance.note(&Vec::from_iter(laps));
    }

    #[test]
    fn shares_follow_speed_but_not_noise() {
        let mut balance = Balance::new(3);
        run(&mut balance, [1.0, 2.0, 4.0]);
        let shares = balance.shares.clone();
        for (share, sevenths) in shares.iter().zip([4.0, 2.0, 1.0]) {
            assert!((share - sevenths / 7.0).abs() < 1e-12, "{shares:?}");
        }
        run(&mut balance, [1.1, 1.9, 4.2]);
        assert_eq!(balance.shares, shares);
        (0..20).for_each(|_| run(&mut balance, [1.0, 1.0, 1.0]));
        assert!(
            balance.shares.iter().all(|&share| share < 0.37),
            "{:?}",
            balance.shares
        );
    }
}
