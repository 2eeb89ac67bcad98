//! Noisegen and Edatacalc by hand, for CUDA and for OpenCL, in the decompositions that a device gets.

use std::rc::Rc;

use skel::Result;
use skel_gpu::{Device, Grid};
use skel_sonar::noise::filter::{Filter, SECTIONS};
use skel_sonar::noise::warm_up_samples;
use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

use super::{Array, Launch, Plain, Program, blocks};
use crate::layout;

const NOISEGEN: &str = concat!(include_str!("dialects.cl"), include_str!("noisegen.cl"));
const EDATACALC: &str = concat!(include_str!("dialects.cl"), include_str!("edatacalc.cl"));

const DELAYS: usize = 2 * SECTIONS;

/// The array that has a block, row by row, and a call that queues the next block.
pub type Peer = (Array, Box<dyn FnMut() -> Result<()>>);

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

/// Its blocks have so many `rows`, in runs of `run`.
pub fn noisegen<D: Device>(
    device: &Rc<D>,
    scenario: &Scenario,
    rows: usize,
    run: usize,
) -> Result<Peer> {
    let (seed, channels, rate) = (
        scenario.seed,
        scenario.hydrophones.len(),
        scenario.sample_rate,
    );
    let filter = Filter::fit(scenario.sea.expect("the scenario has noise"), rate.into());
    let (warm_up, zeros) = (warm_up_samples(rate), |len| {
        Array::new(&**device, &vec![0_f64; len])
    });
    let (matrix, kept) = (zeros(DELAYS * DELAYS)?, zeros(DELAYS * channels)?);
    let states = zeros(rows.max(warm_up).div_ceil(run) * DELAYS * channels)?;
    let output = zeros(rows.max(warm_up) * channels)?;
    let transition = Launch::new(
        "transition",
        Grid::Threads(DELAYS),
        &[&filter, &run, &matrix],
    );
    let samples = output.clone();
    let launches = move |first: usize, rows: usize| {
        let (runs, first) = (rows.div_ceil(run), first as u64);
        let sizes = [rows, channels, run, runs].map(|n| n as u32);
        let (block, threads) = (Block { seed, first, sizes }, Grid::Threads(runs * channels));
        [
            Launch::new("from_rest", threads, &[&filter, &block, &states]),
            Launch::new(
                "carry",
                blocks([channels], DELAYS),
                &[&block, &matrix, &kept, &states],
            ),
            Launch::new(
                "again",
                threads,
                &[&filter, &block, &states, &kept, &samples],
            ),
        ]
    };
    let start = Vec::from_iter([transition].into_iter().chain(launches(0, warm_up)));
    let (program, mut made) = (Program::new(device, NOISEGEN, &start)?, warm_up);
    // SAFETY: the arrays have room for each pair of delays, and for the most rows.
    unsafe { program.run(&start)? };
    let fill = move || {
        made += rows;
        // SAFETY: as above.
        unsafe { program.run(&launches(made - rows, rows)) }
    };
    Ok((output, Box::new(fill)))
}

/// It adds to a block of so many `rows`, which starts as silence. The `bands` cover those.
pub fn edatacalc<D: Device>(
    device: &Rc<D>,
    scenario: &Scenario,
    rows: usize,
    bands: &Waveforms,
) -> Result<Peer> {
    let channels = scenario.hydrophones.len();
    let hydrophones = Array::new(&**device, &layout::hydrophones(scenario))?;
    let sources = Array::new(&**device, &layout::sources(scenario, bands)?)?;
    let tables = Array::new(&**device, bands.splines.as_slice()?)?;
    let output = Array::new(&**device, &vec![0_f32; rows * channels])?;
    let shape = [rows, channels, scenario.sources.len(), bands.splines.cols()].map(|n| n as u32);
    let (speed, period) = (scenario.sound_speed, 1.0 / f64::from(scenario.sample_rate));
    let launch = [Launch::new(
        "edatacalc",
        Grid::Threads(rows * channels),
        &[
            &shape,
            &speed,
            &period,
            &hydrophones,
            &sources,
            &tables,
            &output,
        ],
    )];
    let program = Program::new(device, EDATACALC, &launch)?;
    // SAFETY: the arrays have this shape, and the bands have every place that these rows read.
    Ok((output, Box::new(move || unsafe { program.run(&launch) })))
}
