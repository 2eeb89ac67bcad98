//! Several inputs and outputs in one pass, and kernels that own a row.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::support::assert_error;

#[test]
fn eight_go_in_and_out_in_one_pass() -> skel::Result<()> {
    for mut dice in cases(6, 16) {
        let len = dice.len(200);
        let bytes = Vector::from_iter((0..len).map(|i| i as u8));
        let wide = Vector::from_iter((0..len).map(|i| i as f64 / 4.0));
        let odd = bytes.map(kernel!(|x: u8| x % 2 == 1));
        let eight = zip((
            &bytes,
            &wide,
            odd,
            bytes.enumerate(),
            &wide,
            &bytes,
            odd,
            &wide,
        ));
        let (result, report) = skel::profile(|| eight.unzip());
        let (a, b, c, d, e, f, g, h) = result?;
        assert_eq!(report.launches(), 1);
        assert_eq!([a, f], [bytes.clone(), bytes]);
        assert!([b, e, h].iter().all(|copy| *copy == wide));
        assert!(
            [c, g]
                .iter()
                .all(|odd| *odd == (0..len).map(|i| i % 2 == 1).collect())
        );
        assert_eq!(d, (0..len).map(|i| (i, i as u8)).collect());
    }
    Ok(())
}

#[test]
fn fields_go_to_containers_and_views() -> skel::Result<()> {
    let (mut whole, mut m) = (Vector::filled(40, 0_u8), Matrix::filled((40, 2), 0.5));
    let pairs = generate(40, kernel!(|i: usize| (i as u8, i as f32)));
    pairs.unzip_into((&mut whole, &mut m.col_mut(1)))?;
    assert_eq!(whole, (0..40).collect());
    assert_eq!(
        m.to_vec()?,
        Vec::from_iter((0..40).flat_map(|i| [0.5, i as f32]))
    );

    whole.update(kernel!(|x: u8| x + 1))?;
    let result = pairs.unzip_into((&mut whole, &mut m.row_mut(0)));
    assert_error(result, ErrorKind::Shape, &["40 and 2"]);
    assert_eq!(whole, (1..41).collect());
    let short = Vector::filled(39, 0);
    assert_error(
        zip((&whole, &whole, &short)).collect(),
        ErrorKind::Shape,
        &["0 and 2", "40 and 39"],
    );
    Ok(())
}

#[kernel_fn]
fn reverse(items: &mut [u32]) {
    for i in 0..items.len() / 2 {
        let other = items.len() - 1 - i;
        (items[i], items[other]) = (items[other], items[i]);
    }
}

#[test]
fn a_row_matches_a_loop() -> skel::Result<()> {
    for mut dice in cases(7, 40) {
        let (rows, cols) = (dice.len(70), dice.len(30));
        let mut expected = Vec::from_iter(0..(rows * cols) as u32);
        let mut m = Matrix::from_vec((rows, cols), expected.clone())?;
        let gains = Vector::from_iter(1..=rows as u32);
        m.update_rows(kernel!(|index: usize, row: &mut [u32]| {
            reverse(&mut row[cols / 3..]);
            let mut total = 0;
            for item in row.iter_mut() {
                total += *item;
                *item = gains[index] * total;
            }
        }))?;
        for (row, gain) in expected.chunks_mut(cols.max(1)).zip(1..) {
            row[cols / 3..].reverse();
            (1..cols).for_each(|col| row[col] += row[col - 1]);
            row.iter_mut().for_each(|item| *item *= gain);
        }
        assert_eq!(m.into_vec()?, expected);
    }
    Ok(())
}

#[test]
fn rows_of_a_view_change_and_nothing_else() -> skel::Result<()> {
    let mark = kernel!(|index: usize, row: &mut [usize]| {
        let len = row.len();
        for (col, item) in row.iter_mut().enumerate() {
            *item += 1000 * (1 + index * len + col);
        }
    });
    for mut dice in cases(9, 30) {
        let shape @ (rows, cols) = (dice.len(40), dice.len(9));
        let (top, left, step) = (
            dice.below(rows + 1),
            dice.below(cols + 1),
            1 + dice.below(3),
        );
        let mut items = Vec::from_iter(0..rows * cols);
        let (mut m, mut expected) = (Matrix::from_vec(shape, items.clone())?, items.clone());
        let places = (top..rows)
            .step_by(step)
            .flat_map(|row| row * cols + left..(row + 1) * cols);
        for (place, number) in places.zip(1..) {
            expected[place] += 1000 * number;
        }
        for whole in [m.view_mut(), view_mut(&mut items).reshape(shape)] {
            whole
                .slice((top.., left..))
                .step_by((step, 1))
                .update_rows(mark)?;
        }
        assert_eq!((m.as_slice()?, &items), (&expected[..], &expected));
    }

    let mut m = Matrix::filled((2, 3), 7);
    m.slice_mut((1.., ..)).transpose().update_rows(mark)?;
    assert_eq!(m.as_slice()?, [7, 7, 7, 1007, 2007, 3007]);
    Ok(())
}

#[test]
fn empty_rows_of_a_matrix_that_the_host_has_never_held_are_updated() -> skel::Result<()> {
    let fill = kernel!(|_: usize, row: &mut [usize]| {
        for item in row.iter_mut() {
            *item = 9;
        }
    });
    for backend in ["sequential".parse()?, Backend::current()?] {
        let mut m = generate((2, 2), kernel!(|row: usize, col: usize| 2 * row + col)).collect()?;
        backend.install(|| m.slice_mut((.., 1..1)).update_rows(fill))?;
        assert_eq!(m.as_slice()?, [0, 1, 2, 3]);
    }
    Ok(())
}

#[test]
fn a_row_ends_where_the_next_begins() {
    let mut m = Matrix::filled((3, 4), 0);
    let outcome = m.update_rows(kernel!(|index: usize, row: &mut [i32]| row
        [4 * (1 - index.min(1))] =
        1));
    assert_error(
        outcome.and(m.sum()),
        ErrorKind::Fault,
        &["index 4", "length 4"],
    );
}
