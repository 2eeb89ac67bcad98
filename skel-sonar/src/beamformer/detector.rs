//! Finds the sources in one look, strongest first.
//!
//! A peak may be only a stronger source's sidelobe. So when a source is found, the pattern
//! that it gives in every bin is taken off before the next is sought, as CLEAN does in
//! radio astronomy.

use std::ops::Range;

use skel::prelude::*;

use super::background;
use super::evidence::{Cell, Span, THRESHOLD, score};
use super::plan::Plan;
use super::spectra::Spectra;
use super::steering::Steering;
use super::wavefront::Wavefront;

pub const MOST_SOURCES: usize = 16;
/// A source that shows best in no more bins than this may be a tone.
pub const TONE_BINS: f32 = 4.0;
/// As a share of the best trial's power.
const GOOD_ENOUGH: f32 = 0.995;
/// Where the main lobe fills the horizon, an excess says little about a source's strength.
const LEAST_CONTRAST: f32 = 0.03;
const GRAIN: f32 = 1.0 / 65_536.0;

/// In the matrices, a row is one of the plan's bins and a column a beam.
pub struct Detector {
    cells: Matrix<Cell>,
    pattern: Matrix<f32>,
    backgrounds: Vector<f32>,
    spans: Vector<Span>,
    /// The evidence up to each bin, in units of [`GRAIN`]. In floats, a tone's would drown that of
    /// the spans beyond it.
    totals: Matrix<i64>,
    /// Whether each span is still searched.
    are_open: Vector<bool>,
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
            totals: Matrix::filled((bins, plan.beams), 0),
            backgrounds: Vector::filled(bins, 0.0),
            are_open: Vector::filled(spans.len(), true),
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
        self.are_open.as_mut_slice()?.fill(true);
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
            totals,
            are_open,
            ..
        } = self;
        let (beams, frames) = (cells.cols(), frames as f32);
        let evidence = cells.map(kernel!(
            |cell: Cell| (cell.evidence() * GRAIN.recip()) as i64
        ));
        let add = kernel!(|a: i64, b: i64| a.wrapping_add(b));
        evidence.scan_cols(0, add).collect_into(totals)?;
        let sum = kernel!(|index: usize, beam: usize| {
            let span = spans[index];
            let before = if span.first > 0 {
                totals[(span.first - 1, beam)]
            } else {
                0
            };
            totals[(span.end - 1, beam)].wrapping_sub(before) as f32 * GRAIN
        });
        let sums = generate((spans.len(), beams), sum);

        // In one span, the greatest sum has the best score.
        let judge = kernel!(|sum: f32, span: Span, is_open: bool| match is_open {
            true => score(sum, span.bins, frames),
            false => 0.0,
        });
        let peaks = zip((sums.max_rows(), &*spans, &*are_open))
            .map(judge)
            .collect_vec()?;
        let Some(index) = first_greatest(&peaks, THRESHOLD) else {
            return Ok(None);
        };
        let span = spans[index];
        let scores = sums
            .row(index)
            .map(kernel!(|sum: f32| score(sum, span.bins, frames)))
            .collect_vec()?;
        let beam = first_greatest(&scores, f32::MIN).unwrap_or(0);
        if span.bins > TONE_BINS {
            return Ok(Some((summit(&scores, beam), span)));
        }

        // A tone lies between bins, and each bin steers for its own frequency. Their errors
        // cancel if each counts by its power.
        let backgrounds = &self.backgrounds;
        let (first, end) = (span.first.saturating_sub(2), cells.rows().min(span.end + 2));
        let power = kernel!(|beam: usize| {
            let mut sum = 0.0;
            for row in first..end {
                sum += cells[(row, beam)].evidence() * backgrounds[row];
            }
            sum
        });
        let powers = generate(beams, power).collect()?;
        Ok(Some((summit(powers.as_slice()?, beam), span)))
    }

    /// Ends the search for anything but tones in the spans that lie mostly in `rows`.
    pub fn close(&mut self, rows: Range<usize>) -> skel::Result<()> {
        for (is_open, span) in self
            .are_open
            .as_mut_slice()?
            .iter_mut()
            .zip(self.spans.as_slice()?)
        {
            let shared = span.first.max(rows.start)..span.end.min(rows.end);
            *is_open &= span.bins <= TONE_BINS || 2 * shared.len() < span.end - span.first;
        }
        Ok(())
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
            Steering::new(plan, &trials)?.powers(
                spectra,
                plan.bins.start + span.first,
                &mut powers,
            )?;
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
        weights: &Matrix<f32>,
        source: Wavefront,
    ) -> skel::Result<()> {
        let Self { cells, pattern, .. } = self;
        steering.pattern(plan, weights, source, pattern)?;
        let means = row_means(pattern)?;
        let fit = kernel!(
            |(row, _beam): (usize, usize), (response, cell): (f32, Cell)| {
                let peak = (response - means[row]).max(0.0);
                (
                    peak * peak * cell.excess,
                    peak * peak * peak.max(LEAST_CONTRAST),
                )
            }
        );
        let strength = kernel!(|found: f32, expected: f32| {
            if found > 0.0 && expected > 0.0 {
                found / expected
            } else {
                0.0
            }
        });
        let fits = pattern.zip(&*cells).enumerate().map(fit).sum_rows();
        let strengths = fits.map(strength).collect()?;

        // The source may lie a beam or a bin from where it seems to.
        let share = kernel!(|response: Window2<f32>| {
            let (row, own) = (response.position().0, response[(0, 0)]);
            let sideways = response[(0, -1)].max(response[(0, 1)]);
            let near = own
                .max(sideways)
                .max(response[(-1, 0)])
                .max(response[(1, 0)]);
            // Most in the main lobe, and some even in a null.
            (
                strengths[row],
                means[row],
                own,
                0.01 + near + 4.0 * near * near,
            )
        });
        let subtract = kernel!(
            |cell: Cell, (strength, mean, own, lobe): (f32, f32, f32, f32)| Cell {
                excess: cell.excess - strength * (own - mean),
                // This source raised the mean, which made the earlier ones seem weaker than they are.
                doubt: cell.doubt + strength * (lobe + mean * cell.lobes),
                lobes: cell.lobes + lobe,
            }
        );
        cells.update_with(
            pattern.stencil((1, 1), (Edge::Clamp, Edge::Wrap), share),
            subtract,
        )
    }
}

/// The place of the greatest value, if that is at least `least`.
fn first_greatest(values: &[f32], least: f32) -> Option<usize> {
    let greatest = values.iter().copied().fold(least, f32::max);
    values.iter().position(|&value| value == greatest)
}

/// Climbs round the circle from `beam` to a peak, and gives the top of the parabola there.
pub fn summit(heights: &[f32], mut beam: usize) -> f64 {
    loop {
        let sides = [heights.len() - 1, 1].map(|step| (beam + step) % heights.len());
        let ([before, after], peak) = (sides.map(|side| heights[side]), heights[beam]);
        if before.max(after) > peak {
            beam = sides[usize::from(after > before)];
            continue;
        }
        let bend = 2.0 * peak - before - after;
        let offset = if bend > 0.0 {
            0.5 * (after - before) / bend
        } else {
            0.0
        };
        return beam as f64 + f64::from(offset);
    }
}

fn row_means(matrix: &Matrix<f32>) -> skel::Result<Vector<f32>> {
    let count = matrix.cols() as f32;
    matrix
        .sum_rows()
        .map(kernel!(|sum: f32| sum / count))
        .collect()
}
