//! Noisegen and Edatacalc, each in the decomposition that a device gets by default.

use skel::Result;
use skel::prelude::*;
use skel_gpu::Grid;
use skel_sonar::decomposition::{NoiseItem, SignalItem};
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::noise::filter::{Filter, SECTIONS};
use skel_sonar::noise::{Noisegen, warm_up_samples};
use skel_sonar::scenario::Scenario;

use crate::compare::{Bench, Times, compare};
use crate::hand::{Array, Plain, Program, value};
use crate::scene::{self, CHANNELS, SOURCES};

/// Half a second, as the base case's 50 ms would time little but launches.
fn samples(bench: &Bench) -> usize {
    bench.size(100, 24_000)
}

/// At this rate the warm-up is a multiple of 4 samples, as the hand-written kernels need.
fn scenario() -> Scenario {
    let mut scenario = scene::scenario();
    scenario.sample_rate = 48_000;
    scenario
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Block {
    seed: u64,
    first: u64,
    /// The rows, the channels, the length of a run, and the runs.
    sizes: [u32; 4],
}

// SAFETY: its integers fill it, as 16 bytes of `u32`s follow 16 of `u64`s.
unsafe impl Plain for Block {}
// SAFETY: it is `repr(C)`, and holds nothing but `f64`s.
unsafe impl Plain for Filter {}

pub fn noisegen(bench: &Bench) -> Result<Times> {
    const RUN: usize = NoiseItem::USUAL_RUN;
    const DELAYS: usize = 2 * SECTIONS;
    let entries = ["transition", "from_rest", "carry", "again"];
    let program = Program::new(&bench.device, include_str!("cuda/noisegen.cu"), &entries)?;
    let (scenario, rows) = (scenario(), samples(bench));
    let sea = scenario.sea.expect("the scene has noise");
    let (filter, warm_up) = (Filter::fit(sea, 48_000.0), warm_up_samples(48_000));

    let (most, zeros) = (rows.max(warm_up), |len| {
        Array::new(&bench.device, &vec![0_f64; len])
    });
    let (matrix, kept) = (zeros(DELAYS * DELAYS)?, zeros(DELAYS * CHANNELS)?);
    let (states, output) = (
        zeros(most.div_ceil(RUN) * DELAYS * CHANNELS)?,
        zeros(most * CHANNELS)?,
    );
    let arguments = [value(&filter), value(&(RUN as u32)), matrix.argument()];
    // SAFETY: the matrix has room for each pair of delays.
    unsafe { program.launch("transition", Grid::Threads(DELAYS), &arguments)? };
    let mut made = 0;
    let mut fill = |rows: usize| {
        let runs = rows.div_ceil(RUN);
        let block = Block {
            seed: scenario.seed,
            first: made,
            sizes: [rows, CHANNELS, RUN, runs].map(|n| n as u32),
        };
        made += rows as u64;
        let all = [
            value(&filter),
            value(&block),
            states.argument(),
            kept.argument(),
            output.argument(),
        ];
        let carried = [
            value(&block),
            matrix.argument(),
            kept.argument(),
            states.argument(),
        ];
        // SAFETY: the arrays have room for the most rows, and a block has at least a warp.
        unsafe {
            program.launch("from_rest", Grid::Threads(runs * CHANNELS), &all[..3])?;
            program.launch("carry", Grid::Blocks(CHANNELS), &carried)?;
            program.launch("again", Grid::Threads(runs * CHANNELS), &all)
        }
    };
    fill(warm_up)?;

    // The other decomposition is not timed. It runs so that a check of the programs sees it.
    let mut block = Matrix::filled((rows, CHANNELS), 0.0);
    Noisegen::new(&scenario, sea, NoiseItem::Channel)?.fill(&mut block)?;
    let mut ours = Noisegen::new(&scenario, sea, NoiseItem::Run(RUN))?;
    compare(
        bench,
        (&mut block, |block| ours.fill(block)),
        (&output, || fill(rows)),
    )
}

pub fn edatacalc(bench: &Bench) -> Result<Times> {
    let program = Program::new(
        &bench.device,
        include_str!("cuda/edatacalc.cu"),
        &["edatacalc"],
    )?;
    let (scenario, rows) = (scenario(), samples(bench));
    let (bands, mut block) = (
        scene::bands(&scenario, rows)?,
        Matrix::filled((rows, CHANNELS), 0.0),
    );
    let hydrophones = Array::new(&bench.device, &scene::hydrophones(&scenario))?;
    let sources = Array::new(&bench.device, &scene::sources(&scenario, &bands)?)?;
    let tables = Array::new(&bench.device, bands.splines.as_slice()?)?;
    let output = Array::new(&bench.device, block.as_slice()?)?;
    let (shape, period) = (
        [rows, CHANNELS, SOURCES, bands.splines.cols()].map(|n| n as u32),
        1.0 / 48_000.0_f64,
    );
    let arguments = [
        value(&shape),
        value(&scenario.sound_speed),
        value(&period),
        hydrophones.argument(),
        sources.argument(),
        tables.argument(),
        output.argument(),
    ];
    // SAFETY: the arrays have this shape, and skel has read the same places with checks.
    let theirs =
        || unsafe { program.launch("edatacalc", Grid::Threads(rows * CHANNELS), &arguments) };
    let mut ours = Edatacalc::new(&scenario, SignalItem::SampleChannel);
    compare(
        bench,
        (&mut block, |block| ours.add_to(block, 0, &bands)),
        (&output, theirs),
    )
}
