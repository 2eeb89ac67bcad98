//! Lane code has a way to read for each pattern of indices, and all give the same items.

use skel::ErrorKind;
use skel::prelude::*;

use super::{agree, run};
use crate::support::assert_error;

/// Groups of sixteen indices below `len`: equal, consecutive, reversed, close and scattered, at both ends.
fn patterns(len: usize) -> Vec<usize> {
    let steps = [0, 1, 2, 4, 5, 37];
    let rising = steps
        .into_iter()
        .flat_map(|step| (0..16).map(move |lane| lane * step % len));
    let to_the_end = (0..16).map(|lane| (len + lane).saturating_sub(16));
    let falling = rising.clone().map(|index| len - 1 - index);
    let middle = rising.clone().map(|index| (index + len / 2) % len);
    rising
        .chain(to_the_end)
        .chain(falling)
        .chain(middle)
        .collect()
}

#[test]
fn every_pattern_in_tables_of_every_size() {
    for len in [1, 15, 16, 17, 33, 63, 64, 65, 200] {
        let words = Vec::from_iter((0..len as u32 + 3).map(|i| i * i + 7));
        let pairs = Vec::from_iter(words.iter().map(|&word| (word, -(word as f32))));
        let (words, pairs, exact) = (&words[..], &pairs[..], &words[..len]);
        agree!(
            patterns(len),
            |i: usize| exact[i],
            |i: usize| (words[i + 1], words[3 + i - 1], pairs[i + 3].1, pairs[i]),
            |i: usize| if i >= 2 { exact[i - 2] } else { 0 },
            |i: usize| {
                let near = &words[i..i + 4];
                near[0] ^ near[3]
            },
            |i: usize| {
                let mut sum = 0;
                for k in 0..5 {
                    if i + k < len {
                        sum += exact[i + k];
                    }
                }
                sum
            },
        );
    }
}

#[test]
fn the_last_of_consecutive_indices_is_checked() {
    let table = Vector::filled(40, 1_i32);
    let read = |shift: usize| generate(32, kernel!(|i: usize| table[i + shift])).sum();
    assert_eq!(read(8).unwrap(), 32);
    assert_error(read(9), ErrorKind::Fault, &["index 40", "length 40"]);

    let grid = Matrix::filled((2, 40), 1_i32);
    let read = |shift: usize| generate(32, kernel!(|i: usize| grid[(0, i + shift)])).sum();
    assert_eq!(read(8).unwrap(), 32);
    assert_error(read(9), ErrorKind::Fault, &["column 40", "40 columns"]);
}

#[test]
fn an_index_that_lanes_share_is_checked() {
    let table = Vector::filled(40, 1_i32);
    let in_slices = |k: usize| generate(32, kernel!(|i: usize| table[i..i + 4][k])).sum();
    assert_eq!(in_slices(3).unwrap(), 32);
    assert_error(in_slices(4), ErrorKind::Fault, &["index 4", "length 4"]);

    let in_arrays = |k: usize| generate(32, kernel!(|i: usize| [0, 1, i][i / 16 + k])).sum();
    assert_eq!(in_arrays(1).unwrap(), 16 + (16..32).sum::<usize>());
    assert_error(in_arrays(2), ErrorKind::Fault, &["index 3", "length 3"]);
}

#[test]
fn records_are_taken_apart_and_put_together() {
    macro_rules! check {
        ($($ty:ty, $len:literal;)*) => {$(
            let record = |i: usize| std::array::from_fn(|field| (i * $len + field) as $ty);
            let records: Vec<[$ty; $len]> = (0..37).map(record).collect();
            let turned = run(&records, kernel!(|record: [$ty; $len]| {
                let mut turned = record;
                for field in 0..$len {
                    turned[(field + 1) % $len] = record[field];
                }
                turned
            }));
            for (mut record, turned) in records.into_iter().zip(turned) {
                record.rotate_right(1);
                assert_eq!(record, turned);
            }
        )*};
    }
    check!(u32, 2; u32, 3; u32, 8; u32, 9; u64, 2; u64, 3; u64, 7;);
}
