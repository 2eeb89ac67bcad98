//! Keeps the optimiser from taking a comparison of floats for a minimum or a maximum.
//!
//! Where a choice follows from a comparison with a constant zero, LLVM 22 may pick the other zero, as in
//! `if x as f64 <= 0.0 { x as f64 } else { 0.0 }`. So in scalar code it sees no such constant, or no such choice.

use std::cmp::Ordering;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::Slot;

/// Zero, which the optimiser can move and share but does not know.
#[inline(always)]
fn zero() -> usize {
    #[cfg(all(not(miri), any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let mut zero = 0;
        // SAFETY: there is no instruction.
        unsafe {
            std::arch::asm!("/* {} */", inout(reg) zero, options(pure, nomem, nostack, preserves_flags));
        }
        zero
    }
    #[cfg(any(miri, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
    std::hint::black_box(0)
}

/// `value`, if its type is `N`.
#[inline(always)]
fn as_mut<T, N>(value: &mut T) -> Option<&mut N> {
    // SAFETY: `T` has just proved to be `N`, which has no lifetimes here.
    (typeid::of::<T>() == typeid::of::<N>()).then(|| unsafe { &mut *(&raw mut *value).cast() })
}

/// The same value, of which the optimiser knows nothing if it is a float.
#[inline]
pub(crate) fn unknown<T>(mut value: T) -> T {
    if let Some(float) = as_mut::<T, f32>(&mut value) {
        *float -= f32::from_bits(zero() as u32);
    } else if let Some(float) = as_mut::<T, f64>(&mut value) {
        *float -= f64::from_bits(zero() as u64);
    }
    value
}

macro_rules! is_among {
    ($ty:ty: $($other:ty),*) => { $(typeid::of::<$ty>() == typeid::of::<$other>())||* };
}

/// The right operand of `<`, `<=`, `>` or `>=`.
pub struct Right<'a, T> {
    written: &'a T,
    float: Option<ManuallyDrop<T>>,
}

#[inline]
pub fn right<T>(_: Slot<T>, written: &T) -> Right<'_, T> {
    // SAFETY: a float can be copied.
    let float = is_among!(T: f32, f64)
        .then(|| ManuallyDrop::new(unknown(unsafe { std::ptr::read(written) })));
    Right { written, float }
}

impl<T> Deref for Right<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.float.as_deref().unwrap_or(self.written)
    }
}

/// The result of a comparison with a [`right`] operand, which may have floats among its parts. Integers stay
/// in plain view, as loops and bounds checks are optimised by them.
#[inline]
pub fn compared<T>(_: Slot<T>, holds: bool) -> bool {
    match size_of::<T>() < 4 || is_among!(T: f32, usize, f64, i32, u32, u64, i64, isize, char) {
        true => holds,
        false => unforeseen(holds),
    }
}

/// The result of a method that compares, unchanged.
#[inline]
pub fn unforeseen<R>(mut result: R) -> R {
    if let Some(holds) = as_mut::<R, bool>(&mut result) {
        *holds ^= zero() != 0;
    } else if let Some(order) = as_mut::<R, Option<Ordering>>(&mut result) {
        // SAFETY: the value is one byte, and stays as it is.
        unsafe { *(&raw mut *order).cast::<u8>() ^= zero() as u8 };
    }
    result
}

/// Keeps the branch that it is in from becoming a choice.
#[inline(always)]
pub fn keep_branch() {
    std::hint::black_box(());
}
