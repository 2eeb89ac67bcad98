//! A hump of water collapses in a square tank: `iterate` over a struct, walls, and an animation.
//!
//! The two stages of Lax-Wendroff's scheme fold into one five-point stencil.
//!
//! `cargo run --release --example shallow_water -- [SIZE [FILE]]`

mod support;

use std::ops::{Add, Mul, Sub};
use std::process::ExitCode;

use skel::prelude::*;
use support::picture::{self, Picture};
use support::{check_error, say};

const GRAVITY: f64 = 9.8;
const FRAMES: usize = 100;

/// The depth, and the momenta down the rows and across the columns.
#[derive(Clone, Copy, Element)]
#[repr(C)]
pub(crate) struct Water {
    h: f64,
    m: f64,
    n: f64,
}

#[kernel_fn]
impl Add for Water {
    type Output = Water;

    fn add(self, other: Water) -> Water {
        water(self.h + other.h, self.m + other.m, self.n + other.n)
    }
}

#[kernel_fn]
impl Sub for Water {
    type Output = Water;

    fn sub(self, other: Water) -> Water {
        water(self.h - other.h, self.m - other.m, self.n - other.n)
    }
}

#[kernel_fn]
impl Mul<f64> for Water {
    type Output = Water;

    fn mul(self, factor: f64) -> Water {
        water(self.h * factor, self.m * factor, self.n * factor)
    }
}

#[kernel_fn]
fn water(h: f64, m: f64, n: f64) -> Water {
    Water { h, m, n }
}

/// With the two axes swapped.
#[kernel_fn]
fn turned(u: Water) -> Water {
    water(u.h, u.n, u.m)
}

/// The flux along the first axis.
#[kernel_fn]
fn flux(Water { h, m, n }: Water) -> Water {
    water(m, m * m / h + GRAVITY * h * h / 2.0, m * n / h)
}

/// The flux through the face between two cells, half a step on. Cells are 1 wide.
#[kernel_fn]
fn through(u: Water, next: Water, dt: f64) -> Water {
    flux((next + u) * 0.5 - (flux(next) - flux(u)) * (dt / 2.0))
}

/// What flows out of cell `index` of `len` along the first axis. Beyond a wall
/// lies the cell's mirror image.
#[kernel_fn]
fn outflow([before, u, after]: [Water; 3], index: usize, len: usize, dt: f64) -> Water {
    let image = water(u.h, -u.m, u.n);
    let before = if index == 0 { image } else { before };
    let after = if index + 1 == len { image } else { after };
    through(u, after, dt) - through(before, u, dt)
}

pub(crate) fn advance(tank: &mut Matrix<Water>, steps: usize, dt: f64) -> skel::Result<()> {
    let step = kernel!(|w: Window2<Water>| {
        let (u, (row, col), (rows, cols)) = (w[(0, 0)], w.position(), w.shape());
        let down = outflow([w[(-1, 0)], u, w[(1, 0)]], row, rows, dt);
        let across = [turned(w[(0, -1)]), turned(u), turned(w[(0, 1)])];
        u - down * dt - turned(outflow(across, col, cols, dt)) * dt
    });
    tank.iterate(steps, |tank| tank.stencil((1, 1), Edge::Clamp, step))
}

/// Water at rest, with a Gaussian hump whose width grows with the tank.
pub(crate) fn hump(size: usize) -> skel::Result<Matrix<Water>> {
    let scale = 64.0 / size as f64;
    let depth = kernel!(|row: usize, col: usize| {
        let (y, x) = (
            (row as f64 + 0.5) * scale - 24.0,
            (col as f64 + 0.5) * scale - 32.0,
        );
        water(1.0 + (-(y * y + x * x) / 20.0).exp(), 0.0, 0.0)
    });
    generate((size, size), depth).collect()
}

fn depths(tank: &Matrix<Water>) -> impl Skeleton<Item = f64, Shape = (usize, usize)> + Copy {
    tank.map(kernel!(|u: Water| u.h))
}

/// Troughs are dark blue, and crests white.
fn frame(tank: &Matrix<Water>) -> skel::Result<Picture> {
    let colour = kernel!(|h: f64| {
        let light = (2.0 * h - 1.6).clamp(0.0, 1.0);
        [
            (255.0 * light * light) as u8,
            (255.0 * light) as u8,
            (120.0 + 135.0 * light) as u8,
        ]
    });
    let stride = tank.rows().div_ceil(512);
    depths(tank).map(colour).step_by((stride, stride)).collect()
}

/// The figures that the scheme is known to give on 64 × 64 cells.
fn check_reference(tank: &Matrix<Water>) -> support::Result<()> {
    let (least, greatest) = depths(tank)
        .min()?
        .zip(depths(tank).max()?)
        .ok_or("no cells")?;
    say(format_args!(
        "After 400 steps the depth spans {least:.6} to {greatest:.6}."
    ));
    check_error("Least depth, less 0.933932", least - 0.933932, 5e-7)?;
    check_error("Greatest depth, less 1.321131", greatest - 1.321131, 5e-7)?;

    let mut unstable = hump(64)?;
    advance(&mut unstable, 1000, 0.1)?;
    if depths(&unstable).sum()?.is_finite() {
        return Err("a time step of 0.1 should blow up within 1000 steps".into());
    }
    say("A time step of 0.1 blows up, as it must.");
    Ok(())
}

fn simulate(size: usize, path: &str) -> support::Result<()> {
    let mut tank = hump(size)?;
    let (mass, mut frames) = (depths(&tank).sum()?, vec![frame(&tank)?]);
    for _ in 0..FRAMES {
        advance(&mut tank, size.div_ceil(16), 0.02)?;
        frames.push(frame(&tank)?);
    }
    check_error(
        "Drift of the mass",
        depths(&tank).sum()? / mass - 1.0,
        1e-14,
    )?;
    if size == 64 {
        check_reference(&tank)?;
    }
    picture::animate(&frames, path)
}

fn main() -> ExitCode {
    let example = support::Example {
        name: "shallow_water",
        default_size: 64,
        sizes: 16..=8192,
    };
    example.main("[SIZE [FILE]]", |size, [path]| {
        simulate(size, path.as_deref().unwrap_or("shallow_water.png"))
    })
}
