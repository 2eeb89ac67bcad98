//! Lanes as fixed-length loops, which the compiler vectorises for the target's baseline.

pub(super) use super::primitive::convert_each as convert;
use super::{LANES, Lanes, Simd};
use crate::Element;

/// Whether this CPU can run lane code.
pub fn supported() -> bool {
    true
}

/// What lane code runs on, for people to read.
pub fn instructions() -> &'static str {
    "SIMD"
}

/// The size of all vector registers together, as in NEON.
#[inline(always)]
pub fn register_bytes() -> usize {
    32 * 16
}

/// Runs scalar code.
#[inline(always)]
pub unsafe fn with_fma<R>(code: impl FnOnce() -> R) -> R {
    code()
}

/// Runs `code` in a stack frame of its own, so that scalar code does not pay for that of lane code.
#[inline(never)]
pub unsafe fn with_simd<R>(code: impl FnOnce() -> R) -> R {
    code()
}

/// The active lanes, as -1 and 0.
#[derive(Clone, Copy)]
pub struct Mask(Lanes<i32>);

impl Mask {
    #[inline(always)]
    pub unsafe fn all() -> Self {
        Self(i32::splat(-1))
    }

    #[inline(always)]
    pub unsafe fn none() -> Self {
        Self(i32::splat(0))
    }

    #[inline(always)]
    pub unsafe fn and(self, other: Self) -> Self {
        Self(i32::and_lanes(self.0, other.0))
    }

    #[inline(always)]
    pub unsafe fn or(self, other: Self) -> Self {
        Self(i32::or_lanes(self.0, other.0))
    }

    #[inline(always)]
    pub unsafe fn without(self, other: Self) -> Self {
        Self(i32::and_lanes(self.0, i32::not_lanes(other.0)))
    }

    #[inline(always)]
    pub unsafe fn any(self) -> bool {
        (0..LANES).fold(0, |any, lane| any | self.0.lane(lane)) != 0
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub unsafe fn bits(self) -> u32 {
        (0..LANES).fold(0, |bits, lane| {
            bits | (self.0.lane(lane) as u32 & (1 << lane))
        })
    }

    #[inline(always)]
    pub unsafe fn from_bools(bools: Lanes<bool>) -> Self {
        Self(Lanes::each(|lane| -i32::from(bools.lane(lane))))
    }

    #[inline(always)]
    pub unsafe fn to_bools(self) -> Lanes<bool> {
        Lanes::each(|lane| self.0.lane(lane) < 0)
    }
}

/// Whether `a` and `b` are equal in every lane.
#[inline(always)]
pub(super) unsafe fn identical(a: Lanes<u64>, b: Lanes<u64>) -> bool {
    (0..LANES).fold(0, |differs, lane| differs | (a.lane(lane) ^ b.lane(lane))) == 0
}

/// Whether any lane has its top bit set.
#[inline(always)]
pub(super) unsafe fn any_top_bit(values: Lanes<u64>) -> bool {
    (0..LANES).fold(0, |any, lane| any | values.lane(lane)) >> 63 != 0
}

/// The four 32-bit items at each lane's offset from `base`, transposed.
#[inline(always)]
pub(super) unsafe fn gather_quads(base: *const u8, offsets: Lanes<u64>) -> [Lanes<u32>; 4] {
    let quad = |lane| base.wrapping_add(offsets.lane(lane) as usize).cast::<u32>();
    [0, 1, 2, 3].map(|item| Lanes::each(|lane| *quad(lane).add(item)))
}

/// Only x86-64 has quicker ways than to move scalars one by one.
#[inline(always)]
pub(super) unsafe fn gather_near(
    _: *const [f32],
    _: *const u8,
    _: Lanes<u64>,
    _: Option<usize>,
) -> Option<Lanes<f32>> {
    None
}

#[inline(always)]
pub(super) unsafe fn read_records<T>(_: *const T) -> Option<Lanes<T>> {
    None
}

#[inline(always)]
pub(super) unsafe fn write_records<T>(_: Lanes<T>, _: *mut T) -> bool {
    false
}

#[inline(always)]
pub unsafe fn compress<T>(_: &[u64], _: *const T, _: *mut T) -> bool {
    false
}

#[inline(always)]
pub(super) unsafe fn copied<P>(lanes: Lanes<P>) -> Lanes<P> {
    lanes
}

impl Simd for bool {}
impl Simd for i8 {}
impl Simd for u8 {}
impl Simd for i16 {}
impl Simd for u16 {}
impl Simd for f32 {}
impl Simd for f64 {}
impl Simd for i32 {}
impl Simd for u32 {}
impl Simd for i64 {}
impl Simd for u64 {}

/// The four items from `index` on at each lane's address.
#[inline(always)]
pub(super) unsafe fn read_quads<T: Element>(
    firsts: &[*const T; LANES],
    index: usize,
) -> [Lanes<T>; 4] {
    [0, 1, 2, 3].map(|n| Lanes::gather(|lane| firsts[lane].add(index + n)))
}

/// Overwrites the four scalars from `index` on at each lane's address.
#[inline(always)]
pub(super) unsafe fn write_quads<T>(firsts: &[*const T; LANES], index: usize, quad: [Lanes<T>; 4]) {
    for (lane, first) in firsts.iter().enumerate() {
        for (n, items) in quad.iter().enumerate() {
            let item = std::ptr::from_ref(items).cast::<T>().add(lane);
            first.cast_mut().add(index + n).write(item.read());
        }
    }
}

/// Fills the gangs at `to` from the sixteen bytes at `index` of each lane's address.
#[inline(always)]
pub(super) unsafe fn read_small<T: Element>(
    firsts: &[*const T; LANES],
    index: usize,
    to: *mut Lanes<T>,
) {
    for n in 0..16 / size_of::<T>() {
        to.add(n)
            .write(Lanes::gather(|lane| firsts[lane].add(index + n)));
    }
}

/// The reverse of [`read_small`].
#[inline(always)]
pub(super) unsafe fn write_small<T: Element>(
    firsts: &[*const T; LANES],
    index: usize,
    from: *const Lanes<T>,
) {
    for n in (0..16 / size_of::<T>()).step_by(4) {
        write_quads(firsts, index + n, *from.add(n).cast());
    }
}

/// Stable Rust has no portable hint that an address will soon be used.
#[inline(always)]
pub(super) fn prefetch<T>(_: *const T) {}

pub(super) use self::prefetch as prefetch_near;

/// Stable Rust has no portable stores that bypass the cache.
pub(super) const STREAMS: bool = false;

#[inline(always)]
pub(super) unsafe fn stream<P>(lanes: Lanes<P>, to: *mut P) {
    to.cast::<Lanes<P>>().write(lanes);
}

pub(super) unsafe fn settle<P>(_: Lanes<P>) {}

pub(super) fn fence() {}
