//! Panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use skel::prelude::*;

use super::{integers, twice};

twice! {
    fn beyond(n: usize, x: &[i32], y: &mut [i32]) {
        for i in 0..n {
            y[i] = x[i + 1];
        }
    }

    fn columns(cols: usize, m: &mut Matrix<i32>) {
        for i in 0..2 {
            for j in 0..cols {
                m[(i, j)] = 1;
            }
        }
    }
}

#[skel::parallel(strict)]
fn gather(places: &[i32], x: &Vector<i32>, y: &mut Vector<i32>) {
    for i in 0..places.len() {
        y[i] = x[places[i] as usize];
    }
}

#[skel::parallel(strict)]
fn count(places: &[i32], counts: &mut [u8]) {
    for &place in places {
        counts[place as usize] += 1;
    }
}

#[skel::parallel(strict)]
fn in_rows(places: &[i32], y: &mut [i32]) {
    for (row, &place) in y.chunks_mut(4).zip(places) {
        row[place as usize] = 1;
    }
}

/// The message of the panic, inside a profile so that short loops launch.
fn panic_of(work: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(|| skel::profile(work))).expect_err("it panics");
    payload.downcast_ref::<String>().expect("a message").clone()
}

#[test]
fn an_affine_index_panics_where_plain_rust_does() {
    let x = integers(50);
    for (inputs, outputs) in [(50, 30), (30, 50)] {
        let (mut y, mut expected) = ([7; 60], [7; 60]);
        let message = panic_of(|| beyond(40, &x[..inputs], &mut y[..outputs]));
        assert_eq!(
            message,
            panic_of(|| beyond::plain(40, &x[..inputs], &mut expected[..outputs]))
        );
        assert_eq!(y, expected);
    }
    let (mut m, mut expected) = (Matrix::filled((4, 5), 0), Matrix::filled((4, 5), 0));
    assert_eq!(
        panic_of(|| columns(6, &mut m)),
        panic_of(|| columns::plain(6, &mut expected))
    );
    assert_eq!(m, expected);
}

#[test]
fn a_computed_index_panics_in_its_loop() {
    let mut places = [1; 40];
    places[33] = 4;
    let (x, mut y) = (Vector::filled(4, 1), Vector::filled(40, 0));
    let message = panic_of(|| gather(&places, &x, &mut y));
    assert!(
        message.contains("index 4 is out of bounds for length 4"),
        "{message}"
    );
    assert!(message.contains("faults.rs:"), "{message}");

    let mut counts = [0; 8];
    assert!(panic_of(|| count(&places, &mut counts[..4])).contains("index 4 is out of bounds"));
    assert_eq!(counts[4..], [0; 4]);

    let mut y = [0; 160];
    let message = panic_of(|| in_rows(&places, &mut y));
    assert!(
        message.contains("index 4 is out of bounds for length 4"),
        "{message}"
    );
    assert_eq!(y[34 * 4], 0);
}
