//! The context: other code's stays current, and the end of skel's is a clear error.

use std::ffi::{c_int, c_void};
use std::ptr;

use skel::ErrorKind::{Device, Unavailable};
use skel::prelude::*;

use super::{BROKEN, StandIn};
use crate::support::assert_error;

/// `CUDA_ERROR_ILLEGAL_ADDRESS` and `CUDA_ERROR_LAUNCH_TIMEOUT`.
const ILLEGAL_ADDRESS: c_int = 700;
const TIMEOUT: c_int = 702;

type Context = *mut c_void;

impl StandIn {
    /// Makes a device's context current, as other CUDA code would.
    fn set_context(&self, device: c_int) -> Context {
        type Retain = unsafe extern "C" fn(*mut Context, c_int) -> c_int;
        type Set = unsafe extern "C" fn(Context) -> c_int;
        let mut context = ptr::null_mut();
        // SAFETY: the functions in `device.cpp` have these types.
        unsafe {
            self.0.get::<Retain>(c"cuDevicePrimaryCtxRetain").unwrap()(&mut context, device);
            self.0.get::<Set>(c"cuCtxSetCurrent").unwrap()(context);
        }
        context
    }

    #[track_caller]
    fn assert_context(&self, expected: Context) {
        type Get = unsafe extern "C" fn(*mut Context) -> c_int;
        let mut context = ptr::null_mut();
        // SAFETY: the function in `device.cpp` has this type.
        unsafe { self.0.get::<Get>(c"cuCtxGetCurrent").unwrap()(&mut context) };
        assert_eq!((context, self.held(c"push")), (expected, 0));
    }
}

/// Makes every kind of driver call, with a profile's events too.
fn work() -> skel::Result<()> {
    let mut x = Vector::filled(300_000, 1_u64);
    skel::profile(|| x.update(kernel!(|x: u64| x + 1))).0?;
    assert_eq!(x.as_slice()?[299_999], 2);
    Backend::current()?.wait()
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_thread_keeps_its_own_context_or_none() {
    StandIn::run(&[("SKEL_STAND_IN_DEVICES", "2")], |driver| {
        work()?;
        driver.assert_context(ptr::null_mut());
        // The first device has memory pools, and the second has none.
        for (name, other) in [("cuda:0@64M", 1), ("cuda:1", 0)] {
            let own = driver.set_context(other);
            let backend: Backend = name.parse()?;
            driver.assert_context(own);
            for kind in "load allocate upload launch download event wait push".split(' ') {
                let kind = std::ffi::CString::new(kind).unwrap();
                backend.install(|| driver.buffers_in_use());
                driver.fail(&kind, 0, 1, BROKEN);
                assert_error(backend.install(work), Device, &["UNKNOWN"]);
                driver.assert_context(own);
            }
            backend.install(work)?;
            driver.assert_context(own);
            driver.fail(c"kernel", 0, 1, TIMEOUT);
            assert_error(backend.install(work), Device, &["ended its context"]);
            driver.assert_context(own);
        }
        Ok(())
    });
}

/// A kernel fails with `status` after its call has returned.
fn ends_the_context(status: c_int, cause: &str) {
    StandIn::run(&[], |driver| {
        let words = [
            cause,
            "ended its context",
            "are lost",
            "another backend",
            "restart",
        ];
        let (backend, add) = (Backend::current()?, kernel!(|x: u32| x + 1));
        let (input, mut untouched) = (Vector::filled(400_000, 1_u32), Vector::filled(5, 9_u32));
        let (read, unread) = (input.map(add).collect()?, input.map(add).collect()?);
        assert_eq!(read[0], 2);
        let mut updated = input.clone();
        driver.fail(c"kernel", 0, 1, status);
        updated.update(add)?;

        for _ in 0..2 {
            assert_error(updated.as_slice(), Device, &words);
            assert_error(unread.clone().into_vec(), Device, &words);
            assert_error(input.sum(), Device, &words);
            assert_error(untouched.update(add), Device, &words);
            assert_error(skel::profile(|| read.map(add).collect()).0, Device, &words);
            assert_error(backend.wait(), Device, &words);
        }
        assert_error("cuda@1M".parse::<Backend>(), Unavailable, &words);

        "sequential".parse::<Backend>()?.install(|| {
            assert_error(unread.sum(), Device, &words);
            assert_eq!((input.sum()?, read.sum()?), (400_000, 800_000));
            assert_eq!(untouched.as_slice()?, [9; 5]);
            read.map(add).collect_into(&mut updated)?;
            assert_eq!(updated.sum()?, 1_200_000);
            Ok(())
        })
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_timeout_loses_only_what_the_device_alone_held() {
    ends_the_context(TIMEOUT, "watchdog");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn so_does_a_bad_address() {
    ends_the_context(ILLEGAL_ADDRESS, "ILLEGAL_ADDRESS");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn so_does_any_error_that_the_driver_repeats() {
    ends_the_context(BROKEN, "UNKNOWN");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_context_that_ends_between_strips_leaves_no_half_written_items() {
    StandIn::run(&[("SKEL_BACKEND", "cuda@1M")], |driver| {
        let mut x = Vector::filled(1 << 20, 1_u32);
        driver.fail(c"kernel", 6, 1, TIMEOUT);
        assert_error(x.update(kernel!(|x: u32| x + 1)), Device, &["watchdog"]);
        assert_error(x.as_slice(), Device, &["watchdog"]);
        Ok(())
    });
}
