//! `skel-sonar simulate`

use std::path::Path;
use std::time::Instant;

use super::analysis::Analysis;
use super::report::Report;
use crate::audio::wav;
use crate::beamformer::Plan;
use crate::error::Result;
use crate::geometry;
use crate::output::TrueTrack;
use crate::part::Part;
use crate::scenario::Scenario;
use crate::simulator::Simulator;

const SIGNALS: &str = "signals.wav";
/// Steps of a true track. Every other one is drawn.
const TRACK_STEPS: u32 = 101;

/// Runs on the current backend, writes into the directory `out`, and gives the report.
pub fn simulate(scenario: &Scenario, block: usize, out: &Path) -> Result<String> {
    let mut report = Report::new("scenario", scenario.name.clone())?;
    let (channels, rate) = (scenario.hydrophones.len(), scenario.sample_rate);
    let plan = Plan::for_scenario(scenario, None)?;
    let mut simulator = Simulator::new(scenario, block)?;
    let mut wav = wav::Writer::new(Part::claim(out, SIGNALS, &scenario.inputs)?, channels, rate)?;
    let mut analysis = Analysis::new(&plan, None, out, &scenario.inputs)?;

    while let Some(block) = simulator.next_block()? {
        let start = Instant::now();
        let values = block.as_slice()?;
        wav.write(values)?;
        analysis.output += start.elapsed();
        analysis.add(values)?;
    }

    report.stage("noisegen", simulator.timings.noisegen);
    report.stage("waveforms", simulator.timings.waveforms);
    report.stage("edatacalc", simulator.timings.edatacalc);
    let (duration, plural) = (scenario.duration(), if channels == 1 { "" } else { "s" });
    report.wrote(format_args!(
        "{}: {channels} channel{plural}, {duration:.3} s at {rate} Hz, in pascals",
        out.join(SIGNALS).display()
    ));
    report.notes(&scenario.inputs.notes);
    let numbers: Vec<usize> = (0..channels).collect();
    analysis.finish(
        vec![wav.finish()?],
        &true_tracks(scenario),
        &numbers,
        &mut report,
    )?;
    Ok(report.finish(duration))
}

fn true_tracks(scenario: &Scenario) -> Vec<TrueTrack> {
    let centre = geometry::bounds(&scenario.hydrophones).0;
    let time = |step| scenario.duration() * f64::from(step) / f64::from(TRACK_STEPS);
    let track = |source| {
        (0..=TRACK_STEPS)
            .map(|k| scenario.bearing(source, centre, time(k)))
            .collect()
    };
    scenario.sources.iter().map(track).collect()
}
