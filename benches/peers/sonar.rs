//! Noisegen and Edatacalc, in the base case of the sonar benchmark.

#[path = "../sonar/plain_edatacalc.rs"]
#[allow(dead_code, reason = "the one-thread form is not timed here")]
mod plain_edatacalc;
#[path = "../sonar/plain_noisegen.rs"]
mod plain_noisegen;

use std::hint::black_box;

use plain_edatacalc::PlainEdatacalc;
use plain_noisegen::PlainNoisegen;
use skel::prelude::*;
use skel_sonar::decomposition::{NoiseItem, SignalItem};
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::noise::filter::{Filter, SECTIONS};
use skel_sonar::noise::{Noisegen, warm_up_samples};

use crate::compare::{Times, check, compare};
use crate::race::{direct, in_pool, race_peers};
use crate::scene::{self, CHANNELS, SOURCES};
use crate::{cpp, layout};

const TOLERANCE: f64 = 1e-5;

pub fn noisegen(samples: usize) -> skel::Result<Times> {
    let scenario = scene::scenario();
    let sea = scenario.sea.expect("the base case has noise");
    let mut ours = Noisegen::new(&scenario, sea, NoiseItem::Channel)?;
    let mut plain = PlainNoisegen::new(&scenario, sea);

    let filter = Filter::fit(sea, scenario.sample_rate.into());
    let fill = |block: &mut [f32], (delays, made): &mut (Vec<f64>, usize)| {
        let (rows, filter) = (block.len() / CHANNELS, (&raw const filter).cast());
        let (delays, out) = (delays.as_mut_ptr(), block.as_mut_ptr());
        // SAFETY: C++ shares the filter's layout, and the arrays have room for all channels.
        unsafe { cpp::noisegen(CHANNELS, rows, *made, scenario.seed, filter, delays, out) };
        *made += rows;
    };

    let mut block = Matrix::filled((samples, CHANNELS), 0.0);
    let [mut of_rayon, mut of_cpp] = [block.to_vec()?, block.to_vec()?];
    ours.fill(&mut block)?;
    plain.par_fill(&mut of_rayon);
    let expected = block.as_slice()?;
    // Rayon's block holds one channel after another.
    let by_rows = (0..block.len()).map(|i| of_rayon[i % CHANNELS * samples + i / CHANNELS]);
    check("rayon", &Vec::from_iter(by_rows), expected, TOLERANCE);

    let at_rest = || (vec![0.0; CHANNELS * 2 * SECTIONS], 0);
    let mut warm_up = vec![0.0; warm_up_samples(scenario.sample_rate) * CHANNELS];
    let builds = Vec::from_iter(cpp::Build::all().filter(|build| {
        let mut state = at_rest();
        let has_peer = build.run(|| {
            fill(&mut warm_up, &mut state);
            fill(&mut of_cpp, &mut state);
        });
        if has_peer {
            check(build.name(), &of_cpp, expected, TOLERANCE);
        }
        has_peer
    }));
    let mut state = at_rest();
    Ok(race_peers(
        direct(|| ours.fill(&mut block).unwrap()),
        in_pool(|| plain.par_fill(black_box(&mut of_rayon))),
        &builds,
        &mut || fill(&mut of_cpp, &mut state),
    ))
}

pub fn edatacalc(samples: usize) -> skel::Result<Times> {
    let scenario = scene::scenario();
    let bands = scene::bands(&scenario, samples)?;
    let mut ours = Edatacalc::new(&scenario, SignalItem::SampleChannel);
    let plain = PlainEdatacalc::new(&scenario, &bands);

    let (hydrophones, sources) = (
        layout::hydrophones(&scenario),
        layout::sources(&scenario, &bands)?,
    );
    let tables = bands.splines.as_slice()?;
    let shape = [samples, CHANNELS, SOURCES, bands.splines.cols()];
    let (speed, period) = (scenario.sound_speed, 1.0 / f64::from(scenario.sample_rate));
    compare(
        Matrix::filled((samples, CHANNELS), 0.0),
        TOLERANCE,
        |block| ours.add_to(block, 0, &bands),
        |block| plain.par_add_to(block),
        |block| {
            let (hydrophones, sources) = (hydrophones.as_ptr(), sources.as_ptr());
            let (tables, out) = (tables.as_ptr(), block.as_mut_ptr());
            // SAFETY: the arrays have this shape, and skel has read the same places with checks.
            unsafe { cpp::edatacalc(&shape, speed, period, hydrophones, sources, tables, out) }
        },
    )
}
