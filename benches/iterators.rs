//! Iterator chains in kernels, beside the loops that they stand for. See docs/performance.md.

mod turns;

use std::time::Duration;

use skel::prelude::*;

const ITEMS: usize = 1 << 14;
const ROUNDS: usize = 15;
const TURN: Duration = Duration::from_millis(20);

/// The most that a chain may take, as a share of its loop's time.
const TARGET: f64 = 1.05;

#[derive(Clone, Copy, Element)]
struct Sphere {
    centre: f32,
    radius: f32,
}

#[kernel_fn]
impl Sphere {
    fn hit(&self, x: f32) -> Option<f32> {
        let depth = self.radius * self.radius - (x - self.centre) * (x - self.centre);
        (depth > 0.0).then(|| depth.sqrt())
    }
}

fn compare(
    name: &str,
    chain: impl Kernel<usize, Output = f32>,
    by_hand: impl Kernel<usize, Output = f32>,
) -> skel::Result<()> {
    let [mut first, mut second] = [0.0, 1.0].map(|x| Vector::filled(ITEMS, x));
    let mut calls: [&mut dyn FnMut() -> skel::Result<()>; 2] = [
        &mut || generate(ITEMS, &chain).collect_into(&mut first),
        &mut || generate(ITEMS, &by_hand).collect_into(&mut second),
    ];
    let (rounds, turn) = match turns::is_wanted() {
        true => (ROUNDS, TURN),
        false => (1, Duration::ZERO),
    };
    let mut contenders = calls
        .each_mut()
        .map(|call| move || turns::quickest(turn, &mut **call));
    let times = turns::take_turns(rounds, &mut contenders)?;
    let [time, own_time] = [0, 1].map(|at| times[at].iter().copied().fold(f64::MAX, f64::min));
    assert_eq!(first.as_slice()?, second.as_slice()?, "{name}");

    let lines = [chain.cuda_source(), by_hand.cuda_source()].map(|code| code.lines().count());
    let mark = if time > TARGET * own_time { "**" } else { "" };
    println!(
        "| {name} | {mark}{:.2}×{mark} | {} | {} |",
        time / own_time,
        lines[0],
        lines[1]
    );
    Ok(())
}

fn main() -> skel::Result<()> {
    let signal = Vec::from_iter((0..ITEMS + 64).map(|i| (i * 7919 % 1000) as f32 / 100.0));
    let taps = Vec::from_iter((0..64).map(|k| 1.0 / (k + 1) as f32));
    let spheres = Vec::from_iter(signal[..32].iter().map(|&centre| Sphere {
        centre,
        radius: 2.0,
    }));

    println!(
        "| Chain | Its time over the loop's | Lines of CUDA | The loop's |\n|---|--:|--:|--:|"
    );
    compare(
        "`zip`, `map`, `sum`",
        kernel!(|i: usize| taps
            .iter()
            .zip(&signal[i..i + 64])
            .map(|(tap, x)| tap * x)
            .sum::<f32>()),
        kernel!(|i: usize| {
            let (near, mut sum) = (&signal[i..i + 64], -0.0);
            for k in 0..taps.len().min(near.len()) {
                sum += taps[k] * near[k];
            }
            sum
        }),
    )?;
    compare(
        "`rev`, `fold`",
        kernel!(|i: usize| {
            let x = 0.1 * signal[i];
            taps.iter().rev().fold(0.0, |sum, tap| sum * x + tap)
        }),
        kernel!(|i: usize| {
            let (x, mut sum) = (0.1 * signal[i], 0.0);
            for k in (0..taps.len()).rev() {
                sum = sum * x + taps[k];
            }
            sum
        }),
    )?;
    compare(
        "`filter`, `count`",
        kernel!(|i: usize| {
            let x = signal[i];
            signal[..64]
                .iter()
                .filter(|&&other| (other - x).abs() < 1.0)
                .count() as f32
        }),
        kernel!(|i: usize| {
            let (x, mut count) = (signal[i], 0_usize);
            for &other in &signal[..64] {
                if (other - x).abs() < 1.0 {
                    count += 1;
                }
            }
            count as f32
        }),
    )?;
    compare(
        "`filter_map`, `fold`",
        kernel!(|i: usize| {
            let x = signal[i];
            spheres
                .iter()
                .filter_map(|sphere| sphere.hit(x))
                .fold(0.0, f32::max)
        }),
        kernel!(|i: usize| {
            let (x, mut deepest) = (signal[i], 0.0_f32);
            for sphere in &spheres {
                if let Some(depth) = sphere.hit(x) {
                    deepest = deepest.max(depth);
                }
            }
            deepest
        }),
    )?;
    compare(
        "`enumerate`, `min_by`",
        kernel!(|i: usize| {
            let x = signal[i];
            let distances = signal[..64].iter().map(|centre| (centre - x).abs());
            let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.map_or(0, |(k, _)| k) as f32
        }),
        kernel!(|i: usize| {
            let (x, centres) = (signal[i], &signal[..64]);
            let (mut nearest, mut least) = (0, 0.0_f32);
            for k in 0..centres.len() {
                let distance = (centres[k] - x).abs();
                if k == 0 || least.total_cmp(&distance).is_gt() {
                    (nearest, least) = (k, distance);
                }
            }
            nearest as f32
        }),
    )?;
    compare(
        "`windows`, `position`",
        kernel!(|i: usize| {
            let x = 0.1 * signal[i];
            let found = taps
                .windows(2)
                .position(|pair| pair[1] * pair[0] < 0.001 * x);
            found.unwrap_or(64) as f32
        }),
        kernel!(|i: usize| {
            let (x, mut found) = (0.1 * signal[i], None);
            for k in 1..taps.len() {
                if taps[k] * taps[k - 1] < 0.001 * x {
                    found = Some(k - 1);
                    break;
                }
            }
            found.unwrap_or(64) as f32
        }),
    )?;
    compare(
        "`take_while`, `last`",
        kernel!(|i: usize| {
            let x = signal[i];
            let squares = (0..200).map(|k| 0.001 * (k * k) as f32);
            squares
                .take_while(|&square| square < x)
                .last()
                .unwrap_or(0.0)
        }),
        kernel!(|i: usize| {
            let (x, mut last) = (signal[i], None);
            for k in 0..200 {
                let square = 0.001 * (k * k) as f32;
                if square < x {
                    last = Some(square);
                } else {
                    break;
                }
            }
            last.unwrap_or(0.0)
        }),
    )?;
    compare(
        "`array::from_fn`, `map`",
        kernel!(|i: usize| {
            let near: [f32; 8] = std::array::from_fn(|k| signal[i + k]);
            near.map(|x| (x * x + 1.0).sqrt()).iter().product::<f32>()
        }),
        kernel!(|i: usize| {
            let (mut near, mut product) = ([0.0; 8], 1.0);
            for (k, x) in near.iter_mut().enumerate() {
                *x = signal[i + k];
            }
            for x in &mut near {
                *x = (*x * *x + 1.0).sqrt();
            }
            for x in near {
                product *= x;
            }
            product
        }),
    )
}
