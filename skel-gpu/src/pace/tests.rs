//! Passes on a device whose clock is a formula.

use skel_runtime::analysis::Code;

use super::{Pace, Work};

const WAVE: usize = 8192;

fn pace_of(instructions: usize, has_loops: bool) -> Pace {
    Pace::new(Code {
        cold: 0,
        instructions,
        has_loops,
    })
}

fn work(len: usize, steps: usize, bound: u64) -> Work {
    Work {
        items: 7..7 + len,
        wave: WAVE,
        steps,
        calls_per_item: steps,
        bounds: vec![bound],
    }
}

/// The seconds of each launch, if a wave's step takes `cost` of its first item.
/// Checks that each item takes each step once, in order.
fn launches(pace: &Pace, work: Work, cost: impl Fn(usize) -> f64) -> Vec<f64> {
    let (all, depth, mut times) = (work.items.clone(), work.steps, Vec::new());
    let mut taken = vec![0; all.len().div_ceil(WAVE)];
    let is_short = pace.is_short(&work);
    let mut launch = |items: std::ops::Range<usize>, steps: std::ops::Range<usize>| {
        assert!(items.end == all.end || items.len().is_multiple_of(WAVE));
        let mut seconds = 2e-5;
        for first in items.step_by(WAVE) {
            let taken = &mut taken[(first - all.start) / WAVE];
            assert_eq!(std::mem::replace(taken, steps.end), steps.start);
            seconds += cost(first) * steps.len() as f64;
        }
        times.push(seconds);
        Ok(seconds)
    };
    match is_short {
        true => drop(launch(all.clone(), 0..depth)),
        false => pace.cut(work, launch).unwrap(),
    }
    assert!(taken.iter().all(|&taken| taken == depth));
    times
}

fn longest(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_minute_of_items_or_of_steps_becomes_short_launches() {
    for has_loops in [false, true] {
        for (len, steps) in [(600_000 * WAVE + 5, 1), (3, 600_000), (2000 * WAVE, 300)] {
            let pace = pace_of(500, has_loops);
            for _ in 0..2 {
                let times = launches(&pace, work(len, steps, 0), |_| 1e-4);
                assert!(longest(&times) < 0.11 && times.len() < 2500, "{len}");
            }
        }
    }
}

#[test]
fn cheap_items_do_not_lead_to_a_long_launch_of_dear_ones() {
    let cost = |item| if item < 500 * WAVE { 1e-6 } else { 0.04 };
    let times = launches(&pace_of(25, true), work(1000 * WAVE, 1, 0), cost);
    assert!(longest(&times) < 1.0, "{}", longest(&times));
}

#[test]
fn a_pass_that_has_proved_short_is_one_launch_until_it_or_a_bound_grows() {
    let (pace, len) = (pace_of(50, true), 1000 * WAVE);
    assert!(launches(&pace, work(len, 1, 1000), |_| 1e-5).len() > 1);
    assert!(pace.is_short(&work(len, 1, 1001)) && pace.is_short(&work(2 * len, 1, 3)));
    assert!(!pace.is_short(&work(100 * len, 1, 1000)));
    let times = launches(&pace, work(len, 1, 1_000_000), |_| 1e-2);
    assert!(longest(&times) < 0.11);
}

#[test]
fn little_work_is_one_launch_from_the_start() {
    assert!(pace_of(4, false).is_short(&work(100_000_000, 1, 0)));
    assert!(pace_of(50, true).is_short(&work(100_000, 1, 20)));
    assert!(pace_of(50, true).is_short(&work(100, 1000, 20)));
    assert!(!pace_of(50, true).is_short(&work(100_000, 1, 100_000)));
}
