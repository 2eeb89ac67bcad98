//! The free functions of std that a kernel can call. Each struct stands in for the marker that a
//! `#[kernel_fn]` of the same name would have.
#![allow(non_camel_case_types)]

use std::marker::PhantomData;

use super::{Derives, Free, Inherent, IsBuiltin, Origin, Ownable, Total, Typed, never, takes};
use crate::Element;

/// A twin's origin: the function of std with the type argument `T`.
pub struct OfStd<T>(PhantomData<T>);

impl<M, F, T> Origin<M, F> for OfStd<T> {
    type Naming = Inherent;
}

/// An origin that is content with how the called function and std's compare.
pub trait Accepts<Alike> {}

impl<T, Alike: IsBuiltin> Accepts<Alike> for OfStd<T> {}
impl<Alike> Accepts<Alike> for Free {}

impl<R, M, T> Typed<R, M, takes::Value, OfStd<T>> {
    /// A value that gives std's function its type argument.
    pub fn operand(&self) -> T {
        never()
    }
}

impl<R, M> Typed<R, M, takes::Value, Free> {
    pub fn operand(&self) {}
}

impl<R, M, O> Typed<R, M, takes::Value, O> {
    pub fn accepts<Alike>(&self, _: Alike)
    where
        O: Accepts<Alike>,
    {
    }
}

macro_rules! twins {
    ($($name:ident[$($bound:tt)*]($($parameter:ty),*) -> $result:ty;)*) => {$(
        pub struct $name;

        impl $name {
            pub fn __kernel_fn<T: $($bound)*>(
                $(_: $parameter),*
            ) -> Typed<$result, written::$name<T::SkelOwned>, takes::Value, OfStd<T>> {
                never()
            }
        }
    )*};
}

twins! {
    min[Ownable + Derives<Total>](T, T) -> T;
    max[Ownable + Derives<Total>](T, T) -> T;
    swap[Element](&mut T, &mut T) -> ();
    replace[Element](&mut T, T) -> T;
    take[Element + Default](&mut T) -> T;
}

pub mod written {
    use crate::{Element, kernel_fn};

    #[kernel_fn]
    pub fn min<T: Element>(a: T, b: T) -> T {
        if b.skel_below(a) { b } else { a }
    }

    #[kernel_fn]
    pub fn max<T: Element>(a: T, b: T) -> T {
        if b.skel_below(a) { a } else { b }
    }

    #[kernel_fn]
    pub fn swap<T: Copy>(a: &mut T, b: &mut T) {
        *b = replace(a, *b);
    }

    #[kernel_fn]
    pub fn replace<T: Copy>(place: &mut T, value: T) -> T {
        let old = *place;
        *place = value;
        old
    }

    #[kernel_fn]
    pub fn take<T: Copy + Default>(place: &mut T) -> T {
        replace(place, T::default())
    }
}
