//! Storage and operands for elements. The runtime knows only their layouts.

use skel_runtime::Error;
use skel_runtime::op::Operand;
use skel_runtime::storage::{Extent, ItemType, Storage};

use crate::Element;

#[inline(always)]
const fn item_type<T: Element>() -> ItemType {
    // SAFETY: an element describes its layout truthfully.
    const { unsafe { ItemType::new(T::TYPE, align_of::<T>()) } }
}

/// Storage that has no memory and no items yet.
#[inline]
pub fn vacant<T: Element>(extent: Extent) -> Storage {
    Storage::vacant(item_type::<T>(), extent)
}

/// Storage whose items give `error` until they are overwritten.
pub fn lost<T: Element>(extent: Extent, error: Error) -> Storage {
    Storage::lost(item_type::<T>(), extent, error)
}

pub fn from_vec<T: Element>(items: Vec<T>, extent: Extent) -> Storage {
    // SAFETY: the type is that of the items.
    unsafe { Storage::from_vec(item_type::<T>(), items, extent) }
}

/// # Safety
/// The items outlive the storage, and are writable if it is written.
#[inline]
pub unsafe fn borrow<T: Element>(items: *mut T, len: usize) -> Storage {
    // SAFETY: the type is that of the items, and the caller promises the rest.
    unsafe { Storage::borrow(item_type::<T>(), items.cast(), len) }
}

#[inline(always)]
pub fn operand<T: Element>(value: &T) -> Operand<'_> {
    Operand::Value(T::TYPE, std::ptr::from_ref(value).cast())
}
