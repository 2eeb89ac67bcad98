//! Scans, filters and slides.

use skel::ErrorKind;
use skel::prelude::*;

use super::{agree, agree_in_any_block, large, matrix};
use crate::folds::{FIRST, addition, composition, to_affine, words};
use crate::support::{assert_error, floats, is_small};

#[test]
fn scans_hand_on_carries_of_any_size() {
    let x = Vector::from(floats(large().max(8000) + 123, 90));
    agree_in_any_block("floats", || x.scan(0.5, addition()).collect());
    agree("exclusive", || x.scan_exclusive(0.5, addition()).collect());
    agree("unaligned", || x.slice(1..).scan(0.5, addition()).collect());
    let seeds = Vector::from(words(large(), 91));
    agree("structs", || {
        seeds
            .map(to_affine())
            .scan_exclusive(FIRST, composition())
            .collect()
    });
    let bytes = seeds.map(kernel!(|x: u32| x as u8));
    agree("bytes", || {
        bytes
            .scan(3, kernel!(|a: u8, b: u8| a.wrapping_add(b)))
            .collect()
    });
    let long = x.slice(..1100).map(kernel!(|x: f32| [x; 20]));
    let add = kernel!(|a: [f32; 20], b: [f32; 20]| [a[0] + b[0]; 20]);
    agree("large", || {
        Ok([
            long.scan([0.5; 20], add).collect()?,
            long.scan_exclusive([0.5; 20], add).collect()?,
        ])
    });
}

#[test]
fn a_filter_keeps_any_share_of_its_items() {
    let x = Vector::from(words(large() + 77, 92));
    for most in [0, 20, 128, 256] {
        let kept = x.filter(kernel!(|x: u32| x % 256 < most));
        agree(most, || {
            Ok((kept.collect()?, kept.map(kernel!(|x: u32| !x)).collect()?))
        });
    }
    agree_in_any_block("changed afterwards", || {
        let mut kept = x.filter(kernel!(|x: u32| x % 3 != 1)).collect()?;
        kept.update(kernel!(|x: u32| x / 2))?;
        kept[5] = 0;
        kept.sum()
    });
}

/// Later tiles wait for the one that faults, and must not wait for ever.
#[test]
fn a_fault_reaches_the_tiles_that_wait() {
    let ones = Vector::filled(large().max(20_000), 1_u32);
    for limit in [100, 5000, 9000] {
        let add = kernel!(|a: u32, b: u32| {
            assert!(a + b < limit, "too much");
            a + b
        });
        assert_error(
            ones.scan(0, add).collect_vec(),
            ErrorKind::Fault,
            &["too much"],
        );
    }
    let keeps = kernel!(|i: usize, one: u32| one / (i != 5000) as u32 > 0);
    assert_error(
        ones.enumerate().filter(keeps).collect_vec(),
        ErrorKind::Fault,
        &["zero"],
    );
}

#[test]
fn slides_keep_their_grouping_in_tiles_and_registers() {
    let (x, m) = (Vector::from(floats(large() + 31, 93)), matrix(100));
    agree_in_any_block("a vector", || {
        x.slide(7, Edge::Mirror, addition()).collect()
    });
    let cases = [
        (2, Edge::Wrap),
        (700, Edge::Constant(2.0)),
        (40, Edge::Valid),
        (255, Edge::Clamp),
    ];
    for (radius, edge) in cases.into_iter().take(if is_small() { 2 } else { 4 }) {
        agree(radius, || x.slide(radius, edge, addition()).collect());
        agree(radius, || m.slide_rows(radius, edge, addition()).collect());
        agree(radius, || m.slide_cols(radius, edge, addition()).collect());
    }
}
