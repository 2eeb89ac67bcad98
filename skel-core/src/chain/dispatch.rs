//! Entering a pass's CPU code, and stepping through its items.

use std::mem::ManuallyDrop;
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

/// Lends `work`, which must be `#[inline(always)]`, a copy of a value. Unlike the original, that can
/// stay in registers. After a fault the original is dropped instead, so what it owns must not change.
///
/// # Safety
/// Nothing else uses the value meanwhile.
#[inline(always)]
pub(crate) unsafe fn in_registers<B>(value: *mut B, work: impl FnOnce(&B)) {
    // SAFETY: by the caller's promise. Only one of the two is ever dropped.
    unsafe {
        let copy = ManuallyDrop::new(value.read());
        work(&copy);
        value.write(ManuallyDrop::into_inner(copy));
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
    let Range { mut start, end } = items;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let count = match start + LANES <= end {
                true => LANES,
                false => last_count(start, end)?,
            };
            start += LANES;
            Some(Gang {
                start: start - LANES,
                count,
            })
        },
    )
}

/// Being cold, this keeps what a short gang needs out of the loop over full ones.
#[cold]
#[inline]
fn last_count(start: usize, end: usize) -> Option<usize> {
    (start < end).then(|| end - start)
}
