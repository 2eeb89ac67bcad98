//! CUDA C++ and OpenCL C from the IR. The two differ only in a preamble of macros.
//!
//! Each operation gets a typed temporary with a name of its own, which rules out
//! shadowing, reserved words, precedence and C's integer promotions together.

mod body;
mod calls;
mod chain;
mod constants;
mod expression;
mod module;
mod operands;
mod operations;
mod packs;
mod pass;
mod places;
mod private;
mod types;
mod value;
mod window;

pub(crate) use operands::Passing;
pub(crate) use pass::{Program, program};

use crate::driver::Dialect;
use crate::ir::Function;
use module::Module;

/// A kernel and its callees, for people to read.
pub(crate) fn listing(dialect: Dialect, kernel: Function) -> String {
    let mut module = Module::default();
    let forms: Vec<_> = (0..kernel.inputs.len())
        .map(|input| value::Form::typical(&kernel, input))
        .collect();
    module.define(&kernel, &forms, None);
    module.source(dialect, "")
}
