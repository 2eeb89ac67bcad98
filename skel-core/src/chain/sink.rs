//! Where a pass writes a chain's items.

use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Shape};
use skel_runtime::op::{Operand, Operands, Store, StoreId};
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, Result};

use super::{Source, store};

/// An output whose shape is checked: the counterpart of a `Source`.
pub trait Sink<T: Element>: Sync + Sized {
    /// Addresses, read once for a range of items.
    type Bound: Put<T>;

    /// An error unless the output has this extent.
    fn check<S: Shape>(&self, extent: Extent) -> Result<()>;

    /// Adds the operands to which these items are written.
    fn describe(&self, items: Range<usize>, operands: &mut Operands<'_>) -> StoreId;

    /// # Safety
    /// The operands have memory on the host, and the result does not outlive `self`.
    unsafe fn bind(&self) -> Self::Bound;

    /// Runs all passes that leave a source's items in this output.
    fn fill(&self, source: &impl Source<Item = T>, runner: Runner<'_>) -> Result<()> {
        store(source, self, runner)
    }

    /// Ends a call that has succeeded.
    fn finish(&self) -> Result<()> {
        Ok(())
    }

    /// Ends a call that has failed.
    fn fail(&self, error: &Error);
}

/// Writes items. A caller's items must be within the extent, and that caller's alone. `lanes` also
/// needs the contract of lane code.
#[allow(clippy::missing_safety_doc)]
pub trait Put<T> {
    unsafe fn one(&self, item: usize, value: T);

    unsafe fn lanes(&self, gang: Gang, values: Lanes<T>);

    /// How many items from `item` on to write before gangs start on cache lines: under `LANES`.
    #[inline(always)]
    fn unaligned(&self, _item: usize) -> usize {
        0
    }

    /// Where item 0 lies, if all lie side by side.
    #[inline(always)]
    fn origin(&self) -> Option<*mut T> {
        None
    }
}

pub(crate) fn check_output<S: Shape>(input: Extent, output: Extent) -> Result<()> {
    input.expect::<S>(output, "the input and the output")
}

impl<T: Element> Sink<T> for &Storage {
    type Bound = *mut T;

    fn check<S: Shape>(&self, extent: Extent) -> Result<()> {
        check_output::<S>(extent, self.extent())
    }

    fn describe(&self, items: Range<usize>, operands: &mut Operands<'_>) -> StoreId {
        let items = operands.add(Operand::Writes(self, items));
        operands.store(&|| Store::Items(items))
    }

    #[inline(always)]
    unsafe fn bind(&self) -> *mut T {
        self.host()
    }

    fn fill(&self, source: &impl Source<Item = T>, runner: Runner<'_>) -> Result<()> {
        source.store(self, runner)
    }

    fn fail(&self, error: &Error) {
        Storage::fail(self, error);
    }
}

/// The address that item 0 would have.
impl<T: Element> Put<T> for *mut T {
    #[inline(always)]
    unsafe fn one(&self, item: usize, value: T) {
        // SAFETY: the item is the caller's.
        unsafe { self.wrapping_add(item).write(value) }
    }

    #[inline(always)]
    unsafe fn lanes(&self, gang: Gang, values: Lanes<T>) {
        // SAFETY: the items are the caller's.
        unsafe { values.write(self.wrapping_add(gang.start), gang.count) }
    }

    #[inline(always)]
    fn unaligned(&self, item: usize) -> usize {
        self.wrapping_add(item).addr().wrapping_neg() % 64 / size_of::<T>() % LANES
    }

    #[inline(always)]
    fn origin(&self) -> Option<*mut T> {
        Some(*self)
    }
}
