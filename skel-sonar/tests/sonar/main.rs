//! The simulator's tests, on the backend that `SKEL_BACKEND` names.

mod array_file;
mod bands;
mod beams;
mod bearings;
mod blocks;
mod command;
mod decompositions;
mod flac;
mod hard;
mod listen;
mod noise;
mod outputs;
mod propagation;
mod recordings;
mod room;
mod scenario;
mod signal;
mod tones;
mod wav;

use skel_sonar::scenario::Scenario;
use skel_sonar::simulator::Simulator;

fn parse(text: &str) -> Scenario {
    Scenario::parse("test.toml", text).unwrap()
}

/// Each channel's samples, in pascals.
fn simulate_in_blocks(text: &str, block: usize) -> Vec<Vec<f64>> {
    let scenario = parse(text);
    channels_of(&scenario, Simulator::new(&scenario, block).unwrap())
}

fn channels_of(scenario: &Scenario, mut simulator: Simulator) -> Vec<Vec<f64>> {
    let mut channels = vec![Vec::new(); scenario.hydrophones.len()];
    while let Some(block) = simulator.next_block().unwrap() {
        for row in block.as_slice().unwrap().chunks(channels.len()) {
            for (channel, &value) in channels.iter_mut().zip(row) {
                channel.push(f64::from(value));
            }
        }
    }
    assert_eq!(channels[0].len(), scenario.samples);
    channels
}

fn simulate(text: &str) -> Vec<Vec<f64>> {
    simulate_in_blocks(text, 4096)
}
