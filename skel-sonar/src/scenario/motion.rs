//! Positions and velocities, and the `[platform]` table.

use super::document::Value;
use crate::error::Result;
use crate::geometry::{FARTHEST, Motion, Vec3};

/// Nearer to the speed of sound, the delay's quadratic is ill-conditioned.
const HIGHEST_MACH: f64 = 0.99;

pub fn vector(value: &Value) -> Result<Vec3> {
    let parts = value.list(3..=3, "numbers (x, y, z)")?;
    let part = |axis: usize| parts[axis].number(-FARTHEST..=FARTHEST);
    Ok(Vec3::new(part(0)?, part(1)?, part(2)?))
}

/// A velocity that is zero unless it is given.
pub fn velocity(value: &Value, sound_speed: f64) -> Result<Vec3> {
    let velocity = value.optional(vector)?.unwrap_or_default();
    let (speed, fastest) = (velocity.length(), HIGHEST_MACH * sound_speed);
    if speed > fastest {
        return Err(value.error(format_args!(
            "the speed must be at most {fastest:.1} m/s, {HIGHEST_MACH} of the speed of sound, \
             not {speed:.1}"
        )));
    }
    Ok(velocity)
}

/// The platform's motion, and its heading in degrees.
pub fn platform(value: &Value, sound_speed: f64) -> Result<(Motion, f64)> {
    let table = value.table_or_empty(&["position", "velocity", "heading"])?;
    let motion = Motion {
        position: table.get("position").optional(vector)?.unwrap_or_default(),
        velocity: velocity(&table.get("velocity"), sound_speed)?,
    };
    Ok((motion, table.get("heading").number_or(0.0, 0.0..=360.0)?))
}
