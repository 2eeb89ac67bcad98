//! The methods that vectors have only in some dimensions.

use num_traits::{Float, Num};
use skel_macros::built_in_methods;

use super::float_vector::length;
use super::vector::{Vector, dot};
use crate::interop::parts::Parts;
use crate::{Element, kernel_fn};

// `Shorter` and `Longer` have one part less and one more.
built_in_methods! {
    pub trait Vector2Methods<T: Element, Longer: Parts<T, 3>>: Parts<T, 2> {
        fn new(x: T, y: T) -> Self = new2<Self, T>;
        fn extend(self, z: T) -> Longer = extend<Self, Longer, T, 2, 3>;
    }

    pub trait Vector3Methods<T: Element + Num, Shorter: Parts<T, 2>, Longer: Parts<T, 4>>: Parts<T, 3> {
        fn new(x: T, y: T, z: T) -> Self = new3<Self, T>;
        fn extend(self, w: T) -> Longer = extend<Self, Longer, T, 3, 4>;
        fn truncate(self) -> Shorter = truncate<Self, Shorter, T, 3, 2>;
        fn cross(self, other: Self) -> Self = cross<Self, T>;
    }

    pub trait Vector4Methods<T: Element, Shorter: Parts<T, 3>>: Parts<T, 4> {
        fn new(x: T, y: T, z: T, w: T) -> Self = new4<Self, T>;
        fn truncate(self) -> Shorter = truncate<Self, Shorter, T, 4, 3>;
    }
}

built_in_methods! {
    pub trait RunPlane<T: Element + Float>: Vector<T, 2>;

    pub trait PlaneMethods<T: Element + Float>: Vector<T, 2> {
        fn perp(self) -> Self = perp<Self, T>;
        fn perp_dot(self, other: Self) -> T = perp_dot<Self, T>;
        fn rotate(self, other: Self) -> Self = rotate<Self, T>;
        fn from_angle(angle: T) -> Self = from_angle<Self, T>;
        fn to_angle(self) -> T = to_angle<Self, T>;
    }
}

built_in_methods! {
    pub trait RunSpace<T: Element + Float>: Vector<T, 3>;

    pub trait SpaceMethods<T: Element + Float>: Vector<T, 3> {
        fn angle_between(self, other: Self) -> T = angle_between<Self, T>;
    }
}

#[kernel_fn]
pub fn new2<V: Parts<T, 2>, T: Element>(x: T, y: T) -> V {
    V::skel_from_parts([x, y])
}

#[kernel_fn]
pub fn new3<V: Parts<T, 3>, T: Element>(x: T, y: T, z: T) -> V {
    V::skel_from_parts([x, y, z])
}

#[kernel_fn]
pub fn new4<V: Parts<T, 4>, T: Element>(x: T, y: T, z: T, w: T) -> V {
    V::skel_from_parts([x, y, z, w])
}

#[kernel_fn]
pub fn extend<V: Parts<T, N>, W: Parts<T, M>, T: Element, const N: usize, const M: usize>(
    v: V,
    last: T,
) -> W {
    let (parts, mut longer) = (v.skel_parts(), [last; M]);
    for k in 0..N {
        longer[k] = parts[k];
    }
    W::skel_from_parts(longer)
}

#[kernel_fn]
pub fn truncate<V: Parts<T, N>, W: Parts<T, M>, T: Element, const N: usize, const M: usize>(
    v: V,
) -> W {
    let parts = v.skel_parts();
    let mut shorter = [parts[0]; M];
    for k in 1..M {
        shorter[k] = parts[k];
    }
    W::skel_from_parts(shorter)
}

#[kernel_fn]
pub fn cross<V: Parts<T, 3>, T: Element + Num>(a: V, b: V) -> V {
    let ([ax, ay, az], [bx, by, bz]) = (a.skel_parts(), b.skel_parts());
    new3(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
}

#[kernel_fn]
pub fn angle_between<V: Vector<T, 3>, T: Element + Float>(a: V, b: V) -> T {
    let cosine = dot(a, b) / (length(a) * length(b));
    cosine.clamp(-T::one(), T::one()).acos()
}

#[kernel_fn]
pub fn perp<V: Parts<T, 2>, T: Element + Float>(v: V) -> V {
    let [x, y] = v.skel_parts();
    new2(-y, x)
}

#[kernel_fn]
pub fn perp_dot<V: Parts<T, 2>, T: Element + Float>(a: V, b: V) -> T {
    let ([ax, ay], [bx, by]) = (a.skel_parts(), b.skel_parts());
    ax * by - ay * bx
}

/// The product of two complex numbers.
#[kernel_fn]
pub fn rotate<V: Parts<T, 2>, T: Element + Float>(a: V, b: V) -> V {
    let ([ax, ay], [bx, by]) = (a.skel_parts(), b.skel_parts());
    new2(ax * bx - ay * by, ay * bx + ax * by)
}

#[kernel_fn]
pub fn from_angle<V: Parts<T, 2>, T: Element + Float>(angle: T) -> V {
    let (sine, cosine) = angle.sin_cos();
    new2(cosine, sine)
}

#[kernel_fn]
pub fn to_angle<V: Parts<T, 2>, T: Element + Float>(v: V) -> T {
    let [x, y] = v.skel_parts();
    y.atan2(x)
}
