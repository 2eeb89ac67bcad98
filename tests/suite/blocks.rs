//! Device kernels whose threads work as a block, at any size of it, and packs of items.

use std::num::NonZeroUsize;

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::edges::{centres, fold};
use crate::support::{assert_error, assert_same_bits, floats, is_small};

/// Runs `check` with the device's own blocks, and with small and odd ones.
fn at_each_limit(mut check: impl FnMut() -> skel::Result<()>) -> skel::Result<()> {
    for limit in [usize::MAX, 7] {
        skel::limit_threads_per_block(NonZeroUsize::new(limit).unwrap(), &mut check)?;
    }
    Ok(())
}

#[test]
fn a_limit_on_threads_changes_no_bits() -> skel::Result<()> {
    let x = Vector::from(floats(if is_small() { 4200 } else { 40_003 }, 20));
    let add = kernel!(|a: f32, b: f32| a + b);
    let bin = kernel!(|x: f32| x.to_bits() as usize % 5000);
    let all = || {
        Ok((
            x.sum()?,
            x.reduce(1.0, add)?,
            x.scan(1.0, add).collect()?,
            x.histogram(5000, bin)?,
        ))
    };
    let expected: skel::Result<_> = "sequential".parse::<Backend>()?.install(all);
    at_each_limit(|| {
        assert!(all()? == expected.clone()?);
        Ok(())
    })
}

#[test]
fn a_large_window_matches_a_loop() -> skel::Result<()> {
    for mut dice in cases(21, 16) {
        let (rows, cols) = (dice.len(40), dice.len(70));
        let (radius, edges) = (
            (2 + dice.below(2), 2 + dice.below(3)),
            (dice.edge(), dice.edge()),
        );
        let (r, c) = (radius.0 as isize, radius.1 as isize);
        let items = floats(rows * cols, 22);
        let read = |row, col| match (fold(row, rows, edges.0), fold(col, cols, edges.1)) {
            (Ok(row), Ok(col)) => items[row * cols + col],
            (Err(constant), _) | (_, Err(constant)) => constant,
        };
        let mut expected = Vec::new();
        for row in centres(rows, radius.0, edges.0) {
            for col in centres(cols, radius.1, edges.1) {
                let corners = read(row - r, col - c) - 0.5 * read(row + r, col + c)
                    + 0.3 * read(row - r, col + c);
                expected.push(2.0 * (corners + col as f32));
            }
        }
        let corners = kernel!(|w: Window2<f32>| w[(-r, -c)] - 0.5 * w[(r, c)]
            + 0.3 * w[(-r, c)]
            + w.position().1 as f32);
        let input = Matrix::from_vec((rows, cols), items.clone())?;
        let chain = input
            .stencil(radius, edges, corners)
            .map(kernel!(|x: f32| 2.0 * x));
        at_each_limit(|| {
            assert_same_bits(
                chain.collect()?.as_slice()?,
                &expected,
                (rows, cols, radius, edges),
            );
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn items_too_large_for_shared_memory_reduce_in_order() -> skel::Result<()> {
    let len = if is_small() { 300 } else { 9000 };
    let items = generate(len, kernel!(|i: usize| [i; 9]));
    // The first of the left, the last of the right, and a sum.
    let ends = kernel!(|a: [usize; 9], b: [usize; 9]| [a[0], b[1], a[2] + b[2], 0, 0, 0, 0, 0, 0]);
    let sum = len * (len - 1) / 2;
    assert_eq!(items.reduce([7; 9], ends)?[..3], [7, len - 1, sum + 7]);
    assert_eq!(
        items.scan([7; 9], ends).collect()?[len - 1][..3],
        [7, len - 1, sum + 7]
    );
    let add = kernel!(|a: [usize; 9], b: [usize; 9]| [a[0] + b[0]; 9]);
    assert_eq!(items.reduce_commutative([0; 9], add)?, [sum; 9]);
    Ok(())
}

#[test]
fn a_fault_amid_a_block_is_reported() -> skel::Result<()> {
    let table = [1_u32; 300];
    let items = generate(
        1000,
        kernel!(|i: usize| table[if i == 613 { i } else { 0 }]),
    );
    let add = kernel!(|a: u32, b: u32| a + b);
    let refuse = kernel!(|a: u32, b: u32| {
        assert!(a + b < 200, "too much");
        a + b
    });
    let ones = Vector::filled(1000, 1);
    at_each_limit(|| {
        assert_error(items.sum(), ErrorKind::Fault, &["index 613"]);
        assert_error(items.reduce(0, add), ErrorKind::Fault, &["index 613"]);
        assert_error(items.scan(0, add).sum(), ErrorKind::Fault, &["index 613"]);
        assert_error(ones.reduce(0, refuse), ErrorKind::Fault, &["too much"]);
        assert_error(ones.scan(0, refuse).sum(), ErrorKind::Fault, &["too much"]);
        Ok(())
    })
}
