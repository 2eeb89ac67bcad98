//! Reductions of lines, scans, filters and sliding windows, among the other skeletons.

use skel::ErrorKind;
use skel::prelude::*;

use crate::folds::addition;
use crate::support::{assert_error, assert_same_bits, floats, is_small, on_cpu};

fn halving() -> impl Kernel<f32, Output = f32> + Copy {
    kernel!(|x: f32| 0.5 * x)
}

/// What the skeletons that read a whole vector make of it, end to end.
fn of_vector(x: impl Skeleton<Item = f32, Shape = usize> + Copy) -> skel::Result<Vec<f32>> {
    let counts = x.histogram(2, kernel!(|x: f32| (x > 0.0) as usize))?;
    let parts = [
        x.scan(0.0, addition()).collect()?.into_vec()?,
        x.filter(kernel!(|x: f32| x > 0.0)).collect()?.into_vec()?,
        vec![x.reduce(0.0, addition())?, counts[1] as f32],
    ];
    Ok(parts.concat())
}

fn of_matrix(
    m: impl Skeleton<Item = f32, Shape = (usize, usize)> + Copy,
) -> skel::Result<Vec<f32>> {
    let parts = [
        m.sum_rows().collect()?.into_vec()?,
        m.sum_cols().collect()?.into_vec()?,
        m.reduce_rows(0.0, addition()).collect()?.into_vec()?,
    ];
    Ok(parts.concat())
}

#[test]
fn a_fused_stencil_feeds_them_as_its_stored_items_do() -> skel::Result<()> {
    let x = Vector::from(floats(if is_small() { 700 } else { 50_000 }, 50));
    let slopes = (x.map(halving())).stencil(2, Edge::Wrap, kernel!(|w: Window1<f32>| w[2] - w[-1]));
    assert_same_bits(
        &of_vector(slopes)?,
        &of_vector(&slopes.collect()?)?,
        "a vector",
    );

    let slope = kernel!(|w: Window2<f32>| w[(1, 0)] - w[(-1, 1)]);
    let shapes = [(40, 5), (20, 70), (300, 70), (70, 300), (30, 4200)];
    for shape in shapes.into_iter().take(if is_small() { 2 } else { 5 }) {
        let m = Matrix::from_vec(shape, floats(shape.0 * shape.1, 51))?;
        let slopes = m.map(halving()).stencil((1, 1), Edge::Mirror, slope);
        assert_same_bits(&of_matrix(slopes)?, &of_matrix(&slopes.collect()?)?, shape);
    }
    Ok(())
}

#[test]
fn iterate_runs_them_as_separate_calls_do() -> skel::Result<()> {
    fn step(
        x: impl Skeleton<Item = f32, Shape = usize> + Copy,
    ) -> impl Skeleton<Item = f32, Shape = usize> {
        let totals = x.scan_exclusive(0.5, addition());
        let smooth = totals.slide(3, Edge::Reflect, addition());
        let pull = kernel!(|a: f32, b: (f32, f32)| 1e-4 * (b.0 - a) + b.1);
        smooth.pairs(x.zip(x)).map(pull).sum_rows()
    }
    let mut x = Vector::from(floats(if is_small() { 33 } else { 300 }, 52));
    let mut expected = x.collect()?;
    for _ in 0..3 {
        expected = step(&expected).collect()?;
    }
    x.iterate(3, step)?;
    assert!(x.as_slice()?.iter().all(|x| x.is_finite()));
    assert_same_bits(x.as_slice()?, expected.as_slice()?, "three steps");
    Ok(())
}

#[test]
fn iterate_refuses_a_filter() -> skel::Result<()> {
    let mut x = Vector::from(vec![1, 2]);
    let outcome = x.iterate(2, |x| x.filter(kernel!(|x: i32| x > 0)));
    assert_error(outcome, ErrorKind::Shape, &["`iterate`", "`filter`"]);
    assert_eq!(x.as_slice()?, [1, 2]);
    Ok(())
}

/// Only the first number of each item counts.
fn check_large_items<const N: usize>(
    add: impl Kernel<([u32; N], [u32; N]), Output = [u32; N]> + Copy,
) -> skel::Result<()> {
    let firsts = |items: Vec<[u32; N]>| items.iter().map(|item| item[0]).collect::<Vec<_>>();
    let (zero, x) = ([0; N], Vector::filled(20, [1; N]));
    let twos = x.pairs(&x).map(add);
    assert_eq!(
        firsts(twos.reduce_rows(zero, add).collect()?.into_vec()?),
        [40; 20]
    );
    assert_eq!(
        firsts(twos.reduce_cols(zero, add).collect()?.into_vec()?),
        [40; 20]
    );
    assert_eq!(twos.reduce(zero, add)?[0], 800);
    assert_eq!(twos.reduce_commutative(zero, add)?[0], 800);
    assert_eq!(x.scan(zero, add).collect()?[19][0], 20);
    let grid = Matrix::filled((20, 2), [1; N]);
    assert_eq!(
        grid.slide_rows(1, Edge::Clamp, add).collect()?[(19, 1)][0],
        3
    );
    Ok(())
}

mod cpu {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a CPU backend"]
    fn large_items_fit_on_a_thread_s_stack() -> skel::Result<()> {
        assert!(on_cpu());
        // The largest items that a chain computes in lanes, and some that it does not.
        check_large_items(kernel!(|mut a: [u32; 512], b: [u32; 512]| {
            a[0] += b[0];
            a
        }))?;
        check_large_items(kernel!(|mut a: [u32; 2048], b: [u32; 2048]| {
            a[0] += b[0];
            a
        }))
    }
}
