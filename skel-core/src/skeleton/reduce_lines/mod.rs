//! Reductions of each row or each column.

mod pass;
mod scalar;
mod wide;

use std::fmt;

use num_traits::Zero;

use super::lines::Along;
use super::load::{Load, Producer};
use super::{Skeleton, Source, Staging};
use crate::container::{Extent, Storage};
use crate::number::{Number, add};
use crate::plan::Runner;
use crate::sealed::Sealed;
use crate::{Element, Kernel, Result};
use pass::reduce_lines;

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
    Ok(Storage::vacant::<S::Item>(Extent::of(match along {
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

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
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

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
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
        let Self { input, along, .. } = self;
        reduce_lines::<_, _, false>(input, *along, self.initial, &self.operator, output, runner)
    }
}

impl<S: Source<Item: Number>> Producer for SumLines<S> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self { input, along } = self;
        reduce_lines::<_, _, true>(input, *along, S::Item::zero(), &add(), output, runner)
    }
}
