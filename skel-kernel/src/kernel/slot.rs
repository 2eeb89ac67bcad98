//! How generated code learns types from rustc.
//!
//! A macro cannot see types. So it emits a copy of the body that never runs, in
//! which each value of interest passes through a [`Slot`]. The lane code and the
//! description then name the slot where they would have to name the type.

use std::marker::PhantomData;

use skel_runtime::ir::{Callee, Fact, FunctionRef};

use super::{Builder, Inherent, Ownable, Value, takes};
use crate::Element;
use crate::lanes::{Primitive, Receiver};

/// A type that rustc infers.
pub struct Slot<T>(PhantomData<fn(T) -> T>);

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T> Slot<T> {
    pub const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub fn see(self, value: T) -> T {
        value
    }

    pub fn peek(self, _: &T) {}

    pub fn make(self) -> T {
        never()
    }

    /// Notes the callee of a call and gives its result.
    pub fn call<R, Takes, O>(self, _: Typed<R, T, Takes, O>) -> R {
        never()
    }

    /// `from as T`, where the macro cannot name `T`.
    #[inline(always)]
    pub fn convert<A: Element>(self, from: A) -> T
    where
        T: Element,
    {
        number(primitive(from).convert())
    }
}

/// A scalar as its primitive.
#[inline(always)]
pub(crate) fn primitive<T: Element>(value: T) -> T::Primitive {
    // SAFETY: an element's primitive has its size and allows its values, or is empty.
    unsafe { std::mem::transmute_copy(&value) }
}

/// A number or a `bool`, from its primitive.
#[inline(always)]
pub(crate) fn number<T: Element>(value: T::Primitive) -> T {
    const {
        assert!(
            T::Primitive::SCALAR.is_some() && !T::IS_ENUM,
            "a kernel can convert only to integers and floats; write a `#[kernel_fn]` that builds the value"
        );
    }
    // SAFETY: a scalar that is no enum has the size of its primitive, and allows all its values.
    unsafe { std::mem::transmute_copy(&value) }
}

/// What a function's hidden twin returns: the function's result `R`, its marker `M`,
/// how it [`takes`] its receiver, and its origin.
pub struct Typed<R, M, Takes = takes::Value, O = Inherent>(PhantomData<(R, M, Takes, O)>);

/// A type that stands for a callee. Its lane code is its `lanes::Call`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this",
    note = "put `#[kernel_fn]` on the function, or on the `impl` of the operator"
)]
pub trait Marker {
    type Receiver: Receiver;

    /// Whether the callee is a primitive operation.
    const IS_BUILTIN: bool = false;

    /// Why the call is refused. In generic code that is known only once the types are.
    const REFUSAL: Option<&'static str> = None;

    /// The description of a `#[kernel_fn]`. Evaluating it evaluates that of each
    /// callee, so rustc reports recursion as a cycle, under this name.
    const KERNEL_FN_CANNOT_RECURSE: &'static dyn Fn(&mut Builder) = &|_| {};

    fn callee() -> Callee;

    /// The fact that stands for a call of this callee in `function`.
    fn fact(_function: &mut Builder) -> Fact {
        Fact::Callee(Self::callee())
    }
}

/// Makes the constant that is being evaluated depend on `M::KERNEL_FN_CANNOT_RECURSE`.
pub const fn depend_on<M: Marker>(_: Slot<M>) {
    let _ = M::KERNEL_FN_CANNOT_RECURSE;
}

/// The callee that the marker of a `#[kernel_fn]` stands for.
pub fn kernel_fn_callee<M: Marker>() -> Callee {
    Callee::Function(FunctionRef {
        id: typeid::of::<M>(),
        describe: || Builder::build(M::KERNEL_FN_CANNOT_RECURSE),
    })
}

/// A value in code that never runs.
pub fn never<T>() -> T {
    unreachable!()
}

/// Starts code that the borrow checker must skip, as it only relates types.
pub fn diverge() -> ! {
    unreachable!()
}

/// A use of `value` that does not move it, in code that never runs.
pub fn reuse<T>(_value: &T) -> T {
    never()
}

/// Demands that a value be an element.
pub fn element<T: Element>(value: T) -> T {
    value
}

/// What a pattern binds for `part`, which lies within `whole`.
///
/// # Safety
/// `part` lies within `whole`, and a reference in the result does not outlive what it refers to.
#[inline(always)]
pub unsafe fn part_of<'p, W: Value + ?Sized, P: Ownable + 'p>(
    whole: &W,
    part: &P,
) -> W::Part<'p, P> {
    // SAFETY: the caller's promise is passed on.
    unsafe { whole.skel_part(part) }
}
