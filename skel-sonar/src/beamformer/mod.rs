//! A broadband beamformer: the level at each bearing over time, and the sources in it.

mod aperture;
mod background;
mod bursts;
mod clipping;
mod covariances;
mod descent;
mod detector;
mod evidence;
mod history;
mod listener;
mod look;
mod mixture;
mod plan;
mod resolver;
mod screen;
mod spectra;
mod steering;
mod tracks;
mod transients;
mod trial;
mod wavefront;

use std::ops::Range;

use skel::prelude::*;

pub use self::aperture::Line;
use self::detector::{Detector, MOST_SOURCES, TONE_BINS};
use self::listener::Listener;
pub use self::look::{Bearing, Look, Transient, level};
use self::plan::FRAMES;
pub use self::plan::{Plan, Signals};
use self::screen::Screen;
pub use self::screen::{Fault, Finding};
use self::spectra::Spectra;
use self::steering::Steering;
pub use self::tracks::{Sources, Track, Tracks, turn};
use self::transients::Transients;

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
    screen: Screen,
    detector: Detector,
    transients: Transients,
    listener: Option<Listener>,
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
            screen: Screen::new(plan),
            detector: Detector::new(plan),
            transients: Transients::new(plan),
            listener: None,
        })
    }

    /// Also forms the beam on `bearing` as a sound. Call it before the first look.
    pub fn listen(&mut self, bearing: f64) {
        self.listener = Some(Listener::new(&self.plan, bearing));
    }

    /// The samples of that sound that have become ready since the last call.
    pub fn heard(&mut self) -> Vec<f32> {
        (self.listener.as_mut())
            .map(|listener| std::mem::take(&mut listener.heard))
            .unwrap_or_default()
    }

    /// Takes from the front of `values`, in which the channels of a sample are side by side,
    /// until a look is complete or none are left.
    pub fn next_look(&mut self, values: &mut &[f32]) -> skel::Result<Option<Look>> {
        if self.looks_done == self.plan.looks() {
            // Less than half a frame is left over, which only the listener needs.
            if let Some(listener) = &mut self.listener {
                listener.push(std::mem::take(values));
                listener.advance(&self.screen.weights)?;
            }
            return Ok(None);
        }
        let frames = self.plan.frames_of(self.looks_done);
        let (hop, channels) = (self.plan.hop(), self.samples.cols());
        // A recording that is shorter than a frame is followed by silence.
        let needed = ((frames.len() + 1) * hop).min(self.plan.samples) * channels;
        let (taken, rest) = values.split_at(values.len().min(needed - self.held));
        self.samples.as_mut_slice()?[self.held..][..taken.len()].copy_from_slice(taken);
        (*values, self.held) = (rest, self.held + taken.len());
        if let Some(listener) = &mut self.listener {
            listener.push(taken);
        }
        if self.held < needed {
            return Ok(None);
        }

        self.spectra.measure(&self.samples, frames.len())?;
        let findings = self.screen.judge(
            &self.samples.as_slice()?[..needed],
            &self.spectra.channel_powers,
        )?;
        self.spectra.weigh(&self.screen)?;
        self.steering
            .powers(&self.spectra, self.plan.bins.start, &mut self.powers)?;
        let middle = (frames.start * hop) as f64 + 0.5 * (needed / channels) as f64;
        let mut look = Look {
            time: middle / self.plan.sample_rate,
            powers: self.powers.sum_cols().collect()?.into_vec()?,
            findings,
            ..Look::default()
        };
        if self.plan.blindness.is_none() {
            look.bearings = self.sources(frames.len())?;
            look.transients = self.transients.add(
                &self.plan,
                self.looks_done,
                &self.screen,
                &mut self.spectra,
                &self.steering,
            )?;
        }
        if let Some(listener) = &mut self.listener {
            listener.advance(&self.screen.weights)?;
        }

        // The last half frame is the first of the next look.
        let kept = (hop * channels).min(needed);
        (self.samples.as_mut_slice()?).copy_within(needed - kept..needed, 0);
        (self.held, self.looks_done) = (kept, self.looks_done + 1);
        Ok(Some(look))
    }

    fn sources(&mut self, frames: usize) -> skel::Result<Vec<Bearing>> {
        let Self {
            plan,
            spectra,
            screen,
            detector,
            ..
        } = self;
        // Each bearing, and how far from it a peak is only what was left of the same source.
        let mut found: Vec<(Bearing, f64)> = Vec::new();
        let mut resolved: Vec<Range<usize>> = Vec::new();
        detector.start(plan, &self.powers, &spectra.powers)?;
        for _ in 0..MOST_SOURCES {
            let Some((beam, span)) = detector.strongest(frames)? else {
                break;
            };
            let bins = plan.bins.start + span.first..plan.bins.start + span.end;
            let mut several = None;
            if span.bins > TONE_BINS
                && !resolved
                    .iter()
                    .any(|done| done.contains(&bins.start.midpoint(bins.end)))
            {
                // Other sources may be strongest in the bins beside these.
                let rows = span.first.saturating_sub(bins.len())
                    ..plan.bins.len().min(span.end + bins.len());
                let wider = plan.bins.start + rows.start..plan.bins.start + rows.end;
                several = resolver::resolve(plan, spectra, &screen.usage, wider.clone(), frames)?;
                resolved.push(wider);
                if several.as_ref().is_some_and(|several| several.is_diffuse) {
                    detector.close(rows)?;
                }
            }
            let (sources, reach) = match several {
                Some(several) => (several.sources, several.reach.max(plan.bearing(1.0))),
                None => (
                    vec![detector.focus(plan, spectra, plan.bearing(beam), span)?],
                    plan.bearing(1.0),
                ),
            };

            let line = plan.line_of(&screen.usage.channels(&bins));
            for source in sources {
                detector.remove(plan, &self.steering, &screen.weights, source)?;
                let bearing = Bearing::new(source.bearing(), line);
                let is_apart = |(other, other_reach): &(Bearing, f64)| {
                    turn(other.degrees, bearing.degrees).abs() > reach.max(*other_reach)
                };
                if found.iter().all(is_apart) {
                    found.push((bearing, reach));
                }
            }
        }
        Ok(found.into_iter().map(|(bearing, _)| bearing).collect())
    }
}
