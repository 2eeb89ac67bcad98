//! The wrappers of std that have the layout of their one field.

use std::cmp::Reverse;
use std::num::Wrapping;

use skel_macros::foreign_element;

use crate::kernel::{Composite, Derives, Ownable, Value};
use crate::lanes::{Field, op};
use crate::{Element, element_value, owns_itself};

foreign_element! {
    struct Reverse<T>(T);
}

foreign_element! {
    struct Wrapping<T>(T);
}

macro_rules! transparent {
    ($($name:ident)*) => {$(
        impl<T: Element> Value for $name<T> {
            element_value!();
        }

        impl<T: Element> Ownable for $name<T> {
            owns_itself!();
        }

        // SAFETY: the type is transparent.
        unsafe impl<T> Field<0, T> for $name<T> {
            const OFFSET: usize = 0;
        }

        impl<O, T> Composite<O> for $name<T> {}
    )*};
}

transparent!(Reverse Wrapping);

/// A kernel has no `<` for `Reverse`, as that is not its field's.
impl<T: Derives<op::Eq>> Derives<op::Eq> for Reverse<T> {}
impl<K, T: Derives<K>> Derives<K> for Wrapping<T> {}
