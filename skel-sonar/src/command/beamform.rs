//! `skel-sonar beamform`

use std::path::Path;
use std::time::{Duration, Instant};

use super::analysis::Analysis;
use super::report::Report;
use crate::array_file::{self, MOST_HYDROPHONES};
use crate::beamformer::{Plan, Signals};
use crate::error::{Error, Result};
use crate::scenario::{SOUND_SPEEDS, USUAL_SOUND_SPEED};
use crate::text::quote;
use crate::wav;

/// The options, as the user typed them.
pub struct Beamform<'a> {
    pub recording: &'a Path,
    pub array: &'a Path,
    pub sound_speed: Option<&'a str>,
    pub band: Option<&'a str>,
}

/// Runs on the current backend, writes into the directory `out`, and gives the report.
pub fn beamform(options: &Beamform, out: &Path) -> Result<String> {
    let mut report = Report::new("recording", options.recording.display().to_string())?;
    let (mut reader, plan) = prepare(options)?;
    let mut analysis = Analysis::new(&plan, out)?;

    let (mut input, mut start) = (Duration::ZERO, Instant::now());
    while let Some(values) = reader.next_block()? {
        input += start.elapsed();
        analysis.add(values)?;
        start = Instant::now();
    }

    report.stage("input", input);
    analysis.finish(Vec::new(), &[], &mut report)?;
    Ok(report.finish(plan.duration()))
}

/// Checks all the input.
fn prepare(options: &Beamform) -> Result<(wav::Reader, Plan)> {
    let sound_speed = options
        .sound_speed
        .map_or(Ok(USUAL_SOUND_SPEED), sound_speed)?;
    let band = options.band.map(band).transpose()?;
    let array = array_file::read(options.array, MOST_HYDROPHONES)?;
    let mut reader = wav::Reader::open(options.recording)?;

    let header = reader.header();
    let (recording, array_name) = (options.recording.display(), options.array.display());
    if header.channels != array.len() {
        return Err(Error::Input(format!(
            "{recording}: must have a channel for each hydrophone of {array_name}, which has {}, \
             not {}",
            array.len(),
            header.channels
        )));
    }
    let signals = Signals {
        array: &array,
        sound_speed,
        sample_rate: header.sample_rate,
        samples: header.samples,
    };
    let plan = Plan::new(&signals, band)?;
    if let Some(reason) = &plan.blindness {
        return Err(Error::Input(format!(
            "{recording} with {array_name}: {reason}"
        )));
    }
    reader.check()?;
    Ok((reader, plan))
}

fn sound_speed(text: &str) -> Result<f64> {
    let (least, most) = SOUND_SPEEDS.into_inner();
    (text
        .trim()
        .parse()
        .ok()
        .filter(|speed| SOUND_SPEEDS.contains(speed)))
    .ok_or_else(|| {
        let found = quote(text);
        Error::Input(format!(
            "--sound-speed: must be from {least} to {most} m/s, not {found}"
        ))
    })
}

fn band(text: &str) -> Result<(f64, f64)> {
    let hertz = |text: &str| text.trim().parse::<f64>().ok();
    (text.split_once(':'))
        .and_then(|(low, high)| hertz(low).zip(hertz(high)))
        .filter(|&(low, high)| 0.0 <= low && low < high)
        .ok_or_else(|| {
            Error::Input(format!(
                "--band: must be LOW:HIGH in hertz with 0 ≤ LOW < HIGH, such as 500:4000, not {}",
                quote(text)
            ))
        })
}
