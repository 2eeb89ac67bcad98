//! Views, reductions, scans and updates along an axis, against plain loops.

mod reductions;
mod scans;
mod updates;
mod views;

use skel::prelude::*;

use crate::affine::{affines, compose, composition};

/// Every index of a shape, row by row.
fn indices([layers, rows, cols]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..layers * rows * cols).map(move |k| [k / cols / rows, k / cols % rows, k % cols])
}

fn number(lens: [usize; 3], index: [usize; 3]) -> usize {
    (index[0] * lens[1] + index[1]) * lens[2] + index[2]
}

#[test]
fn the_calls_along_an_axis_work_together() -> skel::Result<()> {
    let (m, add) = (
        Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?,
        kernel!(|a: i32, b: i32| a + b),
    );
    assert_eq!(
        m.scan_rows(0, add).scan_cols(0, add).collect_vec()?,
        [1, 3, 6, 5, 12, 21]
    );
    assert_eq!(m.max_rows().collect_vec()?, [3, 6]);
    assert_eq!(m.min_cols().collect_vec()?, [1, 2, 3]);
    assert_eq!(m.flip(1).collect_vec()?, [3, 2, 1, 6, 5, 4]);

    // As in numpy, an axis of length one repeats.
    let tops = m.max_rows().reshape((2, 1)).broadcast((2, 3));
    assert_eq!(
        m.zip(tops)
            .map(kernel!(|x: i32, top: i32| x - top))
            .collect_vec()?,
        [-2, -1, 0, -2, -1, 0]
    );

    let t = generate(
        (2, 2, 2),
        kernel!(|l: usize, r: usize, c: usize| (4 * l + 2 * r + c) as i32),
    );
    assert_eq!(
        t.sum_axis(1).collect()?,
        Matrix::from_vec((2, 2), vec![2, 4, 10, 12])?
    );
    assert_eq!(
        t.permute((2, 0, 1)).collect_vec()?,
        [0, 2, 4, 6, 1, 3, 5, 7]
    );

    // Lines of several containers at once, along either axis; the second is scratch here.
    let (mut x, mut spare) = (m.clone(), Matrix::filled((2, 3), 0));
    let swap = kernel!(|_col: usize, x: &mut [i32], spare: &mut [i32]| {
        spare.copy_from_slice(x);
        (x[0], x[1]) = (spare[1], spare[0]);
    });
    (&mut x, &mut spare).update_cols(swap)?;
    assert_eq!(x.as_slice()?, [4, 5, 6, 1, 2, 3]);
    Ok(())
}
