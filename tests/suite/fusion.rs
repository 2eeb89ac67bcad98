//! Chains through stencils, against the same stages stored one by one.

use skel::ErrorKind::OutOfMemory;
use skel::prelude::*;

use crate::dice::cases;
use crate::edges::EDGES;
use crate::support::{assert_error, assert_same_bits, floats, is_small, on_cpu, on_threads};

fn bend() -> impl Kernel<f32, Output = f32> + Copy {
    kernel!(|x: f32| x * 0.7 + x.abs().sqrt())
}

/// Each corner of the window has its own weight, so a misplaced item changes the result.
pub fn corners((down, right): (usize, usize)) -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    let (r, c) = (down as isize, right as isize);
    kernel!(move |w: Window2<f32>| {
        0.1 * w[(-r, -c)]
            + 0.15 * w[(-r, c)]
            + 0.3 * w[(0, 0)]
            + 0.2 * w[(r, -c)]
            + 0.25 * w[(r, c)]
    })
}

#[test]
fn a_matrix_chain_is_one_pass_with_the_same_bits() -> skel::Result<()> {
    let pairs = EDGES
        .into_iter()
        .flat_map(|first| EDGES.map(|second| (first, second)));
    for (mut dice, (first, second)) in cases(8, 144).zip(pairs.cycle()) {
        let (rows, cols) = match dice.below(4) {
            _ if is_small() => (dice.len(30), dice.len(20)),
            0 => (dice.len(12), dice.len(40)),
            1 => (40 + dice.below(30), 1000 + dice.below(1500)),
            _ => (40 + dice.below(900), dice.len(40)),
        };
        let radii = [0; 2].map(|_| (dice.below(4), dice.below(4)));
        let edges = [(first, dice.edge()), (second, dice.edge())];
        let input = Matrix::from_vec((rows, cols), floats(rows * cols, 12))?;

        let stage = input.map(bend()).collect()?;
        let stage = stage
            .stencil(radii[0], edges[0], corners(radii[0]))
            .collect()?;
        let stage = stage
            .stencil(radii[1], edges[1], corners(radii[1]))
            .collect()?;
        let expected = stage.map(bend()).collect()?;

        let chain = (input.map(bend()))
            .stencil(radii[0], edges[0], corners(radii[0]))
            .stencil(radii[1], edges[1], corners(radii[1]))
            .map(bend());
        let (fused, report) = on_threads(2, || skel::profile(|| chain.collect()));
        let case = (rows, cols, radii, edges);
        assert_same_bits(fused?.as_slice()?, expected.as_slice()?, case);
        assert_same_bits(&[chain.sum()?], &[expected.sum()?], case);
        if on_cpu() && rows >= 40 && !expected.is_empty() {
            assert_eq!(report.launches(), 1, "{case:?}");
        }
    }
    Ok(())
}

#[test]
fn a_vector_chain_has_the_same_bits() -> skel::Result<()> {
    for (mut dice, edge) in cases(9, 48).zip(EDGES.into_iter().cycle()) {
        let len = dice.len(if is_small() { 200 } else { 30_000 });
        let (radius, other) = (dice.len(len / 16 + 3), dice.edge());
        let r = radius as isize;
        let ends = kernel!(|w: Window1<f32>| 0.2 * w[-r] + 0.5 * w[0] + 0.3 * w[r]);
        let input = Vector::from(floats(len, 13));

        let stage = input
            .map(bend())
            .collect()?
            .stencil(radius, edge, ends)
            .collect()?;
        let expected = stage.stencil(radius, other, ends).collect()?;
        let chain = input
            .map(bend())
            .stencil(radius, edge, ends)
            .stencil(radius, other, ends);
        assert_same_bits(
            chain.collect()?.as_slice()?,
            expected.as_slice()?,
            (len, radius, edge, other),
        );
    }
    Ok(())
}

#[test]
fn a_tensor_chain_has_the_same_bits() -> skel::Result<()> {
    let skew =
        kernel!(|w: Window3<f32>| 0.2 * w[(-1, 1, 0)] + 0.5 * w[(0, -1, 1)] + 0.3 * w[(1, 0, -1)]);
    for (mut dice, edge) in cases(10, 24).zip(EDGES.into_iter().cycle()) {
        let shape = (
            12 + dice.below(40),
            dice.len(9),
            dice.len(if is_small() { 4 } else { 60 }),
        );
        let (input, edges) = (
            floats(shape.0 * shape.1 * shape.2, 14),
            (edge, dice.edge(), dice.edge()),
        );
        let first = skel::view(&input)
            .reshape(shape)
            .stencil((1, 1, 1), Edge::Mirror, skew);
        let expected = first.collect()?.stencil((1, 1, 1), edges, skew).collect()?;
        let fused = first.stencil((1, 1, 1), edges, skew).collect()?;
        assert_same_bits(fused.as_slice()?, expected.as_slice()?, (shape, edges));
    }
    Ok(())
}

#[test]
fn a_fused_chain_can_be_read_in_any_order() -> skel::Result<()> {
    let shape = if is_small() { (30, 7) } else { (150, 70) };
    let input = Matrix::from_vec(shape, floats(shape.0 * shape.1, 15))?;
    let chain = input
        .map(bend())
        .stencil((2, 1), Edge::Wrap, corners((2, 1)));
    let stored = chain.collect()?;
    assert_eq!(chain.transpose().collect()?, stored.transpose().collect()?);
    assert_eq!(
        chain.step_by((13, 2)).collect()?,
        stored.step_by((13, 2)).collect()?
    );
    assert_eq!(chain.sum_cols().collect()?, stored.sum_cols().collect()?);
    assert_eq!(chain.sum_rows().collect()?, stored.sum_rows().collect()?);
    assert_eq!(chain.zip(chain).unzip()?, (stored.clone(), stored));
    Ok(())
}

#[test]
fn a_chain_too_large_to_fuse_is_an_error() -> skel::Result<()> {
    let first = |len, edge| {
        let places = generate(len, kernel!(|i: usize| i));
        let before = places.stencil(1, edge, kernel!(|w: Window1<usize>| w[-1]));
        before.slice(..1).collect()?.into_vec()
    };
    for (edge, expected) in [(Edge::Wrap, (1 << 60) - 1), (Edge::Mirror, 1)] {
        assert_error(first(isize::MAX as usize, edge), OutOfMemory, &[]);
        if on_cpu() {
            assert_eq!(first(1 << 60, edge)?, [expected]);
        }
    }

    let corner = |shape| {
        let zeros = generate(shape, kernel!(|_row: usize, _col: usize| 0.0_f32));
        let windows = zeros.stencil((1, 1), Edge::Wrap, corners((1, 1)));
        windows.slice((..1, ..shape.1.min(1))).collect()
    };
    assert_error(corner((1 << 12, 1 << 47)), OutOfMemory, &[]);
    assert_eq!(corner((usize::MAX, 0))?.shape(), (1, 0));
    Ok(())
}
