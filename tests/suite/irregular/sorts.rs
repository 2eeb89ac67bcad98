//! Sorts, against std's stable ones.

use std::cmp::{Ordering, Reverse};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use skel::prelude::*;
use skel::{ErrorKind, Sortable};

use super::{most_items, numbers};
use crate::dice::cases;
use crate::support::{assert_error, floats, large, on_cpu, on_threads};

type Numbered = (u32, u32);

fn by_key(items: &[Numbered]) -> skel::Result<Vec<Numbered>> {
    view(items)
        .sorted_by_key(kernel!(|key: u32, _number: u32| key))
        .collect_vec()
}

fn by_comparison(items: &[Numbered]) -> skel::Result<Vec<Numbered>> {
    let mut items = Vector::from(items.to_vec());
    items.sort_by(kernel!(|a: Numbered, b: Numbered| a.0.cmp(&b.0)))?;
    items.into_vec()
}

pub(super) fn check_both(keys: impl IntoIterator<Item = usize>) -> skel::Result<()> {
    let items = Vec::from_iter(keys.into_iter().map(|key| key as u32).zip(0..));
    let mut expected = items.clone();
    expected.sort_by_key(|item| item.0);
    assert!(by_key(&items)? == expected, "{} items by key", items.len());
    assert!(
        by_comparison(&items)? == expected,
        "{} items by comparison",
        items.len()
    );
    Ok(())
}

#[test]
fn equal_items_keep_their_order() -> skel::Result<()> {
    for mut dice in cases(1901, 24) {
        let most = [40, 2000, most_items()][dice.below(3)];
        let (len, limit) = (dice.len(most), [3, 300, 1 << 17, 1 << 32][dice.below(4)]);
        check_both(numbers(&mut dice, len, limit))?;
    }
    check_both((0..large() + 7).map(|item| item * 2_654_435_761 % 100_003))
}

#[test]
fn buckets_that_outgrow_the_cache_are_partitioned_again() -> skel::Result<()> {
    let len = if on_cpu() { 150_000 } else { 3000 };
    let far_apart = |item: usize| {
        if item == 5 {
            1 << 31
        } else {
            item * 7919 % 4001
        }
    };
    let one_common = |item: usize| if item.is_multiple_of(9) { item } else { 77 };
    check_both((0..len).map(far_apart))?;
    match on_cpu() {
        true => on_threads(3, || check_both((0..len).map(one_common))),
        false => check_both((0..len).map(one_common)),
    }
}

#[track_caller]
fn check<T: Sortable + std::fmt::Debug>(
    items: impl IntoIterator<Item = T>,
    compare: impl Fn(&T, &T) -> Ordering,
) {
    let mut expected = Vec::from_iter(items);
    let actual = view(&expected).sorted().collect_vec().unwrap();
    expected.sort_by(compare);
    assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
}

fn nan_last(a: f64, b: f64) -> Ordering {
    let positive = |x: f64| if x.is_nan() { f64::NAN.abs() } else { x };
    positive(a).total_cmp(&positive(b))
}

#[test]
fn floats_go_from_minus_infinity_to_nan() -> skel::Result<()> {
    let [early, late] = [0xffc0_0001, 0x7fc0_0000].map(f32::from_bits);
    let special = [
        early,
        0.0,
        f32::INFINITY,
        -0.0,
        late,
        -1e-45,
        f32::NEG_INFINITY,
        1e-45,
    ];
    let mut x = [&floats(3000, 1)[..], &special].concat();
    check(x.clone(), |&a, &b| nan_last(a.into(), b.into()));
    view_mut(&mut x).sort()?;
    assert_eq!(
        [x[3006], x[3007]].map(f32::to_bits),
        [early, late].map(f32::to_bits)
    );
    Ok(())
}

#[test]
fn keys_go_field_by_field() {
    let mut dice = cases(1902, 1).next().unwrap();
    let wide = (0..1500).map(|_| {
        let mut few = || dice.below(3) as i64 - 1;
        let (huge, float) = (
            i128::from(few()) << 100 | few().abs() as i128,
            [-0.0, 2.5, -f64::NAN][(few() + 1) as usize],
        );
        (
            few() > 0,
            [few() as i16, 300 * few() as i16, few() as i16],
            huge,
            float,
            (few() + 98) as u8 as char,
        )
    });
    check(wide, |a, b| {
        let first = (a.0, a.1, a.2).cmp(&(b.0, b.1, b.2));
        first.then(nan_last(a.3, b.3)).then(a.4.cmp(&b.4))
    });
    check(
        (0..999).map(|_| {
            (
                dice.below(256) as i8,
                [dice.below(2) as u8, dice.below(256) as u8],
            )
        }),
        Ord::cmp,
    );
}

