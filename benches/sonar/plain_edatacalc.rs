//! Edatacalc as plain Rust, for sources that are bands.
//!
//! The loops go over samples, sources and then channels, so a source is moved
//! once for all channels, and a thread writes whole rows. The delays have a
//! loop of their own, which the compiler can vectorise as it has no look-ups.

use rayon::prelude::*;
use skel_sonar::geometry::Vec3;
use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

struct Source {
    start: [f64; 3],
    drift: [f64; 3],
    lead: [f64; 3],
    stretch: f64,
    rate: f64,
    first_sample: f64,
    waveform: Vec<f32>,
}

pub struct PlainEdatacalc {
    hydrophones: Vec<[f64; 3]>,
    sources: Vec<Source>,
    sound_speed: f64,
    sample_period: f64,
}

impl PlainEdatacalc {
    pub fn new(scenario: &Scenario, stored: &Waveforms) -> Self {
        let array = |v: Vec3| [v.x, v.y, v.z];
        let waveforms = stored.splines.as_slice().unwrap();
        let sources = (scenario.sources.iter())
            .map(|source| scenario.track(source.motion))
            .zip(stored.stretches.as_slice().unwrap())
            .zip(waveforms.chunks(stored.splines.shape().1))
            .map(|((track, stretch), waveform)| Source {
                start: array(track.start),
                drift: array(track.drift),
                lead: array(track.lead),
                stretch: track.stretch,
                rate: stretch.sound.rate,
                first_sample: stretch.first_sample,
                waveform: waveform.to_vec(),
            });
        Self {
            hydrophones: scenario.hydrophones.iter().copied().map(array).collect(),
            sources: sources.collect(),
            sound_speed: scenario.sound_speed,
            sample_period: 1.0 / f64::from(scenario.sample_rate),
        }
    }

    pub fn add_to(&self, block: &mut [f32]) {
        let mut delays = vec![0.0; self.hydrophones.len()];
        (block.chunks_mut(self.hydrophones.len()).enumerate())
            .for_each(|(sample, row)| self.add_to_row(sample, row, &mut delays));
    }

    pub fn par_add_to(&self, block: &mut [f32]) {
        (block.par_chunks_mut(self.hydrophones.len()).enumerate()).for_each_init(
            || vec![0.0; self.hydrophones.len()],
            |delays, (sample, row)| self.add_to_row(sample, row, delays),
        );
    }

    fn add_to_row(&self, sample: usize, row: &mut [f32], delays: &mut [f64]) {
        let time = sample as f64 * self.sample_period;
        for source in &self.sources {
            let now = [0, 1, 2].map(|k| source.start[k] + source.drift[k] * time);
            for (delay, hydrophone) in delays.iter_mut().zip(&self.hydrophones) {
                let d = [0, 1, 2].map(|k| now[k] - hydrophone[k]);
                let along = dot(d, source.lead);
                *delay = (along * along + source.stretch * dot(d, d)).sqrt() - along;
            }
            for (pressure, &delay) in row.iter_mut().zip(&*delays) {
                let position = (time - delay) * source.rate - source.first_sample;
                *pressure += spline(&source.waveform, position) / (self.sound_speed * delay) as f32;
            }
        }
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn spline(table: &[f32], position: f64) -> f32 {
    let cell = position as u32;
    let t = (position - f64::from(cell)) as f32;
    let c = &table[cell as usize..cell as usize + 4];
    let slope = 0.5 * (c[2] - c[0]);
    let bend = 0.5 * (c[0] + c[2]) - c[1];
    let twist = (1.0 / 6.0) * (c[3] - c[0]) + 0.5 * (c[1] - c[2]);
    c[1] + (1.0 / 3.0) * bend + t * (slope + t * (bend + t * twist))
}
