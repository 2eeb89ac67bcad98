//! Faults give their cause, file and line, and only items that reach them fault.

use std::ops::Div;

use skel::prelude::*;

use super::{agree, assert_fault, numbers};

#[kernel_fn]
fn look_up(items: &[i32], at: usize) -> i32 {
    items[at]
}

/// What follows can fault if `n` is 0, and not if it is 1.
fn risky(table: &[i32], grid: &Matrix<i32>, cases: Vec<(u8, i32)>) -> skel::Result<Vector<i32>> {
    let kernel = kernel!(|case: u8, n: i32| {
        let (far, mut own) = (5 - 4 * n as usize, [n; 2]);
        match case {
            0 => table[far],
            1 => own[far],
            2 => {
                own[far] = 3;
                own[1]
            }
            3 => look_up(table, far),
            4 => table[..far].len() as i32,
            5 => table[far..2].len() as i32,
            6 => grid[(far, 0)],
            7 => grid[(0, far)],
            8 => grid.row(far)[0],
            9 => 7 / n,
            10 => (7 % n as u8) as i32,
            11 => i32::MIN / (2 * n - 1),
            12 => (i64::MIN % (2 * n as i64 - 1)) as i32,
            13 => {
                own[0] /= n;
                own[0]
            }
            14 => 7_i32.rem_euclid(n),
            15 => 7_i32.wrapping_div(n),
            16 => 7.clamp(1, n),
            17 => 0.5_f32.clamp(0.0, n as f32 / n as f32) as i32,
            18 => {
                for step in (0..2).step_by(n as usize) {
                    own[step] = 0;
                }
                own[1]
            }
            19 => {
                assert!(n > 0);
                n
            }
            20 => {
                assert_eq!(n, 1, "not one");
                n
            }
            21 if n == 0 => unreachable!(),
            22 => loop {
                if table[far] > 0 {
                    break n;
                }
            },
            _ => n,
        }
    });
    Vector::from(cases).map(kernel).collect()
}

#[test]
fn each_fault_names_its_cause_and_line() {
    let faults = [
        ("0 => table[far]", "index 5 is out of bounds for length 3"),
        ("1 => own[far]", "index 5 is out of bounds for length 2"),
        ("own[far] = 3", "index 5 is out of bounds for length 2"),
        ("items[at]", "index 5 is out of bounds for length 3"),
        ("table[..far]", "range end 5 is out of bounds for length 3"),
        ("table[far..2]", "range starts at 5 but ends at 2"),
        ("grid[(far, 0)]", "row 5 is out of bounds for 2 rows"),
        ("grid[(0, far)]", "column 5 is out of bounds for 4 columns"),
        ("grid.row(far)", "row 5 is out of bounds for 2 rows"),
        ("7 / n", "division by zero"),
        ("7 % n", "division by zero"),
        ("i32::MIN /", "least integer by -1"),
        ("i64::MIN %", "least integer by -1"),
        ("/= n", "division by zero"),
        ("rem_euclid", "division by zero"),
        ("wrapping_div", "division by zero"),
        ("clamp(1, n)", "minimum above the maximum"),
        ("clamp(0.0", "NaN"),
        ("step_by", "step of zero"),
        ("assert!(n > 0)", "assertion failed: n > 0"),
        ("assert_eq!(n, 1", "not one"),
        ("unreachable!", "unreachable"),
        ("if table[far] > 0", "index 5"),
    ];
    let (table, grid) = ([1, 2, 3], Matrix::filled((2, 4), 1));
    let sound: Vec<_> = (0..51).map(|item| (item % 24, 1)).collect();
    for (case, (code, cause)) in (0..).zip(faults) {
        // One lane of a group, then one item of the tail, then all.
        for faulty in [21..22, 50..51, 0..51] {
            let mut cases = sound.clone();
            cases[faulty].fill((case, 0));
            assert_fault!(risky(&table, &grid, cases), code, cause);
        }
    }
    let after = risky(&table, &grid, sound).and_then(Vector::into_vec);
    assert_eq!(after.unwrap()[..4], [2, 1, 3, 2]);
}

#[test]
fn values_that_all_lanes_share_fault_alike() {
    let (items, table) = (Vector::from(numbers()), [1, 2, 3].as_slice());
    let run = |at: usize, divisor: i32, top: i32| {
        let kernel = kernel!(|x: i32| {
            let item = table[at];
            let quotient = item / divisor;
            let limited = quotient.clamp(0, top);
            x + i32::rem_euclid(limited, top)
        });
        items.map(kernel).collect()
    };
    assert_fault!(run(3, 1, 1), "item = table[at]", "index 3");
    assert_fault!(run(0, 0, 1), "item / divisor", "division by zero");
    assert_fault!(run(0, 1, -1), "quotient.clamp", "minimum above");
    assert_fault!(run(0, 1, 0), "i32::rem_euclid(", "division by zero");
}

#[test]
fn a_window_ends_at_its_radius() {
    let (items, image) = (Vector::from(numbers()), Matrix::filled((3, 40), 2));
    let reach = kernel!(|w: Window1<i32>| w[if w[0] == 12 { -2 } else { 1 }]);
    let result = items.stencil(1, Edge::Clamp, reach).collect();
    assert_fault!(result, "w[if w[0]", "offset -2 is past the radius 1");

    let reach = kernel!(|w: Window2<i32>| w[(0, w[(0, 0)] as isize)]);
    let result = image.stencil((2, 1), Edge::Wrap, reach).collect();
    let result = result.and_then(|image| image.into_vec()).map(Vector::from);
    assert_fault!(result, "w[(0, w[", "offset 2 is past the radius 1");
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Never(i32);

#[kernel_fn]
impl Div for Never {
    type Output = i32;

    fn div(self, _: Self) -> i32 {
        panic!("no item gets here")
    }
}

#[test]
fn idle_lanes_never_fault() {
    let (table, nothing, zero) = ([4, 5, 6].as_slice(), [0_i32; 0].as_slice(), 0);
    agree!(
        numbers(),
        |x: i32| if (x as usize) < table.len() {
            table[x as usize]
        } else {
            0
        },
        |x: i32| if x > 999 {
            nothing[x as usize] + nothing[0]
        } else {
            x
        },
        |x: i32| if x > 999 { 1 / zero } else { x },
        |x: i32| if x > 999 { i32::MAX + (zero + 1) } else { x },
        |x: i32| if x > 999 { Never(x) / Never(x) } else { x },
        |x: i32| if x == 0 {
            0
        } else {
            100 / x + x.clamp(1, x * x)
        },
        |x: i32| if x == -1 || x == 0 { 0 } else { i32::MIN % x },
        |x: i32| x < 999 || table[7] > 0,
        |x: i32| {
            if x <= 0 {
                return 0;
            }
            assert!(x > 0);
            let mut sum = 0;
            for i in (0..x).step_by(x as usize) {
                sum += look_up(table, i as usize) / x;
            }
            sum
        },
        |x: i32| {
            let rest = &table[x as usize % 4..];
            if rest.is_empty() {
                0
            } else {
                rest[0] + rest[rest.len() - 1]
            }
        },
    );
}

#[kernel_fn]
#[cold]
fn seldom(divisor: i32) -> i32 {
    1000 / divisor
}

#[test]
fn a_cold_function_gives_its_result_or_its_fault() -> skel::Result<()> {
    let shares = |items: [i32; 2]| view(&items).map(kernel!(|n: i32| 1 + seldom(n))).collect();
    assert_eq!(shares([10, -4])?.as_slice()?, [101, -249]);
    assert_fault!(shares([10, 0]), "1000 / divisor", "by zero");
    Ok(())
}
