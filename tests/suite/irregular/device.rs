//! Irregular data in small blocks, and within a budget.

use std::num::NonZeroUsize;

use skel::prelude::*;

use super::keys::sums;
use super::segments::doubled_sums;
use super::sorts::check_both;
use crate::support::{assert_same_bits, floats, small_device};

/// Sums of even and of long segments, and of few and of many bins.
fn all_sums(len: usize) -> skel::Result<Vec<f32>> {
    let (x, end) = (floats(len, 6), len as u32);
    let offsets = Vec::from_iter((0..end / 2).step_by(3).chain([end - 700, end]));
    let keys = |bins: usize| {
        Vec::from_iter((0..len).map(|item| if item % 3 == 0 { 5 } else { item * 7919 % bins }))
    };
    Ok([
        doubled_sums(&x, &offsets)?,
        sums(&keys(40), &x, 40)?,
        sums(&keys(len), &x, len)?,
    ]
    .concat())
}

fn check(len: usize) -> skel::Result<()> {
    check_both((0..len).map(|item| item * 2_654_435_761 % 30_011))?;
    let expected = "sequential".parse::<Backend>()?.install(|| all_sums(len))?;
    assert_same_bits(&all_sums(len)?, &expected, len);
    Ok(())
}

#[test]
#[ignore = "skipped: needs a device"]
fn blocks_of_a_few_threads_give_the_same_bits() -> skel::Result<()> {
    skel::limit_threads_per_block(NonZeroUsize::new(7).unwrap(), || check(4000))
}

#[test]
#[ignore = "skipped: needs a device"]
fn items_beyond_the_budget_stream_through_the_device() -> skel::Result<()> {
    let (backend, _turn) = small_device();
    let (outcome, report) = skel::profile(|| backend.install(|| check(150_000)));
    // Each of the two sorts has seven levels, and uploads its items for each.
    assert!(report.bytes_to_device() > 2 * 7 * 8 * 150_000, "{report}");
    outcome
}
