//! Products, extremes, commutative reductions, and results that stay in a container.

use skel::ErrorKind;
use skel::prelude::*;

use crate::folds::{FIRST, addition, affine, compose, composition, to_affine, words};
use crate::support::{assert_copied, assert_error, assert_same_bits, floats, on_cpu, sizes};

fn lengths() -> impl Iterator<Item = usize> {
    sizes().into_iter().filter(|&len| len < 10_000)
}

#[test]
fn integers_match_plain_loops() -> skel::Result<()> {
    for len in lengths() {
        let items: Vec<_> = words(len, 12).iter().map(|&word| word as i32 | 1).collect();
        let x = Vector::from(items.clone());
        assert_eq!(x.min()?, items.iter().copied().min(), "{len}");
        assert_eq!(x.max()?, items.iter().copied().max(), "{len}");
        let product = items.into_iter().fold(1, i32::wrapping_mul);
        assert_eq!(x.product()?, product, "{len}");
    }
    Ok(())
}

#[test]
fn extremes_reach_the_ends_of_a_type_and_pass_over_nan() -> skel::Result<()> {
    assert_eq!(Vector::filled(3, u64::MAX).min()?, Some(u64::MAX));
    assert_eq!(Vector::filled(3, i32::MIN).max()?, Some(i32::MIN));
    for len in [2, 17, 300] {
        let mut x = Vector::filled(len, f32::NAN);
        assert!(x.min()?.unwrap().is_nan() && x.max()?.unwrap().is_nan());
        x.as_mut_slice()?[len / 2] = f32::INFINITY;
        x.as_mut_slice()?[0] = -2.0;
        assert_eq!((x.min()?, x.max()?), (Some(-2.0), Some(f32::INFINITY)));
    }
    // Of equal items the left one stays, on every backend.
    for zeros in [[0.0_f32, -0.0], [-0.0, 0.0]] {
        let x = Vector::from(zeros.to_vec());
        let extremes = [x.min()?.unwrap(), x.max()?.unwrap()];
        assert_same_bits(&extremes, &[zeros[0]; 2], zeros);
    }
    Ok(())
}

#[test]
fn a_commutative_reduction_groups_as_a_sum() -> skel::Result<()> {
    let both = kernel!(|a: (f32, u8), b: (f32, u8)| (a.0 + b.0, a.1.wrapping_add(b.1)));
    for len in lengths() {
        let x = Vector::from(floats(len, 13));
        let counted = x.map(kernel!(|x: f32| (x, 1_u8)));
        let (sum, count) = counted.reduce_commutative((0.0, 0), both)?;
        assert_same_bits(&[sum], &[x.sum()?], len);
        assert_eq!(count, len as u8);
    }
    Ok(())
}

#[test]
fn each_reduction_can_fill_a_vector() -> skel::Result<()> {
    let (mut map, mut number) = (Vector::filled(1, (0, 0)), Vector::filled(1, 9.0));
    for len in [0, 1, 4200] {
        let seeds = Vector::from(words(len, 14));
        (seeds.map(to_affine())).reduce_into(FIRST, composition(), &mut map)?;
        let maps = seeds.as_slice()?.iter().copied().map(affine);
        assert_eq!(map[0], maps.fold(FIRST, compose));

        let x = Vector::from(floats(len, 15));
        x.sum_into(&mut number)?;
        assert_same_bits(number.as_slice()?, &[x.sum()?], len);
        x.reduce_commutative_into(0.0, addition(), &mut number)?;
        assert_same_bits(number.as_slice()?, &[x.sum()?], len);
    }
    let (x, mut y) = (Vector::from(vec![3, -2, 7]), Vector::filled(1, 0));
    x.product_into(&mut y)?;
    assert_eq!(y[0], -42);
    x.min_into(&mut y)?;
    assert_eq!(y[0], -2);
    x.max_into(&mut y)?;
    assert_eq!(y[0], 7);
    Ok(())
}

#[test]
fn a_result_stays_on_the_device() -> skel::Result<()> {
    let (mut x, mut total) = (Vector::filled(64, 2.0_f32), Vector::filled(1, 0.0));
    let (outcome, report) = skel::profile(|| {
        x.sum_into(&mut total)?;
        x.update(kernel!(|x: f32| x / total[0]))
    });
    outcome?;
    assert_copied(&report, (64 * 4, 0));
    assert_eq!(x.as_slice()?, [1.0 / 64.0; 64]);
    Ok(())
}

#[test]
fn a_refused_call_leaves_its_output() {
    let (x, mut two) = (Vector::filled(3, 1), Vector::filled(2, 5));
    assert_error(x.sum_into(&mut two), ErrorKind::Shape, &["1 item", "has 2"]);
    assert_eq!(two.as_slice().unwrap(), [5, 5]);

    let (none, mut one) = (Vector::filled(0, 1), Vector::filled(1, 5));
    assert_error(
        none.min_into(&mut one),
        ErrorKind::Shape,
        &["`min_into`", "has 0"],
    );
    assert_error(
        none.max_into(&mut one),
        ErrorKind::Shape,
        &["`max_into`", "has 0"],
    );
    assert_eq!(one[0], 5);
}

#[test]
fn a_fault_spoils_the_output_until_it_is_overwritten() -> skel::Result<()> {
    let mut total = Vector::filled(1, 0);
    let quotients = |len| generate(len, kernel!(|i: usize| 10 / (i ^ 5)));
    let outcome = quotients(9).sum_into(&mut total);
    assert!(outcome.is_err() || !on_cpu());
    assert_error(total.as_slice(), ErrorKind::Fault, &["division by zero"]);
    quotients(2).sum_into(&mut total)?;
    assert_eq!(total[0], 4);
    Ok(())
}
