//! A chain whose shapes are checked.

use super::Tile;
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{Executor, Footprint, Mode, Node, Runner, Visit};
use crate::{Element, Result};

/// The terminal call for which a chain is staged.
#[derive(Clone, Copy)]
pub struct Staging<'a> {
    /// For a stage whose shape depends on the items, and which therefore runs at once.
    pub(crate) backend: &'a dyn Executor,
    /// Whether the chain will run several times, on changing items.
    pub(crate) repeats: bool,
}

impl<'a> Staging<'a> {
    pub(crate) fn once(backend: &'a dyn Executor) -> Self {
        Self {
            backend,
            repeats: false,
        }
    }
}

/// Items that can be computed one by one, once the earlier passes have run.
///
/// The `unsafe` methods share a contract: the operands' footprints are current
/// on the host, the CPU supports the mode, the items asked for are within the extent,
/// and `Bound` comes from `self` and does not outlive it.
pub trait Source: Sync + Sized {
    /// An element, or any other argument of a kernel.
    type Item;
    /// Addresses and captures, read once for a range of items. What it owns must stay
    /// the same while it is used, so anything that grows lies in a `Box`.
    type Bound;
    /// Whether the items lie side by side after the earlier passes, in the one operand.
    const STORED: bool = false;
    /// Whether a group down a column costs less than one along a row. See [`Self::column`].
    const HAS_COLUMNS: bool = false;
    /// Whether most groups need fewer checks than others. See [`Self::clear_until`].
    const HAS_EDGES: bool = false;

    fn extent(&self) -> Extent;

    /// Where item 0 lies on the host, if the items are [stored](Self::STORED).
    fn address(&self) -> *const Self::Item {
        std::ptr::null()
    }

    /// The passes that must run first. The methods below depend on what it chose.
    fn earlier(&self, _runner: Runner<'_>) -> Result<()> {
        Ok(())
    }

    /// The fewest consecutive items that repay what `bind` and the first of them cost.
    fn grain(&self) -> usize {
        1
    }

    /// Visits what the `wanted` items use. They may be none.
    fn operands(&self, wanted: Footprint, visit: Visit<'_>);

    /// The tiles of the chain's first stencil, if item `i` comes from its output `i`.
    fn tile(&self) -> Option<Tile> {
        None
    }

    fn describe(&self) -> Node;

    /// # Safety
    /// The trait's contract holds.
    unsafe fn bind(&self, mode: Mode) -> Self::Bound;

    /// # Safety
    /// The trait's contract holds.
    unsafe fn one(&self, bound: &Self::Bound, item: usize) -> Self::Item;

    /// # Safety
    /// The contracts of the trait and of lane code hold.
    unsafe fn group(&self, bound: &Self::Bound, group: Group) -> Lanes<Self::Item>;

    /// The end of the run of items from `start` on that is known to be clear of edges.
    #[inline(always)]
    fn clear_until(&self, _bound: &Self::Bound, _start: usize) -> usize {
        usize::MAX
    }

    /// As [`Self::group`], for a caller that has one loop for `CLEAR` groups, which are full and
    /// in such a run, and one place for the rest.
    ///
    /// # Safety
    /// The contracts of the trait and of lane code hold. A `CLEAR` group is as described.
    #[inline(always)]
    unsafe fn group_if<const CLEAR: bool>(
        &self,
        bound: &Self::Bound,
        group: Group,
    ) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.group(bound, group) }
    }

    /// Sets the rows for [`Self::column`], and comes before it.
    ///
    /// # Safety
    /// The contracts of the trait and of lane code hold.
    unsafe fn choose_rows(&self, _bound: &mut Self::Bound, _rows: Group) {}

    /// One item of each chosen row, if it [has columns](Self::HAS_COLUMNS).
    ///
    /// # Safety
    /// The contracts of the trait and of lane code hold, and rows have been chosen.
    unsafe fn column(&self, _bound: &Self::Bound, _col: usize) -> Lanes<Self::Item> {
        unreachable!("this source has no columns")
    }

    /// All passes that leave the items in `output`, which has their type and number.
    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()>
    where
        Self::Item: Element,
    {
        super::store(self, &output, runner)
    }
}
