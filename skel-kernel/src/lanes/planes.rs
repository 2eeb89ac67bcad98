//! An array of elements stored scalar by scalar, so that any sixteen neighbours load as vectors.
//!
//! Of `len` elements, the scalars at byte `n` lie side by side from byte `n * len`.

use std::mem::MaybeUninit;

use super::value::leaf_at;
use super::words::{canonical, each_word};
use super::{Lanes, Leaves, Simd};
use crate::Element;
use crate::element::Variants;

/// Memory for `len` elements.
#[derive(Clone, Copy)]
pub struct Planes<T> {
    pub memory: *mut T,
    pub len: usize,
}

impl<T: Element> Planes<T> {
    #[inline(always)]
    unsafe fn scalar<P>(self, offset: usize, index: usize) -> *mut P {
        (self.memory.byte_add(offset * self.len).cast::<P>()).add(index)
    }

    /// Copies an element to place `index`. This is not lane code.
    #[inline(always)]
    pub unsafe fn set(self, index: usize, element: *const T) {
        struct Set<T>(Planes<T>, usize, *const T);
        impl<T: Element> Leaves for Set<T> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                *self.0.scalar::<P>(offset, self.1) = *self.2.byte_add(offset).cast();
            }

            #[inline(always)]
            unsafe fn variants<E: Variants>(&self, offset: usize) {
                let mut whole = MaybeUninit::<E>::uninit();
                canonical(self.2.byte_add(offset).cast(), whole.as_mut_ptr());
                let (memory, len) = (
                    self.0.memory.byte_add(offset * self.0.len).cast(),
                    self.0.len,
                );
                each_word::<E>(&Set(Planes { memory, len }, self.1, whole.as_ptr()), 0);
            }
        }
        T::leaves(&Set(self, index, element), 0);
    }

    /// The sixteen elements from `start` on.
    #[inline(always)]
    pub unsafe fn read(self, start: usize) -> Lanes<T> {
        struct Read<T>(Planes<T>, usize, *mut u8);
        impl<T: Element> Leaves for Read<T> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                *leaf_at::<P>(self.2, offset) = *self.0.scalar::<P>(offset, self.1).cast();
            }
        }
        let mut lanes = Lanes::uninit();
        T::leaves(&Read(self, start, lanes.bytes()), 0);
        lanes
    }
}
