//! The methods of `Ord` and `PartialOrd` where those are built in or derived, and the methods of `Ordering`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use skel_macros::built_in_methods;
use skel_runtime::fault::here;

use crate::kernel::std_functions::written;
use crate::kernel::{
    Derives, OfDerived, OfTrait, Ownable, Skipped, Total, Typed, fail, never, takes,
};
use crate::lanes::op;
use crate::{Element, kernel_fn};

/// References have these methods too, with the same meaning, so the macros make a proof of its own.
pub(super) type Order<R, M> = Typed<R, M, takes::Any, OfDerived>;

pub trait DerivedOrder: Ownable {
    fn __kernel_fn_cmp(&self, _: &Self) -> Order<Ordering, cmp<Self::SkelOwned>>
    where
        Self: Derives<Total>,
    {
        never()
    }

    fn __kernel_fn_partial_cmp(
        &self,
        _: &Self,
    ) -> Order<Option<Ordering>, partial_cmp<Self::SkelOwned>>
    where
        Self: Derives<op::Lt>,
    {
        never()
    }
}

/// `min`, `max` and `clamp` of what is no number. Each `impl` is a [`bounded!`](crate::bounded), whose
/// opaque types say whether the type has a method of its own by that name.
pub trait Bounded: Ownable + Ord {
    fn __kernel_fn_min(self, _: Self) -> Bound<Self, written::min<Self::SkelOwned>, impl Sized>
    where
        Self: Derives<Total>;
    fn __kernel_fn_max(self, _: Self) -> Bound<Self, written::max<Self::SkelOwned>, impl Sized>
    where
        Self: Derives<Total>;
    fn __kernel_fn_clamp(self, _: Self, _: Self) -> Bound<Self, clamp<Self::SkelOwned>, impl Sized>
    where
        Self: Derives<Total>;

    #[inline(always)]
    fn __run_min(self, other: Self) -> Self {
        Ord::min(self, other)
    }

    #[inline(always)]
    fn __run_max(self, other: Self) -> Self {
        Ord::max(self, other)
    }

    #[inline(always)]
    #[track_caller]
    fn __run_clamp(self, min: Self, max: Self) -> Self {
        if min > max {
            fail("`clamp` with a minimum above the maximum", here());
        }
        Ord::clamp(self, min, max)
    }
}

pub type Bound<R, M, H> = Typed<R, M, takes::Value, OfTrait<Skipped, H>>;

#[doc(hidden)]
#[macro_export]
macro_rules! bounded {
    () => {
        $crate::bounded!(__kernel_fn_min min std_functions::written::min, Self);
        $crate::bounded!(__kernel_fn_max max std_functions::written::max, Self);
        $crate::bounded!(__kernel_fn_clamp clamp methods::ordering::clamp, Self, Self);
    };
    ($twin:ident $name:ident $($marker:ident)::* $(, $parameter:ty)*) => {
        fn $twin(self $(, _: $parameter)*) -> $crate::kernel::methods::ordering::Bound<Self, $crate::kernel::$($marker)::*<<Self as $crate::kernel::Ownable>::SkelOwned>, impl ::core::marker::Sized> {
            #[allow(unused_imports)]
            use $crate::kernel::{AlikeDifferent as _, AlikeSame as _};
            let alike = (&&$crate::kernel::Pair(<Self>::$name, <Self as ::core::cmp::Ord>::$name)).__alike();
            $crate::kernel::of_trait($crate::kernel::never(), alike)
        }
    };
}

macro_rules! bounded_types {
    ($([$($part:ident)*] $ty:ty),*) => {$(
        impl<$($part: Ownable + Ord),*> Bounded for $ty {
            bounded!();
        }
    )*};
}

bounded_types!([] bool, [] char, [] Ordering, [A] Option<A>, [A B] (A, B), [A B C] (A, B, C), [A B C D] (A, B, C, D));

built_in_methods! {
    pub trait OrderingMethods: Sized {
        fn reverse(self) -> Ordering = reverse;
        fn then(self, other: Ordering) -> Ordering = then;
        fn is_eq(self) -> bool = is_among<0, 0>;
        fn is_ne(self) -> bool = is_ne;
        fn is_lt(self) -> bool = is_among<-1, -1>;
        fn is_le(self) -> bool = is_among<-1, 0>;
        fn is_gt(self) -> bool = is_among<1, 1>;
        fn is_ge(self) -> bool = is_among<0, 1>;
    }
}

impl<T: Ownable> DerivedOrder for T {}
impl OrderingMethods for Ordering {}

#[kernel_fn]
pub fn cmp<T: Element>(a: T, b: T) -> Ordering {
    if a.skel_below(b) {
        Less
    } else if b.skel_below(a) {
        Greater
    } else {
        Equal
    }
}

#[kernel_fn]
pub fn partial_cmp<T: Element>(a: T, b: T) -> Option<Ordering> {
    (a.skel_at_most(b) | b.skel_below(a)).then_some(cmp(a, b))
}

#[kernel_fn]
#[track_caller]
pub fn clamp<T: Element>(x: T, min: T, max: T) -> T {
    assert!(
        min.skel_at_most(max),
        "`clamp` with a minimum above the maximum"
    );
    written::min(written::max(min, x), max)
}

#[kernel_fn]
pub fn reverse(order: Ordering) -> Ordering {
    cmp(Equal, order)
}

#[kernel_fn]
pub fn then(order: Ordering, other: Ordering) -> Ordering {
    if is_ne(order) { order } else { other }
}

#[kernel_fn]
pub fn is_among<const LEAST: i8, const GREATEST: i8>(order: Ordering) -> bool {
    (LEAST..=GREATEST).contains(&(order as i8))
}

#[kernel_fn]
pub fn is_ne(order: Ordering) -> bool {
    order as i8 != 0
}
