//! glam's types as elements, and the operators and methods of each.

use glam::{
    DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Mat3, Mat4, Quat, UVec2, UVec3,
    UVec4, Vec2, Vec3, Vec4,
};

use super::arithmetic::{difference, neg, product, quotient, sum};
use super::dimensions::{
    PlaneMethods, RunPlane, RunSpace, SpaceMethods, Vector2Methods, Vector3Methods, Vector4Methods,
};
use super::float_vector::{FloatVectorMethods, RunFloatVector};
use super::matrix::{self, Matrix3Methods, Matrix4Methods};
use super::quaternion::{self, QuaternionMethods, RunQuaternion};
use super::vector::{RunVector, Vector, VectorMethods, part};
use crate::interop::indexing::indexed;
use crate::interop::parts::{Parts, element_of_parts, operator};
use crate::kernel::{Derives, FieldsOf, Method, key, never, takes};
use crate::lanes::op;
use crate::{Element, Kernel, Summable, kernel};

/// Each type is `repr(C)` with just these fields, or is one SIMD register that holds them.
macro_rules! element {
    ($ty:ident: [$part:ty; $len:literal] $fields:tt) => {
        element_of_parts!(unsafe $ty: [$part; $len] $fields);

        impl Derives<op::Eq> for $ty {}
    };
}

/// Gives a vector all forms of these operators.
macro_rules! operators {
    ($ty:ident: [$part:ty; $len:literal] $($operator:ident $module:ident),*) => {$(
        operator!($operator($ty, $ty) = $module::both<$ty, $part, $len>);
        operator!($operator($ty, $part) = $module::number_right<$ty, $part, $len>);
        operator!($operator($part, $ty) = $module::number_left<$ty, $part, $len>);
        operator!(assign $operator($ty, $ty) = $module::assign<$ty, $part, $len>);
        operator!(assign $operator($ty, $part) = $module::assign_number<$ty, $part, $len>);
    )*};
}

macro_rules! vector {
    ($ty:ident: [$part:ty; $len:literal] $fields:tt) => {
        element!($ty: [$part; $len] $fields);
        operators!($ty: [$part; $len] Add sum, Sub difference, Mul product);
        indexed!([] $ty: [$part; $len] = part<$ty, $part, $len>, |v, number| v[number]);

        impl Method<{ key("to_array") }, takes::Ref> for $ty {}
        impl RunVector<$part, $len> for $ty {}
        impl VectorMethods<$part, $len> for $ty {}

        #[diagnostic::do_not_recommend]
        impl Summable<$ty> for $ty {
            fn skel_zero() -> Self {
                Self::ZERO
            }

            fn skel_addition() -> impl Kernel<(Self, Self), Output = Self> {
                addition()
            }
        }
    };
}

/// Adds as the sum of an array does, in which integers wrap.
fn addition<V: Parts<T, N>, T: Summable<()>, const N: usize>() -> impl Kernel<(V, V), Output = V> {
    let add = <[T; N]>::skel_addition();
    kernel!(move |a: V, b: V| V::skel_from_parts(add(a.skel_parts(), b.skel_parts())))
}

macro_rules! vectors {
    ($($part:ident: $two:ident $three:ident $four:ident;)*) => {$(
        vector!($two: [$part; 2] { 0 x 1 y });
        vector!($three: [$part; 3] { 0 x 1 y 2 z });
        vector!($four: [$part; 4] { 0 x 1 y 2 z 3 w });

        impl Vector2Methods<$part, $three> for $two {}
        impl Vector3Methods<$part, $two, $four> for $three {}
        impl Vector4Methods<$part, $three> for $four {}
        impl Vector<$part, 2> for $two {}
        impl Vector<$part, 3> for $three {}
    )*};
}

vectors! {
    f32: Vec2 Vec3 Vec4;
    f64: DVec2 DVec3 DVec4;
    i32: IVec2 IVec3 IVec4;
    u32: UVec2 UVec3 UVec4;
}

operator!(Neg(IVec2) = neg<IVec2, i32, 2>);
operator!(Neg(IVec3) = neg<IVec3, i32, 3>);
operator!(Neg(IVec4) = neg<IVec4, i32, 4>);

impl Vector<i32, 4> for IVec4 {}
impl Vector<u32, 4> for UVec4 {}
impl Vector<f64, 4> for DVec4 {}
impl Vector<f64, 4> for DQuat {}

