//! Whether the types of a nest's variables suit a kernel, which only rustc knows.
//!
//! A *leaf* is what a nest takes from outside: a value, an array, a function or a type. The kernels
//! must compile whatever their types are. So `(&Leaves(..)).__gate()` finds [`Open`] if all leaves
//! are [`Admitted`], and [`Closed`] otherwise. The open gate hands on each leaf as it is. The closed
//! one gives a *stand-in* of a type `R` with which the macro knows the kernels to compile, and they
//! never run.

use skel_kernel::kernel::{FunctionKernel, Slot, TwinOf, Typed, function_kernel};
use skel_kernel::{Element, Kernel, Shape, kernel};
use skel_runtime::fault::Site;

use super::array::{Items, ItemsMut};
use super::{Array, Primitive};

/// An array, of any type, that the nest only reads. It has no lifetime, as the nest borrows its
/// variables only in turn, and so may reach several through one `DerefMut`.
pub struct Shared<A: ?Sized, S>(*const A, Slot<S>);

/// The same, for an array that the nest writes.
pub struct Exclusive<A: ?Sized, S>(*mut A, Slot<S>);

impl<A: ?Sized, S> Shared<A, S> {
    #[inline(always)]
    pub fn new(array: &A) -> Self {
        Self(array, Slot::NEW)
    }
}

/// A method reborrows a `&mut` that is not declared `mut`, as `array[i] = ..` does.
pub trait Lend {
    #[inline(always)]
    fn __lend<S>(&mut self) -> Exclusive<Self, S> {
        Exclusive(self, Slot::NEW)
    }
}

impl<A: ?Sized> Lend for A {}

pub trait Table<S> {
    type Item: Primitive;

    unsafe fn array(self) -> Array<Self::Item, S>;
}

impl<A: Items<S> + ?Sized, S> Table<S> for Shared<A, S> {
    type Item = A::Item;

    #[inline(always)]
    unsafe fn array(self) -> Array<A::Item, S> {
        // SAFETY: the caller has not used the array since it was lent.
        unsafe { &*self.0 }.shared()
    }
}

impl<A: ItemsMut<S> + ?Sized, S> Table<S> for Exclusive<A, S> {
    type Item = A::Item;

    #[inline(always)]
    unsafe fn array(self) -> Array<A::Item, S> {
        // SAFETY: the caller has not used the array since it was lent.
        unsafe { &mut *self.0 }.exclusive()
    }
}

/// `(&Peel(&value)).__peel()` looks through a reference, as operators do.
pub struct Peel<'a, T: ?Sized>(pub &'a T);

pub trait PeelReference<'a, T: ?Sized> {
    fn __peel(&self) -> &'a T;
}

impl<'a, T: ?Sized> PeelReference<'a, T> for Peel<'a, &T> {
    #[inline(always)]
    fn __peel(&self) -> &'a T {
        self.0
    }
}

pub trait PeelOther<'a, T: ?Sized> {
    fn __peel(&self) -> &'a T;
}

impl<'a, T: ?Sized> PeelOther<'a, T> for &Peel<'a, T> {
    #[inline(always)]
    fn __peel(&self) -> &'a T {
        self.0
    }
}

/// A function and its twin.
pub struct Function<N, T>(N, T);

/// Has the twin of a function without `#[kernel_fn]`, which takes `COUNT` arguments.
pub struct Plain<const COUNT: usize>;

#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot call this function",
    label = "it has no `#[kernel_fn]`, which keeps the loop as written"
)]
pub trait Marked {}

#[diagnostic::do_not_recommend]
impl<R, M, Takes, O> Marked for Typed<R, M, Takes, O> {}

/// What the twin of a function with the result `R` returns.
pub trait Twinned<R> {}

impl<R, M, Takes, O> Twinned<R> for Typed<R, M, Takes, O> {}
impl<R> Twinned<R> for () {}

/// The leaf for what a twin returns.
pub struct Twin<Y>(Slot<Y>);

