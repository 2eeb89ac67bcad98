//! The schedules that a device takes only for enough items to fill it. Each result is compared with
//! that of `sequential`, which the other tests compare with plain Rust.

mod lines;
mod maps;
mod scans;
mod stencils;

use std::fmt::Debug;
use std::num::NonZeroUsize;

use skel::Result;
use skel::prelude::*;

use crate::support::{floats, large};

/// A matrix of about [`large`] items, with so many columns.
fn matrix(cols: usize) -> Matrix<f32> {
    let rows = large().div_ceil(cols) + 1;
    Matrix::from_vec((rows, cols), floats(rows * cols, cols as u64)).unwrap()
}

/// An index that needs 64 bits, so that a chain with it gets a program with wide indices.
fn far_indices(len: usize) -> impl Skeleton<Item = usize, Shape = usize> + Copy {
    generate(1 << 40, kernel!(|i: usize| i)).slice(1 << 33..(1 << 33) + len)
}

/// No result here has a NaN, and zeros of both signs are too rare to hide anything.
#[track_caller]
fn agree<T: PartialEq>(case: impl Debug, calls: impl Fn() -> Result<T>) {
    let expected = "sequential"
        .parse::<Backend>()
        .unwrap()
        .install(&calls)
        .unwrap();
    assert!(calls().unwrap() == expected, "{case:?}");
}

/// The same, also with blocks of fewer threads than a warp.
#[track_caller]
fn agree_in_any_block<T: PartialEq>(case: impl Debug, calls: impl Fn() -> Result<T>) {
    agree(&case, &calls);
    let limit = NonZeroUsize::new(7).unwrap();
    agree((case, limit), || {
        skel::limit_threads_per_block(limit, &calls)
    });
}
