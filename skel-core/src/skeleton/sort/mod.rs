//! Stable sorts. All ways to sort give one result, so each backend takes its best.
//!
//! Keys go by radix on a host, or on a device that accepts that. All else is merged, in passes that
//! any backend can run and split.

mod merge;
mod merge_passes;
mod on_device;
mod order;
mod partition;
mod radix;
mod runs;

use std::fmt;

use on_device::Progress;
pub use order::{ByComparison, ByKey, Itself, Order};
use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use super::Skeleton;
use crate::chain::{Load, Producer, Setup, Source, storage_of};
use crate::sealed::Sealed;

/// The skeleton that [`Irregular::sorted`](super::Irregular::sorted), `sorted_by_key` and `sorted_by` build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Sorted<S, O> {
    pub(super) input: S,
    pub(super) order: O,
}

impl<S: fmt::Debug, O> fmt::Debug for Sorted<S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorted")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}

impl<S, O> Sealed for Sorted<S, O> {}

impl<S: Skeleton<Shape = usize>, O: Order<S::Item>> Skeleton for Sorted<S, O> {
    type Item = S::Item;
    type Shape = usize;
    type Source = Load<S::Item, Storage, Sorted<S::Source, O>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (input, order) = (self.input.into_source(setup)?, self.order);
        let output = storage::vacant::<S::Item>(input.extent());
        Ok(Load::new(output, Sorted { input, order }))
    }
}

impl<S: Source<Item: Element>, O: Order<S::Item>> Producer for Sorted<S, O> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        if S::STORED && self.input.extent().items() >= 2 {
            self.input.earlier(runner)?;
            return sort([storage_of(&self.input), output], &self.order, runner);
        }
        self.input.store(output, runner)?;
        sort([output; 2], &self.order, runner).inspect_err(|error| output.spoil(error))
    }
}

/// Sorts one storage of `T`s into another, or into itself. Fewer than two items are sorted in place.
pub(crate) fn sort<T: Element>(
    [input, output]: [&Storage; 2],
    order: &impl Order<T>,
    runner: Runner<'_>,
) -> Result<()> {
    let sorted = || match order.sort_by_radix([input, output], runner)? {
        Progress::Done => Ok(()),
        Progress::Begun => merge_passes::sort([output; 2], order, runner),
        Progress::Refused => merge_passes::sort([input, output], order, runner),
    };
    match input.all().len() {
        0 | 1 => Ok(()),
        _ => sorted().inspect_err(|error| output.fail(error)),
    }
}
