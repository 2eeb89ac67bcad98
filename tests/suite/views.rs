//! Views as inputs and as outputs, against index arithmetic.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::support::{assert_copied, assert_error, is_small};

fn numbers(rows: usize, cols: usize) -> Matrix<usize> {
    Matrix::from_vec((rows, cols), (0..rows * cols).collect()).unwrap()
}

/// The item numbers at these rows and columns of a matrix of this width.
fn places(width: usize, rows: &[usize], cols: &[usize]) -> Vec<usize> {
    let row = |&row| cols.iter().map(move |col| row * width + col);
    rows.iter().flat_map(row).collect()
}

fn transposed(width: usize, rows: &[usize], cols: &[usize]) -> Vec<usize> {
    let col = |&col| rows.iter().map(move |row| row * width + col);
    cols.iter().flat_map(col).collect()
}

#[test]
fn inputs_match_loops() -> skel::Result<()> {
    for mut dice in cases(4, 100) {
        let (height, width) = (dice.len(50), dice.len(90));
        let (down, across) = (dice.range(height), dice.range(width));
        let steps = (1 + dice.below(3), 1 + dice.below(3));
        let rows = Vec::from_iter(down.clone().step_by(steps.0));
        let cols = Vec::from_iter(across.clone().step_by(steps.1));
        let m = numbers(height, width);

        let part = m.slice((down.clone(), across.clone())).step_by(steps);
        let expected = Matrix::from_vec((rows.len(), cols.len()), places(width, &rows, &cols))?;
        assert_eq!(part.collect()?, expected);
        assert_eq!(
            part.transpose().collect()?.into_vec()?,
            transposed(width, &rows, &cols)
        );

        let chain = generate(
            (height, width),
            kernel!(|row: usize, col: usize| row * width + col),
        );
        assert_eq!(
            chain.slice((down, across)).step_by(steps).collect()?,
            expected
        );
        if let (Some(&row), Some(&col)) = (rows.last(), cols.last()) {
            let all = |len| Vec::from_iter(0..len);
            assert_eq!(
                m.row(row).collect()?.into_vec()?,
                places(width, &[row], &all(width))
            );
            assert_eq!(
                m.col(col).collect()?.into_vec()?,
                places(width, &all(height), &[col])
            );
        }
    }
    Ok(())
}

#[test]
fn outputs_match_loops_and_leave_the_rest() -> skel::Result<()> {
    for mut dice in cases(5, 100) {
        let (height, width) = (dice.len(50), dice.len(90));
        let region = (dice.range(height), dice.range(width));
        let steps = (1 + dice.below(2), 1 + dice.below(2));
        let rows = Vec::from_iter(region.0.clone().step_by(steps.0));
        let cols = Vec::from_iter(region.1.clone().step_by(steps.1));
        let mut m = numbers(height, width);
        let mut expected = m.to_vec()?;

        let mut part = m.slice_mut(region).step_by(steps);
        let add = kernel!(|old: usize, new: usize| 10_000 * old + new);
        part.update_with(&numbers(rows.len(), cols.len()), add)?;
        part.transpose()
            .update_with(&numbers(cols.len(), rows.len()), add)?;
        for order in [places, transposed] {
            for (new, place) in order(width, &rows, &cols).into_iter().enumerate() {
                expected[place] = 10_000 * expected[place] + new;
            }
        }
        assert_eq!(m.into_vec()?, expected);
    }
    Ok(())
}

/// The host reads these tile by tile.
#[test]
fn large_transposes_match_loops() -> skel::Result<()> {
    let shapes = [(67, 131), (3, 2801), (2801, 3), (150, 290)];
    for (rows, cols) in shapes.into_iter().take(if is_small() { 1 } else { 4 }) {
        let (m, down, across) = (
            numbers(rows, cols),
            Vec::from_iter(0..rows),
            Vec::from_iter(0..cols),
        );
        let expected = transposed(cols, &down, &across);
        assert_eq!(m.transpose().collect_vec()?, expected);
        let bytes = m.map(kernel!(|i: usize| (i % 251) as u8)).transpose();
        assert!((bytes.collect_vec()?.into_iter()).eq(expected.iter().map(|i| (i % 251) as u8)));
        let weighed = m.transpose().reshape(rows * cols).enumerate();
        assert_eq!(
            weighed
                .map(kernel!(|i: usize, item: usize| i * item))
                .sum()?,
            expected
                .iter()
                .enumerate()
                .map(|(i, item)| i * item)
                .sum::<usize>()
        );
    }
    Ok(())
}

