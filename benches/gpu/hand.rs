//! Running the hand-written kernels of `cuda/`, through skel's own driver layer. So they get
//! the same compiler options and block sizes; they spell out the FMAs that nvcc would make.

use skel::{Element, Result};
use skel_core::device::{Argument, Buffer, Device, Grid};
use skel_cuda::{CudaBuffer, CudaDevice, CudaProgram};

pub struct Program<'a> {
    device: &'a CudaDevice,
    program: CudaProgram,
    entries: &'a [&'a str],
}

/// A value that has no padding, as an argument.
pub fn value<T: Element>(value: &T) -> Argument<'_, CudaBuffer> {
    // SAFETY: the benchmark's values have no padding, so all their bytes are initialised.
    Argument::Value(unsafe {
        std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>())
    })
}

pub struct Array(CudaBuffer);

impl Array {
    pub fn new<T: Element>(device: &CudaDevice, items: &[T]) -> Result<Self> {
        let buffer = device.allocate(size_of_val(items))?;
        // SAFETY: the buffer has the size of the items, which are not none.
        unsafe { buffer.upload(0, items.as_ptr().cast(), size_of_val(items))? };
        Ok(Self(buffer))
    }

    pub fn argument(&self) -> Argument<'_, CudaBuffer> {
        Argument::Buffer(&self.0)
    }

    /// # Safety
    /// The array holds at least `len` numbers of this type.
    pub unsafe fn read<T: Element + Default>(&self, len: usize) -> Result<Vec<T>> {
        let mut items = vec![T::default(); len];
        // SAFETY: both sides have room, by the caller's promise.
        unsafe {
            self.0
                .download(0, items.as_mut_ptr().cast(), size_of_val(&*items))?
        };
        Ok(items)
    }
}

impl<'a> Program<'a> {
    pub fn new(device: &'a CudaDevice, source: &str, entries: &'a [&'a str]) -> Result<Self> {
        Ok(Self {
            device,
            program: device.compile(source, entries)?,
            entries,
        })
    }

    /// # Safety
    /// The arguments match the kernel's parameters, and its arrays are as large as it assumes.
    pub unsafe fn launch(
        &self,
        name: &str,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
    ) -> Result<()> {
        let entry = self.entries.iter().position(|entry| *entry == name);
        // SAFETY: by the caller's promise.
        unsafe {
            self.device.launch(
                &self.program,
                entry.expect("it is an entry"),
                grid,
                arguments,
            )
        }
    }
}
