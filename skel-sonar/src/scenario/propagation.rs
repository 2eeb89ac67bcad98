//! The `[propagation]` table: the paths that sound takes, and what it loses on them.

use std::f64::consts::LN_10;

use serde::Deserialize;

use super::{Scenario, Source};
use crate::geometry::Motion;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Propagation {
    pub absorption: bool,
    pub surface_reflection: bool,
}

/// One path from a source to the array: the direct one, or that from its mirror image.
pub struct Ray<'a> {
    pub source: &'a Source,
    /// The source's place in the scenario.
    pub index: usize,
    pub motion: Motion,
    /// −1 for the image.
    pub sign: f64,
}

impl Propagation {
    /// Where a source is heard from, and with what sign.
    pub(super) fn paths(self, source: Motion) -> impl Iterator<Item = (Motion, f64)> {
        let image = self.surface_reflection.then(|| (source.image(), -1.0));
        [(source, 1.0)].into_iter().chain(image)
    }

    /// Thorp's absorption at `frequency` hertz, in nepers a metre.
    pub fn absorption_at(self, frequency: f64) -> f32 {
        if !self.absorption {
            return 0.0;
        }
        let f2 = (frequency / 1000.0).powi(2);
        let per_km = 0.11 * f2 / (1.0 + f2) + 44.0 * f2 / (4100.0 + f2) + 2.75e-4 * f2 + 0.003;
        (per_km / 1000.0 * LN_10 / 20.0) as f32
    }
}

impl Scenario {
    pub fn rays(&self) -> impl Iterator<Item = Ray<'_>> {
        self.sources.iter().enumerate().flat_map(|(index, source)| {
            (self.propagation.paths(source.motion)).map(move |(motion, sign)| Ray {
                source,
                index,
                motion,
                sign,
            })
        })
    }
}

/// An image source stands for the surface only where both ends are below it.
pub(super) fn keep_under_water(
    what: &str,
    motion: Motion,
    scenario: &Scenario,
) -> Result<(), String> {
    for time in [0.0, scenario.duration()] {
        let depth = motion.position.z + motion.velocity.z * time;
        // What reaches the surface exactly may be rounded to just above it.
        if scenario.propagation.surface_reflection && depth < -1e-9 {
            return Err(format!(
                "with surface_reflection, {what} must stay under water (z at least 0), but has \
                 z = {depth:.3} at {time:.3} s"
            ));
        }
    }
    Ok(())
}

pub(super) fn keep_array_under_water(scenario: &Scenario) -> Result<(), String> {
    for (&offset, number) in scenario.hydrophones.iter().zip(1..) {
        let motion = Motion {
            position: scenario.platform.position + offset,
            ..scenario.platform
        };
        keep_under_water(&format!("hydrophone {number}"), motion, scenario)?;
    }
    Ok(())
}
