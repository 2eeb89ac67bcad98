//! Stencils, against an input that is padded one step at a time.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::edges::{EDGES, centres, fold};
use crate::support::{assert_error, assert_same_bits, floats, is_small, on_cpu, sizes};

/// Each offset has its own weight, so a misplaced item changes the result.
fn weigh(radius: usize) -> impl Kernel<Window1<f32>, Output = f32> {
    kernel!(move |w: Window1<f32>| {
        let mut total = 0.0;
        for offset in -(radius as isize)..=radius as isize {
            total = 0.9 * total + w[offset];
        }
        total
    })
}

#[test]
fn edges_are_those_of_scipy_ndimage() -> skel::Result<()> {
    // From the description of `mode`, for the input `a b c d`.
    let x = Vector::from(vec![1, 2, 3, 4]);
    let padded = [
        (Edge::Clamp, [1, 1, 1, 1, 4, 4, 4, 4]),
        (Edge::Wrap, [1, 2, 3, 4, 1, 2, 3, 4]),
        (Edge::Mirror, [3, 4, 3, 2, 3, 2, 1, 2]),
        (Edge::Reflect, [4, 3, 2, 1, 4, 3, 2, 1]),
        (Edge::Constant(9), [9; 8]),
    ];
    for (edge, expected) in padded {
        let ends = x
            .stencil(4, edge, kernel!(|w: Window1<i32>| (w[-4], w[4])))
            .collect()?;
        let (before, after): (Vec<_>, Vec<_>) = ends.into_vec()?.into_iter().unzip();
        assert_eq!([before, after].concat(), expected, "{edge:?}");
    }
    Ok(())
}

#[test]
fn a_vector_matches_a_loop_under_every_edge() -> skel::Result<()> {
    let small = [0, 1, 2, 3, 15, 16, 17, 22, 23, 50]
        .into_iter()
        .flat_map(|len| [(len, 0), (len, 3), (len, 9)]);
    let cases = small.flat_map(|case| EDGES.map(|edge| (case, edge)));
    let large = sizes()
        .into_iter()
        .map(|len| (len, 1))
        .zip(EDGES.into_iter().cycle());
    for ((len, radius), edge) in cases.chain(large) {
        let items = floats(len, 6);
        let read =
            |index| fold(index, len, edge).map_or_else(|constant| constant, |index| items[index]);
        let window = |centre: isize| {
            (centre - radius as isize..=centre + radius as isize)
                .fold(0.0, |total, index| 0.9 * total + read(index))
        };
        let expected: Vec<_> = centres(len, radius, edge).map(window).collect();
        let actual = Vector::from(items)
            .stencil(radius, edge, weigh(radius))
            .collect()?;
        assert_same_bits(actual.as_slice()?, &expected, (len, radius, edge));
    }
    Ok(())
}

#[test]
fn a_matrix_matches_a_loop_under_every_pair_of_edges() -> skel::Result<()> {
    let shapes: &[_] = if is_small() {
        &[(1, 1), (5, 3)]
    } else {
        &[(0, 4), (4, 0), (1, 1), (1, 40), (40, 1), (2, 3), (9, 53)]
    };
    let edges = EDGES.into_iter().flat_map(|down| {
        EDGES.map(|across| match across {
            Edge::Constant(_) => (down, Edge::Constant(-7.0)),
            _ => (down, across),
        })
    });
    for ((down, across), (rows, cols)) in
        edges.flat_map(|edges| shapes.iter().map(move |&shape| (edges, shape)))
    {
        let items = floats(rows * cols, 7);
        let read = |row, col| match (fold(row, rows, down), fold(col, cols, across)) {
            (Ok(row), Ok(col)) => items[row * cols + col],
            (Err(constant), _) | (_, Err(constant)) => constant,
        };
        let window = |row: isize, col: isize| {
            (0..15).fold(0.0, |total, k| {
                0.9 * total + read(row + k / 3 - 2, col + k % 3 - 1)
            })
        };
        let (row_centres, col_centres) = (centres(rows, 2, down), centres(cols, 1, across));
        let shape = (row_centres.len(), col_centres.len());
        let expected: Vec<_> = row_centres
            .flat_map(|row| col_centres.clone().map(move |col| window(row, col)))
            .collect();

        let weigh = kernel!(|w: Window2<f32>| {
            let mut total = 0.0;
            for k in 0..15 {
                total = 0.9 * total + w[(k / 3 - 2, k % 3 - 1)];
            }
            total
        });
        let actual = Matrix::from_vec((rows, cols), items.clone())?
            .stencil((2, 1), (down, across), weigh)
            .collect()?;
        assert_eq!(actual.shape(), shape);
        assert_same_bits(actual.as_slice()?, &expected, (rows, cols, down, across));
    }
    Ok(())
}

