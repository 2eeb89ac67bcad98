//! The `[array]` table. Its axes are x forward, y starboard, z down.

use std::f64::consts::TAU;

use toml::Spanned;

use super::document::Document;
use super::motion::vector;
use super::tables::{Array, Number};
use crate::array_file::{self, MOST_HYDROPHONES};
use crate::audio::wav;
use crate::error::Result;
use crate::geometry::Vec3;
use crate::inputs::Inputs;

const SHORTEST: f64 = 1e-6;
const LONGEST: f64 = 1e5;

pub fn read(
    document: &Document,
    table: &Spanned<Array>,
    sample_rate: u32,
    inputs: &mut Inputs,
) -> Result<Vec<Vec3>> {
    let most = MOST_HYDROPHONES.min(wav::most_channels(sample_rate));
    // The length scales what `place` gives.
    let regular = |count: &Number, length: &Number, place: fn(f64, f64) -> Vec3| {
        let count = document.whole(count, 1..=most as u64)?;
        let length = document.number(length, SHORTEST..=LONGEST)?;
        let places = (0..count).map(|index| place(index as f64, count as f64) * length);
        Ok(places.collect())
    };
    let array = table.get_ref();
    match (&array.circle, &array.line, &array.positions, &array.file) {
        (Some(circle), None, None, None) => regular(&circle.count, &circle.radius, on_circle),
        (None, Some(line), None, None) => regular(&line.count, &line.spacing, on_line),
        (None, None, Some(positions), None) => {
            (document.list(positions, 1..=most, "positions")?.iter())
                .map(|position| vector(document, position))
                .collect()
        }
        (None, None, None, Some(file)) => array_file::read(&document.path(file)?, most, inputs)
            .map(|array| array.positions)
            .map_err(|error| document.error(file.span(), error)),
        _ => Err(document.error(
            table.span(),
            "must have exactly one of circle, line, positions and file",
        )),
    }
}

/// First at the bow, then clockwise.
fn on_circle(index: f64, count: f64) -> Vec3 {
    let (sin, cos) = (TAU * index / count).sin_cos();
    Vec3::new(cos, sin, 0.0)
}

/// Centred, first astern.
fn on_line(index: f64, count: f64) -> Vec3 {
    Vec3::new(index - 0.5 * (count - 1.0), 0.0, 0.0)
}
