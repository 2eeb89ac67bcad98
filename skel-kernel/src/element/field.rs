//! What `#[derive(Element)]` asks of a field. All comes from one function, so that a type that is no
//! element gives one error.

use std::marker::PhantomData;

use skel_runtime::ir::Type;

use super::Element;
use crate::lanes::Leaves;

pub struct FieldFacts<T, L> {
    pub ty: &'static Type,
    pub sample: T,
    pub scalars: L,
}

pub const fn field_facts<T: Element>() -> FieldFacts<T, impl HasLeaves> {
    FieldFacts {
        ty: T::TYPE,
        sample: T::SKEL_SAMPLE,
        scalars: PhantomData::<T>,
    }
}

pub trait HasLeaves: Copy {
    /// # Safety
    /// As [`Element::leaves`].
    unsafe fn leaves(self, visitor: &impl Leaves, offset: usize);
}

impl<T: Element> HasLeaves for PhantomData<T> {
    #[inline(always)]
    unsafe fn leaves(self, visitor: &impl Leaves, offset: usize) {
        // SAFETY: the contract is the same.
        unsafe { T::leaves(visitor, offset) }
    }
}
