//! Running a pass in strips of rows: on several devices, on several ranks, or one after another.
//!
//! Containers know which items are current where, so a strip fetches just the halo that it lacks.

mod balance;
mod cluster;
mod deep;
mod link;
mod partials;
mod strips;
mod team;
mod traffic;
mod turn;
mod world;

use std::ops::Range;
use std::time::Instant;

pub use cluster::Cluster;
pub use deep::with_halo_depth;
pub use link::{Link, Message, Transfer};
pub(crate) use partials::{Partials, halve_node};
pub(crate) use strips::cut;
pub use team::Team;
pub use world::World;

use crate::Result;
use crate::plan::{Executor, Pass};
use crate::profile::attach_time;

/// The items that one device or rank computes.
type Part = smallvec::SmallVec<[Range<usize>; 2]>;

fn part(strip: &Range<usize>) -> Part {
    Part::from_iter(Some(strip.clone()).filter(|strip| !strip.is_empty()))
}

/// Runs items of a pass whose launch is timed by a device's clock, also if they run on the host.
///
/// # Safety
/// As [`Executor::run`].
pub(crate) unsafe fn run_timed(
    backend: &dyn Executor,
    pass: &Pass<'_>,
    items: Range<usize>,
) -> Result<()> {
    let start = backend.host_threads().map(|_| Instant::now());
    // SAFETY: the caller's promise is passed on.
    unsafe { backend.run(pass, items)? };
    start.inspect(|start| attach_time(start.elapsed()));
    Ok(())
}
