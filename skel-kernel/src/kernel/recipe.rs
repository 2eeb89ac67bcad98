//! Kernels made of other kernels, to any depth.
//!
//! The type of a `kernel!` in a generic function names that function's arguments four times. So
//! where such kernels nest, their names in debug information soon take gigabytes. A [`Made`] names
//! its parts once, and builds the `kernel!` afresh for each use, which takes no instructions.

use skel_runtime::ir::FunctionRef;

use super::{Captures, Kernel};
use crate::Element;
use crate::lanes::{Lanes, Mask};
use crate::sealed::Sealed;

/// Holds the parts of a kernel.
///
/// # Safety
/// The kernel's views outlive it: they refer only to `self`. So it calls its parts as [`Part`]s.
pub unsafe trait Recipe<Args>: Sync {
    type Output: Element;
    /// The views of the kernel's captures, in the order in which it uses them.
    type Env;

    fn kernel(&self) -> impl Kernel<Args, Output = Self::Output, Env = Self::Env>;
}

/// A captured kernel whose view refers to the kernel itself, and not to the capture.
pub struct Part<'a, K>(pub &'a K);

/// The kernel of a recipe.
pub struct Made<R>(pub R);

impl<R> Sealed for Made<R> {}

impl<Args, R: Recipe<Args>> Kernel<Args> for Made<R> {
    type Output = R::Output;
    type Env = R::Env;

    fn describe() -> FunctionRef {
        fn of_result<R, Args, K: Kernel<Args>>(_: impl Fn(R) -> K) -> FunctionRef {
            K::describe()
        }
        of_result(R::kernel)
    }

    #[inline(always)]
    unsafe fn view(&self, captures: &mut Captures<'_>) -> R::Env {
        // SAFETY: the views refer only to `self`, which the caller keeps for as long.
        unsafe { self.0.kernel().view(captures) }
    }

    #[inline(always)]
    fn one(&self, env: &R::Env, arguments: Args) -> R::Output {
        self.0.kernel().one(env, arguments)
    }

    #[inline(always)]
    unsafe fn lanes_under(
        &self,
        env: &R::Env,
        arguments: *mut Lanes<Args>,
        mask: Mask,
    ) -> Lanes<R::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.kernel().lanes_under(env, arguments, mask) }
    }
}
