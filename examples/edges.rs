//! Canny's edge detector: three stencils in one fused pass, and hysteresis by `iterate_until`.
//!
//! `cargo run --release --example edges -- [IMAGE [FILE]]`
//!
//! The image is a PNG or JPEG file. Without one, it draws a scene of its own.

mod support;

use std::process::ExitCode;

use skel::prelude::*;
use support::picture;

/// A gradient this steep, in grey levels a pixel, is an edge.
const HIGH: f32 = 12.0;
/// One this steep is an edge where it touches another.
const LOW: f32 = 4.0;

const BINOMIAL: [f32; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];

#[derive(Clone, Copy, PartialEq, Element)]
#[repr(u8)]
pub(crate) enum Mark {
    Flat,
    Weak,
    Strong,
}

#[kernel_fn]
pub(crate) fn grey([r, g, b]: [u8; 3]) -> f32 {
    0.299 * r as f32 + 0.587 * g as f32 + 0.114 * b as f32
}

#[kernel_fn]
pub(crate) fn blur(w: Window2<f32>) -> f32 {
    let mut total = 0.0;
    for row in 0..5 {
        for col in 0..5 {
            total += BINOMIAL[row] * BINOMIAL[col] * w[(row as isize - 2, col as isize - 2)];
        }
    }
    total / 256.0
}

/// The gradient's magnitude, and the nearest neighbour that it points along.
#[kernel_fn]
pub(crate) fn sobel(w: Window2<f32>) -> (f32, [i8; 2]) {
    let (falling, rising) = (w[(1, 1)] - w[(-1, -1)], w[(-1, 1)] - w[(1, -1)]);
    let y = (falling - rising + 2.0 * (w[(1, 0)] - w[(-1, 0)])) / 8.0;
    let x = (falling + rising + 2.0 * (w[(0, 1)] - w[(0, -1)])) / 8.0;
    let tan_22_5 = 0.414_213_57;
    let direction = if y.abs() <= tan_22_5 * x.abs() {
        [0, 1]
    } else if x.abs() <= tan_22_5 * y.abs() {
        [1, 0]
    } else {
        [1, (x * y).signum() as i8]
    };
    ((x * x + y * y).sqrt(), direction)
}

/// Keeps only the crest of each slope.
#[kernel_fn]
pub(crate) fn suppress(w: Window2<(f32, [i8; 2])>) -> Mark {
    let (slope, [down, right]) = w[(0, 0)];
    let (down, right) = (down as isize, right as isize);
    if slope < LOW || slope <= w[(-down, -right)].0 || slope < w[(down, right)].0 {
        Mark::Flat
    } else if slope < HIGH {
        Mark::Weak
    } else {
        Mark::Strong
    }
}

#[kernel_fn]
fn spread(w: Window2<Mark>) -> Mark {
    let mut touches = false;
    for row in -1..=1 {
        for col in -1..=1 {
            touches |= w[(row, col)] == Mark::Strong;
        }
    }
    if touches && w[(0, 0)] == Mark::Weak {
        Mark::Strong
    } else {
        w[(0, 0)]
    }
}

fn detect(image: &picture::Picture) -> support::Result<picture::Picture> {
    let grey = kernel!(|rgb: [u8; 3]| grey(rgb));
    let blur = kernel!(|w: Window2<f32>| blur(w));
    let sobel = kernel!(|w: Window2<f32>| sobel(w));
    let suppress = kernel!(|w: Window2<(f32, [i8; 2])>| suppress(w));
    let mut marks = (image.map(grey))
        .stencil((2, 2), Edge::Mirror, blur)
        .stencil((1, 1), Edge::Mirror, sobel)
        .stencil((1, 1), Edge::Clamp, suppress)
        .collect()?;

    let stage = image.map(grey).collect()?;
    let stage = stage.stencil((2, 2), Edge::Mirror, blur).collect()?;
    let stage = stage.stencil((1, 1), Edge::Mirror, sobel).collect()?;
    if marks != stage.stencil((1, 1), Edge::Clamp, suppress).collect()? {
        return Err("the fused chain differs from its stages".into());
    }
    support::say("The fused chain is equal to its stages, run one by one.");

    let spread = kernel!(|w: Window2<Mark>| spread(w));
    let changed = kernel!(|old: Mark, new: Mark| (old != new) as u64);
    let steps = marks.iterate_until(
        image.len(),
        |marks| marks.stencil((1, 1), Edge::Clamp, spread),
        |old, new| Ok(old.zip(new).map(changed).sum()? == 0),
    )?;
    support::say(format_args!(
        "Hysteresis took {} steps.",
        steps.unwrap_or(image.len())
    ));
    let ink = kernel!(|mark: Mark| [if mark == Mark::Strong { 0 } else { 255_u8 }; 3]);
    Ok(marks.map(ink).collect()?)
}

/// Rings that fade to the right, so that only hysteresis finds their far sides.
fn scene() -> skel::Result<picture::Picture> {
    let rings = kernel!(|row: usize, col: usize| {
        let ring = ((row as f32 - 100.0).hypot(col as f32 - 110.0) / 22.0) as u32;
        [(90.0 + (ring % 2) as f32 * (60.0 - 0.2 * col as f32)) as u8; 3]
    });
    generate((200, 280), rings).collect()
}

fn run() -> support::Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if arguments.len() > 2 || arguments.iter().any(|word| word.starts_with('-')) {
        return Err("usage: edges [IMAGE [FILE]]".into());
    }
    let output = arguments.get(1).map_or("edges.png", String::as_str);
    let image = match arguments.first() {
        Some(input) if picture::is_same_file(input, output) => {
            return Err(
                format!("writing {output} would replace the image; name another file").into(),
            );
        }
        Some(input) => picture::load(input)?,
        None => scene()?,
    };
    picture::save(&detect(&image)?, output)
}

fn main() -> ExitCode {
    support::report("edges", run())
}
