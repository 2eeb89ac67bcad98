//! A broadband beamformer: the level at each bearing over time, and the sources in it.

mod aperture;
mod background;
mod detector;
mod evidence;
mod look;
mod plan;
mod spectra;
mod steering;
mod tracks;
mod wavefront;

use skel::prelude::*;

pub use self::aperture::Line;
use self::detector::{Detector, MOST_SOURCES};
pub use self::look::{Look, level};
use self::plan::FRAMES;
pub use self::plan::{Plan, Signals};
use self::spectra::Spectra;
use self::steering::Steering;
pub use self::tracks::{Track, Tracks, turn};

/// Takes samples in pieces of any size, and holds those of one look.
pub struct Beamformer {
    plan: Plan,
    /// A row is a sample, from the start of the next look.
    samples: Matrix<f32>,
    /// How many of its values are there.
    held: usize,
    looks_done: usize,
    spectra: Spectra,
    steering: Steering,
    /// A row is one of the plan's bins, and a column a beam.
    powers: Matrix<f32>,
    detector: Detector,
}

impl Beamformer {
    pub fn new(plan: &Plan) -> skel::Result<Self> {
        Ok(Self {
            plan: plan.clone(),
            samples: Matrix::filled(((FRAMES + 1) * plan.hop(), plan.channels()), 0.0),
            held: 0,
            looks_done: 0,
            spectra: Spectra::new(plan),
            steering: Steering::all_round(plan)?,
            powers: Matrix::filled((plan.bins.len(), plan.beams), 0.0),
            detector: Detector::new(plan),
        })
    }

    /// Takes from the front of `values`, in which the channels of a sample are side by side,
    /// until a look is complete or none are left.
    pub fn next_look(&mut self, values: &mut &[f32]) -> skel::Result<Option<Look>> {
        if self.looks_done == self.plan.looks() {
            return Ok(None);
        }
        let frames = self.plan.frames_of(self.looks_done);
        let (hop, channels) = (self.plan.hop(), self.samples.cols());
        // A recording that is shorter than a frame is followed by silence.
        let needed = ((frames.len() + 1) * hop).min(self.plan.samples) * channels;
        let (taken, rest) = values.split_at(values.len().min(needed - self.held));
        self.samples.as_mut_slice()?[self.held..][..taken.len()].copy_from_slice(taken);
        (*values, self.held) = (rest, self.held + taken.len());
        if self.held < needed {
            return Ok(None);
        }

        self.spectra.measure(&self.samples, frames.len())?;
        self.steering.powers(&self.spectra, &mut self.powers)?;
        let middle = (frames.start * hop) as f64 + 0.5 * (needed / channels) as f64;
        let look = Look {
            time: middle / self.plan.sample_rate,
            powers: self.powers.sum_cols().collect()?.into_vec()?,
            bearings: self.sources(frames.len())?,
        };

        // The last half frame is the first of the next look.
        let kept = (hop * channels).min(needed);
        (self.samples.as_mut_slice()?).copy_within(needed - kept..needed, 0);
        (self.held, self.looks_done) = (kept, self.looks_done + 1);
        Ok(Some(look))
    }

    fn sources(&mut self, frames: usize) -> skel::Result<Vec<f64>> {
        let Self { plan, detector, .. } = self;
        let mut bearings = Vec::new();
        if plan.blindness.is_some() {
            return Ok(bearings);
        }
        detector.start(plan, &self.powers, &self.spectra.powers)?;
        for _ in 0..MOST_SOURCES {
            let Some((beam, span)) = detector.strongest(frames)? else {
                break;
            };
            let bearing = plan.bearing(beam);
            let source = detector.focus(plan, &self.spectra, bearing, span)?;
            detector.remove(plan, &self.steering, source)?;
            let bearing = plan.line.map_or(bearing, |line| line.fold(bearing));
            // A peak in the next beam is what was left of the same source.
            if (bearings.iter()).all(|&other| turn(other, bearing).abs() > plan.bearing(1.0)) {
                bearings.push(bearing);
            }
        }
        Ok(bearings)
    }
}
