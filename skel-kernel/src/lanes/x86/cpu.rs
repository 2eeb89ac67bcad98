//! Which instructions this CPU has, and entering code that uses them.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
use std::sync::OnceLock;

use crate::lanes::Aligned;
use crate::lanes::setting::{Setting, setting};

/// Assembly that declares the byte which says whether lane code uses AVX-512: 0 for undecided, 1
/// for no and 2 for yes. The first `asm!` to find it undecided decides it for good.
///
/// No Rust code can name the byte. It is private to the assembly, which `nomem` allows. A static
/// would need `readonly`, and the optimiser would then read it again after every store.
macro_rules! declare_choice {
    () => {
        concat!(".comm skel_avx512_choice, 1\n", hide_choice!())
    };
}

/// ELF allows a direct reference from a shared library only to a hidden symbol.
#[cfg(not(any(windows, target_vendor = "apple", target_os = "cygwin")))]
macro_rules! hide_choice {
    () => {
        ".hidden skel_avx512_choice"
    };
}

#[cfg(any(windows, target_vendor = "apple", target_os = "cygwin"))]
macro_rules! hide_choice {
    () => {
        ""
    };
}

/// Without the optimiser a second copy of a pass would be no faster. Such a build has one copy,
/// whose operations choose their form as they run.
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
        if avx512 {
            choose_avx512();
        }
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("popcnt")
    })
}

/// What lane code runs on, for people to read.
pub fn instructions() -> &'static str {
    match supported() && has_avx512() {
        true => "AVX-512",
        false => "AVX2",
    }
}

/// The size of all vector registers together. In lane code it is a constant.
#[inline(always)]
pub fn register_bytes() -> usize {
    if has_avx512() { 32 * 64 } else { 16 * 32 }
}

fn choose_avx512() {
    // SAFETY: the assembly touches only its private byte, and only while that is undecided.
    unsafe {
        asm!(
            declare_choice!(),
            "lock cmpxchg byte ptr [rip + skel_avx512_choice], {yes}",
            yes = in(reg_byte) 2_u8,
            inout("eax") 0 => _,
            options(nostack),
        );
    }
}

/// Whether lane code uses AVX-512. The optimiser takes all calls to give one value, which it would
/// not assume of a load.
#[inline(always)]
pub(super) fn has_avx512() -> bool {
    let choice: u32;
    // SAFETY: the assembly touches only its private byte. It is pure wherever the optimiser moves
    // it: a call before `supported` would decide for AVX2, and so agree with all later ones.
    unsafe {
        asm!(
            declare_choice!(),
            "2:",
            "movzx eax, byte ptr [rip + skel_avx512_choice]",
            "test eax, eax",
            "jnz 3f",
            "mov {no}, 1",
            "lock cmpxchg byte ptr [rip + skel_avx512_choice], {no}",
            "jmp 2b",
            "3:",
            no = out(reg_byte) _,
            out("eax") choice,
            options(pure, nomem, nostack),
        );
    }
    choice == 2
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
        avx512::with_avx512(code)
    } else {
        avx2::with_avx2(code)
    }
}

// rustc compiles all instances of one module's functions on one thread. These two hold most of a
// program's kernels, so each has a module of its own.
mod avx2 {
    #[inline(never)]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn with_avx2<R>(code: impl FnOnce() -> R) -> R {
        assert!(!super::TWO_COPIES || !super::has_avx512());
        super::align_stack();
        code()
    }
}

mod avx512 {
    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
    pub unsafe fn with_avx512<R>(code: impl FnOnce() -> R) -> R {
        assert!(super::has_avx512());
        super::align_stack();
        code()
    }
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
