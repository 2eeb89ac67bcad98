//! The vectors, quaternions and matrices of glam.

use glam::{
    DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, IVec3, Mat3, Mat4, Quat, UVec2, Vec2, Vec3, Vec4,
};
use skel::prelude::*;
use skel::{ErrorKind, math};

use crate::foreign::{agree, agree_with_itself, numbers};
use crate::support::assert_error;

/// Arrays of ordinary numbers, and then some with zeros, ties, and numbers that are not finite.
fn arrays<T: num_traits::Float, const N: usize>() -> Vec<[T; N]> {
    let special = [0.0, -0.0, -0.5, 2.5, -0.2, 1e30, f64::INFINITY, f64::NAN];
    let special = |k: usize| T::from(special[k % 8]).unwrap();
    let mut all = Vec::from_iter(numbers().windows(N).map(|parts| parts.try_into().unwrap()));
    all.extend((0..32).map(|k| std::array::from_fn(|part| special(k + part * (k / 8)))));
    all
}

/// Each value with itself, and with another.
fn pairs<V: Copy>(values: impl IntoIterator<Item = V>) -> Vec<(V, V)> {
    let values = Vec::from_iter(values);
    let with = |k: usize, step| (values[k], values[(k + step) % values.len()]);
    (0..values.len())
        .flat_map(|k| [with(k, 0), with(k, 11)])
        .collect()
}

/// All types share their kernel functions, so one of each length and of each layout serves.
macro_rules! vector_tests {
    ($($module:ident $vector:ident),*) => {$(
        mod $module {
            use super::*;

            type V = $vector;

            fn vectors() -> Vec<(V, V)> {
                pairs(arrays().into_iter().map(V::from_array))
            }

            #[test]
            fn operators_and_parts() {
                agree_with_itself!(&vectors(), |(a, b): (V, V)| {
                    let (x, mut c) = (b.y, a);
                    c += b;
                    c *= x;
                    c.x -= a[(x > 0.0) as usize];
                    c /= b;
                    (
                        [a + b, a - x, 2.0 * a, x / a, a * b, -a, c, V::splat(x) * V::Y],
                        [a.min(b), a.max(b), a.clamp(-V::ONE, b.abs()), a.copysign(b), a.signum()],
                        [a.floor(), a.ceil(), a.trunc(), a.round(), a.fract()],
                        [a.recip(), a.sqrt(), a.mul_add(b, c), V::from(b.to_array())],
                        [a.min_element(), a.max_element(), a.element_sum()],
                        [a == b, a.is_nan(), a.is_finite(), a.abs_diff_eq(b, 3.0)],
                    )
                });
            }

            #[test]
            fn geometry() {
                agree_with_itself!(&vectors(), |(a, b): (V, V)| {
                    let (unit, normal) = (a.normalize(), b.normalize_or(V::X));
                    (
                        [a.dot(b), a.length(), a.length_squared(), a.length_recip()],
                        [a.distance(b), a.distance_squared(b)],
                        [unit, normal, a.normalize_or_zero(), a.clamp_length_max(3.3)],
                        [a.lerp(b, 0.3), a.midpoint(b), a.project_onto(b), a.reject_from(b)],
                        [a.reflect(normal), unit.refract(normal, 1.3)],
                        a.try_normalize(),
                    )
                });
            }
        }
    )*};
}

vector_tests!(plane Vec2, space Vec3, register Vec4, doubles DVec4);

macro_rules! rotation_tests {
    ($module:ident: $vec3:ident $vec4:ident $quat:ident $mat3:ident $mat4:ident) => {
        mod $module {
            use super::*;

            #[test]
            fn quaternions() {
                let quaternions = pairs(arrays().into_iter().map($quat::from_array));
                agree_with_itself!(&quaternions, |(a, b): ($quat, $quat)| {
                    let (v, mut c) = (b.xyz(), $quat::from_xyzw(a.w, b.x, a.y, 1.0));
                    c *= b;
                    c.z += a.dot(b);
                    (
                        [a * b, a + b, a - b, a * b.w, a / b.w, -a, c],
                        [a.conjugate(), a.inverse(), a.normalize(), a.lerp(b, 0.3)],
                        [a * v, a.mul_vec3(v), v.cross(a.xyz())],
                        (a.length(), a == b, $mat3::from_quat(a)),
                    )
                });
            }

            #[test]
            fn matrices() {
                let matrices = pairs(arrays().iter().map($mat4::from_cols_array));
                agree_with_itself!(&matrices, |(a, b): ($mat4, $mat4)| {
                    let (v, p) = (b.w_axis, b.z_axis.truncate());
                    let mut m = $mat3::from_cols(p, a.x_axis.truncate(), $vec3::new(v.x, v.w, 2.0));
                    let (inverse, determinant) = (m.inverse(), m.determinant());
                    m *= m.transpose() * 0.3 - inverse;
                    m.y_axis.z = determinant;
                    (
                        [a * b, (a + -b).transpose()],
                        [
                            a * v,
                            b.mul_vec4(p.extend(1.0)),
                            $vec4::new(v.y, v.z, p.x, 0.5),
                        ],
                        [
                            a.transform_point3(p),
                            a.transform_vector3(p),
                            a.project_point3(p),
                            m * p,
                        ],
                        [inverse, m],
                    )
                });
            }
        }
    };
}

