//! What must not depend on the block size or the backend, and what is copied.

use skel::Backend;
use skel_sonar::decomposition::Decomposition;
use skel_sonar::simulator::Simulator;

use crate::signal::error_level;
use crate::{channels_of, parse, simulate, simulate_in_blocks};

/// Long enough for the bands' stored stretch to move on.
const EVERYTHING: &str = "sample_rate = 8000\nduration = 0.6\nseed = 3
    array.circle = { count = 3, radius = 4 }
    platform.velocity = [3, 1, 0]
    noise = { wind_speed = 10, shipping = 1 }
    [[source]]
    position = [100, 30, 10]
    velocity = [-150, 0, 0]
    tones = [{ frequency = 700, level = 140 }]
    band = { low = 1000, high = 1500, level = 140 }
    [[source]]
    position = [-3000, 0, 10]
    velocity = [-20, 0, 0]
    band = { low = 0, high = 300, level = 170 }";

#[test]
fn the_block_size_does_not_change_the_signals() {
    let whole = simulate_in_blocks(EVERYTHING, usize::MAX).concat();
    for block in [97, 4097] {
        let error = error_level(&simulate_in_blocks(EVERYTHING, block).concat(), &whole);
        println!("{error:.1} dB");
        assert!(error < -100.0, "{error} dB in blocks of {block}");
    }
}

#[test]
fn a_block_may_be_one_sample() {
    let short = EVERYTHING.replace("duration = 0.6", "duration = 0.005");
    let (single, whole) = (simulate_in_blocks(&short, 1), simulate(&short));
    assert!(error_level(&single.concat(), &whole.concat()) < -100.0);
}

/// Each backend has its own decomposition.
#[test]
fn the_backend_does_not_change_the_signals() {
    let sequential: Backend = "sequential".parse().unwrap();
    let reference = sequential.install(|| simulate(EVERYTHING)).concat();
    assert!(error_level(&simulate(EVERYTHING).concat(), &reference) < -100.0);
}

#[test]
fn with_one_decomposition_the_backend_does_not_change_a_bit() {
    let (scenario, backend) = (parse(EVERYTHING), Backend::current().unwrap());
    let decomposition = Decomposition::suited_to(&backend);
    let run = || {
        channels_of(
            &scenario,
            Simulator::split(&scenario, 4096, decomposition).unwrap(),
        )
    };
    assert!(run() == "sequential".parse::<Backend>().unwrap().install(run));
}

#[test]
fn after_the_first_block_only_the_signals_are_copied() {
    let mut simulator = Simulator::new(&parse(EVERYTHING), 1600).unwrap();
    simulator.next_block().unwrap();
    for _ in 0..2 {
        let (block, making) = skel::profile(|| simulator.next_block().unwrap().unwrap());
        assert_eq!((making.bytes_to_device(), making.bytes_to_host()), (0, 0));
        assert_eq!(block.as_slice().unwrap().len(), 1600 * 3);
    }
    assert!(simulator.next_block().unwrap().is_none());
}

#[test]
fn an_empty_sea_is_silent() {
    let text = "sample_rate = 8000\nduration = 0.001\narray.positions = [[0, 0, 0]]";
    assert_eq!(simulate_in_blocks(text, 3), [[0.0; 8]]);
}

/// The stored stretch is sized from bounds on the delay; reading past it is a fault.
#[test]
fn the_stored_stretch_holds_the_fastest_passes() {
    for (source, platform) in [(1480, 0), (-1480, 0), (0, 1480), (1400, -1400), (900, 950)] {
        let channels = simulate(&format!(
            "sample_rate = 1000\nduration = 5
            array.positions = [[-40, 0, 0], [0, 0, 0], [90, 5, 0]]
            platform.velocity = [{platform}, 0, 0]
            [[source]]
            position = [{}, 8, 0]
            velocity = [{source}, 0, 0]
            band = {{ low = 1, high = 6, level = 150 }}",
            3 * (platform - source)
        ));
        assert!(channels.concat().iter().all(|x| x.is_finite() && *x != 0.0));
    }
}
