//! The methods and operators of square matrices. The parts of an `M` are its `N` columns, which
//! have the type `V`.

use num_traits::Float;
use skel_macros::built_in_methods;

use super::arithmetic::{add, map, neg, scale, sub, unscale, zip_with};
use super::dimensions::{cross, new3, new4, truncate};
use super::vector::{Vector, dot};
use crate::interop::parts::Parts;
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait Matrix3Methods<V: Vector<T, 3>, Q: Parts<T, 4>, T: Element + Float>: Parts<V, 3> {
        fn from_cols(x: V, y: V, z: V) -> Self = new3<Self, V>;
        fn from_quat(rotation: Q) -> Self = from_quat<Self, V, Q, T>;
        fn transpose(&self) -> Self = transpose<Self, V, T, 3>;
        fn mul_vec3(&self, v: V) -> V = mul_vector<Self, V, T, 3>;
        fn mul_mat3(&self, other: &Self) -> Self = mul_matrix<Self, V, T, 3>;
        fn determinant(&self) -> T = determinant<Self, V, T>;
        fn inverse(&self) -> Self = inverse<Self, V, T>;
    }

    /// `P` is a point of space.
    pub trait Matrix4Methods<V: Vector<T, 4>, P: Parts<T, 3>, T: Element + Float>: Parts<V, 4> {
        fn from_cols(x: V, y: V, z: V, w: V) -> Self = new4<Self, V>;
        fn transpose(&self) -> Self = transpose<Self, V, T, 4>;
        fn mul_vec4(&self, v: V) -> V = mul_vector<Self, V, T, 4>;
        fn mul_mat4(&self, other: &Self) -> Self = mul_matrix<Self, V, T, 4>;
        fn transform_vector3(&self, v: P) -> P = transform_vector3<Self, V, P, T>;
        fn transform_point3(&self, point: P) -> P = transform_point3<Self, V, P, T>;
        fn project_point3(&self, point: P) -> P = project_point3<Self, V, P, T>;
    }
}

/// Defines kernel functions of matrices of any size.
macro_rules! of_any_size {
    ($(fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        #[kernel_fn]
        pub fn $name<M: Parts<V, N>, V: Parts<T, N>, T: Element + Float, const N: usize> $parameters
            $(-> $result)? $body
    )*};
}

of_any_size! {
    fn negation(m: M) -> M { map(m, |column: V| neg(column)) }
    fn sum(a: M, b: M) -> M { zip_with(a, b, |a: V, b: V| add(a, b)) }
    fn difference(a: M, b: M) -> M { zip_with(a, b, |a: V, b: V| sub(a, b)) }
    fn mul_number(m: M, x: T) -> M { map(m, |column: V| scale(column, x)) }
    fn number_mul(x: T, m: M) -> M { mul_number(m, x) }
    fn mul_vector(m: M, v: V) -> V { combination(m, v.skel_parts()) }
    fn mul_matrix(a: M, b: M) -> M { map(b, |column: V| mul_vector(a, column)) }
    fn add_assign(a: &mut M, b: M) { *a = sum(*a, b); }
    fn sub_assign(a: &mut M, b: M) { *a = difference(*a, b); }
    fn mul_assign(a: &mut M, b: M) { *a = mul_matrix(*a, b); }
    fn mul_assign_number(m: &mut M, x: T) { *m = mul_number(*m, x); }

    fn transpose(m: M) -> M {
        let columns = m.skel_parts();
        let mut rows = columns;
        for row in 0..N {
            rows[row] = V::skel_from_parts(columns.map(|column| column.skel_parts()[row]));
        }
        M::skel_from_parts(rows)
    }
}

/// The sum of the first `K` columns with these weights, from the left.
#[kernel_fn]
pub fn combination<
    M: Parts<V, N>,
    V: Parts<T, N>,
    T: Element + Float,
    const N: usize,
    const K: usize,
>(
    m: M,
    weights: [T; K],
) -> V {
    let columns = m.skel_parts();
    let mut sum = scale(columns[0], weights[0]);
    for k in 1..K {
        sum = add(sum, scale(columns[k], weights[k]));
    }
    sum
}

#[kernel_fn]
pub fn determinant<M: Parts<V, 3>, V: Vector<T, 3>, T: Element + Float>(m: M) -> T {
    let [a, b, c] = m.skel_parts();
    dot(a, cross(b, c))
}

/// Each row is the cross product of the other two columns, over the determinant.
#[kernel_fn]
pub fn inverse<M: Parts<V, 3>, V: Vector<T, 3>, T: Element + Float>(m: M) -> M {
    let [a, b, c] = m.skel_parts();
    let cofactors: M = new3(cross(b, c), cross(c, a), cross(a, b));
    transpose(mul_number(cofactors, determinant(m).recip()))
}

#[kernel_fn]
pub fn from_quat<M: Parts<V, 3>, V: Parts<T, 3>, Q: Parts<T, 4>, T: Element + Float>(q: Q) -> M {
    let [x, y, z, w] = q.skel_parts();
    let twice = |a: T, b: T| a * (b + b);
    let diagonal = |a: T, b: T| T::one() - (twice(a, a) + twice(b, b));
    let (xy, xz, yz) = (twice(x, y), twice(x, z), twice(y, z));
    let (wx, wy, wz) = (twice(w, x), twice(w, y), twice(w, z));
    M::skel_from_parts([
        V::skel_from_parts([diagonal(y, z), xy + wz, xz - wy]),
        V::skel_from_parts([xy - wz, diagonal(x, z), yz + wx]),
        V::skel_from_parts([xz + wy, yz - wx, diagonal(x, y)]),
    ])
}

/// Defines kernel functions of a matrix of four columns and a point `P`.
macro_rules! of_points {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[kernel_fn]
        pub fn $name<M: Parts<V, 4>, V: Parts<T, 4>, P: Parts<T, 3>, T: Element + Float> $parameters
            -> $result $body
    )*};
}

of_points! {
    /// The image of a point, in homogeneous coordinates.
    fn image_of(m: M, point: P) -> V { add(combination(m, point.skel_parts()), m.skel_parts()[3]) }
    fn transform_vector3(m: M, v: P) -> P { truncate::<V, P, T, 4, 3>(combination(m, v.skel_parts())) }
    fn transform_point3(m: M, point: P) -> P { truncate::<V, P, T, 4, 3>(image_of(m, point)) }

    fn project_point3(m: M, point: P) -> P {
        let image: V = image_of(m, point);
        truncate(unscale(image, image.skel_parts()[3]))
    }
}
