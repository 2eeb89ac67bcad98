//! Kernels, and what the code that the macros generate relies on.

mod builder;
mod capturable;
mod capture;
mod checks;
mod closure;
mod conversion;
mod evaluation;
mod identity;
mod lookup;
pub mod methods;
mod operators;
mod places;
mod refusal;
mod slot;
mod value;

pub use builder::Builder;
pub(crate) use builder::constant;
pub use capturable::*;
pub use capture::{CaptureElement, CaptureReference, CaptureTable, Captures};
pub use checks::*;
pub use closure::Closure;
pub use conversion::*;
pub use evaluation::*;
pub use identity::*;
pub use lookup::*;
pub use operators::*;
pub use places::*;
pub use refusal::*;
use skel_runtime::driver::Dialect;
use skel_runtime::ir::FunctionRef;
use skel_runtime::op::Visit;
pub use slot::*;
pub(crate) use value::is_number;
pub use value::{Depth, Value, bytes_of};

use crate::Element;
use crate::lanes::Lanes;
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
    fn cuda_source(&self) -> String {
        skel_codegen::listing(Dialect::Cuda, &(self.function().describe)())
    }

    /// The kernel and the functions that it calls, in OpenCL C. The text is for
    /// reading and may change between releases.
    fn opencl_source(&self) -> String {
        skel_codegen::listing(Dialect::OpenCl, &(self.function().describe)())
    }

    /// The captures as CPU code reads them.
    #[doc(hidden)]
    type Env;

    #[doc(hidden)]
    fn function(&self) -> FunctionRef;

    /// Visits the kernel's captures in order.
    #[doc(hidden)]
    fn captures(&self, visit: Visit<'_>);

    /// The captured containers are current on the host, and the result does not outlive `self`.
    #[doc(hidden)]
    unsafe fn bind(&self) -> Self::Env;

    #[doc(hidden)]
    fn one(&self, env: &Self::Env, arguments: Args) -> Self::Output;

    /// The contract of lane code applies.
    #[doc(hidden)]
    unsafe fn lanes(&self, env: &Self::Env, arguments: *mut Lanes<Args>) -> Lanes<Self::Output>;
}

impl<T: Sealed> Sealed for &T {}

impl<Args, K: Kernel<Args>> Kernel<Args> for &K {
    type Output = K::Output;
    type Env = K::Env;

    fn function(&self) -> FunctionRef {
        K::function(self)
    }

    fn captures(&self, visit: Visit<'_>) {
        K::captures(self, visit);
    }

    #[inline(always)]
    unsafe fn bind(&self) -> K::Env {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::bind(self) }
    }

    #[inline(always)]
    fn one(&self, env: &K::Env, arguments: Args) -> K::Output {
        K::one(self, env, arguments)
    }

    #[inline(always)]
    unsafe fn lanes(&self, env: &K::Env, arguments: *mut Lanes<Args>) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::lanes(self, env, arguments) }
    }
}
