//! Reductions of all items, of lines and of pairs, and histograms.

use skel::ErrorKind;
use skel::prelude::*;

use super::{agree, agree_in_any_block, large, matrix};
use crate::folds::{FIRST, addition, composition, to_affine, words};
use crate::support::{assert_error, floats, is_small};

#[test]
fn reductions_of_packs_keep_their_grouping() {
    let x = Vector::from(floats(if is_small() { 9000 } else { 8 * large() + 77 }, 80));
    agree_in_any_block("floats", || Ok((x.sum()?, x.reduce(1.5, addition())?)));
    agree("unaligned", || x.slice(3..).sum());
    let bytes = x
        .map(kernel!(|x: f32| x.to_bits() as u8))
        .collect()
        .unwrap();
    agree("bytes", || {
        Ok((
            bytes.sum()?,
            bytes.map(kernel!(|x: u8| x as f64 / 3.0)).sum()?,
        ))
    });
    let bin = kernel!(|x: u8| x as usize * 29);
    agree_in_any_block("bins", || bytes.histogram(7400, bin));
    let few = bytes
        .histogram(200, kernel!(|x: u8| x as usize))
        .and_then(|it| it.to_vec());
    assert_error(few, ErrorKind::Fault, &["200"]);
}

#[test]
fn lines_of_any_length_keep_their_grouping() {
    let widths: &[usize] = if is_small() {
        &[3, 20, 68]
    } else {
        &[3, 8, 20, 37, 64, 150, 600, 9000]
    };
    for &cols in widths {
        let x = matrix(cols);
        agree(cols, || {
            Ok([
                x.sum_rows().collect()?,
                x.reduce_rows(0.5, addition()).collect()?,
            ])
        });
        agree(cols, || x.reduce_cols(0.5, addition()).collect());
    }
    let x = matrix(68);
    agree_in_any_block("rows", || {
        Ok([
            x.sum_rows().collect()?,
            x.reduce_rows(0.5, addition()).collect()?,
        ])
    });
    let weighted = x.enumerate().map(kernel!(
        |at: (usize, usize), x: f32| x * (at.0 + 3 * at.1) as f32
    ));
    agree("cells", || {
        Ok([
            weighted.sum_rows().collect()?,
            weighted.sum_cols().collect()?,
        ])
    });
    let maps = x.map(kernel!(|x: f32| x.to_bits())).map(to_affine());
    agree("in order", || {
        maps.reduce_rows(FIRST, composition()).collect()
    });
}

#[test]
fn pairs_share_their_columns() {
    let shapes: &[_] = if is_small() {
        &[(257, 70)]
    } else {
        &[(300, 4500), (large() / 5, 85), (260, 20)]
    };
    for &(rows, cols) in shapes {
        let (a, b) = (
            Vector::from(floats(rows.max(large() / cols), 81)),
            Vector::from(floats(cols, 82)),
        );
        let products = a.pairs(&b).map(kernel!(|a: f32, b: f32| a * b));
        agree((rows, cols), || {
            Ok([
                products.sum_rows().collect()?,
                products.reduce_rows(0.5, addition()).collect()?,
            ])
        });
    }
    let (a, b) = (
        Vector::from(words(large() / 15, 83)),
        Vector::from(words(70, 84)),
    );
    let mix = kernel!(
        |at: (usize, usize), (a, b): (u32, u32)| ((a ^ b) >> (at.1 % 9)) as f32 + at.0 as f32
    );
    agree_in_any_block("cells", || {
        a.pairs(&b).enumerate().map(mix).sum_rows().collect()
    });
}
