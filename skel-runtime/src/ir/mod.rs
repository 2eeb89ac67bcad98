//! A kernel as data, from which device code and the analysis are made.
//!
//! The macros write a function's shape as a constant [`Expr`]. What only rustc
//! knows (types, the values of constants, which function a call means) sits in
//! a table of [`Fact`]s that generated code fills on first use.

mod enums;
mod function;
mod tree;
mod types;

pub use enums::{Enum, Tag};
pub use function::{
    Assumption, Callee, Constant, Fact, Function, FunctionRef, Kind, Members, TruthTable,
    WindowType,
};
pub use tree::{Expr, Intrinsic};
pub use types::{Field, Scalar, Type};
