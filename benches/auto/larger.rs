//! Predicting the time at 30 times the largest size that has been measured.

use std::time::Instant;

use skel::Backend;
use skel_auto::Settings;

use crate::compare::{Steps, host};
use crate::programs::{self, Program};
use crate::targets::{self, Target::AtMost};
use crate::training::{resume, start, tune};
use crate::turns::is_wanted;

const FACTOR: usize = 30;

/// The larger of the two measured sizes has containers of so many bytes, and the smaller of half.
const BYTES: usize = 160 << 20;

/// The programs whose work grows as their containers do and is done in seconds, with an item's bytes.
const PROGRAMS: [(&str, usize); 9] = [
    ("wave", 8),
    ("Black-Scholes", 16),
    ("dot", 8),
    ("saxpy", 8),
    ("sum", 4),
    ("scan", 8),
    ("Sobel", 8),
    ("water", 48),
    ("bicg, dense", 8),
];

/// Each round starts from the calibration alone, and is followed at once by its check,
/// as the machine's speed drifts.
const ROUNDS: usize = 5;

fn median(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

fn predict(program: &Program, size: usize, auto: Backend) -> f64 {
    [size / 2, size]
        .into_iter()
        .for_each(|size| tune(program, size, &auto));
    let report = program.visit(size, move |steps| {
        skel::profile(|| auto.install(|| steps(1))).1
    });
    let choice = &report.choices()[0];
    let larger = choice.at_size(FACTOR * choice.items());
    larger.predictions()[0].total_time().as_secs_f64()
}

fn measure(steps: Steps<'_>) -> f64 {
    median([(); 3].map(|()| {
        let start = Instant::now();
        steps(1);
        start.elapsed().as_secs_f64()
    }))
}

pub fn run() {
    let host = host();
    let backends = vec![("host", host.executor())];
    let calibration = start(&backends, Settings::default()).0.history();
    println!("On {host}, at {FACTOR} times the largest size that was measured\n");
    println!("| Program | Measured ms | Error in each round |\n|---|---:|---|");
    let (mut errors, mut drifts) = (Vec::new(), Vec::new());
    for (name, item) in PROGRAMS {
        let program = programs::all()
            .into_iter()
            .find(|it| it.name == name)
            .unwrap();
        let size = if is_wanted() { BYTES / item } else { 1000 };
        let autos =
            [(); ROUNDS].map(|()| resume(&backends, calibration.clone(), Settings::default()).1);
        let rounds = program.visit(FACTOR * size, move |steps| {
            steps(1);
            autos.map(|auto| (predict(&program, size, auto), measure(steps)))
        });
        let own = rounds.map(|(predicted, measured)| 100.0 * (predicted / measured - 1.0));
        let time = 1e3 * median(rounds.map(|round| round.1));
        println!(
            "| {name} | {time:.0} | {} |",
            own.map(|error| format!("{error:+.1}%")).join(", ")
        );
        errors.extend(own.map(f64::abs));
        drifts.extend(
            rounds
                .windows(2)
                .map(|pair| 100.0 * (pair[0].1 / pair[1].1 - 1.0).abs()),
        );
    }
    let worst = |numbers: &[f64]| numbers.iter().copied().fold(0.0, f64::max);
    let [worst_error, worst_drift] = [worst(&errors), worst(&drifts)];
    targets::begin();
    targets::figure("The median error", median(errors), "%", AtMost(10.0));
    targets::figure("The worst error", worst_error, "%", AtMost(20.0));
    println!(
        "\nA measurement differs from the next by {:.1}% at the median, and {worst_drift:.1}% at worst.",
        median(drifts)
    );
}
