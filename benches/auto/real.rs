//! The time that `auto` loses on this machine's backends, and what a choice costs.

use std::convert::Infallible;
use std::hint::black_box;
use std::sync::OnceLock;
use std::time::Duration;

use skel::prelude::*;
use skel_auto::{History, Settings};

use crate::compare::Steps;
use crate::programs::Program;
use crate::race::{direct, race};
use crate::targets::{self, Target::AtMost};
use crate::training::{Backends, Training, resume, start};
use crate::turns::{is_wanted, quickest};
use crate::{programs, sizes};

const TURNS: usize = 5;
const TURN: Duration = Duration::from_millis(4);

/// What a warm choice may cost, in seconds.
const ALLOWANCE: f64 = 1e-6;

/// The seconds of each backend's quickest step. One that is far behind drops out.
fn time(backends: &[Backend], steps: Steps<'_>) -> Vec<f64> {
    let mut times = vec![f64::INFINITY; backends.len()];
    for turn in 0..if is_wanted() { TURNS } else { 1 } {
        let best = times.iter().copied().fold(f64::INFINITY, f64::min);
        for (backend, time) in backends.iter().zip(&mut times) {
            if turn > 0 && *time > (3.0 * best).max(0.02) {
                continue;
            }
            backend.install(|| {
                // The first step brings the containers.
                steps(1);
                let Ok(seconds) = quickest::<Infallible>(TURN, || {
                    steps(1);
                    Ok(())
                });
                *time = time.min(seconds);
            });
        }
    }
    times
}

/// The geometric mean of the time that one contender lost, in per cent.
fn lost(cases: &[Vec<f64>], column: usize) -> f64 {
    let logarithms = cases.iter().map(|case| case[column].ln());
    100.0 * (logarithms.sum::<f64>() / cases.len() as f64).exp_m1()
}

/// Times `programs`. `auto` is tuned on all there are.
pub fn run(programs: &[Program]) {
    static TRAINING: OnceLock<Training> = OnceLock::new();
    let fixed = Backend::available();
    let name = |backend: &Backend| &*backend.to_string().leak();
    let backends: Backends = fixed.iter().map(|it| (name(it), it.executor())).collect();
    let training =
        TRAINING.get_or_init(|| Training::new(&programs::all(), &backends, Settings::default));
    let frozen = |history: History| {
        start(
            &backends,
            Settings {
                history,
                learns: false,
                ..Settings::default()
            },
        )
    };
    let (trained, calibrated) = (
        frozen(training.without(None)),
        frozen(training.calibration.clone()),
    );

    let mut names = Vec::from_iter(backends.iter().map(|backend| backend.0));
    names.extend(["auto, calibrated only", "auto, held out", "auto, tuned"]);
    println!(
        "Time lost against each case's best backend, at {:?} items\n",
        sizes()
    );
    println!(
        "| Program | {} |\n|---|{}",
        names.join(" | "),
        "---:|".repeat(names.len())
    );
    let row = |name: &str, cases: &[Vec<f64>]| {
        let cells = (0..names.len()).map(|column| format!("{:.1}%", lost(cases, column)));
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    };
    let mut cases = Vec::new();
    for program in programs {
        let held_out = frozen(training.without(Some(program.family()))).1;
        let all = [
            &fixed[..],
            &[calibrated.1.clone(), held_out, trained.1.clone()],
        ]
        .concat();
        let auto = trained.1.clone();
        let report = program.visit(10, move |steps| {
            skel::profile(|| auto.install(|| steps(1))).1
        });
        let allowance = ALLOWANCE * report.choices().len() as f64;
        for size in sizes() {
            let all = all.clone();
            let mut times = program.visit(size, move |steps| time(&all, steps));
            let best = times[..fixed.len()]
                .iter()
                .copied()
                .fold(f64::INFINITY, f64::min);
            for time in &mut times[fixed.len()..] {
                *time = (*time - allowance).max(best.min(*time));
            }
            cases.push(Vec::from_iter(times.iter().map(|time| time / best)));
        }
        row(program.name, &cases[cases.len() - sizes().len()..]);
    }
    row(&format!("All {} cases", cases.len()), &cases);
    targets::begin();
    let held_out = fixed.len() + 1;
    targets::figure(names[held_out], lost(&cases, held_out), "%", AtMost(10.0));
    println!("\n{}", trained.0.trees().unwrap());

    let auto = resume(&backends, training.without(None), Settings::default()).1;
    let (x, sum) = (Vector::filled(16, 1.5_f32), kernel!(|a: f32, b: f32| a + b));
    overhead("a map", &auto, |out| {
        x.map(kernel!(|x: f32| 2.0 * x)).collect_into(out)
    });
    overhead("a zip", &auto, |out| x.zip(&x).map(sum).collect_into(out));
    overhead("a scan", &auto, |out| x.scan(0.0, sum).collect_into(out));
}

/// Prints what a warm choice adds to a call of 16 items.
fn overhead(name: &str, auto: &Backend, call: impl Fn(&mut Vector<f32>) -> skel::Result<()>) {
    const CALLS: usize = 1000;
    let calls = |backend: &Backend| {
        let mut out = Vector::filled(16, 0.0);
        backend.install(|| (0..CALLS).for_each(|_| call(black_box(&mut out)).unwrap()));
    };
    calls(auto);
    let report = skel::profile(|| auto.install(|| call(&mut Vector::filled(16, 0.0)))).1;
    let winner: Backend = report.choices()[0].backend().parse().unwrap();
    let [with, without] = race([direct(|| calls(auto)), direct(|| calls(&winner))]);
    println!(
        "Choosing {winner} for {name} adds {:.0} ns.",
        (with - without) * 1e9 / CALLS as f64
    );
}
