//! Internal to skel-rs: the backends that share a pass among devices or ranks, in strips of rows.
//!
//! Containers know which items are current where, so a strip fetches just the halo that it lacks.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

mod balance;
mod cluster;
mod deep;
mod link;
#[cfg(feature = "mpi")]
mod mpi_link;
mod team;
mod traffic;
mod turn;
mod world;

use std::ops::Range;

pub use cluster::Cluster;
pub use deep::with_halo_depth;
pub use link::{Link, Message, Transfer};
pub use team::Team;
pub use world::World;
#[cfg(feature = "mpi")]
pub use {mpi, mpi_link::start_mpi};

/// The items that one device or rank computes.
type Part = smallvec::SmallVec<[Range<usize>; 2]>;

fn part(strip: &Range<usize>) -> Part {
    Part::from_iter(Some(strip.clone()).filter(|strip| !strip.is_empty()))
}
