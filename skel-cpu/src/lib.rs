//! Internal to skel-rs: the sequential and rayon backends.

#[cfg(feature = "rayon")]
mod chunks;
#[cfg(feature = "rayon")]
mod parallel;
mod pass;
#[cfg(feature = "rayon")]
mod shares;
#[cfg(feature = "rayon")]
mod trial;
#[cfg(feature = "rayon")]
mod workers;

use std::ops::Range;

#[cfg(feature = "rayon")]
pub use parallel::Rayon;
pub use pass::best_mode;
use skel_runtime::Result;
use skel_runtime::plan::{Executor, Pass};

/// Scalar code on the calling thread: the reference for the other backends.
pub struct Sequential;

impl Executor for Sequential {
    fn description(&self) -> String {
        "one thread".into()
    }

    fn host_threads(&self) -> Option<usize> {
        Some(1)
    }

    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        pass::on_host(pass, items.clone(), false, |mode, _| {
            pass::run_here(pass, items, mode)
        })
    }
}
