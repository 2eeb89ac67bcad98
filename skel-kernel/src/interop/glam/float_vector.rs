//! The methods of vectors of floats, in any dimension.

use num_traits::Float;
use skel_macros::built_in_methods;

use super::arithmetic::{add, map, scale, splat, sub, unscale, zip_with};
use super::vector::{Vector, dot, length_squared};
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait RunFloatVector<T: Element + Float, const N: usize>: Vector<T, N>;

    pub trait FloatVectorMethods<T: Element + Float, const N: usize>: Vector<T, N> {
        fn abs(self) -> Self = abs<Self, T, N>;
        fn signum(self) -> Self = signum<Self, T, N>;
        fn recip(self) -> Self = recip<Self, T, N>;
        fn sqrt(self) -> Self = sqrt<Self, T, N>;
        fn exp(self) -> Self = exp<Self, T, N>;
        fn ln(self) -> Self = ln<Self, T, N>;
        fn sin(self) -> Self = sin<Self, T, N>;
        fn cos(self) -> Self = cos<Self, T, N>;
        fn powf(self, y: T) -> Self = powf<Self, T, N>;
        fn floor(self) -> Self = floor<Self, T, N>;
        fn ceil(self) -> Self = ceil<Self, T, N>;
        fn trunc(self) -> Self = trunc<Self, T, N>;
        fn round(self) -> Self = round<Self, T, N>;
        fn fract(self) -> Self = fract<Self, T, N>;
        fn copysign(self, sign: Self) -> Self = copysign<Self, T, N>;
        fn mul_add(self, factor: Self, term: Self) -> Self = mul_add<Self, T, N>;
        fn is_nan(self) -> bool = is_nan<Self, T, N>;
        fn is_finite(self) -> bool = is_finite<Self, T, N>;
        fn abs_diff_eq(self, other: Self, most: T) -> bool = abs_diff_eq<Self, T, N>;
        fn length(self) -> T = length<Self, T, N>;
        fn length_recip(self) -> T = length_recip<Self, T, N>;
        fn distance(self, other: Self) -> T = distance<Self, T, N>;
        fn distance_squared(self, other: Self) -> T = distance_squared<Self, T, N>;
        fn normalize(self) -> Self = normalize<Self, T, N>;
        fn try_normalize(self) -> Option<Self> = try_normalize<Self, T, N>;
        fn normalize_or(self, fallback: Self) -> Self = normalize_or<Self, T, N>;
        fn normalize_or_zero(self) -> Self = normalize_or_zero<Self, T, N>;
        fn clamp_length_max(self, most: T) -> Self = clamp_length_max<Self, T, N>;
        fn lerp(self, end: Self, share: T) -> Self = lerp<Self, T, N>;
        fn midpoint(self, other: Self) -> Self = midpoint<Self, T, N>;
        fn project_onto(self, other: Self) -> Self = project_onto<Self, T, N>;
        fn reject_from(self, other: Self) -> Self = reject_from<Self, T, N>;
        fn reflect(self, normal: Self) -> Self = reflect<Self, T, N>;
        fn refract(self, normal: Self, ratio: T) -> Self = refract<Self, T, N>;
    }
}

/// Defines kernel functions of a `V`, which has `N` floats of the type `T`.
macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[kernel_fn]
        pub fn $name<V: Vector<T, N>, T: Element + Float, const N: usize> $parameters -> $result $body
    )*};
}

functions! {
    fn abs(v: V) -> V { map(v, |x: T| x.abs()) }
    fn signum(v: V) -> V { map(v, |x: T| x.signum()) }
    fn recip(v: V) -> V { map(v, |x: T| x.recip()) }
    fn sqrt(v: V) -> V { map(v, |x: T| x.sqrt()) }
    fn exp(v: V) -> V { map(v, |x: T| x.exp()) }
    fn ln(v: V) -> V { map(v, |x: T| x.ln()) }
    fn sin(v: V) -> V { map(v, |x: T| x.sin()) }
    fn cos(v: V) -> V { map(v, |x: T| x.cos()) }
    fn powf(v: V, y: T) -> V { map(v, |x: T| x.powf(y)) }
    fn copysign(v: V, signs: V) -> V { zip_with(v, signs, |x: T, sign: T| x.copysign(sign)) }

    /// With SSE2, glam's whole numbers have no `-0.0`.
    fn whole(v: V) -> V { if V::IN_SSE2 { add(v, splat(T::zero())) } else { v } }
    fn floor(v: V) -> V { whole(map(v, |x: T| x.floor())) }
    fn ceil(v: V) -> V { whole(map(v, |x: T| x.ceil())) }
    fn trunc(v: V) -> V { whole(map(v, |x: T| x.trunc())) }
    fn round(v: V) -> V { whole(map(v, |x: T| x.round())) }
    fn fract(v: V) -> V { sub(v, trunc(v)) }

    fn mul_add(v: V, factor: V, term: V) -> V {
        let (mut parts, factors, terms) = (v.skel_parts(), factor.skel_parts(), term.skel_parts());
        for k in 0..N {
            parts[k] = parts[k].mul_add(factors[k], terms[k]);
        }
        V::skel_from_parts(parts)
    }

    fn is_nan(v: V) -> bool { v.skel_parts().iter().any(|x| x.is_nan()) }
    fn is_finite(v: V) -> bool { v.skel_parts().iter().all(|x| x.is_finite()) }
    fn abs_diff_eq(a: V, b: V, most: T) -> bool {
        sub(a, b).skel_parts().iter().all(|x| x.abs() <= most)
    }

    fn length(v: V) -> T { length_squared(v).sqrt() }
    fn length_recip(v: V) -> T { length(v).recip() }
    fn distance(a: V, b: V) -> T { length(sub(a, b)) }
    fn distance_squared(a: V, b: V) -> T { length_squared(sub(a, b)) }

    fn normalize(v: V) -> V {
        if V::IN_SSE2 { unscale(v, length(v)) } else { scale(v, length_recip(v)) }
    }

    fn try_normalize(v: V) -> Option<V> {
        let factor = length_recip(v);
        (factor > T::zero() && factor < T::infinity()).then_some(scale(v, factor))
    }

    fn normalize_or(v: V, fallback: V) -> V { try_normalize(v).unwrap_or(fallback) }
    fn normalize_or_zero(v: V) -> V { normalize_or(v, splat(T::zero())) }

    fn clamp_length_max(v: V, most: T) -> V {
        if length_squared(v) > most * most { scale(unscale(v, length(v)), most) } else { v }
    }

    fn lerp(start: V, end: V, share: T) -> V { add(scale(start, T::one() - share), scale(end, share)) }
    fn midpoint(a: V, b: V) -> V { scale(add(a, b), T::from(0.5).unwrap()) }
    fn project_onto(v: V, line: V) -> V { scale(line, dot(v, line) / length_squared(line)) }
    fn reject_from(v: V, line: V) -> V { sub(v, project_onto(v, line)) }

    fn reflect(v: V, normal: V) -> V {
        let along = dot(v, normal);
        sub(v, scale(normal, along + along))
    }

    /// Snell's law, with zero for a total reflection.
    fn refract(v: V, normal: V, ratio: T) -> V {
        let cosine = dot(v, normal);
        let square = T::one() - ratio * ratio * (T::one() - cosine * cosine);
        if square >= T::zero() {
            sub(scale(v, ratio), scale(normal, ratio * cosine + square.sqrt()))
        } else {
            splat(T::zero())
        }
    }
}
