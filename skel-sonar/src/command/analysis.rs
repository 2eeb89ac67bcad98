//! The half of a run that both subcommands share: from signals to bearings and files.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::health::Health;
use super::progress;
use super::report::Report;
use crate::audio::wav;
use crate::beamformer::{Beamformer, Plan, Tracks};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::output::{BeamsCsv, Picture, TrueTrack};
use crate::part::Part;

const BEAMS: &str = "beams.csv";
const PICTURE: &str = "bearings.png";
const SOUND: &str = "beam.wav";

pub struct Analysis<'a> {
    plan: &'a Plan,
    out: &'a Path,
    beamformer: Beamformer,
    tracks: Tracks,
    health: Health,
    /// The bearing that is listened to, and its file.
    sound: Option<(f64, wav::Writer)>,
    csv: BeamsCsv,
    picture: Picture,
    bar: ProgressBar,
    beamforming: Duration,
    /// The time spent on files, to which the caller adds its own.
    pub output: Duration,
}

impl<'a> Analysis<'a> {
    pub fn new(
        plan: &'a Plan,
        listen: Option<f64>,
        out: &'a Path,
        inputs: &Inputs,
    ) -> Result<Self> {
        let (mut beamformer, mut sound) = (Beamformer::new(plan)?, None);
        if let Some(bearing) = listen {
            let (most, samples) = (wav::most_samples(1), plan.samples);
            if samples > most {
                return Err(Error::Input(format!(
                    "--listen: a WAV file holds at most {most} samples, and the recording has {samples}"
                )));
            }
            beamformer.listen(bearing);
            let part = Part::claim(out, SOUND, inputs)?;
            sound = Some((bearing, wav::Writer::new(part, 1, plan.sample_rate as u32)?));
        }
        Ok(Self {
            plan,
            out,
            beamformer,
            tracks: Tracks::new(plan.looks()),
            health: Health::default(),
            sound,
            csv: BeamsCsv::new(Part::claim(out, BEAMS, inputs)?)?,
            picture: Picture::new(Part::claim(out, PICTURE, inputs)?, plan),
            bar: progress::bar(plan.samples * plan.channels()),
            beamforming: Duration::ZERO,
            output: Duration::ZERO,
        })
    }

    /// Takes the next samples, with the channels of each side by side.
    pub fn add(&mut self, mut values: &[f32]) -> Result<()> {
        loop {
            let (start, before) = (Instant::now(), values.len());
            let look = self.beamformer.next_look(&mut values)?;
            self.beamforming += start.elapsed();
            self.bar.inc((before - values.len()) as u64);
            if let Some((_, sound)) = &mut self.sound {
                sound.write(&self.beamformer.heard())?;
            }
            let Some(look) = look else {
                return Ok(());
            };

            let start = Instant::now();
            self.tracks.add(&look);
            self.health.add(&look.findings);
            self.csv.add(&look)?;
            self.picture.add(&look);
            self.output += start.elapsed();
        }
    }

    /// Publishes its own files together with `others`, and completes the report. `channels`
    /// says which of the recording's channels each hydrophone is.
    pub fn finish(
        mut self,
        mut others: Vec<Part>,
        truth: &[TrueTrack],
        channels: &[usize],
        report: &mut Report,
    ) -> Result<()> {
        let start = Instant::now();
        let sources = self.tracks.finish();
        for transient in &sources.transients {
            self.picture
                .mark(transient.bearing, transient.start.midpoint(transient.end));
        }
        if let Some((bearing, sound)) = self.sound {
            others.push(sound.finish()?);
            report.wrote(format_args!(
                "{}: the beam on {bearing:.1}°",
                self.out.join(SOUND).display()
            ));
        }
        others.push(self.csv.finish()?);
        others.push(self.picture.finish(report.subject().as_ref(), truth)?);
        progress::stop_if_asked();
        Part::publish(others)?;

        report.stage("beamform", self.beamforming);
        report.stage("output", self.output + start.elapsed());
        report.channels(self.health.describe(self.plan, channels));
        report.bearings(self.plan, &sources);
        for name in [BEAMS, PICTURE] {
            report.wrote(self.out.join(name).display());
        }
        Ok(())
    }
}
