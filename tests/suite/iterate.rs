//! `iterate`, against a loop of single steps.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::{Dice, cases};
use crate::fusion::corners;
use crate::support::{
    assert_copied, assert_error, assert_same_bits, floats, is_small, on_cpu, on_threads,
};

/// Any but `Valid`, which changes the shape.
pub fn edge(dice: &mut Dice) -> Edge<f32> {
    match dice.edge() {
        Edge::Valid => Edge::Wrap,
        other => other,
    }
}

#[test]
fn a_stencil_matches_single_steps() -> skel::Result<()> {
    for (case, mut dice) in cases(11, 32).enumerate() {
        // Large enough for the CPU to take several steps at a time.
        let is_large = case % 4 == 3 && !is_small() && on_cpu();
        let (rows, cols) = match is_large {
            true => (700 + dice.below(100), 95 + dice.below(20)),
            false => (dice.len(12), dice.len(40)),
        };
        let (radius, steps) = (
            (dice.below(3), dice.below(3)),
            dice.below(12) + 2 * is_large as usize,
        );
        let edges = (edge(&mut dice), edge(&mut dice));
        let mut grid = Matrix::from_vec((rows, cols), floats(rows * cols, 16))?;
        let mut expected = grid.clone();
        for _ in 0..steps {
            expected = expected.stencil(radius, edges, corners(radius)).collect()?;
        }
        let iterate = || grid.iterate(steps, |grid| grid.stencil(radius, edges, corners(radius)));
        let (result, report) = on_threads(1 + dice.below(3), || skel::profile(iterate));
        result?;
        assert_same_bits(
            grid.as_slice()?,
            expected.as_slice()?,
            (rows, cols, radius, edges, steps),
        );
        assert!(!is_large || report.launches() <= 3, "{report:?}");
    }
    Ok(())
}

#[test]
fn a_fused_chain_with_other_inputs_matches_single_steps() -> skel::Result<()> {
    let len = if is_small() { 100 } else { 150_001 };
    let heat = Vector::from(floats(len, 17));
    let drift = kernel!(|w: Window1<f32>| 0.3 * w[-2] + 0.5 * w[0] + 0.2 * w[1]);
    let mix = kernel!(|twice: f32, old: f32, heat: f32| 0.5 * (twice + old) + heat);
    for edge in [Edge::Wrap, Edge::Mirror] {
        let mut rod = Vector::from(floats(len, 18));
        let mut expected = rod.clone();
        for _ in 0..5 {
            let once = expected.stencil(2, edge, drift).collect()?;
            expected = zip((once.stencil(2, edge, drift), &expected, &heat))
                .map(mix)
                .collect()?;
        }
        rod.iterate(5, |rod| {
            let twice = rod.stencil(2, edge, drift).stencil(2, edge, drift);
            zip((twice, rod, &heat)).map(mix)
        })?;
        assert_same_bits(rod.as_slice()?, expected.as_slice()?, edge);
    }
    Ok(())
}

#[test]
fn a_step_may_read_anywhere() -> skel::Result<()> {
    let side = if is_small() { 9 } else { 200 };
    let len = side * side;
    // Pointer jumping: after n steps each item points 2^n further.
    let mut next = Vector::from_iter((0..len).map(|i| (i + 1) % len));
    let follow = kernel!(|i: usize, next: &[usize]| next[i]);
    next.iterate(5, |next| next.map_array(next, follow))?;
    assert_eq!(next, (0..len).map(|i| (i + 32) % len).collect());

    let mut m = Matrix::from_vec((side, side), (0..len).collect())?;
    let expected = m.transpose().collect()?;
    m.iterate(3, |m| m.transpose())?;
    assert_eq!(m, expected);

    // A step with a pass of its own: each item becomes the sum of its row.
    let (mut m, ones) = (
        Matrix::filled((side, side), 1_usize),
        Vector::filled(side, 1),
    );
    let product = kernel!(|a: usize, b: usize| a * b);
    m.iterate(3, |m| m.sum_rows().pairs(&ones).map(product))?;
    assert_eq!(m, Matrix::filled((side, side), side.pow(3)));
    Ok(())
}

#[test]
fn the_items_stay_on_the_device() -> skel::Result<()> {
    let halve = kernel!(|x: f32| 0.5 * x);
    let mut x = Vector::filled(100, 64.0);
    let (steps, report) = skel::profile(|| {
        x.iterate(3, |x| x.map(halve))?;
        x.iterate_until(
            9,
            |x| x.map(halve),
            |old, new| Ok(old.sum()? - new.sum()? < 150.0),
        )
    });
    assert_eq!((steps?, x[99]), (Some(3), 1.0));
    assert_copied(&report, (400, 6 * 4));

    assert_eq!(
        x.iterate_until(2, |x| x.map(halve), |_, _| Ok(false))?,
        None
    );
    assert_eq!(x[0], 0.25);
    Ok(())
}

#[test]
fn a_bad_step_is_an_error() {
    let mut x = Vector::filled(if is_small() { 10 } else { 100_000 }, 4);
    let shrink = x.iterate(0, |x| x.slice(1..));
    assert_error(
        shrink,
        ErrorKind::Shape,
        &["iterate", &format!("{} and {}", x.len(), x.len() - 1)],
    );
    assert_eq!(x[0], 4);

    let count_down = kernel!(|x: i32| x - x / x);
    let outcome = x.iterate(7, |x| x.map(count_down));
    assert_error(
        outcome.and(x.to_vec()),
        ErrorKind::Fault,
        &["division by zero"],
    );
    assert_error(x.clone().to_vec(), ErrorKind::Fault, &["division by zero"]);
}
