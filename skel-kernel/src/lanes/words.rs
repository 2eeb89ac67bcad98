//! Places inside an enum that has fields.
//!
//! Its variants overlap, so lanes keep it as a run of words, all of one size. A scalar of a field is
//! some bits of one word. In ordinary memory the bytes that a variant does not use hold nothing, so
//! a value is first made [`canonical`].

use std::marker::PhantomData;

use skel_runtime::ir::Scalar;

use super::arch::convert;
use super::value::leaf_at;
use super::{Address, Lanes, Leaves, Mask, Primitive, Simd};
use crate::Element;
use crate::element::{Variants, layout};

/// Calls a generic method with the unsigned integer of so many bytes.
macro_rules! by_size {
    ($size:expr, $ty:ident => $call:expr) => {
        if const { $size == 1 } {
            type $ty = u8;
            $call
        } else if const { $size == 2 } {
            type $ty = u16;
            $call
        } else if const { $size == 4 } {
            type $ty = u32;
            $call
        } else {
            type $ty = u64;
            $call
        }
    };
}
pub(super) use by_size;

const fn word<E: Element>() -> usize {
    match layout::<E>() {
        Some(layout) => layout.word(),
        None => 1,
    }
}

/// Visits each word of an enum that lies at `offset`.
#[inline(always)]
pub(super) unsafe fn each_word<E: Element>(visitor: &(impl Leaves + ?Sized), offset: usize) {
    let size = const { word::<E>() };
    for number in 0..size_of::<E>() / size {
        by_size!(word::<E>(), W => visitor.leaf::<W>(offset + number * size));
    }
}

/// Copies an enum, with zeros for the bytes that its variant does not use.
#[inline(always)]
pub(crate) unsafe fn canonical<E: Variants>(from: *const E, to: *mut E) {
    struct Used(*const u8, *mut u8);
    impl Leaves for Used {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            *self.1.add(offset).cast::<P>() = *self.0.add(offset).cast();
        }

        #[inline(always)]
        unsafe fn variants<E: Variants>(&self, offset: usize) {
            let Some(layout) = (const { layout::<E>() }) else {
                return;
            };
            let (variant, tag) = (
                layout.variant(self.0.add(offset)),
                offset + layout.tag.offset,
            );
            if layout.is_tagged(variant) {
                (self.1.add(tag)).copy_from_nonoverlapping(self.0.add(tag), layout.tag.size());
            }
            E::payload(self, offset, variant);
        }
    }
    to.write_bytes(0, 1);
    Used(from.cast(), to.cast()).variants::<E>(0);
}

/// An offset within an enum: a `usize` if all lanes agree on it.
pub trait Offset: Copy {
    const SAME: bool;

    unsafe fn plus(self, bytes: usize) -> Self;
    unsafe fn each(self) -> Lanes<u64>;
    unsafe fn only(self, mask: Mask) -> Self;

    /// The word that holds this byte, and how many bits lie below the byte.
    unsafe fn locate<W: Simd>(self, base: impl Address) -> (impl Address, Lanes<W>);
}

impl Offset for usize {
    const SAME: bool = true;

    #[inline(always)]
    unsafe fn plus(self, bytes: usize) -> Self {
        self.wrapping_add(bytes)
    }

    #[inline(always)]
    unsafe fn each(self) -> Lanes<u64> {
        u64::splat(self as u64)
    }

    #[inline(always)]
    unsafe fn only(self, _: Mask) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn locate<W: Simd>(self, base: impl Address) -> (impl Address, Lanes<W>) {
        let rest = self % size_of::<W>();
        (
            base.advance(self - rest),
            W::splat(W::from_u64(8 * rest as u64)),
        )
    }
}

impl Offset for Lanes<u64> {
    const SAME: bool = false;

    #[inline(always)]
    unsafe fn plus(self, bytes: usize) -> Self {
        u64::add_lanes(self, bytes.each())
    }

