//! Stencils by tiles: alone, fused, and over several steps.

use skel::prelude::*;
use skel::{ErrorKind, Result};

use super::{agree, agree_in_any_block, far_indices, large, matrix};
use crate::dice::cases;
use crate::support::{assert_error, floats, is_small};

/// It reads each corner of its window, and depends on where it is.
fn corners((down, right): (usize, usize)) -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    let (r, c) = (down as isize, right as isize);
    kernel!(move |w: Window2<f32>| {
        let (row, col) = w.position();
        0.4 * w[(-r, -c)] - 0.3 * w[(r, c)]
            + 0.2 * w[(-r, c)]
            + 0.1 * w[(r, -c)]
            + (row + 2 * col) as f32
    })
}

/// There are more radii here than an operation gets programs for.
#[test]
fn chains_of_stencils_meet_any_edges() {
    for (case, mut dice) in cases(70, 16).enumerate() {
        let x = matrix(if is_small() { 70 } else { 200 } + dice.below(9));
        let [inner, outer] = [(); 2].map(|()| (dice.below(3), dice.below(4)));
        let [mut first, second] = [(); 2].map(|()| (dice.edge(), dice.edge()));
        if case % 2 == 0 {
            first = second;
        }
        let halves = x.map(kernel!(|x: f32| 0.5 * x));
        let chain =
            (halves.stencil(inner, first, corners(inner))).stencil(outer, second, corners(outer));
        agree((case, inner, outer, first, second), || chain.collect());
    }
}

#[test]
fn a_stencil_may_be_zipped_with_others() {
    let x = matrix(if is_small() { 70 } else { 200 });
    let blur = x.stencil((1, 1), Edge::Mirror, corners((1, 1)));
    agree_in_any_block("alone", || blur.collect());
    let twice = blur.stencil((2, 1), Edge::Constant(3.0), corners((2, 1)));
    let far = far_indices(x.len()).reshape(x.shape());
    let mix = kernel!(|a: f32, b: f32| a - b);
    agree_in_any_block("fused", || twice.zip(blur).map(mix).enumerate().collect());
    agree("wide", || twice.zip(far).collect());
    let turned = x.transpose().stencil((1, 2), Edge::Wrap, corners((1, 2)));
    agree("transposed", || turned.collect());
}

#[test]
fn vectors_and_tensors_have_tiles_too() {
    let x = Vector::from(floats(large() + 3000, 71));
    let ends = |r: isize| kernel!(move |w: Window1<f32>| w[-r] - 0.5 * w[r] + 0.25 * w[0]);
    for (edge, radius) in [(Edge::Wrap, 1), (Edge::Reflect, 9), (Edge::Valid, 40)] {
        let once = x.stencil(radius, edge, ends(radius as isize));
        agree((edge, radius), || once.collect());
        agree((edge, radius), || once.stencil(2, edge, ends(2)).collect());
    }
    let shape = if is_small() {
        (9, 9, 60)
    } else {
        (large().div_ceil(26 * 100).max(26), 26, 100)
    };
    let x = Tensor::from_vec(shape, floats(shape.0 * shape.1 * shape.2, 72)).unwrap();
    let slope = kernel!(|w: Window3<f32>| w[(1, 0, -1)] - 0.5 * w[(-1, 1, 0)] + w[(0, -1, 1)]);
    for edges in [
        (Edge::Clamp, Edge::Wrap, Edge::Mirror),
        (Edge::Wrap, Edge::Valid, Edge::Wrap),
    ] {
        let once = x.stencil((1, 1, 1), edges, slope);
        agree(edges, || once.collect());
        agree(edges, || once.stencil((1, 1, 1), edges, slope).collect());
    }
}

fn diffuse(x: &Matrix<f32>, edges: (Edge<f32>, Edge<f32>), steps: usize) -> Result<Matrix<f32>> {
    let (mut x, rates) = (
        x.collect()?,
        x.map(kernel!(|x: f32| 0.2 / (1.0 + x.abs()))).collect()?,
    );
    let flow = kernel!(
        |w: Window2<f32>| w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)] - 4.0 * w[(0, 0)]
    );
    let step = kernel!(|flow: f32, x: f32, rate: f32| x + rate * flow);
    x.iterate(steps, |x| {
        skel::zip((x.stencil((1, 1), edges, flow), x, &rates)).map(step)
    })?;
    Ok(x)
}

#[test]
fn a_launch_may_take_several_steps() {
    let x = matrix(if is_small() { 70 } else { 210 });
    agree_in_any_block("clamped", || diffuse(&x, (Edge::Clamp, Edge::Clamp), 4));
    for (edges, steps) in [
        ((Edge::Wrap, Edge::Constant(1.0)), 7),
        ((Edge::Mirror, Edge::Wrap), 9),
    ] {
        agree((edges, steps), || diffuse(&x, edges, steps));
    }
    agree("two stencils a step", || {
        let (mut x, blur) = (x.collect()?, corners((1, 1)));
        x.iterate(6, |x| {
            x.stencil((1, 1), Edge::Reflect, blur)
                .stencil((1, 1), Edge::Clamp, blur)
        })?;
        Ok(x)
    });
}

#[test]
fn many_short_steps_are_replayed_with_their_faults() {
    let x = Matrix::from_vec((5, 6), floats(30, 73)).unwrap();
    for steps in [128, 201] {
        agree(steps, || diffuse(&x, (Edge::Wrap, Edge::Clamp), steps));
    }
    let count = kernel!(|x: u32| {
        assert!(x < 150, "too far");
        x + 1
    });
    for (first, steps) in [(0, 150), (0, 151), (1, 300), (150, 300)] {
        let mut x = Vector::filled(9, first);
        let outcome = x.iterate(steps, |x| x.map(count)).and_then(|()| x.to_vec());
        match steps {
            150 => assert_eq!(outcome.unwrap(), [150; 9]),
            _ => assert_error(outcome, ErrorKind::Fault, &["too far"]),
        }
    }
}

/// The outer kernel would never end on an item that the inner one has not given.
#[test]
fn a_fault_in_a_tile_stops_the_later_stencils() {
    let (shape, table) = (matrix(70).shape(), [7_u32; 4]);
    let items = generate(
        shape,
        kernel!(|at: (usize, usize)| table[if at == (20, 30) { 9 } else { 0 }]),
    );
    let wait = kernel!(|w: Window2<u32>| {
        let mut x = w[(1, 1)];
        while x != 7 {
            x &= !1;
        }
        x
    });
    let outcome = items.stencil((1, 1), Edge::Clamp, wait).collect_vec();
    assert_error(outcome, ErrorKind::Fault, &["index 9"]);
}
