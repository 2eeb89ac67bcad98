//! Scans.
//!
//! Each block is scanned by itself, the blocks' totals are scanned into a carry for
//! each, and the carries join the blocks' items from the left.

mod blocks;
mod passes;
mod sweep;

use std::fmt;

use super::load::{Load, Producer};
use super::{Skeleton, Source, Staging};
use crate::container::Storage;
use crate::plan::Runner;
use crate::sealed::Sealed;
use crate::{Element, Kernel, Result};

/// The skeleton that [`Skeleton::scan`] and [`Skeleton::scan_exclusive`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Scan<S, T, K> {
    input: S,
    initial: T,
    operator: K,
    exclusive: bool,
}

impl<S, T, K> Scan<S, T, K> {
    pub(crate) fn new(input: S, initial: T, operator: K, exclusive: bool) -> Self {
        Self {
            input,
            initial,
            operator,
            exclusive,
        }
    }
}

impl<S: fmt::Debug, T, K> fmt::Debug for Scan<S, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scan")
            .field("input", &self.input)
            .field("exclusive", &self.exclusive)
            .finish_non_exhaustive()
    }
}

impl<S, T, K> Sealed for Scan<S, T, K> {}

impl<T, S, K> Skeleton for Scan<S, T, K>
where
    T: Element,
    S: Skeleton<Item = T, Shape = usize>,
    K: Kernel<(T, T), Output = T>,
{
    type Item = T;
    type Shape = usize;
    type Source = Load<T, Storage, Scan<S::Source, T, K>>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
        Ok(Load::new(
            Storage::vacant::<T>(input.extent()),
            Scan::new(input, self.initial, self.operator, self.exclusive),
        ))
    }
}

impl<T, S, K> Producer for Scan<S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner.reading(true))?;
        let blocks =
            blocks::Blocks::new(self.input.extent().items(), &self.operator, self.exclusive);
        match runner.host_threads.filter(|_| runner.room.is_none()) {
            _ if blocks.count() == 0 => Ok(()),
            Some(_) => blocks.sweep(&self.input, self.initial, output, runner),
            None => blocks.in_passes(&self.input, self.initial, output, runner),
        }
    }
}
