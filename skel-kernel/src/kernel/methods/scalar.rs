//! What every element has: the tests that patterns make, which look through references and need no
//! `PartialEq`, and the arithmetic of the built-in reductions.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use skel_macros::built_in_methods;

use super::ordering::cmp;
use crate::Element;
use crate::kernel::compare_parts;
use crate::kernel::slot::{number, primitive};
use crate::lanes::{Builtin, Cast, Primitive, Structural, op};

built_in_methods! {
    pub trait ScalarMethods: Element {
        fn skel_is(self, other: Self) -> bool = Structural<op::Eq, Self> {
            compare_parts(&self, &other) == Some(Equal)
        }
        fn skel_at_least(self, other: Self) -> bool = Structural<op::Ge, Self> {
            matches!(compare_parts(&self, &other), Some(Greater | Equal))
        }
        fn skel_at_most(self, other: Self) -> bool = Structural<op::Le, Self> {
            other.skel_at_least(self)
        }
        fn skel_below(self, other: Self) -> bool = Structural<op::Lt, Self> {
            compare_parts(&self, &other) == Some(Less)
        }
        fn skel_cmp(self, other: Self) -> Ordering = cmp<Self> {
            cmp(self, other)
        }
        fn skel_plus(self, other: Self) -> Self = Builtin<op::Add, Self> {
            number(Primitive::add(primitive(self), primitive(other)))
        }
        fn skel_times(self, other: Self) -> Self = Builtin<op::Mul, Self> {
            number(Primitive::mul(primitive(self), primitive(other)))
        }
        fn skel_min(self, other: Self) -> Self = Builtin<op::Min, Self> {
            number(Primitive::least(primitive(self), primitive(other)))
        }
        fn skel_max(self, other: Self) -> Self = Builtin<op::Max, Self> {
            number(Primitive::greatest(primitive(self), primitive(other)))
        }
        fn skel_cast<T: Element>(self) -> T = Cast<Self, T> {
            number(primitive(self).convert())
        }
    }
}

impl<T: Element> ScalarMethods for T {}