/// These widths put the seams between rows in every lane, and just outside.
#[test]
fn the_ends_of_rows_match_a_loop() -> skel::Result<()> {
    for mut dice in cases(21, if on_cpu() { 160 } else { 4 }) {
        let (down, right) = (dice.below(3), [1, 1, 2, 5, 17, 20][dice.below(6)]);
        let cols = [32, 48, 1 + dice.below(20), right + dice.below(60)][dice.below(4)];
        let rows = [3 + dice.below(9), 2100 / cols][usize::from(dice.below(8) == 0)];
        let (shape, radius, edges) = ((rows, cols), (down, right), (dice.edge(), dice.edge()));
        let items = floats(rows * cols, 8);
        let read = |row, col| -> Result<f32, f32> {
            Ok(items[fold(row, rows, edges.0)? * cols + fold(col, cols, edges.1)?])
        };
        let (down, right) = (down as isize, right as isize);
        let mut expected = Vec::new();
        for row in centres(rows, radius.0, edges.0) {
            for col in centres(cols, radius.1, edges.1) {
                let mut total = (row * 100 + col) as f32;
                for a in -down..=down {
                    for b in [-right, -1, 0, 1, right] {
                        total = 0.9 * total + read(row + a, col + b).unwrap_or_else(|fill| fill);
                    }
                }
                expected.push(total);
            }
        }

        let weigh = kernel!(|w: Window2<f32>| {
            let (row, col) = w.position();
            let mut total = (row * 100 + col) as f32;
            for a in -down..=down {
                for b in [-right, -1, 0, 1, right] {
                    total = 0.9 * total + w[(a, b)];
                }
            }
            total
        });
        let (input, case) = (Matrix::from_vec(shape, items)?, (shape, radius, edges));
        let mut actual = input.stencil(radius, edges, weigh).collect()?;
        assert_same_bits(actual.as_slice()?, &expected, case);

        // The input is fused, and an item that were computed twice would be added twice.
        let copy = input.map(kernel!(|x: f32| x));
        let add = kernel!(|a: f32, b: f32| a + b);
        actual.update_with(copy.stencil(radius, edges, weigh), add)?;
        let doubled = Vec::from_iter(expected.iter().map(|x| x + x));
        assert_same_bits(actual.as_slice()?, &doubled, case);
    }
    Ok(())
}

#[kernel_fn]
fn beside(w: &Window2<u32>, right: isize) -> u32 {
    w[(0, right)]
}

#[test]
fn offsets_may_differ_between_items() -> skel::Result<()> {
    let grid = generate(
        (3, 50),
        kernel!(|row: usize, col: usize| (row * 50 + col) as u32),
    );
    let swap = kernel!(|w: Window2<u32>| beside(&w, 1 - 2 * (beside(&w, 0) % 2) as isize));
    let swapped = grid
        .stencil((0, 1), Edge::Clamp, swap)
        .map(kernel!(|x: u32| x ^ 1));
    assert_eq!(swapped.collect()?.into_vec()?, (0..150).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn an_offset_past_the_radius_is_a_fault() {
    let x = Vector::filled(100, 1);
    let (too_far, line) = (kernel!(|w: Window1<i32>| w[-2]), line!());
    let result = x.stencil(1, Edge::Wrap, too_far).sum();
    assert_error(
        result,
        ErrorKind::Fault,
        &["offset -2", "radius 1", &format!("{}:{line}", file!())],
    );
    assert_error(
        Vector::filled(1, 0.0)
            .stencil(usize::MAX, Edge::Wrap, weigh(0))
            .collect(),
        ErrorKind::Shape,
        &["radius"],
    );
}
