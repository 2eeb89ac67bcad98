//! Running the hand-written kernels of `cuda/`, through skel's own driver layer. So they get
//! the same compiler options and block sizes; they spell out the FMAs that nvcc would make.

use skel::Result;
use skel_cuda::{CudaBuffer, CudaDevice, CudaProgram};
use skel_gpu::{Argument, Device, Grid};
use skel_runtime::driver::Buffer;

/// What can go to a hand-written kernel as bytes, and come back from one.
///
/// # Safety
/// The type has no padding, and any bytes are a value of it.
pub unsafe trait Plain: Copy {}

// SAFETY: any bytes are a number.
unsafe impl Plain for u32 {}
// SAFETY: as above.
unsafe impl Plain for f32 {}
// SAFETY: as above.
unsafe impl Plain for f64 {}
// SAFETY: an array is its items, end to end.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// A value as an argument.
pub fn value<T: Plain>(value: &T) -> Argument<'_, CudaBuffer> {
    // SAFETY: the value has no padding, so all its bytes are initialised.
    Argument::Value(unsafe {
        std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>())
    })
}

/// Items on the device.
pub struct Array {
    buffer: CudaBuffer,
    bytes: usize,
}

impl Array {
    pub fn new<T: Plain>(device: &CudaDevice, items: &[T]) -> Result<Self> {
        let bytes = size_of_val(items);
        assert!(bytes > 0, "a buffer cannot be empty");
        let buffer = device.allocate(bytes)?;
        // SAFETY: the buffer has the size of the items, which is not zero.
        unsafe { buffer.upload(0, items.as_ptr().cast(), bytes)? };
        Ok(Self { buffer, bytes })
    }

    pub fn argument(&self) -> Argument<'_, CudaBuffer> {
        Argument::Buffer(&self.buffer)
    }

    /// The first `len` items.
    pub fn read<T: Plain + Default>(&self, len: usize) -> Result<Vec<T>> {
        let mut items = vec![T::default(); len];
        let bytes = size_of_val(&*items);
        assert!(
            (1..=self.bytes).contains(&bytes),
            "the array has no such items"
        );
        // SAFETY: both sides have these bytes, and any bytes are a `T`.
        unsafe { self.buffer.download(0, items.as_mut_ptr().cast(), bytes)? };
        Ok(items)
    }
}

pub struct Program<'a> {
    device: &'a CudaDevice,
    program: CudaProgram,
    entries: &'a [&'a str],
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
