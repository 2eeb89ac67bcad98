//! Noisegen and Edatacalc on every backend, beside the same algorithms in plain Rust.

#[path = "sonar/plain_edatacalc.rs"]
mod plain_edatacalc;
#[path = "sonar/plain_noisegen.rs"]
mod plain_noisegen;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use skel::prelude::*;
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::noise::Noisegen;
use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

use plain_edatacalc::PlainEdatacalc;
use plain_noisegen::PlainNoisegen;

const SAMPLES: usize = 2205;
const CHANNELS: usize = 96;
const SOURCES: usize = 10;

/// A moving circle of hydrophones, with moving bands all around it.
fn base_case() -> Scenario {
    let mut text = format!(
        "sample_rate = 44100\nduration = 1\nseed = 1
        array.circle = {{ count = {CHANNELS}, radius = 1.5 }}
        platform = {{ position = [0, 0, 50], velocity = [2, 0, 0] }}
        noise = {{ wind_speed = 5, shipping = 0.5 }}\n"
    );
    for source in 0..SOURCES {
        let (east, north) = (source as f64).sin_cos();
        let range = 500.0 + 100.0 * source as f64;
        let (position, velocity) = ([range * north, range * east, 20.0], [east, -5.0, 0.0]);
        text += &format!(
            "[[source]]\nposition = {position:?}\nvelocity = {velocity:?}
            band = {{ low = 500, high = 4000, level = 150 }}\n"
        );
    }
    Scenario::parse("the base case", &text).unwrap()
}

fn silence() -> Matrix<f32> {
    Matrix::filled((SAMPLES, CHANNELS), 0.0)
}

/// The difference must be 100 dB under the signal, which a silent one fails too.
fn assert_same(name: &str, plain: impl Iterator<Item = f32>, skel: &Matrix<f32>) {
    let (mut error, mut signal) = (0.0, 0.0);
    for (plain, &skel) in plain.zip(skel.as_slice().unwrap()) {
        error += f64::from(plain - skel).powi(2);
        signal += f64::from(skel).powi(2);
    }
    assert!(error < 1e-10 * signal, "{name} differs from skel's result");
}

fn noisegen(criterion: &mut Criterion) {
    let scenario = base_case();
    let sea = scenario.sea.unwrap();
    let mut group = criterion.benchmark_group("noisegen");
    group.throughput(Throughput::Elements((SAMPLES * CHANNELS) as u64));

    let mut first_block = silence();
    let mut noisegen = Noisegen::new(&scenario, sea).unwrap();
    noisegen.fill(&mut first_block).unwrap();

    type Fill = fn(&mut PlainNoisegen, &mut [f32]);
    let baselines: [(&str, Fill); 2] = [
        ("plain/one-thread", PlainNoisegen::fill),
        ("plain/rayon", PlainNoisegen::par_fill),
    ];
    for (name, fill) in baselines {
        let mut plain = PlainNoisegen::new(&scenario, sea);
        let mut block = vec![0.0; SAMPLES * CHANNELS];
        fill(&mut plain, &mut block);
        let by_rows = (0..block.len()).map(|i| block[i % CHANNELS * SAMPLES + i / CHANNELS]);
        assert_same(name, by_rows, &first_block);
        group.bench_function(name, |b| b.iter(|| fill(&mut plain, black_box(&mut block))));
    }

    for backend in Backend::available() {
        backend.install(|| {
            let mut noisegen = Noisegen::new(&scenario, sea).unwrap();
            let mut block = silence();
            noisegen.fill(&mut block).unwrap();
            assert!(block.as_slice().unwrap() == first_block.as_slice().unwrap());
            group.bench_function(format!("skel/{backend}"), |b| {
                b.iter(|| {
                    noisegen.fill(&mut block).unwrap();
                    backend.wait().unwrap();
                })
            });
        });
    }
    group.finish();
}

fn edatacalc(criterion: &mut Criterion) {
    let scenario = base_case();
    let mut group = criterion.benchmark_group("edatacalc");
    group.throughput(Throughput::Elements((SAMPLES * CHANNELS * SOURCES) as u64));

    let mut bands = Waveforms::new(&scenario, SAMPLES).unwrap();
    bands.cover(0..SAMPLES).unwrap();
    let edatacalc = Edatacalc::new(&scenario);
    let mut first_block = silence();
    edatacalc.add_to(&mut first_block, 0, &bands).unwrap();

    type Add = fn(&PlainEdatacalc, &mut [f32]);
    let baselines: [(&str, Add); 2] = [
        ("plain/one-thread", PlainEdatacalc::add_to),
        ("plain/rayon", PlainEdatacalc::par_add_to),
    ];
    let plain = PlainEdatacalc::new(&scenario, &bands);
    for (name, add_to) in baselines {
        let mut block = vec![0.0; SAMPLES * CHANNELS];
        add_to(&plain, &mut block);
        assert_same(name, block.iter().copied(), &first_block);
        group.bench_function(name, |b| b.iter(|| add_to(&plain, black_box(&mut block))));
    }

    for backend in Backend::available() {
        backend.install(|| {
            let mut block = silence();
            edatacalc.add_to(&mut block, 0, &bands).unwrap();
            assert!(block.as_slice().unwrap() == first_block.as_slice().unwrap());
            group.bench_function(format!("skel/{backend}"), |b| {
                b.iter(|| {
                    edatacalc.add_to(&mut block, 0, &bands).unwrap();
                    backend.wait().unwrap();
                })
            });
        });
    }
    group.finish();
}

criterion_group!(benches, noisegen, edatacalc);
criterion_main!(benches);
