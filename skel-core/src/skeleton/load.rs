//! Items that are already stored.

use std::marker::PhantomData;

use super::{Skeleton, Source, Staging};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Container, Element, Result, Shape};

impl<T, S> Sealed for Container<T, S> {}

impl<'a, T: Element, S: Shape> Skeleton for &'a Container<T, S> {
    type Item = T;
    type Shape = S;
    type Source = Load<T, &'a Storage, ()>;

    fn stage(self, _: Staging<'_>) -> Result<Self::Source> {
        Ok(Load::new(self.storage(), ()))
    }
}

/// The passes that fill a storage.
pub trait Producer: Sync {
    /// Whether there are any.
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

impl<T: Element, S: Holder, P: Producer> Source for Load<T, S, P> {
    type Item = T;
    type Bound = *const T;
    const STORED: bool = true;

    fn extent(&self) -> Extent {
        self.holder.storage().extent()
    }

    #[inline(always)]
    fn address(&self) -> *const T {
        self.holder.address()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.producer.fill(self.holder.storage(), runner)
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        visit(Operand::Reads(self.holder.storage(), wanted));
    }

    fn describe(&self) -> Node {
        Node::Load
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> *const T {
        self.address()
    }

    #[inline(always)]
    unsafe fn one(&self, items: &*const T, item: usize) -> T {
        // SAFETY: the item is current on the host.
        unsafe { items.add(item).read() }
    }

    #[inline(always)]
    unsafe fn group(&self, items: &*const T, group: Group) -> Lanes<T> {
        // SAFETY: the items are current on the host.
        unsafe { Lanes::read(*items, group) }
    }

    /// A producer writes straight to the output.
    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        if P::FILLS {
            self.producer.fill(output, runner)
        } else {
            super::store(self, &output, runner)
        }
    }
}
