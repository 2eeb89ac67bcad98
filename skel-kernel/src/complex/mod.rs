//! `num_complex::Complex` as an element.
//!
//! Scalar code runs num-complex's own operators and exact methods. So the kernel functions here,
//! which serve lanes and devices, round at the same steps as num-complex.

pub mod methods;
pub mod operators;

use std::mem::offset_of;

pub use methods::{ComplexMethods, RunComplex};
use num_complex::Complex;
use skel_runtime::ir::{self, Type};

use crate::element::Variants;
use crate::kernel::{Composite, Derives, Ownable, Value, key};
use crate::lanes::{Field, Leaves, NotScalar, op};
use crate::{Element, disjoint_fields, element_value, owns_itself};

// SAFETY: the offsets are rustc's own.
unsafe impl<T: Element> Element for Complex<T> {
    const TYPE: &'static Type = &Type::Record {
        name: "Complex",
        size: size_of::<Self>(),
        fields: &[
            ir::Field {
                name: "re",
                offset: offset_of!(Self, re),
                ty: T::TYPE,
            },
            ir::Field {
                name: "im",
                offset: offset_of!(Self, im),
                ty: T::TYPE,
            },
        ],
    };
    const SKEL_SAMPLE: Self = Self::new(T::SKEL_SAMPLE, T::SKEL_SAMPLE);
    type Primitive = NotScalar;

    #[inline(always)]
    unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
        // SAFETY: the fields of the caller's value lie here.
        unsafe {
            T::leaves(visitor, offset + offset_of!(Self, re));
            T::leaves(visitor, offset + offset_of!(Self, im));
        }
    }
}

impl<T: Element> Value for Complex<T> {
    element_value!();
}

impl<T: Element> Ownable for Complex<T> {
    owns_itself!();
}

// SAFETY: a struct has no samples.
unsafe impl<T: Element> Variants for Complex<T> {
    disjoint_fields!(0);
}

impl<O, T> Composite<O> for Complex<T> {}
impl<T: Derives<op::Eq>> Derives<op::Eq> for Complex<T> {}

// SAFETY: the offset is rustc's own.
unsafe impl<T> Field<{ key("re") }, T> for Complex<T> {
    const OFFSET: usize = offset_of!(Self, re);
}

// SAFETY: the offset is rustc's own.
unsafe impl<T> Field<{ key("im") }, T> for Complex<T> {
    const OFFSET: usize = offset_of!(Self, im);
}
