//! Fourier transforms. On the CPU they are compared with the definition, and on every backend with
//! the bits of `sequential`.

mod bits;
mod cpu;
mod device;

use num_complex::{Complex, Complex32};
use num_traits::Float;
use skel::ErrorKind::Shape;
use skel::prelude::*;
use skel::{Result, Transformable};

use crate::support::{assert_error, floats};

trait Real: Transformable<Real = Self> + Float + Into<f64> + rustfft::FftNum {}

impl<T: Transformable<Real = T> + Float + Into<f64> + rustfft::FftNum> Real for T {}

/// Numbers from -1 to 1 that an `f32` holds.
fn numbers<T: Real>(len: usize, seed: u64) -> Vec<T> {
    let number = |x: f32| T::from((f64::from(x.to_bits()) * 0.618_033_988_7).sin() as f32).unwrap();
    floats(len, seed).into_iter().map(number).collect()
}

fn signal<T: Real>(len: usize, seed: u64) -> Vec<Complex<T>> {
    let parts = numbers(2 * len, seed);
    parts.chunks(2).map(|z| Complex::new(z[0], z[1])).collect()
}

fn on_sequential<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    "sequential".parse::<Backend>()?.install(work)
}

#[track_caller]
fn assert_same<T: Real, I: Transformable<Real = T> + Into<Complex<T>>>(
    got: &[I],
    want: &[I],
    what: impl std::fmt::Debug,
) {
    let bits = |z: I| [z.into().re, z.into().im].map(|part| part.into().to_bits());
    assert_eq!(got.len(), want.len(), "{what:?}");
    if let Some(i) = (0..got.len()).find(|&i| bits(got[i]) != bits(want[i])) {
        panic!(
            "{what:?}: item {i} is {:?}, not {:?}",
            got[i].into(),
            want[i].into()
        );
    }
}

#[test]
fn transforms_follow_numpy() -> Result<()> {
    let near = |got: Vec<Complex32>, want: &[(f32, f32)]| {
        assert_eq!(got.len(), want.len());
        assert!(
            got.iter()
                .zip(want)
                .all(|(z, w)| (z - Complex32::new(w.0, w.1)).norm() < 1e-5),
            "{got:?}"
        );
    };
    let x = Vector::from([1.0_f32, 2.0, 3.0]);
    let z = x.map(kernel!(|x: f32| Complex32::new(x, 0.0)));
    near(
        z.fft().collect_vec()?,
        &[(6.0, 0.0), (-1.5, 0.866_025_4), (-1.5, -0.866_025_4)],
    );
    near(
        z.fft().ifft().collect_vec()?,
        &[(1.0, 0.0), (2.0, 0.0), (3.0, 0.0)],
    );
    near(x.rfft().collect_vec()?, &[(6.0, 0.0), (-1.5, 0.866_025_4)]);
    assert!((x.rfft().irfft(3).collect()?[2] - 3.0).abs() < 1e-5);

    let m = generate(
        (2, 2),
        kernel!(|r: usize, c: usize| Complex32::new((2 * r + c) as f32, 0.0)),
    );
    near(
        m.fft_rows().fft_cols().collect_vec()?,
        &[(6.0, 0.0), (-2.0, 0.0), (-4.0, 0.0), (0.0, 0.0)],
    );
    Ok(())
}

#[test]
fn irfft_ignores_the_parts_that_a_real_signal_lacks() -> Result<()> {
    for len in [1, 2, 9, 74, 75, 600] {
        let noisy = signal::<f32>(len / 2 + 1, 1);
        let mut clean = noisy.clone();
        clean[0].im = 0.0;
        if len % 2 == 0 {
            clean[len / 2].im = 0.0;
        }
        let [noisy, clean] = [noisy, clean].map(|bins| view(&bins).irfft(len).collect_vec());
        assert_same(&noisy?, &clean?, len);
    }
    Ok(())
}

#[test]
fn a_mismatch_gives_both_shapes() {
    let bins = Matrix::filled((3, 5), Complex32::ZERO);
    let words = ["12 items has 7 bins", "got 5", "(3, 5)"];
    assert_error(bins.irfft_rows(12).collect(), Shape, &words);
    assert_error(
        bins.irfft_cols(8).collect(),
        Shape,
        &["has 5 bins", "got 3"],
    );
    assert_error(bins.row(0).irfft(usize::MAX).collect(), Shape, &["got 5"]);
    assert_error(
        bins.row(0).slice(..1).irfft(0).collect(),
        Shape,
        &["no items"],
    );
    let into = bins
        .fft_rows()
        .collect_into(&mut Matrix::filled((5, 3), Complex32::ZERO));
    assert_error(into, Shape, &["(3, 5)", "(5, 3)"]);
}

#[test]
fn a_line_beyond_all_memory_is_an_error() {
    let one = Vector::from([1.0_f32]);
    for len in [1 << 48, (1 << 48) - 1, usize::MAX / 2] {
        let bins = one.broadcast(len).fft().collect();
        assert_error(bins, skel::ErrorKind::OutOfMemory, &["bytes"]);
    }
}

#[test]
fn no_items_have_no_bins() -> Result<()> {
    let none = Matrix::filled((0, 1 << 40), 0.0_f32);
    assert_eq!(none.fft_rows().collect()?.shape(), (0, 1 << 40));
    assert_eq!(none.ifft_cols().collect()?.shape(), (0, 1 << 40));
    assert_eq!(none.rfft_rows().collect()?.shape(), (0, (1 << 39) + 1));
    assert_error(none.rfft_cols().collect(), Shape, &["at least one item"]);
    Ok(())
}

#[test]
fn transforms_convolve_within_a_chain_and_within_iterate() -> Result<()> {
    let mut x = Vector::from(Vec::from_iter((0..10).map(|k| f32::from(k * k % 7_u8))));
    let mut expected = x.to_vec()?;
    let delay = generate(10, kernel!(|k: usize| if k == 1 { 1.0_f32 } else { 0.0 })).rfft();
    let times = kernel!(|a: Complex32, b: Complex32| a * b);
    x.iterate(3, |x| x.rfft().zip(delay).map(times).irfft(10))?;
    expected.rotate_right(3);
    assert!(
        x.to_vec()?
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() < 1e-5),
        "{x:?}"
    );
    Ok(())
}

#[test]
fn a_fault_in_the_input_is_the_transforms_error() {
    let short = Vector::filled(3, 1.0_f32);
    let bins = generate(74, kernel!(|k: usize| short[k]))
        .rfft()
        .collect_vec();
    assert_error(bins, skel::ErrorKind::Fault, &["out of bounds"]);
}
