//! Seeded arrays of microphones and what they hear, written down in the frequency domain.

use std::f64::consts::{PI, SQRT_2, TAU};

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use skel::random::Rng;
use skel_sonar::beamformer::{Fault, Plan, Signals, Sources, Tracks, turn};
use skel_sonar::geometry::Vec3;

use crate::beams::looks;
use crate::signal::power;

pub const RATE: f64 = 8000.0;
pub const SOUND_SPEED: f64 = 343.0;
/// The samples by which each look after the first lengthens a recording.
const LOOK: usize = 2048;

pub struct Room {
    pub array: Vec<Vec3>,
    pub channels: Vec<Vec<f64>>,
    /// Of the sources so far.
    pub bearings: Vec<f64>,
    rng: Rng,
}

impl Room {
    /// An uneven ring from 14 to 50 cm across, with white noise of this RMS in each channel.
    pub fn new(seed: u64, microphones: usize, looks: usize, noise: f64) -> Self {
        let mut room = Self {
            array: Vec::new(),
            channels: Vec::new(),
            bearings: Vec::new(),
            rng: Rng::new(seed, 0),
        };
        let (radius, first) = (room.between(0.1, 0.25), room.between(0.0, 360.0));
        for k in 0..microphones {
            let bearing =
                first + (k as f64 + room.between(-0.25, 0.25)) * 360.0 / microphones as f64;
            let place = Vec3::new(radius * room.between(0.7, 1.0), 0.0, 0.0).turned(bearing);
            room.array.push(place);
            let channel = (0..looks * LOOK + 128)
                .map(|_| noise * room.rng.normal_f64())
                .collect();
            room.channels.push(channel);
        }
        room
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.rng.uniform_f64()
    }

    pub fn duration(&self) -> f64 {
        self.channels[0].len() as f64 / RATE
    }

    /// As long as the recording, with an RMS of one.
    pub fn white(&mut self) -> Vec<f64> {
        (0..self.channels[0].len())
            .map(|_| self.rng.normal_f64())
            .collect()
    }

    pub fn tone(&self, frequency: f64) -> Vec<f64> {
        (0..self.channels[0].len())
            .map(|i| SQRT_2 * (TAU * frequency * i as f64 / RATE).sin())
            .collect()
    }

    /// Syllables of 80 to 300 ms with short pauses. Each is the harmonics of a gliding pitch under three formants.
    pub fn talk(&mut self) -> Vec<f64> {
        let (mut sound, usual_pitch) = (Vec::new(), self.between(100.0, 220.0));
        while sound.len() < self.channels[0].len() {
            let length = RATE * self.between(0.08, 0.3);
            let (pitch, glide) = (
                usual_pitch * self.between(0.85, 1.15),
                self.between(-0.1, 0.1),
            );
            let formants = [
                (1.0, 300.0, 800.0),
                (0.5, 900.0, 2200.0),
                (0.25, 2400.0, 3200.0),
            ]
            .map(|(gain, low, high)| (gain, self.between(low, high)));
            let strength = |hertz: f64| {
                formants
                    .iter()
                    .map(|(gain, peak)| gain / ((hertz - peak) / 120.0).hypot(1.0))
                    .sum()
            };
            let harmonics: Vec<(f64, f64)> = (1..(3200.0 / pitch) as u32)
                .map(|k| f64::from(k) * pitch)
                .map(|hertz| (hertz, strength(hertz)))
                .collect();
            sound.extend((0..length as u32).map(f64::from).map(|i| {
                let time = i / RATE * (1.0 + glide * i / length);
                let voice = harmonics
                    .iter()
                    .map(|(hertz, gain)| gain * (TAU * hertz * time).cos());
                (PI * i / length).sin() * voice.sum::<f64>()
            }));
            let pause = RATE * self.between(0.0, 0.12);
            sound.resize(sound.len() + pause as usize, 0.0);
        }
        sound.truncate(self.channels[0].len());
        let rms = power(&sound).sqrt();
        sound.iter().map(|x| x / rms).collect()
    }

