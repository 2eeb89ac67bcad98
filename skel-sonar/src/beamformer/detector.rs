//! Finds the sources in one look, strongest first.
//!
//! A peak may be only a stronger source's sidelobe. So when a source is found, the pattern
//! that it gives in every bin is taken off before the next is sought, as CLEAN does in
//! radio astronomy.

use skel::prelude::*;

use super::background;
use super::plan::Plan;
use super::steering::Steering;

pub const MOST_SOURCES: usize = 16;
/// In standard deviations of noise.
const THRESHOLD: f32 = 5.5;
/// Hann windows that overlap by half are worth this share of as many separate ones.
const FRAME_INDEPENDENCE: f32 = 0.95;
/// The powers of this many neighbouring bins are worth one independent power.
const BINS_TO_A_DEGREE_OF_FREEDOM: f32 = 1.94;

/// A bin of a beam, in units of the bin's background.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Cell {
    /// Power over the mean of all beams, less that of the sources found so far.
    excess: f32,
    /// How wrong that may be, as a real source moves and is no level plane wave.
    doubt: f32,
    /// The doubt that they would give at unit strength.
    lobes: f32,
}

/// Bins that are judged together. A tone shows best in few, and a faint band in many.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Span {
    first: usize,
    end: usize,
}

#[kernel_fn]
impl Span {
    /// How far a beam stands above noise, in standard deviations. Noise's power has a gamma
    /// distribution, whose cube root is nearly normal (Wilson and Hilferty).
    fn score(&self, cells: MatrixRef<Cell>, beam: usize, frames: f32) -> f32 {
        let mut sum = 0.0;
        for row in self.first..self.end {
            let cell = cells[(row, beam)];
            sum += cell.excess - cell.excess.min(cell.doubt).max(-cell.doubt);
        }
        let bins = (self.end - self.first) as i32 as f32;
        let shape = FRAME_INDEPENDENCE * frames * (bins / BINS_TO_A_DEGREE_OF_FREEDOM).max(1.0);
        let root = ((1.0 + sum / bins).max(1e-6).ln() / 3.0).exp();
        3.0 * shape.sqrt() * (root - 1.0 + 1.0 / (9.0 * shape))
    }
}

/// In the matrices, a row is one of the plan's bins and a column a beam.
pub struct Detector {
    cells: Matrix<Cell>,
    pattern: Matrix<f32>,
    backgrounds: Vector<f32>,
    spans: Vector<Span>,
}

impl Detector {
    pub fn new(plan: &Plan) -> Self {
        let bins = plan.bins.len();
        let widths = (0..)
            .map(|k| 1 << (2 * k))
            .take_while(|&width: &usize| width < bins);
        let spans = widths.chain([bins]).flat_map(|width| {
            let step = width.div_ceil(2);
            let starts = (0..bins - width).step_by(step).chain([bins - width]);
            starts.map(move |first| Span {
                first,
                end: first + width,
            })
        });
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
            spans: Vector::from(spans.collect::<Vec<_>>()),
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

    /// The beam of the strongest source that is left, with a fraction. The look has `frames`.
    pub fn strongest(&self, frames: usize) -> skel::Result<Option<f64>> {
        let Self { cells, spans, .. } = self;
        let (beams, frames) = (cells.cols(), frames as f32);
        let judge = kernel!(|span: usize, beam: usize| {
            (
                spans[span].score(cells, beam, frames),
                span as u32,
                beam as u32,
            )
        });
        let higher =
            kernel!(|a: (f32, u32, u32), b: (f32, u32, u32)| if b.0 > a.0 { b } else { a });
        let (peak, span, beam) =
            generate((spans.len(), beams), judge).reduce((0.0, 0, 0), higher)?;
        if peak < THRESHOLD {
            return Ok(None);
        }

        // The top of the parabola through the peak and its neighbours.
        let (span, before) = (span as usize, beam as usize + beams - 1);
        let side = kernel!(|k: usize| spans[span].score(cells, (before + 2 * k) % beams, frames));
        let sides = generate(2, side).collect()?.into_vec()?;
        let bend = 2.0 * peak - sides[0] - sides[1];
        let offset = if bend > 0.0 {
            0.5 * (sides[1] - sides[0]) / bend
        } else {
            0.0
        };
        Ok(Some(f64::from(beam) + f64::from(offset)))
    }

    /// Takes off the source that [`Self::strongest`] gave.
    pub fn remove(&mut self, plan: &Plan, steering: &Steering, source: f64) -> skel::Result<()> {
        let Self { cells, pattern, .. } = self;
        steering.pattern(plan.bearing(source), pattern)?;
        let means = row_means(pattern)?;
        let nearest = (source.round() as isize).rem_euclid(plan.beams as isize) as usize;
        // Where the main lobe fills the horizon, an excess says little about the strength.
        let strength = kernel!(|row: usize| {
            cells[(row, nearest)].excess.max(0.0) / (pattern[(row, nearest)] - means[row]).max(0.05)
        });
        let strengths = generate(cells.rows(), strength).collect()?;

        let beams = plan.beams;
        let subtract = kernel!(|cell: Cell, place: (usize, usize)| {
            let (row, beam) = place;
            let (response, strength) = (pattern.row(row), strengths[row]);
            let before = response[if beam == 0 { beams - 1 } else { beam - 1 }];
            let after = response[if beam + 1 == beams { 0 } else { beam + 1 }];
            let near = response[beam].max(before).max(after);
            // Most in the main lobe, and some even in a null.
            let lobe = 0.01 + near + 4.0 * near * near;
            // This source raised the mean, which made the earlier ones seem weaker than they are.
            let hidden = means[row] * cell.lobes;
            Cell {
                excess: cell.excess - strength * (response[beam] - means[row]),
                doubt: cell.doubt + strength * (lobe + hidden),
                lobes: cell.lobes + lobe,
            }
        });
        let places = generate(
            pattern.shape(),
            kernel!(|row: usize, beam: usize| (row, beam)),
        );
        cells.update_with(places, subtract)
    }
}

fn row_means(matrix: &Matrix<f32>) -> skel::Result<Vector<f32>> {
    let mean = kernel!(|row: usize| {
        let mut sum = 0.0;
        for column in 0..matrix.cols() {
            sum += matrix[(row, column)];
        }
        sum / matrix.cols() as f32
    });
    generate(matrix.rows(), mean).collect()
}
