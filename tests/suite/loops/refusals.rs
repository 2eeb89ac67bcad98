//! Loops that stay as written, and the reasons in a profile.

use std::fmt::Write;

use super::{compare, has_reason, integers, twice};

twice! {
    fn exits(x: &mut [i32]) -> Option<usize> {
        for x in x.iter_mut() {
            if *x == 55 {
                break;
            }
            *x += 1;
        }
        for i in 0..x.len() {
            x[i] -= 1;
            if x[i] > 90 {
                return Some(i);
            }
        }
        None
    }

    fn prints(x: &mut [i32]) -> String {
        let mut text = String::new();
        for x in x.iter_mut() {
            *x += 1;
            _ = write!(text, "{x}");
        }
        text
    }

    fn seidel(n: usize, a: &mut [i32]) {
        for i in 1..n {
            for j in 1..n {
                a[i * n + j] = (a[(i - 1) * n + j] + a[i * n + j - 1]) / 2;
            }
        }
    }

    fn wavefront(n: usize, a: &mut [i32]) {
        for i in 1..n {
            for j in 1..n {
                a[i * n + j] += a[(i - 1) * n + j - 1];
            }
        }
    }

    fn scatter(places: &[i32], y: &mut [i32]) {
        for (i, place) in places.iter().enumerate() {
            y[place.rem_euclid(5) as usize] = i as i32;
        }
    }

    fn last(x: &[i32], y: &mut [i32]) -> i32 {
        let mut twice = 0;
        for i in 0..x.len() {
            twice = 2 * x[i];
            y[i] = twice;
        }
        twice
    }

    fn kept(x: &[i32], y: &mut [i32]) {
        let mut held = 0;
        for i in 0..x.len() {
            if x[i] > 0 {
                held = x[i];
            }
            y[i] = held;
        }
    }

    fn overlapping(pitch: usize, y: &mut [i32]) {
        for i in 0..6 {
            for j in 0..8 {
                y[i * pitch + j] = y[i * pitch + j] / 2 + i as i32;
            }
        }
    }

    fn wrapping(y: &mut [i32]) {
        for i in 0..300_usize {
            y[i as u8 as usize] = y[i as u8 as usize] / 2 + i as i32;
        }
    }

    fn shadowing(y: &mut [i32]) {
        for i in 0..y.len() {
            let (i, round) = (i / 2, i);
            y[i] = round as i32;
        }
    }
}

#[test]
fn exits_and_output_stay() {
    let x = integers(100);
    assert!(has_reason(
        &compare!(exits(&mut x), [x], "WW"),
        "it may end early"
    ));
    assert!(has_reason(&compare!(prints(&mut x), [x], "W"), "I/O"));
}

#[test]
fn dependences_stay() {
    let (x, y) = (integers(400), integers(400));
    let report = compare!(seidel(20, &mut y), [y], "WW");
    assert!(has_reason(
        &report,
        "`a[i * n + j - 1]` reads what `a[i * n + j]` writes in another round"
    ));
    assert!(report.to_string().contains("as written"));
    assert_eq!(
        compare!(wavefront(20, &mut y), [y], "WP").loops()[1].runs(),
        19
    );
    compare!(scatter(&x, &mut y), [y], "W");
    compare!(last(&x, &mut y), [y], "W");
    compare!(kept(&x, &mut y), [y], "W");
    compare!(shadowing(&mut y), [y], "W");
}

#[test]
fn indices_that_meet_only_for_some_values_are_tested() {
    let y = integers(400);
    compare!(overlapping(8, &mut y), [y], "PP");
    compare!(overlapping(7, &mut y), [y], "WW");
    compare!(overlapping(0, &mut y), [y], "WW");
    assert!(has_reason(
        &compare!(wrapping(&mut y), [y], "W"),
        "overflow"
    ));
}
