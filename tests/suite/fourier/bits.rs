//! Every backend, every layout and every number of lines gives a line the same bits.

use num_complex::{Complex, Complex32};
use skel::Result;
use skel::prelude::*;

use super::{Real, assert_same, numbers, on_sequential, signal};
use crate::support::{is_small, large, on_cpu};

/// Compares the transforms of a matrix's rows and of its transpose's columns with those that
/// `sequential` gives for the rows.
macro_rules! compare {
    ($x:expr, $rows:ident, $cols:ident ($($len:expr)?), $has_columns:expr) => {{
        let (x, what) = (&$x, (stringify!($rows), $x.shape(), std::any::type_name::<T>()));
        let want = on_sequential(|| x.$rows($($len)?).collect_vec())?;
        assert_same(&x.$rows($($len)?).collect_vec()?, &want, what);
        if $has_columns {
            let columns = Matrix::from_vec((x.cols(), x.rows()), transposed(x.as_slice()?, x.cols()))?;
            let got = columns.$cols($($len)?).collect_vec()?;
            assert_same(&transposed(&got, x.rows()), &want, ("columns", what));
        }
    }};
}

fn transposed<I: Copy>(items: &[I], cols: usize) -> Vec<I> {
    let rows = items.len() / cols;
    Vec::from_iter((0..items.len()).map(|i| items[i % rows * cols + i / rows]))
}

pub(super) fn check_complex<T: Real>(shape: (usize, usize), has_columns: bool) -> Result<()> {
    let x = Matrix::from_vec(shape, signal::<T>(shape.0 * shape.1, 1))?;
    compare!(x, fft_rows, fft_cols(), has_columns);
    Ok(())
}

pub(super) fn check_real<T: Real>(
    shape @ (lines, len): (usize, usize),
    has_columns: bool,
) -> Result<()> {
    let x = Matrix::from_vec(shape, numbers::<T>(lines * len, 2))?;
    compare!(x, rfft_rows, rfft_cols(), has_columns);
    let bins = Matrix::from_vec((lines, len / 2 + 1), signal::<T>(lines * (len / 2 + 1), 3))?;
    compare!(bins, irfft_rows, irfft_cols(len), has_columns);
    Ok(())
}

fn check_all<T: Real>(shape: (usize, usize)) -> Result<()> {
    check_complex::<T>(shape, true)?;
    check_real::<T>(shape, true)?;
    let x = Matrix::from_vec(shape, numbers::<T>(shape.0 * shape.1, 4))?;
    compare!(x, ifft_rows, ifft_cols(), true);
    Ok(())
}

#[test]
fn every_length_to_512() -> Result<()> {
    (1..=if is_small() { 12 } else { 512 })
        .try_for_each(|len| check_complex::<f32>((1, len), false))
}

#[test]
fn every_kind_of_stage_end_and_gang() -> Result<()> {
    let shapes = [
        (1, 1),
        (17, 2),
        (3, 6),
        (19, 15),
        (7, 37),
        (2, 74),
        (16, 8),
        (2, 77),
        (1, 1000),
    ];
    let kept = if is_small() { 6 } else { shapes.len() };
    (shapes[..kept].iter()).try_for_each(|&shape| check_all::<f32>(shape))?;
    check_all::<f64>((3, 37))?;
    if on_cpu() {
        let more = [
            (33, 64),
            (18, 310),
            (2, 1023),
            (2, 1202),
            (7, 2048),
            (1, 9000),
        ];
        more.into_iter().try_for_each(check_all::<f32>)?;
        [(17, 37), (2, 600)]
            .into_iter()
            .try_for_each(check_all::<f64>)?;
    }
    Ok(())
}

/// On a device each of these has programs of its own.
#[test]
fn enough_lines_to_fill_a_device() -> Result<()> {
    let lines = |len: usize| (large().div_ceil(len), len);
    check_complex::<f32>(lines(4096), !is_small())?;
    check_real::<f32>(lines(12), false)?;
    // Half of a block idles through two rounds, which PoCL 3 is apt to miscompile.
    check_complex::<f32>(lines(1024), false)?;
    if !is_small() {
        check_complex::<f64>(lines(2 * 3 * 7 * 13), false)?;
        check_real::<f32>(lines(43), false)?;
        check_complex::<f32>(lines(9000), false)?;
    }
    Ok(())
}

#[test]
fn views_are_read_where_they_lie() -> Result<()> {
    let (rows, cols) = (20, if on_cpu() { 600 } else { 40 });
    let x = Matrix::from_vec((rows, cols), signal::<f32>(rows * cols, 1))?;
    let real = Matrix::from_vec((rows, cols), numbers::<f32>(rows * cols, 2))?;
    macro_rules! check {
        ($($view:expr),*) => {$({
            let (view, what) = ($view, stringify!($view));
            let stored = view.collect()?;
            assert_same(&view.fft_rows().collect_vec()?, &stored.fft_rows().collect_vec()?, what);
            assert_same(&view.ifft_cols().collect_vec()?, &stored.ifft_cols().collect_vec()?, what);
        })*};
    }
    check!(
        x.slice((1.., 3..)),
        x.step_by((3, 2)),
        x.flip(1),
        x.flip(0),
        x.transpose()
    );
    check!(
        x.row(2).broadcast((rows, cols)),
        x.slice((.., 1..2)).broadcast((rows, cols))
    );
    for view in [real.flip(1), real.flip(0)] {
        let stored = view.collect()?;
        assert_same(
            &view.rfft_rows().collect_vec()?,
            &stored.rfft_rows().collect_vec()?,
            "rows",
        );
        assert_same(
            &view.rfft_cols().collect_vec()?,
            &stored.rfft_cols().collect_vec()?,
            "columns",
        );
    }
    let (bins, len) = (x.flip(1), 2 * (cols - 1));
    let want = bins.collect()?.irfft_rows(len).collect_vec()?;
    assert_same(&bins.irfft_rows(len).collect_vec()?, &want, "flipped bins");

    let mut wider = Matrix::filled((rows, cols + 1), Complex32::I);
    x.fft_rows().collect_into(&mut wider.slice_mut((.., 1..)))?;
    let bins = x.fft_rows().collect_vec()?;
    let padded = bins
        .chunks(cols)
        .flat_map(|row| [&[Complex::I], row].concat());
    assert_same(wider.as_slice()?, &Vec::from_iter(padded), "into a view");
    Ok(())
}
