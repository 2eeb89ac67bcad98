//! A kernel that calls a captured kernel.
//!
//! In `f(x)`, a macro cannot tell a variable from a function. So it captures `f` either way, and
//! `(&&Called(&f)).__view(..)` gives a [`Nested`] for a kernel and an [`Item`] for anything else.

use std::marker::PhantomData;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Callee, Fact, Kind, Members};

use super::{Builder, CapturedKernel, Captures, Kernel, Marker, Part, Slot, Value, never};
use crate::Element;
use crate::lanes::{Argument, ByValue, Call, Lanes, Mask, Ref, field};

pub struct Called<'a, F>(pub &'a F);

pub struct Item<F>(*const F);

pub struct Nested<K: Kernel<Args>, Args> {
    kernel: *const K,
    env: K::Env,
}

pub trait ViewKernel<K: Kernel<Args>, Args> {
    /// # Safety
    /// The view does not outlive the kernel that captures this one.
    unsafe fn __view(&self, captures: &mut Captures<'_>) -> Nested<K, Args>;
}

impl<K: Kernel<Args>, Args> ViewKernel<K, Args> for &Called<'_, K> {
    #[inline(always)]
    unsafe fn __view(&self, captures: &mut Captures<'_>) -> Nested<K, Args> {
        // SAFETY: the caller's promise is passed on.
        let env = unsafe { self.0.view(captures) };
        Nested {
            kernel: self.0,
            env,
        }
    }
}

impl<K: Kernel<Args>, Args> ViewKernel<K, Args> for &Called<'_, Part<'_, K>> {
    #[inline(always)]
    unsafe fn __view(&self, captures: &mut Captures<'_>) -> Nested<K, Args> {
        // SAFETY: the caller's promise is passed on.
        unsafe { (&&Called(self.0.0)).__view(captures) }
    }
}

pub trait ViewItem<F> {
    /// # Safety
    /// The view does not outlive the kernel that captures this.
    unsafe fn __view(&self, captures: &mut Captures<'_>) -> Item<F>;
}

impl<F> ViewItem<F> for Called<'_, F> {
    #[inline(always)]
    unsafe fn __view(&self, _: &mut Captures<'_>) -> Item<F> {
        Item(match size_of::<F>() {
            // The function's name may have made a temporary.
            0 => std::ptr::dangling(),
            _ => self.0,
        })
    }
}

/// The items of `Value` for a capture that only calls use.
macro_rules! bundle {
    ($members:expr) => {
        const KIND: Kind = Kind::Bundle(Members($members));
        crate::table_value!(());

        fn skel_share(&self) {}
    };
}
pub(super) use bundle;

impl<F> Value for Item<F> {
    bundle!(Vec::new);
}

impl<K: Kernel<Args>, Args> Value for Nested<K, Args> {
    bundle!(|| {
        let kernel = (K::describe().describe)();
        let captures = kernel.locals.iter().copied().zip(kernel.inputs);
        captures.take(kernel.captures).collect()
    });
}

impl<F> Item<F> {
    /// What the name stands for, in the typed copy.
    pub fn __named(&self) -> F {
        never()
    }
}

impl<K: Kernel<Args>, Args> Nested<K, Args> {
    pub fn __named(&self) -> Self {
        never()
    }
}

/// A nested kernel is its own marker.
impl<K: Kernel<Args>, Args> Marker for Nested<K, Args> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        Callee::Function(K::describe())
    }

    fn fact(_: &mut Builder) -> Fact {
        Fact::Kernel(K::describe(), 0)
    }
}

/// Only proofs name this, as a call needs the captures.
impl<K: Kernel<Args>, Args, A> Call<A, Lanes<K::Output>> for Nested<K, Args> {
    unsafe fn call(_: A, _: Mask, _: Site) -> Lanes<K::Output> {
        never()
    }
}

/// The lane code of a call through a capture, whose twin has the marker `M`.
pub trait Dispatch<M, A, R> {
    /// # Safety
    /// The contract of lane code holds.
    unsafe fn dispatch(&self, marker: Slot<M>, arguments: A, mask: Mask, site: Site) -> R;
}

impl<F, M: Call<A, R>, A, R> Dispatch<M, A, R> for Item<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn dispatch(&self, _: Slot<M>, arguments: A, mask: Mask, site: Site) -> R {
        // SAFETY: the caller's promise is passed on.
        unsafe { M::call(arguments, mask, site) }
    }
}

macro_rules! arities {
    ($($method:ident $args:tt $($index:tt $value:ident: $ty:ident $form:ident),*;)*) => {$(
        impl<F> Item<F> {
            /// What scalar code calls.
            #[inline(always)]
            pub fn $method(&self) -> &F {
                // SAFETY: the function has no bytes, or the kernel holds it.
                unsafe { &*self.0 }
            }
        }

        #[allow(unused_parens)]
        impl<K: Kernel<$args>, $($ty),*> Nested<K, $args> {
            #[inline(always)]
            pub fn $method(&self) -> impl Fn($($ty),*) -> K::Output {
                // SAFETY: the kernel that has this view holds the nested one.
                #[inline(always)]
                |$($value),*| unsafe { (*self.kernel).one(&self.env, ($($value),*)) }
            }
        }

        #[allow(unused_parens)]
        #[diagnostic::do_not_recommend]
        impl<K: Kernel<$args>, $($ty: Element),*> CapturedKernel<($($ty,)*), K::Output, Self> for Nested<K, $args> {}

        #[allow(unused_parens)]
        impl<K: Kernel<$args>, M, $($ty: Element, $form: Argument<$ty>),*> Dispatch<M, ($($form,)*), Lanes<K::Output>>
            for Nested<K, $args>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn dispatch(&self, _: Slot<M>, arguments: ($($form,)*), mask: Mask, _: Site) -> Lanes<K::Output> {
                let mut tuple = Lanes::<($($ty,)*)>::uninit();
                // SAFETY: the contract of lane code is passed on. A tuple of one is laid out as its field.
                unsafe {
                    $(field::<$index, _, _, _>(Ref::local(&raw mut tuple)).set(arguments.$index.value());)*
                    (*self.kernel).lanes_under(&self.env, (&raw mut tuple).cast(), mask)
                }
            }
        }
    )*};
}

arities! {
    __of1 (A) 0 a: A FA;
    __of2 (A, B) 0 a: A FA, 1 b: B FB;
    __of3 (A, B, C) 0 a: A FA, 1 b: B FB, 2 c: C FC;
    __of4 (A, B, C, D) 0 a: A FA, 1 b: B FB, 2 c: C FC, 3 d: D FD;
    __of5 (A, B, C, D, E) 0 a: A FA, 1 b: B FB, 2 c: C FC, 3 d: D FD, 4 e: E FE;
    __of6 (A, B, C, D, E, G) 0 a: A FA, 1 b: B FB, 2 c: C FC, 3 d: D FD, 4 e: E FE, 5 g: G FG;
    __of7 (A, B, C, D, E, G, H) 0 a: A FA, 1 b: B FB, 2 c: C FC, 3 d: D FD, 4 e: E FE, 5 g: G FG, 6 h: H FH;
}

/// A twin's origin: no function of this name has `#[kernel_fn]`. The call's arguments and result.
pub struct Unnamed<Arguments, R>(PhantomData<(Arguments, R)>);
