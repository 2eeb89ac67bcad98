//! Kernels in which each item reads all the others.

use std::ops::{Add, Mul, Sub};

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Numbers, Times, compare, uniform};
use crate::cpp;

/// Added to each squared distance, so that a particle can meet itself.
const SOFTENING: f32 = 0.01;
const TIME_STEP: f32 = 0.01;

pub fn potential(n: usize) -> skel::Result<Times> {
    let [x, y, z, q] = [1, 2, 3, 4].map(|seed| Vector::from(uniform(n, seed, 0.0, 1.0)));
    let (xs, ys, zs, qs) = (x.as_slice()?, y.as_slice()?, z.as_slice()?, q.as_slice()?);
    let potential = kernel!(|i: usize| {
        let mut sum = 0.0;
        for j in 0..n {
            let (dx, dy, dz) = (x[j] - x[i], y[j] - y[i], z[j] - z[i]);
            sum += q[j] / (dx * dx + dy * dy + dz * dz + SOFTENING).sqrt();
        }
        sum
    });
    compare(
        Vector::filled(n, 0.0),
        1e-5,
        |out| generate(n, potential).collect_into(out),
        |out| {
            let items = (out, xs, ys, zs).into_par_iter();
            items.for_each(|(out, &xi, &yi, &zi)| {
                let others = xs.iter().zip(ys).zip(zs).zip(qs);
                let terms = others.map(|(((x, y), z), q)| {
                    let (dx, dy, dz) = (x - xi, y - yi, z - zi);
                    q / (dx * dx + dy * dy + dz * dz + SOFTENING).sqrt()
                });
                *out = terms.sum();
            });
        },
        |out| {
            let [x, y, z, q] = [xs, ys, zs, qs].map(<[f32]>::as_ptr);
            // SAFETY: all five arrays have `n` items.
            unsafe { cpp::potential(n, x, y, z, q, out.as_mut_ptr()) }
        },
    )
}

#[derive(Clone, Copy, Default, Element)]
#[repr(C)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

macro_rules! operator {
    ($name:ident<$right:ty>, $method:ident, |$a:ident, $b:ident| $x:expr, $y:expr, $z:expr) => {
        #[kernel_fn]
        impl $name<$right> for Vec3 {
            type Output = Vec3;

            fn $method(self, $b: $right) -> Vec3 {
                let $a = self;
                let (x, y, z) = ($x, $y, $z);
                Vec3 { x, y, z }
            }
        }
    };
}

operator!(Add<Vec3>, add, |a, b| a.x + b.x, a.y + b.y, a.z + b.z);
operator!(Sub<Vec3>, sub, |a, b| a.x - b.x, a.y - b.y, a.z - b.z);
operator!(Mul<f32>, mul, |a, b| a.x * b, a.y * b, a.z * b);

#[derive(Clone, Copy, Default, Element)]
#[repr(C)]
pub struct Body {
    position: Vec3,
    velocity: Vec3,
    mass: f32,
}

impl Numbers for Body {
    fn numbers(self) -> impl Iterator<Item = f64> {
        let vectors = [self.position, self.velocity].into_iter();
        let numbers = vectors.flat_map(|v| [v.x, v.y, v.z]).chain([self.mass]);
        numbers.map(f64::from)
    }
}

#[kernel_fn]
impl Body {
    /// One step of symplectic Euler. Rayon runs this too, as plain Rust.
    fn step(self, bodies: &[Body]) -> Body {
        let mut pull = Vec3::default();
        for other in bodies {
            let d = other.position - self.position;
            let square = d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING;
            pull = pull + d * (other.mass / (square * square.sqrt()));
        }
        let velocity = self.velocity + pull * TIME_STEP;
        Body {
            position: self.position + velocity * TIME_STEP,
            velocity,
            mass: self.mass,
        }
    }
}

pub fn nbody(n: usize) -> skel::Result<Times> {
    let numbers = uniform(4 * n, 1, 0.0, 1.0);
    let body = |&[x, y, z, mass]: &[f32; 4]| Body {
        position: Vec3 { x, y, z },
        velocity: Vec3::default(),
        mass,
    };
    let bodies = Vector::from(Vec::from_iter(numbers.as_chunks().0.iter().map(body)));
    let all = bodies.as_slice()?;
    let step = kernel!(|body: Body| body.step(bodies));
    compare(
        Vector::filled(n, Body::default()),
        1e-4,
        |out| bodies.map(step).collect_into(out),
        |out| {
            let items = out.par_iter_mut().zip(all);
            items.for_each(|(out, body)| *out = body.step(all));
        },
        // SAFETY: both arrays have `n` bodies, whose layout C++ shares.
        |out| unsafe { cpp::nbody(n, all.as_ptr(), out.as_mut_ptr()) },
    )
}
