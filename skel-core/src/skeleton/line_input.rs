//! The input of an operation that reads whole lines from a storage, whatever their strides.

use std::ops::Range;

use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Operand, Strides};
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use crate::chain::{Source, storage_of};
use crate::layout::Layout;

/// The rows or the columns of a chain.
pub(super) struct LineInput<S> {
    source: S,
    /// The axis along which the lines run.
    axis: usize,
    /// Where the items go if they are not read in place.
    scratch: Storage,
}

/// An input whose earlier passes have run.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) storage: &'a Storage,
    pub(super) strides: Strides,
}

#[cfg(feature = "num-complex")]
impl Placed<'_> {
    /// The lines that run the other way.
    pub(super) fn crossed(mut self) -> Self {
        std::mem::swap(&mut self.strides.across, &mut self.strides.along);
        self
    }
}

impl<'a> Placed<'a> {
    /// The operand for the first `len` items of these lines.
    pub(super) fn reads(self, lines: Range<usize>, len: usize) -> Operand<'a> {
        Operand::Reads(
            self.storage,
            Footprint::among(self.strides.hull(lines, len)),
        )
    }
}

impl<S: Source<Item: Element>> LineInput<S> {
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

    pub(super) fn line_len(&self) -> usize {
        self.source.extent().axes()[self.axis]
    }

    /// Runs the earlier passes. The items stay where they lie if they are stored and that `suits`.
    /// Otherwise they are stored, row by row.
    pub(super) fn place(
        &self,
        runner: Runner<'_>,
        suits: impl Fn(Strides) -> bool,
    ) -> Result<Placed<'_>> {
        let in_place = self.source.layout().map(|it| it.lines(self.axis));
        if let Some(strides) = in_place.filter(|&strides| suits(strides)) {
            self.source.earlier(runner)?;
            let storage = storage_of(&self.source);
            return Ok(Placed { storage, strides });
        }
        self.source.store(&self.scratch, runner)?;
        Ok(Placed {
            storage: &self.scratch,
            strides: Layout::whole(self.source.extent()).lines(self.axis),
        })
    }
}
