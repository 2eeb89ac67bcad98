//! Every way to split the kernels gives the same signals.

use skel::prelude::*;
use skel_sonar::decomposition::{Decomposition, NoiseItem, SignalItem};
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::simulator::Simulator;
use skel_sonar::waveform::Waveforms;

use crate::signal::error_level;
use crate::{channels_of, parse};

const SOURCES: &str = "sample_rate = 8000\nduration = 0.01
    array.circle = { count = 19, radius = 2 }
    platform = { position = [0, 0, 30], velocity = [3, 1, 0] }
    propagation = { absorption = true, surface_reflection = true }
    [[source]]
    position = [100, 30, 10]
    velocity = [-150, 0, 0]
    tones = [{ frequency = 700, level = 130 }, { frequency = 3000, level = 130 }]
    band = { low = 1000, high = 1500, level = 130 }
    [[source]]
    position = [-3000, 0, 10]
    band = { low = 0, high = 300, level = 170 }
    [[source]]
    position = [0, 50, 20]
    tones = [{ frequency = 90, level = 125 }]";

fn signals(text: &str, block: usize, noisegen: NoiseItem, edatacalc: SignalItem) -> Vec<f64> {
    let (scenario, decomposition) = (
        parse(text),
        Decomposition {
            noisegen,
            edatacalc,
        },
    );
    channels_of(
        &scenario,
        Simulator::split(&scenario, block, decomposition).unwrap(),
    )
    .concat()
}

/// The higher the rate, the nearer the poles lie to 1, and the more the carrying could lose.
#[test]
fn runs_give_the_noise_of_whole_channels() {
    // Runs that fill a block, that leave a rest, and that outlast it.
    let splits = [(7, 101), (1, 150), (64, 128), (64, 33)];
    for (rate, duration, splits) in [(8000, 0.05, &splits[..]), (192_000, 0.003, &splits[..1])] {
        let text = format!(
            "sample_rate = {rate}\nduration = {duration}\narray.line = {{ count = 3, spacing = 1 }}
            noise = {{ wind_speed = 5, shipping = 1 }}"
        );
        let whole = signals(&text, 4096, NoiseItem::Channel, SignalItem::Sample);
        for &(run, block) in splits {
            let runs = signals(&text, block, NoiseItem::Run(run), SignalItem::Sample);
            let error = error_level(&runs, &whole);
            assert!(
                error < -120.0,
                "{error} dB at {rate} Hz, runs of {run} in {block}"
            );
        }
    }
}

#[test]
fn every_work_item_adds_the_same_sources_to_the_noise() {
    let text = format!("noise = {{ wind_speed = 5, shipping = 1 }}\n{SOURCES}");
    let usual = signals(&text, 80, NoiseItem::Channel, SignalItem::SampleChannel);
    for item in SignalItem::ALL {
        let error = error_level(&signals(&text, 33, NoiseItem::Channel, item), &usual);
        assert!(error < -120.0, "{error} dB with {item}");
    }
}

#[test]
fn sources_take_turns_when_their_parts_do_not_fit() {
    // Seven emitters in turns of four leave one place silent.
    let scenario = parse(&format!(
        "{}{}",
        SOURCES.replace("surface_reflection = true", "surface_reflection = false"),
        "\n[[source]]\nposition = [9, 9, 9]\ntones = [{ frequency = 500, level = 110 }]".repeat(4)
    ));
    let mut waveforms = Waveforms::new(&scenario, 10).unwrap();
    waveforms.cover(0..10).unwrap();
    let heard = |item, room: usize| -> Vec<f64> {
        let (mut edatacalc, mut block) = (
            Edatacalc::new(&scenario, item),
            Matrix::filled((10, 19), 0.0),
        );
        edatacalc.most_part_values = room;
        edatacalc.add_to(&mut block, 0, &waveforms).unwrap();
        block
            .as_slice()
            .unwrap()
            .iter()
            .map(|&x| x.into())
            .collect()
    };
    let usual = heard(SignalItem::SampleChannel, 0);
    for item in [SignalItem::SampleSource, SignalItem::SampleSourceChannel] {
        for room in [1, 4 * 10 * 19] {
            assert!(
                error_level(&heard(item, room), &usual) < -120.0,
                "{item} in {room}"
            );
        }
    }
}
