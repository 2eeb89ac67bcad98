//! Items that are already stored.

use std::borrow::Borrow;
use std::marker::PhantomData;

use super::{Skeleton, Source};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{EachPass, Footprint, Node, Operand, Visit};
use crate::sealed::Sealed;
use crate::{Container, Element, Result, Shape};

impl<T, S> Sealed for Container<T, S> {}

impl<'a, T: Element, S: Shape> Skeleton for &'a Container<T, S> {
    type Item = T;
    type Shape = S;
    type Source = Load<T, &'a Storage, ()>;

    fn stage(self) -> Result<Self::Source> {
        Ok(Load::new(self.storage(), ()))
    }
}

/// The passes that fill a storage.
pub trait Producer: Sync {
    /// Whether there are any.
    const FILLS: bool;

    fn fill(&self, output: &Storage, each: EachPass<'_>) -> Result<()>;
}

impl Producer for () {
    const FILLS: bool = false;

    fn fill(&self, _: &Storage, _: EachPass<'_>) -> Result<()> {
        Ok(())
    }
}

/// The `T`s in a storage, which `producer` fills first.
pub struct Load<T, S, P> {
    storage: S,
    producer: P,
    items: PhantomData<T>,
}

impl<T, S, P> Load<T, S, P> {
    pub(crate) fn new(storage: S, producer: P) -> Self {
        Self {
            storage,
            producer,
            items: PhantomData,
        }
    }
}

impl<T: Element, S: Borrow<Storage> + Sync, P: Producer> Source for Load<T, S, P> {
    type Item = T;
    type Bound = *const T;
    const STORED: bool = true;

    fn extent(&self) -> Extent {
        self.storage.borrow().extent()
    }

    fn storage(&self) -> Option<&Storage> {
        Some(self.storage.borrow())
    }

    fn earlier(&self, each: EachPass<'_>) -> Result<()> {
        self.producer.fill(self.storage.borrow(), each)
    }

    fn operands(&self, visit: Visit<'_>) {
        visit(Operand::Items(self.storage.borrow(), Footprint::Point));
    }

    fn describe(&self) -> Node {
        Node::Load
    }

    #[inline(always)]
    unsafe fn bind(&self) -> *const T {
        self.storage.borrow().host()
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
    fn store(&self, output: &Storage, each: EachPass<'_>) -> Result<()> {
        if P::FILLS {
            self.producer.fill(output, each)
        } else {
            super::source::store(self, output, each)
        }
    }
}
