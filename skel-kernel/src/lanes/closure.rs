//! A closure that a `#[kernel_fn]` takes, and a slice that one returns.

use super::{Address, Mask, Sequence, Simd, Slice, whole};
use crate::Element;

/// The lane code of a closure, by address. Several may change the same variables.
pub struct LaneClosure<F>(pub *mut F);

impl<F> Clone for LaneClosure<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for LaneClosure<F> {}

#[diagnostic::on_unimplemented(
    message = "a kernel can give a `#[kernel_fn]` only a closure that is written inside it",
    note = "write one that calls this, as in `|x| f(x)`"
)]
pub trait Applies<A, R>: Copy {
    /// Some lane is active.
    unsafe fn apply(self, arguments: A, mask: Mask) -> R;
}

#[diagnostic::do_not_recommend]
impl<F: FnMut(A, Mask) -> R, A, R> Applies<A, R> for LaneClosure<F> {
    #[inline(always)]
    unsafe fn apply(self, arguments: A, mask: Mask) -> R {
        (*self.0)(arguments, mask)
    }
}

/// Gives a closure its signature, and a place for attributes.
#[inline(always)]
pub fn lane_closure<A, R, F: FnMut(A, Mask) -> R>(closure: F) -> F {
    closure
}

/// The items, in the one form that a function's result has wherever among its argument's they lie.
#[inline(always)]
pub unsafe fn returned<T: Element, S: Sequence<T>>(
    items: S,
) -> Slice<T, <S::At as Address>::Spread> {
    let items = whole(items);
    items.run(u64::splat(0), items.len)
}
