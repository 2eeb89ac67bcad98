//! What the CUDA backend asks of its driver, counted and made to fail by the stand-in.

mod context;
mod failures;
mod libraries;
mod memory;
mod reuse;
mod schedules;
#[cfg(feature = "cuda")]
mod sharing;
mod watchdog;

use std::ffi::{CStr, c_char, c_int, c_long};

use libloading::Library;
use skel::prelude::*;

use crate::support::in_process_with;

/// `CUDA_ERROR_OUT_OF_MEMORY` and `CUDA_ERROR_UNKNOWN`.
const FULL: c_int = 2;
const BROKEN: c_int = 999;

/// `NVRTC_ERROR_COMPILATION`.
const COMPILATION: c_int = 6;

struct StandIn(Library);

impl StandIn {
    /// Runs `check` on the stand-in, in a process of its own.
    fn run(variables: &[(&str, &str)], check: impl FnOnce(&Self) -> skel::Result<()>) {
        in_process_with(
            &[
                &[("SKEL_BACKEND", "cuda"), ("SKEL_CACHE", "off")],
                variables,
            ]
            .concat(),
            || {
                // SAFETY: the backend loads the same library.
                let driver = Self(unsafe { Library::new("libcuda.so.1") }.unwrap());
                assert_eq!(driver.calls(c"launch"), 0, "only the stand-in counts");
                check(&driver).unwrap();
            },
        );
    }

    fn counter(&self, export: &CStr, kind: &CStr) -> c_long {
        // SAFETY: both counters in `calls.cpp` have this type.
        unsafe {
            let counter = self
                .0
                .get::<unsafe extern "C" fn(*const c_char) -> c_long>(export);
            counter.unwrap()(kind.as_ptr())
        }
    }

    fn calls(&self, kind: &CStr) -> c_long {
        self.counter(c"stand_in_calls", kind)
    }

    fn held(&self, kind: &CStr) -> c_long {
        self.counter(c"stand_in_held", kind)
    }

    /// After `skipped` more calls of this kind, the next `failures` give `result`.
    fn fail(&self, kind: &CStr, skipped: c_long, failures: c_long, result: c_int) {
        type Fail = unsafe extern "C" fn(*const c_char, c_long, c_long, c_int);
        // SAFETY: the function in `calls.cpp` has this type.
        unsafe {
            self.0.get::<Fail>(c"stand_in_fail").unwrap()(kind.as_ptr(), skipped, failures, result)
        }
    }

    /// After `launches` more, other processes leave this one `bytes` of each device in all.
    fn squeeze(&self, launches: c_long, bytes: usize) {
        type Squeeze = unsafe extern "C" fn(c_long, usize);
        // SAFETY: the function in `calls.cpp` has this type.
        unsafe { self.0.get::<Squeeze>(c"stand_in_squeeze").unwrap()(launches, bytes) }
    }

    /// The buffers that are alive once a full device has had the pool emptied.
    fn buffers_in_use(&self) -> c_long {
        let huge = generate(1 << 50, kernel!(|i: usize| i)).collect();
        assert_eq!(huge.unwrap_err().kind(), skel::ErrorKind::OutOfMemory);
        self.held(c"allocate")
    }
}
