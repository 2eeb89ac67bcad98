//! The `skel-sonar` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use skel::Backend;
use skel_sonar::command;
use skel_sonar::error::Result;
use skel_sonar::scenario::Scenario;

/// Simulates a hydrophone array that hears moving sources over sea noise, and finds the
/// bearings of the sources in its signals or in a recording.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run a scenario, and write signals.wav, beams.csv and bearings.png
    #[command(after_long_help = format!("The built-in scenario:\n\n{}", Scenario::BUILT_IN))]
    Simulate(Simulate),
    /// Find the sources in a recording, and write beams.csv and bearings.png
    Beamform(Beamform),
}

#[derive(Args)]
struct Simulate {
    /// The scenario to run [default: the built-in one, which --help shows]
    #[arg(value_name = "SCENARIO.toml")]
    scenario: Option<PathBuf>,

    #[command(flatten)]
    common: Common,

    /// How many samples to make at a time
    #[arg(long, value_name = "SAMPLES", default_value_t = 4096)]
    block: usize,
}

#[derive(Args)]
struct Beamform {
    /// A WAV or FLAC file, with a channel for each hydrophone
    #[arg(value_name = "RECORDING")]
    recording: PathBuf,

    /// A row of x,y,z for each channel, in metres forward, to starboard and down
    #[arg(long, value_name = "ARRAY.csv")]
    array: PathBuf,

    /// The recording's channel for each hydrophone, counted from 1, as in 2-5 or 3,1,2 [default: all]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    channels: Option<String>,

    /// In metres a second [default: 1500]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    sound_speed: Option<String>,

    /// The frequencies to use, in hertz [default: all that the array can scan]
    #[arg(long, value_name = "LOW:HIGH", allow_hyphen_values = true)]
    band: Option<String>,

    /// Also write the beam on this bearing, in degrees, as beam.wav
    #[arg(long, value_name = "BEARING", allow_hyphen_values = true)]
    listen: Option<String>,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// The directory to write to
    #[arg(long, value_name = "DIR", default_value = "sonar-out")]
    out: PathBuf,

    /// sequential, rayon, opencl[:N], cuda[:N] or auto [default: SKEL_BACKEND, or the best there is]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
}

impl Common {
    fn run(&self, work: impl FnOnce() -> Result<String>) -> Result<String> {
        let backend = match &self.backend {
            Some(name) => name.parse()?,
            None => Backend::current()?,
        };
        let report = backend.install(work)?;
        Ok(if backend.rank() == 0 {
            report
        } else {
            String::new()
        })
    }
}

fn main() -> ExitCode {
    // This comes first, as an OpenCL driver's own handler would pass a signal over a later one.
    // If it fails, Ctrl-C still spares the earlier files, and only leaves unfinished ones.
    let _ = command::stop_on_signals();
    let outcome = match Command::parse() {
        Command::Simulate(options) => simulate(&options),
        Command::Beamform(options) => beamform(&options),
    };
    match outcome {
        Ok(report) => {
            // The files are written, whether or not anyone still reads the report.
            let _ = io::stdout().write_all(report.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            // Ctrl-C also makes a driver's compiler fail, as it removes that compiler's files.
            command::stop_if_asked();
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn simulate(options: &Simulate) -> Result<String> {
    let scenario = match &options.scenario {
        Some(path) => Scenario::read(path)?,
        None => Scenario::parse("built-in", Scenario::BUILT_IN)?,
    };
    let common = &options.common;
    common.run(|| command::simulate(&scenario, options.block, &common.out))
}

fn beamform(options: &Beamform) -> Result<String> {
    let input = command::Beamform {
        recording: &options.recording,
        array: &options.array,
        channels: options.channels.as_deref(),
        sound_speed: options.sound_speed.as_deref(),
        band: options.band.as_deref(),
        listen: options.listen.as_deref(),
    };
    let common = &options.common;
    common.run(|| command::beamform(&input, &common.out))
}
