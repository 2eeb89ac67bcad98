//! The spectra of the last three looks, as one run of frames.

use std::collections::VecDeque;
use std::ops::Range;

use num_complex::Complex32;
use skel::prelude::*;

use super::background::FLOOR;
use super::bursts::{Series, WINDOW, median};
use super::plan::{FRAMES, Plan};
use super::screen::{Screen, Usage};
use super::spectra::{Spectra, scaled};

const LOOKS: usize = WINDOW / FRAMES;

pub struct History {
    /// The frames of each look that is held, oldest first, and the channels that it used.
    pub looks: VecDeque<(Range<usize>, Usage)>,
    /// For each of the plan's bins, a channel's power in each frame over its median.
    pub series: Vector<Series>,
    pub medians: Vector<f32>,
    /// The looks take turns in three blocks of rows, which are the plan's bins.
    values: Matrix<[Complex32; FRAMES]>,
    powers: Vector<[f32; FRAMES]>,
    /// For each frame that is held, the first row of its look and its place in the look.
    places: Vec<(usize, usize)>,
    bins: Range<usize>,
    added: usize,
}

impl History {
    pub fn new(plan: &Plan) -> Self {
        let bins = plan.bins.len();
        Self {
            looks: VecDeque::new(),
            series: Vector::filled(bins, [0.0; WINDOW]),
            medians: Vector::filled(bins, 0.0),
            values: Matrix::filled((LOOKS * bins, plan.channels()), [Complex32::ZERO; FRAMES]),
            powers: Vector::filled(LOOKS * bins, [0.0; FRAMES]),
            places: Vec::new(),
            bins: plan.bins.clone(),
            added: 0,
        }
    }

    /// The frames that are held, as the recording numbers them. Elsewhere they count from the first.
    pub fn frames(&self) -> Range<usize> {
        let first = self.looks.front().map_or(0, |(frames, _)| frames.start);
        first..first + self.places.len()
    }

    pub fn add(
        &mut self,
        spectra: &Spectra,
        screen: &Screen,
        frames: Range<usize>,
    ) -> skel::Result<()> {
        if self.looks.len() == LOOKS
            && let Some((oldest, _)) = self.looks.pop_front()
        {
            self.places.drain(..oldest.len());
        }
        let (first_bin, top) = (self.bins.start, self.added % LOOKS * self.bins.len());
        let (rows, count) = (top..top + self.bins.len(), frames.len() as f32);
        self.places
            .extend((0..frames.len()).map(|frame| (top, frame)));
        self.looks.push_back((frames, screen.usage.clone()));
        self.added += 1;

        // A look's spectra are scaled for their mean, and here each frame stands alone.
        let scale = count.sqrt();
        let restore = kernel!(|spectra: [Complex32; FRAMES]| scaled(spectra, scale));
        let look = spectra.values.slice((self.bins.clone(), ..)).map(restore);
        look.collect_into(&mut self.values.slice_mut((rows.clone(), ..)))?;

        let power = kernel!(|row: usize| {
            let (channels, mut sums, mut weight) = (
                spectra.values.row(first_bin + row),
                [0.0_f32; FRAMES],
                1e-30_f32,
            );
            for channel in 0..channels.len() {
                weight += screen.weights[(first_bin + row, channel)].powi(2);
                for frame in 0..FRAMES {
                    sums[frame] += channels[channel][frame].norm_sqr();
                }
            }
            for sum in sums.iter_mut() {
                *sum *= count / weight;
            }
            sums
        });
        generate(rows.len(), power).collect_into(&mut self.powers.slice_mut(rows))?;
        self.whiten()
    }

    /// Fills `rows` of the band in `spectra` as if `frames` were a look.
    pub fn gather(
        &self,
        frames: &[usize],
        rows: &Range<usize>,
        spectra: &mut Spectra,
    ) -> skel::Result<()> {
        let places: Vec<(usize, usize)> = frames.iter().map(|&frame| self.places[frame]).collect();
        let (values, first, scale) = (
            &self.values,
            rows.start,
            (frames.len() as f32).sqrt().recip(),
        );
        let fetch = kernel!(|row: usize, channel: usize| {
            let mut chosen = [Complex32::ZERO; FRAMES];
            for k in 0..places.len() {
                let (top, frame) = places[k];
                chosen[k] = values[(top + first + row, channel)][frame] * scale;
            }
            chosen
        });
        let bins = self.bins.start + rows.start..self.bins.start + rows.end;
        generate((rows.len(), values.cols()), fetch)
            .collect_into(&mut spectra.values.slice_mut((bins, ..)))
    }

    fn whiten(&mut self) -> skel::Result<()> {
        let Self {
            powers,
            places,
            series,
            medians,
            ..
        } = self;
        let loudest = kernel!(|frames: [f32; FRAMES]| {
            let mut most = 0.0_f32;
            for power in frames {
                most = most.max(power);
            }
            most
        });
        let floor = (FLOOR * powers.map(loudest).max()?.unwrap_or(0.0)).max(1e-30);
        let whiten = kernel!(|row: usize| {
            let mut series = [0.0_f32; WINDOW];
            for k in 0..places.len() {
                let (top, frame) = places[k];
                series[k] = powers[top + row][frame] + floor;
            }
            let usual = median(&series, places.len());
            for value in series.iter_mut() {
                *value /= usual;
            }
            (series, usual)
        });
        generate(series.len(), whiten).unzip_into((series, medians))
    }
}
