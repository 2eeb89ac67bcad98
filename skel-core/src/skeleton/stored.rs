//! A chain whose items are stored before they are read.

use super::Source;
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::{Element, Result};

/// An input whose items are read many times each, and in any order.
pub struct Stored<S> {
    input: S,
    /// Where the items go if they are not stored already.
    scratch: Storage,
}

impl<S: Source<Item: Element>> Stored<S> {
    pub(crate) fn new(input: S) -> Self {
        let scratch = Storage::vacant::<S::Item>(input.extent());
        Self { input, scratch }
    }
}

impl<S: Source<Item: Element>> Source for Stored<S> {
    type Item = S::Item;
    type Bound = *const S::Item;
    const STORED: bool = true;

    fn extent(&self) -> Extent {
        self.input.extent()
    }

    #[inline(always)]
    fn address(&self) -> *const S::Item {
        if S::STORED {
            self.input.address()
        } else {
            self.scratch.host()
        }
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        if S::STORED {
            self.input.earlier(runner)
        } else {
            self.input.store(&self.scratch, runner)
        }
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        if S::STORED {
            self.input.operands(wanted, visit);
        } else {
            visit(Operand::Reads(&self.scratch, wanted));
        }
    }

    fn describe(&self) -> Node {
        if S::STORED {
            self.input.describe()
        } else {
            Node::Load
        }
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        self.address()
    }

    #[inline(always)]
    unsafe fn one(&self, items: &Self::Bound, item: usize) -> S::Item {
        // SAFETY: the item is current on the host.
        unsafe { items.add(item).read() }
    }

    #[inline(always)]
    unsafe fn group(&self, items: &Self::Bound, group: Group) -> Lanes<S::Item> {
        // SAFETY: the items are current on the host.
        unsafe { Lanes::read(*items, group) }
    }
}
