//! Makes a function fit to read, without changing what it computes.
//!
//! `lower` gives each operation a temporary and spells all control flow with `goto`, which is
//! easy to get right. A device's compiler would do as well with that, but a reader would not.

mod jumps;
mod temporaries;
mod uses;

use crate::tree::Function;

pub(crate) fn simplify(function: &mut Function) {
    jumps::structure(&mut function.body);
    temporaries::fold(function);
}
