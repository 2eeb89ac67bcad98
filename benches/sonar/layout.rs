//! A scenario as the peers in C++, CUDA and OpenCL take it.

use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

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