macro_rules! arities {
    ($($count:literal $new:ident $($ty:ident)*,)*) => {$(
        impl Plain<$count> {
            pub fn __kernel_fn<$($ty),*>($(_: $ty),*) {}
        }

        impl<N, T> Function<N, T> {
            /// Also gives the leaves for the twin, for the arguments and for the result.
            #[inline(always)]
            pub fn $new<$($ty,)* R, Y: Twinned<R>>(named: N, twin: T) -> (Self, Twin<Y>, $(Slot<$ty>,)* Slot<R>)
            where
                N: Fn($($ty),*) -> R,
                T: Fn($($ty),*) -> Y,
            {
                (Self(named, twin), Twin(Slot::NEW), $(Slot::<$ty>::NEW,)* Slot::NEW)
            }
        }
    )*};
}

arities! {
    1 of1 A,
    2 of2 A B,
    3 of3 A B C,
    4 of4 A B C D,
    5 of5 A B C D E,
    6 of6 A B C D E F,
}

/// A leaf that suits a kernel, or a list `(&leaf, rest)` of those.
pub trait Admitted {}

impl Admitted for () {}
impl<Leaf: Admitted, Rest: Admitted> Admitted for (&Leaf, Rest) {}
impl<T: Primitive> Admitted for &T {}
impl<T: Primitive> Admitted for Slot<T> {}
impl<Y: Marked> Admitted for Twin<Y> {}
impl<A: Items<S> + ?Sized, S> Admitted for Shared<A, S> {}
impl<A: ItemsMut<S> + ?Sized, S> Admitted for Exclusive<A, S> {}

pub struct Leaves<L>(pub L);

pub trait Admit {
    #[inline(always)]
    fn __gate(&self) -> Open {
        Open
    }
}

impl<L: Admitted> Admit for Leaves<L> {}

pub trait Refuse {
    #[inline(always)]
    fn __gate(&self) -> Closed {
        Closed
    }
}

impl<L> Refuse for &Leaves<L> {}

#[derive(Clone, Copy)]
pub struct Open;

#[derive(Clone, Copy)]
pub struct Closed;

impl Open {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        true
    }

    #[inline(always)]
    pub fn value<R, T: Primitive>(self, value: &T, _stand_in: R) -> T {
        *value
    }

    #[inline(always)]
    pub fn example<R, T: Primitive>(self, _: Slot<T>, _stand_in: R) -> T {
        T::default()
    }

    /// # Safety
    /// The array has not been used since it was lent, and is not until the result has gone.
    #[inline(always)]
    pub unsafe fn array<R, S, A: Table<S>>(self, lent: A, _: Slot<(R, S)>) -> Array<A::Item, S> {
        // SAFETY: the caller's promise is passed on.
        unsafe { lent.array() }
    }

    /// Says nothing new of an open gate, but gives the error of a strict loop.
    #[inline(always)]
    pub fn marked<Y: Marked>(self, _: Twin<Y>) {}

    #[inline(always)]
    pub fn function<Args, R, N: Copy, T: TwinOf<N, N, Args, How>, W: Fn() -> Site, How>(
        self,
        function: Function<N, T>,
        site: W,
        _examples: (Args, R),
    ) -> FunctionKernel<N, N, T, W, (Args, How)> {
        function_kernel(function.0, function.0, function.1, site)
    }

    #[inline(always)]
    pub fn assign<T>(self, variable: &mut T, value: T) {
        *variable = value;
    }
}

impl Closed {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn value<R, T: ?Sized>(self, _: &T, stand_in: R) -> R {
        stand_in
    }

    #[inline(always)]
    pub fn example<R, T>(self, _: Slot<T>, stand_in: R) -> R {
        stand_in
    }

    #[inline(always)]
    pub unsafe fn array<R: Primitive, S: Shape, A>(self, _: A, _: Slot<(R, S)>) -> Array<R, S> {
        Array::EMPTY
    }

    #[inline(always)]
    pub fn marked<Y>(self, _: Twin<Y>) {}

    pub fn function<Args: Element, R: Element, F, W>(
        self,
        _: F,
        _: W,
        (_, result): (Args, R),
    ) -> impl Kernel<Args, Output = R> + use<Args, R, F, W> {
        kernel!(move |_arguments: Args| result)
    }

    #[inline(always)]
    pub fn assign<T: ?Sized, R>(self, _: &mut T, _: R) {}
}
