//! The sonar benchmark's base case, and its inputs as the peers in C++ and CUDA take them.

#[path = "../sonar/cases.rs"]
#[allow(dead_code, reason = "the sweeps are not run here")]
mod cases;

use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

pub const CHANNELS: usize = 96;
pub const SOURCES: usize = 10;

pub fn scenario() -> Scenario {
    let case = cases::Case {
        channels: CHANNELS,
        sources: SOURCES,
        ..cases::Case::base(cases::Effort::Full)
    };
    case.scenario().expect("the base case is valid")
}

/// The waveforms of the first block.
pub fn bands(scenario: &Scenario, samples: usize) -> skel::Result<Waveforms> {
    let mut bands = Waveforms::new(scenario, samples).expect("the bands are valid");
    bands.cover(0..samples)?;
    Ok(bands)
}

/// All x, then all y, then all z.
pub fn hydrophones(scenario: &Scenario) -> Vec<f64> {
    let along = |k: usize| (scenario.hydrophones.iter()).map(move |p| [p.x, p.y, p.z][k]);
    (0..3).flat_map(along).collect()
}

/// The fields of each `Source`.
pub fn sources(scenario: &Scenario, bands: &Waveforms) -> skel::Result<Vec<f64>> {
    let mut sources = Vec::new();
    for (source, voice) in scenario.sources.iter().zip(bands.stretches.as_slice()?) {
        let track = scenario.track(source.motion);
        let vectors = [track.start, track.drift, track.lead];
        sources.extend(vectors.iter().flat_map(|v| [v.x, v.y, v.z]));
        sources.extend([track.stretch, voice.sound.rate, voice.first_sample]);
    }
    Ok(sources)
}
