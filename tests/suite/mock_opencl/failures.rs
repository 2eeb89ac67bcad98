//! A command that reports its failure only in its own event gives an error, and never wrong items.

use std::ffi::CStr;
use std::thread;

use skel::ErrorKind::{Device, Fault};
use skel::prelude::*;

use super::Mock;
use crate::support::assert_error;

/// Its copies go through pinned memory, and it exceeds a budget of 1 MiB.
const LARGE: usize = 300_000;

fn add(x: &Vector<u64>, amount: u64) -> skel::Result<Vector<u64>> {
    x.map(kernel!(|x: u64| x + amount)).collect()
}

/// Its launch can fault.
fn look_up(indices: &Vector<u64>, table: &[u64]) -> skel::Result<Vector<u64>> {
    indices.map(kernel!(|i: u64| table[i as usize])).collect()
}

#[track_caller]
fn assert_lost<T>(result: skel::Result<T>) {
    assert_error(result, Device, &["CL_OUT_OF_RESOURCES"]);
}

/// Has the pool's next buffers of this length hold these items, as unwritten memory would.
fn leave_garbage(len: usize, item: u64) -> skel::Result<()> {
    let ones = Vector::filled(len, 1);
    let garbage = [(); 3].map(|()| add(&ones, item - 1));
    garbage.into_iter().try_for_each(|it| it.map(drop))
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_failed_launch_s_output_and_all_that_follows_from_it_are_errors_until_overwritten() {
    Mock::run("opencl", |mock| {
        let x = Vector::filled(5, 1);
        let earlier = add(&x, 1)?;
        mock.fail(c"launch", 0, 1);
        let mut y = add(&x, 2)?;
        let (z, mut w) = (add(&y, 3)?, add(&y, 4)?);
        let launches = mock.calls(c"launch");

        assert_lost(thread::scope(|scope| {
            scope.spawn(|| z.to_vec()).join().unwrap()
        }));
        let sequential: Backend = "sequential".parse()?;
        for _ in 0..2 {
            assert_error(y.to_vec(), Device, &["could not finish a launch"]);
            assert_lost(z.clone().to_vec());
            assert_lost(sequential.install(|| w.sum()));
            assert_lost(add(&z, 1));
        }
        assert_eq!(mock.calls(c"launch"), launches);
        assert_eq!(earlier.as_slice()?, [2; 5]);

        x.map(kernel!(|x: u64| 7 * x)).collect_into(&mut y)?;
        assert_eq!(y.as_slice()?, [7; 5]);
        // Overwriting a part mends no other.
        _ = x.slice(0..2).collect_into(&mut w.slice_mut(0..2));
        assert_lost(w.to_vec());
        sequential.install(|| x.collect_into(&mut w))?;
        assert_eq!(add(&w, 1)?.as_slice()?, [2; 5]);
        Backend::current()?.wait()
    });
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_wait_reports_its_own_thread_s_failure_once() {
    Mock::run("opencl", |mock| {
        let (backend, x) = (Backend::current()?, Vector::filled(5, 1));
        leave_garbage(5, 1000)?;
        mock.fail(c"launch", 0, 1);
        // The second launch faults, but only for want of the first.
        let y = look_up(&add(&x, 0)?, &[3, 4])?;
        thread::scope(|scope| scope.spawn(|| backend.wait()).join().unwrap())?;
        assert_lost(backend.wait());
        backend.wait()?;
        assert_lost(y.to_vec());
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_slice_keeps_its_items_if_the_launch_that_writes_it_fails() {
    Mock::run("opencl", |mock| {
        for len in [5, LARGE] {
            leave_garbage(len, 1000)?;
            let (x, mut slice) = (Vector::filled(len, 1_u64), vec![9; len]);
            mock.fail(c"launch", 0, 1);
            assert_lost(x.collect_into(&mut skel::view_mut(&mut slice)));
            assert!(slice == vec![9; len]);
            x.collect_into(&mut skel::view_mut(&mut slice))?;
            assert!(slice == vec![1; len]);
        }
        Ok(())
    });
}

/// Uploads, launches and downloads, each several times. No two rounds have an item in common.
fn work(x: &Vector<u64>, round: u64) -> skel::Result<()> {
    let table = Vec::from_iter((0..1000).map(|i| 1000 * round + i));
    let y = look_up(&add(x, round)?, &table)?;
    let expected = table[(x[0] + round) as usize];
    assert_eq!(y.sum()?, expected * x.len() as u64);
    assert!(y.as_slice()?.iter().all(|&y| y == expected));
    Ok(())
}

/// Fails each command that `work` queues, one in each run.
fn fail_each(backend: &str, len: usize) {
    Mock::run(backend, |mock| {
        let mut round = 0;
        let mut run = |kind: &CStr, skipped, failures| {
            round += 2;
            let (x, before) = (Vector::filled(len, round), mock.calls(kind));
            mock.fail(kind, skipped, failures);
            let outcome = work(&x, round);
            let calls = mock.calls(kind) - before;
            mock.fail(kind, 0, 0);
            // The input is uploaded again if need be, and the backend is as good as new.
            _ = Backend::current()?.wait();
            work(&x, round + 1).map(|()| (outcome, calls))
        };
        run(c"launch", 0, 0)?.0?;
        for kind in [c"launch", c"upload", c"download"] {
            let mut skipped = 0;
            while let (outcome, calls) = run(kind, skipped, 1)?
                && calls > skipped
            {
                assert_lost(outcome);
                skipped += 1;
            }
            assert!(skipped >= 2, "{kind:?}: {skipped}");
        }
        run(c"marker", 0, 1000)?.0
    });
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn any_command_may_fail() {
    fail_each("opencl", LARGE);
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn any_command_of_a_streamed_pass_may_fail() {
    fail_each("opencl@1M", LARGE / 4);
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn any_command_of_a_team_may_fail() {
    fail_each("sequential+opencl", 20_000);
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_failed_download_loses_nothing_and_memory_that_was_not_mapped_is_not_used() {
    Mock::run("opencl", |mock| {
        for (name, failing_maps) in [("opencl", 0), ("opencl@1G", 1)] {
            mock.fail(c"map", 0, failing_maps);
            let backend: Backend = name.parse()?;
            let y = backend.install(|| add(&Vector::filled(LARGE, 1), 2))?;
            mock.fail(c"download", 0, 1);
            assert_error(y.to_vec(), Device, &["copy to the host"]);
            assert!(y.to_vec()? == vec![3; LARGE]);
            backend.wait()?;
        }
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_fault_is_neither_lost_nor_repeated_if_its_slot_cannot_be_cleared() {
    Mock::run("opencl", |mock| {
        let x = Vector::filled(5, 1);
        let faulty = look_up(&x, &[3])?;
        mock.fail(c"upload", 0, 1);
        assert_error(faulty.to_vec(), Fault, &["out of bounds"]);
        assert_eq!(look_up(&x, &[3, 4])?.as_slice()?, [4; 5]);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn watching_commands_takes_no_wait_and_keeps_few_events() {
    Mock::run("opencl", |mock| {
        let mut x = add(&Vector::filled(5, 1), 0)?;
        let waits = mock.calls(c"wait");
        for _ in 0..1000 {
            x = add(&x, 1)?;
        }
        assert_eq!(mock.calls(c"wait"), waits);
        assert_eq!((x.sum()?, x[0]), (5005, 1001));
        // A download that has ended by the time it is polled takes none.
        assert!(mock.calls(c"wait") <= waits + 2, "one for each download");

        // Reading an early result waits for the device, but needs no later outcome.
        let idle = Vector::filled(1, 0_u64);
        let idle = [(); 10].map(|()| add(&idle, 0));
        for idle in idle {
            for _ in 0..100 {
                x = add(&x, 1)?;
            }
            idle?.to_vec()?;
        }
        let held = mock.calls(c"event") - mock.calls(c"release");
        assert!(held < 200, "{held}");
        Ok(())
    });
}
