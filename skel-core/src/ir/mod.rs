//! The typed tree from which device code is emitted.
//!
//! The macros write a function's shape as a constant [`Expr`]. What only rustc
//! knows (types, the values of constants, which function a call means) sits in
//! a table of [`Fact`]s that generated code fills on first use.

mod frame;
mod function;
mod tree;
mod types;

pub(crate) use frame::Frame;
pub use function::{Assumption, Callee, Constant, Fact, Function, TruthTable};
pub use tree::{Expr, Op};
pub use types::{Field, Kind, Scalar, Type};
