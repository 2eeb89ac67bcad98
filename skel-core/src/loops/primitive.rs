//! The types that a parallel loop computes with.

use skel_kernel::{Element, kernel_fn};

/// A number of up to 64 bits, or a `bool`.
#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot compute with `{Self}`",
    label = "this keeps the loop as written",
    note = "its values are integers of up to 64 bits, `f32`, `f64` and `bool`"
)]
pub trait Primitive: Element + Default {
    const IS_FLOAT: bool;
    /// What leaves every value as it is in a sum, a product, a minimum, a maximum and an `&`.
    const IDENTITIES: [Self; 5];
    /// The factor that negates a term of a sum that wraps.
    const MINUS_ONE: Self;
    /// The least and the greatest that are also `i64`s. Only an integer has any.
    const LIMITS: [i64; 2];

    fn integer(self) -> Option<i64>;
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Primitive for $ty {
            const IS_FLOAT: bool = false;
            const IDENTITIES: [Self; 5] = [0, 1, Self::MAX, Self::MIN, !0];
            const MINUS_ONE: Self = !0;
            const LIMITS: [i64; 2] = [
                Self::MIN as i64,
                if (Self::MAX as i64) < 0 { i64::MAX } else { Self::MAX as i64 },
            ];

            #[inline(always)]
            fn integer(self) -> Option<i64> {
                Some(self as i64).filter(|it| *it >= Self::LIMITS[0])
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! others {
    ($($ty:ty, $is_float:literal, $identities:expr, $minus_one:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Primitive for $ty {
            const IS_FLOAT: bool = $is_float;
            const IDENTITIES: [Self; 5] = $identities;
            const MINUS_ONE: Self = $minus_one;
            const LIMITS: [i64; 2] = [1, 0];

            #[inline(always)]
            fn integer(self) -> Option<i64> {
                None
            }
        }
    )*};
}

others! {
    f32, true, [-0.0, 1.0, f32::NAN, f32::NAN, 0.0], -1.0;
    f64, true, [-0.0, 1.0, f64::NAN, f64::NAN, 0.0], -1.0;
    bool, false, [false, true, true, false, true], true;
}

/// `value as T`, where a macro cannot name `T`.
#[kernel_fn]
pub fn cast_like<T: Element, A: Element>(_example: T, value: A) -> T {
    value.skel_cast::<T>()
}

/// Gives a literal the type `T`.
#[kernel_fn]
pub fn typed_like<T: Element>(_example: T, value: T) -> T {
    value
}
