//! The same transforms by rustfft and realfft. Each is planned once, and rayon's threads share the
//! lines. Like skel, they leave their input as it is.

use num_complex::Complex;
use num_traits::Float;
use rayon::prelude::*;
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlanner};
use skel::Transformable;

pub trait Real: Transformable<Real = Self> + FftNum + Float {}

impl<T: Transformable<Real = T> + FftNum + Float> Real for T {}

/// The items of a task, if lines are shorter.
const TASK: usize = 1 << 14;

/// The columns that are copied into rows at once.
const BAND: usize = 16;

fn zeros<T: Real>(len: usize) -> Vec<Complex<T>> {
    vec![T::zero().into(); len]
}

/// Shares lines of these lengths among threads, each of which has a scratch of its own. One task
/// stays on this thread.
fn by_lines<A: Sync, B: Send, S: Send>(
    (input, output): (&[A], &mut [B]),
    [from, to]: [usize; 2],
    scratch: &mut [S],
    line: impl Fn(&[A], &mut [B], &mut S) + Sync,
) {
    let each = (input.len() / from)
        .div_ceil(scratch.len())
        .max(TASK / from);
    let task = |((input, output), scratch): ((&[A], &mut [B]), &mut S)| {
        let lines = input.chunks(from).zip(output.chunks_mut(to));
        lines.for_each(|(input, output)| line(input, output, scratch));
    };
    if input.len() <= each * from {
        return task(((input, output), &mut scratch[0]));
    }
    let tasks = input
        .par_chunks(each * from)
        .zip(output.par_chunks_mut(each * to));
    tasks.zip(scratch).for_each(task);
}

fn for_each_thread<S: Clone>(scratch: S) -> Vec<S> {
    vec![scratch; rayon::current_num_threads()]
}

pub fn rows<T: Real>(
    x: &[Complex<T>],
    len: usize,
    is_inverse: bool,
) -> impl FnMut(&mut [Complex<T>]) {
    let direction = if is_inverse {
        FftDirection::Inverse
    } else {
        FftDirection::Forward
    };
    let (plan, scale) = (
        FftPlanner::new().plan_fft(len, direction),
        T::from(len).unwrap().recip(),
    );
    let mut scratch = for_each_thread(zeros(plan.get_immutable_scratch_len()));
    // rustfft takes several short lines in one call.
    let batch = len * (TASK / 16 / len).clamp(1, x.len() / len);
    move |output| {
        by_lines(
            (x, output),
            [batch; 2],
            &mut scratch,
            |lines, bins, scratch| {
                plan.process_immutable_with_scratch(lines, bins, scratch);
                if is_inverse {
                    bins.iter_mut().for_each(|bin| *bin = *bin * scale);
                }
            },
        );
    }
}

/// A task copies a band of columns into rows, transforms those and copies them back.
pub fn columns<T: Real>(x: &[Complex<T>], len: usize) -> impl FnMut(&mut [Complex<T>]) {
    let (plan, cols) = (FftPlanner::new().plan_fft_forward(len), x.len() / len);
    // Rows that are a little longer than a power of two spread over the cache.
    let pitch = len + 8;
    let scratch = move || (zeros(BAND * pitch), zeros(len.max(pitch)));
    move |output| {
        let output = ndarray::ArrayViewMut2::from_shape((len, cols), output);
        let mut output = output.expect("the shapes are equal");
        let bands = Vec::from_iter(
            output
                .axis_chunks_iter_mut(ndarray::Axis(1), BAND)
                .enumerate(),
        );
        bands
            .into_par_iter()
            .for_each_init(scratch, |(rows, scratch), (band, mut output)| {
                let width = output.ncols();
                for (k, items) in x.chunks(cols).enumerate() {
                    let items = items[band * BAND..][..width].iter();
                    items
                        .enumerate()
                        .for_each(|(col, item)| rows[col * pitch + k] = *item);
                }
                for row in rows.chunks_mut(pitch).take(width) {
                    plan.process_with_scratch(&mut row[..len], scratch);
                }
                for (k, items) in output.rows_mut().into_iter().enumerate() {
                    let items = items.into_slice().expect("a row is contiguous").iter_mut();
                    items
                        .enumerate()
                        .for_each(|(col, item)| *item = rows[col * pitch + k]);
                }
            });
    }
}

/// realfft overwrites its input, so it gets a copy of each line.
pub fn real_rows<T: Real>(x: &[T], len: usize) -> impl FnMut(&mut [Complex<T>]) {
    let plan = RealFftPlanner::new().plan_fft_forward(len);
    let mut scratch = for_each_thread((plan.make_input_vec(), plan.make_scratch_vec()));
    move |output| {
        by_lines(
            (x, output),
            [len, len / 2 + 1],
            &mut scratch,
            |line, bins, (copy, scratch)| {
                copy.copy_from_slice(line);
                (plan.process_with_scratch(copy, bins, scratch)).expect("the lengths match");
            },
        );
    }
}

/// The copy takes the scale.
pub fn inverse_real_rows<T: Real>(x: &[Complex<T>], len: usize) -> impl FnMut(&mut [T]) {
    let (plan, scale) = (
        RealFftPlanner::new().plan_fft_inverse(len),
        T::from(len).unwrap().recip(),
    );
    let mut scratch = for_each_thread((plan.make_input_vec(), plan.make_scratch_vec()));
    move |output| {
        by_lines(
            (x, output),
            [len / 2 + 1, len],
            &mut scratch,
            |bins, line, (copy, scratch)| {
                copy.iter_mut()
                    .zip(bins)
                    .for_each(|(to, bin)| *to = bin * scale);
                (plan.process_with_scratch(copy, line, scratch))
                    .expect("the spectrum is a real signal's");
            },
        );
    }
}
