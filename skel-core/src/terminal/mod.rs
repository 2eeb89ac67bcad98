//! Terminal calls: each turns a typed chain into a plan, and hands that to a backend.

mod count;
mod histogram;
mod in_place;
mod iterate;
mod keyed;
mod reduce;
mod store;
mod update_lines;

pub use count::{all, any, count};
pub use histogram::histogram;
pub use in_place::{sort, sort_by, sort_by_key};
pub use iterate::{Previous, iterate, iterate_until};
pub(crate) use keyed::{chunk_for_bins, join_to_bins};
pub use keyed::{reduce_by_key, scatter, scatter_with, sum_by_key};
pub use reduce::{
    Destination, ToHost, max, min, no_items, product, reduce, reduce_commutative, sum,
};
use skel_kernel::{Element, Shape};
use skel_runtime::storage::Storage;
pub use store::{collect, collect_into, unzip, unzip_into, update, update_with};
pub use update_lines::Matrices;

use crate::Container;

/// For calls that move a container's items without computing any, as `gather` does.
pub fn storage_of<T: Element, S: Shape>(container: &Container<T, S>) -> &Storage {
    container.storage()
}
