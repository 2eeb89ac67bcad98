//! Updates of rows and columns, of one matrix and of several.

use skel::ErrorKind::{Fault, Shape};
use skel::prelude::*;

use crate::dice::cases;
use crate::support::assert_error;

#[kernel_fn]
fn accumulate(index: usize, line: &mut [u32], last: &mut [u8]) {
    let mut total = index as u32;
    for x in line.iter_mut() {
        total = total.wrapping_mul(3).wrapping_add(*x);
        *x = total;
    }
    last[1] = total as u8;
}

fn both() -> impl Kernel<(usize, &'static mut [u32], &'static mut [u8]), Output = ()> + Copy {
    kernel!(|index: usize, line: &mut [u32], last: &mut [u8]| accumulate(index, line, last))
}

#[test]
fn lines_of_several_matrices_are_updated_together() -> skel::Result<()> {
    for mut dice in cases(196, 40) {
        let (rows, cols) = (dice.len(40), dice.len(90));
        let items = Vec::from_iter((0..rows * cols).map(|_| dice.below(1000) as u32));

        // Columns, beside those of a slice.
        let (mut m, mut lasts) = (
            Matrix::from_vec((rows, cols), items.clone())?,
            vec![9; 2 * cols],
        );
        let (mut expected, mut expected_lasts) = (items.clone(), lasts.clone());
        for col in 0..cols {
            let (mut line, mut last) = (
                Vec::from_iter((0..rows).map(|row| items[row * cols + col])),
                [9; 2],
            );
            accumulate(col, &mut line, &mut last);
            (0..rows).for_each(|row| expected[row * cols + col] = line[row]);
            expected_lasts[cols + col] = last[1];
        }
        (&mut m, &mut view_mut(&mut lasts).reshape((2, cols))).update_cols(both())?;
        assert_eq!((m.as_slice()?, &lasts), (&expected[..], &expected_lasts));

        // Rows from the last up.
        let (mut m, mut lasts) = (
            Matrix::from_vec((rows, cols), items.clone())?,
            Matrix::filled((rows, 2), 9),
        );
        let (mut expected, mut expected_lasts) = (items, vec![9; 2 * rows]);
        for (index, row) in (0..rows).rev().enumerate() {
            accumulate(
                index,
                &mut expected[row * cols..][..cols],
                &mut expected_lasts[2 * index..][..2],
            );
        }
        (&mut m.view_mut().flip(0), &mut lasts).update_rows(both())?;
        assert_eq!(
            (m.as_slice()?, lasts.as_slice()?),
            (&expected[..], &expected_lasts[..])
        );
    }
    Ok(())
}

#[test]
fn a_mismatch_changes_nothing_and_a_fault_spoils_all() {
    let (mut m, mut short) = (Matrix::filled((2, 3), 1), Matrix::filled((1, 3), 0));
    assert_error(
        (&mut m, &mut short).update_rows(both()),
        Shape,
        &["as many rows", "[2, 1]"],
    );
    assert_eq!(m.as_slice().unwrap(), [1; 6]);

    let outcome = (&mut m, &mut short).update_cols(both());
    assert_error(
        outcome.and_then(|()| m.to_vec()),
        Fault,
        &["index 1 is out of bounds"],
    );
    assert_error(m.to_vec(), Fault, &["index 1"]);
    assert_error(short.to_vec(), Fault, &["index 1"]);
}

/// Columns run in lanes, where each takes branches and indices of its own.
#[test]
fn columns_go_their_own_ways() -> skel::Result<()> {
    #[kernel_fn]
    fn shuffle(col: usize, items: &mut [(u8, u32)], marks: &mut [u16]) {
        let mut at = col % items.len();
        while items[at].0 & 3 != 0 {
            items[at].0 -= 1;
            marks[at % marks.len()] += 1;
            at = items[at].1 as usize % items.len();
        }
        items.swap(0, at);
        marks.sort();
    }
    for cols in [9, 16, 43] {
        let item = |i: usize| ((i * 7) as u8, (i * i) as u32);
        let mut items = Matrix::from_vec((11, cols), Vec::from_iter((0..11 * cols).map(item)))?;
        let mut marks = Matrix::filled((3, cols), 0_u16);
        (&mut items, &mut marks).update_cols(kernel!(
            |col: usize, items: &mut [(u8, u32)], marks: &mut [u16]| shuffle(col, items, marks)
        ))?;
        for col in 0..cols {
            let mut plain = (
                Vec::from_iter((0..11).map(|row| item(row * cols + col))),
                vec![0; 3],
            );
            shuffle(col, &mut plain.0, &mut plain.1);
            let ours = (items.col(col).collect_vec()?, marks.col(col).collect_vec()?);
            assert_eq!(ours, plain, "column {col} of {cols}");
        }
    }
    Ok(())
}
