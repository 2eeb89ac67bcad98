//! Filter.
//!
//! One pass sets a bit for each item that stays, a scan counts the bits,
//! and a last pass moves the items together. All but the last run in `into_source`. A device may
//! do it all in one pass, and so does the host if the items go straight into a new container.

mod compact;
mod count;
mod fused;
mod map;
mod mark;
mod on_device;
mod sweep;

use std::fmt;
use std::ops::Range;

pub(super) use fused::Composed;
use fused::Guarded;
pub use map::FilterMap;
use skel_kernel::kernel::Made;
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::WORD;
use skel_runtime::plan::{Executor, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Skeleton;
use crate::chain::{Load, Producer, Setup, Source, collect};
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::filter`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Filter<S, K> {
    input: S,
    predicate: K,
}

impl<S, K> Filter<S, K> {
    pub(crate) fn new(input: S, predicate: K) -> Self {
        Self { input, predicate }
    }
}

impl<S: fmt::Debug, K> fmt::Debug for Filter<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for Filter<S, K> {}

impl<S: Skeleton, K: Kernel<S::Item, Output = bool>> Skeleton for Filter<S, K> {
    type Item = S::Item;
    type Shape = usize;
    type Source = Load<S::Item, Storage, Kept<S::Source>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        setup.refuse_repeats("a `filter`")?;
        let input = self.input.into_source(setup)?;
        prepare(input, &self.predicate, setup.backend)
    }

    fn into_storage(self, backend: &dyn Executor) -> Result<Storage> {
        let input = self.input.into_source(Setup::once(backend))?;
        match sweep::filter(&input, &self.predicate, backend)? {
            Some(kept) => Ok(kept),
            None => collect(&prepare(input, &self.predicate, backend)?, backend),
        }
    }

    const IS_FILTERED: bool = true;

    fn map_or<F: Kernel<S::Item>>(
        self,
        default: F::Output,
        then: F,
    ) -> impl Skeleton<Item = F::Output> {
        let keeps = self.predicate;
        self.input.map_or(
            default,
            Made(Guarded {
                keeps,
                then,
                default,
            }),
        )
    }
}

/// Finds out how many items stay.
fn prepare<S: Source<Item: Element>>(
    input: S,
    predicate: &impl Kernel<S::Item, Output = bool>,
    backend: &dyn Executor,
) -> Result<Load<S::Item, Storage, Kept<S>>> {
    if let Some(moved) = on_device::filter(&input, predicate, backend)? {
        let output = storage::vacant::<S::Item>(Extent::column(moved.len()));
        return Ok(Load::new(output, Kept::Moved(moved)));
    }
    let words = input.extent().items().div_ceil(WORD);
    let block = backend
        .resources()
        .own_threads()
        .map_or(1, |_| count::BLOCK);
    let (masks, ends) = (
        storage::vacant::<u64>(Extent::column(words)),
        storage::vacant::<usize>(Extent::column(words.div_ceil(block))),
    );
    backend.execute(&|runner| {
        // The last pass reads the input as it is prepared here, and `auto` may run that pass
        // elsewhere. So the input is shaped for CPU code only if the backend has no other.
        let mut anywhere = runner.reading(true);
        anywhere.host_threads = backend.resources().host_threads;
        input.earlier(anywhere)?;
        mark::mark(&input, predicate, &masks, runner)?;
        count::count_bits(&masks, block, &ends, runner)
    })?;
    let output = storage::vacant::<S::Item>(Extent::column(last(&ends)?));
    let marked = compact::Marked {
        input,
        masks,
        block,
        ends,
    };
    Ok(Load::new(output, Kept::Marked(marked)))
}

/// What is left to do once the number of kept items is known.
#[allow(clippy::large_enum_variant)] // A box would make the call allocate.
pub enum Kept<S: Source> {
    Marked(compact::Marked<S>),
    Moved(on_device::Moved<S::Item>),
}

impl<S: Source<Item: Element>> Producer for Kept<S> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        match self {
            _ if output.all().is_empty() => Ok(()),
            Self::Marked(marked) => marked.fill(output, runner),
            Self::Moved(moved) => moved.fill(output, runner),
        }
    }
}

/// The last of `ends`, or zero. Only this number is downloaded from a device.
pub(super) fn last(ends: &Storage) -> Result<usize> {
    let Some(last) = ends.all().next_back() else {
        return Ok(0);
    };
    ends.read_on_host(last..last + 1)?;
    // SAFETY: this item is current on the host.
    Ok(unsafe { ends.host::<usize>().add(last).read() })
}

/// The items that these words stand for, out of `len` items in all.
fn items_of(words: &Range<usize>, len: usize) -> Range<usize> {
    len.min(words.start * WORD)..len.min(words.end * WORD)
}
