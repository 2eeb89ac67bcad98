//! Writing to a view.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Shape};
use skel_runtime::op::{Operand, Operands, Store, StoreId};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, Result};

use crate::chain::{Put, Sink, TypedOperands, check_output};
use crate::layout::{Layout, Walk};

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
        check_output::<S>(extent, self.layout.extent())
    }

    fn describe(&self, items: Range<usize>, operands: &mut Operands<'_>) -> StoreId {
        let (layout, hull) = (
            operands.value(&self.layout),
            self.layout.hull(items.clone()),
        );
        let items = operands.add(match hull.len() == items.len() {
            true => Operand::Writes(self.storage, hull),
            false => Operand::Changes(self.storage, hull),
        });
        operands.store(&|| Store::View {
            items,
            placement: self.layout.placement(layout, D::RANK),
        })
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
        unsafe { self.0.add(self.1.place(item)).write(value) }
    }

    #[inline(always)]
    unsafe fn lanes(&self, gang: Gang, values: Lanes<T>) {
        let (place, left) = self.1.find(gang.start);
        let mut copies = MaybeUninit::<[T; LANES]>::uninit();
        let copies = copies.as_mut_ptr().cast::<T>();
        // SAFETY: the items are the caller's, and no others have their places.
        unsafe {
            if self.1.step() == 1 && left >= gang.count {
                return values.write(self.0.add(place), gang.count);
            }
            values.write(copies, LANES);
            for lane in 0..gang.count {
                self.one(gang.start + lane, copies.add(lane).read());
            }
        }
    }
}
