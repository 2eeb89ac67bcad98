//! The waveforms of the sources' bands, made and kept on the device.
//!
//! A band never repeats, so only the stretch that the array is about to hear is
//! stored. A sample depends on the seed, the source and its own time, and not
//! on the stretch that it falls in.

pub mod pulse;
mod voice;

use std::ops::Range;

use skel::prelude::*;

use self::pulse::{PHASES, REACH};
use self::voice::Iq;
pub use self::voice::Voice;
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::spline::{self, PREFILTER_REACH};

/// Short blocks share a stretch of at least this many output samples.
const SHORTEST_SPAN: usize = 4096;
const MOST_SAMPLES: usize = 1 << 27;

/// A row of each matrix is a source that has a band, in the scenario's order.
pub struct Bands {
    pub voices: Vector<Voice>,
    /// Spline coefficients, in pascals at 1 m.
    pub waveforms: Matrix<f32>,
    symbols: Matrix<Iq>,
    envelopes: Matrix<[Iq; PHASES]>,
    samples: Matrix<f32>,
    taps: Vector<[f32; PHASES]>,
    sample_rate: f64,
    span: usize,
    /// The output samples that the waveforms serve.
    covered: Range<usize>,
}

impl Bands {
    /// Makes room for blocks of up to `block` samples.
    pub fn new(scenario: &Scenario, block: usize) -> Result<Self> {
        let sample_rate = f64::from(scenario.sample_rate);
        // Successive stretches overlap by the time that sound takes to cross the array.
        let crossing = 2.0 * scenario.array_bounds().1 / scenario.sound_speed * sample_rate;
        let span = block.max(SHORTEST_SPAN.max(crossing as usize).min(scenario.samples));

        let voices: Vec<Voice> = (scenario.sources.iter().enumerate())
            .filter_map(|(index, source)| Some((index, source.band?)))
            .map(|(index, band)| Voice::new(scenario, index, band, span as f64 / sample_rate))
            .collect();
        let rows = voices.len();
        let samples = voices.iter().map(|voice| voice.samples).max().unwrap_or(0);
        if rows.saturating_mul(samples) > MOST_SAMPLES {
            return Err(Error::Input(format!(
                "{}: source.band: {rows} bands need {samples} stored samples each, and at most \
                 {MOST_SAMPLES} are allowed in all; use fewer or lower bands, a shorter array \
                 or a smaller --block",
                scenario.name
            )));
        }
        let symbols = voices.iter().map(Voice::symbols).max().unwrap_or(0);

        let silence = Iq { i: 0.0, q: 0.0 };
        Ok(Self {
            voices: Vector::from(voices),
            waveforms: Matrix::filled((rows, samples.saturating_sub(2 * PREFILTER_REACH)), 0.0),
            symbols: Matrix::filled((rows, symbols + 2 * REACH), silence),
            envelopes: Matrix::filled((rows, symbols), [silence; PHASES]),
            samples: Matrix::filled((rows, samples), 0.0),
            taps: Vector::from(pulse::taps()),
            sample_rate,
            span,
            covered: 0..0,
        })
    }

    /// Makes the waveforms that a block of output samples hears, unless they are there.
    pub fn cover(&mut self, block: Range<usize>) -> skel::Result<()> {
        let there = self.covered.start <= block.start && block.end <= self.covered.end;
        if there || self.voices.is_empty() {
            return Ok(());
        }
        let time = block.start as f64 / self.sample_rate;
        self.voices
            .update(kernel!(|voice: Voice| voice.heard_from(time)))?;

        let Self {
            voices,
            waveforms,
            symbols,
            envelopes,
            samples,
            taps,
            ..
        } = self;

        let draw = kernel!(|band: usize, index: usize| voices[band].symbol(index));
        generate(symbols.shape(), draw).collect_into(symbols)?;

        let shape = kernel!(|near: Window2<Iq>| {
            let mut sums = [Iq { i: 0.0, q: 0.0 }; PHASES];
            for k in 0..taps.len() {
                let symbol = near[(0, k as isize - REACH as isize)];
                for phase in 0..PHASES {
                    sums[phase].i += taps[k][phase] * symbol.i;
                    sums[phase].q += taps[k][phase] * symbol.q;
                }
            }
            sums
        });
        (symbols.stencil((0, REACH), Edge::Valid, shape)).collect_into(envelopes)?;

        let modulate = kernel!(|band: usize, index: usize| {
            if index < voices[band].samples {
                voices[band].sample(envelopes.row(band), index)
            } else {
                0.0
            }
        });
        generate(samples.shape(), modulate).collect_into(samples)?;

        let sharpen = kernel!(|s: Window2<f32>| {
            spline::prefilter([s[(0, -2)], s[(0, -1)], s[(0, 0)], s[(0, 1)], s[(0, 2)]])
        });
        (samples.stencil((0, PREFILTER_REACH), Edge::Valid, sharpen)).collect_into(waveforms)?;

        self.covered = block.start..block.start + self.span;
        Ok(())
    }
}
