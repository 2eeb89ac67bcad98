//! `as_vec3` and its kin, which cast each part with `as`.

use glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use skel_macros::built_in_methods;

use crate::interop::parts::Parts;
use crate::{Element, kernel_fn};

#[diagnostic::on_unimplemented(message = "glam has no such cast from a `{Self}` to a `{W}`")]
pub trait Casts<W> {
    type Marker;
}

#[kernel_fn]
pub fn cast<V: Parts<T, N>, W: Parts<U, N>, T: Element, U: Element, const N: usize>(v: V) -> W {
    W::skel_from_parts(v.skel_parts().map(|x| x.skel_cast::<U>()))
}

/// Takes the vectors of each dimension, with the type of their parts and the method that gives one.
macro_rules! casts {
    ($($len:literal: $($ty:ident $part:ident $method:ident),*;)*) => {
        built_in_methods! {
            pub trait VectorCasts: Sized {$($(
                fn $method(self) -> $ty where Self: Casts<$ty> = <Self as Casts<$ty>>::Marker;
            )*)*}
        }

        $(
            $(impl VectorCasts for $ty {})*
            casts!(@pairs $len: $($ty $part)*);
        )*
    };
    (@pairs $len:literal:) => {};
    (@pairs $len:literal: $a:ident $t:ident $($b:ident $u:ident)*) => {
        $(
            impl Casts<$b> for $a {
                type Marker = cast<$a, $b, $t, $u, $len>;
            }

            impl Casts<$a> for $b {
                type Marker = cast<$b, $a, $u, $t, $len>;
            }
        )*
        casts!(@pairs $len: $($b $u)*);
    };
}

casts! {
    2: Vec2 f32 as_vec2, DVec2 f64 as_dvec2, IVec2 i32 as_ivec2, UVec2 u32 as_uvec2;
    3: Vec3 f32 as_vec3, DVec3 f64 as_dvec3, IVec3 i32 as_ivec3, UVec3 u32 as_uvec3;
    4: Vec4 f32 as_vec4, DVec4 f64 as_dvec4, IVec4 i32 as_ivec4, UVec4 u32 as_uvec4;
}
