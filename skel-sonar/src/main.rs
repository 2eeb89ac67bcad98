//! The `skel-sonar` command.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, Parser};
use skel::Backend;
use skel_sonar::error::{Error, Result};
use skel_sonar::scenario::Scenario;
use skel_sonar::simulator::Simulator;
use skel_sonar::wav::WavFile;

/// Simulates a hydrophone array that hears moving sources over sea noise.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run a scenario and write the hydrophones' signals to signals.wav
    #[command(after_long_help = format!("The built-in scenario:\n\n{}", Scenario::BUILT_IN))]
    Simulate(Simulate),
}

#[derive(Args)]
struct Simulate {
    /// The scenario to run [default: the built-in one, which --help shows]
    #[arg(value_name = "SCENARIO.toml")]
    scenario: Option<PathBuf>,

    /// The directory to write to
    #[arg(long, value_name = "DIR", default_value = "sonar-out")]
    out: PathBuf,

    /// sequential, rayon, opencl[:N] or cuda[:N] [default: SKEL_BACKEND, or the best there is]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,

    /// How many samples to make at a time
    #[arg(long, value_name = "SAMPLES", default_value_t = 4096)]
    block: usize,
}

fn main() -> ExitCode {
    let Command::Simulate(options) = Command::parse();
    match simulate(&options) {
        Ok(report) => {
            // The signals are written, whether or not anyone still reads the report.
            let _ = io::stdout().write_all(report.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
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
    let backend = match &options.backend {
        Some(name) => name.parse()?,
        None => Backend::current()?,
    };
    let channels = scenario.hydrophones.len();
    let path = options.out.join("signals.wav");

    let stages = backend.install(|| -> Result<_> {
        let start = Instant::now();
        let mut simulator = Simulator::new(&scenario, options.block)?;
        fs::create_dir_all(&options.out)
            .map_err(|e| Error::file("create the directory", &options.out, e))?;
        let mut wav = WavFile::create(&path, channels, scenario.sample_rate)?;
        let mut output = Duration::ZERO;
        while let Some(block) = simulator.next_block()? {
            let start = Instant::now();
            wav.write(block.as_slice()?)?;
            output += start.elapsed();
        }
        wav.finish()?;
        Ok([
            ("noisegen", simulator.timings.noisegen),
            ("waveforms", simulator.timings.waveforms),
            ("edatacalc", simulator.timings.edatacalc),
            ("output", output),
            ("total", start.elapsed()),
        ])
    })?;

    let (duration, rate) = (scenario.duration(), scenario.sample_rate);
    let mut report = format!("scenario   {}\nbackend    {backend}\n", scenario.name);
    for (stage, time) in stages {
        if !time.is_zero() {
            let (seconds, speed) = (time.as_secs_f64(), duration / time.as_secs_f64());
            report += &format!("{stage:<10} {seconds:7.3} s {speed:9.2} x real time\n");
        }
    }
    let plural = if channels == 1 { "" } else { "s" };
    report += &format!(
        "wrote      {}: {channels} channel{plural}, {duration:.3} s at {rate} Hz, in pascals\n",
        path.display()
    );
    Ok(report)
}
