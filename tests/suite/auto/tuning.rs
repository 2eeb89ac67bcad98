//! Filling the gaps in the history, and what the trees learn from it.

use std::cell::Cell;

use skel::ErrorKind;
use skel::auto::Basis;
use skel::prelude::*;
use skel_auto::History;
use skel_runtime::plan::Pass;

use super::machine::{Pace, Simulated};
use super::{LINK, ON_HOST, Rig, calls, device, places};
use crate::support::{assert_error, in_process_with};

/// Calls that change their containers in every way.
fn program() -> skel::Result<Vec<Vec<u64>>> {
    let (mut x, mut slice) = (Vector::from_iter(0..300_u64), [7_u64; 20]);
    x.update(kernel!(|x: u64| 3 * x + 1))?;
    x.slice_mut(10..50).update(kernel!(|x: u64| x / 2))?;
    skel::view_mut(&mut slice).update(kernel!(|x: u64| x + 1))?;
    x.iterate(5, |x| {
        x.stencil(1, Edge::Wrap, kernel!(|w: Window1<u64>| w[-1] ^ w[1]))
    })?;
    let count = kernel!(|state: &mut u64, _i: usize, _step: usize| {
        *state += 1;
        *state
    });
    let steps = x.unfold(3, count).sum_cols().collect()?;
    let odd = x
        .filter(kernel!(|x: u64| x % 2 == 1))
        .scan(0, kernel!(|a: u64, b: u64| a + b))
        .collect()?;
    let counts = x.histogram(4, kernel!(|x: u64| x as usize % 4))?;
    let total = x.reduce(5, kernel!(|a: u64, b: u64| a + b))?;
    Ok(vec![
        x.to_vec()?,
        slice.into(),
        steps.to_vec()?,
        odd.to_vec()?,
        counts.to_vec()?,
        vec![total],
    ])
}

#[test]
fn tuning_leaves_what_one_ordinary_run_leaves() {
    let variables = [("SKEL_BACKEND", "sequential"), ("SKEL_HISTORY", "off")];
    in_process_with(&variables, || {
        let sequential: Backend = "sequential".parse().unwrap();
        let (expected, plain) = skel::profile(|| sequential.install(program).unwrap());
        let (tuned, report) = skel::profile(|| skel::auto::tune(program).unwrap());
        assert_eq!(tuned, expected);
        for backend in Backend::available().iter().map(Backend::to_string) {
            let launches = report
                .events()
                .iter()
                .filter(|event| event.backend() == backend);
            assert!(
                launches.count() as u64 >= plain.launches(),
                "{backend}: {report}"
            );
        }

        let (again, report) = skel::profile(|| skel::auto::tune(program).unwrap());
        assert_eq!(again, expected);
        let mut predictions = report
            .choices()
            .iter()
            .flat_map(|choice| choice.predictions());
        assert!(
            predictions.all(|it| it.basis() == Basis::History),
            "{report}"
        );

        let (table, mut x) = (Vector::filled(2, 0), Vector::filled(3, 2_usize));
        let faulty = skel::auto::tune(|| x.update(kernel!(|i: usize| table[i])).and(x.to_vec()));
        assert_error(faulty, ErrorKind::Fault, &["out of bounds"]);
        "auto".parse::<Backend>().unwrap().wait().unwrap();
    });
}

#[test]
fn tuning_tries_only_what_is_missing_also_on_a_new_device() {
    let double = || Vector::filled(500, 1).update(kernel!(|x: i32| 2 * x));
    let rig = Rig::plain();
    assert_eq!(places(&rig.tune(double)), "hhhdddh");
    assert_eq!(places(&rig.tune(double)), "h");

    let mut second = device();
    second.info.name = "newer".into();
    let rig = Rig::new([device(), second], rig.auto.history());
    assert_eq!(places(&rig.tune(double)), "sssh");
}

