//! Where a pass writes a chain's items: a container, a view, or one of those for each field.

mod fields;
mod placed;

use std::ops::Range;

pub use fields::{Outputs, Unzip};
pub use placed::Placed;

use crate::container::{Extent, Storage};
use crate::lanes::{Group, LANES, Lanes};
use crate::plan::{Operand, Runner, Target, Visit};
use crate::sealed::Sealed;
use crate::skeleton::{Source, store};
use crate::{Container, Element, Error, Result, Shape, Skeleton};

/// What a terminal call can overwrite: a container or a [`ViewMut`](crate::ViewMut).
#[diagnostic::on_unimplemented(
    message = "skel cannot write to `{Self}`",
    note = "an output is a container or a `ViewMut`; `skel::view_mut` makes one from a slice"
)]
pub trait Output: Sealed {
    /// The type of the items.
    type Item: Element;
    /// The type of the shape.
    type Shape: Shape;

    #[doc(hidden)]
    fn items(&self) -> impl Skeleton<Item = Self::Item, Shape = Self::Shape>;

    /// Whoever writes to it holds `self` exclusively.
    #[doc(hidden)]
    fn sink(&self) -> Result<impl Sink<Self::Item>>;
}

impl<T: Element, S: Shape> Output for Container<T, S> {
    type Item = T;
    type Shape = S;

    fn items(&self) -> impl Skeleton<Item = T, Shape = S> {
        self
    }

    fn sink(&self) -> Result<impl Sink<T>> {
        Ok(self.storage())
    }
}

/// An output whose shape is checked: the counterpart of a `Source`.
pub trait Sink<T: Element>: Sync + Sized {
    /// Addresses, read once for a range of items.
    type Bound: Put<T>;

    /// An error unless it has this extent.
    fn check<S: Shape>(&self, extent: Extent) -> Result<()>;

    fn operands(&self, items: Range<usize>, visit: Visit<'_>);

    fn describe(&self) -> Target;

    /// # Safety
    /// The operands have memory on the host, and the result does not outlive `self`.
    unsafe fn bind(&self) -> Self::Bound;

    /// All passes that leave a source's items here.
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

/// Writes items. The callers' items are within the extent, and theirs alone.
/// `group` is lane code, with its contract too.
#[allow(clippy::missing_safety_doc)]
pub trait Put<T> {
    unsafe fn one(&self, item: usize, value: T);

    unsafe fn group(&self, group: Group, values: Lanes<T>);

    /// How many items from `item` on to write before groups start on cache lines. Fewer than a group.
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

const BOTH: &str = "the input and the output";

impl<T: Element> Sink<T> for &Storage {
    type Bound = *mut T;

    fn check<S: Shape>(&self, extent: Extent) -> Result<()> {
        extent.expect::<S>(self.extent(), BOTH)
    }

    fn operands(&self, items: Range<usize>, visit: Visit<'_>) {
        visit(Operand::Writes(self, items));
    }

    fn describe(&self) -> Target {
        Target::Items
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
    unsafe fn group(&self, group: Group, values: Lanes<T>) {
        // SAFETY: the items are the caller's.
        unsafe { values.write(self.wrapping_add(group.start), group.count) }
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
