//! Where calls go, on a simulated machine whose best answers follow from its formulas.

use std::sync::atomic::Ordering;

use skel::auto::{Basis, Choice};
use skel::prelude::*;
use skel_auto::History;

use super::machine::{Link, Simulated, now};
use super::{LAUNCH, ON_DEVICE, ON_HOST, Rig, calls, device, places};

const N: usize = 2000;

fn bump(x: &mut Vector<f32>) -> skel::Result<()> {
    x.update(kernel!(|x: f32| x + 1.0))
}

fn zeros() -> Vector<f32> {
    Vector::filled(N, 0.0)
}

/// A rig that knows how long [`bump`] takes everywhere.
fn tuned(device: Simulated) -> Rig {
    let rig = Rig::plain();
    rig.tune(|| bump(&mut zeros()));
    Rig::new([device], rig.auto.history())
}

fn repeat(times: usize, mut step: impl FnMut() -> skel::Result<()>) -> skel::Result<()> {
    (0..times).try_for_each(|_| step())
}

#[track_caller]
fn assert_near(time: std::time::Duration, seconds: f64) {
    assert!(
        (time.as_secs_f64() / seconds - 1.0).abs() < 0.02,
        "{time:?} is not {seconds} s"
    );
}

#[test]
fn a_loop_moves_to_the_device_once_it_is_likely_to_repay_the_copies() {
    let (rig, mut x) = (tuned(device()), zeros());
    // The two copies take as long as 10 steps on the host, and a step gains 94% of one.
    // After three calls, the loop is expected to take 13.
    let report = rig.run(|| repeat(100, || bump(&mut x)));
    assert_eq!(places(&report), "h".repeat(3) + &"d".repeat(97));
    assert_eq!(
        (report.bytes_to_device(), report.bytes_to_host()),
        (4 * N as u64, 0)
    );
    assert_eq!(x.to_vec().unwrap(), [100.0; N]);

    // Having seen such a loop, it moves the next one at once.
    let mut y = zeros();
    assert_eq!(places(&rig.run(|| repeat(5, || bump(&mut y)))), "ddddd");
}

#[test]
fn only_the_first_of_many_short_loops_is_moved_in_vain() {
    let rig = tuned(device());
    let short = || {
        let mut x = zeros();
        repeat(5, || bump(&mut x)).map(|()| assert_eq!(x[0], 5.0))
    };
    assert_eq!(
        places(&rig.run(|| repeat(20, short))),
        "hhhdd".to_owned() + &"h".repeat(95)
    );
}

#[test]
fn a_loop_that_makes_new_containers_moves_too() {
    let (rig, mut x) = (Rig::plain(), zeros());
    let next = kernel!(|x: f32| x + 2.0);
    let places = places(&rig.run(|| repeat(40, || x.map(next).collect().map(|next| x = next))));
    assert!(
        places.starts_with("hh") && places.ends_with(&"d".repeat(25)),
        "{places}"
    );
}

#[test]
fn data_that_the_host_keeps_touching_stays_there() {
    let (rig, mut x) = (tuned(device()), zeros());
    let reading = rig.run(|| repeat(50, || bump(&mut x).map(|()| assert!(x[0] > 0.0))));
    let fresh = rig.run(|| repeat(50, || bump(&mut zeros())));
    assert_eq!(places(&reading) + &places(&fresh), "h".repeat(100));

    let total = rig.run(|| {
        repeat(50, || {
            x.as_mut_slice().map(|x| x[0] = 1.0).and(x.sum().map(drop))
        })
    });
    assert_eq!(places(&total), "h".repeat(50));
}

#[test]
fn iterate_goes_to_the_device_at_once_if_it_has_steps_enough() {
    let steps = |steps| {
        let (rig, mut x) = (Rig::plain(), zeros());
        let report = rig.run(|| x.iterate(steps, |x| x.map(kernel!(|x: f32| x + 1.0))));
        assert_eq!(x.to_vec().unwrap(), [steps as f32; N]);
        places(&report)
    };
    assert_eq!(steps(1), "h");
    assert_eq!(steps(7), "h".repeat(7));
    assert_eq!(steps(100), "d".repeat(100));
}

#[test]
fn a_container_that_another_backend_keeps_taking_back_is_left_alone() {
    let (rig, mut x) = (tuned(device()), zeros());
    let sequential: Backend = "sequential".parse().unwrap();
    let report = rig.run(|| {
        repeat(300, || {
            bump(&mut x).and(sequential.install(|| bump(&mut x)))
        })
    });
    assert!(
        places(&report).matches('d').count() < 20,
        "{}",
        places(&report)
    );
}

#[test]
fn a_program_is_compiled_once_the_loss_would_have_paid_for_that() {
    let mut slow = device();
    slow.compile = 50.0 * N as f64 * ON_HOST;
    let (rig, mut x) = (Rig::new([slow], History::default()), zeros());
    let report = rig.run(|| repeat(100, || bump(&mut x)));
    let first = places(&report).find('d').unwrap();
    assert!((50..90).contains(&first), "{}", places(&report));
    let [_, on_device] = report.choices()[0].predictions() else {
        panic!("{report}")
    };
    assert!(!on_device.compile_time().is_zero(), "{report}");
}

