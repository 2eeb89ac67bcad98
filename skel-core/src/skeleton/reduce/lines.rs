//! The skeletons that reduce each line along an axis.

use std::fmt;
use std::marker::PhantomData;

use skel_kernel::number::{Number, beyond, greater, lesser};
use skel_kernel::{Element, Kernel, Summable, storage};
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;
use skel_runtime::{Error, ErrorKind, Result};

use super::Reduction;
use super::axis::{Lined, lines_along};
use crate::Skeleton;
use crate::chain::{Load, Producer, Setup, Source};
use crate::sealed::Sealed;
use crate::skeleton::lines::Along;

/// One result for each line along an axis. `J` says how a line's items are joined.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct JoinLines<S, J> {
    pub(in crate::skeleton) input: S,
    pub(in crate::skeleton) axis: usize,
    pub(in crate::skeleton) join: J,
}

/// The skeleton that [`Skeleton::reduce_rows`], `reduce_cols` and `reduce_axis` build.
pub type ReduceLines<S, T, K> = JoinLines<S, InOrder<T, K>>;

/// The skeleton that [`Skeleton::sum_rows`], `sum_cols` and `sum_axis` build.
pub type SumLines<S, Parts = ()> = JoinLines<S, Sum<Parts>>;

/// The skeleton that [`Skeleton::min_rows`], `min_cols` and `min_axis` build.
pub type MinLines<S> = JoinLines<S, Least>;

/// The skeleton that [`Skeleton::max_rows`], `max_cols` and `max_axis` build.
pub type MaxLines<S> = JoinLines<S, Greatest>;

impl<S: fmt::Debug, J> fmt::Debug for JoinLines<S, J> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinLines")
            .field("input", &self.input)
            .field("axis", &self.axis)
            .finish_non_exhaustive()
    }
}

impl<S, J> Sealed for JoinLines<S, J> {}

impl<S: Skeleton<Shape: Lined>, J: Join<S::Item>> Skeleton for JoinLines<S, J> {
    type Item = S::Item;
    type Shape = <S::Shape as Lined>::Rest;
    type Source = Load<S::Item, Storage, Joined<<S::Shape as Lined>::Matrix<S::Source>, J>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (input, axis, join) = (self.input.into_source(setup)?, self.axis, self.join);
        let extent = input.extent();
        let (matrix, along, rest) = lines_along::<S::Shape, _>(input, axis)?;
        if let (Some(result), 0, 1..) = (J::NEEDS_ITEMS, extent.items(), rest.items()) {
            let shape = extent.shape::<S::Shape>();
            let message = format!(
                "a {result} needs at least 1 item, but axis {axis} of the shape {shape:?} has 0"
            );
            return Err(Error::new(ErrorKind::Shape, message));
        }
        Ok(Load::new(
            storage::vacant::<S::Item>(rest),
            Joined {
                matrix,
                along,
                join,
            },
        ))
    }
}

pub struct Joined<S, J> {
    matrix: S,
    along: Along,
    join: J,
}

impl<S: Source<Item: Element>, J: Join<S::Item>> Producer for Joined<S, J> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.join.lines(&self.matrix, self.along, output, runner)
    }
}

/// A way to join the items of a line.
pub trait Join<T>: Sync {
    /// What the result is called, if an empty line has none.
    const NEEDS_ITEMS: Option<&str> = None;

    fn lines(
        &self,
        source: &impl Source<Item = T>,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()>;
}

/// An initial value and an operator.
#[derive(Clone, Copy)]
pub struct InOrder<T, K>(pub(in crate::skeleton) T, pub(in crate::skeleton) K);

#[derive(Clone, Copy)]
pub struct Sum<Parts>(pub(in crate::skeleton) PhantomData<fn(Parts)>);

#[derive(Clone, Copy)]
pub struct Least;

#[derive(Clone, Copy)]
pub struct Greatest;

impl<T: Element, K: Kernel<(T, T), Output = T>> Join<T> for InOrder<T, K> {
    fn lines(
        &self,
        source: &impl Source<Item = T>,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        Reduction::new(source, self.0, &self.1).lines::<false>(along, output, runner)
    }
}

impl<Parts, T: Summable<Parts>> Join<T> for Sum<Parts> {
    fn lines(
        &self,
        source: &impl Source<Item = T>,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        Reduction::new(source, T::skel_zero(), &T::skel_addition())
            .lines::<true>(along, output, runner)
    }
}

impl<T: Number> Join<T> for Least {
    const NEEDS_ITEMS: Option<&str> = Some("minimum");

    fn lines(
        &self,
        source: &impl Source<Item = T>,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        Reduction::new(source, beyond(f64::INFINITY), &lesser())
            .lines::<true>(along, output, runner)
    }
}

impl<T: Number> Join<T> for Greatest {
    const NEEDS_ITEMS: Option<&str> = Some("maximum");

    fn lines(
        &self,
        source: &impl Source<Item = T>,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        Reduction::new(source, beyond(f64::NEG_INFINITY), &greater())
            .lines::<true>(along, output, runner)
    }
}
