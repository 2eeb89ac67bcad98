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

use crate::kernel::{Composite, Value, key};
use crate::lanes::{Field, Leaves, NotScalar};
use crate::{Element, element_value};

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

impl<O, T> Composite<O> for Complex<T> {}

// SAFETY: the offset is rustc's own.
unsafe impl<T> Field<{ key("re") }, T> for Complex<T> {
    const OFFSET: usize = offset_of!(Self, re);
}

// SAFETY: the offset is rustc's own.
unsafe impl<T> Field<{ key("im") }, T> for Complex<T> {
    const OFFSET: usize = offset_of!(Self, im);
}
