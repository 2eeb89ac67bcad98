//! The value that `kernel!` builds.

use std::fmt;
use std::marker::PhantomData;

use skel_runtime::ir::FunctionRef;

use super::{Builder, Captures, Kernel, Slot};
use crate::Element;
use crate::lanes::{Lanes, Mask};
use crate::sealed::Sealed;

/// One closure in its three forms. Only `captures` holds any data: it owns or borrows what the
/// user's closure would, and hands the other forms views of that data.
pub struct Closure<Args, C, S, L, D> {
    captures: C,
    scalar: S,
    lanes: L,
    /// This closure has size zero, so only its type is kept.
    describe: PhantomData<D>,
    arguments: PhantomData<fn(Args)>,
}

impl<Args> Closure<Args, (), (), (), ()> {
    /// The first step, from which rustc learns the types of the captures and the result.
    #[inline(always)]
    pub fn begin<Env, Output, C, S>(
        _: Slot<Env>,
        _: Slot<Output>,
        captures: C,
        scalar: S,
    ) -> Closure<Args, C, S, (), ()>
    where
        C: Fn(&mut Captures<'_>) -> Env + Sync,
        S: Fn(&Env, Args) -> Output,
    {
        let arguments = PhantomData;
        Closure {
            captures,
            scalar,
            lanes: (),
            describe: PhantomData,
            arguments,
        }
    }
}

impl<Args> Slot<Args> {
    /// [`Closure::begin`], for a closure whose parameters' types cannot be written.
    #[inline(always)]
    pub fn begin<Env, Output, C, S>(
        self,
        environment: Slot<Env>,
        output: Slot<Output>,
        captures: C,
        scalar: S,
    ) -> Closure<Args, C, S, (), ()>
    where
        C: Fn(&mut Captures<'_>) -> Env + Sync,
        S: Fn(&Env, Args) -> Output,
    {
        Closure::begin(environment, output, captures, scalar)
    }
}

impl<Args, C, S> Closure<Args, C, S, (), ()> {
    #[inline(always)]
    pub fn finish<Env, Output, L, D>(
        self,
        _: Slot<Env>,
        _: Slot<Output>,
        lanes: L,
        _describe: D,
    ) -> Closure<Args, C, S, L, D>
    where
        L: Fn(&Env, *mut Lanes<Args>, Mask) -> Lanes<Output>,
        D: Fn(&mut Builder),
    {
        let Self {
            captures,
            scalar,
            arguments,
            ..
        } = self;
        Closure {
            captures,
            scalar,
            lanes,
            describe: PhantomData,
            arguments,
        }
    }
}

impl<Args, C: Copy, S: Copy, L: Copy, D> Copy for Closure<Args, C, S, L, D> {}

impl<Args, C: Clone, S: Copy, L: Copy, D> Clone for Closure<Args, C, S, L, D> {
    fn clone(&self) -> Self {
        Self {
            captures: self.captures.clone(),
            ..*self
        }
    }
}

impl<Args, C, S, L, D> fmt::Debug for Closure<Args, C, S, L, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").finish_non_exhaustive()
    }
}

impl<Args, C, S, L, D> Sealed for Closure<Args, C, S, L, D> {}

impl<Args, Env, Output, C, S, L, D> Kernel<Args> for Closure<Args, C, S, L, D>
where
    C: Fn(&mut Captures<'_>) -> Env + Sync,
    S: Fn(&Env, Args) -> Output + Sync,
    L: Fn(&Env, *mut Lanes<Args>, Mask) -> Lanes<Output> + Sync,
    D: Fn(&mut Builder) + Copy + Sync,
    Output: Element,
{
    type Output = Output;
    type Env = Env;

    fn describe() -> FunctionRef {
        const { assert!(size_of::<D>() == 0, "a description captures only slots") };
        FunctionRef {
            id: typeid::of::<D>(),
            // SAFETY: this is a copy of the closure that `finish` got, which has no bytes.
            describe: || Builder::build(&unsafe { std::mem::zeroed::<D>() }),
        }
    }

    #[inline(always)]
    unsafe fn view(&self, captures: &mut Captures<'_>) -> Env {
        (self.captures)(captures)
    }

    #[inline(always)]
    fn one(&self, env: &Env, arguments: Args) -> Output {
        (self.scalar)(env, arguments)
    }

    #[inline(always)]
    unsafe fn lanes_under(
        &self,
        env: &Env,
        arguments: *mut Lanes<Args>,
        mask: Mask,
    ) -> Lanes<Output> {
        (self.lanes)(env, arguments, mask)
    }
}