rotation_tests!(single: Vec3 Vec4 Quat Mat3 Mat4);
rotation_tests!(double: DVec3 DVec4 DQuat DMat3 DMat4);

#[test]
fn integers_casts_and_the_plane() {
    let points = pairs(arrays().into_iter().map(Vec3::from_array));
    agree_with_itself!(&points, |(a, b): (Vec3, Vec3)| {
        let (low, high) = (IVec3::splat(-99), IVec3::new(99, 3, 99));
        let (i, j) = (a.as_ivec3().clamp(low, high), b.as_ivec3().clamp(low, high));
        let (p, q): (Vec2, DVec2) = (a.truncate(), b.truncate().as_dvec2());
        (
            [i + j, 3 * i - 1, -i * j, i.cross(j), i.min(j)],
            (i.dot(j), j.max_element(), i == j, i.as_vec3()),
            p.as_uvec2().max(UVec2::ONE).extend(7),
            (
                q.perp(),
                q.rotate(p.as_dvec2()),
                q.perp_dot(p.as_dvec2()),
                q.as_vec2(),
            ),
        )
    });
}

#[test]
fn float_functions_are_skels() {
    let points = Vec::from_iter(arrays().into_iter().map(Vec2::from_array));
    let functions = kernel!(|v: Vec2| {
        let parts = [v.exp(), v.ln(), v.sin(), v.cos(), v.powf(1.7)];
        (parts, Vec2::from_angle(v.x), v.to_angle())
    });
    agree(&points, functions, |v| {
        let parts = [math::exp, math::ln, math::sin, math::cos, |x| {
            math::powf(x, 1.7)
        }];
        let turned = Vec2::new(math::cos(v.x), math::sin(v.x));
        (
            parts.map(|function| v.map(function)),
            turned,
            math::atan2(v.y, v.x),
        )
    });
}

/// Defines `turns` as a kernel function and `glams_turns` as a plain one.
macro_rules! turns {
    ($(#[$attribute:meta] $name:ident),*) => {$(
        #[$attribute]
        fn $name(v: Vec3) -> ([Quat; 7], f32) {
            let (a, b) = (Quat::from_axis_angle(v.normalize(), v.x), Quat::from_rotation_x(v.y));
            let (c, d) = (Quat::from_rotation_y(v.z), Quat::from_rotation_z(v.x));
            let all = [a, b, c, d, Quat::from_scaled_axis(v), a.slerp(c, 0.3), b.slerp(-b, 0.5)];
            (all, v.angle_between(Vec3::new(1.0, 2.0, -3.0)))
        }
    )*};
}

turns!(
    #[kernel_fn]
    turns,
    #[inline]
    glams_turns
);

#[test]
fn a_kernel_fn_of_angles_has_its_bits_everywhere_and_is_close_to_glam() {
    let axes = Vec::from_iter(numbers().windows(3).map(Vec3::from_slice));
    agree(&axes, kernel!(turns), turns);
    for axis in axes {
        let ((ours, angle), (theirs, their_angle)) = (turns(axis), glams_turns(axis));
        assert!(
            (0..7).all(|k| ours[k].abs_diff_eq(theirs[k], 1e-6)),
            "{axis}"
        );
        assert!((angle - their_angle).abs() < 1e-6, "{axis}");
    }
}

#[test]
fn captures_references_and_padding() {
    #[derive(Clone, Copy, Debug, Element, PartialEq)]
    struct Body {
        tag: u8,
        turn: Quat,
        at: Vec3,
    }

    #[kernel_fn]
    fn nudge(v: &mut Vec4, by: &Quat) -> f32 {
        v.w += by.z;
        v.length() + by.to_array()[1]
    }

    let lights = [Vec4::new(0.1, 0.7, -2.0, 1.0), Vec4::NEG_Z];
    let (lights, view) = (&lights[..], Mat4::from_rotation_y(0.4));
    let body = |parts: [f32; 4]| Body {
        tag: parts[0] as u8,
        turn: Quat::from_array(parts),
        at: Vec3::from_slice(&parts[1..]),
    };
    let bodies = Vec::from_iter(arrays().into_iter().map(body));
    agree_with_itself!(&bodies, |body: Body| {
        let mut total = Vec4::ZERO;
        for light in lights {
            total += view * light * light.w + light * body.turn.x;
            total.y = nudge(&mut total, &body.turn);
        }
        let moved = Body {
            at: total.truncate(),
            ..body
        };
        (moved, moved == body)
    });
}

#[test]
fn vectors_are_summed_part_by_part() -> skel::Result<()> {
    let steps = generate(1001, kernel!(|i: usize| Vec3::new(i as f32, -2.0, 0.5)));
    assert_eq!(steps.sum()?, Vec3::new(500_500.0, -2002.0, 500.5));
    let wrapped = Vector::filled(3, UVec2::new(u32::MAX, 1)).sum()?;
    assert_eq!(wrapped, UVec2::new(u32::MAX - 2, 3));
    Ok(())
}

#[test]
fn an_index_beyond_the_parts_is_a_fault() {
    let beyond = generate(4, kernel!(|k: usize| Vec3::splat(k as f32)[k])).sum();
    assert_error(
        beyond,
        ErrorKind::Fault,
        &["index 3", "length 3", "vectors.rs"],
    );
}
