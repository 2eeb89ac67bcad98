//! What `#[derive(Element)]` asks of a field. Through these functions, a type that is no element
//! gives one error, and not another for each supertrait.

use skel_runtime::ir::Type;

use super::Element;
use crate::lanes::Leaves;

pub const fn field_type<T: Element>() -> &'static Type {
    T::TYPE
}

pub const fn field_sample<T: Element>() -> T {
    T::SKEL_SAMPLE
}

/// # Safety
/// As [`Element::leaves`].
#[inline(always)]
pub unsafe fn field_leaves<T: Element, V: Leaves>(visitor: &V, offset: usize) {
    // SAFETY: the contract is the same.
    unsafe { T::leaves(visitor, offset) }
}
