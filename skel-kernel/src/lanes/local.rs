//! Places in a variable of lane code, of which each lane has its own copy.

use super::address::{Each, SCATTERED, each_moves};
use super::value::leaf_at;
use super::words::in_words;
use super::{Address, LANES, Lanes, Leaves, Lookup, Mask, Simd, arch};
use crate::Element;

/// An array of at most this many scalars is indexed by blending them all, and can stay in
/// registers.
const FEW: usize = 16;

/// A place in a [`Lanes`], where each lane has its own copy.
#[derive(Clone, Copy)]
pub struct Local(pub(super) *mut u8);

impl Address for Local {
    const SAME: bool = true;
    type Spread = Each<Self>;

    in_words!();

    #[inline(always)]
    unsafe fn advance(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset * LANES))
    }

    #[inline(always)]
    unsafe fn spread(self, offsets: Lanes<u64>, size: usize) -> Each<Self> {
        Each::new(self, offsets, size)
    }

    #[inline(always)]
    unsafe fn look_up<T: Element>(self, len: usize, lookup: Lookup) -> Option<Each<Self>> {
        let size = size_of::<T>();
        let (stride, apart) = match lookup.steps_within(0, len) {
            true => (0, lookup.apart),
            false => (SCATTERED, lookup.checked(len)),
        };
        let index = u64::add_lanes(apart, u64::splat(lookup.shift as u64));
        let offsets = u64::mul_lanes(index, u64::splat(size as u64));
        Some(Each {
            choices: (len * size.div_ceil(8) <= FEW).then_some((len, size)),
            ..Each::strided(self, offsets, stride)
        })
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

impl Each<Local> {
    /// Where `lane` keeps the scalar at `offset`.
    #[inline(always)]
    unsafe fn scalar<P>(&self, offset: usize, lane: usize) -> *mut P {
        leaf_at::<P>(self.base.0, offset + self.offsets.lane(lane) as usize)
            .cast::<P>()
            .add(lane)
    }

    /// The lanes whose place is item `item` of a small array, and that item's place.
    #[inline(always)]
    unsafe fn choice(&self, item: usize, size: usize) -> (Mask, Local) {
        let offsets = arch::convert::<u64, u32>(self.offsets);
        let lanes = u32::eq_lanes(offsets, u32::splat((item * size) as u32));
        (lanes, self.base.advance(item * size))
    }
}

impl Address for Each<Local> {
    each_moves!();
    in_words!();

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
        if let Some(place) = self.common() {
            return place.load();
        }
        if let Some((len, size)) = self.choices {
            let mut value = self.base.load::<T>();
            for item in 1..len {
                let (lanes, place) = self.choice(item, size);
                place.load::<T>().blend_into(&raw mut value, lanes);
            }
            return value;
        }
        let mut value = Lanes::uninit();
        T::leaves(&Pick(self.apart(), value.bytes()), 0);
        value
    }

    #[inline(always)]
    unsafe fn store<T: Element>(self, mut value: Lanes<T>, mask: Mask) {
        struct Scatter(Each<Local>, *mut u8, u32);
        impl Leaves for Scatter {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let (leaf, mut active) = (arch::copied(*leaf_at::<P>(self.1, offset)), self.2);
                while active != 0 {
                    let lane = active.trailing_zeros() as usize;
                    *self.0.scalar(offset, lane) = leaf.lane(lane);
                    active &= active - 1;
                }
            }
        }
        if let Some(place) = self.common() {
            place.store(value, mask);
        } else if let Some((len, size)) = self.choices {
            for item in 0..len {
                let (lanes, place) = self.choice(item, size);
                place.store(value, mask.and(lanes));
            }
        } else {
            T::leaves(&Scatter(self.apart(), value.bytes(), mask.bits()), 0);
        }
    }
}
