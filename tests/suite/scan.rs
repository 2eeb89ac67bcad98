//! Scans, against plain loops and the documented grouping.

use skel::ErrorKind;
use skel::prelude::*;

use crate::folds::{FIRST, addition, affine, compose, composition, lengths, to_affine, words};
use crate::support::{assert_error, assert_same_bits, floats, is_small, on_cpu, on_threads};

/// The grouping of docs/groupings.md, with `initial` in front.
fn grouped(initial: f32, items: &[f32]) -> Vec<f32> {
    let mut results = vec![initial];
    for tile in items.chunks(32 * 240) {
        let (carry, mut in_tile) = (results[results.len() - 1], None);
        for segment in tile.chunks(240) {
            let (prefix, mut own) = (in_tile, None);
            for &item in segment {
                let total = own.map_or(item, |own: f32| own + item);
                (own, in_tile) = (
                    Some(total),
                    Some(prefix.map_or(total, |prefix: f32| prefix + total)),
                );
                results.push(carry + in_tile.unwrap());
            }
        }
    }
    results
}

fn check_floats(items: Vec<f32>) -> skel::Result<()> {
    let (len, expected, x) = (items.len(), grouped(0.25, &items), Vector::from(items));
    let inclusive = x.scan(0.25, addition()).collect()?;
    assert_same_bits(inclusive.as_slice()?, &expected[1..], len);
    let exclusive = x.scan_exclusive(0.25, addition()).collect()?;
    assert_same_bits(exclusive.as_slice()?, &expected[..len], len);
    Ok(())
}

#[test]
fn scans_keep_the_order_of_items() -> skel::Result<()> {
    for len in lengths(20) {
        let seeds = Vector::from(words(len, 21));
        let mut expected = vec![FIRST];
        for (i, &seed) in seeds.as_slice()?.iter().enumerate() {
            expected.push(compose(expected[i], affine(seed)));
        }
        let maps = seeds.map(to_affine());
        let inclusive = maps.scan(FIRST, composition()).collect()?;
        assert_eq!(inclusive.as_slice()?, &expected[1..], "{len}");
        let exclusive = maps.scan_exclusive(FIRST, composition()).collect()?;
        assert_eq!(exclusive.as_slice()?, &expected[..len], "{len}");
    }
    Ok(())
}

/// Beyond the cache, each lane of CPU code scans a run of segments.
#[test]
fn a_long_scan_keeps_the_grouping() -> skel::Result<()> {
    check_floats(floats(if on_cpu() { (1 << 21) + 40_001 } else { 9001 }, 27))
}

/// Scalars of each width take a path of their own.
#[test]
fn scalars_of_any_width_keep_their_order() -> skel::Result<()> {
    fn check<T: Element + Default + PartialEq>(
        items: Vec<T>,
        latest: impl Kernel<(T, T), Output = T> + Copy,
    ) -> skel::Result<()> {
        let (zero, mut expected) = (T::default(), vec![T::default()]);
        for (i, &item) in items.iter().enumerate() {
            expected.push(if item == zero { expected[i] } else { item });
        }
        let (len, x) = (items.len(), Vector::from(items));
        assert!(x.scan(zero, latest).collect()?.as_slice()? == &expected[1..]);
        assert!(x.scan_exclusive(zero, latest).collect()?.as_slice()? == &expected[..len]);
        Ok(())
    }
    let words = words(if is_small() { 600 } else { 20_000 }, 26);
    let sparse = || {
        words
            .iter()
            .map(|&word| if word % 9 == 0 { (word >> 8) as u8 } else { 0 })
    };
    check(
        sparse().collect(),
        kernel!(|a: u8, b: u8| if b == 0 { a } else { b }),
    )?;
    check(
        sparse().map(f64::from).collect(),
        kernel!(|a: f64, b: f64| if b == 0.0 { a } else { b }),
    )
}

#[test]
fn floats_follow_the_documented_grouping() -> skel::Result<()> {
    // Its blocks are longer than the shortest.
    let long = (!is_small()).then_some(16384 * 272 + 1);
    (lengths(22).into_iter().chain(long)).try_for_each(|len| check_floats(floats(len, 23)))
}

#[test]
fn the_number_of_threads_changes_no_bit() -> skel::Result<()> {
    let items = floats(if is_small() { 1500 } else { 300_007 }, 24);
    for threads in [1, 3, 8] {
        on_threads(threads, || check_floats(items.clone()))?;
    }
    Ok(())
}

#[test]
fn totals_of_positive_floats_never_fall() -> skel::Result<()> {
    let weights = floats(if is_small() { 3000 } else { 100_000 }, 25);
    let weights = Vector::from(weights.iter().map(|w| w.abs().powi(4)).collect::<Vec<_>>());
    assert!(
        weights
            .scan(0.0, addition())
            .collect()?
            .as_slice()?
            .is_sorted()
    );
    Ok(())
}

#[test]
fn a_scan_feeds_a_chain() -> skel::Result<()> {
    let x = Vector::from(vec![1.0, 2.0, 3.0]);
    let twice = x.scan(0.0, addition()).scan(0.0, addition());
    assert_eq!(
        twice.zip(&x).map(addition()).collect()?.as_slice()?,
        [2.0, 6.0, 13.0]
    );
    Ok(())
}

#[test]
fn a_fault_in_any_step_spoils_the_result() {
    let bounded = kernel!(|a: u32, b: u32| {
        assert!(a + b < 1000, "too large");
        a + b
    });
    // Within a block, between the blocks' totals, and where a carry joins an item.
    let many = if is_small() { 2000 } else { 200_000 };
    for (len, item) in [(300, 5), (many, 1), (520, 2)] {
        let (x, mut output) = (Vector::filled(len, item), Vector::filled(len, 0));
        _ = x.scan(0, bounded).collect_into(&mut output);
        assert_error(output.as_slice(), ErrorKind::Fault, &["too large"]);
    }
}
