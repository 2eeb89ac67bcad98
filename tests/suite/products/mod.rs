//! Matrix products, against three plain loops.

mod device;
mod items;
mod shapes;

use skel::ErrorKind::Shape;
use skel::Result;
use skel::prelude::*;

use crate::support::{assert_error, assert_same_bits, floats};

/// The product of factors that are stored row by row. `lens` has the rows, the depth and the columns.
fn by_loops<T: Copy, A: Copy, B: Copy>(
    [rows, depth, cols]: [usize; 3],
    (a, b): (&[A], &[B]),
    initial: T,
    step: impl Fn(T, A, B) -> T,
) -> Vec<T> {
    let item = |i: usize| {
        let step = |total, k| step(total, a[i / cols * depth + k], b[k * cols + i % cols]);
        (0..depth).fold(initial, step)
    };
    (0..rows * cols).map(item).collect()
}

fn fused(lens: [usize; 3], a: &[f32], b: &[f32]) -> Vec<f32> {
    by_loops(lens, (a, b), 0.0, |total, x, y| x.mul_add(y, total))
}

/// Two factors, whose items are made of floats.
fn factors<A: Element, B: Element>(
    [rows, depth, cols]: [usize; 3],
    left: impl Fn(f32) -> A,
    right: impl Fn(f32) -> B,
) -> Result<(Matrix<A>, Matrix<B>)> {
    let (a, b) = (floats(rows * depth, 1), floats(depth * cols, 2));
    Ok((
        Matrix::from_vec((rows, depth), a.into_iter().map(left).collect())?,
        Matrix::from_vec((depth, cols), b.into_iter().map(right).collect())?,
    ))
}

/// Compares the product of two matrices of floats, and gives its profile.
#[track_caller]
fn check_floats(lens: [usize; 3]) -> Result<skel::Report> {
    let (a, b) = factors(lens, |x| x, |y| y)?;
    let (product, report) = skel::profile(|| a.matmul(&b).collect_vec());
    assert_same_bits(&product?, &fused(lens, a.as_slice()?, b.as_slice()?), lens);
    Ok(report)
}

#[test]
fn products() -> Result<()> {
    let a = Matrix::from_vec((2, 3), vec![1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    assert_eq!(
        a.matmul(a.transpose()).collect_vec()?,
        [14.0, 32.0, 32.0, 77.0]
    );

    // Item (r, c) folds `kernel(total, a[(r, k)], b[(k, c)])` from k = 0 up. These are shortest paths
    // of two steps.
    let roads = Matrix::from_vec((3, 3), vec![0_u32, 1, 9, 9, 0, 2, 4, 9, 0])?;
    let shorter = kernel!(|best: u32, x: u32, y: u32| best.min(x + y));
    assert_eq!(
        roads.matmul_with(&roads, u32::MAX, shorter).collect_vec()?,
        [0, 1, 3, 6, 0, 2, 4, 5, 0]
    );
    Ok(())
}

#[test]
fn a_mismatch_gives_both_shapes() {
    let (m, v) = (Matrix::filled((2, 3), 1.0_f32), Vector::filled(7, 1.0));
    let tall = Matrix::filled((4, 5), 1.0);
    assert_error(m.matmul(&tall).collect(), Shape, &["(2, 3) and (4, 5)"]);
    assert_error(m.matmul(&v).collect(), Shape, &["(2, 3) and 7"]);
    assert_error(v.matmul(&m).collect(), Shape, &["7 and (2, 3)"]);
    let into = m.matmul(m.transpose()).collect_into(&mut tall.clone());
    assert_error(into, Shape, &["(2, 2)", "(4, 5)"]);
    let long = Matrix::filled((1 << 40, 0), 1.0_f32);
    assert_error(
        long.matmul(long.transpose()).collect(),
        Shape,
        &["too many"],
    );
}

#[test]
fn a_product_is_a_link_of_chains() -> Result<()> {
    let lens @ [rows, depth, cols] = [5, 7, 3];
    let (a, b) = factors(lens, |x| x, |y| y)?;
    let doubled = Vec::from_iter(a.as_slice()?.iter().map(|x| 2.0 * x));
    let first = fused(lens, &doubled, b.as_slice()?);
    let product = a.map(kernel!(|x: f32| 2.0 * x)).matmul(&b);

    let gram = product
        .transpose()
        .matmul(product)
        .map(kernel!(|x: f32| -x));
    let turned = Vec::from_iter((0..rows * cols).map(|i| first[i % rows * cols + i / rows]));
    let negated = fused([cols, rows, cols], &turned, &first)
        .into_iter()
        .map(|x| -x);
    assert_same_bits(&gram.collect_vec()?, &Vec::from_iter(negated), "gram");

    let mut wider = Matrix::filled((rows, cols + 1), 9.0);
    product.collect_into(&mut wider.slice_mut((.., 1..)))?;
    let padded = first.chunks(cols).flat_map(|row| [&[9.0], row].concat());
    assert_same_bits(wider.as_slice()?, &Vec::from_iter(padded), "into a view");

    // Only the selected items of a chain are computed.
    let huge = generate(
        (1 << 20, 1 << 20),
        kernel!(|r: usize, c: usize| (r + 2 * c) as f32),
    );
    let corner = Vec::from_iter((0..depth).map(|k| (2 * k) as f32));
    let row = huge.row(0).slice(..depth).matmul(&b).collect_vec()?;
    assert_same_bits(
        &row,
        &fused([1, depth, cols], &corner, b.as_slice()?),
        "row",
    );
    Ok(())
}

#[test]
fn iterate_multiplies_the_step_before() -> Result<()> {
    let lens = [20; 3];
    let (mut power, a) = factors(lens, |x| x * 1e-5, |y| y * 1e-5)?;
    let mut expected = power.as_slice()?.to_vec();
    for _ in 0..5 {
        expected = fused(lens, a.as_slice()?, &expected);
    }
    power.iterate(5, |power| a.matmul(power))?;
    assert_same_bits(power.as_slice()?, &expected, lens);
    Ok(())
}
