//! The errors for what only rustc can see, such as a callee with no `#[kernel_fn]`.
//!
//! Each stand-in has a bound that nothing meets, whose trait carries the message.
//! Its marker, [`Refused`], meets every bound, so no further errors follow.

use skel_runtime::fault::Site;
use skel_runtime::ir::Callee;

use super::{Marker, Typed, Unnamed, Value, never, takes};
use crate::lanes::{ByReference, Call, Mask};

pub(crate) const NUMBERS_ONLY: &str = "in generic code, a kernel's operators, methods and \
    conversions are those of numbers; write the code for this type, with `#[kernel_fn]` on its operators";

/// The marker of a call that does not compile.
pub struct Refused;

/// What a stand-in for a method returns. No lookup starts from its receiver, so none fails.
pub type RefusedMethod<R> = Typed<R, Refused, takes::Any>;

impl Marker for Refused {
    type Receiver = ByReference;

    fn callee() -> Callee {
        never()
    }
}

impl<A, R> Call<A, R> for Refused {
    unsafe fn call(_: A, _: Mask, _: Site) -> R {
        never()
    }
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this function",
    label = "it has no `#[kernel_fn]`",
    note = "put `#[kernel_fn]` on the function, or on its `impl`; or call it on the host and capture the result"
)]
pub trait MarkedFunction<R> {}

/// What a name that is called stands for, if no function of that name has `#[kernel_fn]`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this",
    label = "it is no function with `#[kernel_fn]`, and no captured kernel that takes these arguments",
    note = "if it is your function, put `#[kernel_fn]` on it; if it is a closure, wrap it in `kernel!(..)` or move it into this kernel",
    note = "if it is another crate's function, write a `#[kernel_fn]` in its place, or call it on the host and capture the result"
)]
pub trait CapturedKernel<Arguments, R, M> {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this method of `{Self}`",
    label = "it is not built in, and has no `#[kernel_fn]`",
    note = "if the method is yours, put `#[kernel_fn]` on its `impl`, and on its trait if it has a default or the type is generic; if not, write a `#[kernel_fn]` in its place",
    note = "docs/std.md in skel lists the built-in methods"
)]
pub trait MarkedMethod<R> {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot use this operator on `{Self}`",
    label = "it is not built in, and has no `#[kernel_fn]`",
    note = "put `#[kernel_fn]` on the `impl` of the operator, or work on the parts",
    note = "a comparison may also be derived, in the list that has `Element` or in an attribute after that"
)]
pub trait MarkedOperator<P: ?Sized, M> {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot capture a value of type `{Self}`",
    label = "it is neither an element nor a table of elements",
    note = "if the type is yours, derive `Element` or `Capture`, or name only the fields that the kernel needs, as in `options.gain`",
    note = "for another crate's array, or any `Deref` but std's pointers, take a slice of its items before the kernel, and capture that"
)]
pub trait Capturable<R> {}

/// Stands in for the marker of a free function with `N` parameters.
pub struct Unmarked<const N: usize>;

macro_rules! unmarked {
    ($($count:literal ($($ty:ident)*))*) => {$(
        impl Unmarked<$count> {
            pub fn __kernel_fn<R, M, $($ty),*>($(_: $ty),*) -> Typed<R, M, takes::Value, Unnamed<($($ty,)*), R>> {
                never()
            }
        }
    )*};
}

unmarked! {
    0 () 1 (A) 2 (A B) 3 (A B C) 4 (A B C D) 5 (A B C D E) 6 (A B C D E F) 7 (A B C D E F G)
}

/// Implemented by `#[derive(Element)]`. No associated function of such a type is built in.
pub trait Derived {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot write to what it captures",
    label = "this method takes `&mut self`",
    note = "call it on a copy, combine values with `reduce`, or keep state with `unfold`"
)]
pub trait ReadOnly {}

#[diagnostic::do_not_recommend]
impl ReadOnly for takes::Value {}
#[diagnostic::do_not_recommend]
impl ReadOnly for takes::Ref {}
#[diagnostic::do_not_recommend]
impl ReadOnly for takes::Any {}

/// Demands that a method leave its receiver, which is a capture, as it was.
pub fn on_capture<R, M, A: ReadOnly, O>(twin: Typed<R, M, A, O>) -> Typed<R, M, A, O> {
    twin
}

/// `*x.__target()` is what `x` is or refers to. On that, method lookup reaches a
/// stand-in that takes `&mut self` only after every real twin.
pub trait Target {
    fn __target<'a>(&self) -> &'a mut Self {
        never()
    }
}

impl<T: Value<Target = T> + ?Sized> Target for T {}

/// `*x.__unsize()` is a slice if `x` is an array, as the twins are those of slices.
pub trait UnsizeArray<T>: Sized {
    fn __unsize<'a>(self) -> &'a mut [T] {
        never()
    }
}

impl<T, const N: usize> UnsizeArray<T> for [T; N] {}

/// `*x.__unsize()` is `x` if that is no array.
pub trait UnsizeOther {
    fn __unsize<'a>(&self) -> &'a mut Self {
        never()
    }
}

impl<T: ?Sized> UnsizeOther for T {}
