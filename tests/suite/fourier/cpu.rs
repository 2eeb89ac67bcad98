//! Errors against the definition, beside those of rustfft and realfft.

use std::f64::consts::FRAC_PI_2;

use num_complex::{Complex, Complex64};
use realfft::RealFftPlanner;
use rustfft::FftPlanner;
use skel::Result;
use skel::prelude::*;

use super::{Real, assert_same, on_sequential, signal};
use crate::support::on_threads;

/// An error is a mean over at least so many bins.
const LEAST_BINS: usize = 400;

/// Of a longer line, only so many bins are computed by the definition.
const MOST_BINS: usize = 512;

/// Some lines, and some bins of their transforms.
struct Truth {
    len: usize,
    lines: Vec<Complex64>,
    /// The line and the bin, with the transform of the line's real parts and that of its imaginary parts.
    bins: Vec<(usize, usize, [Complex64; 2])>,
}

impl Truth {
    fn new(len: usize, bins: usize) -> Self {
        let root = |k: usize| {
            let quarters = (4 * k + len / 2) / len;
            let rest = ((quarters * len) as f64 - (4 * k) as f64) / len as f64;
            Complex64::cis(FRAC_PI_2 * rest) * (-Complex64::I).powi(quarters as i32)
        };
        let roots = Vec::from_iter((0..len).map(root));
        let lines = signal::<f64>(LEAST_BINS.next_multiple_of(len), len as u64);
        // Each addend is cut into a multiple of 2⁻³⁰, whose sum is exact, and a small rest.
        let define = |line: &[Complex64], bin: usize| {
            let (mut high, mut low, mut j) = ([0.0; 4], [0.0; 4], 0);
            while j < len {
                let (x, w, mut part) = (line[j], roots[j * bin % len], 0);
                let addends = [x.re * w.re, x.re * w.im, x.im * w.re, x.im * w.im];
                while part < 4 {
                    let coarse = (addends[part] + 6_291_456.0) - 6_291_456.0;
                    high[part] += coarse;
                    low[part] += addends[part] - coarse;
                    part += 1;
                }
                j += 1;
            }
            [0, 2].map(|re| Complex64::new(high[re] + low[re], high[re + 1] + low[re + 1]))
        };
        let places = (0..lines.len()).step_by((len / bins) | 1);
        let bins = places.map(|i| (i / len, i % len, define(&lines[i / len * len..], i % len)));
        Self {
            len,
            bins: bins.collect(),
            lines,
        }
    }

    /// Checks a result of `width` bins a line. `want` makes a bin of the two transforms.
    #[track_caller]
    fn check<T: Real>(
        &self,
        what: &str,
        ours: &[Complex<T>],
        theirs: &[Complex<T>],
        want: impl Fn([Complex64; 2]) -> Complex64,
    ) {
        let width = ours.len() / (self.lines.len() / self.len);
        let known = self.bins.iter().filter(|it| it.1 < width);
        let pairs = |bins: &[Complex<T>]| {
            Vec::from_iter(
                known
                    .clone()
                    .map(|&(line, bin, parts)| (bins[line * width + bin], want(parts))),
            )
        };
        assert_errors(what, self.len, [ours, theirs].map(pairs));
        // This covers the bins that the definition does not.
        let size = T::from(self.len).unwrap().sqrt() * T::from(32).unwrap() * T::epsilon();
        assert!(
            ours.iter().zip(theirs).all(|(a, b)| (a - b).norm() < size),
            "{what} of {}",
            self.len
        );
    }

