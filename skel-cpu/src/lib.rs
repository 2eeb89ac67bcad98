//! Internal to skel-rs: the sequential and rayon backends.

#[cfg(feature = "rayon")]
mod parallel;
mod pass;
#[cfg(feature = "rayon")]
mod team;

use std::ops::Range;

#[cfg(feature = "rayon")]
pub use parallel::Rayon;
use skel_core::plan::{Executor, Mode, Pass};
use skel_core::{Result, fault, lanes};

/// Scalar code on the calling thread: the reference for the other backends.
pub struct Sequential;

impl Executor for Sequential {
    fn description(&self) -> String {
        "one thread".into()
    }

    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let mode = if lanes::supported() {
            Mode::Scalar
        } else {
            Mode::Baseline
        };
        pass::on_host(pass, items.clone(), |output, _| {
            fault::catch(|| (pass.cpu)(items, mode, output))
        })
    }
}
