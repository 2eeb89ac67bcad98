//! Kernels, and what the code that the macros generate relies on.

mod builder;
mod capturable;
mod capture;
mod checks;
mod closure;
mod conversion;
mod derived;
mod desugared;
mod evaluation;
mod function;
mod identity;
mod indexed;
mod lending;
mod lookup;
pub mod methods;
mod nested;
mod one_error;
mod operators;
mod owned;
mod parts;
mod places;
mod range;
mod recipe;
mod refusal;
mod report;
mod slot;
pub mod std_functions;
pub mod std_names;
mod ties;
mod value;

pub use builder::Builder;
pub(crate) use builder::constant;
pub use capturable::*;
pub use capture::{
    CaptureElement, CaptureReference, CaptureTable, CapturedField, Captures, kind_of_field,
};
pub use checks::*;
pub use closure::Closure;
pub use conversion::*;
pub use derived::*;
pub use desugared::*;
pub use evaluation::*;
pub use function::{FunctionKernel, TwinOf, UnmarkedKernel, function_kernel};
pub use identity::*;
pub use indexed::*;
pub use lending::*;
pub use lookup::*;
pub use methods::iterator::run_zip;
pub use nested::*;
pub use one_error::*;
pub use operators::*;
pub use owned::*;
pub(crate) use parts::{compare_parts, same_bits};
pub use places::*;
pub use recipe::{Made, Part, Recipe};
pub use refusal::*;
pub use report::{Reported, Shown, report, report_lanes};
use skel_runtime::driver::Dialect;
use skel_runtime::ir::FunctionRef;
use skel_runtime::op::Visit;
use skel_runtime::stack::moving;
pub use slot::*;
pub(crate) use ties::unknown;
pub use ties::{compared, keep_branch, right, unforeseen};
pub(crate) use value::is_number;
pub use value::{Depth, Elements, Family, Tables, Value};

use crate::Element;
use crate::lanes::{Lanes, Mask};
use crate::sealed::Sealed;

/// A closure that every backend can run, as `kernel!` makes it.
///
/// `Args` is the type of its one parameter, or a tuple of several. References
/// in it are written with `'static`, as in `Kernel<(u32, &'static [f32])>`; they
/// last for one call. A reference to a kernel is a kernel too.
///
/// ```
/// use skel::prelude::*;
///
/// fn scale_by(gain: f32) -> impl Kernel<f32, Output = f32> {
///     kernel!(move |x: f32| gain * x)
/// }
///
/// let x = Vector::from(vec![1.0, 2.0]);
/// assert_eq!(x.map(scale_by(3.0)).sum()?, 9.0);
/// # Ok::<(), skel::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "this is not a kernel that takes `{Args}`",
    note = "wrap a closure in `kernel!(..)`, and give its parameters the types of the items",
    note = "items come by value, not by reference; the kernel of `update` returns the new item"
)]
pub trait Kernel<Args>: Sealed + Sync {
    /// What the closure returns.
    type Output: Element;

    /// The kernel and the functions that it calls, in CUDA C++. The text is for
    /// reading and may change between releases.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let source = kernel!(|x: f32| x.sqrt()).cuda_source();
    /// assert!(source.contains("__device__"));
    /// ```
    fn cuda_source(&self) -> String {
        skel_codegen::listing(Dialect::Cuda, (Self::describe().describe)())
    }

    /// The kernel and the functions that it calls, in OpenCL C. The text is for
    /// reading and may change between releases.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let source = kernel!(|x: f32| x.sqrt()).opencl_source();
    /// assert!(source.contains("__global"));
    /// ```
    fn opencl_source(&self) -> String {
        skel_codegen::listing(Dialect::OpenCl, (Self::describe().describe)())
    }

    /// The captures as CPU code reads them.
    #[doc(hidden)]
    type Env;

    #[doc(hidden)]
    fn describe() -> FunctionRef;

    /// Visits the captures or binds them. The result does not outlive `self`.
    #[doc(hidden)]
    unsafe fn view(&self, captures: &mut Captures<'_>) -> Self::Env;

    /// Visits the kernel's captures in order.
    #[doc(hidden)]
    fn captures(&self, visit: Visit<'_>) {
        // SAFETY: the view is dropped at once.
        moving::<Self::Env, _>(|| _ = unsafe { self.view(&mut Captures(Some(visit))) });
    }

    /// The captured containers are current on the host, and the result does not outlive `self`.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn bind(&self) -> Self::Env {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.view(&mut Captures(None)) }
    }

    #[doc(hidden)]
    fn one(&self, env: &Self::Env, arguments: Args) -> Self::Output;

    /// The contract of lane code applies, and some lane is active.
    #[doc(hidden)]
    unsafe fn lanes_under(
        &self,
        env: &Self::Env,
        arguments: *mut Lanes<Args>,
        mask: Mask,
    ) -> Lanes<Self::Output>;

    /// The contract of lane code applies.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn lanes(&self, env: &Self::Env, arguments: *mut Lanes<Args>) -> Lanes<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.lanes_under(env, arguments, Mask::all()) }
    }
}

impl<T: Sealed> Sealed for &T {}

impl<Args, K: Kernel<Args>> Kernel<Args> for &K {
    type Output = K::Output;
    type Env = K::Env;

    fn describe() -> FunctionRef {
        K::describe()
    }

    #[inline(always)]
    unsafe fn view(&self, captures: &mut Captures<'_>) -> K::Env {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::view(self, captures) }
    }

    #[inline(always)]
    fn one(&self, env: &K::Env, arguments: Args) -> K::Output {
        K::one(self, env, arguments)
    }

    #[inline(always)]
    unsafe fn lanes_under(
        &self,
        env: &K::Env,
        arguments: *mut Lanes<Args>,
        mask: Mask,
    ) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::lanes_under(self, env, arguments, mask) }
    }
}
