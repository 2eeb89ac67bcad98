//! The `auto` backend. The rest of the suite checks its results, with `SKEL_BACKEND=auto`.
//!
//! These tests choose their own backends, so `scripts/test` does not repeat them on each.

mod choices;
mod history;
mod machine;
mod starting;
mod tuning;

use std::cell::Cell;

use machine::{Link, Simulated, now};
use skel::prelude::*;
use skel_auto::{Auto, History, Named, Settings};
use skel_runtime::plan::{Executor, Pass};

/// The seconds for an item.
const ON_HOST: f64 = 1e-6;
const ON_DEVICE: f64 = 1e-8;
const LAUNCH: f64 = 1e-4;

/// A copy of four bytes takes as long as five items on the host.
const LINK: Link = Link {
    latency: 1e-5,
    bytes_per_second: 4.0 / (5.0 * ON_HOST),
};

thread_local! {
    /// A calibration needs no results, and would be slow to compute them.
    static COMPUTES: Cell<bool> = const { Cell::new(true) };
}

fn calls(pass: &Pass<'_>, compute: &dyn Fn()) -> f64 {
    if COMPUTES.get() {
        compute();
    }
    (pass.all().len() * pass.calls_per_item) as f64
}

fn host() -> Simulated {
    Simulated::new("slow", |pass, compute| ON_HOST * calls(pass, compute), None)
}

fn device() -> Simulated {
    Simulated::new(
        "fast",
        |pass, compute| LAUNCH + ON_DEVICE * calls(pass, compute),
        Some(LINK),
    )
}

/// An `auto` backend over a simulated host and these devices, which take their names in order.
struct Rig {
    auto: Auto,
    backend: Backend,
    devices: Vec<&'static Simulated>,
}

impl Rig {
    fn new<const N: usize>(devices: [Simulated; N], history: History) -> Self {
        let devices = Vec::from_iter(devices.map(|device| &*Box::leak(Box::new(device))));
        let all = [&*Box::leak(Box::new(host()))]
            .into_iter()
            .chain(devices.clone());
        let executors = all.map(|executor| executor as &dyn Executor);
        let named = Vec::from_iter(["host", "device", "second"].into_iter().zip(executors));
        Self::of(&named, devices, history)
    }

    fn of(named: &[Named], devices: Vec<&'static Simulated>, history: History) -> Self {
        let settings = Settings {
            history,
            clock: now,
            ..Settings::default()
        };
        COMPUTES.set(false);
        let auto = Auto::started(named, settings).unwrap();
        COMPUTES.set(true);
        let backend = Backend::from_executor("auto", auto.clone());
        Self {
            auto,
            backend,
            devices,
        }
    }

    fn plain() -> Self {
        Self::new([device()], History::default())
    }

    fn run<R>(&self, work: impl FnOnce() -> skel::Result<R>) -> skel::Report {
        let (result, report) = skel::profile(|| self.backend.install(work));
        result.unwrap();
        report
    }

    fn tune<R>(&self, work: impl FnOnce() -> skel::Result<R>) -> skel::Report {
        self.run(|| skel_auto::while_tuning(work))
    }
}

/// The first letter of the backend of each launch.
fn places(report: &skel::Report) -> String {
    let launches = report
        .events()
        .iter()
        .filter(|event| event.kind() == skel::EventKind::Launch);
    launches.map(|launch| &launch.backend()[..1]).collect()
}
