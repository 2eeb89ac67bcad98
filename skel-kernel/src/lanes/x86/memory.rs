//! Quicker ways to load and store what does not lie lane after lane. Each may decline.

use std::arch::asm;
use std::arch::x86_64::{__m128i, __m256i, _mm_sfence, _mm256_stream_si256};

use super::avx512::permute::{self, WINDOW};
use super::cpu::has_avx512;
use super::either::convert;
use super::records::is_padded;
use super::{Lanes, avx2, copied, register};
use crate::Element;
use crate::lanes::{LANES, Simd};

/// The four 32-bit items at each lane's offset from `base`, transposed.
#[inline(always)]
pub unsafe fn gather_quads(base: *const u8, offsets: Lanes<u64>) -> [Lanes<f32>; 4] {
    let [a, b, c, d] = avx2::gather_quads(base, offsets);
    [copied(a), copied(b), copied(c), copied(d)]
}

/// The 32-bit item at each lane's offset from `base`, if they lie close together in `table`. With a
/// `quad`, it is the item so far after that. All four then share one test and one window.
#[inline(always)]
pub unsafe fn gather_near(
    table: *const [f32],
    base: *const u8,
    offsets: Lanes<u64>,
    quad: Option<usize>,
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
    let (reach, index) = quad.map_or((0, 0), |index| (3, index as u32));
    if u32::le_lanes(u32::splat(WINDOW as u32 - reach), indices).any() {
        return None;
    }
    let indices = u32::add_lanes(indices, u32::splat(index));
    let first = table.cast::<f32>().add(start);
    Some(copied(permute::pick(first, table.len(), copied(indices))))
}

/// Copies those of 64 items whose bits are set in each mask, or declines and returns `false`. It
/// may overwrite [`LANES`] items beyond the last that stays.
#[inline(always)]
pub unsafe fn compress<T: Element>(masks: &[u64], from: *const T, to: *mut T) -> bool {
    let suits = const { matches!(size_of::<T>(), 4 | 8) && !is_padded::<T>() };
    if suits {
        avx2::compress(masks, size_of::<T>() == 8, from.cast(), to.cast());
    }
    suits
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

/// Has a value computed by now. It takes no instruction.
#[inline(always)]
pub unsafe fn settle<P: Simd>(lanes: Lanes<P>) {
    let (lanes, step) = (copied(lanes), if has_avx512() { 4 } else { 2 });
    for index in [0, 2, 4, 6] {
        if index % step == 0 && index < size_of::<P>() {
            let part: __m128i = register(&lanes, index);
            asm!("/* {} */", in(xmm_reg) part, options(nomem, nostack, preserves_flags));
        }
    }
}

pub fn fence() {
    // SAFETY: every x86-64 CPU has the instruction.
    unsafe { _mm_sfence() }
}
