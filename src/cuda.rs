//! Sharing a CUDA device's memory with your own CUDA code, with no copy.
//!
//! Streams and addresses are the driver's own, so any binding serves, such as cudarc. skel works in
//! the device's primary context, as cudarc's `CudaContext::new` does.
//!
//! ```
//! use cudarc::driver::{CudaContext, DevicePtrMut};
//! use skel::prelude::*;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
//! let stream = CudaContext::new(0)?.new_stream()?;
//! // SAFETY: `stream` outlives `shared`.
//! let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
//!
//! let mut slice = stream.clone_htod(&[1, 2, 3])?;
//! let (address, guard) = slice.device_ptr_mut(&stream);
//! // SAFETY: the slice has three `i32`s, and is borrowed exclusively.
//! unsafe { shared.output(address, 3, |mut x| x.update(kernel!(|x: i32| 10 * x))) }?;
//! drop(guard);
//! assert_eq!(stream.clone_dtoh(&slice)?, [10, 20, 30]);
//! # Ok(())
//! # }
//! ```

use std::ffi::c_void;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use skel_core::interop::vacant;
use skel_core::terminal::storage_of;
use skel_cuda::CudaDevice;
use skel_gpu::{Adopted, DeviceBackend};
use skel_runtime::profile::Call;
use skel_runtime::storage::{Memory, Storage};

use crate::{Backend, Container, Element, Error, ErrorKind, Result, Shape, ViewMut};

/// Device code reads and writes up to so many bytes at once.
const ALIGNMENT: u64 = 16;

/// A stream of your own, beside the one in which a `cuda` backend works.
///
/// Each method takes a closure, within which the memory is shared. Events order the work: what the
/// closure queues comes after all that the other side has queued, and before all that it queues
/// later.
pub struct Stream {
    backend: Backend,
    device: &'static DeviceBackend<CudaDevice>,
    raw: *mut c_void,
}

/// Runs `work` and then `end`, even if `work` panics. An error of `work` comes first.
fn ending_with<R>(work: impl FnOnce() -> Result<R>, end: impl FnOnce() -> Result<()>) -> Result<R> {
    let (outcome, ended) = (catch_unwind(AssertUnwindSafe(work)), end());
    let value = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
    ended.map(|()| value)
}

impl Stream {
    /// Takes a `CUstream` or a `cudaStream_t`. Null is the default stream of the backend's device.
    ///
    /// # Errors
    /// Unless the backend is one CUDA device, and the stream is of that device's primary context.
    ///
    /// # Safety
    /// The stream outlives the result.
    ///
    /// ```
    /// use cudarc::driver::CudaContext;
    /// use skel::prelude::*;
    ///
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
    /// let stream = CudaContext::new(0)?.new_stream()?;
    /// // SAFETY: `stream` outlives `shared`.
    /// let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
    /// println!("{shared:?}");
    /// # Ok(())
    /// # }
    /// ```
    pub unsafe fn from_raw(backend: &Backend, raw: *mut c_void) -> Result<Self> {
        let device =
            (backend.executor().device()).and_then(|device| device.as_any()?.downcast_ref());
        let Some::<&DeviceBackend<CudaDevice>>(device) = device else {
            let message = format!(
                "the backend {backend} cannot share CUDA memory: name one device, as in cuda:0"
            );
            return Err(Error::new(ErrorKind::Unavailable, message));
        };
        // SAFETY: by the caller's promise.
        unsafe { device.driver().check_stream(raw) }?;
        let backend = backend.clone();
        Ok(Self {
            backend,
            device,
            raw,
        })
    }

    /// Gives `work` the address of a container's items, row by row, for this stream to read. They
    /// are uploaded first if they are stale. Nothing may use the address once `work` has returned,
    /// but for what it has queued in this stream.
    ///
    /// # Errors
    /// If the items do not fit on the device, or a fault has spoiled them. To find that out, the
    /// host waits for the kernel that wrote them, if that can fault.
    ///
    /// ```
    /// use cudarc::driver::{CudaContext, result};
    /// use skel::prelude::*;
    ///
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
    /// # let stream = CudaContext::new(0)?.new_stream()?;
    /// # let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
    /// let squares = backend.install(|| generate(3, kernel!(|i: usize| i * i)).collect())?;
    /// let mut copy = [0_usize; 3];
    /// // SAFETY: the address is that of three `usize`s.
    /// shared.lend(&squares, |address| unsafe {
    ///     result::memcpy_dtoh_async(&mut copy, address, stream.cu_stream())?;
    ///     stream.synchronize()
    /// })??;
    /// assert_eq!(copy, [0, 1, 4]);
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn lend<T: Element, S: Shape, R>(
        &self,
        container: &Container<T, S>,
        work: impl FnOnce(u64) -> R,
    ) -> Result<R> {
        self.lend_storage(storage_of(container), work)
    }

    /// As [`lend`](Self::lend), for this stream to read and write. The container's other copies
    /// become stale. Whatever is written must be valid `T`s.
    ///
    /// ```
    /// # use cudarc::driver::{CudaContext, result};
    /// # use skel::prelude::*;
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
    /// # let stream = CudaContext::new(0)?.new_stream()?;
    /// # let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
    /// let mut x = Vector::filled(3, 7_u8);
    /// // SAFETY: the address has three bytes.
    /// let clear = |address| unsafe {
    ///     result::memcpy_htod_async(address, &[0_u8; 3], stream.cu_stream())
    /// };
    /// shared.lend_mut(&mut x, clear)??;
    /// assert_eq!(x.as_slice()?, [0; 3]);
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn lend_mut<T: Element, S: Shape, R>(
        &self,
        container: &mut Container<T, S>,
        work: impl FnOnce(u64) -> R,
    ) -> Result<R> {
        let storage = storage_of(container);
        self.lend_storage(storage, |address| {
            storage.wrote_on_device(self.device, storage.all(), None, None);
            work(address)
        })
    }