    /// Plays a sound, within 3 dB of its own level, from a bearing at least 30° from the others.
    pub fn play(&mut self, sound: &[f64]) {
        let mut bearing = self.between(0.0, 360.0);
        while self
            .bearings
            .iter()
            .any(|&other| turn(other, bearing).abs() < 30.0)
        {
            bearing = self.between(0.0, 360.0);
        }
        self.bearings.push(bearing);
        let gain = self.between(SQRT_2.recip(), SQRT_2);
        self.add_wave(sound, Vec3::new(1.0, 0.0, 0.0).turned(bearing), gain);
    }

    /// Noise with an RMS of one, from 100 directions that cover the sphere evenly.
    pub fn add_diffuse_noise(&mut self) {
        for k in (0..100).map(f64::from) {
            let (z, sound) = (0.99 - 0.02 * k, self.white());
            self.add_wave(
                &sound,
                Vec3::new((1.0 - z * z).sqrt(), 0.0, z).turned(137.508 * k),
                0.1,
            );
        }
    }

    /// A plane wave that comes from the direction `from`.
    pub fn add_wave(&mut self, sound: &[f64], from: Vec3, gain: f64) {
        let (size, mut planner) = (sound.len(), RealFftPlanner::new());
        let mut spectrum = vec![Complex64::ZERO; size / 2 + 1];
        planner
            .plan_fft_forward(size)
            .process(&mut sound.to_vec(), &mut spectrum)
            .unwrap();
        for (channel, place) in self.channels.iter_mut().zip(&self.array) {
            let turns = place.dot(from) / SOUND_SPEED * RATE / size as f64;
            let early = spectrum
                .iter()
                .zip(0..)
                .map(|(x, bin)| x * Complex64::cis(TAU * turns * f64::from(bin)));
            let (mut early, mut heard): (Vec<_>, _) = (early.collect(), vec![0.0; size]);
            early[size / 2] = Complex64::ZERO;
            planner
                .plan_fft_inverse(size)
                .process(&mut early, &mut heard)
                .unwrap();
            channel
                .iter_mut()
                .zip(heard)
                .for_each(|(sum, x)| *sum += gain * x / size as f64);
        }
    }

    /// With the channels of each sample side by side.
    pub fn values(&self) -> Vec<f64> {
        (0..self.channels[0].len())
            .flat_map(|i| self.channels.iter().map(move |channel| channel[i]))
            .collect()
    }

    /// What the beamformer finds, and each channel that it blames.
    pub fn beamform(&self) -> (Sources, Vec<(usize, Fault)>) {
        let signals = Signals {
            array: &self.array,
            sound_speed: SOUND_SPEED,
            sample_rate: RATE as u32,
            samples: self.channels[0].len(),
        };
        let plan = Plan::new(&signals, None).unwrap();
        let values: Vec<f32> = self.values().iter().map(|&x| x as f32).collect();
        let (mut tracks, mut faults) = (Tracks::new(plan.looks()), Vec::new());
        for look in looks(&plan, &values, usize::MAX) {
            tracks.add(&look);
            faults.extend(
                look.findings
                    .iter()
                    .map(|finding| (finding.channel, finding.fault)),
            );
        }
        faults.sort();
        faults.dedup();
        (tracks.finish(), faults)
    }

    /// The worst error in degrees, which is infinite if a source is missed or invented.
    pub fn error(&self, sources: &Sources) -> f64 {
        let tracks = sources.tracks.iter().map(|track| track.mean_bearing());
        let found: Vec<f64> = tracks
            .chain(sources.transients.iter().map(|t| t.bearing.degrees))
            .collect();
        let error = |&bearing: &f64| {
            found
                .iter()
                .map(|&other| turn(bearing, other).abs())
                .fold(f64::INFINITY, f64::min)
        };
        if found.len() != self.bearings.len() {
            println!("{found:.1?} for {:.1?}", self.bearings);
            return f64::INFINITY;
        }
        self.bearings.iter().map(error).fold(0.0, f64::max)
    }
}
