//! The suite that runs on every backend. `SKEL_BACKEND` picks one, and each test
//! compares it bit for bit with plain Rust, so all backends agree with each other.
//!
//! A test that needs more is ignored, and lies in a module that is named after its need. It fails
//! if it is run without that. docs/testing.md lists the modules.

mod affine;
mod allocations;
mod auto;
mod axes;
mod backends;
mod blocks;
mod by_example;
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
mod fourier;
mod fusion;
mod interop;
mod irregular;
mod iterate;
mod language;
mod loops;
mod map;
mod mock_mpi;
mod mock_opencl;
mod par_install;
mod products;
mod profile;
mod queue;
mod records;
mod reduce;
mod reduce_into;
mod reduce_lines;
mod scale;
mod scan;
mod schedules;
mod sizes;
mod slide;
mod stand_in;
mod stencil;
mod strips;
mod support;
mod tensor;
mod tuples;
mod unfold;
mod views;
