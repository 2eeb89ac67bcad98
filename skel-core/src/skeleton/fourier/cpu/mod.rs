//! Transforms on the CPU.
//!
//! A gang has a group in each lane: the same group of neighbouring lines, or neighbouring groups of
//! one line. It loads their items into *cells*, takes those through the stages in place, and stores
//! them. So no butterfly crosses lanes, and the cells stay in the nearest cache.

mod ahead;
mod butterflies;
mod ends;
mod moves;
mod pipeline;
mod step;
mod wide;

pub(super) use ahead::Ahead;
use ahead::Pieces;
use num_complex::{Complex, Complex64};
pub(super) use pipeline::Pipelines;
use skel_kernel::lanes::{self, LANES};
use skel_runtime::op::Strides;
use skel_runtime::op::fourier::Form;
use skel_runtime::plan::Mode;
pub(super) use step::Step;
use wide::Wide;

use super::transformable::Real;
use crate::skeleton::line_input::Placed;

/// A plan's table, on the host.
#[derive(Clone, Copy)]
pub(super) struct Table<T> {
    pub(super) first: *const T,
    /// The distance from a real part to its imaginary part.
    pub(super) plane: usize,
}

// SAFETY: nothing writes a table once it is complete.
unsafe impl<T: Sync> Sync for Table<T> {}

// SAFETY: as above.
unsafe impl<T: Sync> Send for Table<T> {}

impl<T: Real> Table<T> {
    /// This number in all lanes or, if it `varies`, the numbers from this one on.
    ///
    /// # Safety
    /// The contract of [`Wide`] holds, and the table has the numbers.
    #[inline(always)]
    unsafe fn get<W: Wide<T>>(self, index: usize, varies: bool) -> Complex<W> {
        // SAFETY: by the caller's promise.
        unsafe {
            let (re, im) = (self.first.add(index), self.first.add(self.plane + index));
            match varies {
                true => Complex::new(W::read(re), W::read(im)),
                false => Complex::new(W::splat(*re), W::splat(*im)),
            }
        }
    }
}

/// The lines that a sweep reads or writes, on the host. Distances count real numbers.
#[derive(Clone, Copy)]
pub(super) struct Side<T> {
    first: *mut T,
    across: isize,
    along: isize,
    /// From a real part to its imaginary part. It is 0 if there is none.
    part: isize,
}

impl<T: Real> Side<T> {
    pub(super) fn new(lines: Placed<'_>, form: Form) -> Self {
        Self::at(lines.storage.host(), lines.strides, form)
    }

    fn at(start: *mut T, strides: Strides, form: Form) -> Self {
        let Strides { across, along, .. } = strides;
        let (first, across, along, part) = match form {
            Form::Complex => (2 * strides.first, 2 * across, 2 * along, 1),
            Form::Real => (strides.first, across, along, 0),
            Form::Pairs => (strides.first, across, 2 * along, along),
        };
        Self {
            first: start.wrapping_add(first),
            across,
            along,
            part,
        }
    }

    /// Where the real part of a line's item lies.
    #[inline(always)]
    fn item(self, line: usize, index: usize) -> *mut T {
        (self.first).wrapping_offset(line as isize * self.across + index as isize * self.along)
    }

    /// The memory of the first `len` items of a block's lines, unless it is scattered.
    fn pieces(self, lines: usize, len: usize) -> Pieces {
        let (line, cell) = (len as isize * self.along, 2 * LANES as isize);
        let (apart, count) = match (self.across, self.along) {
            (across, 1 | 2) if lines == 1 || (line..=2 * line).contains(&across) => {
                (cell, ((lines as isize - 1) * across + line) / cell)
            }
            // Pairs lie in two rows.
            (1, _) if self.part > 0 => (self.part, 2 * len as isize),
            (1 | 2, along) => (along, len as isize),
            _ => return Pieces::NONE,
        };
        Pieces {
            first: self.first.cast(),
            apart: apart * size_of::<T>() as isize,
            count: count as usize,
        }
    }

    fn from(self, line: usize) -> Self {
        Self {
            first: self.item(line, 0),
            ..self
        }
    }
}

/// Takes one line through the sweeps of a complex transform of its length, on this thread.
pub(super) fn transform_here(sweeps: &Pipelines<f64>, line: &[Complex64], bins: &mut [Complex64]) {
    assert_eq!(line.len(), bins.len());
    let strides = Strides {
        first: 0,
        across: 0,
        along: 1,
    };
    let pipeline = sweeps.for_lines(1, [strides; 2]);
    let sides = [line.as_ptr().cast_mut(), bins.as_mut_ptr()];
    let mode = if lanes::supported() {
        Mode::Scalar
    } else {
        Mode::Baseline
    };
    // SAFETY: both slices hold the line, and only the second is written.
    unsafe {
        pipeline.run_on(
            sides.map(|it| Side::at(it.cast(), strides, Form::Complex)),
            1,
            mode,
        )
    };
}