fn near_device() -> Simulated {
    let link = Link {
        latency: 0.0,
        bytes_per_second: 1e12,
    };
    Simulated::new(
        "near",
        |pass, compute| LAUNCH + ON_DEVICE * calls(pass, compute),
        Some(link),
    )
}

#[test]
fn small_calls_stay_and_large_ones_go() {
    let rig = Rig::new([near_device()], History::default());
    let report = rig.run(|| {
        [10, N, 20, 2 * N]
            .into_iter()
            .try_for_each(|len| bump(&mut Vector::filled(len, 0.0)))
    });
    assert_eq!(places(&report), "hdhd");
}

#[test]
fn a_device_is_skipped_if_it_would_change_the_bits_or_is_too_small() {
    let (mut loose, mut small) = (near_device(), near_device());
    (loose.info.deviations, small.info.memory) = (vec!["flushes subnormals"], 8 * N as u64);
    let [loose, small] = [loose, small].map(|device| Rig::new([device], History::default()));
    let count = |rig: &Rig, len| {
        let report = rig.run(|| Vector::filled(len, 0).update(kernel!(|x: i32| x + 1)));
        let reasons = report.choices()[0]
            .skipped()
            .map(|(name, why)| format!("{name}: {why}"));
        places(&report) + " " + &String::from_iter(reasons)
    };
    assert_eq!(count(&small, N), "d ");
    assert_eq!(
        count(&small, 3 * N),
        "h device: the containers exceed its memory"
    );
    assert_eq!(
        count(&loose, N),
        "h device: it would change the bits: flushes subnormals"
    );
}

#[test]
fn the_host_takes_over_from_a_full_device() {
    let (rig, mut x) = (Rig::new([near_device()], History::default()), zeros());
    rig.devices[0].is_full.store(true, Ordering::Relaxed);
    let report = rig.run(|| repeat(3, || bump(&mut x)));
    assert_eq!(
        report.choices()[1].skipped().next(),
        Some(("device", "it has just run out of memory"))
    );
    rig.devices[0].is_full.store(false, Ordering::Relaxed);
    assert!(places(&rig.run(|| repeat(70, || bump(&mut x)))).ends_with("hddddddddd"));
    assert_eq!(x.to_vec().unwrap(), [73.0; N]);
}

#[test]
fn ordinary_calls_correct_a_wrong_estimate() {
    // It calibrates as fast, but is slower than the host at any call of two inputs.
    let pace: super::machine::Pace = |pass, compute| {
        let mut inputs = 0;
        pass.op.visit(pass.all(), &mut |operand| {
            inputs += operand.needed().iter().count()
        });
        calls(pass, compute)
            * if inputs > 1 {
                30.0 * ON_HOST
            } else {
                0.5 * ON_HOST
            }
    };
    let link = Link {
        latency: 0.0,
        bytes_per_second: 1e12,
    };
    let rig = Rig::new(
        [Simulated::new("odd", pace, Some(link))],
        History::default(),
    );
    let (mut x, y) = (zeros(), zeros());
    let report = rig.run(|| repeat(20, || x.update_with(&y, kernel!(|x: f32, y: f32| x + y))));
    assert_eq!(places(&report), "dd".to_owned() + &"h".repeat(18));
}

fn only_choice(report: &skel::Report) -> &Choice {
    let [choice] = report.choices() else {
        panic!("{report}")
    };
    choice
}

#[test]
fn a_choice_shows_its_terms_and_predicts_other_sizes() {
    let rig = Rig::plain();
    for len in [N / 4, N / 2, N] {
        rig.tune(|| bump(&mut Vector::filled(len, 0.0)));
    }
    let rig = Rig::new([device()], rig.auto.history());
    let (start, report) = (now(), rig.run(|| bump(&mut zeros())));
    let choice = only_choice(&report);
    assert_eq!((choice.backend(), choice.items()), ("host", N));
    assert_eq!(choice.location().file(), file!());
    assert_near(choice.predictions()[0].total_time(), now() - start);

    let large = choice.at_size(1000 * N);
    let ([host, device], items) = (large.predictions(), 1000.0 * N as f64) else {
        panic!("{large}")
    };
    assert_near(host.total_time(), items * ON_HOST);
    assert_near(device.launch_time(), LAUNCH);
    assert_near(
        device.arithmetic_time() + device.memory_time(),
        items * ON_DEVICE,
    );
    assert_near(device.transfer_time(), 10.0 * items * ON_HOST);
    assert_eq!(
        (host.basis(), device.basis()),
        (Basis::History, Basis::History)
    );
    assert!(host.held_out_error().unwrap() < 0.01 && device.held_out_error().unwrap() < 0.01);

    let table = report.to_string();
    for text in [
        ": host for 2000 items\n",
        "transfers",
        "\ndevice   history   100.0 ",
    ] {
        assert!(table.contains(text), "`{text}` is not in:\n{table}");
    }
}

#[test]
fn a_loop_over_all_items_grows_with_the_square() {
    let (rig, x) = (Rig::plain(), Vector::filled(100, 1.0_f32));
    let all = kernel!(|own: f32| {
        let mut sum = 0.0;
        for i in 0..x.len() {
            sum += own * x[i];
        }
        sum
    });
    let report = rig.run(|| x.map(all).collect());
    let arithmetic = |items| only_choice(&report).at_size(items).predictions()[0].arithmetic_time();
    assert_near(arithmetic(10_000), 100.0 * arithmetic(1000).as_secs_f64());
}
