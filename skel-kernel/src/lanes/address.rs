//! Where a place's data lies, and how all lanes read and write it.

use std::ptr::{null, slice_from_raw_parts};

use super::arch::{self, identical};
use super::value::{is_made_of, is_scalar};
use super::{Lanes, Lookup, Mask, Simd};
use crate::Element;

/// Offsets are in bytes of the scalar layout, whatever the layout in memory.
pub trait Address: Copy {
    /// Whether all lanes mean the same place.
    const SAME: bool;
    /// What this becomes when each lane moves by an offset of its own.
    type Spread: Address<Spread = Self::Spread>;
    /// What this becomes inside an `E`, which is an enum with fields.
    type Payload<E: Element>: Address;

    unsafe fn payload<E: Element>(self) -> Self::Payload<E>;
    unsafe fn advance(self, offset: usize) -> Self;
    /// `offsets` are those of items of this `size`.
    unsafe fn spread(self, offsets: Lanes<u64>, size: usize) -> Self::Spread;
    unsafe fn load<T: Element>(self) -> Lanes<T>;

    #[inline(always)]
    unsafe fn store<T: Element>(self, _: Lanes<T>, _: Mask) {
        const { panic!("a kernel cannot change a constant or a capture; copy it to a variable first") }
    }

    /// As [`Self::spread`], to places among the `len` items that start here.
    #[inline(always)]
    unsafe fn spread_among<T: Element>(self, _len: usize, offsets: Lanes<u64>) -> Self::Spread {
        self.spread(offsets, size_of::<T>())
    }

    /// Checks an index among the `len` items that start here, and moves to it, if that can be done
    /// more quickly than by checking each lane and spreading.
    #[inline(always)]
    unsafe fn look_up<T: Element>(self, _len: usize, _: Lookup) -> Option<Self::Spread> {
        None
    }

    /// Moves to item `index` of a *quad*: four consecutive 32-bit items that every lane can read.
    #[inline(always)]
    unsafe fn in_quad(self, index: usize) -> Self {
        self.advance(4 * index)
    }

    /// The lanes in which the `U` here has this value.
    #[inline(always)]
    unsafe fn holds<U: Simd + Element>(self, value: u64) -> Mask {
        U::eq_lanes(self.load(), U::splat(U::from_u64(value)))
    }

    /// Points the idle lanes where an active one points.
    #[inline(always)]
    unsafe fn only(self, _: Mask) -> Self {
        self
    }
}

/// A place in ordinary memory, which all lanes read.
#[derive(Clone, Copy)]
pub struct Shared(pub(super) *const u8);

/// A place that differs from lane to lane.
#[derive(Clone, Copy)]
pub struct Each<A> {
    pub(super) base: A,
    pub(super) offsets: Lanes<u64>,
    /// The distance from each lane's place to the next, if that is 0 or one item, else `SCATTERED`.
    pub(super) stride: usize,
    /// The place's index in a quad, if it is in one.
    pub(super) quad: Option<usize>,
    /// A range of the lanes' common memory that holds all the places and can be read, or empty.
    pub(super) table: *const [f32],
    /// How many items of a local array the offsets choose among, and their size, if they are few.
    pub(super) choices: Option<(usize, usize)>,
}

pub(super) const SCATTERED: usize = usize::MAX;

impl<A> Each<A> {
    #[inline(always)]
    pub(super) unsafe fn new(base: A, offsets: Lanes<u64>, size: usize) -> Self {
        let stride = match () {
            () if steps_by(offsets, 0) => 0,
            () if steps_by(offsets, size) => size,
            () => SCATTERED,
        };
        Self::strided(base, offsets, stride)
    }

    #[inline(always)]
    pub(super) fn strided(base: A, offsets: Lanes<u64>, stride: usize) -> Self {
        Self {
            base,
            offsets,
            stride,
            quad: None,
            table: slice_from_raw_parts(null(), 0),
            choices: None,
        }
    }

    /// A copy whose offsets can be read one by one, while the original's stay in registers.
    #[inline(always)]
    pub(super) unsafe fn apart(self) -> Self {
        let offsets = arch::copied(self.offsets);
        Self { offsets, ..self }
    }

    /// The base, moved to the one place of all lanes, if they agree.
    #[inline(always)]
    pub(super) unsafe fn common(&self) -> Option<A>
    where
        A: Address,
    {
        if self.stride == 0 {
            Some(self.base.advance(self.offsets.first() as usize))
        } else {
            None
        }
    }
}

/// The items of [`Address`] for a place in ordinary memory, where a field is at its offset.
macro_rules! in_memory {
    () => {
        type Payload<E: Element> = Self;

        #[inline(always)]
        unsafe fn payload<E: Element>(self) -> Self::Payload<E> {
            self
        }
    };
}

