//! Sorting and searching. The functions that take a closure are for scalar code, and take the same
//! steps as the macros' expansions do.

use std::cmp::Ordering;

use skel_runtime::fault::Site;

use super::Parted;
use super::items::swap;
use crate::kernel::Bounds;
use crate::{Element, kernel_fn};

#[kernel_fn]
pub fn is_sorted<T: Element>(items: &[T]) -> bool {
    (1..items.len()).all(|k| items[k - 1].skel_at_most(items[k]))
}

/// Shell's sort, whose indices are the same in all lanes. Equal items cannot be told apart.
#[kernel_fn]
pub fn sort<T: Element>(items: &mut [T]) {
    let mut gap = 1;
    while gap < items.len() / 9 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for end in gap..items.len() {
            for at in (gap..=end).rev().step_by(gap) {
                if !items[at].skel_below(items[at - gap]) {
                    break;
                }
                swap(items, at, at - gap);
            }
        }
        gap /= 3;
    }
}

#[kernel_fn]
pub fn binary_search<T: Element>(items: &[T], wanted: T) -> Result<usize, usize> {
    let end = items.partition_point(|item| item.skel_at_most(wanted));
    if end > 0 && items[end - 1].skel_is(wanted) {
        Ok(end - 1)
    } else {
        Err(end)
    }
}

#[inline(always)]
pub(super) fn insertion_sort<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    for end in 1..items.len() {
        for at in (0..end).rev() {
            if compare(&items[at + 1], &items[at]) != Ordering::Less {
                break;
            }
            items.swap(at, at + 1);
        }
    }
}

#[inline(always)]
pub(super) fn part_at<T>(items: &mut [T], index: usize, site: Site) -> Parted<'_, T> {
    index.check(items.len(), site);
    let (before, rest) = items.split_at_mut(index);
    let (item, after) = rest.split_at_mut(1);
    (before, &mut item[0], after)
}

#[inline(always)]
pub(super) fn bisect<'a, T>(items: &'a [T], mut holds: impl FnMut(&'a T) -> bool) -> usize {
    let (mut start, mut len) = (0, items.len());
    while len > 0 {
        let half = len / 2;
        if holds(&items[start + half]) {
            start += len - half;
        }
        len = half;
    }
    start
}

#[inline(always)]
pub(super) fn search_by<'a, T>(
    items: &'a [T],
    mut compare: impl FnMut(&'a T) -> Ordering,
) -> Result<usize, usize> {
    let end = bisect(items, |item| compare(item).is_le());
    match end > 0 && compare(&items[end - 1]).is_eq() {
        true => Ok(end - 1),
        false => Err(end),
    }
}
