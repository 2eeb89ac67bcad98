//! Calls neither wait nor allocate, and idle memory is bounded and given back.

use skel::prelude::*;

use super::{FULL, StandIn};

fn zeros(bytes: usize) -> skel::Result<Vector<u8>> {
    generate(bytes, kernel!(|_i: usize| 0_u8)).collect()
}

/// 1,000 calls, with new outputs, a reduction, a captured slice and kernels that can fault.
fn chain(driver: &StandIn) -> skel::Result<()> {
    Backend::current()?;
    let waits = driver.calls(c"wait");
    let (mut x, mut top) = (Vector::filled(500, 0_u32), Vector::filled(1, 0));
    let mut warm = 0;
    for round in 0..250 {
        let steps = vec![0, round];
        x = x.map(kernel!(|x: u32| x + steps[1])).collect()?;
        x = x
            .stencil(1, Edge::Wrap, kernel!(|w: Window1<u32>| w[1]))
            .collect()?;
        x.max_into(&mut top)?;
        x.update(kernel!(|x: u32| x.max(top[0]) + 1))?;
        if round == 0 {
            warm = driver.calls(c"allocate");
        }
    }
    assert!(driver.calls(c"launch") >= 1000 && warm < 10, "{warm}");
    assert_eq!(driver.calls(c"allocate"), warm);
    assert_eq!(driver.calls(c"wait"), waits);
    assert_eq!(x.as_slice()?, [250 * 251 / 2; 500]);
    assert!(driver.calls(c"wait") > waits);
    Ok(())
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_thousand_calls_stop_allocating_and_never_wait() {
    StandIn::run(&[], chain);
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn so_do_they_on_a_device_with_no_memory_pools() {
    StandIn::run(
        &[("SKEL_STAND_IN_DEVICES", "2"), ("SKEL_BACKEND", "cuda:1")],
        chain,
    );
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn idle_memory_is_bounded_and_is_given_back_to_a_full_device() {
    StandIn::run(&[("SKEL_STAND_IN_MEMORY", "4000000")], |driver| {
        let in_use = driver.buffers_in_use();
        (1..300).try_for_each(|bytes| zeros(bytes).map(drop))?;
        assert_eq!(driver.held(c"allocate") - in_use, 256);
        (0..5).try_for_each(|more| zeros(400_000 + more).map(drop))?;
        assert_eq!(driver.held(c"allocate") - in_use, 2);
        // This is streamed, and each of the three queues for that keeps a table of faults.
        assert_eq!(zeros(3_800_000)?[0], 0);
        assert_eq!(driver.held(c"allocate"), in_use + 3);
        Ok(())
    });
}

/// How many copies of pageable memory a round trip of 3 MiB takes.
fn pageable_copies(driver: &StandIn) -> skel::Result<i64> {
    Backend::current()?;
    let (before, mut x) = (driver.calls(c"pageable"), Vector::filled(3 << 17, 1_u64));
    x.update(kernel!(|x: u64| x + 1))?;
    assert!(x.as_slice()?.iter().all(|&x| x == 2));
    Ok(driver.calls(c"pageable") - before)
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn large_copies_go_through_pinned_memory() {
    StandIn::run(&[], |driver| {
        pageable_copies(driver).map(|copies| assert_eq!(copies, 0))
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_system_with_no_pinned_memory_still_copies() {
    StandIn::run(&[], |driver| {
        driver.fail(c"pin", 0, 1, FULL);
        pageable_copies(driver).map(|copies| assert_eq!(copies, 2))
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn only_a_profile_times_launches_and_it_keeps_no_events() {
    StandIn::run(&[], |driver| {
        zeros(10)?;
        assert_eq!(
            driver.calls(c"event"),
            0,
            "nothing is timed with no profile"
        );
        let (outcome, report) = skel::profile(|| (0..20).try_for_each(|_| zeros(10).map(drop)));
        assert_eq!((report.launches(), driver.calls(c"event")), (20, 40));
        assert_eq!(driver.held(c"event"), 0);
        outcome
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn streaming_keeps_within_a_budget_that_the_driver_enforces_too() {
    let variables = [
        ("SKEL_BACKEND", "cuda@2M"),
        ("SKEL_STAND_IN_MEMORY", "2097152"),
    ];
    StandIn::run(&variables, |stand_in| {
        let mut grid =
            generate((2048, 1024), kernel!(|row: usize, _: usize| row as u32)).collect()?;
        let (launches, up) = (
            stand_in.calls(c"launch"),
            kernel!(|w: Window2<u32>| w[(1, 0)]),
        );
        grid.iterate(3, |grid| grid.stencil((1, 0), Edge::Clamp, up))?;
        assert!(stand_in.calls(c"launch") - launches >= 3 * 8);
        assert!((0..2048).all(|row| grid[(row, row / 2)] == (row as u32 + 3).min(2047)));
        Ok(())
    });
}
