//! Finds the sources in one look, strongest first.
//!
//! A peak may be only a stronger source's sidelobe. So when a source is found, the pattern
//! that it gives in every bin is taken off before the next is sought, as CLEAN does in
//! radio astronomy.

use skel::prelude::*;

use super::background;
use super::evidence::{Cell, Span, THRESHOLD, score};
use super::plan::Plan;
use super::spectra::Spectra;
use super::steering::Steering;
use super::wavefront::Wavefront;

pub const MOST_SOURCES: usize = 16;
/// As a share of the best trial's power.
const GOOD_ENOUGH: f32 = 0.995;
/// Where the main lobe fills the horizon, an excess says little about a source's strength.
const LEAST_CONTRAST: f32 = 0.03;

/// In the matrices, a row is one of the plan's bins and a column a beam.
pub struct Detector {
    cells: Matrix<Cell>,
    pattern: Matrix<f32>,
    backgrounds: Vector<f32>,
    spans: Vector<Span>,
    /// But here a row is a span.
    scores: Matrix<f32>,
}

impl Detector {
    pub fn new(plan: &Plan) -> Self {
        let bins = plan.bins.len();
        let spans = Span::all(bins);
        Self {
            cells: Matrix::filled(
                (bins, plan.beams),
                Cell {
                    excess: 0.0,
                    doubt: 0.0,
                    lobes: 0.0,
                },
            ),
            pattern: Matrix::filled((bins, plan.beams), 0.0),
            backgrounds: Vector::filled(bins, 0.0),
            scores: Matrix::filled((spans.len(), plan.beams), 0.0),
            spans: Vector::from(spans),
        }
    }

    /// Starts on a look, given the power of its beams and of one channel in every bin.
    pub fn start(
        &mut self,
        plan: &Plan,
        beams: &Matrix<f32>,
        channel: &Vector<f32>,
    ) -> skel::Result<()> {
        let Self {
            cells, backgrounds, ..
        } = self;
        background::measure(plan, channel, backgrounds)?;
        let means = row_means(beams)?;
        let whiten = kernel!(|row: usize, beam: usize| Cell {
            excess: (beams[(row, beam)] - means[row]) / backgrounds[row],
            doubt: 0.0,
            lobes: 0.0,
        });
        generate(cells.shape(), whiten).collect_into(cells)
    }

    /// The strongest source that is left: its beam, with a fraction, and the bins that show it
    /// best. The look has `frames`.
    pub fn strongest(&mut self, frames: usize) -> skel::Result<Option<(f64, Span)>> {
        let Self {
            cells,
            spans,
            scores,
            ..
        } = self;
        let (beams, frames) = (cells.cols(), frames as f32);
        let judge = kernel!(|index: usize, beam: usize| {
            let (span, mut sum) = (spans[index], 0.0);
            for row in span.first..span.end {
                sum += cells[(row, beam)].evidence();
            }
            score(sum, span.bins, frames)
        });
        generate(scores.shape(), judge).collect_into(scores)?;

        let scores = scores.as_slice()?;
        let peak = scores.iter().copied().fold(THRESHOLD, f32::max);
        let Some(index) = scores.iter().position(|&score| score == peak) else {
            return Ok(None);
        };
        // The top of the parabola through the peak and its neighbours.
        let (row, beam) = (&scores[index - index % beams..], index % beams);
        let (before, after) = (row[(beam + beams - 1) % beams], row[(beam + 1) % beams]);
        let bend = 2.0 * peak - before - after;
        let offset = if bend > 0.0 {
            0.5 * (after - before) / bend
        } else {
            0.0
        };
        Ok(Some((
            beam as f64 + f64::from(offset),
            spans[index / beams],
        )))
    }

    /// The elevation and range at which a source on `bearing` is strongest over `span`. A steep
    /// or near source has other sidelobes than a level and far one.
    pub fn focus(
        &self,
        plan: &Plan,
        spectra: &Spectra,
        bearing: f64,
        span: Span,
    ) -> skel::Result<Wavefront> {
        let best = |trials: Vec<Wavefront>| -> skel::Result<_> {
            let mut powers = Matrix::filled((span.end - span.first, trials.len()), 0.0);
            Steering::new(plan, &trials, plan.bins.start + span.first)?
                .powers(spectra, &mut powers)?;
            let whiten = kernel!(|(row, _trial): (usize, usize), power: f32| {
                power / self.backgrounds[span.first + row]
            });
            let sums = powers
                .enumerate()
                .map(whiten)
                .sum_cols()
                .collect()?
                .into_vec()?;
            // Of trials that are as good as one another, the first is the plainest.
            let enough = GOOD_ENOUGH * sums.iter().copied().fold(0.0, f32::max);
            Ok(trials[sums.iter().position(|&sum| sum >= enough).unwrap_or(0)])
        };
        best(best(Wavefront::level(bearing).tilted())?.curved(plan.length))
    }

    /// Takes off a source, whose strength in each bin is fitted to the peaks of its pattern.
    pub fn remove(
        &mut self,
        plan: &Plan,
        steering: &Steering,
        source: Wavefront,
    ) -> skel::Result<()> {
        let Self { cells, pattern, .. } = self;
        steering.pattern(plan, source, pattern)?;
        let means = row_means(pattern)?;
        let strength = kernel!(|row: usize| {
            let (mut found, mut expected) = (0.0_f32, 0.0_f32);
            for beam in 0..pattern.cols() {
                let peak = (pattern[(row, beam)] - means[row]).max(0.0);
                found += peak * peak * cells[(row, beam)].excess;
                expected += peak * peak * peak.max(LEAST_CONTRAST);
            }
            if found > 0.0 && expected > 0.0 {
                found / expected
            } else {
                0.0
            }
        });
        let strengths = generate(cells.rows(), strength).collect()?;

        let beams = plan.beams;
        let subtract = kernel!(|cell: Cell, ((row, beam), own): ((usize, usize), f32)| {
            let (response, strength) = (pattern.row(row), strengths[row]);
            let before = response[if beam == 0 { beams - 1 } else { beam - 1 }];
            let after = response[if beam + 1 == beams { 0 } else { beam + 1 }];
            let near = own.max(before).max(after);
            // Most in the main lobe, and some even in a null.
            let lobe = 0.01 + near + 4.0 * near * near;
            // This source raised the mean, which made the earlier ones seem weaker than they are.
            let hidden = means[row] * cell.lobes;
            Cell {
                excess: cell.excess - strength * (own - means[row]),
                doubt: cell.doubt + strength * (lobe + hidden),
                lobes: cell.lobes + lobe,
            }
        });
        cells.update_with(pattern.enumerate(), subtract)
    }
}

fn row_means(matrix: &Matrix<f32>) -> skel::Result<Vector<f32>> {
    let count = matrix.cols() as f32;
    matrix
        .sum_rows()
        .map(kernel!(|sum: f32| sum / count))
        .collect()
}
