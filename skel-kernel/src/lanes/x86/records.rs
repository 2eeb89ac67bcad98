//! Sixteen consecutive structs, tuples or arrays, taken apart and put together by shuffles.
//!
//! Records of a few 64-bit scalars are transposed as they are. Any other is first a vector for
//! each of its 32-bit *words*, and a scalar is then a part of one word, or two words.

use std::mem::MaybeUninit;

use skel_runtime::ir::Type;

use super::avx512::permute::{self, FIELDS};
use super::cpu::has_avx512;
use super::either::convert;
use super::{Lanes, avx2, copied};
use crate::Element;
use crate::lanes::value::{is_made_of, leaf_at, scalar_bytes};
use crate::lanes::{Aligned, Leaves, Simd};

/// A kernel seldom uses all of a larger record, and then its scalars are better read one by one.
const LARGEST: usize = 128;

/// AVX-512 permutes each register with each other, which repays only for records of so few words.
const MOST_PERMUTED: usize = 4;

/// Whether a `T` is one scalar, and so has the layout of lanes.
const fn is_single<T: Element>() -> bool {
    is_made_of::<T>(size_of::<T>()) && size_of::<T>() <= 8
}

const fn is_wide<T: Element>() -> bool {
    is_made_of::<T>(8) && size_of::<T>() <= 8 * FIELDS
}

const fn has_words<T: Element>() -> bool {
    const fn is_plain(ty: &Type) -> bool {
        match ty {
            Type::Scalar(_) => ty.size() <= 8,
            Type::Enum(_) => false,
            Type::Array(item, _) => is_plain(item),
            Type::Record { fields, .. } => {
                let mut field = 0;
                while field < fields.len() && is_plain(fields[field].ty) {
                    field += 1;
                }
                field == fields.len()
            }
        }
    }
    let size = size_of::<T>();
    matches!(size, 2..=LARGEST) && (size < 16 || size.is_multiple_of(4)) && is_plain(T::TYPE)
}

/// An enum with fields counts as padding.
pub(super) const fn is_padded<T: Element>() -> bool {
    scalar_bytes(T::TYPE, &(1..=8)) < size_of::<T>()
}

const fn is_permuted<T>() -> bool {
    size_of::<T>().is_multiple_of(4) && size_of::<T>() <= 4 * MOST_PERMUTED
}

/// Space for the words of a record of two bytes or more.
type Words<T> = MaybeUninit<Aligned<[Lanes<T>; 2]>>;

/// [`copied`], for each scalar.
#[inline(always)]
unsafe fn copied_record<T: Element>(from: Lanes<T>) -> Lanes<T> {
    let mut to = Lanes::uninit();
    from.copy_into(&raw mut to, None);
    to
}

#[inline(always)]
unsafe fn from_words<T: Element>(words: *const Lanes<u32>) -> Lanes<T> {
    struct Extract(*const Lanes<u32>, *mut u8);
    impl Leaves for Extract {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            let (low, to) = (copied(*self.0.add(offset / 4)), self.1);
            if const { size_of::<P>() == 8 } {
                let high = u64::shl_lanes(convert(*self.0.add(offset / 4 + 1)), u64::splat(32));
                *leaf_at(to, offset) = u64::or_lanes(convert(low), high);
            } else if const { size_of::<P>() == 4 } {
                *leaf_at::<P>(to, offset) = copied(low.cast());
            } else {
                let bits = u32::shr_lanes(low, u32::splat(offset as u32 % 4 * 8));
                *leaf_at::<P::Bits>(to, offset) = convert(bits);
            }
        }
    }
    let mut lanes = Lanes::uninit();
    T::leaves(&Extract(words, lanes.bytes()), 0);
    lanes
}

/// Padding becomes zeros.
#[inline(always)]
unsafe fn to_words<T: Element>(mut lanes: Lanes<T>) -> Words<T> {
    struct Insert(*mut u8, *mut Lanes<u32>);
    impl Leaves for Insert {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            let (leaf, word) = (
                copied(*leaf_at::<P>(self.0, offset)),
                self.1.add(offset / 4),
            );
            let low = convert::<P::Bits, u32>(leaf.cast());
            if const { size_of::<P>() < 4 } {
                let bits = u32::shl_lanes(low, u32::splat(offset as u32 % 4 * 8));
                *word = u32::or_lanes(*word, bits);
            } else {
                *word = copied(low);
            }
            if const { size_of::<P>() == 8 } {
                *word.add(1) = convert(u64::shr_lanes(leaf.cast(), u64::splat(32)));
            }
        }
    }
    let mut words = Words::zeroed();
    T::leaves(&Insert(lanes.bytes(), words.as_mut_ptr().cast()), 0);
    words
}

/// Reads sixteen consecutive records, or declines.
#[inline(always)]
pub unsafe fn read_records<T: Element>(from: *const T) -> Option<Lanes<T>> {
    if const { is_single::<T>() } {
        Some(copied_record(from.cast::<Lanes<T>>().read()))
    } else if const { is_wide::<T>() } {
        if has_avx512() {
            let mut lanes = Lanes::<T>::uninit();
            permute::transpose::<T, 2, true>(from, lanes.bytes().cast());
            return Some(copied_record(lanes));
        }
        let mut lanes = Lanes::<T>::uninit();
        avx2::records::to_fields(from, lanes.bytes().cast());
        Some(copied_record(lanes))
    } else if const { has_words::<T>() } {
        if const { is_permuted::<T>() && !is_padded::<T>() } && has_avx512() {
            let mut words = Words::<T>::uninit();
            permute::transpose::<T, 1, true>(from, words.as_mut_ptr().cast());
            return Some(from_words(words.as_ptr().cast()));
        }
        let mut words = Words::<T>::uninit();
        if const { is_padded::<T>() } {
            avx2::words::to_words::<T, true>(from, words.as_mut_ptr().cast());
        } else {
            avx2::words::to_words::<T, false>(from, words.as_mut_ptr().cast());
        }
        Some(from_words(words.as_ptr().cast()))
    } else {
        None
    }
}

/// Writes sixteen consecutive records, or declines and returns `false`.
#[inline(always)]
pub unsafe fn write_records<T: Element>(lanes: Lanes<T>, to: *mut T) -> bool {
    if const { is_single::<T>() } {
        to.cast::<Lanes<T>>().write(copied_record(lanes));
    } else if const { is_wide::<T>() } {
        if has_avx512() {
            permute::transpose::<T, 2, false>(copied_record(lanes).bytes().cast(), to);
        } else {
            avx2::records::to_records(copied_record(lanes).bytes().cast(), to);
        }
    } else if const { has_words::<T>() } {
        if const { is_permuted::<T>() } && has_avx512() {
            permute::transpose::<T, 1, false>(to_words(lanes).as_ptr().cast(), to);
        } else {
            avx2::words::to_records(to_words(lanes).as_ptr().cast(), to);
        }
    } else {
        return false;
    }
    true
}
