//! Products of other items than `f32`, and with other kernels.

use skel::ErrorKind::Fault;
use skel::prelude::*;
use skel::{Multipliable, Result};

use super::{by_loops, factors};
use crate::support::assert_error;

/// It fills a device's tiles, and ends within a tile and a gang on the CPU.
const LENS: [usize; 3] = [9, 19, 70];

#[track_caller]
fn check<T: Multipliable<P> + PartialEq + Default, P>(
    item: impl Fn(f32) -> T,
    step: impl Fn(T, T, T) -> T,
) -> Result<()> {
    let (a, b) = factors(LENS, &item, &item)?;
    let expected = by_loops(LENS, (a.as_slice()?, b.as_slice()?), T::default(), step);
    assert!(a.matmul(&b).collect_vec()? == expected);
    Ok(())
}

#[test]
fn doubles_round_once_and_integers_wrap() -> Result<()> {
    check(|x| f64::from(x) / 3.0, |total, x, y| x.mul_add(y, total))?;
    check(
        |x| x.to_bits() as i32,
        |total, x, y| x.wrapping_mul(y).wrapping_add(total),
    )?;
    check(
        |x| (x.to_bits() >> 9) as u8,
        |total, x, y| x.wrapping_mul(y).wrapping_add(total),
    )
}

#[cfg(feature = "num-complex")]
#[test]
fn complex_numbers_take_four_fused_steps() -> Result<()> {
    use num_complex::Complex32;

    let (i, two) = (Complex32::I, Complex32::from(2.0));
    let (row, col) = (
        Vector::from([i, two]),
        Matrix::from_vec((2, 1), vec![i, two + i])?,
    );
    assert_eq!(row.matmul(&col).collect_vec()?, [Complex32::new(3.0, 2.0)]);
    check(
        |x| Complex32::new(x, 100.0 * x.fract()),
        |total, x, y| Complex32 {
            re: (-x.im).mul_add(y.im, x.re.mul_add(y.re, total.re)),
            im: x.im.mul_add(y.re, x.re.mul_add(y.im, total.im)),
        },
    )
}

#[test]
fn a_kernel_gets_each_step_in_order_with_its_own_types() -> Result<()> {
    let salts = Vector::from([3_u32, 5, 7]);
    let hash = kernel!(|(hash, steps): (u32, u16), x: u8, y: f64| {
        let salted = hash.wrapping_mul(salts[x as usize % 3]);
        (salted ^ y as i32 as u32, steps + 1)
    });
    for lens in [LENS, [70, 19, 1], [1, 19, 70]] {
        let (a, b) = factors(lens, |x| (x.to_bits() >> 9) as u8, f64::from)?;
        let step = |(hash, steps): (u32, u16), x: u8, y: f64| {
            let salted = hash.wrapping_mul([3, 5, 7][x as usize % 3]);
            (salted ^ y as i32 as u32, steps + 1)
        };
        let expected = by_loops(lens, (a.as_slice()?, b.as_slice()?), (1, 2), step);
        assert_eq!(a.matmul_with(&b, (1, 2), &hash).collect_vec()?, expected);
    }
    Ok(())
}

#[test]
fn totals_and_items_may_be_large() -> Result<()> {
    let (a, b) = factors(LENS, |x| x, |y| [y, y.fract(), 1.0, -y, 0.5])?;
    let shift = kernel!(|last: [f32; 6], x: f32, y: [f32; 5]| {
        let mut next = [x; 6];
        for k in 0..5 {
            next[k + 1] = last[k] + y[k];
        }
        next
    });
    let step = |last: [f32; 6], x, y: [f32; 5]| {
        std::array::from_fn(|k| if k == 0 { x } else { last[k - 1] + y[k - 1] })
    };
    let expected = by_loops(LENS, (a.as_slice()?, b.as_slice()?), [0.0; 6], step);
    assert_eq!(a.matmul_with(&b, [0.0; 6], shift).collect_vec()?, expected);
    Ok(())
}

#[test]
fn only_a_real_item_faults() -> Result<()> {
    let divide = kernel!(|total: u32, x: u32, y: u32| total + 1000 / x / y);
    let (a, mut b) = factors(LENS, |x| 1 + x.to_bits() % 9, |y| 1 + y.to_bits() % 7)?;
    let step = |total, x, y| total + 1000 / x / y;
    let expected = by_loops(LENS, (a.as_slice()?, b.as_slice()?), 0, step);
    assert_eq!(a.matmul_with(&b, 0, divide).collect_vec()?, expected);

    b[(LENS[1] - 1, LENS[2] - 1)] = 0;
    let outcome = a.matmul_with(&b, 0, divide).collect_vec();
    assert_error(outcome, Fault, &["division by zero"]);
    Ok(())
}
