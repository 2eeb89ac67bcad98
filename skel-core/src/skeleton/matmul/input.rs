//! A factor of a product, as strided items in a storage.

use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::op::Factor;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use crate::chain::{Source, storage_of};
use crate::layout::Layout;

/// The rows of the left factor, or the columns of the right one.
pub(super) struct Input<S> {
    source: S,
    /// The axis along which the lines run.
    axis: usize,
    /// Where the items go if they are not read in place.
    scratch: Storage,
}

/// A factor whose earlier passes have run.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) storage: &'a Storage,
    pub(super) factor: Factor,
}

impl<S: Source<Item: Element>> Input<S> {
    pub(super) fn new(source: S, axis: usize) -> Self {
        let scratch = storage::vacant::<S::Item>(source.extent());
        Self {
            source,
            axis,
            scratch,
        }
    }

    pub(super) fn lines(&self) -> usize {
        self.source.extent().axes()[1 - self.axis]
    }

    /// The length of the lines.
    pub(super) fn depth(&self) -> usize {
        self.source.extent().axes()[self.axis]
    }

    /// Runs the earlier passes. The items stay where they lie if they are stored and that `suits`.
    /// Otherwise they are stored, row by row.
    pub(super) fn place(
        &self,
        runner: Runner<'_>,
        suits: impl Fn(Factor) -> bool,
    ) -> Result<Placed<'_>> {
        let in_place = self.source.layout().map(|it| it.factor(self.axis));
        if let Some(factor) = in_place.filter(|&factor| suits(factor)) {
            self.source.earlier(runner)?;
            let storage = storage_of(&self.source);
            return Ok(Placed { storage, factor });
        }
        self.source.store(&self.scratch, runner)?;
        Ok(Placed {
            storage: &self.scratch,
            factor: Layout::whole(self.source.extent()).factor(self.axis),
        })
    }
}
