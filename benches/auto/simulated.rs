//! A simulated fast device behind a slow link. The host's times are those of one real thread.

#[path = "../../tests/suite/auto/machine.rs"]
mod machine;

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Instant;

use machine::{Link, Simulated, now};
use skel::{Backend, EventKind};
use skel_auto::Settings;
use skel_kernel::Element;
use skel_runtime::op::Operand;
use skel_runtime::plan::Pass;

use crate::programs::{self, Program};
use crate::sizes;
use crate::targets::{self, Target};
use crate::training::{Backends, Training, resume};

const LINK: Link = Link {
    latency: 5e-6,
    bytes_per_second: 2e9,
};
const LAUNCH: f64 = 4e-6;

/// The device has so many threads, each so many times slower than the host's with its lanes.
const THREADS: f64 = 2048.0;
const SLOWDOWN: f64 = 16.0;

/// One call, a loop that is often too short to repay a move, and a long one.
const STEPS: [usize; 3] = [1, 5, 100];

/// Runs a pass only the first time, so that all contenders meet the same times.
fn on_host(pass: &Pass<'_>, compute: &dyn Fn()) -> f64 {
    type Key = (TypeId, usize, usize, Vec<u32>);
    thread_local! {
        static TIMES: RefCell<HashMap<Key, f64>> = RefCell::default();
    }
    // The calibration's kernel has its loop's length in a `u32`.
    let mut counts = Vec::new();
    pass.op.visit(pass.all(), &mut |operand| match operand {
        // SAFETY: the value is a `u32`, and is valid during the visit.
        Operand::Value(ty, value) if ty == u32::TYPE => counts.push(unsafe { *value.cast() }),
        _ => {}
    });
    let key = (pass.op.key, pass.all().len(), pass.calls_per_item, counts);
    let time = || {
        let start = Instant::now();
        compute();
        start.elapsed().as_secs_f64()
    };
    TIMES.with_borrow_mut(|times| {
        *times
            .entry(key)
            .or_insert_with(|| time().min(time()).min(time()))
    })
}

fn on_device(pass: &Pass<'_>, compute: &dyn Fn()) -> f64 {
    let calls = pass.calls_per_item;
    let threads =
        pass.all().len() as f64 * calls.max(1) as f64 / pass.op.kind.serial_calls(calls.max(1));
    LAUNCH + on_host(pass, compute) * SLOWDOWN / threads.clamp(SLOWDOWN, THREADS)
}

fn host() -> Simulated {
    Simulated::new("simulated host", on_host, None)
}

fn device() -> Simulated {
    Simulated::new("simulated device", on_device, Some(LINK))
}

fn backends() -> Backends {
    vec![
        ("host", Box::leak(Box::new(host()))),
        ("device", Box::leak(Box::new(device()))),
    ]
}

fn settings() -> Settings {
    Settings {
        clock: now,
        ..Settings::default()
    }
}

/// Each array has the host, the device and `auto`.
struct Case {
    steps: usize,
    seconds: [f64; 3],
    /// The share of its launches that ran on the device.
    on_device: [f64; 3],
}

impl Case {
    fn new(program: &Program, size: usize, steps: usize, auto: Backend) -> Self {
        let [host, device] = [
            Backend::from_executor("host", host()),
            Backend::from_executor("device", device()),
        ];
        let runs = [host, device, auto].map(|backend| {
            program.visit(size, move |take| {
                let (start, report) = (now(), skel::profile(|| backend.install(|| take(steps))).1);
                let launches = || {
                    report
                        .events()
                        .iter()
                        .filter(|event| event.kind() == EventKind::Launch)
                };
                let on_device = launches()
                    .filter(|launch| launch.backend() == "device")
                    .count();
                (now() - start, on_device as f64 / launches().count() as f64)
            })
        });
        Self {
            steps,
            seconds: runs.map(|run| run.0),
            on_device: runs.map(|run| run.1),
        }
    }

    fn device_is_best(&self) -> bool {
        self.seconds[1] < self.seconds[0]
    }

    fn best(&self) -> f64 {
        self.seconds[0].min(self.seconds[1])
    }

    /// Whether most of a contender's launches were where the best choice has all.
    fn is_right(&self, contender: usize) -> bool {
        (self.on_device[contender] > 0.5) == self.device_is_best()
    }
}

/// How often a contender is right, in per cent, and its total time over the best.
fn score(cases: &[&Case], contender: usize) -> [f64; 2] {
    let best: f64 = cases.iter().map(|case| case.best()).sum();
    let right = cases.iter().filter(|case| case.is_right(contender)).count();
    let total: f64 = cases.iter().map(|case| case.seconds[contender]).sum();
    [100.0 * right as f64 / cases.len() as f64, total / best]
}

fn row(name: &str, cases: &[&Case]) {
    let cells = [0, 1, 2].map(|contender| {
        let [right, time] = score(cases, contender);
        format!("{right:.1}% right, {time:.3}×")
    });
    println!("| {name} ({}) | {} |", cases.len(), cells.join(" | "));
}

pub fn run() {
    // The other programs need the results of passes that are skipped here.
    let (programs, mut cases) = (programs::kernels(), Vec::new());
    let training = Training::new(&programs, &backends(), settings);
    for program in programs {
        let history = training.without(Some(program.family()));
        for (size, steps) in sizes()
            .into_iter()
            .flat_map(|size| STEPS.map(|steps| (size, steps)))
        {
            let auto = resume(&backends(), history.clone(), settings()).1;
            cases.push(Case::new(&program, size, steps, auto));
        }
    }
    println!("SIMULATED: how often each is right, and its total time over the best\n");
    println!(
        "| Cases | always the host | always the device | auto, held out |\n|---|---:|---:|---:|"
    );
    row("All", &Vec::from_iter(&cases));
    let long_or_single = Vec::from_iter(cases.iter().filter(|case| case.steps != STEPS[1]));
    row("Steps: 1 or 100", &long_or_single);
    for steps in STEPS {
        row(
            &format!("Steps: {steps}"),
            &Vec::from_iter(cases.iter().filter(|case| case.steps == steps)),
        );
    }
    let triples = cases.as_chunks().0.iter();
    let pipelines = triples.filter(|[one, _, many]| !one.device_is_best() && many.device_is_best());
    row(
        "100 steps win on the device, but one loses",
        &Vec::from_iter(pipelines.map(|triple| &triple[2])),
    );
    let [right, time] = score(&long_or_single, 2);
    targets::begin();
    targets::figure("Steps: 1 or 100, right", right, "%", Target::AtLeast(90.0));
    targets::figure("Their time over the best", time, "×", Target::AtMost(1.1));
    println!();
}
