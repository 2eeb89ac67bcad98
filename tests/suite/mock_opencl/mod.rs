//! The OpenCL backend on `tests/mock-opencl`, whose commands fail and whose devices lie.

mod choices;
mod failures;
mod limits;

use std::env;
use std::ffi::{CStr, c_char, c_long};

use libloading::Library;

use crate::support::{in_child, is_child};

fn library() -> String {
    env::var("SKEL_MOCK_OPENCL").expect("`scripts/with-devices` builds the mock")
}

/// Runs the calling test again on the mock, with no CUDA device. Gives what it printed.
fn on_mock(variables: &[(&str, &str)]) -> String {
    let own = [
        ("OPENCL_DYLIB_PATH", &*library()),
        ("SKEL_STAND_IN_DEVICES", "0"),
        ("CUDA_VISIBLE_DEVICES", ""),
        ("SKEL_HISTORY", "off"),
    ];
    in_child(&[&own, variables].concat())
}

struct Mock(Library);

impl Mock {
    /// Runs `check` on this backend, in a process of its own.
    fn run(backend: &str, check: impl FnOnce(&Self) -> skel::Result<()>) {
        if is_child() {
            // SAFETY: the backend loads the same library.
            check(&Self(unsafe { Library::new(library()) }.unwrap())).unwrap();
        } else {
            on_mock(&[("SKEL_BACKEND", backend)]);
        }
    }

    fn calls(&self, kind: &CStr) -> c_long {
        type Calls = unsafe extern "C" fn(*const c_char) -> c_long;
        // SAFETY: the function in `commands.cpp` has this type.
        unsafe { self.0.get::<Calls>(c"mock_opencl_calls").unwrap()(kind.as_ptr()) }
    }

    /// The most local memory that a launch has taken since the last call.
    fn take_local(&self) -> u64 {
        type Take = unsafe extern "C" fn() -> u64;
        // SAFETY: the function in `commands.cpp` has this type.
        unsafe { self.0.get::<Take>(c"mock_opencl_take_local").unwrap()() }
    }

    /// After `skipped` more commands of this kind, the next `failures` fail.
    fn fail(&self, kind: &CStr, skipped: c_long, failures: c_long) {
        type Fail = unsafe extern "C" fn(*const c_char, c_long, c_long);
        // SAFETY: the function in `commands.cpp` has this type.
        unsafe {
            self.0.get::<Fail>(c"mock_opencl_fail").unwrap()(kind.as_ptr(), skipped, failures)
        }
    }
}
