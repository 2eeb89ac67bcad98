//! The half of a run that both subcommands share: from signals to bearings and files.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::progress::{self, check_for_stop};
use super::report::Report;
use crate::beamformer::{Beamformer, Plan, Tracks};
use crate::error::Result;
use crate::output::{BeamsCsv, Picture, TrueTrack};
use crate::part::Part;

const BEAMS: &str = "beams.csv";
const PICTURE: &str = "bearings.png";

pub struct Analysis<'a> {
    plan: &'a Plan,
    out: &'a Path,
    beamformer: Beamformer,
    tracks: Tracks,
    csv: BeamsCsv,
    picture: Picture,
    bar: ProgressBar,
    beamforming: Duration,
    /// The time spent on files, to which the caller adds its own.
    pub output: Duration,
}

impl<'a> Analysis<'a> {
    pub fn new(plan: &'a Plan, out: &'a Path) -> Result<Self> {
        Ok(Self {
            plan,
            out,
            beamformer: Beamformer::new(plan)?,
            tracks: Tracks::new(plan.looks()),
            csv: BeamsCsv::new(Part::claim(out, BEAMS)?)?,
            picture: Picture::new(Part::claim(out, PICTURE)?, plan),
            bar: progress::bar(plan.samples * plan.channels()),
            beamforming: Duration::ZERO,
            output: Duration::ZERO,
        })
    }

    /// Takes the next samples, with the channels of each side by side.
    pub fn add(&mut self, mut values: &[f32]) -> Result<()> {
        loop {
            check_for_stop()?;
            let (start, before) = (Instant::now(), values.len());
            let look = self.beamformer.next_look(&mut values)?;
            self.beamforming += start.elapsed();
            self.bar.inc((before - values.len()) as u64);
            let Some(look) = look else {
                return Ok(());
            };

            let start = Instant::now();
            self.tracks.add(&look);
            self.csv.add(&look)?;
            self.picture.add(&look);
            self.output += start.elapsed();
        }
    }

    /// Publishes its own files together with `others`, and completes the report.
    pub fn finish(
        self,
        mut others: Vec<Part>,
        truth: &[TrueTrack],
        report: &mut Report,
    ) -> Result<()> {
        let start = Instant::now();
        others.push(self.csv.finish()?);
        others.push(self.picture.finish(report.subject().as_ref(), truth)?);
        check_for_stop()?;
        Part::publish(others)?;

        report.stage("beamform", self.beamforming);
        report.stage("output", self.output + start.elapsed());
        report.bearings(self.plan, &self.tracks.finish());
        for name in [BEAMS, PICTURE] {
            report.wrote(self.out.join(name).display());
        }
        Ok(())
    }
}
