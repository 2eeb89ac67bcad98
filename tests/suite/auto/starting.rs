//! What `auto` starts, and when. No profile is on, as that starts everything.

use std::cell::Cell;

use skel::prelude::*;
use skel_auto::{Auto, History, Named, Settings};

use super::machine::{Link, Pace, Simulated, now, spend};
use super::{COMPUTES, ON_DEVICE, ON_HOST, calls, host};
use crate::support::{in_child, is_child};

/// The seconds to open the device.
const OPENING: f64 = 0.15;

/// A call of so many items takes 10 ms on the host.
const N: usize = 10_000;

thread_local! {
    static OPENED: Cell<bool> = const { Cell::new(false) };
    static LAST_ON_DEVICE: Cell<f64> = const { Cell::new(f64::NAN) };
}

fn on_device(seconds: f64) -> f64 {
    LAST_ON_DEVICE.set(now() + seconds);
    seconds
}

const FAST: Pace = |pass, compute| on_device(1e-5 + ON_DEVICE * calls(pass, compute));
const SLOW: Pace = |pass, compute| on_device(1e-5 + 2.0 * ON_HOST * calls(pass, compute));

/// A new process on a machine whose device has this pace. It computes no results.
fn process(pace: Pace, history: History) -> (Auto, Backend) {
    let open = move || -> Vec<Named> {
        OPENED.set(true);
        spend(OPENING);
        let link = Link {
            latency: 0.0,
            bytes_per_second: 1e12,
        };
        let device = Simulated::new("device", pace, Some(link));
        vec![("device", Box::leak(Box::new(device)))]
    };
    let settings = Settings {
        history,
        clock: now,
        ..Settings::default()
    };
    OPENED.set(false);
    COMPUTES.set(false);
    let hosts: Vec<Named> = vec![("host", Box::leak(Box::new(host())))];
    let auto = Auto::new(hosts, Some(Box::new(open)), settings);
    (auto.clone(), Backend::from_executor("auto", auto))
}

fn bump(backend: &Backend, x: &mut Vector<f32>) {
    (backend.install(|| x.update(kernel!(|x: f32| x + 1.0)))).unwrap();
}

fn ended_on_device() -> bool {
    LAST_ON_DEVICE.get() == now()
}

/// The number of the call before which the device is opened.
fn calls_until_open(backend: &Backend) -> usize {
    let mut x = Vector::filled(N, 0.0);
    let opens = |_: &usize| {
        bump(backend, &mut x);
        OPENED.get()
    };
    (1..1000).find(opens).expect("the device is opened")
}

fn tuned(pace: Pace) -> History {
    let (auto, backend) = process(pace, History::default());
    skel_auto::while_tuning(|| bump(&backend, &mut Vector::filled(N, 0.0)));
    assert!(OPENED.get());
    auto.history()
}

#[test]
fn a_short_program_takes_only_the_time_of_its_calls() {
    for history in [History::default(), tuned(FAST)] {
        let ((auto, backend), start) = (process(FAST, history.clone()), now());
        let mut x = Vector::filled(N, 0.0);
        (0..4).for_each(|_| bump(&backend, &mut x));
        assert!(backend.wait().is_ok() && backend.description().contains("any device"));
        approx::assert_relative_eq!(now() - start, 0.04, max_relative = 1e-6);
        assert!(!OPENED.get() && auto.history() == history);
    }
}

#[test]
fn calls_too_brief_to_gain_from_a_choice_start_nothing_however_many_they_are() {
    let ((auto, backend), mut x) = (process(FAST, History::default()), Vector::filled(3, 0.0));
    (0..400_000).for_each(|_| bump(&backend, &mut x));
    assert_eq!(auto.history(), History::default());
}

#[test]
fn a_new_device_is_calibrated_and_used_once_the_work_has_taken_as_long() {
    let (_, backend) = process(FAST, History::default());
    let calls = calls_until_open(&backend);
    assert!((190..210).contains(&calls), "{calls}");
    assert!(ended_on_device());
}

#[test]
fn a_known_device_is_opened_once_it_would_have_saved_that_time() {
    // The history is read after 5 calls, and each later one would save nearly all of its 10 ms.
    let calls = calls_until_open(&process(FAST, tuned(FAST)).1);
    assert!((20..25).contains(&calls), "{calls}");
    assert!(ended_on_device());

    // One that is slower stays shut, until it is time to look for new ones.
    let calls = calls_until_open(&process(SLOW, tuned(SLOW)).1);
    assert!((190..210).contains(&calls), "{calls}");
    assert!(!ended_on_device());
}

#[test]
fn one_long_call_reaches_the_device_at_once() {
    let ((_, backend), rounds) = (process(FAST, History::default()), 100_000_000);
    let long = kernel!(|x: f32| {
        let mut total = x;
        for _ in 0..rounds {
            total = total * x + 1.0;
        }
        total
    });
    (backend.install(|| Vector::filled(N, 0.0).update(long))).unwrap();
    assert!(ended_on_device());
}

#[test]
fn iterate_moves_in_the_midst_of_steps_that_looked_short() {
    let ((_, backend), start) = (process(FAST, History::default()), now());
    let (mut x, step) = (Vector::filled(N, 0.0), kernel!(|x: f32| x + 1.0));
    (backend.install(|| x.iterate(2000, |x| x.map(step)))).unwrap();
    assert!(
        ended_on_device() && now() - start < 5.0,
        "{}",
        now() - start
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_short_process_loads_no_driver_and_writes_no_history() {
    if is_child() {
        assert_eq!(Vector::filled(1000, 1).sum().unwrap(), 1000);
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        return assert!(!maps.contains("libOpenCL") && !maps.contains("libcuda"));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    in_child(&[("SKEL_BACKEND", "auto"), ("SKEL_HISTORY", path)]);
    assert_eq!(std::fs::read_dir(path).unwrap().count(), 0);
}
