//! Packs, staged items, coordinates and transposes.

use skel::ErrorKind;
use skel::prelude::*;

use super::{agree, agree_in_any_block, far_indices, large, matrix};
use crate::folds::words;
use crate::support::{assert_error, floats};

#[test]
fn packs_start_anywhere_in_a_view() {
    let (x, len) = (Vector::from(floats(large() + 99, 60)), large() + 11);
    let split = kernel!(|a: f32, b: f32| (a - b, (a < b) as u8));
    for (first, second) in [(0, 16), (4, 2), (32, 1)] {
        let chain = x
            .slice(first..first + len)
            .zip(x.slice(second..second + len));
        agree((first, second), || chain.map(split).unzip());
    }
    agree_in_any_block("into a view", || {
        let mut y = x.collect()?;
        y.slice_mut(8..8 + len).update(kernel!(|y: f32| 3.0 * y))?;
        Ok(y)
    });
}

#[derive(Clone, Copy, PartialEq, Element)]
#[repr(C)]
struct Sample {
    level: f32,
    flags: [u8; 3],
    time: u16,
}

#[test]
fn items_of_odd_sizes_keep_their_bytes() {
    let x = Vector::from(words(large() + 5, 61));
    let pixels = x.map(kernel!(|x: u32| [x as u8, (x >> 8) as u8, (x >> 16) as u8]));
    agree("pixels", || pixels.collect());
    let pixels = pixels.collect().unwrap();
    let sample = kernel!(|p: [u8; 3], x: u32| Sample {
        level: x as f32,
        flags: [p[2], p[0], p[1]],
        time: p[1] as u16 * 77,
    });
    agree_in_any_block("structs", || pixels.zip(&x).map(sample).collect());
    agree("in place", || {
        let mut own = pixels.collect()?;
        own.update(kernel!(|p: [u8; 3]| [p[1], p[2], p[0]]))?;
        Ok(own)
    });
}

#[test]
fn coordinates_are_right_for_rows_of_any_length() {
    let number = kernel!(|(row, col): (usize, usize), x: f32| (row * 4096 + col, x));
    for cols in [1, 3, 17, 20, 1001] {
        let x = matrix(cols);
        agree(cols, || x.enumerate().map(number).unzip());
    }
    let shape = (large().div_ceil(5 * 28), 5, 28);
    let number = kernel!(|at: (usize, usize, usize)| (at.0 * 10_000 + at.1 * 100 + at.2) as u32);
    agree(shape, || generate(shape, number).collect());
    agree("wide", || {
        far_indices(shape.0 * 140)
            .reshape(shape)
            .enumerate()
            .collect()
    });
}

#[test]
fn transposes_go_through_tiles_either_way() {
    for cols in [64, 150] {
        let x = matrix(cols);
        let other = x.transpose().collect().unwrap();
        let mix = kernel!(|a: f32, b: f32| a - 2.0 * b);
        agree_in_any_block(cols, || other.zip(x.transpose()).map(mix).collect());
        agree(cols, || {
            let mut y = other.collect()?;
            x.map(kernel!(|x: f32| x + 1.0))
                .collect_into(&mut y.slice_mut((.., ..)).transpose())?;
            Ok(y)
        });
    }
}

#[test]
fn a_fault_in_a_pack_is_reported() {
    let (table, bad) = (vec![1_u32, 2, 3], large() / 2 + 1);
    let indices = generate(
        large(),
        kernel!(|i: usize| if i == bad { 3 } else { i % 3 }),
    );
    let indices = indices.collect().unwrap();
    let outcome = indices.map(kernel!(|i: usize| table[i])).collect_vec();
    assert_error(outcome, ErrorKind::Fault, &["index 3"]);
    let outcome = indices.map(kernel!(|i: usize| [table[i]; 3])).collect_vec();
    assert_error(outcome, ErrorKind::Fault, &["index 3"]);
}
