//! The built-in methods of the kernel language.
//!
//! A method is one entry in a table: its signature, and the marker of what it means. That is an
//! intrinsic, or a `#[kernel_fn]` beside the table.
//!
//! The entry becomes the method's twin `__kernel_fn_name`, which the typed copy calls, and whose
//! return type names the marker. Where std's method can panic or give other bits, the entry also
//! becomes `__run_name`, which scalar code calls. `REPLACED` in skel-macros lists these methods.
//!
//! A type has a twin only for a method that it has in Rust too. Otherwise the name would be
//! that of a user's trait. Methods that only skel's own kernels call start with `skel_`.

pub mod equality;
pub mod float;
pub mod integer;
mod transcendental;

pub use float::{FloatMethods, PrimitiveFloat, RunFloat};
pub use integer::{IntegerMethods, RunInteger, SignedMethods, UnsignedMethods};
use skel_macros::built_in_methods;
pub use transcendental::{RunTranscendental, TranscendentalMethods};

use super::slot::{number, primitive};
use super::{OfSlice, Typed, never, takes};
use crate::lanes::{Builtin, Primitive, op};
use crate::{Element, kernel_fn};

/// The twin of a slice's method.
type OnSlice<R, M, Takes = takes::Ref> = Typed<R, M, Takes, OfSlice>;

pub trait SliceMethods<T: Element>: AsRef<[T]> {
    fn __kernel_fn_len(&self) -> OnSlice<usize, Builtin<op::Len, T>> {
        never()
    }

    fn __kernel_fn_is_empty(&self) -> OnSlice<bool, is_empty<T>> {
        never()
    }

    /// The macros turn the loop into indexing. This twin only proves which method is meant.
    fn __kernel_fn_iter(&self) -> OnSlice<(), ()> {
        never()
    }

    fn __kernel_fn_iter_mut(&self) -> OnSlice<(), (), takes::Mut> {
        never()
    }

    fn __kernel_fn_skel_len(&self) -> OnSlice<usize, Builtin<op::Len, T>> {
        never()
    }

    /// `len` for loops and patterns, which no user's trait can hide.
    #[inline(always)]
    fn skel_len(&self) -> usize {
        self.as_ref().len()
    }
}

impl<T: Element> SliceMethods<T> for [T] {}

#[kernel_fn]
pub fn is_empty<T>(items: &[T]) -> bool {
    0 == items.len()
}

built_in_methods! {
    /// The tests that patterns make, which look through references and need no
    /// `PartialEq`, and the arithmetic of `sum` and `product`.
    pub trait ScalarMethods: Element {
        fn skel_is(self, other: Self) -> bool = Builtin<op::Eq, Self>;
        fn skel_at_least(self, other: Self) -> bool = Builtin<op::Ge, Self>;
        fn skel_at_most(self, other: Self) -> bool = Builtin<op::Le, Self>;
        fn skel_below(self, other: Self) -> bool = Builtin<op::Lt, Self>;
        fn skel_plus(self, other: Self) -> Self = Builtin<op::Add, Self>;
        fn skel_times(self, other: Self) -> Self = Builtin<op::Mul, Self>;

        #[inline(always)]
        fn skel_plus(self, other: Self) -> Self {
            const {
                assert!(
                    Self::Primitive::SCALAR.is_some(),
                    "`sum` adds integers and floats"
                )
            };
            number(Primitive::add(primitive(self), primitive(other)))
        }

        #[inline(always)]
        fn skel_times(self, other: Self) -> Self {
            const {
                assert!(
                    Self::Primitive::SCALAR.is_some(),
                    "`product` multiplies integers and floats"
                )
            };
            number(Primitive::mul(primitive(self), primitive(other)))
        }

        #[inline(always)]
        fn skel_is(self, other: Self) -> bool {
            Primitive::equal(primitive(self), primitive(other))
        }

        #[inline(always)]
        fn skel_at_least(self, other: Self) -> bool {
            Primitive::at_most(primitive(other), primitive(self))
        }

        #[inline(always)]
        fn skel_at_most(self, other: Self) -> bool {
            other.skel_at_least(self)
        }

        #[inline(always)]
        fn skel_below(self, other: Self) -> bool {
            Primitive::less(primitive(self), primitive(other))
        }
    }
}

impl<T: Element> ScalarMethods for T {}
