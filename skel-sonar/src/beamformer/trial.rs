//! Judges a burst by its beams.
//!
//! It is a transient if one beam is louder in its frames than both before and after them, and if
//! what it adds to the channels comes from that direction. Steady sources cancel in both tests.

use std::ops::Range;

use skel::prelude::*;

use super::detector::summit;
use super::evidence::{FRAME_INDEPENDENCE, degrees_of_freedom, ratio_score, score};
use super::history::History;
use super::look::{Bearing, Transient};
use super::plan::{FRAMES, Plan};
use super::spectra::Spectra;
use super::steering::Steering;
use super::wavefront::Wavefront;

/// Higher than for a steady source, as no second look confirms it.
const THRESHOLD: f32 = 7.0;
/// The variance of the window's power, in hops squared.
const WINDOW_VARIANCE: f64 = 0.08;

/// A burst, and the frames to compare it with.
pub struct Trial<'a> {
    pub plan: &'a Plan,
    pub history: &'a History,
    pub steering: &'a Steering,
    /// Its bins, counted from the first of the band.
    pub rows: Range<usize>,
    pub frames: Range<usize>,
    /// The frames before it, and those after, if there are enough.
    pub sides: Vec<Vec<usize>>,
}

impl Trial<'_> {
    /// It overwrites `spectra`.
    pub fn judge(&self, spectra: &mut Spectra) -> skel::Result<Option<Transient>> {
        let Self {
            plan,
            history,
            rows,
            ..
        } = self;
        let frames: Vec<usize> = self.frames.clone().take(FRAMES).collect();
        let during = self.beams(&frames, spectra)?;
        let sides = self
            .sides
            .iter()
            .map(|side| self.beams(side, spectra))
            .collect::<skel::Result<Vec<_>>>()?;
        let rise = |beam: usize| during[beam].0 - mean(sides.iter().map(|side| side[beam].0));
        let rises: Vec<f32> = (0..plan.beams).map(rise).collect();
        let beam = (0..plan.beams)
            .max_by(|&a, &b| rises[a].total_cmp(&rises[b]))
            .unwrap_or(0);

        let is_louder = sides.iter().zip(&self.sides).all(|(side, side_frames)| {
            let (sum, squares) = side[beam];
            let freedom = FRAME_INDEPENDENCE * degrees_of_freedom(sum * sum / squares);
            let shapes = [frames.len(), side_frames.len()].map(|frames| freedom * frames as f32);
            ratio_score(during[beam].0 / sum, shapes) > THRESHOLD
        });

        let series = &history.series.as_slice()?[rows.clone()];
        let power = |frame: usize| series.iter().map(|series| series[frame]).sum::<f32>();
        let power_of = |frames: &Vec<usize>| mean(frames.iter().map(|&frame| power(frame)));
        let (loud, quiet) = (power_of(&frames), mean(self.sides.iter().map(power_of)));
        let held = history.frames().start;
        let look = history
            .looks
            .iter()
            .find(|(look, _)| look.contains(&(held + frames[frames.len() / 2])));
        let bins = plan.bins.start + rows.start..plan.bins.start + rows.end;
        let channels = look
            .map(|(_, usage)| usage.channels(&bins))
            .unwrap_or_default();

        // A beam holds all of a level plane wave, and one part in `n` of what has no direction.
        // It may hold little of a steep source, which then needs more bins to show.
        let (n, width) = (channels.len() as f32, rows.len() as f32);
        let is_coherent = rises[beam] > (0.5 + 0.5 / n) * (loud - quiet);
        let excess = (rises[beam] - mean(rises.iter().copied())) * n * width / loud;
        let has_direction = is_coherent || score(excess, width, frames.len() as f32) > THRESHOLD;
        if !is_louder || !has_direction || channels.len() < 2 {
            return Ok(None);
        }

        let lobe = rises.iter().filter(|&&rise| rise > 0.5 * rises[beam]);
        let degrees = plan.bearing(summit(&rises, beam));
        let loudest = self
            .frames
            .clone()
            .max_by(|&a, &b| power(a).total_cmp(&power(b)))
            .unwrap_or(0);
        let around =
            self.frames.start.saturating_sub(1)..history.frames().len().min(self.frames.end + 1);
        let excesses: Vec<(f64, f64)> = around
            .map(|frame| {
                (
                    (held + frame + 1) as f64,
                    f64::from((power(frame) - quiet).max(0.0)),
                )
            })
            .collect();
        let (middle, length) = extent(&excesses);
        let seconds =
            |hops: f64| (hops * plan.hop() as f64 / plan.sample_rate).clamp(0.0, plan.duration());
        Ok(Some(Transient {
            bearing: Bearing::new(degrees, plan.line_of(&channels)),
            spread: plan.bearing(0.5 * lobe.count() as f64),
            start: seconds(middle - 0.5 * length),
            end: seconds(middle + 0.5 * length),
            power: self.power(loudest, degrees, spectra)?,
        }))
    }

    /// For each beam, the sum over the rows of its power in `frames` over the median, and that of the squares.
    fn beams(&self, frames: &[usize], spectra: &mut Spectra) -> skel::Result<Vec<(f32, f32)>> {
        let (first, medians) = (self.rows.start, &self.history.medians);
        let mut powers = Matrix::filled((self.rows.len(), self.plan.beams), 0.0);
        self.history.gather(frames, &self.rows, spectra)?;
        self.steering
            .powers(spectra, self.plan.bins.start + first, &mut powers)?;
        // In digital silence a beam holds nothing at all.
        let least = 0.01 / self.plan.channels() as f32;
        let add = kernel!(|beam: usize| {
            let (mut sum, mut squares) = (0.0_f32, 0.0_f32);
            for row in 0..powers.rows() {
                let power = least + powers[(row, beam)] / medians[first + row];
                sum += power;
                squares += power * power;
            }
            (sum, squares)
        });
        generate(powers.cols(), add).collect_vec()
    }

    /// Of one beam in one frame, over the whole band.
    fn power(&self, frame: usize, bearing: f64, spectra: &mut Spectra) -> skel::Result<f64> {
        let bins = &self.plan.bins;
        let mut powers = Matrix::filled((bins.len(), 1), 0.0);
        self.history.gather(&[frame], &(0..bins.len()), spectra)?;
        Steering::new(self.plan, &[Wavefront::level(bearing)])?.powers(
            spectra,
            bins.start,
            &mut powers,
        )?;
        Ok(powers.sum()?.into())
    }
}

/// The middle and length of a steady sound whose power has the same mean time and variance as
/// these times and powers.
fn extent(powers: &[(f64, f64)]) -> (f64, f64) {
    let total = powers
        .iter()
        .map(|(_, power)| power)
        .sum::<f64>()
        .max(f64::MIN_POSITIVE);
    let middle = powers.iter().map(|(time, power)| time * power).sum::<f64>() / total;
    let variance = powers
        .iter()
        .map(|(time, power)| (time - middle).powi(2) * power)
        .sum::<f64>()
        / total;
    (
        middle,
        (12.0 * (variance - WINDOW_VARIANCE).max(0.0)).sqrt(),
    )
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}
