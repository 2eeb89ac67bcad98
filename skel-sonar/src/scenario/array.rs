//! The `[array]` table. Its axes are x forward, y starboard, z down.

use std::f64::consts::TAU;

use super::document::Value;
use super::motion::vector;
use crate::array_file::{self, MOST_HYDROPHONES};
use crate::error::Result;
use crate::geometry::Vec3;
use crate::wav;

const FORMS: [&str; 4] = ["circle", "line", "positions", "file"];
const SHORTEST: f64 = 1e-6;
const LONGEST: f64 = 1e5;

pub fn read(value: &Value, sample_rate: u32) -> Result<Vec<Vec3>> {
    let table = value.table_or_empty(&FORMS)?;
    let forms = FORMS.map(|form| table.get(form));
    let [circle, line, positions, file] = &forms;
    let most = MOST_HYDROPHONES.min(wav::most_channels(sample_rate));
    match forms.each_ref().map(Value::is_given) {
        [true, false, false, false] => regular(circle, "radius", most, on_circle),
        [false, true, false, false] => regular(line, "spacing", most, on_line),
        [false, false, true, false] => (positions.list(1..=most, "positions")?.iter())
            .map(vector)
            .collect(),
        [false, false, false, true] => {
            array_file::read(&file.path()?, most).map_err(|error| file.error(error))
        }
        _ => Err(value.error("must have exactly one of circle, line, positions and file")),
    }
}

/// An array given by a count and one length, which scales what `place` gives.
fn regular(
    value: &Value,
    length: &str,
    most: usize,
    place: fn(f64, f64) -> Vec3,
) -> Result<Vec<Vec3>> {
    let table = value.table(&["count", length])?;
    let count = table.get("count").whole(1..=most as u64)?;
    let length = table.get(length).number(SHORTEST..=LONGEST)?;
    let places = (0..count).map(|index| place(index as f64, count as f64) * length);
    Ok(places.collect())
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
