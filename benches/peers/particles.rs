//! Kernels over particles, most of which read all the others.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use rayon::prelude::*;
use skel::math::rsqrt;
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
            sum += q[j] * rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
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
    /// One step of symplectic Euler.
    fn step(self, bodies: &[Body]) -> Body {
        let mut pull = Vec3::default();
        for other in bodies {
            let d = other.position - self.position;
            let inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING);
            pull = pull + d * (other.mass * inverse * inverse * inverse);
        }
        self.pulled(pull)
    }

    fn pulled(self, pull: Vec3) -> Body {
        let velocity = self.velocity + pull * TIME_STEP;
        Body {
            position: self.position + velocity * TIME_STEP,
            velocity,
            mass: self.mass,
        }
    }
}

/// The same step with std's root, as `rsqrt` is slow in a build without fused additions.
fn plain_step(body: Body, bodies: &[Body]) -> Body {
    body.pulled(bodies.iter().fold(Vec3::default(), |pull, other| {
        let d = other.position - body.position;
        let square = d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING;
        pull + d * (other.mass / (square * square.sqrt()))
    }))
}

fn at_rest(n: usize) -> Vector<Body> {
    let body = |&[x, y, z, mass]: &[f32; 4]| Body {
        position: Vec3 { x, y, z },
        velocity: Vec3::default(),
        mass,
    };
    (uniform(4 * n, 1, 0.0, 1.0).as_chunks().0.iter().map(body)).collect()
}

pub fn nbody(n: usize) -> skel::Result<Times> {
    let bodies = at_rest(n);
    let all = bodies.as_slice()?;
    let step = kernel!(|body: Body| body.step(bodies));
    compare(
        Vector::filled(n, Body::default()),
        1e-4,
        |out| bodies.map(step).collect_into(out),
        |out| {
            let items = out.par_iter_mut().zip(all);
            items.for_each(|(out, body)| *out = plain_step(*body, all));
        },
        // SAFETY: both arrays have `n` bodies, whose layout C++ shares.
        |out| unsafe { cpp::nbody(n, all.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn fall(n: usize) -> skel::Result<Times> {
    let (x, y, z) = (0.1, 0.2, -9.8);
    let pull = Vec3 { x, y, z };
    compare(
        at_rest(n),
        1e-6,
        |bodies| bodies.update(kernel!(|body: Body| body.pulled(pull))),
        |bodies| (bodies.par_iter_mut()).for_each(move |body| *body = body.pulled(pull)),
        // SAFETY: there are `n` bodies, whose layout C++ shares.
        |bodies| unsafe { cpp::fall(n, bodies.as_mut_ptr()) },
    )
}

/// The squared distance from each point to the nearest of as many others.
pub fn nearest(n: usize) -> skel::Result<Times> {
    const LANES: usize = 16;
    let [points, others] =
        [1, 2].map(|seed| Vector::from(uniform(2 * n, seed, 0.0, 1.0).as_chunks().0.to_vec()));
    let (own, all) = (points.as_slice()?, others.as_slice()?);
    let square = kernel!(|a: [f32; 2], b: [f32; 2]| {
        let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
        dx * dx + dy * dy
    });
    // Several points meet each other point at once, which the compiler vectorises.
    let gang = |(out, own): (&mut [f32], &[[f32; 2]])| {
        let [x, y] = [0, 1].map(|axis| from_fn::<_, LANES, _>(|k| own[k % own.len()][axis]));
        let mut least = [f32::MAX; LANES];
        for other in all {
            for k in 0..LANES {
                let square = (other[0] - x[k]).powi(2) + (other[1] - y[k]).powi(2);
                least[k] = if least[k] < square { least[k] } else { square };
            }
        }
        out.copy_from_slice(&least[..own.len()]);
    };
    compare(
        Vector::filled(n, 0.0),
        1e-5,
        |out| (points.pairs(&others).map(square).min_rows()).collect_into(out),
        |out| (out.par_chunks_mut(LANES).zip(own.par_chunks(LANES))).for_each(gang),
        // SAFETY: all three arrays have `n` items.
        |out| unsafe { cpp::nearest(n, own.as_ptr(), all.as_ptr(), out.as_mut_ptr()) },
    )
}
