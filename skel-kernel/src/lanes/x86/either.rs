//! The operations that lane code calls, each of which picks its AVX-512 or its AVX2 form.

use skel_runtime::ir::Scalar;

use super::cpu::has_avx512;
use super::small::{from_words, to_words};
use super::{Lanes, avx2, avx512, copied};
use crate::lanes::{LANES, Primitive, Simd};

/// The active lanes, as 32-bit -1 and 0.
#[derive(Clone, Copy)]
pub struct Mask(pub(super) Lanes<i32>);

/// An operand or a result. Both forms get copies made of whole vectors, so that the form that is
/// not run has no effect on how the optimiser treats the original.
trait Whole: Sized {
    #[inline(always)]
    unsafe fn whole(self) -> Self {
        self
    }
}

impl<P: Primitive> Whole for P {}

impl<P: Primitive> Whole for Lanes<P> {
    #[inline(always)]
    unsafe fn whole(self) -> Self {
        copied(self)
    }
}

impl Whole for Mask {
    #[inline(always)]
    unsafe fn whole(self) -> Self {
        Self(copied(self.0))
    }
}

/// Defines functions that call the function at this path in `avx512` or in `avx2`.
macro_rules! either {
    ($($visibility:vis fn $name:ident($($operand:ident: $ty:ty),*) -> $output:ty = [$($path:tt)*];)*) => {$(
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        $visibility unsafe fn $name($($operand: $ty),*) -> $output {
            either!([$($path)*]($($operand),*))
        }
    )*};
    ([$($path:tt)*]($($operand:ident),*)) => {{
        $(let $operand = $operand.whole();)*
        let result = match has_avx512() {
            true => avx512::$($path)*($($operand.whole()),*).whole(),
            false => avx2::$($path)*($($operand),*).whole(),
        };
        result.whole()
    }};
}

macro_rules! simd {
    ($($ty:ty),*: $operations:tt) => { $(simd!(@one $ty: $operations);)* };
    (@one $ty:ty: [$($name:ident($($operand:ident),*))*]) => {
        impl Simd for $ty {
            either! {
                $(fn $name($($operand: Lanes<$ty>),*) -> Lanes<$ty> = [Ops::<$ty>::$name];)*
                fn eq_lanes(a: Lanes<$ty>, b: Lanes<$ty>) -> Mask = [Ops::<$ty>::eq_lanes];
                fn lt_lanes(a: Lanes<$ty>, b: Lanes<$ty>) -> Mask = [Ops::<$ty>::lt_lanes];
                fn le_lanes(a: Lanes<$ty>, b: Lanes<$ty>) -> Mask = [Ops::<$ty>::le_lanes];
                fn select(mask: Mask, a: Lanes<$ty>, b: Lanes<$ty>) -> Lanes<$ty> = [Ops::<$ty>::select];
            }

            #[inline]
            #[target_feature(enable = "avx2,fma")]
            unsafe fn splat(value: $ty) -> Lanes<$ty> {
                copied(avx2::Ops::<$ty>::splat(value))
            }

            #[inline(always)]
            unsafe fn assemble(value: impl Fn(usize) -> $ty) -> Lanes<$ty> {
                copied(avx2::Ops::<$ty>::assemble(value))
            }
        }
    };
}

simd!(f32, f64: [
    add_lanes(a, b) sub_lanes(a, b) mul_lanes(a, b) div_lanes(a, b) min_lanes(a, b) max_lanes(a, b)
    copysign_lanes(a, b) neg_lanes(a) abs_lanes(a) sqrt_lanes(a) floor_lanes(a) ceil_lanes(a)
    trunc_lanes(a) round_lanes(a) mul_add_lanes(a, b, c)
]);

simd!(i32, u32, i64, u64: [
    add_lanes(a, b) sub_lanes(a, b) mul_lanes(a, b) and_lanes(a, b) or_lanes(a, b) xor_lanes(a, b)
    not_lanes(a) neg_lanes(a) shl_lanes(a, b) shr_lanes(a, b) min_lanes(a, b) max_lanes(a, b)
]);