/// The fields to which the `Deref` of a SIMD register leads.
#[derive(Clone, Copy, Element)]
pub struct Register {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

macro_rules! registers {
    ($($ty:ident),*) => {$(
        impl Vector<f32, 4> for $ty {
            const IN_SSE2: bool = Vec4::USES_SSE2;
            const IN_NEON: bool = Vec4::USES_NEON;
            const IN_CORE_SIMD: bool = Vec4::USES_CORE_SIMD;
        }

        registers!(@fields $ty, &$ty, &&$ty, &mut $ty);
    )*};
    (@fields $($base:ty),*) => {$(
        impl FieldsOf<$base> {
            pub fn __fields<'a>(self) -> &'a mut Register {
                never()
            }
        }
    )*};
}

registers!(Vec4, Quat);

macro_rules! float_vector {
    ($ty:ident: [$part:ty; $len:literal]) => {
        operators!($ty: [$part; $len] Div quotient);
        operator!(Neg($ty) = neg<$ty, $part, $len>);

        impl RunFloatVector<$part, $len> for $ty {}
        impl FloatVectorMethods<$part, $len> for $ty {}
    };
}

macro_rules! quaternion {
    ($ty:ident: $part:ty, $vector:ty) => {
        element!($ty: [$part; 4] { 0 x 1 y 2 z 3 w });
        operator!(Neg($ty) = neg<$ty, $part, 4>);
        operator!(Add($ty, $ty) = sum::both<$ty, $part, 4>);
        operator!(Sub($ty, $ty) = difference::both<$ty, $part, 4>);
        operator!(Mul($ty, $ty) = quaternion::mul_quat<$ty, $part>);
        operator!(Mul($ty, $vector) = quaternion::mul_vec3<$ty, $vector, $part>);
        operator!(Mul($ty, $part) = product::number_right<$ty, $part, 4>);
        operator!(Div($ty, $part) = quotient::number_right<$ty, $part, 4>);
        operator!(assign Add($ty, $ty) = sum::assign<$ty, $part, 4>);
        operator!(assign Sub($ty, $ty) = difference::assign<$ty, $part, 4>);
        operator!(assign Mul($ty, $ty) = quaternion::mul_assign<$ty, $part>);
        operator!(assign Mul($ty, $part) = product::assign_number<$ty, $part, 4>);
        operator!(assign Div($ty, $part) = quotient::assign_number<$ty, $part, 4>);

        impl Method<{ key("to_array") }, takes::Ref> for $ty {}
        impl RunQuaternion<$vector, $part> for $ty {}
        impl QuaternionMethods<$vector, $part> for $ty {}
    };
}

macro_rules! matrix {
    ($ty:ident: $part:ty, [$column:ty; $len:literal] $fields:tt) => {
        element!($ty: [$column; $len] $fields);
        operator!(Neg($ty) = matrix::negation<$ty, $column, $part, $len>);
        operator!(Add($ty, $ty) = matrix::sum<$ty, $column, $part, $len>);
        operator!(Sub($ty, $ty) = matrix::difference<$ty, $column, $part, $len>);
        operator!(Mul($ty, $ty) = matrix::mul_matrix<$ty, $column, $part, $len>);
        operator!(Mul($ty, $column) = matrix::mul_vector<$ty, $column, $part, $len>);
        operator!(Mul($ty, $part) = matrix::mul_number<$ty, $column, $part, $len>);
        operator!(Mul($part, $ty) = matrix::number_mul<$ty, $column, $part, $len>);
        operator!(assign Add($ty, $ty) = matrix::add_assign<$ty, $column, $part, $len>);
        operator!(assign Sub($ty, $ty) = matrix::sub_assign<$ty, $column, $part, $len>);
        operator!(assign Mul($ty, $ty) = matrix::mul_assign<$ty, $column, $part, $len>);
        operator!(assign Mul($ty, $part) = matrix::mul_assign_number<$ty, $column, $part, $len>);

        impl<const NAME: u64> Method<NAME, takes::Ref> for $ty {}
    };
}

macro_rules! floats {
    ($($part:ident: $two:ident $three:ident $four:ident $quat:ident $mat3:ident $mat4:ident;)*) => {$(
        float_vector!($two: [$part; 2]);
        float_vector!($three: [$part; 3]);
        float_vector!($four: [$part; 4]);
        quaternion!($quat: $part, $three);
        matrix!($mat3: $part, [$three; 3] { 0 x_axis 1 y_axis 2 z_axis });
        matrix!($mat4: $part, [$four; 4] { 0 x_axis 1 y_axis 2 z_axis 3 w_axis });

        impl RunPlane<$part> for $two {}
        impl PlaneMethods<$part> for $two {}
        impl RunSpace<$part> for $three {}
        impl SpaceMethods<$part> for $three {}
        impl Matrix3Methods<$three, $quat, $part> for $mat3 {}
        impl Matrix4Methods<$four, $three, $part> for $mat4 {}
    )*};
}

floats! {
    f32: Vec2 Vec3 Vec4 Quat Mat3 Mat4;
    f64: DVec2 DVec3 DVec4 DQuat DMat3 DMat4;
}
