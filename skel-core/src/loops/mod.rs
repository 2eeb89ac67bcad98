//! What the code of `#[skel::parallel]` calls: the tests before a launch, and the launches.
//!
//! Generated code passes the variables of a nest of loops through the `gate`, weighs its `work`,
//! tests its indices, which are `form`s, and then runs each of its stages as a `launch`.
//!
//! Only that code may call these functions. Those that take forms trust that the forms have been
//! tested: each lies within its array, and what one round writes no other touches.
#![allow(clippy::missing_safety_doc)]

mod array;
mod dependence;
mod form;
mod gate;
mod int;
mod launch;
mod operators;
mod primitive;
mod rounds;
mod store;
mod streams;
mod target;
mod work;

pub use array::{Array, Opened, Places};
pub use dependence::{are_apart, are_apart_across};
pub use form::{Axis, Form};
pub use gate::{
    Admit, Function, Leaves, Lend, Open, Peel, PeelOther, PeelReference, Plain, Refuse, Shared,
};
pub use int::Int;
pub use launch::{Launch, Start, arguments_of, lines_of, operands_of, steps_of};
pub use operators::*;
pub use primitive::{Primitive, cast_like, typed_like};
pub use rounds::Rounds;
pub use streams::{ANY, NEXT, SAME};
pub use target::Target;
pub use work::{Work, suits_product};
