//! Capturing the arrays of `ndarray`. A kernel sees one as it sees a container of its shape.

use ndarray::{ArrayBase, ArrayRef, Data, Dimension};
use skel_runtime::fault::{self, Cause};
use skel_runtime::op::Operand;
use skel_runtime::storage::Extent;
use skel_runtime::{Error, ErrorKind};

use crate::kernel::{CaptureTable, Captured, Captures};
use crate::{Element, Shape, storage};

const NOT_STANDARD: &str = "a kernel cannot capture an ndarray whose items do not lie row by row: \
    capture its `as_standard_layout()`, or give it to `skel::ndarray::view` and `zip`";

impl<T: Element, D: Dimension<Pattern: Shape>> CaptureTable for ArrayRef<T, D> {
    type View = <D::Pattern as Shape>::Table<T>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self::View {
        let (shape, items) = (self.dim(), self.as_slice());
        let Some(visit) = &mut captures.0 else {
            let Some(items) = items else {
                fault::raise(Cause::Message(NOT_STANDARD), fault::here(), 0, 0)
            };
            // SAFETY: the view does not outlive the kernel that holds this array.
            return shape.table(unsafe { &*std::ptr::from_ref(items) });
        };
        let extent = Extent::of(shape).expect("ndarray has counted the items");
        // SAFETY: the storage is dropped before the array, and is not written. Nor is it read, unless
        // the items lie side by side.
        let storage = unsafe { storage::borrow(self.as_ptr().cast_mut(), extent.items()) };
        if items.is_none() {
            storage.spoil(&Error::new(ErrorKind::Shape, NOT_STANDARD));
        }
        visit(Operand::Table(&storage.with_extent(extent)));
        <D::Pattern>::EMPTY.table(&[])
    }
}

impl<S: Data<Elem: Element>, D: Dimension<Pattern: Shape>> CaptureTable for ArrayBase<S, D> {
    type View = <D::Pattern as Shape>::Table<S::Elem>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self::View {
        // SAFETY: the caller's promise is passed on.
        unsafe { CaptureTable::__capture(&**self, captures) }
    }
}

#[diagnostic::do_not_recommend]
impl<T, D> Captured for ArrayRef<T, D> {}
#[diagnostic::do_not_recommend]
impl<S: Data, D> Captured for ArrayBase<S, D> {}
