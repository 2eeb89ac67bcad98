//! Reductions of rows and columns, and pairs, against plain loops.

use skel::ErrorKind;
use skel::prelude::*;

use crate::folds::{
    Affine, FIRST, addition, affine, cols_of, compose, composition, rows_of, shapes, to_affine,
    words,
};
use crate::support::{assert_error, assert_same_bits, floats, is_small};

/// Round a group of lanes, an interleaved row, a reader's runs and a segment.
fn line_shapes() -> Vec<(usize, usize)> {
    let (counts, lengths): (&[_], &[_]) = match is_small() {
        true => (&[0, 1, 17], &[0, 1, 16, 63, 64, 81, 1025]),
        false => (
            &[0, 1, 3, 8, 15, 16, 17, 33],
            &[
                0, 1, 5, 63, 64, 81, 128, 129, 256, 257, 1023, 1024, 1025, 2049, 4096, 4097, 9000,
            ],
        ),
    };
    shapes(counts, lengths, 1)
}

fn composed(lines: Vec<Vec<Affine>>) -> Vec<Affine> {
    let fold = |line: Vec<_>| line.into_iter().fold(FIRST, compose);
    lines.into_iter().map(fold).collect()
}

/// The grouping of docs/groupings.md. A sum has no initial value.
fn grouped(lines: Vec<Vec<f32>>, initial: Option<f32>, are_rows: bool) -> Vec<f32> {
    let (count, len) = (lines.len(), lines.first().map_or(0, Vec::len));
    let fold = |segment: &[f32], seed: Option<f32>| {
        if initial.is_some() {
            return seed.iter().chain(segment).copied().reduce(|a, b| a + b);
        }
        let interleaved = if are_rows && len >= 64 {
            segment.len() / 16 * 16
        } else {
            0
        };
        let mut totals = [0.0; 16];
        (0..interleaved).for_each(|i| totals[i % 16] += segment[i]);
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|i| totals[i] += totals[i + half]);
        }
        Some(segment[interleaved..].iter().fold(totals[0], |a, b| a + b))
    };
    let segment = len.div_ceil(262_144_usize.div_ceil(count.max(1)));
    let segment = segment
        .max(if are_rows && initial.is_none() {
            4096
        } else {
            256
        })
        .next_multiple_of(16);
    if len <= segment {
        return lines.iter().flat_map(|line| fold(line, initial)).collect();
    }
    let partials = |line: &Vec<f32>| line.chunks(segment).flat_map(|s| fold(s, None)).collect();
    grouped(lines.iter().map(partials).collect(), initial, false)
}

/// Checks all four reductions of a chain whose items are `items`.
fn check_floats(
    chain: impl Skeleton<Item = f32, Shape = (usize, usize)> + Copy,
    items: &[f32],
    shape: (usize, usize),
) -> skel::Result<()> {
    let (rows, cols) = (rows_of(items, shape), cols_of(items, shape));
    let cases = [
        (chain.sum_rows().collect()?, &rows, None, true),
        (chain.sum_cols().collect()?, &cols, None, false),
        (
            chain.reduce_rows(0.25, addition()).collect()?,
            &rows,
            Some(0.25),
            true,
        ),
        (
            chain.reduce_cols(0.25, addition()).collect()?,
            &cols,
            Some(0.25),
            false,
        ),
    ];
    for (actual, lines, initial, are_rows) in cases {
        let expected = grouped(lines.clone(), initial, are_rows);
        assert_same_bits(actual.as_slice()?, &expected, (shape, initial, are_rows));
    }
    Ok(())
}

#[test]
fn lines_keep_the_order_of_their_items() -> skel::Result<()> {
    for shape in line_shapes() {
        let seeds = Matrix::from_vec(shape, words(shape.0 * shape.1, 3))?;
        let maps: Vec<_> = seeds.as_slice()?.iter().copied().map(affine).collect();
        let chain = seeds.map(to_affine());
        let rows = chain.reduce_rows(FIRST, composition()).collect()?;
        assert_eq!(
            rows.as_slice()?,
            composed(rows_of(&maps, shape)),
            "{shape:?}"
        );
        let cols = chain.reduce_cols(FIRST, composition()).collect()?;
        assert_eq!(
            cols.as_slice()?,
            composed(cols_of(&maps, shape)),
            "{shape:?}"
        );
    }
    Ok(())
}

