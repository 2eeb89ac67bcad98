//! Noisegen and Edatacalc, each in the decomposition that a device gets, and the whole simulator.

use std::error::Error;
use std::time::Duration;

use skel::Result;
use skel::prelude::*;
use skel_sonar::decomposition::{NoiseItem, SignalItem};
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::noise::Noisegen;
use skel_sonar::scenario::Scenario;
use skel_sonar::simulator::Simulator;

use crate::compare::{Bench, Times};
use crate::hand::sonar as by_hand;
use crate::scene::{self, CHANNELS};
use crate::turns::{quickest, take_turns};

/// Half a second, as the base case's 50 ms would time little but launches.
fn samples(bench: &Bench) -> usize {
    bench.size(100, 24_000)
}

fn work(rows: usize) -> [usize; 2] {
    [rows * CHANNELS, 4 * rows * CHANNELS]
}

pub fn noisegen(bench: &Bench) -> Result<Times> {
    const RUN: usize = NoiseItem::USUAL_RUN;
    let (scenario, rows) = (scene::scenario(), samples(bench));
    let (output, theirs) = by_hand::noisegen(&bench.device, &scenario, rows, RUN)?;
    let (sea, mut block) = (
        scenario.sea.expect("the scene has noise"),
        Matrix::filled((rows, CHANNELS), 0.0),
    );
    // The other decomposition is not timed. It runs so that a check of the programs sees it.
    Noisegen::new(&scenario, sea, NoiseItem::Channel)?.fill(&mut block)?;
    let mut ours = Noisegen::new(&scenario, sea, NoiseItem::Run(RUN))?;
    bench.compare(
        (&mut block, |block| ours.fill(block)),
        (&output, theirs),
        work(rows),
    )
}

pub fn edatacalc(bench: &Bench) -> Result<Times> {
    let (scenario, rows) = (scene::scenario(), samples(bench));
    let (bands, mut block) = (
        scene::bands(&scenario, rows)?,
        Matrix::filled((rows, CHANNELS), 0.0),
    );
    let (output, theirs) = by_hand::edatacalc(&bench.device, &scenario, rows, &bands)?;
    let mut ours = Edatacalc::new(&scenario, SignalItem::SampleChannel);
    bench.compare(
        (&mut block, |block| ours.add_to(block, 0, &bands)),
        (&output, theirs),
        work(rows),
    )
}

/// The least seconds for the built-in scenario's signals to reach the host, from each backend.
pub fn simulator(
    bench: &Bench,
    backends: [&Backend; 2],
) -> std::result::Result<Times, Box<dyn Error>> {
    let mut scenario = Scenario::parse("built-in", Scenario::BUILT_IN)?;
    scenario.samples = scenario.samples.min(bench.size(200, usize::MAX) as _);
    let simulate = || -> std::result::Result<(), Box<dyn Error>> {
        let mut simulator = Simulator::new(&scenario, 1 << 15)?;
        while let Some(block) = simulator.next_block()? {
            block.as_slice()?;
        }
        Ok(())
    };
    let mut turns =
        backends.map(|backend| move || backend.install(|| quickest(Duration::ZERO, simulate)));
    let times = take_turns(bench.size(1, 4), &mut turns)?;
    Ok([0, 1].map(|k| times[k].iter().copied().fold(f64::NAN, f64::min)))
}
