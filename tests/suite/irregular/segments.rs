//! Reductions and scans of segments, runs of keys, and `expand`.

use skel::ErrorKind;
use skel::prelude::*;

use super::{assert_fault_here, in_runs, most_items, numbers};
use crate::affine::{Affine, affines, compose, composition};
use crate::dice::{Dice, cases};
use crate::support::{assert_error, assert_same_bits, floats, large};

/// The offsets of short, long and empty segments, from 0 on.
fn offsets(dice: &mut Dice) -> Vec<u32> {
    let (kind, most) = (dice.below(4), dice.len(most_items()));
    let mut offsets = vec![0];
    while offsets.len() + *offsets.last().unwrap() as usize <= most {
        let len = match (kind, dice.below(40)) {
            (0, _) | (1, 0) => [0, 255, 256, 257, 512, 513, 3000, most][dice.below(8)],
            (2, 0) => dice.below(600),
            (2, _) => 0,
            _ => dice.below(9),
        };
        offsets.push(offsets.last().unwrap() + len as u32);
    }
    offsets
}

fn segments<'a, T>(items: &'a [T], offsets: &'a [u32]) -> impl Iterator<Item = &'a [T]> {
    offsets
        .windows(2)
        .map(|ends| &items[ends[0] as usize..ends[1] as usize])
}

#[test]
fn segments_keep_their_order() -> skel::Result<()> {
    const START: Affine = (3, 1);
    for mut dice in cases(1903, 24) {
        let mut offsets = offsets(&mut dice);
        let items = affines(*offsets.last().unwrap() as usize);
        let running = segments(&items, &offsets).flat_map(|segment| {
            segment.iter().scan(START, |total, &item| {
                *total = compose(*total, item);
                Some(*total)
            })
        });
        let scanned = view(&items).scan_segments(view(&offsets), START, composition());
        assert!(
            scanned.collect_vec()?.into_iter().eq(running),
            "{} items",
            items.len()
        );

        // A reduction need not take all items.
        offsets.drain(..dice.below(offsets.len().min(3)));
        offsets.truncate(offsets.len() - dice.below(offsets.len().min(3)));
        let totals =
            segments(&items, &offsets).map(|segment| segment.iter().copied().fold(START, compose));
        let reduced = view(&items).reduce_segments(view(&offsets), START, composition());
        assert!(
            reduced.collect_vec()?.into_iter().eq(totals),
            "{} items",
            items.len()
        );
    }
    Ok(())
}

pub(super) fn doubled_sums(x: &[f32], offsets: &[u32]) -> skel::Result<Vec<f32>> {
    view(x)
        .map(kernel!(|x: f32| 2.0 * x))
        .sum_segments(view(offsets))
        .collect_vec()
}

#[test]
fn float_sums_are_grouped_in_runs() -> skel::Result<()> {
    let one_long = vec![0, 3, 3, large() as u32 + 3];
    for offsets in cases(1904, 8)
        .map(|mut dice| offsets(&mut dice))
        .chain([one_long])
    {
        let x = floats(*offsets.last().unwrap() as usize, 4);
        let expected =
            Vec::from_iter(segments(&x, &offsets).map(|segment| 2.0 * in_runs(0.0, segment)));
        assert_same_bits(&doubled_sums(&x, &offsets)?, &expected, x.len());
    }
    Ok(())
}

#[test]
fn large_items_scan() -> skel::Result<()> {
    let (items, offsets) = (
        Vec::from_iter((0..700).map(|item| [item; 10])),
        [0_u16, 2, 2, 650, 700],
    );
    let first_and_last = kernel!(|mut a: [u32; 10], b: [u32; 10]| {
        (a[0], a[9]) = (a[0].min(b[0]), b[9]);
        a
    });
    let scanned = view(&items)
        .scan_segments(view(&offsets), [999; 10], first_and_last)
        .collect_vec()?;
    let start = |item| {
        offsets
            .into_iter()
            .map(u32::from)
            .filter(|&start| start <= item)
            .max()
            .unwrap()
    };
    assert!(
        scanned
            .iter()
            .map(|it| (it[0], it[9]))
            .eq((0..700).map(|item| (start(item), item)))
    );
    Ok(())
}

#[test]
fn wrong_offsets_are_faults_at_the_call() {
    let (x, mut many) = (affines(5), vec![0_u32; 5000]);
    many[4321] = 2;
    let reduced = |offsets| view(&x).reduce_segments(view::<u32>(offsets), (1, 0), composition());
    let scanned = |offsets| view(&x).scan_segments(view::<u32>(offsets), (1, 0), composition());
    assert_fault_here!(reduced(&[0, 4, 3, 5]).collect_vec(), "fall from 4 to 3");
    assert_fault_here!(reduced(&many).collect_vec(), "fall from 2 to 0");
    assert_fault_here!(
        reduced(&[0, 6]).collect_vec(),
        "offset 6 is beyond the 5 items"
    );
    assert_fault_here!(
        reduced(&[0, !0, 5]).collect_vec(),
        "offset 4294967295 is beyond"
    );
    assert_fault_here!(reduced(&[9]).collect_vec(), "offset 9 is beyond");
    assert_fault_here!(
        scanned(&[1, 5]).collect_vec(),
        "from 0 to 5, but end or begin with 1"
    );
    assert_fault_here!(
        scanned(&[0, 4]).collect_vec(),
        "from 0 to 5, but end or begin with 4"
    );
    assert_error(
        reduced(&[]).collect_vec(),
        ErrorKind::Shape,
        &["no offsets"],
    );
}

#[test]
fn runs_of_equal_keys_join() -> skel::Result<()> {
    for mut dice in cases(1905, 10) {
        let len = dice.len(most_items());
        let keys = numbers(&mut dice, len, 5).into_iter().map(|key| key as u8);
        let pairs = Vec::from_iter(keys.zip(affines(len)));
        let joined = |run: &[(u8, Affine)]| {
            (
                run[0].0,
                run.iter().map(|pair| pair.1).reduce(compose).unwrap(),
            )
        };
        let expected = pairs.chunk_by(|a, b| a.0 == b.0).map(joined);
        assert!(
            view(&pairs)
                .reduce_runs(composition())
                .collect_vec()?
                .into_iter()
                .eq(expected),
            "{len} items"
        );
    }
    Ok(())
}

#[test]
fn items_expand_in_order() {
    let (count, item) = (
        kernel!(|x: (u32, usize)| x.1),
        kernel!(|x: (u32, usize), k: usize| (x.0, k as u32)),
    );
    let expanded = |items: &[(u32, usize)]| view(items).expand(&count, &item).collect_vec();
    for mut dice in cases(1906, 12) {
        let offsets = offsets(&mut dice);
        let items =
            Vec::from_iter((0..).zip(offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize)));
        let expected = items
            .iter()
            .flat_map(|&(x, count)| (0..count as u32).map(move |k| (x, k)));
        assert!(
            expanded(&items).unwrap().into_iter().eq(expected),
            "{} items",
            items.len()
        );
    }
    assert_error(
        expanded(&[(0, usize::MAX), (1, 7)]),
        ErrorKind::OutOfMemory,
        &[],
    );
}
