//! Kernels that compute much for each item.

use rayon::prelude::*;
use skel::prelude::*;
use skel::random::Rng;

use crate::compare::{Times, compare, uniform};
use crate::cpp;

pub fn wave(n: usize) -> skel::Result<Times> {
    let x = Vector::from(uniform(n, 1, 0.0, 20.0));
    let xs = x.as_slice()?;
    let wave = kernel!(|x: f32| x.sin() * (-0.3 * x).exp());
    compare(
        Vector::filled(n, 0.0),
        1e-5,
        |out| x.map(wave).collect_into(out),
        |out| {
            let items = out.par_iter_mut().zip(xs);
            items.for_each(|(out, x)| *out = x.sin() * (-0.3 * x).exp());
        },
        // SAFETY: both arrays have `n` items.
        |out| unsafe { cpp::wave(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn softplus(n: usize) -> skel::Result<Times> {
    let x = Vector::from_iter(uniform(n, 1, -8.0, 8.0).into_iter().map(f64::from));
    let (xs, softplus) = (x.as_slice()?, kernel!(|x: f64| (1.0 + x.exp()).ln()));
    compare(
        Vector::filled(n, 0.0),
        1e-14,
        |out| x.map(softplus).collect_into(out),
        |out| (out.par_iter_mut().zip(xs)).for_each(|(out, x)| *out = (1.0 + x.exp()).ln()),
        // SAFETY: both arrays have `n` items.
        |out| unsafe { cpp::softplus(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

const LIMIT: u32 = 256;

/// It has no function whose bits are skel's own, so it is the plain Rust that rayon runs too.
#[kernel_fn]
fn escape_time(row: usize, col: usize, side: usize) -> u32 {
    let step = 3.0 / side as f32;
    let (re, im) = (col as f32 * step - 2.0, row as f32 * step - 1.5);
    let (mut x, mut y, mut steps) = (0.0, 0.0, 0);
    while steps < LIMIT && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
        steps += 1;
    }
    steps
}

pub fn mandelbrot(side: usize) -> skel::Result<Times> {
    let escape = kernel!(|row: usize, col: usize| escape_time(row, col, side));
    compare(
        Matrix::filled((side, side), 0),
        // The native peers round differently, which the points on the set's boundary magnify.
        5e-2,
        |out| generate((side, side), escape).collect_into(out),
        |out| {
            out.par_chunks_mut(side).enumerate().for_each(|(row, out)| {
                for (col, out) in out.iter_mut().enumerate() {
                    *out = escape_time(row, col, side);
                }
            });
        },
        // SAFETY: the output has `side` squared items.
        |out| unsafe { cpp::mandelbrot(side, LIMIT, out.as_mut_ptr()) },
    )
}

const RATE: f32 = 0.02;
const VOLATILITY: f32 = 0.3;

/// The price of a call option, once with skel's functions and once with std's.
macro_rules! pricing {
    ($(#[$attribute:meta])? $normal:ident, $price:ident) => {
        /// The normal distribution, by formula 26.2.17 of Abramowitz and Stegun.
        $(#[$attribute])?
        fn $normal(d: f32) -> f32 {
            let k = 1.0 / (1.0 + 0.231_641_9 * d.abs());
            let high = 1.781_477_9 + k * (-1.821_256 + k * 1.330_274_5);
            let series = k * (0.319_381_54 + k * (-0.356_563_78 + k * high));
            let tail = 0.398_942_3 * (-0.5 * d * d).exp() * series;
            if d > 0.0 { 1.0 - tail } else { tail }
        }

        $(#[$attribute])?
        fn $price(spot: f32, strike: f32, years: f32) -> f32 {
            let spread = VOLATILITY * years.sqrt();
            let drift = (RATE + 0.5 * VOLATILITY * VOLATILITY) * years;
            let d = ((spot / strike).ln() + drift) / spread;
            spot * $normal(d) - strike * (-RATE * years).exp() * $normal(d - spread)
        }
    };
}

pricing!(
    #[kernel_fn]
    normal,
    price
);
pricing!(std_normal, std_price);

pub fn black_scholes(n: usize) -> skel::Result<Times> {
    let [spot, strike, years] = [(1, 20.0, 40.0), (2, 15.0, 50.0), (3, 0.25, 10.0)]
        .map(|(seed, low, high)| Vector::from(uniform(n, seed, low, high)));
    let (s, k, t) = (spot.as_slice()?, strike.as_slice()?, years.as_slice()?);
    let call = kernel!(|(spot, strike): (f32, f32), years: f32| price(spot, strike, years));
    compare(
        Vector::filled(n, 0.0),
        1e-5,
        |out| spot.zip(&strike).zip(&years).map(call).collect_into(out),
        |out| {
            let items = (out, s, k, t).into_par_iter();
            items.for_each(|(out, &s, &k, &t)| *out = std_price(s, k, t));
        },
        // SAFETY: all four arrays have `n` items.
        |out| unsafe {
            cpp::black_scholes(n, s.as_ptr(), k.as_ptr(), t.as_ptr(), out.as_mut_ptr())
        },
    )
}

const DARTS: u32 = 256;
const SEED: u64 = 7;

/// How many of a stream's darts land in the unit circle.
#[kernel_fn]
fn hits(stream: usize) -> u32 {
    let mut rng = Rng::new(SEED, stream as u64);
    let mut hits = 0;
    for _ in 0..DARTS {
        let (x, y) = (rng.uniform_f32(), rng.uniform_f32());
        if x * x + y * y < 1.0 {
            hits += 1;
        }
    }
    hits
}

pub fn monte_carlo(n: usize) -> skel::Result<Times> {
    compare(
        Vector::filled(n, 0),
        1e-4,
        |out| generate(n, kernel!(|stream: usize| hits(stream))).collect_into(out),
        |out| {
            let items = out.par_iter_mut().enumerate();
            items.for_each(|(stream, out)| *out = hits(stream));
        },
        // SAFETY: the output has `n` items.
        |out| unsafe { cpp::monte_carlo(n, DARTS, SEED, out.as_mut_ptr()) },
    )
}