impl Address for Shared {
    const SAME: bool = true;
    type Spread = Each<Self>;

    in_memory!();

    #[inline(always)]
    unsafe fn advance(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset))
    }

    #[inline(always)]
    unsafe fn spread(self, offsets: Lanes<u64>, size: usize) -> Each<Self> {
        Each::new(self, offsets, size)
    }

    #[inline(always)]
    unsafe fn spread_among<T: Element>(self, len: usize, offsets: Lanes<u64>) -> Each<Self> {
        Each {
            table: self.table::<T>(len),
            ..Each::new(self, offsets, size_of::<T>())
        }
    }

    #[inline(always)]
    unsafe fn look_up<T: Element>(self, len: usize, lookup: Lookup) -> Option<Each<Self>> {
        let size = size_of::<T>();
        let mut stride = size;
        let mut apart = lookup.apart;
        if !lookup.steps_within(1, len) {
            stride = 0;
            if !lookup.steps_within(0, len) {
                (stride, apart) = (SCATTERED, lookup.checked(len));
            }
        }
        Some(Each {
            base: self.advance(lookup.shift.wrapping_mul(size)),
            offsets: u64::mul_lanes(apart, u64::splat(size as u64)),
            stride,
            quad: None,
            table: self.table::<T>(len),
            choices: None,
        })
    }

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        Lanes::splat(self.0.cast())
    }
}

impl Shared {
    /// The `len` items from here as 32-bit words. Empty unless `T` is made of 32-bit scalars.
    #[inline(always)]
    fn table<T: Element>(self, len: usize) -> *const [f32] {
        let words = const { is_made_of::<T>(4) as usize * size_of::<T>() / 4 };
        slice_from_raw_parts(self.0.cast(), len * words)
    }
}

/// Whether each lane's value is `step` more than that of the lane before.
#[inline(always)]
pub(super) unsafe fn steps_by(values: Lanes<u64>, step: usize) -> bool {
    let first = u64::splat(values.first());
    identical(values, u64::add_lanes(first, Lanes::counting(step)))
}

/// The one value of all lanes, if they agree. Where the lanes are copies of one
/// scalar, as a function's arguments often are, the optimiser settles the test.
#[inline(always)]
pub(crate) unsafe fn common(values: Lanes<u64>) -> Option<u64> {
    steps_by(values, 0).then_some(values.first())
}

macro_rules! each_moves {
    () => {
        const SAME: bool = false;
        type Spread = Self;

        #[inline(always)]
        unsafe fn advance(self, offset: usize) -> Self {
            let base = self.base.advance(offset);
            Self {
                base,
                quad: None,
                ..self
            }
        }

        #[inline(always)]
        unsafe fn spread(self, offsets: Lanes<u64>, size: usize) -> Self {
            Self {
                table: self.table,
                ..Self::new(self.base, u64::add_lanes(self.offsets, offsets), size)
            }
        }

        #[inline(always)]
        unsafe fn only(self, mask: Mask) -> Self {
            if self.stride == 0 || !Mask::all().without(mask).any() {
                return self;
            }
            let active = arch::copied(self.offsets).lane(mask.bits().trailing_zeros() as usize);
            Self {
                offsets: u64::select(mask, self.offsets, u64::splat(active)),
                stride: SCATTERED,
                ..self
            }
        }
    };
}
pub(super) use each_moves;

impl Address for Each<Shared> {
    each_moves!();
    in_memory!();

    #[inline(always)]
    unsafe fn in_quad(self, index: usize) -> Self {
        Self {
            quad: Some(index),
            ..self.advance(4 * index)
        }
    }

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        let Self { base, offsets, .. } = self;
        if let Some(place) = self.common() {
            return place.load();
        }
        if self.stride == size_of::<T>() {
            return Lanes::read_all(base.0.wrapping_add(offsets.first() as usize).cast());
        }
        // The optimiser merges the work of several reads of one quad, as in an interpolation.
        let first = base.0.wrapping_sub(4 * self.quad.unwrap_or(0));
        if const { is_scalar::<T>() && size_of::<T>() == 4 }
            && let Some(items) = arch::gather_near(self.table, first, offsets, self.quad)
        {
            return items.cast();
        }
        let offsets = self.apart().offsets;
        if const { is_scalar::<T>() && size_of::<T>() == 4 }
            && let Some(index) = self.quad
        {
            return arch::gather_quads(first, offsets)[index].cast();
        }
        Lanes::gather(
            #[inline(always)]
            |lane| base.0.wrapping_add(offsets.lane(lane) as usize).cast(),
        )
    }
}
