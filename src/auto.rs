//! The `auto` backend, which runs each call where it expects it to be fastest, and learns.
//!
//! ```
//! use skel::prelude::*;
//!
//! let auto: Backend = "auto".parse()?;
//! let x = Vector::filled(1000, 0.5_f32);
//! let (sum, report) = skel::profile(|| auto.install(|| x.sum()));
//! assert_eq!(sum?, 500.0);
//! println!("{}", report.choices()[0]);
//! # Ok::<(), skel::Error>(())
//! ```

pub use skel_runtime::profile::{Basis, Choice, Prediction};

use crate::Result;
use crate::backend::automatic;

/// Runs `work` on the `auto` backend, and fills the gaps in that backend's history.
///
/// It opens and calibrates every backend, which ordinary calls do only once the work could repay it.
/// Each terminal call that this thread makes is first timed on every backend that lacks
/// measurements of it at its size. These trials are undone, so containers end up exactly as
/// one ordinary run of `work` leaves them. Undoing takes memory for a copy of a call's outputs.
///
/// ```
/// use skel::prelude::*;
///
/// let mut x = Vector::filled(1000, 1.0_f32);
/// skel::auto::tune(|| x.update(kernel!(|x: f32| 2.0 * x)))?;
/// assert_eq!(x[0], 2.0);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn tune<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    let (backend, auto) = automatic::get();
    auto.start()?;
    let result = backend.install(|| skel_auto::while_tuning(work));
    auto.review();
    auto.save();
    result
}

/// Each backend's decision tree as text, and whether the trees are in use.
///
/// ```
/// assert!(skel::auto::tree()?.starts_with("The trees are"));
/// # Ok::<(), skel::Error>(())
/// ```
pub fn tree() -> Result<String> {
    automatic::get().1.trees()
}
