//! Counting items, and asking whether any or all pass a test.

use skel_kernel::{Element, Kernel, kernel};
use skel_runtime::Result;
use skel_runtime::plan::Executor;
use skel_runtime::stack::moving;

use super::{ToHost, max, min, sum};
use crate::Skeleton;

pub fn count<S: Skeleton>(chain: S, backend: &dyn Executor) -> Result<usize> {
    moving::<S, _>(|| sum(chain.map_or(0, one()), ToHost, backend))
}

fn one<T: Element>() -> impl Kernel<T, Output = usize> {
    kernel!(|_item: T| 1_usize)
}

pub fn any(flags: impl Skeleton<Item = bool>, backend: &dyn Executor) -> Result<bool> {
    Ok(max(flags.map(bit()), ToHost, backend)? == Some(1))
}

pub fn all(flags: impl Skeleton<Item = bool>, backend: &dyn Executor) -> Result<bool> {
    Ok(min(flags.map(bit()), ToHost, backend)? != Some(0))
}

fn bit() -> impl Kernel<bool, Output = u32> {
    kernel!(|flag: bool| flag as u32)
}