either! {
    fn without(a: Mask, b: Mask) -> Mask = [mask::without];
    fn any(mask: Mask) -> bool = [mask::any];
    fn bits(mask: Mask) -> u32 = [mask::bits];
    fn from_bools(bools: Lanes<bool>) -> Mask = [mask::from_bools];
    fn to_bools(mask: Mask) -> Lanes<bool> = [mask::to_bools];
    fn saturate(x: Lanes<f32>, greatest: f32) -> Lanes<i32> = [saturate];
    pub fn identical(a: Lanes<u64>, b: Lanes<u64>) -> bool = [identical];
    pub fn any_top_bit(values: Lanes<u64>) -> bool = [any_top_bit];
}

impl Mask {
    #[inline(always)]
    pub unsafe fn all() -> Self {
        Self(super::join([[-1_i32; LANES]]))
    }

    #[inline(always)]
    pub unsafe fn none() -> Self {
        Self(Lanes::zeroed())
    }

    #[inline(always)]
    pub unsafe fn and(self, other: Self) -> Self {
        Self(i32::and_lanes(self.0, other.0))
    }

    #[inline(always)]
    pub unsafe fn or(self, other: Self) -> Self {
        Self(i32::or_lanes(self.0, other.0))
    }

    #[inline(always)]
    pub unsafe fn without(self, other: Self) -> Self {
        without(self, other)
    }

    #[inline(always)]
    pub unsafe fn any(self) -> bool {
        any(self)
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub unsafe fn bits(self) -> u32 {
        bits(self.whole())
    }

    #[inline(always)]
    pub unsafe fn from_bools(bools: Lanes<bool>) -> Self {
        from_bools(bools)
    }

    #[inline(always)]
    pub unsafe fn to_bools(self) -> Lanes<bool> {
        to_bools(self)
    }
}

/// `from as B`. Scalars of 8 and 16 bits convert to larger ones by way of `i32`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn convert<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn vectors<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
        either!([convert::<A, B>](from))
    }
    if const { size_of::<A>() == size_of::<B>() && is_float::<A>() == is_float::<B>() } {
        from.cast()
    } else if const { size_of::<A>() == 16 || size_of::<B>() == 16 } {
        crate::lanes::primitive::convert_each(from)
    } else if const { size_of::<A>() < 4 && size_of::<B>() < 4 } {
        from_words(to_words(from))
    } else if const { size_of::<A>() < 4 } {
        let whole = vectors::<A, i32>(from);
        if const { size_of::<B>() == 4 && !is_float::<B>() } {
            whole.cast()
        } else {
            vectors(whole)
        }
    } else if const {
        matches!(
            (A::SCALAR, B::SCALAR),
            (Some(Scalar::Float(32)), Some(Scalar::Unsigned(8 | 16)))
        )
    } {
        vectors(saturate(
            from.cast(),
            const { integer_range::<B>().1 as f32 },
        ))
    } else if const { size_of::<B>() < 4 && is_float::<A>() } {
        let (least, greatest) = const { integer_range::<B>() };
        let whole = i32::max_lanes(vectors(from), i32::splat(least));
        vectors(i32::min_lanes(whole, i32::splat(greatest)))
    } else if const { size_of::<B>() < 4 && size_of::<A>() == 8 } {
        vectors(vectors::<A, i32>(from))
    } else {
        vectors(from)
    }
}

const fn is_float<P: Primitive>() -> bool {
    matches!(P::SCALAR, Some(Scalar::Float(_)))
}

/// The least and the greatest value of a small integer.
const fn integer_range<P: Primitive>() -> (i32, i32) {
    match P::SCALAR {
        Some(scalar) => (scalar.range().0 as i32, scalar.range().1 as i32),
        None => (0, 0),
    }
}
