//! What a driver provides: memory, a compiler and launches.
//!
//! This lies below containers and plans. `device` builds a backend on it.

pub(crate) mod faults;
mod grid;
mod journal;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

pub use faults::Ticket;
pub(crate) use grid::with_groups_within;
pub use grid::{Grid, limit_threads_per_block};
pub use journal::{Command, Journal, Receipt};

use crate::Result;

/// The flavour of C that a device compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// CUDA C++, for NVRTC.
    Cuda,
    /// OpenCL C 1.2.
    OpenCl,
}

/// What skel needs to know about a device.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// The name that the driver gives the device.
    pub name: String,
    /// The language of its programs.
    pub dialect: Dialect,
    /// Its memory in bytes.
    pub memory: u64,
    /// The most bytes that one buffer may have.
    pub largest_buffer: u64,
    /// Its multiprocessors, or compute units.
    pub multiprocessors: usize,
    /// Whether the system may reset it if a launch takes seconds.
    pub has_watchdog: bool,
    /// The compiler's version, target and options. With the name and the source, they
    /// determine a program's binary.
    pub compiler: String,
    /// If a group runs on one thread of a CPU, the bytes of private memory that it may take there.
    pub group_stack: Option<usize>,
    /// Whether it computes in `f64`.
    pub has_f64: bool,
    /// How its floats differ from IEEE 754, and so from the other backends'.
    pub deviations: Vec<&'static str>,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let f64 = if self.has_f64 {
            "has f64"
        } else {
            "has no f64"
        };
        write!(f, "{}; {} MiB; {f64}", self.name, self.memory >> 20)?;
        self.deviations
            .iter()
            .try_for_each(|text| write!(f, "; {text}"))
    }
}

/// One argument of a launch.
pub enum Argument<'a, B> {
    /// A pointer to the start of a buffer.
    Buffer(&'a B),
    /// A scalar or a struct, by value. The bytes need not be aligned.
    Value(&'a [u8]),
}

/// A block of device memory. It may be dropped on any thread, also while
/// launches that use it are still queued.
pub trait Buffer: Any + Send + Sync {
    /// Copies `bytes` bytes from the host to `offset`, after all queued work.
    /// The host memory is free again on return.
    ///
    /// # Safety
    /// `from` is readable for `bytes` bytes (padding may be uninitialised), and
    /// the range lies inside the buffer and is not empty.
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()>;

    /// Waits for all queued work, then copies `bytes` bytes at `offset` to the host.
    ///
    /// # Safety
    /// `to` is writable for `bytes` bytes, and the range lies inside the buffer
    /// and is not empty.
    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()>;

    /// The record of its queue's launches and uploads, if a later call would not report their failures.
    fn journal(&self) -> Option<&Arc<Journal>> {
        None
    }
}

/// Host memory that a device copies in the background. Dropping it waits for those copies.
pub trait Pinned: Send {
    /// Its first byte.
    fn start(&self) -> *mut u8;
}

/// A point in a device's queue.
pub trait Mark: Send {
    /// Waits for the work that was queued before it. It fails if a download since the last mark has.
    fn wait(&self) -> Result<()>;
}

/// A device with one in-order queue that all threads share. No method panics.
pub trait Device: Send + Sync + 'static {
    /// Its memory.
    type Buffer: Buffer;
    /// A compiled program with one or more entry points.
    type Program: Send + Sync;

    /// The device's description.
    fn info(&self) -> &DeviceInfo;

    /// Allocates `bytes` bytes, at least one, and leaves them uninitialised.
    fn allocate(&self, bytes: usize) -> Result<Self::Buffer>;

    /// Allocates `bytes` bytes of pinned host memory. It may wait for queued work.
    fn pin(&self, bytes: usize) -> Result<Box<dyn Pinned>>;

    /// Queues a copy of `bytes` bytes to `offset` of `buffer`, and returns without waiting.
    ///
    /// # Safety
    /// As [`Buffer::upload`]. `from` is in this device's pinned memory, and is not
    /// written until the queue has passed the copy.
    unsafe fn queue_upload(
        &self,
        buffer: &Self::Buffer,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()>;

    /// Queues a copy of `bytes` bytes at `offset` of `buffer`, and returns without waiting.
    ///
    /// # Safety
    /// As [`Buffer::download`]. `to` is in this device's pinned memory, and is not used
    /// until the queue has passed the copy.
    unsafe fn queue_download(
        &self,
        buffer: &Self::Buffer,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()>;

    /// The present end of the queue.
    fn mark(&self) -> Result<Box<dyn Mark>>;

    /// A program's compiled form, if the driver gives it out.
    fn binary(&self, program: &Self::Program) -> Option<Vec<u8>>;

    /// Loads a program without compiling it.
    ///
    /// # Safety
    /// [`binary`](Self::binary) gave these bytes, on a device of the same name and compiler.
    unsafe fn load(&self, binary: &[u8], entries: &[&str]) -> Result<Self::Program>;

    /// Compiles `source` with no contraction and with correctly rounded
    /// division and roots. `entries` names its kernels.
    fn compile(&self, source: &str, entries: &[&str]) -> Result<Self::Program>;

    /// Queues entry number `entry` on a one-dimensional grid, which is not empty, and
    /// returns without waiting.
    ///
    /// # Safety
    /// `arguments` match the entry's parameters, and the kernel stays inside its buffers.
    unsafe fn launch(
        &self,
        program: &Self::Program,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, Self::Buffer>],
    ) -> Result<()>;

    /// Waits for all queued work.
    fn wait(&self) -> Result<()>;
}
