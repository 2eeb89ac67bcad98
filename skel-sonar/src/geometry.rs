//! Straight-line motion, and the time that sound takes between moving ends.
//!
//! The axes are the world's: x north, y east, z down.

use std::ops::{Add, Mul, Sub};

use skel::prelude::*;

/// The largest size of a coordinate that a file may give, in metres.
pub const FARTHEST: f64 = 1e7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Element)]
#[repr(C)]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

#[kernel_fn]
impl Vec3 {
    pub fn new(x: f64, y: f64, z: f64) -> Vec3 {
        Vec3 { x, y, z }
    }

    pub fn dot(self, other: Vec3) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

#[kernel_fn]
impl Add for Vec3 {
    type Output = Vec3;

    fn add(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

#[kernel_fn]
impl Sub for Vec3 {
    type Output = Vec3;

    fn sub(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

#[kernel_fn]
impl Mul<f64> for Vec3 {
    type Output = Vec3;

    fn mul(self, factor: f64) -> Vec3 {
        Vec3::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Vec3 {
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Turned clockwise about the vertical, as seen from above.
    pub fn turned(self, degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self::new(
            self.x * cos - self.y * sin,
            self.x * sin + self.y * cos,
            self.z,
        )
    }
}

/// A point at constant velocity, and where it is at time zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Motion {
    /// The mirror image in the sea's surface.
    pub fn image(self) -> Self {
        let flip = |v: Vec3| Vec3::new(v.x, v.y, -v.z);
        Self {
            position: flip(self.position),
            velocity: flip(self.velocity),
        }
    }
}

/// The centre and radius of a sphere that holds all of `points`.
pub fn bounds(points: &[Vec3]) -> (Vec3, f64) {
    let sum = points.iter().fold(Vec3::default(), |sum, &p| sum + p);
    let centre = sum * (1.0 / points.len() as f64);
    let distances = points.iter().map(|&p| (p - centre).length());
    (centre, distances.fold(0.0, f64::max))
}

/// A source as the platform sees it. A hydrophone is an offset from the platform.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Track {
    /// From the platform to the source at time zero.
    pub start: Vec3,
    /// The source's velocity less the platform's.
    pub drift: Vec3,
    /// `1 / (c² − v²)`, for sound speed `c` and source velocity `v`.
    pub stretch: f64,
    /// `v` times `stretch`.
    pub lead: Vec3,
}

#[kernel_fn]
impl Track {
    /// How long the sound that reaches `hydrophone` at `time` has travelled.
    ///
    /// With `d` pointing to where the source is by now, this is the positive
    /// root `T` of `|d − v T| = c T`. It is convex in `time`, so the Doppler
    /// factor never rises.
    pub fn delay(&self, hydrophone: Vec3, time: f64) -> f64 {
        let d = self.start + self.drift * time - hydrophone;
        let along = d.dot(self.lead);
        (along * along + self.stretch * d.dot(d)).sqrt() - along
    }
}

impl Track {
    pub fn new(source: Motion, platform: Motion, sound_speed: f64) -> Self {
        let stretch = 1.0 / (sound_speed * sound_speed - source.velocity.dot(source.velocity));
        Self {
            start: source.position - platform.position,
            drift: source.velocity - platform.velocity,
            stretch,
            lead: source.velocity * stretch,
        }
    }

    /// The frequency heard over the frequency sent, at time zero, where it is highest.
    pub fn highest_doppler(&self, hydrophone: Vec3) -> f64 {
        let d = self.start - hydrophone;
        let (along, along_rate) = (d.dot(self.lead), self.drift.dot(self.lead));
        let root = self.delay(hydrophone, 0.0) + along;
        let root_rate = (along * along_rate + self.stretch * d.dot(self.drift)) / root;
        1.0 - (root_rate - along_rate)
    }

    /// The least distance to `hydrophone` from time zero to `end`, and its time.
    pub fn closest_approach(&self, hydrophone: Vec3, end: f64) -> (f64, f64) {
        let d = self.start - hydrophone;
        let closing = -d.dot(self.drift);
        let time = if closing > 0.0 {
            (closing / self.drift.dot(self.drift)).min(end)
        } else {
            0.0
        };
        ((d + self.drift * time).length(), time)
    }
}
