//! The vectors, quaternions and matrices of `glam`.
//!
//! Each function is written once, over the [`Parts`](super::parts::Parts) of any of the types.
//! `types` says which type has which.

pub mod arithmetic;
pub mod conversions;
pub mod dimensions;
pub mod float_vector;
pub mod matrix;
pub mod quaternion;
mod types;
pub mod vector;

/// What generated code brings into scope.
pub mod traits {
    pub use super::conversions::VectorCasts as _;
    pub use super::dimensions::{
        PlaneMethods as _, RunPlane as _, RunSpace as _, SpaceMethods as _, Vector2Methods as _,
        Vector3Methods as _, Vector4Methods as _,
    };
    pub use super::float_vector::{FloatVectorMethods as _, RunFloatVector as _};
    pub use super::matrix::{Matrix3Methods as _, Matrix4Methods as _};
    pub use super::quaternion::{QuaternionMethods as _, RunQuaternion as _};
    pub use super::vector::{RunVector as _, VectorMethods as _};
}
