//! Terminal calls: each turns a typed chain into a plan, and hands that to a backend.

mod count;
mod histogram;
mod iterate;
mod reduce;
mod store;
mod update_rows;

pub use count::{all, any, count};
pub use histogram::histogram;
pub use iterate::{Previous, iterate, iterate_until};
pub use reduce::{
    Destination, ToHost, max, min, no_items, product, reduce, reduce_commutative, sum,
};
pub use store::{collect, collect_into, unzip, unzip_into, update, update_with};
pub use update_rows::update_rows;
