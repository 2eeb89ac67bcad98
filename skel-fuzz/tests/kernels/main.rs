//! Runs the generated kernels on every backend that is present, and compares them with plain Rust.

mod compare;
mod fixtures;

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod generated {
    use skel::prelude::*;

    use crate::compare::compare;
    use crate::fixtures::*;

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
