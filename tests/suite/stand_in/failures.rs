//! A driver call that fails gives an error, loses no items and leaks nothing.

use std::ffi::CStr;

use skel::ErrorKind::Device;
use skel::prelude::*;

use super::{BROKEN, COMPILATION, FULL, StandIn};
use crate::support::assert_error;

/// Its copies take two blocks of pinned memory.
const LEN: usize = 300_000;

/// Uploads, allocates, launches and downloads, each several times.
fn work(x: &Vector<u64>) -> skel::Result<()> {
    let offsets = vec![5];
    let y = x.map(kernel!(|x: u64| x + offsets[0])).collect()?;
    assert_eq!(y.sum()?, 6 * LEN as u64);
    // A download that fails leaves the items on the device, where the next finds them.
    let first = y.as_slice().map(drop);
    assert!(
        y.as_slice()
            .or_else(|_| y.as_slice())?
            .iter()
            .all(|&y| y == 6)
    );
    first
}

/// Fails each call of this kind that `work` makes, one in each run.
fn fail_each(kind: &CStr, word: &str) {
    StandIn::run(&[], |driver| {
        let ones = || Vector::filled(LEN, 1);
        work(&ones())?;
        let held = || {
            (
                driver.buffers_in_use(),
                driver.held(c"load"),
                driver.held(c"pin"),
            )
        };
        let (before, earlier) = (held(), driver.calls(kind));
        work(&ones())?;
        let calls = driver.calls(kind) - earlier;
        assert!(calls >= 2, "{calls}");
        for skipped in 0..calls {
            assert_eq!(held(), before);
            let x = ones();
            driver.fail(kind, skipped, 1, BROKEN);
            assert_error(work(&x), Device, &["stand-in", word, "UNKNOWN"]);
            work(&x)?;
        }
        assert_eq!(held(), before);
        assert!(
            driver.held(c"event") <= 4,
            "one for each block of pinned memory"
        );
        Backend::current()?.wait()
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn any_allocation_may_fail() {
    fail_each(c"allocate", "allocate");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn any_allocation_may_find_the_device_full() {
    StandIn::run(&[], |driver| {
        let ones = || Vector::filled(LEN, 1);
        Backend::current()?;
        let (_, earlier) = (driver.buffers_in_use(), driver.calls(c"allocate"));
        work(&ones())?;
        let calls = driver.calls(c"allocate") - earlier;
        let before = driver.buffers_in_use();
        assert!(calls >= 4, "{calls}");
        // The pool and the driver each try twice. Further failures hit the strips.
        for (skipped, failures) in (0..calls).flat_map(|call| [(call, 4), (call, 12)]) {
            driver.fail(c"allocate", skipped, failures, FULL);
            work(&ones())?;
            // Each of the three queues for strips keeps a table of faults.
            assert_eq!(driver.buffers_in_use(), before + 3);
        }
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn any_launch_may_fail() {
    fail_each(c"launch", "launch");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn any_upload_may_fail() {
    fail_each(c"upload", "from the host");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn any_download_may_fail() {
    fail_each(c"download", "to the host");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_program_that_fails_to_build_is_built_by_the_next_call() {
    StandIn::run(&[], |driver| {
        let before = (driver.buffers_in_use(), driver.held(c"load"));
        let (mut x, double) = (Vector::filled(3, 1), kernel!(|x: i32| 2 * x));
        driver.fail(c"load", 0, 1, BROKEN);
        assert_error(x.update(double), Device, &["load a program"]);
        driver.fail(c"compile", 0, 1, COMPILATION);
        assert_error(x.update(double), Device, &["could not compile"]);
        assert_eq!((driver.buffers_in_use(), driver.held(c"load")), before);
        assert_eq!(driver.held(c"compile"), 0);
        x.update(double)?;
        assert_eq!(x.as_slice()?, [2; 3]);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_launch_that_finds_the_device_full_empties_the_pool_and_runs_once() {
    StandIn::run(&[], |driver| {
        let (mut x, double) = (Vector::filled(3, 1), kernel!(|x: i32| 2 * x));
        x.update(double)?;
        let in_use = driver.buffers_in_use();
        x.sum()?;
        assert!(driver.held(c"allocate") > in_use);
        driver.fail(c"launch", 0, 1, FULL);
        x.update(double)?;
        assert_eq!((driver.held(c"allocate"), x[0]), (in_use, 4));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_product_that_fails_between_slices_leaves_no_partial_sums() {
    StandIn::run(&[("SKEL_BACKEND", "cuda@1M")], |driver| {
        let (a, b) = (Matrix::filled((1, 1100), 1), Matrix::filled((1100, 250), 1));
        let blank = || Matrix::filled((1, 250), -1);
        a.matmul(&b).collect_into(&mut blank())?;
        let earlier = driver.calls(c"launch");
        a.matmul(&b).collect_into(&mut blank())?;
        let launches = driver.calls(c"launch") - earlier;
        assert!(launches >= 2, "{launches}");
        for skipped in 0..launches {
            let mut c = blank();
            driver.fail(c"launch", skipped, 1, BROKEN);
            assert_error(a.matmul(&b).collect_into(&mut c), Device, &["stand-in"]);
            if let Ok(items) = c.as_slice() {
                assert_eq!(items, [-1; 250], "launch {skipped}");
            }
        }
        Ok(())
    });
}
