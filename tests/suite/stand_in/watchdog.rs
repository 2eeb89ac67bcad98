//! Long passes on a device that limits the time of a launch.

use skel::ErrorKind::{Device, Fault};
use skel::prelude::*;

use super::{FULL, StandIn};
use crate::support::{assert_error, assert_same_bits, floats};

const WATCHDOG: &[(&str, &str)] = &[("SKEL_STAND_IN_WATCHDOG", "1")];

/// A captured bound that makes a kernel look long, though its loop ends early.
const FAR: u32 = 1 << 30;

#[kernel_fn]
fn settle(mut x: f32, most: u32) -> f32 {
    let mut round = 0;
    while round < most && x.abs() > 100.0 {
        x *= 0.3;
        round += 1;
    }
    x
}

/// Gives the bits of `sequential`, in many more launches than passes.
fn assert_cut(driver: &StandIn, name: &str, work: impl Fn() -> skel::Result<Vec<f32>>) {
    let before = driver.calls(c"launch");
    let (actual, report) = skel::profile(&work);
    let more = driver.calls(c"launch") - before - report.launches() as i64;
    assert!(more >= 3, "{name} took {more} more launches");
    let expected = "sequential".parse::<Backend>().unwrap().install(work);
    assert_same_bits(&actual.unwrap(), &expected.unwrap(), name);
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn long_passes_are_cut_and_give_the_same_bits() {
    StandIn::run(WATCHDOG, |driver| {
        let (most, add) = (FAR, kernel!(|a: f32, b: f32| a + b));
        let x = Vector::from(floats(300_007, 5));
        let long = || x.map(kernel!(|x: f32| settle(x, most)));
        assert_cut(driver, "map", || long().collect()?.into_vec());
        assert_cut(driver, "sum", || Ok(vec![long().sum()?]));
        assert_cut(driver, "reduce", || Ok(vec![long().reduce(0.5, add)?]));
        assert_cut(driver, "scan", || {
            long().scan(0.0, add).collect()?.into_vec()
        });
        assert_cut(driver, "filter", || {
            long()
                .filter(kernel!(|x: f32| x > 0.0))
                .collect()?
                .into_vec()
        });
        assert_cut(driver, "histogram", || {
            let counts = long()
                .histogram(101, kernel!(|x: f32| x.abs() as usize))?
                .into_vec()?;
            Ok(Vec::from_iter(counts.into_iter().map(|count| count as f32)))
        });
        let key = kernel!(|x: f32| settle(x, most) as i8);
        assert_cut(driver, "sort", || x.sorted_by_key(&key).collect_vec());
        let offsets = generate(9001, kernel!(|segment: usize| segment * segment / 270));
        assert_cut(driver, "segments", || {
            long().sum_segments(offsets).collect_vec()
        });
        let grid = Matrix::from_vec((1301, 167), floats(1301 * 167, 6))?;
        assert_cut(driver, "tiles", || {
            let corners = kernel!(|w: Window2<f32>| settle(w[(-2, -2)] + w[(2, 2)], most));
            grid.stencil((2, 2), Edge::Mirror, corners)
                .collect()?
                .into_vec()
        });
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_unfold_is_cut_along_its_steps_and_its_states() {
    // Each length has a program of its own, which knows no rate yet.
    fn states_and_results<const LEN: usize>(steps: usize) -> skel::Result<Vec<f32>> {
        let (mut states, most) = (Vector::from(floats(LEN, 7)), FAR);
        let step = kernel!(|x: &mut f32, item: usize, step: usize| {
            *x = settle(*x + (item * step) as f32, most);
            *x
        });
        let results = states.unfold(steps, step).collect()?;
        Ok([states.as_slice()?, results.as_slice()?].concat())
    }
    StandIn::run(WATCHDOG, |driver| {
        assert_cut(driver, "few states", || states_and_results::<3>(5000));
        assert_cut(driver, "many states", || states_and_results::<9001>(2));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_product_is_cut_along_its_depth_and_its_rows() {
    StandIn::run(WATCHDOG, |driver| {
        let (a, most) = (Matrix::from_vec((150, 43), floats(150 * 43, 8))?, FAR);
        let step = kernel!(|total: f32, x: f32, y: f32| settle(total + x * y, most));
        assert_cut(driver, "product", || {
            a.matmul_with(a.transpose(), 1.0, &step).collect_vec()
        });
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_pass_that_fails_between_launches_leaves_no_half_written_items() {
    fn update(x: &mut Vector<f32>, bad: u32) -> skel::Result<()> {
        let most = FAR;
        x.update(kernel!(
            |x: f32| settle(x, most) + (1 / (x as u32 ^ bad)) as f32
        ))
    }
    StandIn::run(WATCHDOG, |driver| {
        let ramp = || Vector::from_iter((0..50_000).map(|i| i as f32));
        let mut x = ramp();
        assert_error(update(&mut x, 9000), Fault, &["division by zero"]);
        assert_error(x.as_slice(), Fault, &["division by zero"]);
        let mut x = ramp();
        driver.fail(c"launch", 2, 2, FULL);
        assert_error(update(&mut x, FAR), Device, &["out of memory"]);
        assert_error(x.as_slice(), Device, &["out of memory"]);
        Backend::current()?.wait()
    });
}

/// The launches and the waits of two maps and an Unfold.
fn launches_and_waits(driver: &StandIn, len: usize, most: u32) -> skel::Result<(i64, i64)> {
    Backend::current()?;
    let waits = driver.calls(c"wait");
    let mut x = generate(len, kernel!(|i: usize| i as f32)).collect()?;
    x.update(kernel!(|x: f32| settle(x, most)))?;
    let step = kernel!(|x: &mut f32, _item: usize, _step: usize| settle(*x, most));
    x.unfold(3, step).collect()?;
    Ok((driver.calls(c"launch"), driver.calls(c"wait") - waits))
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn small_calls_gain_no_launch_and_no_wait() {
    StandIn::run(WATCHDOG, |driver| {
        assert_eq!(launches_and_waits(driver, 500, FAR)?, (3, 0));
        assert_eq!(launches_and_waits(driver, 3000, 100)?, (6, 0));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn nor_does_any_call_with_no_watchdog() {
    StandIn::run(&[], |driver| {
        assert_eq!(launches_and_waits(driver, 300_000, FAR)?, (3, 0));
        Ok(())
    });
}
