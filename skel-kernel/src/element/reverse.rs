//! `Reverse`, for the keys of sorts. A kernel has no `<` for it, as that is not its field's.

use std::cmp::Reverse;

use skel_macros::foreign_element;

use crate::kernel::{Composite, Derives, Ownable, Value};
use crate::lanes::{Field, op};
use crate::{Element, element_value, owns_itself};

foreign_element! {
    struct Reverse<T>(T);
}

impl<T: Element> Value for Reverse<T> {
    element_value!();
}

impl<T: Element> Ownable for Reverse<T> {
    owns_itself!();
}

// SAFETY: the type is transparent.
unsafe impl<T> Field<0, T> for Reverse<T> {
    const OFFSET: usize = 0;
}

impl<O, T> Composite<O> for Reverse<T> {}
impl<T: Derives<op::Eq>> Derives<op::Eq> for Reverse<T> {}
