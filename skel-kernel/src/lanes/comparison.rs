//! `==`, `<` and their kin, where no `#[kernel_fn]` defines them.
//!
//! Numbers compare by the primitive operation. Nothing tells a derived comparison of enums from a
//! hand-written one, so lanes call the enum's own, and a device gets a table of its results.

use std::marker::PhantomData;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Callee, Fact, Intrinsic, TruthTable};

use super::{Argument, ByValue, Call, Lanes, Mask, Operation, Primitive, Simd, arch, common, op};
use crate::Element;
use crate::kernel::{Builder, Marker, constant, is_number, primitive};

pub trait LaneTest: Operation {
    /// The comparison whose trait has this one.
    type Derived;

    unsafe fn lanes<P: Simd>(a: Lanes<P>, b: Lanes<P>) -> Mask;
}

/// A comparison of a `T` with a `U`.
pub trait Compares<T, U>: LaneTest {
    fn test(a: &T, b: &U) -> bool;
}

macro_rules! comparisons {
    ($($name:ident: $bound:ident $derived:ident, |$a:ident, $b:ident| $test:expr, $lanes:expr;)*) => {$(
        impl LaneTest for op::$name {
            type Derived = op::$derived;

            #[inline(always)]
            unsafe fn lanes<P: Simd>($a: Lanes<P>, $b: Lanes<P>) -> Mask {
                $lanes
            }
        }

        impl<T: $bound<U>, U> Compares<T, U> for op::$name {
            #[inline(always)]
            fn test($a: &T, $b: &U) -> bool {
                $test
            }
        }
    )*};
}

comparisons! {
    Eq: PartialEq Eq, |a, b| T::eq(a, b), P::eq_lanes(a, b);
    NotNe: PartialEq Eq, |a, b| !T::ne(a, b), P::eq_lanes(a, b);
    Lt: PartialOrd Lt, |a, b| T::lt(a, b), P::lt_lanes(a, b);
    Le: PartialOrd Lt, |a, b| T::le(a, b), P::le_lanes(a, b);
    Gt: PartialOrd Lt, |a, b| T::gt(a, b), P::lt_lanes(b, a);
    Ge: PartialOrd Lt, |a, b| T::ge(a, b), P::le_lanes(b, a);
}

/// Whether a loop's counter is below its end, if that is the same in all lanes.
#[inline(always)]
pub unsafe fn below_in_all<T: Element>(counter: T, end: Lanes<T>) -> Option<bool> {
    if const { size_of::<T>() > size_of::<u64>() } {
        return None;
    }
    let end = common(arch::convert(end.primitive()))?;
    Some(Primitive::less(primitive(counter), end.convert()))
}

/// The marker of the comparison `O`.
pub struct Comparison<O, T, U>(PhantomData<(O, T, U)>);

impl<O: Compares<T, U>, T: Element, U: Element> Comparison<O, T, U> {
    /// The result for each pair of variants, row by row.
    fn results() -> impl Iterator<Item = bool> {
        let row = |a| U::SKEL_VARIANTS.iter().map(move |b| O::test(a, b));
        T::SKEL_VARIANTS.iter().flat_map(row)
    }
}

impl<O: Compares<T, U>, T: Element, U: Element> Marker for Comparison<O, T, U> {
    type Receiver = ByValue;
    const REFUSAL: Option<&'static str> = match (is_number::<T>() && is_number::<U>())
        || (T::IS_ENUM && U::IS_ENUM)
    {
        true => None,
        false => Some(
            "without a `#[kernel_fn]` for the two types, as in generic code, a kernel compares only two numbers or two enums",
        ),
    };

    fn callee() -> Callee {
        O::CALLEE
    }

    fn fact(function: &mut Builder) -> Fact {
        let (Callee::Intrinsic(op), true) = (O::CALLEE, T::IS_ENUM) else {
            return Fact::Callee(O::CALLEE);
        };
        let results: Vec<_> = Self::results().collect();
        let assumed = results.clone();
        function.assume(move || Self::results().eq(assumed.iter().copied()));
        let row = |&a| {
            U::SKEL_VARIANTS
                .iter()
                .map(move |&b| by_discriminant(op, a, b))
        };
        if T::TYPE == U::TYPE && T::SKEL_VARIANTS.iter().flat_map(row).eq(results.clone()) {
            return Fact::Callee(O::CALLEE);
        }
        Fact::Table(TruthTable {
            rows: T::SKEL_VARIANTS.iter().copied().map(constant).collect(),
            columns: U::SKEL_VARIANTS.iter().copied().map(constant).collect(),
            results: constant(results.as_slice()),
        })
    }
}

fn by_discriminant<T: Element, U: Element>(op: Intrinsic, a: T, b: U) -> bool {
    let (a, b): (T::Primitive, T::Primitive) = (primitive(a), primitive(b).convert());
    match op {
        Intrinsic::Lt => Primitive::less(a, b),
        Intrinsic::Le => Primitive::at_most(a, b),
        Intrinsic::Gt => Primitive::less(b, a),
        Intrinsic::Ge => Primitive::at_most(b, a),
        _ => Primitive::equal(a, b),
    }
}

/// The lanes of an enum. Idle ones may hold any number, so they get the first variant.
#[inline(always)]
unsafe fn variants<T: Element>(lanes: Lanes<T>, mask: Mask) -> Lanes<T::Primitive> {
    let first = Lanes::splat(T::SKEL_VARIANTS.as_ptr());
    Simd::select(mask, lanes.primitive(), first.primitive())
}

impl<O: Compares<T, U>, T: Element, U: Element, A: Argument<T>, B: Argument<U>> Call<(A, B), Mask>
    for Comparison<O, T, U>
{
    #[inline(always)]
    unsafe fn call((a, b): (A, B), mask: Mask, _: Site) -> Mask {
        if const { !T::IS_ENUM || !U::IS_ENUM } {
            return O::lanes::<T::Primitive>(a.value().cast(), b.value().cast());
        }
        let (a, b) = (variants(a.value(), mask), variants(b.value(), mask));
        Mask::from_bools(Lanes::each(
            #[inline(always)]
            |lane| {
                let (a, b) = (a.lane(lane), b.lane(lane));
                O::test(&*(&raw const a).cast(), &*(&raw const b).cast())
            },
        ))
    }
}