#[test]
fn large_permutations_match_loops() -> skel::Result<()> {
    let lens = [21, 6, 37];
    let t = Tensor::from_vec((21, 6, 37), Vec::from_iter(0..21 * 6 * 37_usize))?;
    for axes in [[2, 1, 0], [0, 2, 1], [2, 0, 1], [1, 2, 0]] {
        let [a, b, c] = axes.map(|axis| (lens[axis], [6 * 37, 37, 1][axis]));
        let place = |i: usize| i / c.0 / b.0 * a.1 + i / c.0 % b.0 * b.1 + i % c.0 * c.1;
        let permuted = t.permute(axes.into()).collect_vec()?;
        assert_eq!(
            permuted,
            Vec::from_iter((0..t.len()).map(place)),
            "{axes:?}"
        );
    }
    Ok(())
}

#[test]
fn part_of_a_transpose_computes_only_its_own_items() -> skel::Result<()> {
    let m = numbers(130, 90);
    // This divides by zero from column 40 on.
    let left = m.map(kernel!(|i: usize| i / (i % 90 < 40) as usize));
    let (rows, cols) = (Vec::from_iter(0..130), Vec::from_iter(0..40));
    let part = left.transpose().slice((..40, ..)).collect_vec()?;
    assert_eq!(part, transposed(90, &rows, &cols));
    Ok(())
}

#[test]
fn a_tensor_has_views_too() -> skel::Result<()> {
    let mut t = Tensor::from_vec((3, 4, 5), (0..60).collect())?;
    let part = t.slice((1.., ..=2, 1..)).step_by((1, 2, 3));
    assert_eq!(
        part.collect()?.as_slice()?,
        [21, 24, 31, 34, 41, 44, 51, 54]
    );
    assert_eq!(t.layer(2).col(1).collect()?.as_slice()?, [41, 46, 51, 56]);

    skel::view(&[-1, -2]).collect_into(&mut t.layer_mut(1).col(4).slice(2..))?;
    assert_eq!(
        (t[(1, 2, 4)], t[(1, 3, 4)], t.sum()?),
        (-1, -2, 1770 - 35 - 41)
    );
    Ok(())
}

#[test]
fn a_stencil_and_a_stride_pool() -> skel::Result<()> {
    let m = numbers(41, 70)
        .map(kernel!(|i: usize| i * 7919 % 1009))
        .collect()?;
    let largest =
        kernel!(|w: Window2<usize>| w[(0, 0)].max(w[(0, 1)]).max(w[(1, 0)]).max(w[(1, 1)]));
    let input = m.slice((..40, ..));
    let pooled = input
        .stencil((1, 1), Edge::Clamp, largest)
        .step_by((2, 2))
        .collect()?;
    assert_eq!(pooled.shape(), (20, 35));
    for (row, col) in (0..20 * 35).map(|i| (i / 35, i % 35)) {
        let block = (0..4).map(|k| m[(2 * row + k / 2, 2 * col + k % 2)]);
        assert_eq!(Some(pooled[(row, col)]), block.max());
    }
    Ok(())
}

#[test]
fn a_stride_does_not_compute_what_it_skips() -> skel::Result<()> {
    let odd_faults = generate(100, kernel!(|i: usize| 1 / (1 - i % 2)));
    assert_eq!(odd_faults.step_by(2).sum()?, 50);
    Ok(())
}