    #[track_caller]
    fn lend_storage<R>(&self, storage: &Storage, work: impl FnOnce(u64) -> R) -> Result<R> {
        let call = Call::enter(self.device.name());
        let (driver, resident) = (self.device.driver(), self.device.resident(storage)?);
        drop(call);
        let address = resident.buffer::<CudaDevice>().address();
        // SAFETY: the stream outlives `self`.
        unsafe { driver.precede(self.raw) }?;
        // SAFETY: as above.
        ending_with(|| Ok(work(address)), || unsafe { driver.follow(self.raw) })
    }

    /// Gives `work` a container of the items at `address`, row by row, and runs it with the
    /// stream's backend installed.
    ///
    /// # Errors
    /// If the address is null or no multiple of 16, unless there are no items; and those of `work`.
    ///
    /// # Safety
    /// Once this stream has done what it holds, the device has valid `T`s there, as many as the
    /// shape holds. Until it has done what this call adds, nothing else writes or frees them.
    ///
    /// ```
    /// # use cudarc::driver::{CudaContext, DevicePtr};
    /// # use skel::prelude::*;
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
    /// # let stream = CudaContext::new(0)?.new_stream()?;
    /// # let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
    /// let slice = stream.clone_htod(&[1, 2, 3])?;
    /// let (address, _guard) = slice.device_ptr(&stream);
    /// // SAFETY: the slice has three `i32`s, which nothing writes meanwhile.
    /// let sum = unsafe { shared.input(address, 3, |x: &Vector<i32>| x.sum()) }?;
    /// assert_eq!(sum, 6);
    /// # Ok(())
    /// # }
    /// ```
    pub unsafe fn input<T: Element, S: Shape, R>(
        &self,
        address: u64,
        shape: S,
        work: impl FnOnce(&Container<T, S>) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: by the caller's promise.
        unsafe { self.adopt(address, shape, |container, _| work(container)) }
    }

    /// As [`input`](Self::input), with a view for `collect_into` or `update` to write. The host
    /// waits for the kernel that wrote it if that can fault. After an error the items are unspecified.
    ///
    /// # Safety
    /// As for `input`, and nothing else reads the items meanwhile. They need not be valid if `work`
    /// overwrites them all before it reads any.
    ///
    /// ```
    /// # use cudarc::driver::{CudaContext, DevicePtrMut};
    /// # use skel::prelude::*;
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let Ok(backend) = "cuda:0".parse::<Backend>() else { return Ok(()) };
    /// # let stream = CudaContext::new(0)?.new_stream()?;
    /// # let shared = unsafe { skel::cuda::Stream::from_raw(&backend, stream.cu_stream().cast()) }?;
    /// let mut slice = stream.clone_htod(&[0; 3])?;
    /// let (address, guard) = slice.device_ptr_mut(&stream);
    /// // SAFETY: the slice has three `i32`s, and is borrowed exclusively.
    /// unsafe { shared.output(address, 3, |mut x| Vector::filled(3, 7).collect_into(&mut x)) }?;
    /// drop(guard);
    /// assert_eq!(stream.clone_dtoh(&slice)?, [7; 3]);
    /// # Ok(())
    /// # }
    /// ```
    pub unsafe fn output<T: Element, S: Shape, R>(
        &self,
        address: u64,
        shape: S,
        work: impl FnOnce(ViewMut<'_, T, S>) -> Result<R>,
    ) -> Result<R> {
        let write = |container: &mut Container<T, S>, buffer: &Adopted<'_>| {
            let value = work(container.view_mut())?;
            buffer.write_back(storage_of(container)).map(|()| value)
        };
        // SAFETY: by the caller's promise.
        unsafe { self.adopt(address, shape, write) }
    }

    /// # Safety
    /// As for `input`, or for `output` if `work` writes. It does not move the container.
    unsafe fn adopt<T: Element, S: Shape, R>(
        &self,
        address: u64,
        shape: S,
        work: impl FnOnce(&mut Container<T, S>, &Adopted<'_>) -> Result<R>,
    ) -> Result<R> {
        let (driver, mut container) = (self.device.driver(), vacant::<T, S>(shape)?);
        if !container.is_empty() && (address == 0 || !address.is_multiple_of(ALIGNMENT)) {
            let message = format!(
                "cannot use the CUDA address {address:#x}: it must be a multiple of {ALIGNMENT}, \
                 and not null; give the start of the allocation, and `slice` its items"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let bytes = container.len().saturating_mul(size_of::<T>());
        // SAFETY: the stream outlives `self`. The memory outlives the container, and the stream
        // waits for the launches that use it.
        unsafe {
            let buffer = driver.borrow(address, bytes);
            let buffer = self.device.adopt(storage_of(&container), buffer)?;
            driver.follow(self.raw)?;
            let run = || self.backend.install(|| work(&mut container, &buffer));
            ending_with(run, || driver.precede(self.raw))
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Stream");
        fields.field("backend", &self.backend);
        fields.field("raw", &self.raw).finish()
    }
}
