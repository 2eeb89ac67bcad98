//! What all skeletons are built from: sources of items, sinks for them, and the pass between.

mod describe;
mod dispatch;
mod evaluate;
mod load;
mod reader;
mod scratch;
mod shared;
mod sink;
mod source;
mod store;
mod stored;

pub(crate) use describe::{Describe, TypedOperands};
pub(crate) use dispatch::{apply, dispatch, gangs, in_registers, in_scalars};
pub(crate) use evaluate::{Evaluate, any_gang, no_columns, one_by_one, stored_at};
pub(crate) use load::{Holder, Load, Producer, load, written};
pub(crate) use reader::Reader;
pub(crate) use scratch::{SCRATCH_BYTES, with_scratch};
pub(crate) use shared::Shared;
pub(crate) use sink::{Put, Sink, check_output};
pub(crate) use source::{Setup, Source};
pub(crate) use store::{collect, compute, describe_map, store};
pub(crate) use stored::{Stored, storage_of};
