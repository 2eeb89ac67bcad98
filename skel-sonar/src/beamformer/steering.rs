//! Delay and sum. In each bin a delay is a turn of phase, so that any fraction of a sample
//! is exact. One work item is a bin of a beam.
//!
//! A level plane wave from the opposite bearing has the opposite delays. So the sums with the
//! phases' cosines and with their sines give two beams.

use num_complex::Complex32;
use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use super::spectra::Spectra;
use super::wavefront::Wavefront;
use crate::complex::phasor;

/// Beams are added until there is a multiple of this. Items that run together then share their bin,
/// and read each spectrum once.
const TOGETHER: usize = 16;

/// The channels that are added in one step. Their phases are computed side by side, and a sum is
/// loaded and stored once for all. Beyond the last channel, the phases are zero.
const STEP: usize = 4;

/// A beam for each of some wavefronts. In the matrices that it fills, a row is a bin and a
/// column a beam.
pub struct Steering {
    /// What aligns each channel (a row) in each beam, in turns of phase in bin 1.
    delays: Matrix<f32>,
    wavefronts: usize,
    /// Whether as many beams follow, with the opposite delays.
    has_opposites: bool,
}

/// The sums of some values times the cosines of their phases, and times the sines.
#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Sums {
    cos: Complex32,
    sin: Complex32,
}

const NO_SUMS: Sums = Sums {
    cos: Complex32::ZERO,
    sin: Complex32::ZERO,
};

#[kernel_fn]
impl Sums {
    fn plus(self, phase: Complex32, value: Complex32) -> Self {
        let (cos, sin) = (self.cos, self.sin);
        Self {
            cos: Complex32::new(
                phase.re.mul_add(value.re, cos.re),
                phase.re.mul_add(value.im, cos.im),
            ),
            sin: Complex32::new(
                phase.im.mul_add(value.re, sin.re),
                phase.im.mul_add(value.im, sin.im),
            ),
        }
    }

    /// Of the beam, and of its opposite.
    fn powers(self) -> (f32, f32) {
        let turned = Complex32::new(-self.sin.im, self.sin.re);
        (
            (self.cos + turned).norm_sqr(),
            (self.cos - turned).norm_sqr(),
        )
    }
}

/// The phases of a step's channels, from `first` on.
#[kernel_fn]
fn phases(delays: MatrixRef<f32>, first: usize, bin: f32, beam: usize) -> [Complex32; STEP] {
    let (mut turns, last) = ([0.0_f32; STEP], delays.rows() - 1);
    for k in 0..STEP {
        turns[k] = bin * delays[(last.min(first + k), beam)];
    }
    let mut phases = [
        phasor(turns[0]),
        phasor(turns[1]),
        phasor(turns[2]),
        phasor(turns[3]),
    ];
    for k in 1..STEP {
        if first + k > last {
            phases[k] = Complex32::ZERO;
        }
    }
    phases
}

impl Steering {
    pub fn new(plan: &Plan, wavefronts: &[Wavefront]) -> skel::Result<Self> {
        let cols = wavefronts.len().next_multiple_of(TOGETHER);
        let mut delays = vec![0.0; plan.channels() * cols];
        for (beam, &wavefront) in wavefronts.iter().enumerate() {
            let column = delays[beam..].iter_mut().step_by(cols);
            column
                .zip(plan.delays(wavefront))
                .for_each(|(place, delay)| *place = delay);
        }
        Ok(Self {
            delays: Matrix::from_vec((plan.channels(), cols), delays)?,
            wavefronts: wavefronts.len(),
            has_opposites: false,
        })
    }

    /// The plan's beams, all round the horizon.
    pub fn all_round(plan: &Plan) -> skel::Result<Self> {
        let half = (0..plan.beams / 2).map(|beam| Wavefront::level(plan.bearing(beam as f64)));
        Ok(Self {
            has_opposites: true,
            ..Self::new(plan, &half.collect::<Vec<_>>())?
        })
    }

    /// The power of the channels' mean, once they are aligned for each beam, in Pa².
    /// The rows start at `first_bin`.
    pub fn powers(
        &self,
        spectra: &Spectra,
        first_bin: usize,
        powers: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let delays = &self.delays;
        let steer = kernel!(|row: usize, beam: usize| {
            let (channels, bin) = (
                spectra.values.row(first_bin + row),
                (first_bin + row) as i32 as f32,
            );
            let (mut sums, last) = ([NO_SUMS; FRAMES], delays.rows() - 1);
            for first in (0..=last).step_by(STEP) {
                let [a, b, c, d] = phases(delays, first, bin, beam);
                let (w, x) = (&channels[first], &channels[last.min(first + 1)]);
                let (y, z) = (
                    &channels[last.min(first + 2)],
                    &channels[last.min(first + 3)],
                );
                for k in 0..FRAMES {
                    sums[k] = sums[k]
                        .plus(a, w[k])
                        .plus(b, x[k])
                        .plus(c, y[k])
                        .plus(d, z[k]);
                }
            }
            let (mut own, mut opposite) = (0.0_f32, 0.0_f32);
            for k in 0..FRAMES {
                let both = sums[k].powers();
                (own, opposite) = (own + both.0, opposite + both.1);
            }
            (own, opposite)
        });
        self.fill(powers, steer)
    }

    /// What [`Self::powers`] gives for `source`, if it has unit power in each bin of the band and
    /// the channels have these `weights`.
    pub fn pattern(
        &self,
        plan: &Plan,
        weights: &Matrix<f32>,
        source: Wavefront,
        pattern: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let (delays, first_bin) = (&self.delays, plan.bins.start);
        let own: Vec<f32> = plan.delays(source).collect();
        let arrive = kernel!(|(row, channel): (usize, usize), weight: f32| {
            phasor(-((first_bin + row) as i32 as f32) * own[channel]) * weight
        });
        let band = weights.slice((plan.bins.clone(), ..));
        let spectra = band.enumerate().map(arrive).collect()?;
        let respond = kernel!(|row: usize, beam: usize| {
            let (channels, bin) = (spectra.row(row), (first_bin + row) as i32 as f32);
            let (mut sums, last) = (NO_SUMS, delays.rows() - 1);
            for first in (0..=last).step_by(STEP) {
                let [a, b, c, d] = phases(delays, first, bin, beam);
                let (w, x) = (channels[first], channels[last.min(first + 1)]);
                let (y, z) = (channels[last.min(first + 2)], channels[last.min(first + 3)]);
                sums = sums.plus(a, w).plus(b, x).plus(c, y).plus(d, z);
            }
            sums.powers()
        });
        self.fill(pattern, respond)
    }

    /// `both` gives the powers of the channels' sums, in a bin of a beam and of its opposite.
    fn fill(
        &self,
        powers: &mut Matrix<f32>,
        both: impl Kernel<(usize, usize), Output = (f32, f32)>,
    ) -> skel::Result<()> {
        let (count, scale) = (self.wavefronts, (self.delays.rows() as f32).powi(-2));
        let sums = generate((powers.rows(), self.delays.cols()), both).collect()?;
        for half in 0..=usize::from(self.has_opposites) {
            let mean =
                kernel!(|own: f32, opposite: f32| scale * if half == 0 { own } else { opposite });
            let place = &mut powers.slice_mut((.., half * count..(half + 1) * count));
            sums.slice((.., ..count)).map(mean).collect_into(place)?;
        }
        Ok(())
    }
}
