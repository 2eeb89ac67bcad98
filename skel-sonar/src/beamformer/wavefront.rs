//! The shape of a source's sound as it crosses the array.

use crate::geometry::Vec3;

/// In degrees: elevations are tried in these steps, up to this far above and below the level.
const ELEVATION_STEP: f64 = 1.5;
const STEEPEST: f64 = 72.0;
const CURVATURES: u32 = 48;

#[derive(Clone, Copy, Debug)]
pub struct Wavefront {
    bearing: f64,
    elevation: f64,
    /// One over the source's range.
    curvature: f64,
}

impl Wavefront {
    /// A plane wave that travels level, as the beams assume.
    pub fn level(bearing: f64) -> Self {
        Self {
            bearing,
            elevation: 0.0,
            curvature: 0.0,
        }
    }

    /// The bearing and the elevation in radians, and `length` over the range.
    pub fn parameters(self, length: f64) -> [f64; 3] {
        [
            self.bearing.to_radians(),
            self.elevation.to_radians(),
            self.curvature * length,
        ]
    }

    pub fn from_parameters([bearing, elevation, nearness]: [f64; 3], length: f64) -> Self {
        Self {
            bearing: bearing.to_degrees(),
            elevation: elevation.to_degrees(),
            curvature: nearness / length,
        }
    }

    /// From 0° up to 360°.
    pub fn bearing(self) -> f64 {
        let is_past_the_zenith = self.elevation.to_radians().cos() < 0.0;
        (self.bearing + if is_past_the_zenith { 180.0 } else { 0.0 }).rem_euclid(360.0)
    }

    pub fn raised(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }

    /// The same from each elevation, the most nearly level first.
    pub fn tilted(self) -> Vec<Self> {
        let steps = (1..=(STEEPEST / ELEVATION_STEP) as i32).flat_map(|step| [step, -step]);
        let tilt = |step| self.raised(f64::from(step) * ELEVATION_STEP);
        [0].into_iter().chain(steps).map(tilt).collect()
    }

    /// The same from each range down to `nearest`, the farthest first.
    pub fn curved(self, nearest: f64) -> Vec<Self> {
        let share = |step| (f64::from(step) / f64::from(CURVATURES - 1)).powi(2);
        (0..CURVATURES)
            .map(|step| Self {
                curvature: share(step) / nearest,
                ..self
            })
            .collect()
    }

    /// How many metres sooner it reaches each place than the array's centre.
    pub fn leads(self, places: &[Vec3]) -> impl Iterator<Item = f64> {
        let (up, level) = self.elevation.to_radians().sin_cos();
        let towards = Vec3::new(level, 0.0, -up).turned(self.bearing);
        // The difference of the two ranges, in a form that holds as they grow without bound.
        places.iter().map(move |&place| {
            let squares = 2.0 * towards.dot(place) - self.curvature * place.dot(place);
            squares / (1.0 + (towards - place * self.curvature).length())
        })
    }
}
