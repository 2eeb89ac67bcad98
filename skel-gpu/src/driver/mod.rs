//! What a driver crate provides: memory, a compiler and launches.

mod grid;

pub use grid::{Grid, limit_threads_per_block};
pub(crate) use grid::{thread_limit, with_blocks_within};
use skel_runtime::Result;
use skel_runtime::driver::{Buffer, DeviceInfo};

/// One argument of a launch.
pub enum Argument<'a, B> {
    /// A pointer to the start of a buffer.
    Buffer(&'a B),
    /// A scalar or a struct, by value. The bytes need not be aligned.
    Value(&'a [u8]),
}

/// Host memory that a device copies in the background. Dropping it waits for those copies.
pub trait Pinned: Send {
    /// Its first byte.
    fn start(&self) -> *mut u8;
}

/// A point in a device's queue.
pub trait Mark: Send {
    /// Waits for the work that was queued before this mark. It fails if a download since the mark
    /// before has failed.
    fn wait(&self) -> Result<()>;
}

/// A device with one in-order queue that all threads share. No method panics.
pub trait Device: Send + Sync + 'static {
    /// A buffer in the device's memory.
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
    /// division and roots. `entries` names its entry points.
    fn compile(&self, source: &str, entries: &[&str]) -> Result<Self::Program>;

    /// Queues entry number `entry` on a grid that is not empty, and returns without waiting.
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

    /// Queues a launch with each list of arguments in turn, `times` over.
    ///
    /// # Safety
    /// As [`launch`](Self::launch), for each list.
    unsafe fn launch_in_turn(
        &self,
        program: &Self::Program,
        entry: usize,
        grid: Grid,
        lists: &[Vec<Argument<'_, Self::Buffer>>],
        times: usize,
    ) -> Result<()> {
        let mut all = lists.iter().cycle().take(times * lists.len());
        // SAFETY: the caller gives the same promise.
        all.try_for_each(|arguments| unsafe { self.launch(program, entry, grid, arguments) })
    }

    /// Waits for all queued work.
    fn wait(&self) -> Result<()>;
}
