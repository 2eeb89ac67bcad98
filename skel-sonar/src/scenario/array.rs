//! The `[array]` table. Its axes are x forward, y starboard, z down.

use std::f64::consts::TAU;

use super::document::Value;
use super::motion::vector;
use crate::error::Result;
use crate::geometry::Vec3;
use crate::wav;

const FORMS: [&str; 4] = ["circle", "line", "positions", "file"];
const MOST_HYDROPHONES: usize = 4096;
const SHORTEST: f64 = 1e-6;
const LONGEST: f64 = 1e5;

/// The hydrophones' offsets, turned from the array's axes to the world's.
pub fn read(value: &Value, heading: f64, sample_rate: u32) -> Result<Vec<Vec3>> {
    let table = value.table_or_empty(&FORMS)?;
    let [circle, line, positions, file] = FORMS.map(|form| table.get(form));
    if file.is_given() {
        return Err(file.error("not supported yet; use circle, line or positions"));
    }
    let most = MOST_HYDROPHONES.min(wav::most_channels(sample_rate));
    let hydrophones = match (circle.is_given(), line.is_given(), positions.is_given()) {
        (true, false, false) => regular(&circle, "radius", most, on_circle)?,
        (false, true, false) => regular(&line, "spacing", most, on_line)?,
        (false, false, true) => (positions.list(1..=most, "positions")?.iter())
            .map(vector)
            .collect::<Result<_>>()?,
        _ => return Err(value.error("must have exactly one of circle, line and positions")),
    };

    let (sin, cos) = heading.to_radians().sin_cos();
    let turn = |h: &Vec3| Vec3::new(h.x * cos - h.y * sin, h.x * sin + h.y * cos, h.z);
    Ok(hydrophones.iter().map(turn).collect())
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
