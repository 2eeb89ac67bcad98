//! A device's memory.

use std::any::Any;
use std::sync::Arc;

use super::journal::Journal;
use crate::Result;

/// An allocation of device memory. It may be dropped on any thread, also while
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

    /// The record of its queue's launches and uploads, if a later call would not report their
    /// failures.
    fn journal(&self) -> Option<&Arc<Journal>> {
        None
    }
}
