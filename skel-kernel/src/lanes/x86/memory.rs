//! Quicker ways to load and store what does not lie lane after lane. Each may decline.

use std::arch::x86_64::{__m256i, _mm_sfence, _mm256_stream_si256};

use super::avx512::permute::{self, FIELDS, WINDOW};
use super::cpu::has_avx512;
use super::either::convert;
use super::{Lanes, avx2, copied, register};
use crate::Element;
use crate::lanes::value::{is_made_of, leaf_at};
use crate::lanes::{LANES, Leaves, Simd};

/// The four 32-bit items at each lane's offset from `base`, transposed.
#[inline(always)]
pub unsafe fn gather_quads(base: *const u8, offsets: Lanes<u64>) -> [Lanes<f32>; 4] {
    let [a, b, c, d] = avx2::gather_quads(base, offsets);
    [copied(a), copied(b), copied(c), copied(d)]
}

/// The 32-bit item at each lane's offset from `base`, if they lie close together in `table`.
#[inline(always)]
pub unsafe fn gather_near(
    table: *const [f32],
    base: *const u8,
    offsets: Lanes<u64>,
) -> Option<Lanes<f32>> {
    if !has_avx512() || !(1..1 << 30).contains(&table.len()) {
        return None;
    }
    // Offsets and the base may each have wrapped round, but their sums lie in the table.
    let shift = (base.addr().wrapping_sub(table.addr()) / 4) as u32;
    let items = convert::<u64, u32>(u64::shr_lanes(offsets, u64::splat(2)));
    let [first, last] = [items.first(), copied(items).lane(LANES - 1)];
    if last.wrapping_sub(first).wrapping_add(WINDOW as u32) > 2 * WINDOW as u32 {
        return None;
    }
    let middle = first.wrapping_add(last).wrapping_add(shift.wrapping_mul(2)) as usize / 2;
    let last_start = table.len().saturating_sub(WINDOW);
    let start = middle.saturating_sub(WINDOW / 2).min(last_start);
    let indices = u32::add_lanes(items, u32::splat(shift.wrapping_sub(start as u32)));
    if u32::le_lanes(u32::splat(WINDOW as u32), indices).any() {
        return None;
    }
    let first = table.cast::<f32>().add(start);
    Some(copied(permute::pick(first, table.len(), copied(indices))))
}

/// Whether a `T` is a few scalars of this many 32-bit words, with no padding.
const fn is_record<T: Element>(width: usize) -> bool {
    is_made_of::<T>(4 * width) && size_of::<T>() <= 4 * width * FIELDS
}

#[inline(always)]
unsafe fn transpose<T: Element, const TO_FIELDS: bool>(from: *const T, to: *mut T) {
    if const { is_record::<T>(1) } {
        permute::transpose::<T, 1, TO_FIELDS>(from, to);
    } else if const { is_record::<T>(2) } {
        permute::transpose::<T, 2, TO_FIELDS>(from, to);
    }
}

/// [`copied`], for each scalar.
#[inline(always)]
unsafe fn copied_record<T: Element>(mut from: Lanes<T>) -> Lanes<T> {
    struct Copy(*mut u8, *mut u8);
    impl Leaves for Copy {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            *leaf_at::<P>(self.1, offset) = copied(*leaf_at(self.0, offset));
        }
    }
    let mut to = Lanes::uninit();
    T::leaves(&Copy(from.bytes(), to.bytes()), 0);
    to
}

/// Reads sixteen consecutive structs, tuples or arrays.
#[inline(always)]
pub unsafe fn read_records<T: Element>(from: *const T) -> Option<Lanes<T>> {
    if const { is_record::<T>(1) || is_record::<T>(2) } && has_avx512() {
        let mut lanes = Lanes::<T>::uninit();
        transpose::<T, true>(from, lanes.bytes().cast());
        return Some(copied_record(lanes));
    }
    if const { is_record::<T>(2) } {
        let mut lanes = Lanes::<T>::uninit();
        avx2::records::to_fields(from, lanes.bytes().cast());
        return Some(copied_record(lanes));
    }
    None
}

/// Writes sixteen consecutive structs, tuples or arrays, or declines and returns `false`.
#[inline(always)]
pub unsafe fn write_records<T: Element>(lanes: Lanes<T>, to: *mut T) -> bool {
    if const { is_record::<T>(1) || is_record::<T>(2) } && has_avx512() {
        transpose::<T, false>(copied_record(lanes).bytes().cast(), to);
        return true;
    }
    if const { is_record::<T>(2) } {
        avx2::records::to_records(copied_record(lanes).bytes().cast(), to);
        return true;
    }
    false
}

pub const STREAMS: bool = true;

/// Writes past the cache.
///
/// # Safety
/// `to` starts a cache line, and the scalars have 32 or 64 bits.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn stream<P: Simd>(lanes: Lanes<P>, to: *mut P) {
    let lanes = copied(lanes);
    if has_avx512() {
        return super::avx512::stream(copied(lanes), to);
    }
    for index in 0..size_of::<Lanes<P>>() / size_of::<__m256i>() {
        _mm256_stream_si256(to.cast::<__m256i>().add(index), register(&lanes, index));
    }
}

pub fn fence() {
    // SAFETY: every x86-64 CPU has the instruction.
    unsafe { _mm_sfence() }
}
