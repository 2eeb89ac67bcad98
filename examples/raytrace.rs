//! Spheres with shadows and reflections: structs with methods and operators.
//!
//! `cargo run --release --example raytrace -- [SIZE [FILE]]`

mod support;

use std::ops::{Add, Mul, Sub};
use std::process::ExitCode;

use skel::prelude::*;
use support::Example;
use support::picture::{self, Picture};

/// A point, a direction or a colour.
#[derive(Clone, Copy, Element)]
#[repr(C)]
struct V3(f32, f32, f32);

#[kernel_fn]
impl Add for V3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

#[kernel_fn]
impl Sub for V3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

#[kernel_fn]
impl Mul<V3> for f32 {
    type Output = V3;

    fn mul(self, v: V3) -> V3 {
        V3(self * v.0, self * v.1, self * v.2)
    }
}

#[kernel_fn]
impl V3 {
    fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    fn unit(self) -> Self {
        self.dot(self).sqrt().recip() * self
    }
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub(crate) struct Sphere {
    centre: V3,
    radius: f32,
    colour: V3,
    /// The share of light that it reflects as a mirror does.
    gloss: f32,
}

#[kernel_fn]
impl Sphere {
    /// How far along a ray it lies, or infinity.
    fn distance(&self, origin: V3, direction: V3) -> f32 {
        let offset = self.centre - origin;
        let b = offset.dot(direction);
        let t = b - (b * b - offset.dot(offset) + self.radius * self.radius).sqrt();
        if t > 0.0 { t } else { f32::INFINITY }
    }
}

/// The index of the first sphere on a ray, and its distance.
#[kernel_fn]
fn nearest(scene: &[Sphere], origin: V3, direction: V3) -> (usize, f32) {
    let mut best = (0, f32::INFINITY);
    for (i, sphere) in scene.iter().enumerate() {
        let t = sphere.distance(origin, direction);
        if t < best.1 {
            best = (i, t);
        }
    }
    best
}

/// The light that arrives along a ray.
#[kernel_fn]
fn trace(scene: &[Sphere], mut origin: V3, mut direction: V3) -> V3 {
    let sun = V3(-0.6, 0.8, -0.4).unit();
    let (mut light, mut weight) = (V3(0.0, 0.0, 0.0), 1.0);
    for _ in 0..5 {
        let (i, t) = nearest(scene, origin, direction);
        if t.is_infinite() {
            let sky = V3(0.7, 0.8, 1.0) - direction.1.max(0.0) * V3(0.7, 0.6, 0.3);
            return light + weight * sky;
        }
        let (sphere, hit) = (scene[i], origin + t * direction);
        let normal = (hit - sphere.centre).unit();
        origin = hit + 1e-3 * normal;
        direction = direction - 2.0 * direction.dot(normal) * normal;

        let in_shadow = nearest(scene, origin, sun).1.is_finite();
        let direct = if in_shadow {
            0.0
        } else {
            normal.dot(sun).max(0.0)
        };
        light = light + weight * (1.0 - sphere.gloss) * (0.1 + 0.9 * direct) * sphere.colour;
        weight *= sphere.gloss;
    }
    light
}

#[kernel_fn]
pub(crate) fn pixel(scene: &[Sphere], row: usize, col: usize, size: usize) -> [u8; 3] {
    let (x, y) = (
        (col as f32 + 0.5) / size as f32,
        (row as f32 + 0.5) / size as f32,
    );
    let V3(r, g, b) = trace(scene, V3(0.0, 1.8, -6.0), V3(x - 0.5, 0.35 - y, 1.1).unit());
    [encode(r), encode(g), encode(b)]
}

#[kernel_fn]
fn encode(intensity: f32) -> u8 {
    (255.0 * intensity.powf(1.0 / 2.2)).round() as u8
}

pub(crate) fn scene() -> [Sphere; 5] {
    let spheres = [
        (V3(0.0, -200.0, 0.0), 200.0, V3(0.7, 0.7, 0.6), 0.1),
        (V3(0.0, 1.2, 1.0), 1.2, V3(0.9, 0.9, 0.9), 0.8),
        (V3(-1.5, 0.6, -0.7), 0.6, V3(0.9, 0.1, 0.1), 0.15),
        (V3(1.4, 0.7, -0.6), 0.7, V3(0.1, 0.3, 0.9), 0.25),
        (V3(-0.1, 0.3, -1.7), 0.3, V3(0.9, 0.7, 0.1), 0.1),
    ];
    spheres.map(|(centre, radius, colour, gloss)| Sphere {
        centre,
        radius,
        colour,
        gloss,
    })
}

fn draw(size: usize) -> support::Result<Picture> {
    let scene = scene();
    let camera = kernel!(|row: usize, col: usize| pixel(&scene, row, col, size));
    let picture = generate((size, size), camera).collect()?;

    picture::check(&picture, |row, col| pixel(&scene, row, col, size))?;
    Ok(picture)
}

fn main() -> ExitCode {
    let example = Example {
        name: "raytrace",
        default_size: 768,
        sizes: 1..=16384,
    };
    example.draw(draw)
}
