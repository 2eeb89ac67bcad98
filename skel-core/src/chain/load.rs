//! Items that are already stored.

use std::marker::PhantomData;
use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::{Gang, Lanes};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::{Describe, Evaluate, Source, no_columns, store};
use crate::layout::Layout;

/// The passes that fill a storage.
pub trait Producer: Sync {
    /// Whether there are any such passes.
    const FILLS: bool;

    /// `output` has the right number of items, in any shape.
    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()>;
}

impl Producer for () {
    const FILLS: bool = false;

    fn fill(&self, _: &Storage, _: Runner<'_>) -> Result<()> {
        Ok(())
    }
}

/// What owns or borrows a storage.
pub trait Holder: Sync {
    fn storage(&self) -> &Storage;

    /// Where CPU code reads item 0.
    #[inline(always)]
    fn address<T>(&self) -> *const T {
        self.storage().host()
    }
}

impl Holder for Storage {
    #[inline(always)]
    fn storage(&self) -> &Storage {
        self
    }
}

impl Holder for &Storage {
    #[inline(always)]
    fn storage(&self) -> &Storage {
        self
    }
}

/// The `T`s in a storage, which `producer` fills first.
pub struct Load<T, S, P> {
    holder: S,
    producer: P,
    items: PhantomData<T>,
}

impl<T, S, P> Load<T, S, P> {
    pub(crate) fn new(holder: S, producer: P) -> Self {
        Self {
            holder,
            producer,
            items: PhantomData,
        }
    }
}

/// The `T`s that are in a storage now.
pub(crate) fn load<T>(storage: &Storage) -> Load<T, &Storage, ()> {
    Load::new(storage, ())
}

/// The `T`s that a pass has just written, for a plan whose later passes depend on them. `None` if
/// the plan is only being tried out.
pub(crate) fn written<T>(storage: &Storage) -> Result<Option<&[T]>> {
    if !storage.has(&storage.all()) {
        return Ok(None);
    }
    storage.read_on_host(storage.all())?;
    // SAFETY: the items are current on the host, and the plan does not write them again.
    Ok(Some(unsafe {
        std::slice::from_raw_parts(storage.host(), storage.all().len())
    }))
}

impl<T, S: Holder, P> Load<T, S, P> {
    /// The same items, once the earlier passes have run.
    pub(crate) fn filled(&self) -> Load<T, &Storage, ()> {
        load(self.holder.storage())
    }
}

impl<T: Element, S: Holder, P: Producer> Source for Load<T, S, P> {
    fn extent(&self) -> Extent {
        self.holder.storage().extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.producer
            .fill(self.holder.storage(), runner.fusing(false))
    }

    fn grain(&self) -> usize {
        1
    }

    fn layout(&self) -> Option<Layout> {
        Some(Layout::whole(self.extent()))
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        if P::FILLS {
            self.producer.fill(output, runner)
        } else {
            store(self, &output, runner)
        }
    }
}

impl<T: Element, S: Holder, P: Producer> Describe for Load<T, S, P> {
    #[inline(always)]
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        operands.load(self.holder.storage(), wanted)
    }
}

impl<T: Element, S: Holder, P: Producer> Evaluate for Load<T, S, P> {
    type Item = T;
    type Bound = *const T;
    const STORED: bool = true;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        Some(self.holder.address())
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        self.holder.address()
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
