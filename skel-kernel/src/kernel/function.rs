//! The value that `kernel!(name)` builds: a function, with its twin for its marker.

use std::fmt;
use std::marker::PhantomData;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Expr, FunctionRef};

use super::{Builder, Captures, Kernel, Marker, Naming, Origin, Slot, Typed, Value, check_naming};
use crate::Element;
use crate::lanes::{Call, Handle, Lanes, Local, Mask, Ref, field, take};
use crate::sealed::Sealed;

/// `Named` is the function as the user wrote it, and `Scalar` what scalar code calls in its place.
/// `Where` is a closure that gives the site. All four have size zero.
pub struct FunctionKernel<Named, Scalar, Twin, Where, How> {
    scalar: Scalar,
    site: Where,
    others: PhantomData<fn(Named, Twin, How)>,
}

/// How a parameter reaches lane code. `How` only keeps the implementations apart.
pub trait Passed<How>: Value + Sized {
    type Form;

    /// # Safety
    /// The contract of lane code holds.
    unsafe fn form(argument: Ref<Self, Local>) -> Self::Form;
}

pub struct AsElement;
pub struct AsHandle;

impl<T: Element> Passed<AsElement> for T {
    type Form = Ref<T, Local>;

    #[inline(always)]
    unsafe fn form(argument: Ref<T, Local>) -> Ref<T, Local> {
        argument
    }
}

impl<T: Handle + Value> Passed<AsHandle> for T {
    type Form = T::Wide;

    #[inline(always)]
    unsafe fn form(argument: Ref<T, Local>) -> T::Wide {
        // SAFETY: a skeleton passes such a parameter as a handle.
        unsafe { take(argument) }
    }
}

/// A twin, of a function that takes `Args`.
#[diagnostic::on_unimplemented(
    message = "this is not a function with `#[kernel_fn]`, so it cannot be a kernel",
    note = "put `#[kernel_fn]` on the function, or write a closure, as in `kernel!(|x: f32| ..)`"
)]
pub trait TwinOf<Named, Scalar, Args, How> {
    type Output: Element;
    type Naming: Naming;

    fn describe(function: &mut Builder, site: Site);
    fn one(scalar: &Scalar, arguments: Args) -> Self::Output;

    /// # Safety
    /// The contract of lane code holds.
    unsafe fn lanes(arguments: *mut Lanes<Args>, mask: Mask, site: Site) -> Lanes<Self::Output>;
}

macro_rules! arities {
    ($($args:tt $($index:tt $name:literal $value:ident: $ty:ident $how:ident),*;)*) => {$(
        #[allow(unused_parens)]
        #[diagnostic::do_not_recommend]
        impl<T, N, S, R: Element, M: Marker, Takes, O: Origin<M, N>, $($ty: Passed<$how>, $how),*>
            TwinOf<N, S, $args, ($($how,)*)> for T
        where
            T: Fn($($ty),*) -> Typed<R, M, Takes, O>,
            N: Fn($($ty),*) -> R,
            S: Fn($($ty),*) -> R,
            O::Naming: Naming,
            M: Call<($($ty::Form,)*), Lanes<R>>,
        {
            type Output = R;
            type Naming = O::Naming;

            fn describe(function: &mut Builder, site: Site) {
                const BODY: &Expr = &Expr::Call { callee: 1, site: 0, receiver: None, arguments: &[$(Expr::Local($index)),*] };
                $(function.parameter(Slot::<$ty>::NEW);)*
                function.define("kernel", false, &[$($name),*], BODY);
                function.site(site);
                function.callee(Slot::<M>::NEW);
                function.naming(Slot::<O::Naming>::NEW, site);
            }

            #[inline(always)]
            fn one(scalar: &S, ($($value),*): $args) -> R {
                scalar($($value),*)
            }

            #[inline(always)]
            unsafe fn lanes(arguments: *mut Lanes<$args>, mask: Mask, site: Site) -> Lanes<R> {
                let tuple = Ref::local(arguments.cast::<Lanes<($($ty,)*)>>());
                // SAFETY: the contract of lane code is passed on. A tuple of one is laid out as its field.
                unsafe { M::call(($($ty::form(field::<$index, _, _, _>(tuple)),)*), mask, site) }
            }
        }
    )*};
}

arities! {
    (A) 0 "a" a: A HA;
    (A, B) 0 "a" a: A HA, 1 "b" b: B HB;
    (A, B, C) 0 "a" a: A HA, 1 "b" b: B HB, 2 "c" c: C HC;
    (A, B, C, D) 0 "a" a: A HA, 1 "b" b: B HB, 2 "c" c: C HC, 3 "d" d: D HD;
    (A, B, C, D, E) 0 "a" a: A HA, 1 "b" b: B HB, 2 "c" c: C HC, 3 "d" d: D HD, 4 "e" e: E HE;
    (A, B, C, D, E, F) 0 "a" a: A HA, 1 "b" b: B HB, 2 "c" c: C HC, 3 "d" d: D HD, 4 "e" e: E HE, 5 "f" f: F HF;
}

#[inline(always)]
pub fn function_kernel<N, S, T: TwinOf<N, S, Args, How>, W: Fn() -> Site, Args, How>(
    _named: N,
    scalar: S,
    _twin: T,
    site: W,
) -> FunctionKernel<N, S, T, W, (Args, How)> {
    const { assert!(size_of::<W>() == 0, "a site captures nothing") };
    let others = PhantomData;
    FunctionKernel {
        scalar,
        site,
        others,
    }
}

/// Stands in for the marker of a function that has none.
pub struct UnmarkedKernel;

impl UnmarkedKernel {
    #[allow(non_upper_case_globals)]
    pub const __kernel_fn: Self = Self;
}

impl<N, S: Copy, T, W: Copy, How> Copy for FunctionKernel<N, S, T, W, How> {}

impl<N, S: Copy, T, W: Copy, How> Clone for FunctionKernel<N, S, T, W, How> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N, S, T, W, How> fmt::Debug for FunctionKernel<N, S, T, W, How> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").finish_non_exhaustive()
    }
}

impl<N, S, T, W, How> Sealed for FunctionKernel<N, S, T, W, How> {}

impl<N, S: Sync, T, W, Args, How> Kernel<Args> for FunctionKernel<N, S, T, W, (Args, How)>
where
    T: TwinOf<N, S, Args, How>,
    W: Fn() -> Site + Copy + Sync,
{
    type Output = T::Output;
    type Env = ();

    fn describe() -> FunctionRef {
        FunctionRef {
            id: typeid::of::<Self>(),
            describe: || {
                // SAFETY: this is a copy of the closure that `function_kernel` got, which has no bytes.
                let site = unsafe { std::mem::zeroed::<W>() }();
                Builder::build(&|function| T::describe(function, site))
            },
        }
    }

    #[inline(always)]
    unsafe fn view(&self, _: &mut Captures<'_>) {}

    #[inline(always)]
    fn one(&self, (): &(), arguments: Args) -> T::Output {
        T::one(&self.scalar, arguments)
    }

    #[inline(always)]
    unsafe fn lanes_under(
        &self,
        (): &(),
        arguments: *mut Lanes<Args>,
        mask: Mask,
    ) -> Lanes<T::Output> {
        check_naming(Slot::<T::Naming>::NEW, (self.site)());
        // SAFETY: the caller's promise is passed on.
        unsafe { T::lanes(arguments, mask, (self.site)()) }
    }
}
