//! Sums and reductions by key, and scatters.

use skel::ErrorKind;
use skel::prelude::*;

use super::{assert_fault_here, in_runs, most_items, numbers};
use crate::affine::{Affine, affines, compose, composition};
use crate::dice::{Dice, cases};
use crate::support::{assert_error, assert_same_bits, floats};

/// A number of bins, which are few or many beside the items, and each item's bin.
fn keys(dice: &mut Dice) -> (usize, Vec<usize>) {
    let bins = 1 + [0, 6, 999, 3000, 70_000][dice.below(5)];
    let len = dice.len(most_items());
    (bins, numbers(dice, len, bins))
}

#[test]
fn the_values_of_a_bin_keep_their_order() -> skel::Result<()> {
    for mut dice in cases(1907, 20) {
        let (bins, keys) = keys(&mut dice);
        let pairs = Vec::from_iter(keys.iter().copied().zip(affines(keys.len())));
        let plain = |mut bins: Vec<Affine>| {
            pairs
                .iter()
                .for_each(|&(key, value)| bins[key] = compose(bins[key], value));
            bins
        };
        let reduced = view(&pairs).reduce_by_key(bins, (3, 1), composition())?;
        assert!(
            reduced.as_slice()? == plain(vec![(3, 1); bins]),
            "{} items, {bins} bins",
            keys.len()
        );
        let mut scattered = Vector::from(affines(bins));
        scattered.scatter_with(view(&pairs), composition())?;
        assert!(
            scattered.as_slice()? == plain(affines(bins)),
            "{} items, {bins} bins",
            keys.len()
        );
    }
    Ok(())
}

pub(super) fn sums(keys: &[usize], x: &[f32], bins: usize) -> skel::Result<Vec<f32>> {
    let (keys, x) = (Vector::from(keys.to_vec()), Vector::from(x.to_vec()));
    keys.zip(&x).sum_by_key(bins)?.into_vec()
}

#[test]
fn float_sums_repeat_and_are_as_exact_as_a_plain_loop() -> skel::Result<()> {
    let reference: Backend = "sequential".parse()?;
    for mut dice in cases(1908, 12) {
        let (bins, keys) = keys(&mut dice);
        let mut x = floats(keys.len(), 5);
        // Neither shows in another bin.
        x.iter_mut()
            .step_by(9001)
            .zip([f32::NAN, f32::INFINITY, 1e30])
            .for_each(|(x, spike)| *x = spike);
        let mut own = vec![Vec::new(); bins];
        keys.iter().zip(&x).for_each(|(&key, &x)| own[key].push(x));
        let without_nan = |sums: Vec<f32>| {
            Vec::from_iter(
                sums.into_iter()
                    .map(|sum| if sum.is_nan() { -7.0 } else { sum }),
            )
        };
        let actual = sums(&keys, &x, bins)?;
        for (&sum, items) in actual.iter().zip(&own) {
            let wide = || items.iter().copied().map(f64::from);
            let (exact, size) = (wide().sum::<f64>(), wide().map(f64::abs).sum::<f64>());
            let bound = items.len() as f64 * f64::from(f32::EPSILON) / 2.0 * size;
            match exact.is_finite() {
                true => assert!(
                    (f64::from(sum) - exact).abs() <= bound,
                    "{sum} is not {exact}"
                ),
                false => assert_eq!(sum.to_string(), exact.to_string()),
            }
        }
        let expected = match keys.len() < 4 * bins || bins > 1 << 16 {
            true => own.iter().map(|items| in_runs(0.0, items)).collect(),
            false => reference.install(|| sums(&keys, &x, bins))?,
        };
        assert_same_bits(
            &without_nan(actual),
            &without_nan(expected),
            (keys.len(), bins),
        );
    }
    Ok(())
}

