//! Reductions along any axis, and sums of items that have parts.

use skel::ErrorKind::Shape;
use skel::prelude::*;

use super::{affines, compose, composition, indices, number};
use crate::dice::cases;
use crate::support::{assert_error, assert_same_bits, floats};

/// The items of each line along an axis.
fn lines<T: Copy>(items: &[T], lens: [usize; 3], axis: usize) -> impl Iterator<Item = Vec<T>> {
    let mut others = lens;
    others[axis] = 1;
    indices(others).map(move |mut index| {
        let item = |k| {
            index[axis] = k;
            items[number(lens, index)]
        };
        (0..lens[axis]).map(item).collect()
    })
}

#[test]
fn a_tensor_is_reduced_in_order_along_each_axis() -> skel::Result<()> {
    for mut dice in cases(193, 60) {
        let (mut lens, axis) = ([dice.len(5), dice.len(9), dice.len(20)], dice.below(3));
        lens[axis] *= [1, 70][dice.below(2)];
        let items = affines(lens.iter().product());
        let tensor = Tensor::from_vec(lens.into(), items.clone())?;
        let reduced = tensor.reduce_axis(axis, (3, 1), composition()).collect()?;
        let expected = lines(&items, lens, axis).map(|line| line.into_iter().fold((3, 1), compose));
        assert_eq!(
            reduced.to_vec()?,
            Vec::from_iter(expected),
            "axis {axis} of {lens:?}"
        );
        assert_eq!(
            reduced.shape(),
            [(lens[1], lens[2]), (lens[0], lens[2]), (lens[0], lens[1])][axis]
        );
    }
    Ok(())
}

#[test]
fn minima_and_maxima_pass_over_nan() -> skel::Result<()> {
    for (seed, mut dice) in (0..).zip(cases(194, 30)) {
        let (rows, cols) = (1 + dice.len(40), 1 + dice.len(300));
        let mut items = floats(rows * cols, seed);
        items
            .iter_mut()
            .step_by(1 + dice.below(9))
            .for_each(|x| *x = f32::NAN);
        let m = Matrix::from_vec((rows, cols), items.clone())?;
        let best = |axis, pick: fn(f32, f32) -> f32| {
            let of_line = |line: Vec<f32>| line.into_iter().fold(f32::NAN, pick);
            format!(
                "{:?}",
                Vec::from_iter(lines(&items, [1, rows, cols], axis).map(of_line))
            )
        };
        assert_eq!(
            format!("{:?}", m.max_rows().collect_vec()?),
            best(2, f32::max)
        );
        assert_eq!(
            format!("{:?}", m.min_cols().collect_vec()?),
            best(1, f32::min)
        );
    }
    let empty = Matrix::filled((3, 0), 0.0_f32);
    assert_error(
        empty.max_rows().collect(),
        Shape,
        &["maximum", "axis 1 of the shape (3, 0)"],
    );
    assert_eq!(empty.min_cols().collect_vec()?, []);
    Ok(())
}

#[test]
fn each_part_of_a_sum_has_the_bits_of_its_own_sum() -> skel::Result<()> {
    let (a, b) = (floats(70 * 90, 1), floats(70 * 90, 2));
    let items = Vec::from_iter(a.iter().zip(&b).map(|(&a, &b)| ([a, b], 200_u8)));
    let (m, parts) = (
        Matrix::from_vec((70, 90), items)?,
        [
            Matrix::from_vec((70, 90), a)?,
            Matrix::from_vec((70, 90), b)?,
        ],
    );
    let (all, rows) = (m.sum()?, m.sum_rows().collect_vec()?);
    assert_eq!(
        (all.1, rows[69].1),
        ((200 * 70 * 90) as u8, (200 * 90) as u8)
    );
    for (k, part) in parts.iter().enumerate() {
        assert_same_bits(&[all.0[k]], &[part.sum()?], k);
        let of_rows = Vec::from_iter(rows.iter().map(|row| row.0[k]));
        assert_same_bits(&of_rows, &part.sum_rows().collect_vec()?, k);
    }
    Ok(())
}

#[test]
fn rows_of_large_arrays_are_summed() -> skel::Result<()> {
    let item: [f32; 64] = std::array::from_fn(|k| k as f32);
    let sums = Matrix::filled((3, 70), item).sum_rows().collect_vec()?;
    assert_eq!(sums, [item.map(|x| 70.0 * x); 3]);
    Ok(())
}

#[cfg(feature = "num-complex")]
#[test]
fn complex_numbers_are_summed() -> skel::Result<()> {
    use num_complex::Complex;

    let items = Vec::from_iter((0..100).map(|k| Complex::new(k as f32, -2.0)));
    assert_eq!(view(&items).sum()?, Complex::new(4950.0, -200.0));
    Ok(())
}
