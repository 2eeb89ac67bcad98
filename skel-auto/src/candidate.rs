//! A backend that `auto` may choose.

use std::hash::Hasher;

use fnv::FnvHasher;
use skel_runtime::plan::{Accelerator, Executor};
use smallvec::SmallVec;

/// One value for each candidate.
pub(crate) type Each<T> = SmallVec<[T; 4]>;

pub(crate) struct Candidate {
    pub(crate) name: &'static str,
    pub(crate) executor: &'static dyn Executor,
    pub(crate) device: Option<&'static dyn Accelerator>,
    /// The candidate's key in the history. Equal devices share a key, whatever their indices.
    pub(crate) id: u64,
    threads: Option<usize>,
}

impl Candidate {
    pub(crate) fn new(name: &'static str, executor: &'static dyn Executor) -> Self {
        let device = executor.device();
        let kind = match device.map(|device| device.info()) {
            Some(info) => format!("{} {}", info.name, info.compiler),
            None => executor.description(),
        };
        let mut id = FnvHasher::default();
        // CPU code is many times slower in a debug build, and so is queueing for a device.
        id.write(format!("{kind} {}", cfg!(debug_assertions)).as_bytes());
        Self {
            name,
            executor,
            device,
            id: id.finish(),
            threads: executor.host_threads(),
        }
    }

    /// Whether the backend has as many threads as at the start, unlike rayon in a smaller pool.
    pub(crate) fn is_as_calibrated(&self) -> bool {
        self.executor.host_threads() == self.threads
    }
}
