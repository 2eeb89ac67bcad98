//! Reading, comparing and moving the items of slices.

// These functions are what std's methods mean, so they cannot call those.
#![allow(
    clippy::needless_range_loop,
    clippy::manual_memcpy,
    clippy::manual_slice_fill,
    clippy::manual_contains
)]

use crate::{Element, kernel_fn};

#[kernel_fn]
pub fn is_empty<T>(items: &[T]) -> bool {
    0 == items.len()
}

#[kernel_fn]
pub fn get<T: Copy>(items: &[T], index: usize) -> Option<T> {
    if index < items.len() {
        Some(items[index])
    } else {
        None
    }
}

#[kernel_fn]
pub fn first<T: Copy>(items: &[T]) -> Option<T> {
    get(items, 0)
}

#[kernel_fn]
pub fn last<T: Copy>(items: &[T]) -> Option<T> {
    get(items, items.len().wrapping_sub(1))
}

#[kernel_fn]
pub fn first_chunk<T: Copy, const N: usize>(items: &[T]) -> Option<[T; N]> {
    (items.len() >= N).then(|| std::array::from_fn(|k| items[k]))
}

#[kernel_fn]
pub fn last_chunk<T: Copy, const N: usize>(items: &[T]) -> Option<[T; N]> {
    first_chunk(&items[items.len().saturating_sub(N)..])
}

#[kernel_fn]
#[allow(clippy::result_unit_err)]
pub fn to_array<T: Copy, const N: usize>(items: &[T]) -> Result<[T; N], ()> {
    if items.len() == N {
        Ok(std::array::from_fn(|k| items[k]))
    } else {
        Err(())
    }
}

#[kernel_fn]
pub fn contains<T: Element>(items: &[T], wanted: T) -> bool {
    items.iter().any(|item| item.skel_is(wanted))
}

#[kernel_fn]
pub fn equal<T: Element>(a: &[T], b: &[T]) -> bool {
    a.len() == b.len() && starts_with(a, b)
}

#[kernel_fn]
pub fn starts_with<T: Element>(items: &[T], start: &[T]) -> bool {
    items.len() >= start.len() && (0..start.len()).all(|k| items[k].skel_is(start[k]))
}

#[kernel_fn]
pub fn ends_with<T: Element>(items: &[T], end: &[T]) -> bool {
    starts_with(&items[items.len().saturating_sub(end.len())..], end)
}

#[kernel_fn]
#[track_caller]
pub fn swap<T: Copy>(items: &mut [T], a: usize, b: usize) {
    let pair = (items[a], items[b]);
    (items[b], items[a]) = pair;
}

#[kernel_fn]
pub fn reverse<T: Copy>(items: &mut [T]) {
    let len = items.len();
    for k in 0..len / 2 {
        swap(items, k, len - 1 - k);
    }
}

#[kernel_fn]
pub fn fill<T: Copy>(items: &mut [T], item: T) {
    for k in 0..items.len() {
        items[k] = item;
    }
}

#[kernel_fn]
#[track_caller]
pub fn rotate_left<T: Copy>(items: &mut [T], count: usize) {
    reverse(&mut items[..count]);
    reverse(&mut items[count..]);
    reverse(items);
}

#[kernel_fn]
#[track_caller]
pub fn rotate_right<T: Copy>(items: &mut [T], count: usize) {
    reverse(items);
    reverse(&mut items[..count]);
    reverse(&mut items[count..]);
}

#[kernel_fn]
#[track_caller]
pub fn copy_from<T: Copy>(items: &mut [T], from: &[T]) {
    assert!(
        items.len() == from.len(),
        "a copy of {} items into {}",
        from.len(),
        items.len()
    );
    for k in 0..items.len() {
        items[k] = from[k];
    }
}

#[kernel_fn]
#[track_caller]
pub fn swap_with<T: Copy>(items: &mut [T], other: &mut [T]) {
    assert!(
        items.len() == other.len(),
        "a swap of {} items with {}",
        items.len(),
        other.len()
    );
    for k in 0..items.len() {
        std::mem::swap(&mut items[k], &mut other[k]);
    }
}

#[kernel_fn]
pub fn is_ascii(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| *byte < 0x80)
}

#[kernel_fn]
pub fn eq_ignore_ascii_case(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && (0..a.len()).all(|k| a[k].eq_ignore_ascii_case(&b[k]))
}

#[kernel_fn]
pub fn trim_ascii<const START: bool, const END: bool>(bytes: &[u8]) -> &[u8] {
    let start = bytes
        .iter()
        .take_while(|byte| START && byte.is_ascii_whitespace())
        .count();
    let after = bytes[start..]
        .iter()
        .rev()
        .take_while(|byte| END && byte.is_ascii_whitespace())
        .count();
    &bytes[start..bytes.len() - after]
}

#[kernel_fn]
pub fn make_ascii_uppercase(bytes: &mut [u8]) {
    bytes
        .iter_mut()
        .for_each(|byte| byte.make_ascii_uppercase());
}

#[kernel_fn]
pub fn make_ascii_lowercase(bytes: &mut [u8]) {
    bytes
        .iter_mut()
        .for_each(|byte| byte.make_ascii_lowercase());
}

#[kernel_fn]
pub fn holds<T>(_: &[T], _: usize) -> bool {
    true
}

#[kernel_fn]
pub fn nth<T: Copy>(items: &[T], number: usize) -> T {
    items[number]
}

#[kernel_fn]
pub fn mapped<T, U, const N: usize>(_: &[T], results: [U; N]) -> [U; N] {
    results
}
