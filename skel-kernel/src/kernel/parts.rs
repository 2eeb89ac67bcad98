//! Compares two values in ordinary memory, scalar by scalar.

use std::cell::Cell;
use std::cmp::Ordering;

use crate::Element;
use crate::element::{Variants, layout, rank};
use crate::lanes::{Leaves, Primitive, Simd};

/// With `BITS`, floats are compared as the integers that they are made of.
struct Compare<const BITS: bool> {
    sides: [*const u8; 2],
    order: Cell<Option<Ordering>>,
}

impl<const BITS: bool> Compare<BITS> {
    #[inline(always)]
    fn of<T: Element>(a: &T, b: &T) -> Option<Ordering> {
        let compare = Self {
            sides: [std::ptr::from_ref(a).cast(), std::ptr::from_ref(b).cast()],
            order: Cell::new(Some(Ordering::Equal)),
        };
        // SAFETY: both values lie at offset 0 of their pointers.
        unsafe { T::leaves(&compare, 0) };
        compare.order.get()
    }

    /// # Safety
    /// Both values have a `P` here.
    #[inline(always)]
    unsafe fn scalars<P: Primitive>(&self, offset: usize) {
        // SAFETY: by the caller's promise.
        let (a, b): (P, P) = unsafe {
            (
                *self.sides[0].add(offset).cast(),
                *self.sides[1].add(offset).cast(),
            )
        };
        if self.order.get() == Some(Ordering::Equal) && !P::equal(a, b) {
            let greater = P::less(b, a).then_some(Ordering::Greater);
            self.order
                .set(P::less(a, b).then_some(Ordering::Less).or(greater));
        }
    }
}

impl<const BITS: bool> Leaves for Compare<BITS> {
    #[inline(always)]
    unsafe fn leaf<P: Simd>(&self, offset: usize) {
        // SAFETY: both values have a `P` here, and a scalar has no padding.
        unsafe {
            match BITS {
                true => self.scalars::<P::Bits>(offset),
                false => self.scalars::<P>(offset),
            }
        }
    }

    #[inline(always)]
    unsafe fn variants<E: Variants>(&self, offset: usize) {
        let (Some(layout), Some(Ordering::Equal)) = (const { layout::<E>() }, self.order.get())
        else {
            return;
        };
        // SAFETY: both values have an `E` here, and only the fields of a common variant are read.
        unsafe {
            let [a, b] = self.sides.map(|side| layout.variant(side.add(offset)));
            match a == b {
                true => E::payload(self, offset, a),
                false => self.order.set(Some(rank::<E>(a).cmp(&rank::<E>(b)))),
            }
        }
    }
}

/// What a derived `partial_cmp` gives.
#[inline(always)]
pub(crate) fn compare_parts<T: Element>(a: &T, b: &T) -> Option<Ordering> {
    Compare::<false>::of(a, b)
}

/// Whether all scalars have the same bits. Padding does not count.
#[inline(always)]
pub(crate) fn same_bits<T: Element>(a: &T, b: &T) -> bool {
    Compare::<true>::of(a, b) == Some(Ordering::Equal)
}
