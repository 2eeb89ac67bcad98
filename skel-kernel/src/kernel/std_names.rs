//! The items of std that the macros know by their names. Generated code imports these by a glob, and
//! where that meets another item of the same name, rustc calls the name ambiguous.

pub mod macros {
    pub use std::{
        assert, assert_eq, assert_ne, cfg, debug_assert, debug_assert_eq, debug_assert_ne, matches,
        panic, todo, unimplemented, unreachable,
    };
}

pub mod derives {
    pub use std::cmp::{Ord, PartialEq, PartialOrd};
}

/// What the path of a function that makes an array may start with.
pub mod arrays {
    pub use core;
    pub use std;
    pub use std::array::{self, from_fn};
}

/// The same for an iterator.
pub mod iterators {
    pub use core;
    pub use std;
    pub use std::iter::{self, successors};
}
