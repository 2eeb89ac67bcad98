//! A chain's CPU code.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_runtime::plan::Mode;

/// Computes a chain's items on the CPU.
///
/// The `unsafe` methods share a contract: the operands' footprints are current
/// on the host, the CPU supports the mode, the items asked for are within the extent,
/// and `Bound` comes from `self` and does not outlive it.
pub trait Evaluate: Sync + Sized {
    /// An element, or any other argument of a kernel.
    type Item;
    /// Addresses and captures, read once for a range of items. What it owns must stay
    /// the same while it is used, so anything that grows lies in a `Box`.
    type Bound;
    /// Whether, after the earlier passes, the items lie side by side in the chain's one operand.
    const STORED: bool;
    /// Whether a stencil makes interior items cheaper than others.
    const HAS_EDGES: bool;
    /// Whether a gang down a column costs less than one along a row.
    const HAS_COLUMNS: bool;
    /// The offset of a `usize` in each item that is the item's own number, as after `enumerate`.
    const NUMBER_AT: Option<usize>;

    /// Where item 0 lies on the host, if the items are [stored](Self::STORED).
    fn address(&self) -> Option<*const Self::Item>;

    /// # Safety
    /// The trait's contract holds.
    unsafe fn bind(&self, mode: Mode) -> Self::Bound;

    /// Says that all these items, and no others, will be asked for until the next such call. The
    /// chain may then compute them early, in an order that suits it.
    fn expect(&self, bound: &Self::Bound, items: Range<usize>);

    /// Any item may be taken as not `INTERIOR`, but then a loop over a stencil is not vectorised.
    ///
    /// # Safety
    /// The trait's contract holds. An `INTERIOR` item lies in a run that [`Self::interior_until`]
    /// has given.
    unsafe fn one<const INTERIOR: bool>(&self, bound: &Self::Bound, item: usize) -> Self::Item;

    /// The end of the run of items that begins at `start` and is known to be interior.
    fn interior_until(&self, bound: &Self::Bound, start: usize) -> usize;

    /// Any gang may be taken as not `INTERIOR`, but that is slow if the chain has edges.
    /// [`any_gang`] makes the choice.
    ///
    /// # Safety
    /// The contracts of the trait and of lane code hold. An `INTERIOR` gang is full, and lies in
    /// a run that [`Self::interior_until`] has given.
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        bound: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item>;

    /// Lane code that gives these rows' items in one column, if it [has
    /// columns](Self::HAS_COLUMNS).
    ///
    /// # Safety
    /// The contracts of the trait and of lane code hold, also when the result is called.
    unsafe fn columns(
        &self,
        bound: &Self::Bound,
        rows: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>>;
}

#[inline(always)]
pub(crate) fn no_columns<T>() -> Option<fn(usize) -> Lanes<T>> {
    None
}

/// Where a [stored](Evaluate::STORED) chain has item 0.
#[inline(always)]
pub(crate) fn stored_at<S: Evaluate>(source: &S) -> *const S::Item {
    source.address().expect("the items are stored")
}

/// The items of a gang, for a caller that has no loop of its own for interior ones.
///
/// # Safety
/// The contracts of [`Evaluate`] and of lane code hold.
#[inline(always)]
pub(crate) unsafe fn any_gang<S: Evaluate>(
    source: &S,
    bound: &S::Bound,
    gang: Gang,
) -> Lanes<S::Item> {
    // SAFETY: the caller's promise is passed on, and the gang is interior where it is said to be.
    unsafe {
        if const { S::HAS_EDGES }
            && gang.count == LANES
            && gang.start + LANES <= source.interior_until(bound, gang.start)
        {
            return source.lanes::<true>(bound, gang);
        }
        source.lanes::<false>(bound, gang)
    }
}

/// The items of a gang, computed by scalar code.
///
/// # Safety
/// The contracts of [`Evaluate`] and of lane code hold.
#[inline(always)]
pub(crate) unsafe fn one_by_one<S: Evaluate<Item: Element>>(
    source: &S,
    bound: &S::Bound,
    gang: Gang,
) -> Lanes<S::Item> {
    let mut values = MaybeUninit::<[S::Item; LANES]>::uninit();
    let values = values.as_mut_ptr().cast::<S::Item>();
    // SAFETY: the caller's promise is passed on, and only the items that are written are read.
    unsafe {
        for lane in 0..gang.count {
            values
                .add(lane)
                .write(source.one::<false>(bound, gang.start + lane));
        }
        Lanes::read(values, Gang { start: 0, ..gang })
    }
}
