//! Three axes, and windows that know where they are.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::edges::{centres, fold};
use crate::support::{assert_error, assert_same_bits, floats};

fn indices((a, b, c): (usize, usize, usize)) -> impl Iterator<Item = (usize, usize, usize)> {
    (0..a * b * c).map(move |i| (i / (b * c), i / c % b, i % c))
}

#[test]
fn generate_map_and_reduce_match_loops() -> skel::Result<()> {
    for mut dice in cases(1, 40) {
        let shape = (dice.len(5), dice.len(6), dice.len(40));
        let number =
            kernel!(|layer: usize, row: usize, col: usize| layer * 10_000 + row * 100 + col);
        let numbers = generate(shape, number).collect()?;
        let expected: Vec<_> = indices(shape)
            .map(|(a, b, c)| a * 10_000 + b * 100 + c)
            .collect();
        assert_eq!((numbers.shape(), numbers.as_slice()?), (shape, &*expected));

        // Each item reads its opposite corner through the captured tensor.
        let opposite = kernel!(|(layer, row, col): (usize, usize, usize), own: usize| {
            let (layers, rows, cols) = numbers.shape();
            own * numbers[(layers - 1 - layer, rows - 1 - row, cols - 1 - col)] + numbers[(0, 0, 0)]
        });
        let products = expected
            .iter()
            .zip(expected.iter().rev())
            .map(|(a, b)| a * b);
        assert_eq!(
            numbers.enumerate().map(opposite).sum()?,
            products.sum::<usize>()
        );
    }
    Ok(())
}

#[test]
fn a_stencil_matches_a_loop_under_any_edges() -> skel::Result<()> {
    for mut dice in cases(2, 120) {
        let shape = (dice.len(6), dice.len(6), dice.len(40));
        let radius = (dice.below(3), dice.below(3), dice.below(4));
        let edges = (dice.edge(), dice.edge(), dice.edge());
        let items = floats(shape.0 * shape.1 * shape.2, 3);
        let read = |a, b, c| {
            let row = fold(a, shape.0, edges.0)? * shape.1 + fold(b, shape.1, edges.1)?;
            Ok(items[row * shape.2 + fold(c, shape.2, edges.2)?])
        };
        let (ra, rb, rc) = (radius.0 as isize, radius.1 as isize, radius.2 as isize);
        let (mut expected, mut positions) = (Vec::new(), Vec::new());
        for a in centres(shape.0, radius.0, edges.0) {
            for b in centres(shape.1, radius.1, edges.1) {
                for c in centres(shape.2, radius.2, edges.2) {
                    let window = indices((2 * radius.0 + 1, 2 * radius.1 + 1, 2 * radius.2 + 1))
                        .map(|(x, y, z)| {
                            read(
                                a + x as isize - ra,
                                b + y as isize - rb,
                                c + z as isize - rc,
                            )
                        });
                    expected.push(window.fold(0.0, |total, item: Result<f32, f32>| {
                        0.9 * total + item.unwrap_or_else(|constant| constant)
                    }));
                    positions.push(((a as usize, b as usize, c as usize), shape));
                }
            }
        }

        let weigh = kernel!(|w: Window3<f32>| {
            let mut total = 0.0;
            for a in -ra..=ra {
                for b in -rb..=rb {
                    for c in -rc..=rc {
                        total = 0.9 * total + w[(a, b, c)];
                    }
                }
            }
            (total, (w.position(), w.shape()))
        });
        let input = Tensor::from_vec(shape, items.clone())?;
        let (totals, places) = input.stencil(radius, edges, weigh).unzip()?;
        assert_same_bits(totals.as_slice()?, &expected, (shape, radius, edges));
        assert_eq!(places.as_slice()?, positions);
    }
    Ok(())
}

#[kernel_fn]
fn from_the_end(w: Window1<u8>) -> usize {
    w.shape() - w.position()
}

#[test]
fn a_position_is_in_the_input_however_that_is_fed() -> skel::Result<()> {
    let line = generate(300, kernel!(|i: usize| i as u8));
    let grid = line.reshape((100, 3));
    for (edge, margin) in [(Edge::Wrap, 0), (Edge::Valid, 2)] {
        let left = line.stencil(2, edge, kernel!(|w: Window1<u8>| from_the_end(w)));
        let expected = Vec::from_iter((margin..300 - margin).map(|i| 300 - i));
        assert_eq!(left.collect()?.into_vec()?, expected);

        let places = grid.stencil(
            (2, 0),
            edge,
            kernel!(|w: Window2<u8>| (w.position(), w.shape())),
        );
        let expected = (3 * margin..300 - 3 * margin).map(|i| ((i / 3, i % 3), (100, 3)));
        assert_eq!(places.collect()?.into_vec()?, Vec::from_iter(expected));
    }
    Ok(())
}

#[test]
fn a_matrix_of_states_unfolds_to_row_step_and_column() -> skel::Result<()> {
    for mut dice in cases(3, 40) {
        let (rows, steps, cols) = (dice.len(20), dice.len(5), dice.len(40));
        let mut states = Matrix::from_vec((rows, cols), (0..rows * cols).collect())?;
        let mut plain = states.clone();
        let mut expected = Tensor::filled((rows, steps, cols), 0);
        for (row, step, col) in indices(expected.shape()) {
            plain[(row, col)] = 3 * plain[(row, col)] + 100 * row + col;
            expected[(row, step, col)] = plain[(row, col)] + step;
        }
        let advance = kernel!(|n: &mut usize, (row, col): (usize, usize), step: usize| {
            *n = 3 * *n + 100 * row + col;
            *n + step
        });
        assert_eq!(states.unfold(steps, advance).collect()?, expected);
        assert_eq!(states, plain);
    }
    Ok(())
}

#[test]
fn bad_shapes_and_indices_give_their_numbers() {
    let one = kernel!(|_: (usize, usize, usize)| 1_u8);
    for shape in [(1 << 30, 1 << 30, 1 << 30), (2, usize::MAX, 2)] {
        let words = [&*format!("{shape:?}"), "too many items"];
        assert_error(generate(shape, one).collect(), ErrorKind::Shape, &words);
    }
    let t = Tensor::filled((2, 3, 4), 0);
    for (index, words) in [
        ((2, 0, 0), "layer 2 is out of bounds for 2"),
        ((0, 3, 0), "row 3 is out of bounds for 3"),
        ((0, 0, 4), "column 4 is out of bounds for 4"),
    ] {
        let indices = Vector::filled(3, index);
        let read = kernel!(|index: (usize, usize, usize), t: TensorRef<i32>| t[index]);
        assert_error(
            indices.map_array(&t, read).sum(),
            ErrorKind::Fault,
            &[words],
        );
    }
}
