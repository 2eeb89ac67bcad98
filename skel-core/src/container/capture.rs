//! What a kernel sees of a container.

use skel_kernel::kernel::{CaptureTable, Captured, CapturedField, Captures, Owner};
use skel_kernel::{Element, MatrixRef, Shape, TensorRef};
use skel_runtime::op::Operand;
use skel_runtime::{Error, Result};

use super::{Container, Matrix, Tensor};

#[doc(hidden)]
impl<T: Element, S: Shape> CaptureTable for Container<T, S> {
    type View = S::Table<T>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> S::Table<T> {
        match &mut captures.0 {
            Some(visit) => {
                visit(Operand::Table(self.storage()));
                S::EMPTY.table(&[])
            }
            // SAFETY: `Kernel::bind` is called with the container current on the host.
            None => unsafe { self.table() },
        }
    }
}

impl<T: Element, S: Shape> Container<T, S> {
    /// # Safety
    /// The result does not outlive `self`.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn __owner(&self) -> Owner<Self> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Owner::new(self) }
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> Captured for Container<T, S> {}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> CapturedField for Container<T, S> {
    #[inline(always)]
    fn skel_visit(&self, captures: &mut Captures<'_>) {
        if let Some(visit) = &mut captures.0 {
            visit(Operand::Table(self.storage()));
        }
    }
}

impl<'a, T: Element> TryFrom<&'a Matrix<T>> for MatrixRef<'a, T> {
    type Error = Error;

    fn try_from(matrix: &'a Matrix<T>) -> Result<Self> {
        Ok(Self::__new(matrix.as_slice()?, matrix.shape()))
    }
}

impl<'a, T: Element> TryFrom<&'a Tensor<T>> for TensorRef<'a, T> {
    type Error = Error;

    fn try_from(tensor: &'a Tensor<T>) -> Result<Self> {
        Ok(Self::__new(tensor.as_slice()?, tensor.shape()))
    }
}
