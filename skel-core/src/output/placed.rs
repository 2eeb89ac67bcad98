//! Writing to a view.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::{BOTH, Put, Sink};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, LANES, Lanes};
use crate::layout::{Layout, Walk};
use crate::plan::{Operand, Target, Visit};
use crate::{Element, Error, Result, Shape};

/// The places that a layout, of a shape `D`, has in a storage.
pub struct Placed<'a, D> {
    storage: &'a Storage,
    layout: Layout,
    /// Whether the host memory is a slice that the user can read without asking.
    is_slice: bool,
    shape: PhantomData<D>,
}

impl<'a, D> Placed<'a, D> {
    pub(crate) fn new(storage: &'a Storage, layout: Layout, is_slice: bool) -> Self {
        Self {
            storage,
            layout,
            is_slice,
            shape: PhantomData,
        }
    }

    pub(crate) fn parts(&self) -> (&'a Storage, Layout) {
        (self.storage, self.layout)
    }
}

impl<T: Element, D: Shape> Sink<T> for Placed<'_, D> {
    type Bound = (*mut T, Walk);

    fn check<S: Shape>(&self, extent: Extent) -> Result<()> {
        extent.expect::<S>(self.layout.extent(), BOTH)
    }

    fn operands(&self, items: Range<usize>, visit: Visit<'_>) {
        visit(Operand::value(&self.layout));
        let hull = self.layout.hull(items.clone());
        visit(match hull.len() == items.len() {
            true => Operand::Writes(self.storage, hull),
            false => Operand::Changes(self.storage, hull),
        });
    }

    fn describe(&self) -> Target {
        Target::View(D::RANK)
    }

    #[inline(always)]
    unsafe fn bind(&self) -> Self::Bound {
        // SAFETY: the result does not outlive `self`.
        (self.storage.host(), unsafe { Walk::new(&self.layout) })
    }

    fn finish(&self) -> Result<()> {
        let items = 0..self.layout.extent().items();
        match self.is_slice {
            true => self.storage.read_on_host(self.layout.hull(items)),
            false => Ok(()),
        }
    }

    fn fail(&self, error: &Error) {
        self.storage.fail(error);
    }
}

impl<T: Element> Put<T> for (*mut T, Walk) {
    #[inline(always)]
    unsafe fn one(&self, item: usize, value: T) {
        // SAFETY: the item is the caller's, and no other has its place.
        unsafe { self.0.add(self.1.find(item).0).write(value) }
    }

    #[inline(always)]
    unsafe fn group(&self, group: Group, values: Lanes<T>) {
        let (place, left) = self.1.find(group.start);
        let mut copies = MaybeUninit::<[T; LANES]>::uninit();
        let copies = copies.as_mut_ptr().cast::<T>();
        // SAFETY: the items are the caller's, and no others have their places.
        unsafe {
            if self.1.step() == 1 && left >= group.count {
                return values.write(self.0.add(place), group.count);
            }
            values.write(copies, LANES);
            for lane in 0..group.count {
                self.one(group.start + lane, copies.add(lane).read());
            }
        }
    }
}
