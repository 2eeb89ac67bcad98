//! Derived comparisons in lanes. The first pair of scalars that differ decides.

use std::cell::Cell;
use std::marker::PhantomData;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Callee, Intrinsic, Scalar};

use super::value::is_scalar;
use super::variant::has_variant;
use super::{Address, Argument, ByValue, Call, LaneTest, Lanes, Leaves, Local, Mask, Simd};
use crate::Element;
use crate::element::{Variants, rank};
use crate::kernel::Marker;

/// The marker of the comparison `O`, part by part.
pub struct Structural<O, T>(PhantomData<(O, T)>);

impl<O: LaneTest, T> Marker for Structural<O, T> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        O::CALLEE
    }
}

impl<O: LaneTest, T: Element, A: Argument<T>, B: Argument<T>> Call<(A, B), Mask>
    for Structural<O, T>
{
    #[inline(always)]
    unsafe fn call((a, b): (A, B), _: Mask, _: Site) -> Mask {
        let (mut a, mut b) = (a.value(), b.value());
        if const { is_scalar::<T>() } {
            return O::lanes(a.primitive(), b.primitive());
        }
        let is_strict =
            const { matches!(O::CALLEE, Callee::Intrinsic(Intrinsic::Lt | Intrinsic::Gt)) };
        let holds = Cell::new(if is_strict { Mask::none() } else { Mask::all() });
        let compare = Compare::<O, _> {
            sides: [Local(a.bytes()), Local(b.bytes())],
            open: Cell::new(Mask::all()),
            holds: &holds,
            test: PhantomData,
        };
        T::leaves(&compare, 0);
        holds.get()
    }
}

struct Compare<'a, O, A> {
    sides: [A; 2],
    /// The lanes in which all scalars so far have been equal.
    open: Cell<Mask>,
    holds: &'a Cell<Mask>,
    test: PhantomData<O>,
}

impl<O: LaneTest, A: Address> Compare<'_, O, A> {
    #[inline(always)]
    unsafe fn decide<P: Simd>(&self, a: Lanes<P>, b: Lanes<P>) {
        let open = self.open.get();
        self.holds
            .set(self.holds.get().without(open).or(open.and(O::lanes(a, b))));
        self.open.set(open.and(P::eq_lanes(a, b)));
    }
}

impl<O: LaneTest, A: Address> Leaves for Compare<'_, O, A> {
    #[inline(always)]
    unsafe fn leaf<P: Simd>(&self, offset: usize) {
        let a = self.sides[0].advance(offset).load::<P::Bits>();
        let b = self.sides[1].advance(offset).load::<P::Bits>();
        // Where a lane holds another variant, a `bool` may be any byte.
        if const { matches!(P::SCALAR, Some(Scalar::Bool)) } {
            self.decide(a, b);
        } else {
            self.decide::<P>(a.cast(), b.cast());
        }
    }

    #[inline(always)]
    unsafe fn variants<E: Variants>(&self, offset: usize) {
        let a = E::fields_at(self.sides[0].advance(offset));
        let b = E::fields_at(self.sides[1].advance(offset));
        self.decide(ranks::<E>(a), ranks::<E>(b));
        for variant in 0..E::COUNT {
            let lanes = self.open.get().and(has_variant::<E>(a, variant));
            let fields = Compare::<O, _> {
                sides: [a, b],
                open: Cell::new(lanes),
                holds: self.holds,
                test: PhantomData,
            };
            E::payload(&fields, 0, variant);
            self.open
                .set(self.open.get().without(lanes).or(fields.open.get()));
        }
    }
}

/// The place of each lane's variant in the order of discriminants.
#[inline(always)]
unsafe fn ranks<E: Variants>(fields: impl Address) -> Lanes<u32> {
    let mut ranks = u32::splat(0);
    for variant in 0..E::COUNT {
        ranks = u32::select(
            has_variant::<E>(fields, variant),
            u32::splat(rank::<E>(variant) as u32),
            ranks,
        );
    }
    ranks
}
