//! `skel-sonar beamform`

use std::path::Path;
use std::time::{Duration, Instant};

use super::analysis::Analysis;
use super::options;
use super::report::Report;
use crate::array_file::{self, Array, MOST_HYDROPHONES};
use crate::audio::Reader;
use crate::beamformer::{Plan, Signals};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::scenario::USUAL_SOUND_SPEED;

/// The options, as the user typed them.
pub struct Beamform<'a> {
    pub recording: &'a Path,
    pub array: &'a Path,
    pub channels: Option<&'a str>,
    pub sound_speed: Option<&'a str>,
    pub band: Option<&'a str>,
    pub listen: Option<&'a str>,
}

/// Runs on the current backend, writes into the directory `out`, and gives the report.
pub fn beamform(options: &Beamform, out: &Path) -> Result<String> {
    let mut report = Report::new("recording", options.recording.display().to_string())?;
    let sound_speed = (options.sound_speed).map_or(Ok(USUAL_SOUND_SPEED), options::sound_speed)?;
    let band = options.band.map(options::band).transpose()?;
    let listen = options.listen.map(options::bearing).transpose()?;
    let mut inputs = Inputs::default();
    let array = array_file::read(options.array, MOST_HYDROPHONES, &mut inputs)?;
    let mut reader = Reader::open(options.recording, &mut inputs)?;

    let header = reader.header();
    let channels = channels(options, &array, header.channels)?;
    let signals = Signals {
        array: &array.positions,
        sound_speed,
        sample_rate: header.sample_rate,
        samples: header.samples,
    };
    let plan = Plan::new(&signals, band)?;
    if let Some(reason) = &plan.blindness {
        let (recording, array) = (options.recording.display(), options.array.display());
        return Err(Error::Input(format!("{recording} with {array}: {reason}")));
    }
    if options.channels.is_some() {
        reader.pick(channels.clone());
    }
    reader.check()?;

    let mut analysis = Analysis::new(&plan, listen, out, &inputs)?;
    let (mut input, mut start) = (Duration::ZERO, Instant::now());
    while let Some(values) = reader.next_block()? {
        input += start.elapsed();
        analysis.add(values)?;
        start = Instant::now();
    }

    report.stage("input", input);
    report.notes(&inputs.notes);
    analysis.finish(Vec::new(), &[], &channels, &mut report)?;
    Ok(report.finish(plan.duration()))
}

/// For each hydrophone, one of the recording's `count` channels.
fn channels(options: &Beamform, array: &Array, count: usize) -> Result<Vec<usize>> {
    let (recording, file) = (options.recording.display(), options.array.display());
    let wanted = array.positions.len();
    let Some(list) = options.channels else {
        let advice = if count > wanted {
            "; pick them with --channels"
        } else {
            ""
        };
        return (count == wanted).then(|| (0..count).collect()).ok_or_else(|| {
            Error::Input(format!(
                "{recording}: must have a channel for each hydrophone of {file}, which has {wanted}, not {count}{advice}"
            ))
        });
    };
    let picked = options::channels(list, count)?;
    if picked.len() != wanted {
        return Err(Error::Input(format!(
            "--channels: must name a channel for each hydrophone of {file}, which has {wanted}, not {}",
            picked.len()
        )));
    }
    if array.is_reordered && !picked.is_sorted() {
        return Err(Error::Input(format!(
            "--channels: gives an order, and so do the channel numbers in {file}; give it in only one"
        )));
    }
    Ok(picked)
}