#[test]
fn tuning_goes_on_until_a_call_has_warmed_up() {
    thread_local! {
        static EXTRA: Cell<f64> = const { Cell::new(0.0) };
    }
    let pace: Pace =
        |pass, compute| calls(pass, compute) * ON_HOST + EXTRA.replace(EXTRA.get() / 4.0);
    let warming = Simulated::new("warming", pace, Some(LINK));
    let rig = Rig::new([warming], History::default());
    EXTRA.set(0.01);
    let report = rig.tune(|| scale::<9>(1000));
    let device = &report.choices()[0].predictions()[1];
    let seconds = (device.total_time() - device.transfer_time()).as_secs_f64();
    assert!(seconds < 1.06 * 1000.0 * ON_HOST, "{report}");
}

fn is_in_place(pass: &Pass<'_>) -> bool {
    let mut storages = Vec::new();
    pass.op.visit(pass.all(), &mut |operand| {
        storages.extend(operand.storage().map(std::ptr::from_ref))
    });
    storages[0] == storages[1]
}

fn scale<const FACTOR: u32>(len: usize) -> skel::Result<()> {
    Vector::filled(len, 1).update(kernel!(|x: u32| FACTOR * x))
}

#[test]
fn trees_leave_the_choice_among_hosts_to_the_estimates() {
    // The second calibrates as the faster, but is the slower at calls in place.
    let paces: [Pace; 2] = [
        |pass, compute| calls(pass, compute) * ON_HOST * if is_in_place(pass) { 3.0 } else { 1.0 },
        |pass, compute| calls(pass, compute) * ON_HOST * if is_in_place(pass) { 4.0 } else { 0.5 },
    ];
    let hosts = ["first", "second"].into_iter().zip(paces);
    let leak = |name, pace| &*Box::leak(Box::new(Simulated::new(name, pace, None))) as _;
    let hosts = Vec::from_iter(hosts.map(|(name, pace)| (name, leak(name, pace))));
    let rig = Rig::of(&hosts, Vec::new(), History::default());
    for scale in [scale::<2>, scale::<3>, scale::<4>, scale::<5>] {
        rig.tune(|| [300, 3000].into_iter().try_for_each(scale));
    }
    rig.auto.review();
    let report = rig.run(|| scale::<6>(1000).and_then(|()| scale::<5>(1000)));
    assert_eq!(report.choices()[0].predictions()[1].basis(), Basis::Tree);
    assert_eq!(places(&report), "sf");
}

#[test]
fn a_tree_carries_over_to_an_unseen_kernel_once_it_beats_the_estimate() {
    // Unlike the calibration, calls in place are ten times as slow.
    let pace: Pace =
        |pass, compute| calls(pass, compute) * ON_HOST * if is_in_place(pass) { 3.0 } else { 0.3 };
    let rig = Rig::new(
        [Simulated::new("odd", pace, Some(LINK))],
        History::default(),
    );
    let unseen = |scale: fn(usize) -> skel::Result<()>| {
        rig.auto.review();
        let prediction = rig.run(|| scale(1000)).choices()[0].predictions()[1].clone();
        let kernel = prediction.total_time() - prediction.transfer_time();
        (
            prediction.basis(),
            kernel.as_secs_f64() / (3000.0 * ON_HOST),
        )
    };
    let (basis, share) = unseen(scale::<7>);
    assert!(basis == Basis::Estimate && share < 0.2, "{basis} {share}");
    assert!(rig.auto.trees().unwrap().contains("too few kernels"));

    for scale in [scale::<2>, scale::<3>, scale::<4>, scale::<5>] {
        rig.tune(|| [300, 3000].into_iter().try_for_each(scale));
    }
    let (basis, share) = unseen(scale::<6>);
    assert!(
        basis == Basis::Tree && (share - 1.0).abs() < 0.05,
        "{basis} {share}"
    );
    assert!(
        rig.auto.trees().unwrap().contains("are in use"),
        "{}",
        rig.auto.trees().unwrap()
    );
}