#[test]
fn reverse_turns_any_part_of_a_key_round() -> skel::Result<()> {
    let mixed = || (0..3000_u64).map(|item| item.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let nested = |x: u64| {
        let wide = (i128::from(x as i8 % 3) << 70) + i128::from(x >> 62);
        let inner = Reverse((wide, Reverse(x & 8 == 0)));
        (x as u8 % 3, inner, [Reverse((x >> 20) as i8); 2])
    };
    check(mixed().map(nested), Ord::cmp);

    let totals = Vec::from_iter(mixed().map(|x| (x >> 58) as f32 - 9.0));
    let mut expected = Vec::from_iter(totals.iter().copied().enumerate());
    expected.sort_by(|a, b| b.1.total_cmp(&a.1));
    let falling = kernel!(|_index: usize, total: f32| Reverse(total));
    let ranked = view(&totals).enumerate().sorted_by_key(falling);
    assert!(ranked.collect_vec()? == expected);
    Ok(())
}

#[test]
fn large_items_sort() -> skel::Result<()> {
    let items = Vec::from_iter(
        (0..77_u32).map(|item| [item * 37 % 11, item].repeat(40).try_into().unwrap()),
    );
    let mut expected: Vec<[u32; 80]> = items.clone();
    expected.sort_by_key(|item| item[0]);
    assert_eq!(
        view(&items)
            .sorted_by_key(kernel!(|item: [u32; 80]| item[0]))
            .collect_vec()?,
        expected
    );
    Ok(())
}

#[test]
fn a_view_sorts_only_its_own_items() -> skel::Result<()> {
    let mut m = Matrix::from_vec((3, 2), vec![5.0_f32, 1.0, 3.0, 0.0, 4.0, 2.0])?;
    m.col_mut(0).sort()?;
    assert_eq!(m.as_slice()?, [3.0, 1.0, 4.0, 0.0, 5.0, 2.0]);
    m.view_mut().reshape(6).rev().sort()?;
    assert_eq!(m.as_slice()?, [5.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn a_step_of_iterate_may_sort() -> skel::Result<()> {
    let mut x = Vector::from([2.0_f32, -3.0, 1.0]);
    x.iterate(3, |x| x.sorted())?;
    assert_eq!(x.as_slice()?, [-3.0, 1.0, 2.0]);
    x.iterate(3, |x| x.map(kernel!(|x: f32| -2.0 * x)).sorted())?;
    assert_eq!(x.as_slice()?, [-16.0, -8.0, 24.0]);
    Ok(())
}

#[test]
fn a_comparison_that_is_no_order_faults_or_keeps_every_item() {
    let random = kernel!(|a: u32, b: u32| {
        assert!(a != 1 << 20 && b != 1 << 20, "an item is too large");
        ((a.wrapping_mul(2_654_435_761) ^ b).wrapping_mul(40_503) >> 20 & 1).cmp(&1)
    });
    for len in [5, 40, most_items() as u32] {
        let mut items = Vec::from_iter(0..len);
        let outcome = view_mut(&mut items).sort_by(&random);
        if outcome.is_ok() || on_cpu() {
            items.sort();
            assert!(items.into_iter().eq(0..len));
        }
        if outcome.is_err() {
            assert_error(outcome, ErrorKind::Fault, &["not a total order", file!()]);
        }
    }
    let mut x = Vector::from([1 << 20, 1, 2]);
    let sorted = x.sort_by(random).and_then(|()| x.to_vec());
    assert_error(sorted, ErrorKind::Fault, &["an item is too large"]);
    assert_error(x.to_vec(), ErrorKind::Fault, &["an item is too large"]);
}

#[test]
fn a_slice_keeps_its_items_if_a_late_merge_faults() {
    let near = kernel!(|a: u32, b: u32| {
        assert!(a % 2 == b % 2 || a.min(b) < 9000, "the halves have met");
        a.cmp(&b)
    });
    let mut items = Vec::from_iter((0..10_240).map(|item| item % 5120 * 2 + item / 5120));
    let outcome = "sequential"
        .parse::<Backend>()
        .unwrap()
        .install(|| view_mut(&mut items).sort_by(near));
    assert_error(outcome, ErrorKind::Fault, &["the halves have met"]);
    items.sort();
    assert!(items.into_iter().eq(0..10_240));
}

#[test]
fn a_key_that_changes_between_calls_is_a_fault() {
    #[derive(Clone, Copy, Element)]
    struct Drift(u32);

    impl Default for Drift {
        fn default() -> Self {
            static CALLS: AtomicU32 = AtomicU32::new(0);
            Self(CALLS.fetch_add(1, Relaxed) / 7)
        }
    }
    let (mut items, key) = (
        Vec::from_iter(0..999),
        kernel!(|x: u32| x + Drift::default().0),
    );
    let outcome = "sequential"
        .parse::<Backend>()
        .unwrap()
        .install(|| view_mut(&mut items).sort_by_key(key));
    assert_error(outcome, ErrorKind::Fault, &[]);
}
