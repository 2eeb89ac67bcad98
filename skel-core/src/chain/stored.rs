//! A chain whose items are stored before they are read.

use std::ops::Range;

use skel_kernel::lanes::{Gang, Lanes};
use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operand, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::{Describe, Evaluate, Source, no_columns, store, stored_at};
use crate::layout::Layout;

/// An input whose items are read many times each, and in any order.
pub struct Stored<S> {
    input: S,
    /// Where the items go if they are not stored already.
    scratch: Storage,
}

impl<S: Source<Item: Element>> Stored<S> {
    pub(crate) fn new(input: S) -> Self {
        let scratch = storage::vacant::<S::Item>(input.extent());
        Self { input, scratch }
    }
}

/// Where the items of a chain that has a [layout](Source::layout) lie, once its earlier passes have
/// run.
pub(crate) fn storage_of<S: Source>(source: &S) -> &Storage {
    assert!(
        S::STORED || source.layout().is_some(),
        "the items are stored"
    );
    let mut found = None;
    let mut note = |operand: Operand<'_>| found = operand.storage().map(std::ptr::from_ref);
    source.describe(
        Footprint::point(0..source.extent().items()),
        &mut Operands::visiting(&mut note),
    );
    // SAFETY: the last operand of such a chain is its storage, which it owns or borrows.
    unsafe { &*found.expect("it has an operand") }
}

impl<S: Source<Item: Element>> Source for Stored<S> {
    fn extent(&self) -> Extent {
        self.input.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        if S::STORED {
            self.input.earlier(runner)
        } else {
            self.input.store(&self.scratch, runner)
        }
    }

    fn grain(&self) -> usize {
        1
    }

    fn layout(&self) -> Option<Layout> {
        Some(Layout::whole(self.extent()))
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<S: Source<Item: Element>> Describe for Stored<S> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        if S::STORED {
            self.input.describe(wanted, operands)
        } else {
            operands.load(&self.scratch, wanted)
        }
    }
}

impl<S: Source<Item: Element>> Evaluate for Stored<S> {
    type Item = S::Item;
    type Bound = *const S::Item;
    const STORED: bool = true;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        if S::STORED {
            self.input.address()
        } else {
            Some(self.scratch.host())
        }
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        stored_at(self)
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(&self, items: &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: the item is current on the host.
        unsafe { items.add(item).read() }
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        items: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the items are current on the host.
        unsafe { Lanes::read(*items, gang) }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        _: &Self::Bound,
        _: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        no_columns()
    }
}
