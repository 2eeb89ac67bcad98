//! Positions and velocities, and the `[platform]` table.

use super::document::Document;
use super::tables::{Platform, Vector};
use crate::error::Result;
use crate::geometry::{FARTHEST, Motion, Vec3};

/// Nearer to the speed of sound, the delay's quadratic is ill-conditioned.
const HIGHEST_MACH: f64 = 0.99;

pub fn vector(document: &Document, list: &Vector) -> Result<Vec3> {
    let parts = document.list(list, 3..=3, "numbers (x, y, z)")?;
    let part = |axis: usize| document.number(&parts[axis], -FARTHEST..=FARTHEST);
    Ok(Vec3::new(part(0)?, part(1)?, part(2)?))
}

/// What is not given is zero.
pub fn read(
    document: &Document,
    position: Option<&Vector>,
    velocity: Option<&Vector>,
    sound_speed: f64,
) -> Result<Motion> {
    let or_zero = |list: Option<_>| list.map_or(Ok(Vec3::default()), |list| vector(document, list));
    let motion = Motion {
        position: or_zero(position)?,
        velocity: or_zero(velocity)?,
    };
    let (speed, fastest) = (motion.velocity.length(), HIGHEST_MACH * sound_speed);
    match velocity {
        Some(list) if speed > fastest => Err(document.error(
            list.span(),
            format_args!(
                "the speed must be at most {fastest:.1} m/s, {HIGHEST_MACH} of the speed of sound, \
                 not {speed:.1}"
            ),
        )),
        _ => Ok(motion),
    }
}

/// The platform's motion, and its heading in degrees.
pub fn platform(document: &Document, table: &Platform, sound_speed: f64) -> Result<(Motion, f64)> {
    let motion = read(
        document,
        table.position.as_ref(),
        table.velocity.as_ref(),
        sound_speed,
    )?;
    let heading = (table.heading.as_ref()).map_or(Ok(0.0), |h| document.number(h, 0.0..=360.0))?;
    Ok((motion, heading))
}
