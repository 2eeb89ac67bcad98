//! The value that `kernel!` builds.

use std::fmt;
use std::marker::PhantomData;

use super::{Captures, Kernel, Slot};
use crate::Element;
use crate::ir::Function;
use crate::lanes::Lanes;
use crate::plan::{KernelCode, Operand, Visit};
use crate::sealed::Sealed;
use crate::stack::moving;

/// One closure in its three forms. Only `captures` holds any data: it owns or
/// borrows what the user's closure would, and hands the others views of that.
pub struct Closure<Args, C, S, L, D> {
    captures: C,
    scalar: S,
    lanes: L,
    describe: D,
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
            describe: (),
            arguments,
        }
    }
}

impl<Args, C, S> Closure<Args, C, S, (), ()> {
    #[inline(always)]
    pub fn finish<Env, Output, L, D>(
        self,
        _: Slot<Env>,
        _: Slot<Output>,
        lanes: L,
        describe: D,
    ) -> Closure<Args, C, S, L, D>
    where
        L: Fn(&Env, *mut Lanes<Args>) -> Lanes<Output>,
        D: Fn(&mut Function),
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
            describe,
            arguments,
        }
    }
}

impl<Args, C: Copy, S: Copy, L: Copy, D: Copy> Copy for Closure<Args, C, S, L, D> {}

impl<Args, C: Clone, S: Copy, L: Copy, D: Copy> Clone for Closure<Args, C, S, L, D> {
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
    L: Fn(&Env, *mut Lanes<Args>) -> Lanes<Output> + Sync,
    D: Fn(&mut Function) + Sync,
    Output: Element,
{
    type Output = Output;
    type Env = Env;

    fn operands(&self, visit: Visit<'_>) {
        visit(Operand::Kernel(KernelCode {
            key: typeid::of::<D>(),
            describe: &self.describe,
        }));
        moving::<Env, _>(|| _ = (self.captures)(&mut Captures(Some(visit))));
    }

    fn function(&self) -> Function {
        Function::describe(&self.describe)
    }

    #[inline(always)]
    unsafe fn bind(&self) -> Env {
        (self.captures)(&mut Captures(None))
    }

    #[inline(always)]
    fn one(&self, env: &Env, arguments: Args) -> Output {
        (self.scalar)(env, arguments)
    }

    #[inline(always)]
    unsafe fn group(&self, env: &Env, arguments: *mut Lanes<Args>) -> Lanes<Output> {
        (self.lanes)(env, arguments)
    }
}
