//! The skeletons that reduce each row or each column.

use std::fmt;

use num_traits::Zero;
use skel_kernel::number::{Number, add};
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use super::Reduction;
use crate::Skeleton;
use crate::chain::{Load, Producer, Setup, Source};
use crate::sealed::Sealed;
use crate::skeleton::lines::Along;

/// The skeleton that [`Skeleton::reduce_rows`] and [`Skeleton::reduce_cols`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct ReduceLines<S, T, K> {
    input: S,
    along: Along,
    initial: T,
    operator: K,
}

/// The skeleton that [`Skeleton::sum_rows`] and [`Skeleton::sum_cols`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct SumLines<S> {
    input: S,
    along: Along,
}

impl<S, T, K> ReduceLines<S, T, K> {
    pub(crate) fn new(input: S, along: Along, initial: T, operator: K) -> Self {
        Self {
            input,
            along,
            initial,
            operator,
        }
    }
}

impl<S> SumLines<S> {
    pub(crate) fn new(input: S, along: Along) -> Self {
        Self { input, along }
    }
}

impl<S: fmt::Debug, T, K> fmt::Debug for ReduceLines<S, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReduceLines")
            .field("input", &self.input)
            .field("along", &self.along)
            .finish_non_exhaustive()
    }
}

impl<S, T, K> Sealed for ReduceLines<S, T, K> {}

impl<S> Sealed for SumLines<S> {}

/// Storage with an item for each line.
fn one_each<S: Source<Item: Element>>(input: &S, along: Along) -> Result<Storage> {
    Ok(storage::vacant::<S::Item>(Extent::of(match along {
        Along::Rows => input.extent().rows(),
        Along::Cols => input.extent().cols(),
    })?))
}

impl<T, S, K> Skeleton for ReduceLines<S, T, K>
where
    T: Element,
    S: Skeleton<Item = T, Shape = (usize, usize)>,
    K: Kernel<(T, T), Output = T>,
{
    type Item = T;
    type Shape = usize;
    type Source = Load<T, Storage, ReduceLines<S::Source, T, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        Ok(Load::new(
            one_each(&input, self.along)?,
            ReduceLines::new(input, self.along, self.initial, self.operator),
        ))
    }
}

impl<S: Skeleton<Item: Number, Shape = (usize, usize)>> Skeleton for SumLines<S> {
    type Item = S::Item;
    type Shape = usize;
    type Source = Load<S::Item, Storage, SumLines<S::Source>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        Ok(Load::new(
            one_each(&input, self.along)?,
            SumLines::new(input, self.along),
        ))
    }
}

impl<T, S, K> Producer for ReduceLines<S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let reduction = Reduction {
            source: &self.input,
            initial: self.initial,
            operator: &self.operator,
        };
        reduction.lines::<false>(self.along, output, runner)
    }
}

impl<S: Source<Item: Number>> Producer for SumLines<S> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let reduction = Reduction {
            source: &self.input,
            initial: S::Item::zero(),
            operator: &add(),
        };
        reduction.lines::<true>(self.along, output, runner)
    }
}
