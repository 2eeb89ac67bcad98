//! Where a place's data lies, and how all lanes read and write it.

use super::arch::identical;
use super::value::leaf_at;
use super::{LANES, Lanes, Leaves, Mask, Simd};
use crate::Element;

/// Offsets are in bytes of the scalar layout, whatever the layout in memory.
pub trait Address: Copy {
    /// Whether all lanes mean the same place.
    const SAME: bool;
    /// What this becomes when each lane moves by an offset of its own.
    type Spread: Address;

    unsafe fn advance(self, offset: usize) -> Self;
    unsafe fn spread(self, offsets: Lanes<u64>) -> Self::Spread;
    unsafe fn load<T: Element>(self) -> Lanes<T>;

    #[inline(always)]
    unsafe fn store<T: Element>(self, _: Lanes<T>, _: Mask) {
        const { panic!("a kernel cannot change a constant or a capture; copy it to a variable first") }
    }

    /// Points the idle lanes where an active one points.
    #[inline(always)]
    unsafe fn only(self, _: Mask) -> Self {
        self
    }
}

/// A place in a [`Lanes`], where each lane has its own copy.
#[derive(Clone, Copy)]
pub struct Local(pub(super) *mut u8);

/// A place in ordinary memory, which all lanes read.
#[derive(Clone, Copy)]
pub struct Shared(pub(super) *const u8);

/// A place that differs from lane to lane.
#[derive(Clone, Copy)]
pub struct Each<A>(A, Lanes<u64>);

impl Address for Local {
    const SAME: bool = true;
    type Spread = Each<Self>;

    #[inline(always)]
    unsafe fn advance(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset * LANES))
    }

    #[inline(always)]
    unsafe fn spread(self, offsets: Lanes<u64>) -> Each<Self> {
        Each(self, offsets)
    }

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        *self.0.cast()
    }

    #[inline(always)]
    unsafe fn store<T: Element>(self, value: Lanes<T>, mask: Mask) {
        value.blend_into(self.0.cast(), mask);
    }
}

impl Address for Shared {
    const SAME: bool = true;
    type Spread = Each<Self>;

    #[inline(always)]
    unsafe fn advance(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset))
    }

    #[inline(always)]
    unsafe fn spread(self, offsets: Lanes<u64>) -> Each<Self> {
        Each(self, offsets)
    }

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        Lanes::splat(self.0.cast())
    }
}

/// The one value of all lanes, if they agree. Where the lanes are copies of one
/// scalar, as a function's arguments often are, the optimiser settles the test.
#[inline(always)]
pub(crate) unsafe fn common(values: Lanes<u64>) -> Option<u64> {
    let first = values.lane(0);
    (values.lane(LANES - 1) == first && identical(values, u64::splat(first))).then_some(first)
}

macro_rules! each_moves {
    () => {
        const SAME: bool = false;
        type Spread = Self;

        #[inline(always)]
        unsafe fn advance(self, offset: usize) -> Self {
            Self(self.0.advance(offset), self.1)
        }

        #[inline(always)]
        unsafe fn spread(self, offsets: Lanes<u64>) -> Self {
            Self(self.0, u64::add_lanes(self.1, offsets))
        }

        #[inline(always)]
        unsafe fn only(self, mask: Mask) -> Self {
            let active = u64::splat(self.1.lane(mask.bits().trailing_zeros() as usize));
            Self(self.0, u64::select(mask, self.1, active))
        }
    };
}

impl Address for Each<Shared> {
    each_moves!();

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        let Self(Shared(base), offsets) = self;
        let first = offsets.lane(0);
        let span = offsets.lane(LANES - 1).wrapping_sub(first);
        let start = base.wrapping_add(first as usize).cast::<T>();
        if span == 0 && identical(offsets, u64::splat(first)) {
            return Lanes::splat(start);
        }
        if const { <T::Primitive as super::Primitive>::SCALAR.is_some() }
            && span == ((LANES - 1) * size_of::<T>()) as u64
            && identical(
                offsets,
                u64::add_lanes(u64::splat(first), Lanes::counting(size_of::<T>())),
            )
        {
            return Lanes::read_all(start);
        }
        Lanes::gather(
            #[inline(always)]
            |lane| base.wrapping_add(offsets.lane(lane) as usize).cast(),
        )
    }
}

impl Each<Local> {
    /// Where `lane` keeps the scalar at `offset`.
    #[inline(always)]
    unsafe fn scalar<P>(&self, offset: usize, lane: usize) -> *mut P {
        leaf_at::<P>(self.0.0, offset + self.1.lane(lane) as usize)
            .cast::<P>()
            .add(lane)
    }
}

impl Address for Each<Local> {
    each_moves!();

    #[inline(always)]
    unsafe fn load<T: Element>(self) -> Lanes<T> {
        struct Pick(Each<Local>, *mut u8);
        impl Leaves for Pick {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                *leaf_at(self.1, offset) = P::assemble(
                    #[inline(always)]
                    |lane| *self.0.scalar(offset, lane),
                );
            }
        }
        if let Some(offset) = common(self.1) {
            return self.0.advance(offset as usize).load();
        }
        let mut value = Lanes::uninit();
        T::leaves(&Pick(self, value.bytes()), 0);
        value
    }

    #[inline(always)]
    unsafe fn store<T: Element>(self, mut value: Lanes<T>, mask: Mask) {
        struct Scatter(Each<Local>, *mut u8, u32);
        impl Leaves for Scatter {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let leaf = *leaf_at::<P>(self.1, offset);
                for lane in (0..LANES).filter(|lane| self.2 >> lane & 1 == 1) {
                    *self.0.scalar(offset, lane) = leaf.lane(lane);
                }
            }
        }
        match common(self.1) {
            Some(offset) => self.0.advance(offset as usize).store(value, mask),
            None => T::leaves(&Scatter(self, value.bytes(), mask.bits()), 0),
        }
    }
}
