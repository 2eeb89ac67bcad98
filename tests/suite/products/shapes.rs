//! Products of every size and stride.

use std::num::NonZeroUsize;

use skel::Result;
use skel::prelude::*;

use super::{check_floats, factors, fused};
use crate::support::{assert_same_bits, floats, is_small, on_cpu, on_threads};

/// How a factor lies in a larger tensor, whose other items are NaN.
#[derive(Clone, Copy, Debug)]
struct Strides {
    is_transposed: bool,
    /// These two are for the rows and the columns as they are stored.
    steps: (usize, usize),
    flips: [bool; 2],
}

impl Strides {
    /// The tensor for a factor whose items are given row by row.
    fn tensor(self, items: &[f32], shape: (usize, usize)) -> Result<Tensor<f32>> {
        let turn = |(row, col)| {
            if self.is_transposed {
                (col, row)
            } else {
                (row, col)
            }
        };
        let (rows, cols) = turn(shape);
        let (height, width) = (rows * self.steps.0, 1 + cols * self.steps.1);
        let mut all = vec![f32::NAN; height * width];
        for (i, &item) in items.iter().enumerate() {
            let (row, col) = turn((i / shape.1, i % shape.1));
            let row = if self.flips[0] { rows - 1 - row } else { row };
            let col = if self.flips[1] { cols - 1 - col } else { col };
            all[row * self.steps.0 * width + 1 + col * self.steps.1] = item;
        }
        Tensor::from_vec((1, height, width), all)
    }

    /// The factor in such a tensor. Flipping its one layer changes nothing.
    fn view(self, tensor: &Tensor<f32>) -> impl Skeleton<Item = f32, Shape = (usize, usize)> {
        (tensor
            .slice((.., .., 1..))
            .step_by((1, self.steps.0, self.steps.1)))
        .flip(usize::from(self.flips[0]))
        .flip(2 * usize::from(self.flips[1]))
        .layer(0)
        .permute(if self.is_transposed { (1, 0) } else { (0, 1) })
    }
}

const fn strides(is_transposed: bool, steps: (usize, usize), flips: [bool; 2]) -> Strides {
    Strides {
        is_transposed,
        steps,
        flips,
    }
}

const STRIDES: [Strides; 5] = [
    strides(false, (1, 1), [false; 2]),
    strides(true, (1, 1), [false; 2]),
    strides(false, (2, 1), [true, true]),
    strides(true, (1, 3), [false, true]),
    strides(false, (1, 2), [true, false]),
];

/// Rows, depths and columns: past a tile, a gang, a band of rows, a panel and a slice, and thin.
const LENS: [[usize; 3]; 12] = [
    [1, 1, 1],
    [3, 1100, 2],
    [7, 5, 19],
    [53, 9, 81],
    [7, 270, 275],
    [1, 70, 83],
    [83, 70, 1],
    [70, 41, 3],
    [130, 11, 135],
    [4, 0, 18],
    [0, 3, 5],
    [5, 3, 0],
];

#[test]
fn views_of_any_strides_are_multiplied_in_place() -> Result<()> {
    // Devices have a program for each kind of tile and of strides, and take long to compile it.
    let turns = if on_cpu() { STRIDES.len() } else { 1 };
    for (case, lens @ [rows, depth, cols]) in LENS.into_iter().enumerate() {
        if is_small() && rows * depth * cols > 50_000 {
            continue;
        }
        let (a, b) = (floats(rows * depth, 1), floats(depth * cols, 2));
        let expected = fused(lens, &a, &b);
        for turn in case..case + turns {
            let [left, right] = [turn, 2 * turn + case].map(|it| STRIDES[it % STRIDES.len()]);
            let (a, b) = (
                left.tensor(&a, (rows, depth))?,
                right.tensor(&b, (depth, cols))?,
            );
            let (product, report) =
                skel::profile(|| left.view(&a).matmul(right.view(&b)).collect());
            assert_eq!(product.as_ref().map(Matrix::shape).ok(), Some((rows, cols)));
            assert_same_bits(product?.as_slice()?, &expected, (lens, left, right));
            assert!(!on_cpu() || report.launches() <= 1, "{report}");
        }
    }
    Ok(())
}

#[test]
fn a_vector_is_a_row_on_the_left_and_a_column_on_the_right() -> Result<()> {
    let (rows, cols) = (83, 70);
    let (m, _) = factors([rows, cols, 0], |x| x, |y| y)?;
    let (items, x) = (m.as_slice()?, floats(rows, 3));
    let left: Vector<f32> = view(&x).matmul(&m).collect()?;
    assert_same_bits(left.as_slice()?, &fused([1, rows, cols], &x, items), "left");

    let backwards = Vec::from_iter(items[..cols].iter().rev().copied());
    let right: Vector<f32> = m.matmul(m.row(0).rev()).collect()?;
    assert_same_bits(
        right.as_slice()?,
        &fused([rows, cols, 1], items, &backwards),
        "right",
    );
    Ok(())
}

#[test]
fn broadcasts_and_reshapes_are_factors() -> Result<()> {
    let lens @ [rows, depth, cols] = [6, 4, 20];
    let (x, y) = (floats(depth, 1), floats(depth * cols, 2));
    let (repeated, stored) = (
        view(&x).broadcast((rows, depth)),
        view(&y).reshape((depth, cols)),
    );
    let expected = fused(lens, &x.repeat(rows), &y);
    assert_same_bits(&repeated.matmul(stored).collect_vec()?, &expected, lens);

    // No strides describe these items.
    let turned = Vec::from_iter((0..y.len()).map(|i| y[i % depth * cols + i / depth]));
    let product = repeated.matmul(stored.transpose().reshape((depth, cols)));
    assert_same_bits(
        &product.collect_vec()?,
        &fused(lens, &x.repeat(rows), &turned),
        lens,
    );
    Ok(())
}

#[test]
fn threads_and_blocks_change_no_bit() -> Result<()> {
    let few = NonZeroUsize::new(7).unwrap();
    skel::limit_threads_per_block(few, || check_floats([35, 9, 37]))?;
    if on_cpu() {
        for lens in [[200, 150, 140], [1, 900, 300], [300, 900, 1]] {
            on_threads(3, || check_floats(lens).map(drop))?;
        }
    }
    Ok(())
}
