//! Ownership of OpenCL objects. opencl3's own wrappers panic when a release fails.

use std::ffi::c_void;

use opencl3::types::cl_int;

use crate::turn::Turn;

type Release = unsafe fn(*mut c_void) -> Result<(), cl_int>;

/// One reference to an OpenCL object, released on drop.
pub(crate) struct Handle {
    raw: *mut c_void,
    release: Release,
}

// SAFETY: OpenCL objects belong to no thread.
unsafe impl Send for Handle {}
// SAFETY: sharing a handle shares only its address; calls that need a lock take one.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    /// The caller gives up one reference to `raw`, and `release` is the function for its type.
    pub(crate) unsafe fn new(raw: *mut c_void, release: Release) -> Self {
        Self { raw, release }
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let _turn = Turn::take();
        // SAFETY: `new` was given this reference and the function that releases it.
        let _ = unsafe { (self.release)(self.raw) };
    }
}
