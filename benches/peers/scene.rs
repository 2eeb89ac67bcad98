//! The sonar benchmark's base case, and its inputs as the peers in C++ and CUDA take them.

use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

pub const CHANNELS: usize = 96;
pub const SOURCES: usize = 10;

/// A moving circle of hydrophones, with moving bands all around it.
pub fn scenario(sample_rate: u32) -> Scenario {
    let source = |number: usize| {
        let (east, north) = (number as f64).sin_cos();
        let [x, y] = [north, east].map(|part| part * (500 + 100 * number) as f64);
        format!(
            "{{ position = [{x}, {y}, 20], velocity = [{east}, -5, 0], \
            band = {{ low = 500, high = 4000, level = 150 }} }}"
        )
    };
    let sources = Vec::from_iter((0..SOURCES).map(source)).join(", ");
    let text = format!(
        "sample_rate = {sample_rate}
        duration = 1
        seed = 1
        noise = {{ wind_speed = 5, shipping = 0.5 }}
        platform = {{ position = [0, 0, 50], velocity = [2, 0, 0] }}
        array.circle = {{ count = {CHANNELS}, radius = 1.5 }}
        source = [{sources}]"
    );
    Scenario::parse("the base case", &text).expect("the base case is valid")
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
