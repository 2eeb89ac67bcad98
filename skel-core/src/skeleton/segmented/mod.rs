//! Segments of any length, by their offsets: reductions, scans, runs of equal keys, and `expand`.
//!
//! All work goes by tiles that have equally many items and segments together, so neither a long
//! segment nor many empty ones fall to one thread.

mod cuts;
mod expand;
mod fold;
mod fold_cpu;
mod join;
mod runs;

use std::fmt;
use std::marker::PhantomData;

pub use expand::Expand;
pub(crate) use fold::Folding;
pub use runs::ReduceRuns;
use skel_kernel::{Element, Kernel, Summable, Unsigned, storage};
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use super::generate::repeat;
use super::reduce::{InOrder, Sum};
use super::{Reshape, Skeleton};
use crate::chain::{Load, Producer, Setup, Source, Stored, collect, load, storage_of};
use crate::sealed::Sealed;

/// The skeleton that [`Irregular::sum_segments`](super::Irregular::sum_segments), `reduce_segments`
/// and `scan_segments` build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Segmented<S, O, J, const IS_SCAN: bool> {
    pub(super) input: S,
    pub(super) offsets: O,
    pub(super) fold: J,
}

impl<S: fmt::Debug, O: fmt::Debug, J, const IS_SCAN: bool> fmt::Debug
    for Segmented<S, O, J, IS_SCAN>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmented")
            .field("input", &self.input)
            .field("offsets", &self.offsets)
            .finish_non_exhaustive()
    }
}

impl<S, O, J, const IS_SCAN: bool> Sealed for Segmented<S, O, J, IS_SCAN> {}

/// An initial value and an operator.
pub trait Fold<T>: Sync {
    fn initial(&self) -> T;

    fn operator(&self) -> impl Kernel<(T, T), Output = T>;
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Fold<T> for InOrder<T, K> {
    fn initial(&self) -> T {
        self.0
    }

    fn operator(&self) -> impl Kernel<(T, T), Output = T> {
        &self.1
    }
}

impl<Parts, T: Summable<Parts>> Fold<T> for Sum<Parts> {
    fn initial(&self) -> T {
        T::skel_zero()
    }

    fn operator(&self) -> impl Kernel<(T, T), Output = T> {
        T::skel_addition()
    }
}

impl<S, O, J, const IS_SCAN: bool> Skeleton for Segmented<S, O, J, IS_SCAN>
where
    S: Skeleton<Shape = usize>,
    O: Skeleton<Shape = usize, Item: Unsigned>,
    J: Fold<S::Item>,
{
    type Item = S::Item;
    type Shape = usize;
    type Source = Load<S::Item, Storage, Segmented<S::Source, Stored<O::Source>, J, IS_SCAN>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (input, fold) = (self.input.into_source(setup)?, self.fold);
        let offsets = Stored::new(self.offsets.into_source(setup)?);
        let Some(segments) = offsets.extent().items().checked_sub(1) else {
            let message =
                "there are no offsets, but there must be one more than there are segments";
            return Err(Error::new(ErrorKind::Shape, message));
        };
        let extent = if IS_SCAN {
            input.extent()
        } else {
            Extent::column(segments)
        };
        Ok(Load::new(
            storage::vacant::<S::Item>(extent),
            Segmented {
                input,
                offsets,
                fold,
            },
        ))
    }
}

impl<S, O, J, const IS_SCAN: bool> Producer for Segmented<S, O, J, IS_SCAN>
where
    S: Source<Item: Element>,
    O: Source<Item: Unsigned>,
    J: Fold<S::Item>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner.reading(true))?;
        self.offsets.earlier(runner)?;
        let folding = Folding {
            input: &self.input,
            initials: Some(&repeat(
                self.offsets.extent().items() - 1,
                self.fold.initial(),
            )),
            operator: &self.fold.operator(),
        };
        folding.run::<IS_SCAN>(&self.offsets, output, runner)
    }
}

/// Stores a chain's items at once unless they are stored, for a skeleton whose length depends on them.
/// `name` is that skeleton's.
fn stored<S: Skeleton>(chain: S, name: &str, setup: Setup<'_>) -> Result<Stored<S::Source>> {
    setup.refuse_repeats(name)?;
    let items = Stored::new(chain.into_source(setup)?);
    setup.backend.execute(&|runner| items.earlier(runner))?;
    Ok(items)
}

/// The items that [`stored`] gave, as a vector.
fn vector_of<S: Source<Item: Element>>(
    items: &Stored<S>,
) -> impl Skeleton<Item = S::Item, Shape = usize> + Copy {
    Items(storage_of(items), PhantomData)
}

#[derive(Clone, Copy)]
struct Items<'a, T>(&'a Storage, PhantomData<T>);

impl<T> Sealed for Items<'_, T> {}

impl<'a, T: Element> Skeleton for Items<'a, T> {
    type Item = T;
    type Shape = usize;
    type Source = Reshape<Load<T, &'a Storage, ()>, Extent>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(Reshape::new(
            load(self.0),
            Extent::column(self.0.all().len()),
        ))
    }
}

fn collected<S: Skeleton<Shape = usize>>(chain: S, setup: Setup<'_>) -> Result<Storage> {
    collect(&chain.into_source(setup)?, setup.backend)
}
