//! An array as seen from above, which is all that horizontal beams depend on.

use crate::geometry::{self, Vec3};

pub struct Aperture {
    /// From the array's centre.
    pub places: Vec<Vec3>,
    /// The bearing along which it is longest, from 0° up to 180°.
    axis: f64,
    /// The diameter of a circle about the centre that holds it.
    pub length: f64,
    /// The farthest that a hydrophone lies from the axis.
    off_axis: f64,
}

impl Aperture {
    pub fn new(array: &[Vec3]) -> Self {
        let centre = geometry::bounds(array).0;
        let places: Vec<Vec3> = array.iter().map(|&h| h - centre).collect();
        let sum = |term: fn(&Vec3) -> f64| places.iter().map(term).sum::<f64>();
        let axis = 0.5 * sum(|h| 2.0 * h.x * h.y).atan2(sum(|h| h.x * h.x - h.y * h.y));
        let (sin, cos) = axis.sin_cos();
        Self {
            // Rounding keeps a line along the keel at 0°, where the least error would give 180°.
            axis: ((axis.to_degrees() * 100.0).round() / 100.0).rem_euclid(180.0),
            length: 2.0 * places.iter().map(|h| h.x.hypot(h.y)).fold(0.0, f64::max),
            off_axis: (places.iter().map(|h| (h.y * cos - h.x * sin).abs())).fold(0.0, f64::max),
            places,
        }
    }

    /// The array as a line, if sound of `wavelength` cannot tell it from one.
    pub fn as_line(&self, wavelength: f64) -> Option<Line> {
        let is_straight = self.off_axis <= (0.02 * self.length).min(0.25 * wavelength);
        is_straight.then_some(Line { axis: self.axis })
    }
}

/// A line array hears a bearing and its mirror image alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    axis: f64,
}

impl Line {
    pub fn mirror(self, bearing: f64) -> f64 {
        (2.0 * self.axis - bearing).rem_euclid(360.0)
    }

    /// Of a bearing and its image, the one to the right of the axis.
    pub fn fold(self, bearing: f64) -> f64 {
        let is_right = (bearing - self.axis).rem_euclid(360.0) <= 180.0;
        if is_right {
            bearing
        } else {
            self.mirror(bearing)
        }
    }

    pub fn is_along_the_keel(self) -> bool {
        self.axis.min(180.0 - self.axis) < 1.0
    }
}
