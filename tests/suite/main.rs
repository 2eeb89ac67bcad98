//! The suite that runs on every backend. `SKEL_BACKEND` picks one, and each test
//! compares it bit for bit with plain Rust, so all backends agree with each other.

mod allocations;
mod auto;
mod backends;
mod cache;
mod containers;
mod copies;
mod dice;
mod edges;
mod failures;
mod filter;
mod folds;
mod folds_together;
mod foreign;
mod fusion;
mod groups;
mod iterate;
mod language;
mod map;
mod profile;
mod queue;
mod reduce;
mod reduce_into;
mod reduce_lines;
mod scale;
mod scan;
mod slide;
mod stand_in;
mod stencil;
mod strips;
mod support;
mod tensor;
mod tuples;
mod unfold;
mod views;
