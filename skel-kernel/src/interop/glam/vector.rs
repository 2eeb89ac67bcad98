//! The methods of all vectors, of floats or of integers.

use num_traits::Num;
use skel_macros::built_in_methods;

use super::arithmetic::{mul, splat, zip_with};
use crate::interop::parts::Parts;
use crate::lanes::Transmute;
use crate::{Element, kernel_fn};

/// A vector or a quaternion. glam computes a `Vec4` and a `Quat` with the target's SIMD
/// instructions, in which some results round at other steps. The constants say which it uses.
pub trait Vector<T: Element, const N: usize>: Parts<T, N> {
    const IN_SSE2: bool = false;
    const IN_NEON: bool = false;
    const IN_CORE_SIMD: bool = false;
    const IN_SIMD: bool = Self::IN_SSE2 || Self::IN_NEON || Self::IN_CORE_SIMD;
}

built_in_methods! {
    pub trait RunVector<T: Element + Num + PartialOrd, const N: usize>: Vector<T, N>;

    pub trait VectorMethods<T: Element + Num + PartialOrd, const N: usize>: Vector<T, N> {
        fn splat(x: T) -> Self = splat<Self, T, N>;
        fn from(parts: [T; N]) -> Self = Transmute<[T; N], Self>;
        fn from_array(parts: [T; N]) -> Self = Transmute<[T; N], Self>;
        fn to_array(&self) -> [T; N] = Transmute<Self, [T; N]>;
        fn min(self, other: Self) -> Self = min<Self, T, N>;
        fn max(self, other: Self) -> Self = max<Self, T, N>;
        fn clamp(self, low: Self, high: Self) -> Self = clamp<Self, T, N>;
        fn min_element(self) -> T = min_element<Self, T, N>;
        fn max_element(self) -> T = max_element<Self, T, N>;
        fn element_sum(self) -> T = element_sum<Self, T, N>;
        fn dot(self, other: Self) -> T = dot<Self, T, N>;
        fn length_squared(self) -> T = length_squared<Self, T, N>;
    }
}

#[kernel_fn]
#[track_caller]
pub fn part<V: Parts<T, N>, T: Element, const N: usize>(v: &V, number: usize) -> T {
    let parts = v.skel_parts();
    parts[number]
}

/// Joins the parts from the left, or four of them `in_pairs`.
#[kernel_fn]
pub fn fold<T: Copy, const N: usize>(parts: [T; N], in_pairs: bool, join: impl Fn(T, T) -> T) -> T {
    let first = join(parts[0], parts[1]);
    if N == 2 {
        first
    } else if N == 3 {
        join(first, parts[N - 1])
    } else if in_pairs {
        join(first, join(parts[N - 2], parts[N - 1]))
    } else {
        join(join(first, parts[N - 2]), parts[N - 1])
    }
}

/// Unlike `f32::min`, it gives `b` if that is NaN.
#[kernel_fn]
pub fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[kernel_fn]
pub fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[kernel_fn]
pub fn min<V: Parts<T, N>, T: Element + PartialOrd, const N: usize>(a: V, b: V) -> V {
    zip_with(a, b, |x: T, y: T| lesser(x, y))
}

#[kernel_fn]
pub fn max<V: Parts<T, N>, T: Element + PartialOrd, const N: usize>(a: V, b: V) -> V {
    zip_with(a, b, |x: T, y: T| greater(x, y))
}

#[kernel_fn]
pub fn clamp<V: Parts<T, N>, T: Element + PartialOrd, const N: usize>(v: V, low: V, high: V) -> V {
    let raised = zip_with(v, low, |x: T, y: T| greater(x, y));
    zip_with(raised, high, |x: T, y: T| lesser(x, y))
}

#[kernel_fn]
pub fn min_element<V: Parts<T, N>, T: Element + PartialOrd, const N: usize>(v: V) -> T {
    fold(v.skel_parts(), true, |x: T, y: T| lesser(x, y))
}

#[kernel_fn]
pub fn max_element<V: Parts<T, N>, T: Element + PartialOrd, const N: usize>(v: V) -> T {
    fold(v.skel_parts(), true, |x: T, y: T| greater(x, y))
}

#[kernel_fn]
pub fn total<T: Copy + Num, const N: usize>(terms: [T; N], in_pairs: bool) -> T {
    fold(terms, in_pairs, |x: T, y: T| x + y)
}

#[kernel_fn]
pub fn element_sum<V: Vector<T, N>, T: Element + Num, const N: usize>(v: V) -> T {
    total(v.skel_parts(), V::IN_SSE2 || V::IN_NEON)
}

#[kernel_fn]
pub fn dot<V: Vector<T, N>, T: Element + Num, const N: usize>(a: V, b: V) -> T {
    let terms = mul(a, b).skel_parts();
    if V::IN_SSE2 || V::IN_CORE_SIMD {
        (terms[0] + terms[N - 2]) + (terms[1] + terms[N - 1])
    } else {
        total(terms, V::IN_NEON)
    }
}

#[kernel_fn]
pub fn length_squared<V: Vector<T, N>, T: Element + Num, const N: usize>(v: V) -> T {
    dot(v, v)
}
