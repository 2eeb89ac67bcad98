//! Scans of rows and of columns.

use skel::ErrorKind::Fault;
use skel::prelude::*;

use super::{affines, compose, composition};
use crate::dice::cases;
use crate::support::{
    assert_error, assert_same_bits, floats, is_small, large, on_cluster, on_threads,
};

/// Scans each line as the manual says: in segments, each of which starts from the last result before it.
fn scanned<T: Copy>(
    items: &[T],
    (rows, cols): (usize, usize),
    is_down: bool,
    initial: T,
    join: fn(T, T) -> T,
    segment: usize,
) -> Vec<T> {
    let (count, len) = if is_down { (cols, rows) } else { (rows, cols) };
    let mut results = items.to_vec();
    for line in 0..count {
        let place = |k| {
            if is_down {
                k * cols + line
            } else {
                line * cols + k
            }
        };
        let (mut carry, mut own) = (initial, initial);
        for k in 0..len {
            if k > 0 && k % segment == 0 {
                carry = results[place(k - 1)];
            }
            own = if k % segment == 0 {
                items[place(k)]
            } else {
                join(own, items[place(k)])
            };
            results[place(k)] = join(carry, own);
        }
    }
    results
}

#[test]
fn lines_are_scanned_in_order() -> skel::Result<()> {
    let random = cases(195, 24).map(|mut dice| (dice.len(70), dice.len(700)));
    let large = [
        (large() / 300 + 1, 300),
        (large() / 5 + 1, 5),
        (1, large() + 1),
    ];
    for shape in random.chain(large).flat_map(|(a, b)| [(a, b), (b, a)]) {
        let items = affines(shape.0 * shape.1);
        let m = Matrix::from_vec(shape, items.clone())?;
        let plain = |is_down| scanned(&items, shape, is_down, (3, 1), compose, 1);
        assert!(
            m.scan_rows((3, 1), composition()).collect_vec()? == plain(false),
            "rows of {shape:?}"
        );
        assert!(
            m.scan_cols((3, 1), composition()).collect_vec()? == plain(true),
            "columns of {shape:?}"
        );
    }
    Ok(())
}

#[test]
fn floats_have_the_documented_bits_on_any_number_of_threads() -> skel::Result<()> {
    let (add, half) = (kernel!(|a: f32, b: f32| a + b), kernel!(|x: f32| 0.5 * x));
    let shapes = [
        ((5, 700), [256, 32]),
        ((2000, 3), [256, 48]),
        ((100, 800), [256, 32]),
        ((2, 70_000), [272, 32]),
    ];
    for (shape, segments) in shapes.into_iter().take(if is_small() { 2 } else { 4 }) {
        let items = floats(shape.0 * shape.1, 3);
        let (m, halves) = (
            Matrix::from_vec(shape, items.clone())?,
            Vec::from_iter(items.iter().map(|x| 0.5 * x)),
        );
        let both = || {
            Ok([
                m.map(half).scan_rows(0.1, add).collect_vec()?,
                m.map(half).scan_cols(0.1, add).collect_vec()?,
            ])
        };
        for threads in [1, 3] {
            let results: skel::Result<_> = if on_cluster() {
                both()
            } else {
                on_threads(threads, both)
            };
            for (result, is_down) in results?.iter().zip([false, true]) {
                let expected = scanned(
                    &halves,
                    shape,
                    is_down,
                    0.1,
                    |a, b| a + b,
                    segments[usize::from(is_down)],
                );
                assert_same_bits(result, &expected, (shape, is_down, threads));
            }
        }
    }
    Ok(())
}

#[test]
fn a_fault_in_the_operator_is_reported() {
    let (rows, add) = (
        large() / 40 + 1,
        kernel!(|a: u8, b: u8| a.checked_add(b).expect("too much")),
    );
    let mut items = vec![1; rows * 40];
    items[rows * 40 - 7] = 250;
    let m = Matrix::from_vec((rows, 40), items).unwrap();
    assert_error(
        m.scan_rows(0, add).collect_vec(),
        Fault,
        &["too much", file!()],
    );
}