    fn check_all<T: Real>(&self) -> Result<()> {
        let (len, shape) = (self.len, (self.lines.len() / self.len, self.len));
        let narrow = |z: &Complex64| Complex::new(T::from(z.re).unwrap(), T::from(z.im).unwrap());
        let x = Matrix::from_vec(shape, self.lines.iter().map(narrow).collect())?;
        let mut bins = x.to_vec()?;
        FftPlanner::new().plan_fft_forward(len).process(&mut bins);
        self.check("fft", &x.fft_rows().collect_vec()?, &bins, |[re, im]| {
            re + Complex64::I * im
        });

        let mut bins = x.to_vec()?;
        FftPlanner::new().plan_fft_inverse(len).process(&mut bins);
        bins.iter_mut()
            .for_each(|bin| *bin = *bin * T::from(len).unwrap().recip());
        let inverse =
            |[re, im]: [Complex64; 2]| (re.conj() + Complex64::I * im.conj()) / len as f64;
        self.check("ifft", &x.ifft_rows().collect_vec()?, &bins, inverse);

        let x = Matrix::from_vec(shape, x.as_slice()?.iter().map(|z| z.re).collect())?;
        let (mut planner, width) = (RealFftPlanner::new(), len / 2 + 1);
        let mut bins = vec![Complex::from(T::zero()); shape.0 * width];
        for (line, bins) in x.to_vec()?.chunks_mut(len).zip(bins.chunks_mut(width)) {
            planner.plan_fft_forward(len).process(line, bins).unwrap();
        }
        let spectra = x.rfft_rows().collect()?;
        self.check("rfft", spectra.as_slice()?, &bins, |[re, _]| re);

        // Each goes back from its own bins.
        let mut again = x.to_vec()?;
        for (line, bins) in again.chunks_mut(len).zip(bins.chunks_mut(width)) {
            planner.plan_fft_inverse(len).process(bins, line).unwrap();
            line.iter_mut()
                .for_each(|item| *item = *item * T::from(len).unwrap().recip());
        }
        let pairs = |items: Vec<T>| {
            Vec::from_iter(
                items
                    .into_iter()
                    .zip(&self.lines)
                    .map(|(item, z)| (Complex::from(item), z.re.into())),
            )
        };
        assert_errors::<T>(
            "irfft",
            len,
            [spectra.irfft_rows(len).collect_vec()?, again].map(pairs),
        );
        Ok(())
    }
}

/// Takes skel's results and the peer's, each with the true value.
#[track_caller]
fn assert_errors<T: Real>(what: &str, len: usize, results: [Vec<(Complex<T>, Complex64)>; 2]) {
    let [ours, theirs] = results.map(|pairs| {
        let wide = |z: &Complex<T>| Complex64::new(z.re.into(), z.im.into());
        let error: f64 = pairs
            .iter()
            .map(|(got, want)| (wide(got) - want).norm_sqr())
            .sum();
        (error / pairs.iter().map(|it| it.1.norm_sqr()).sum::<f64>()).sqrt()
    });
    let ty = std::any::type_name::<T>();
    println!("{what} {ty} {len}: {ours:.2e}, against {theirs:.2e}");
    assert!(
        ours <= 2.0 * theirs,
        "{what} of {len} {ty}: an error of {ours:e}, against {theirs:e}"
    );
}

fn check_lengths(lens: impl IntoIterator<Item = usize>, bins: usize) -> Result<()> {
    lens.into_iter().try_for_each(|len| {
        let truth = Truth::new(len, bins);
        truth.check_all::<f32>()?;
        truth.check_all::<f64>()
    })
}

#[test]
#[ignore = "skipped: needs a CPU backend"]
fn every_length_to_512_is_within_twice_rustffts_error() -> Result<()> {
    check_lengths(1..=MOST_BINS, MOST_BINS)
}

#[test]
#[ignore = "skipped: needs a CPU backend"]
fn large_primes_and_composites_are_too() -> Result<()> {
    check_lengths(
        [
            1000,
            1009,
            4096,
            4099,
            2 * 4099,
            29 * 31 * 17,
            19_683,
            32_771,
            44_100,
        ],
        200,
    )
}

#[test]
#[ignore = "skipped: needs a CPU backend"]
fn threads_share_a_few_long_lines() -> Result<()> {
    for shape in [(1, 1 << 17), (1, 16_411), (5000, 7)] {
        let x = Matrix::from_vec(shape, signal::<f32>(shape.0 * shape.1, 1))?;
        let work = || {
            let (bins, len) = (x.map(kernel!(|z: Complex<f32>| z.re)), shape.0.max(shape.1));
            let lines = bins.permute(if shape.0 > 1 { (0, 1) } else { (1, 0) });
            let bins = lines.rfft_cols().collect()?;
            Ok((bins.irfft_cols(len).collect_vec()?, bins.into_vec()?))
        };
        let (ours, alone) = (on_threads(3, work)?, on_sequential(work)?);
        assert_same(&ours.0, &alone.0, shape);
        assert_same(&ours.1, &alone.1, shape);
    }
    Ok(())
}
