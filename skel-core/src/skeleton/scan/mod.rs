//! Scans.
//!
//! Each segment is scanned by itself. In a tile of segments, each gets a *prefix* from the totals of
//! those before it, and each tile gets a *carry* from the tiles before it. A result is
//! `carry + (prefix + own)`. Every level folds from the left, so running sums never fall.

mod join;
mod passes;
mod segments;
mod sweep;

use std::fmt;

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use super::Skeleton;
use crate::chain::{Load, Producer, Setup, Source};
use crate::sealed::Sealed;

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

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        Ok(Load::new(
            storage::vacant::<T>(input.extent()),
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
        let segments =
            segments::Segments::new(self.input.extent().items(), &self.operator, self.exclusive);
        match runner.own_threads() {
            _ if segments.count() == 0 => Ok(()),
            Some(_) => segments.sweep(&self.input, self.initial, output, runner),
            None => segments.in_passes(&self.input, self.initial, output, runner),
        }
    }
}
