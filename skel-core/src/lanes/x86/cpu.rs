//! Which instructions this CPU has, and entering code that uses them.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::lanes::Aligned;
use crate::lanes::setting::{Setting, setting};

/// Set once, before any lane code runs.
static AVX512: AtomicBool = AtomicBool::new(false);

/// Without the optimiser a second copy of a pass would be no faster. Such a build has one, whose
/// operations choose as they run.
const TWO_COPIES: bool = !cfg!(debug_assertions);

/// Whether this CPU can run lane code.
#[inline]
pub fn supported() -> bool {
    static SUPPORTED: OnceLock<bool> = OnceLock::new();
    *SUPPORTED.get_or_init(|| {
        let avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && setting() == Setting::On;
        AVX512.store(avx512, Ordering::Relaxed);
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    })
}

/// What lane code runs on, for people to read.
pub fn instructions() -> &'static str {
    match supported() && AVX512.load(Ordering::Relaxed) {
        true => "AVX-512",
        false => "AVX2",
    }
}

/// Whether lane code uses AVX-512. To the optimiser all calls give one value, as no load's would.
#[inline(always)]
pub(super) fn has_avx512() -> bool {
    let flag: u32;
    // SAFETY: it reads a static, which is a constant by the time that lane code runs, so the
    // result depends on the operand alone. A read that was moved earlier would give `false`,
    // which suits any CPU; nothing assumes that two reads agree.
    unsafe {
        asm!(
            "movzx {flag:e}, byte ptr [{address}]",
            flag = lateout(reg) flag,
            address = in(reg) AVX512.as_ptr().expose_provenance(),
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    flag != 0
}

/// Runs scalar code, which must be `#[inline(always)]`, with fused multiply-add enabled.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn with_fma<R>(code: impl FnOnce() -> R) -> R {
    code()
}

/// Runs lane code, which must be `#[inline(always)]`.
#[inline(always)]
pub unsafe fn with_simd<R>(code: impl FnOnce() -> R) -> R {
    if TWO_COPIES && has_avx512() {
        with_avx512(code)
    } else {
        with_avx2(code)
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
unsafe fn with_avx2<R>(code: impl FnOnce() -> R) -> R {
    assert!(!TWO_COPIES || !has_avx512());
    align_stack();
    code()
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
unsafe fn with_avx512<R>(code: impl FnOnce() -> R) -> R {
    assert!(has_avx512());
    align_stack();
    code()
}

/// The compiler aligns a frame for its variables, but not for the registers that it spills.
/// Many of those would then straddle two cache lines.
#[inline(always)]
fn align_stack() {
    let anchor = Aligned(0_u8);
    // SAFETY: the code is empty. It only makes the variable exist.
    unsafe { asm!("/* {} */", in(reg) &anchor, options(readonly, nostack, preserves_flags)) }
}

/// Hints that this address will soon be used. It need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}

/// As [`prefetch`], into the nearest cache.
#[inline(always)]
pub fn prefetch_near<T>(address: *const T) {
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}
