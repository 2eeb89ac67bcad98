//! Reducing the items that a filter keeps, without storing them.
//!
//! Each item stays in its place, and a stand-in that changes no result replaces one that is dropped.

use skel_kernel::{Element, Kernel, kernel};

use crate::Skeleton;

/// A value, and whether it stands for any item.
pub(super) type Flagged<T> = (T, bool);

/// Whether a chain ends in a filter whose items are better flagged than stored.
pub(crate) const fn suits_flags<S: Skeleton>() -> bool {
    S::IS_FILTERED && skel_kernel::lanes::is_light::<S::Item>()
}

/// The chain's items, with `identity` for those that it drops.
pub(super) fn padded<T: Element>(
    chain: impl Skeleton<Item = T>,
    identity: T,
) -> impl Skeleton<Item = T> {
    chain.map_or(identity, kernel!(|item: T| item))
}

/// For an operator that has no known identity. `filler` is never given to it.
pub(super) fn flagged<T: Element>(
    chain: impl Skeleton<Item = T>,
    filler: T,
) -> impl Skeleton<Item = Flagged<T>> {
    chain.map_or((filler, false), kernel!(|item: T| (item, true)))
}

pub(super) fn over_flags<T: Element, K: Kernel<(T, T), Output = T>>(
    operator: K,
) -> impl Kernel<(Flagged<T>, Flagged<T>), Output = Flagged<T>> {
    kernel!(move |left: (T, bool), right: (T, bool)| {
        if left.1 & right.1 {
            (operator(left.0, right.0), true)
        } else if left.1 {
            left
        } else {
            right
        }
    })
}
