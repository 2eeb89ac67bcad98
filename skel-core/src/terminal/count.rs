//! Counting items, and asking whether any or all pass a test.

use skel_kernel::{Kernel, kernel};
use skel_runtime::Result;
use skel_runtime::plan::Executor;

use super::{ToHost, max, min, sum};
use crate::Skeleton;

pub fn count(chain: impl Skeleton, backend: &dyn Executor) -> Result<usize> {
    let ones = chain.presence().map(kernel!(|is: bool| is as usize));
    sum(ones, ToHost, backend)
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