#[test]
fn floats_follow_the_documented_grouping() -> skel::Result<()> {
    // One needs a third pass, and in one the threads' chunks split the bands.
    let large = [(1, 1_050_000), (70, 2100)];
    let large = large.into_iter().filter(|_| !is_small());
    for shape in line_shapes().into_iter().chain(large) {
        let items = floats(shape.0 * shape.1, 6);
        check_floats(&Matrix::from_vec(shape, items.clone())?, &items, shape)?;
    }
    Ok(())
}

#[test]
fn pairs_group_as_a_stored_matrix_does() -> skel::Result<()> {
    for shape @ (rows, cols) in line_shapes() {
        let (a, b) = (floats(rows, 7), floats(cols, 8));
        let items: Vec<_> = (0..rows * cols)
            .map(|i| a[i / cols] * b[i % cols])
            .collect();
        let (a, b) = (Vector::from(a), Vector::from(b));
        let products = a.pairs(&b).map(kernel!(|a: f32, b: f32| a * b));
        check_floats(products, &items, shape)?;
    }
    Ok(())
}

#[test]
fn pairs_take_chains_of_tuples_and_keep_the_order() -> skel::Result<()> {
    for shape @ (rows, cols) in shapes(&[0, 1, 9, 40], &[1, 15, 50, 1030], 9) {
        let (a, b) = (words(rows, 10), words(cols, 11));
        let pairs: Vec<_> = (0..rows * cols)
            .map(|i| (affine(a[i / cols]), affine(b[i % cols])))
            .collect();
        let (a, b) = (Vector::from(a), Vector::from(b));
        let chain = a.map(to_affine()).pairs(b.map(to_affine()));
        let stored = chain.collect()?;
        assert_eq!((stored.shape(), stored.as_slice()?), (shape, &pairs[..]));

        let maps: Vec<_> = pairs.iter().map(|&(f, g)| compose(f, g)).collect();
        let totals = chain.map(composition()).reduce_rows(FIRST, composition());
        let expected = composed(rows_of(&maps, shape));
        assert_eq!(totals.collect()?.as_slice()?, expected, "{shape:?}");
    }
    Ok(())
}

#[test]
fn a_reduction_of_lines_feeds_a_chain() -> skel::Result<()> {
    let grid = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    let steps = kernel!(|w: Window2<i32>| w[(0, 1)] - w[(0, 0)] + w[(1, 0)]);
    let sums = grid.stencil((1, 1), Edge::Clamp, steps).sum_rows();
    let weighted = sums
        .zip(grid.sum_rows())
        .map(kernel!(|a: i32, b: i32| a * b));
    assert_eq!(weighted.collect()?.as_slice()?, [17 * 6, 17 * 15]);
    Ok(())
}

#[test]
fn a_fault_in_any_pass_spoils_the_result() {
    let quotient = kernel!(|a: u32, b: u32| a / b);
    for cols in [40, 1030] {
        let mut ones = Matrix::filled((2, cols), 1_u32);
        ones.as_mut_slice().unwrap()[cols + 30] = 0;
        let mut output = Vector::filled(2, 0);
        let outcome = ones.reduce_rows(1, quotient).collect_into(&mut output);
        let read = output.as_slice().map(drop);
        assert_error(
            outcome.and(read.clone()),
            ErrorKind::Fault,
            &["division by zero"],
        );
        assert_error(read, ErrorKind::Fault, &["division by zero"]);
    }
}

#[test]
fn too_many_pairs_are_an_error() {
    let long = generate(1 << 40, kernel!(|i: usize| i as u8));
    let words = ["1099511627776", "too many items"];
    assert_error(long.pairs(long).collect(), ErrorKind::Shape, &words);
}
