//! Runs the generated kernels on every backend that is present, and compares them with plain Rust.

mod compare;
mod fixtures;
mod namesakes;
mod nests;

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod generated {
    use num_traits::{Float, NumAssign};
    use skel::prelude::*;

    use crate::compare::compare;
    use crate::fixtures::*;
    use crate::namesakes::*;

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
