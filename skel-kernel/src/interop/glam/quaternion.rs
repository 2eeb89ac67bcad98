//! The methods of quaternions. `V` is the vector that one rotates.

use num_traits::Float;
use skel_macros::built_in_methods;

use super::arithmetic::{add, neg, scale, unscale};
use super::dimensions::{cross, extend, new4, truncate};
use super::float_vector::{abs_diff_eq, is_finite, is_nan, length, lerp, normalize};
use super::vector::{Vector, dot, length_squared, total};
use crate::lanes::Transmute;
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait RunQuaternion<V: Vector<T, 3>, T: Element + Float>: Vector<T, 4>;

    pub trait QuaternionMethods<V: Vector<T, 3>, T: Element + Float>: Vector<T, 4> {
        fn from_xyzw(x: T, y: T, z: T, w: T) -> Self = new4<Self, T>;
        fn from_array(parts: [T; 4]) -> Self = Transmute<[T; 4], Self>;
        fn to_array(&self) -> [T; 4] = Transmute<Self, [T; 4]>;
        fn xyz(self) -> V = truncate<Self, V, T, 4, 3>;
        fn dot(self, other: Self) -> T = dot<Self, T, 4>;
        fn length(self) -> T = length<Self, T, 4>;
        fn length_squared(self) -> T = length_squared<Self, T, 4>;
        fn normalize(self) -> Self = normalize<Self, T, 4>;
        fn is_nan(self) -> bool = is_nan<Self, T, 4>;
        fn is_finite(self) -> bool = is_finite<Self, T, 4>;
        fn abs_diff_eq(self, other: Self, most: T) -> bool = abs_diff_eq<Self, T, 4>;
        fn conjugate(self) -> Self = conjugate<Self, T>;
        fn inverse(self) -> Self = conjugate<Self, T>;
        fn mul_quat(self, other: Self) -> Self = mul_quat<Self, T>;
        fn mul_vec3(self, v: V) -> V = mul_vec3<Self, V, T>;
        fn lerp(self, end: Self, share: T) -> Self = nlerp<Self, T>;
        fn slerp(self, end: Self, share: T) -> Self = slerp<Self, T>;
        fn from_axis_angle(axis: V, angle: T) -> Self = from_axis_angle<Self, V, T>;
        fn from_scaled_axis(axis: V) -> Self = from_scaled_axis<Self, V, T>;
        fn from_rotation_x(angle: T) -> Self = from_rotation_x<Self, T>;
        fn from_rotation_y(angle: T) -> Self = from_rotation_y<Self, T>;
        fn from_rotation_z(angle: T) -> Self = from_rotation_z<Self, T>;
    }
}

#[kernel_fn]
pub fn conjugate<Q: Vector<T, 4>, T: Element + Float>(q: Q) -> Q {
    let [x, y, z, w] = q.skel_parts();
    new4(-x, -y, -z, w)
}

/// Hamilton's product.
#[kernel_fn]
pub fn mul_quat<Q: Vector<T, 4>, T: Element + Float>(a: Q, b: Q) -> Q {
    let ([i, j, k, real], [x, y, z, w]) = (a.skel_parts(), b.skel_parts());
    new4(
        total([real * x, i * w, j * z, -k * y], Q::IN_SIMD),
        total([real * y, -i * z, j * w, k * x], Q::IN_SIMD),
        total([real * z, i * y, -j * x, k * w], Q::IN_SIMD),
        total([real * w, -i * x, -j * y, -k * z], Q::IN_SIMD),
    )
}

#[kernel_fn]
pub fn mul_assign<Q: Vector<T, 4>, T: Element + Float>(a: &mut Q, b: Q) {
    *a = mul_quat(*a, b);
}

/// `(w² - u·u) v + 2 (u·v) u + 2 w (u × v)`, where `u` is the vector part.
#[kernel_fn]
pub fn mul_vec3<Q: Vector<T, 4>, V: Vector<T, 3>, T: Element + Float>(q: Q, v: V) -> V {
    let (u, w): (V, T) = (truncate(q), q.skel_parts()[3]);
    let along = dot(u, v);
    let in_plane = add(scale(v, w * w - length_squared(u)), scale(u, along + along));
    add(in_plane, scale(cross(u, v), w + w))
}

/// Of `end` and its negation, which are one rotation, the one that is nearer to `start`.
#[kernel_fn]
pub fn nearer<Q: Vector<T, 4>, T: Element + Float>(start: Q, end: Q) -> Q {
    let cosine = dot(start, end);
    // A NaN's sign differs between backends, so it must not decide.
    let is_near = cosine >= T::zero() && !(Q::IN_SIMD && cosine.is_sign_negative());
    if is_near { end } else { neg(end) }
}

#[kernel_fn]
pub fn nlerp<Q: Vector<T, 4>, T: Element + Float>(start: Q, end: Q, share: T) -> Q {
    normalize(lerp(start, nearer(start, end), share))
}

#[kernel_fn]
pub fn slerp<Q: Vector<T, 4>, T: Element + Float>(start: Q, end: Q, share: T) -> Q {
    let cosine = dot(start, end);
    let end = if cosine < T::zero() { neg(end) } else { end };
    if cosine.abs() > T::one() - T::epsilon() {
        return normalize(lerp(start, end, share));
    }
    let angle = cosine.abs().acos();
    let (early, late) = ((angle * (T::one() - share)).sin(), (angle * share).sin());
    unscale(add(scale(start, early), scale(end, late)), angle.sin())
}

/// The sine and the cosine of half an angle.
#[kernel_fn]
pub fn of_half<T: Float>(angle: T) -> (T, T) {
    (angle * T::from(0.5).unwrap()).sin_cos()
}

#[kernel_fn]
pub fn from_axis_angle<Q: Vector<T, 4>, V: Vector<T, 3>, T: Element + Float>(
    axis: V,
    angle: T,
) -> Q {
    let (sine, cosine) = of_half(angle);
    extend(scale(axis, sine), cosine)
}

#[kernel_fn]
pub fn from_scaled_axis<Q: Vector<T, 4>, V: Vector<T, 3>, T: Element + Float>(axis: V) -> Q {
    let angle = length(axis);
    if angle == T::zero() {
        new4(T::zero(), T::zero(), T::zero(), T::one())
    } else {
        from_axis_angle(unscale(axis, angle), angle)
    }
}

macro_rules! about_axes {
    ($($name:ident $axis:literal),*) => {$(
        #[kernel_fn]
        pub fn $name<Q: Vector<T, 4>, T: Element + Float>(angle: T) -> Q {
            let mut parts = [T::zero(); 4];
            (parts[$axis], parts[3]) = of_half(angle);
            Q::skel_from_parts(parts)
        }
    )*};
}

about_axes!(from_rotation_x 0, from_rotation_y 1, from_rotation_z 2);
