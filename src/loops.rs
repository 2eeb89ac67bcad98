//! What the code of `#[skel::parallel]` names. Only that code may use it.

pub use skel_core::loops::*;
pub use skel_kernel::kernel::Slot;
pub use skel_runtime::fault::here;
use skel_runtime::profile::{self, LoopKey};
pub use skel_runtime::profile::{LoopOutcome, may_be_on};

use crate::backend::executor;
use crate::{Backend, Error};
pub use crate::{Skeleton, zip};

/// Why a nest has not run as launches.
pub enum Stop {
    /// A test has failed, and nothing has been written.
    AsWritten(&'static str),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[inline(always)]
pub fn require(passes: bool, reason: &'static str) -> Result<(), Stop> {
    if passes {
        Ok(())
    } else {
        Err(Stop::AsWritten(reason))
    }
}

/// Whether a short nest, whose results are the same either way, launches all the same. It does to
/// show a profile what a long one would do, and to leave containers on their device.
#[inline(always)]
pub fn launches_anyway(has_containers: bool) -> bool {
    #[inline(never)]
    fn is_off_the_host() -> bool {
        Backend::current().is_ok_and(|backend| backend.executor().host_threads().is_none())
    }
    (may_be_on() && profile::is_in_profile()) || (has_containers && is_off_the_host())
}

/// Runs a nest's tests and launches. The error says why it must run as written.
#[inline(never)]
#[track_caller]
pub fn launch<R>(nest: impl FnOnce(Launch<'_>) -> Result<R, Stop>) -> Result<R, &'static str> {
    let outcome = match executor() {
        Ok(backend) => nest(Launch(&*backend)),
        Err(error) => Err(error.into()),
    };
    match outcome {
        Ok(totals) => Ok(totals),
        Err(Stop::AsWritten(reason)) => Err(reason),
        Err(Stop::Failed(error)) => panic!("{error}"),
    }
}

/// Tells the open profiles what became of some loops.
#[cold]
pub fn record(loops: &[LoopKey]) {
    if profile::is_on() {
        loops.iter().copied().for_each(profile::record_loop);
    }
}