#[test]
fn slices_are_inputs_and_outputs() -> skel::Result<()> {
    let (from, mut to) = (Vec::from_iter(0..40_usize), [7; 41]);
    let mut grid = skel::view_mut(&mut to[1..]).reshape((8, 5));
    skel::view(&from)
        .reshape((5, 8))
        .transpose()
        .collect_into(&mut grid)?;
    assert_eq!(grid.sum()?, 780);
    grid.col(0).update(kernel!(|x: usize| x + 100))?;
    let expected = (0..40).map(|i| i % 5 * 8 + i / 5 + if i % 5 == 0 { 100 } else { 0 });
    assert_eq!(Vec::from_iter([7].into_iter().chain(expected)), to);
    Ok(())
}

#[test]
fn only_the_rows_of_a_view_travel() -> skel::Result<()> {
    let (from, mut to) = (numbers(100, 10), numbers(100, 10));
    let (result, report) = skel::profile(|| {
        from.row(3).collect_into(&mut to.row_mut(50))?;
        from.row(4).collect_into(&mut to.row_mut(60))?;
        to.as_slice()
            .map(|items| (items[499], items[500], items[609]))
    });
    assert_eq!(result?, (499, 30, 49));
    assert_copied(&report, (160, 160));
    Ok(())
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_bad_view_gives_its_numbers_and_changes_nothing() {
    let mut m = numbers(3, 4);
    let refused =
        |result: skel::Result<usize>, words: &[&str]| assert_error(result, ErrorKind::Shape, words);
    refused(m.slice((.., 2..5)).sum(), &["columns 2..5", "(3, 4)"]);
    refused(m.slice((4.., ..)).sum(), &["rows 4..3", "(3, 4)"]);
    refused(m.slice((2..1, ..)).sum(), &["rows 2..1 end before"]);
    refused(
        m.slice((..=usize::MAX, ..)).sum(),
        &["0..18446744073709551616"],
    );
    refused(m.step_by((1, 0)).sum(), &["step between columns is 0"]);
    refused(m.row(3).sum(), &["row 3", "(3, 4)"]);
    refused(m.col(4).sum(), &["column 4", "(3, 4)"]);
    refused(m.reshape(11).sum(), &["11", "12"]);
    refused(
        m.reshape((usize::MAX, 2)).sum(),
        &["(18446744073709551615, 2)"],
    );
    assert_eq!(m.step_by((usize::MAX, usize::MAX)).sum().unwrap(), 0);

    let row = Vector::filled(4, 9);
    let write = |view: &mut skel::ViewMut<usize, usize>| row.collect_into(view).map(|()| 0);
    refused(write(&mut m.row_mut(3)), &["row 3", "(3, 4)"]);
    refused(write(&mut m.col_mut(0)), &["4 and 3"]);
    refused(
        write(&mut m.slice_mut((..2, ..2)).reshape(4)),
        &["side by side"],
    );
    assert_eq!(m, numbers(3, 4));
}

#[test]
fn a_fault_in_a_view_is_not_hidden_by_the_next() {
    let mut m = numbers(2, 40);
    let invert = kernel!(|x: usize| 1 / x);
    let outcome = m.row_mut(0).update(invert).and(m.row_mut(1).update(invert));
    assert_error(
        outcome.and(m.row(0).sum()),
        ErrorKind::Fault,
        &["division by zero"],
    );

    let mut items = [1, 0];
    assert_error(
        skel::view_mut(&mut items).update(invert),
        ErrorKind::Fault,
        &["division by zero"],
    );
}

#[test]
fn a_view_with_no_gaps_overwrites_a_fault() -> skel::Result<()> {
    let (mut m, invert) = (numbers(2, 3), kernel!(|x: usize| 1 / x));
    assert!(m.update(invert).and(m.sum()).is_err());
    numbers(3, 2).collect_into(&mut m.view_mut().transpose())?;
    assert_eq!(m.as_slice()?, [0, 2, 4, 1, 3, 5]);

    let mut items = [7, 0, 0];
    let mut tail = skel::view_mut(&mut items).slice(1..);
    assert!(tail.update(invert).is_err());
    m.col(1).collect_into(&mut tail)?;
    assert_eq!(items, [7, 2, 3]);
    Ok(())
}
