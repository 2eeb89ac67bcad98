//! The sonar benchmark's base case.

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
