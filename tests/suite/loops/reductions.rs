//! Reductions and bins.

use skel::prelude::*;

use super::{compare, floats, has_reason, integers, outcomes, twice};

twice! {
    fn all_operators(x: &[i32], y: &mut [i32]) -> ([i32; 7], u8, bool) {
        let (mut sum, mut product, mut least, mut most) = (5, 3_i32, 0, -200);
        let (mut and, mut or, mut xor, mut left, mut all) = (-1, 0, 9, 255_u8, true);
        for i in 0..x.len() {
            let value = x[i] + y[i];
            y[i] = value;
            sum += value;
            product = product.wrapping_mul(value | 1);
            least = i32::min(least, value);
            most = value.max(most);
            and &= value | 0x70;
            or |= value & 0x155;
            xor = xor ^ value;
            if i < 100 {
                left -= (value & 1) as u8 + 1;
            }
            all &= value > -1000;
        }
        ([sum, product, least, most, and, or, xor], left, all)
    }

    fn energy(n: usize, x: &[i32], totals: &mut [i64]) {
        for i in 0..n {
            for j in i + 1..n {
                totals[1] += i64::from(x[i] * x[j]);
            }
        }
    }

    fn bins(x: &[i32], counts: &mut [u32], tops: &mut Vector<i32>) {
        for &x in x {
            let bin = x.rem_euclid(7) as usize;
            if x > 0 {
                counts[bin] += 2;
            }
            tops[bin / 2] = tops[bin / 2].max(x);
        }
    }

    fn dot(x: &[f32], y: &[f32]) -> f32 {
        let mut sum = 1.0;
        for (x, y) in x.iter().zip(y) {
            sum += x * y;
        }
        sum
    }

    fn running(x: &[i32], y: &mut [i32]) -> i32 {
        let mut sum = 0;
        for i in 0..x.len() {
            sum += x[i];
            y[i] = sum;
        }
        sum
    }

    fn mixed(x: &[i32]) -> i32 {
        let mut total = 1;
        for x in x {
            total += x;
            total ^= x;
        }
        total
    }
}

#[test]
fn each_operator_reduces() {
    for len in [1, 33, 5000] {
        let (x, y) = (integers(len), integers(len + 3));
        compare!(all_operators(&x, &mut y[3..]), [y], "P");
    }
    let (x, totals) = (integers(50), [7, 8]);
    compare!(energy(50, &x, &mut totals), [totals], "PP");
}

#[test]
fn bins_are_updated() {
    let (x, counts, tops) = (integers(3000), [1; 100], Vector::filled(4, 97));
    compare!(bins(&x, &mut counts, &mut tops), [counts, tops], "P");
    let report = compare!(bins(&x[..9], &mut counts, &mut tops), [counts, tops], "W");
    assert!(has_reason(&report, "too many bins"));
}

#[test]
fn a_float_sum_has_one_grouping_for_each_length() -> skel::Result<()> {
    let x = floats(40_000);
    let (sum, report) = skel::profile(|| dot(&x, &x));
    assert_eq!(outcomes(&report), "P");
    assert_eq!(sum, dot(&x, &x));
    assert_eq!(
        sum,
        "sequential".parse::<Backend>()?.install(|| dot(&x, &x))
    );
    let exact = x.iter().fold(1.0, |sum, &x| sum + f64::from(x * x));
    assert!((f64::from(sum) / exact - 1.0).abs() < 1e-5);

    // Not even a profile regroups a short one.
    assert!(has_reason(
        &compare!(dot(&x[..500], &x), [], "W"),
        "too short"
    ));
    Ok(())
}

#[test]
fn what_is_no_reduction_runs_as_written() {
    let (x, y) = (integers(50), integers(50));
    assert!(has_reason(
        &compare!(running(&x, &mut y), [y], "W"),
        "`sum` has its value from another round"
    ));
    assert!(has_reason(&compare!(mixed(&x), [], "W"), "two operators"));
}