    #[inline(always)]
    unsafe fn each(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn only(self, mask: Mask) -> Self {
        u64::select(mask, self, u64::splat(0))
    }

    #[inline(always)]
    unsafe fn locate<W: Simd>(self, base: impl Address) -> (impl Address, Lanes<W>) {
        let rest = u64::and_lanes(self, (size_of::<W>() - 1).each());
        let word = base.spread(u64::sub_lanes(self, rest), size_of::<W>());
        (word, convert(u64::shl_lanes(rest, u64::splat(3))))
    }
}

/// A place in the enum `E` that lies at `base`.
#[derive(Clone, Copy)]
pub struct Words<A, E, O = usize> {
    base: A,
    offset: O,
    layout: PhantomData<E>,
}

impl<A: Address, E: Element, O: Offset> Words<A, E, O> {
    #[inline(always)]
    pub(super) fn new(base: A, offset: O) -> Self {
        let layout = PhantomData;
        Self {
            base,
            offset,
            layout,
        }
    }

    /// The scalar here, in the low bits of a word.
    #[inline(always)]
    unsafe fn read<W: Simd + Element, P>(self) -> Lanes<W> {
        let (word, shift) = self.offset.locate::<W>(self.base);
        if const { size_of::<P>() >= size_of::<W>() } {
            return word.load();
        }
        W::and_lanes(W::shr_lanes(word.load(), shift), ones::<W, P>())
    }

    #[inline(always)]
    unsafe fn write<W: Simd + Element, P: Simd>(self, value: Lanes<P>, mask: Mask) {
        let (word, shift) = self.offset.locate::<W>(self.base);
        let mut bits = convert::<P::Bits, W>(value.cast());
        if const { size_of::<P>() < size_of::<W>() } {
            let others = W::and_lanes(
                word.load(),
                W::not_lanes(W::shl_lanes(ones::<W, P>(), shift)),
            );
            bits = W::or_lanes(others, W::shl_lanes(bits, shift));
        }
        word.store(bits, mask);
    }
}

/// The bits of a word that a `P` at its start has.
#[inline(always)]
unsafe fn ones<W: Simd, P>() -> Lanes<W> {
    W::splat(W::from_u64(u64::MAX >> (64 - 8 * size_of::<P>())))
}

impl<A: Address, E: Element, O: Offset> Address for Words<A, E, O> {
    const SAME: bool = A::SAME && O::SAME;
    type Spread = Words<A, E, Lanes<u64>>;

    in_words!();

    #[inline(always)]
    unsafe fn advance(self, offset: usize) -> Self {
        Self::new(self.base, self.offset.plus(offset))
    }

    #[inline(always)]
    unsafe fn spread(self, offsets: Lanes<u64>, _: usize) -> Self::Spread {
        Words::new(self.base, u64::add_lanes(self.offset.each(), offsets))
    }

    #[inline(always)]
    unsafe fn only(self, mask: Mask) -> Self {
        Self::new(self.base.only(mask), self.offset.only(mask))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        struct Extract<A, E, O>(Words<A, E, O>, *mut u8);
        impl<A: Address, E: Element, O: Offset> Leaves for Extract<A, E, O> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let place = self.0.advance(offset);
                let mut bits =
                    by_size!(word::<E>(), W => convert::<W, P::Bits>(place.read::<W, P>()));
                // An idle lane may hold another variant.
                if const { matches!(P::SCALAR, Some(Scalar::Bool)) } {
                    bits = Simd::and_lanes(bits, Simd::splat(Primitive::from_u64(1)));
                }
                *leaf_at(self.1, offset) = bits;
            }
        }
        let mut value = Lanes::uninit();
        T::leaves(&Extract(self, value.bytes()), 0);
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store<T: Element>(self, mut value: Lanes<T>, mask: Mask) {
        struct Insert<A, E, O>(Words<A, E, O>, *mut u8, Mask);
        impl<A: Address, E: Element, O: Offset> Leaves for Insert<A, E, O> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let (place, leaf) = (self.0.advance(offset), *leaf_at::<P>(self.1, offset));
                by_size!(word::<E>(), W => place.write::<W, P>(leaf, self.2));
            }
        }
        T::leaves(&Insert(self, value.bytes(), mask), 0);
    }

    #[inline(always)]
    unsafe fn holds<U: Simd + Element>(self, value: u64) -> Mask {
        by_size!(word::<E>(), W => W::eq_lanes(self.read::<W, U>(), W::splat(value as W)))
    }
}

/// The items of [`Address`] for a place in a variable of lane code.
macro_rules! in_words {
    () => {
        type Payload<Inner: Element> = super::words::Words<Self, Inner>;

        #[inline(always)]
        unsafe fn payload<Inner: Element>(self) -> Self::Payload<Inner> {
            super::words::Words::new(self, 0)
        }
    };
}
pub(super) use in_words;