#[test]
fn the_last_value_for_a_place_stays() -> skel::Result<()> {
    for mut dice in cases(1909, 8) {
        let (bins, keys) = keys(&mut dice);
        let (mut actual, mut expected) = (vec![-1; 2 * bins], vec![-1; 2 * bins]);
        let pairs = Vec::from_iter(keys.into_iter().zip(0..));
        view_mut(&mut actual).step_by(2).scatter(view(&pairs))?;
        pairs
            .iter()
            .for_each(|&(place, value)| expected[2 * place] = value);
        assert!(actual == expected, "{} items, {bins} places", pairs.len());
    }
    Ok(())
}

#[test]
fn places_out_of_range_are_faults_at_the_call() {
    let read = |bins: Vector<f32>| bins.to_vec();
    let (keys, x) = (
        Vector::from([[0, 1].repeat(9), vec![usize::MAX]].concat()),
        Vector::filled(19, 1.0),
    );
    let pairs = keys.zip(&x);
    let huge = "index 18446744073709551615 is out of bounds for length";
    assert_fault_here!(pairs.sum_by_key(2).and_then(read), huge);
    assert_fault_here!(pairs.sum_by_key(99).and_then(read), huge);
    assert_fault_here!(pairs.sum_by_key(0).and_then(read), "for length 0");

    let (mut t, pairs) = (
        Tensor::filled((2, 3, 4), 0),
        [((1, 2, 3), 5), ((0, 1, 4), 6)],
    );
    let (first, both) = (view(&pairs[..1]), view(&pairs[..]));
    assert_eq!(t.scatter(first).map(|()| t[(1, 2, 3)]).unwrap(), 5);
    let text = "column 4 is out of bounds for 4 columns";
    assert_fault_here!(t.scatter(both).and_then(|()| t.to_vec()), text);
    assert_error(t.to_vec(), ErrorKind::Fault, &[text]);
}

#[test]
fn a_bin_may_be_any_element() -> skel::Result<()> {
    let pairs = [(0_u8, Some(true)), (1, None), (0, Some(false))].repeat(9);
    let mut flags = Vector::filled(3, Some(true));
    flags.scatter(view(&pairs))?;
    assert_eq!(flags.as_slice()?, [Some(false), None, Some(true)]);
    Ok(())
}

#[test]
fn a_filter_leaves_out_its_items_and_their_keys() -> skel::Result<()> {
    let mut all = Vec::from_iter(cases(1910, 10).map(|mut dice| keys(&mut dice)));
    all.extend([(5, vec![]), (5, vec![0]), (0, vec![0])]);
    for (bins, mut keys) in all {
        keys.iter_mut().step_by(3).for_each(|key| *key = usize::MAX);
        let pairs = Vec::from_iter(keys.iter().copied().zip(affines(keys.len())));
        let (mut joined, mut sums) = (vec![(3, 1); bins], vec![0_u64; bins]);
        for &(key, value) in pairs.iter().filter(|pair| pair.0 < bins) {
            joined[key] = compose(joined[key], value);
            sums[key] += u64::from(value.1);
        }
        let kept = view(&pairs).reshape((1, pairs.len()));
        let kept = kept.filter(kernel!(|key: usize, _value: Affine| key < bins));
        let reduced = kept.reduce_by_key(bins, (3, 1), composition())?;
        assert!(reduced.as_slice()? == joined, "{} in {bins}", keys.len());
        let second = kernel!(|key: usize, value: Affine| (key, u64::from(value.1)));
        let summed = kept.map(second).sum_by_key(bins)?;
        assert!(summed.as_slice()? == sums, "{} in {bins}", keys.len());
    }
    Ok(())
}

#[test]
fn a_key_that_a_filter_keeps_is_checked_in_full() {
    let wide = Vector::from([0, 1, 1 << 32]);
    let pairs = wide.filter_map(kernel!(|key: usize| (key != 1).then_some((key, 1.0_f32))));
    let text = "index 4294967296 is out of bounds for length 2";
    assert_fault_here!(pairs.sum_by_key(2).and_then(|bins| bins.to_vec()), text);
}
