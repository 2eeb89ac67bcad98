//! What panics in std is a fault in a kernel.

use skel::prelude::*;

use super::{assert_fault, numbers};

/// What follows can fault if `n` is 0, and not if it is 1.
fn risky(cases: Vec<(u8, i32)>) -> skel::Result<Vector<i32>> {
    let kernel = kernel!(|case: u8, n: i32| {
        let (far, mut own) = (5 - 4 * n as usize, [n; 2]);
        match case {
            0 => 7_i32.checked_div(n).unwrap(),
            1 => *own.get(far).expect("too far"),
            2 => u8::try_from(n - 1).unwrap() as i32,
            3 => own.windows(n as usize).count() as i32,
            4 => own.split_at(far).0.len() as i32,
            5 => n.ilog2() as i32,
            6 => (0..n).map(|k| 2 * k).max().unwrap(),
            7 => (7 / n as i128) as i32,
            8 => {
                own.swap(0, far);
                own[0]
            }
            9 => {
                own.copy_from_slice(&[4, 5][..n as usize + 1]);
                own[0]
            }
            10 if n == 0 => panic!("{far} and {:.2}, but {n}", 0.5 * far as f32),
            11 if n == 0 => todo!(),
            _ => n,
        }
    });
    Vector::from(cases).map(kernel).collect()
}

#[test]
fn what_panics_in_std_is_a_fault() {
    let faults = [
        ("checked_div(n)", "`unwrap` of `None`"),
        ("own.get(far)", "too far"),
        ("try_from(n - 1)", "`unwrap` of"),
        ("own.windows", "of length zero"),
        ("own.split_at", "5 is out of bounds for length 2"),
        ("n.ilog2()", "not positive"),
        (".max().unwrap()", "`unwrap` of `None`"),
        ("as i128", "division by zero"),
        ("own.swap", "index 5 is out of bounds for length 2"),
        ("own.copy_from_slice", "a copy of 1 items into 2"),
        ("{far} and", "5 and "),
        ("todo!", "todo"),
    ];
    let sound: Vec<_> = (0..35).map(|item| (item % 13, 1)).collect();
    for (case, (code, cause)) in (0..).zip(faults) {
        let mut cases = sound.clone();
        cases[21] = (case, 0);
        assert_fault!(risky(cases), code, cause);
    }
    let after = risky(sound).and_then(Vector::into_vec);
    assert_eq!(after.unwrap()[..10], [7, 1, 0, 2, 1, 0, 0, 7, 1, 4]);
}

#[test]
fn a_message_shows_its_first_two_numbers() {
    let items = Vector::from(numbers());
    let kernel = kernel!(|x: i32| {
        let (eighth, next) = (x as f32 / 8.0, x + 1);
        assert!(x != 12, "{x:#x} gives {eighth:.2} and {next}");
        x
    });
    assert_fault!(
        items.map(kernel).collect(),
        "{x:#x} gives",
        "0xc gives 1.50 and {next}",
    );
}

#[test]
fn debug_assertions_hold_where_rust_checks_them() {
    let kernel = kernel!(|x: i32| {
        debug_assert_ne!(x, 12);
        x
    });
    let result = Vector::from(numbers()).map(kernel).collect();
    match cfg!(debug_assertions) {
        true => assert_fault!(result, "debug_assert_ne!", "x != 12"),
        false => assert_eq!(result.unwrap().len(), numbers().len()),
    }
}
