//! Entering a pass's CPU code, and stepping through its items.

use std::ops::Range;

use skel_kernel::Kernel;
use skel_kernel::lanes::{self, Gang, LANES, Lanes};
use skel_runtime::plan::Mode;

/// Runs the code for `mode`. Both closures must be `#[inline(always)]`.
///
/// # Safety
/// The CPU supports the mode.
#[inline(always)]
pub(crate) unsafe fn dispatch<R>(
    mode: Mode,
    scalar: impl FnOnce() -> R,
    wide: impl FnOnce() -> R,
) -> R {
    // SAFETY: by the caller's promise.
    unsafe {
        match mode {
            Mode::Baseline => scalar(),
            Mode::Scalar => lanes::with_fma(scalar),
            Mode::Lanes => lanes::with_simd(wide),
        }
    }
}

/// Runs scalar code with the best instructions that `mode` allows. The closure must be
/// `#[inline(always)]`.
///
/// # Safety
/// The CPU supports the mode.
#[inline(always)]
pub(crate) unsafe fn in_scalars<R>(mode: Mode, code: impl FnOnce() -> R) -> R {
    match mode {
        Mode::Baseline => code(),
        // SAFETY: by the caller's promise.
        Mode::Scalar | Mode::Lanes => unsafe { lanes::with_fma(code) },
    }
}

/// Calls a kernel of two parameters.
///
/// # Safety
/// The contract of lane code holds.
#[inline(always)]
pub(crate) unsafe fn apply<A, B, K: Kernel<(A, B)>>(
    kernel: &K,
    env: &K::Env,
    a: Lanes<A>,
    b: Lanes<B>,
) -> Lanes<K::Output> {
    // SAFETY: by the caller's promise.
    unsafe { kernel.lanes(env, &mut Lanes::zip(a, b)) }
}

/// The gangs that cover `items`.
#[inline(always)]
pub(crate) fn gangs(items: Range<usize>) -> impl Iterator<Item = Gang> {
    let end = items.end;
    items.step_by(LANES).map(move |start| Gang {
        start,
        count: LANES.min(end - start),
    })
}
