//! Fourier transforms on all cores, beside rustfft and realfft. See docs/fourier.md.

mod peers;
#[path = "../targets/mod.rs"]
mod targets;
#[path = "../turns.rs"]
mod turns;

use std::error::Error;
use std::time::Duration;

use num_complex::Complex;
use peers::Real;
use skel::Transformable;
use skel::prelude::*;
use targets::Target::AtLeast;
use turns::{quickest, take_turns};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(60);

/// The call, its items, its number of lines and their length, and the least speed against the peer.
type Case = (&'static str, &'static str, Race, [usize; 2], Option<f64>);

/// Gives the seconds of skel and of the peer.
type Race = fn([usize; 2]) -> Result<[f64; 2]>;

const CASES: &[Case] = &[
    ("fft_rows", "Complex32", rows::<f32>, [512, 4096], Some(0.8)),
    (
        "fft_rows",
        "Complex32",
        rows::<f32>,
        [2048, 1000],
        Some(0.5),
    ),
    ("fft_rows", "Complex32", rows::<f32>, [512, 4099], Some(0.5)),
    ("fft_rows", "Complex32", rows::<f32>, [8192, 256], None),
    ("fft_rows", "Complex32", rows::<f32>, [32768, 64], None),
    ("fft_rows", "Complex32", rows::<f32>, [2048, 1001], None),
    ("fft_rows", "Complex32", rows::<f32>, [32, 65536], None),
    ("fft_rows", "Complex64", rows::<f64>, [512, 4096], None),
    (
        "ifft_rows",
        "Complex32",
        inverse_rows::<f32>,
        [512, 4096],
        None,
    ),
    ("fft_cols", "Complex32", columns::<f32>, [1024, 1024], None),
    ("rfft_rows", "f32", real_rows::<f32>, [1024, 4096], None),
    (
        "irfft_rows",
        "f32",
        inverse_real_rows::<f32>,
        [1024, 4096],
        None,
    ),
    ("fft", "Complex32", rows::<f32>, [1, 1 << 20], None),
    ("fft", "Complex32", rows::<f32>, [1, 4096], None),
    ("fft", "Complex32", rows::<f32>, [1, 64], None),
];

fn number<T: Real>(i: usize) -> T {
    T::from((i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / 16_777_216.0 - 0.5).unwrap()
}

fn complex<T: Real>(rows: usize, cols: usize) -> Result<Matrix<Complex<T>>> {
    let item = |i| Complex::new(number(2 * i), number(2 * i + 1));
    Ok(Matrix::from_vec(
        (rows, cols),
        (0..rows * cols).map(item).collect(),
    )?)
}

fn real<T: Real>(rows: usize, cols: usize) -> Result<Matrix<T>> {
    Ok(Matrix::from_vec(
        (rows, cols),
        (0..rows * cols).map(number).collect(),
    )?)
}

fn rows<T: Real>([lines, len]: [usize; 2]) -> Result<[f64; 2]> {
    let x = complex::<T>(lines, len)?;
    race(x.fft_rows(), peers::rows(x.as_slice()?, len, false))
}

fn inverse_rows<T: Real>([lines, len]: [usize; 2]) -> Result<[f64; 2]> {
    let x = complex::<T>(lines, len)?;
    race(x.ifft_rows(), peers::rows(x.as_slice()?, len, true))
}

fn columns<T: Real>([lines, len]: [usize; 2]) -> Result<[f64; 2]> {
    let x = complex::<T>(len, lines)?;
    race(x.fft_cols(), peers::columns(x.as_slice()?, len))
}

fn real_rows<T: Real>([lines, len]: [usize; 2]) -> Result<[f64; 2]> {
    let x = real::<T>(lines, len)?;
    race(x.rfft_rows(), peers::real_rows(x.as_slice()?, len))
}

fn inverse_real_rows<T: Real>([lines, len]: [usize; 2]) -> Result<[f64; 2]> {
    let bins = real::<T>(lines, len)?.rfft_rows().collect()?;
    race(
        bins.irfft_rows(len),
        peers::inverse_real_rows(bins.as_slice()?, len),
    )
}

/// Checks the peer's result against skel's, and then times both.
fn race<T: Real, I: Transformable<Real = T> + Into<Complex<T>>>(
    chain: impl Skeleton<Item = I> + Copy,
    mut peer: impl FnMut(&mut [I]),
) -> Result<[f64; 2]> {
    let mut ours = chain.collect()?;
    let mut theirs = vec![ours.as_slice()?[0]; ours.len()];
    peer(&mut theirs);
    let pairs = ours.as_slice()?.iter().zip(&theirs);
    let (error, norm) = pairs.fold((T::zero(), T::zero()), |(error, norm), (&a, &b)| {
        (
            error + (a.into() - b.into()).norm_sqr(),
            norm + a.into().norm_sqr(),
        )
    });
    let error = (error / norm).sqrt();
    if error.is_nan() || error > T::epsilon() * T::from(16).unwrap() {
        return Err(format!("the peer's result differs from skel's by {error:?}").into());
    }
    let calls: [&mut dyn FnMut() -> skel::Result<()>; 2] =
        [&mut || chain.collect_into(&mut ours), &mut || {
            peer(&mut theirs);
            Ok(())
        }];
    let rounds = if turns::is_wanted() { ROUNDS } else { 0 };
    let times = take_turns(
        rounds,
        &mut calls.map(|call| move || quickest(TURN, &mut *call)),
    )?;
    Ok([0, 1].map(|side| times[side].iter().copied().fold(f64::NAN, f64::min)))
}

fn main() -> Result<()> {
    let backend = "rayon".parse::<Backend>()?;
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    println!("skel: {}\n", backend.description());
    println!("| Call | Items | Lines × length | skel, µs | Against rustfft | Target |");
    println!("|---|---|--:|--:|--:|---|");
    for &(call, items, race, [lines, len], target) in CASES {
        let name = format!("`{call}` | `{items}` | {lines} × {len}");
        if !wanted.iter().all(|word| name.contains(word)) {
            continue;
        }
        if !turns::is_wanted() {
            backend.install(|| race([lines.min(20), len.min(5000)]))?;
            println!("| {name} | results agree at a small size | – | – |");
            continue;
        }
        let [ours, theirs] = backend.install(|| race([lines, len]))?;
        let speed = theirs / ours;
        let cells = match target {
            Some(least) => AtLeast(least).cells(speed, 2, "×"),
            None => format!("{speed:.2}× | –"),
        };
        println!("| {name} | {:.2} | {cells} |", 1e6 * ours);
    }
    Ok(())
}
