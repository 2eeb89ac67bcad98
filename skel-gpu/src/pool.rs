//! Device buffers that are used again, so that a loop of calls stops allocating.
//!
//! The queue runs in order. A buffer can therefore go to a new owner at once, while
//! launches of its old owner are still queued.

use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use skel_runtime::driver::{Buffer, Journal};
use skel_runtime::{ErrorKind, Result};

use crate::Device;
use crate::budget::{Budget, Counted};
use crate::staging::Staging;

/// The most buffers that lie idle.
const MOST_IDLE: usize = 256;

/// Idle buffers take at most the device's memory divided by this, as other programs may need it.
const IDLE_SHARE: u64 = 4;

pub(crate) struct Pool<D: Device> {
    idle: Mutex<Idle<Counted<D::Buffer>>>,
    budget: Arc<Budget>,
    staging: Staging,
    device: Arc<D>,
}

struct Idle<B> {
    /// Each buffer with its size, the oldest first.
    buffers: VecDeque<(usize, B)>,
    bytes: u64,
}

/// A buffer that goes back to its pool, and whose copies go through pinned memory.
pub(crate) struct Pooled<D: Device> {
    pub(crate) buffer: ManuallyDrop<Counted<D::Buffer>>,
    pool: Arc<Pool<D>>,
}

impl<B> Idle<B> {
    fn remove(&mut self, index: usize) -> Option<B> {
        let (bytes, buffer) = self.buffers.remove(index)?;
        self.bytes -= bytes as u64;
        Some(buffer)
    }

    /// Only the exact size will do. A loop asks for the same sizes again, no memory is
    /// lost to rounding, and tools that check a kernel's bounds see the true ones.
    fn take(&mut self, bytes: usize) -> Option<B> {
        self.remove(self.buffers.iter().rposition(|idle| idle.0 == bytes)?)
    }
}

impl<D: Device> Pool<D> {
    pub(crate) fn new(device: Arc<D>, budget: Arc<Budget>) -> Arc<Self> {
        Arc::new(Self {
            idle: Mutex::new(Idle {
                buffers: VecDeque::new(),
                bytes: 0,
            }),
            budget,
            staging: Staging::new(&*device),
            device,
        })
    }

    fn lock(&self) -> MutexGuard<'_, Idle<Counted<D::Buffer>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn allocate(self: &Arc<Self>, bytes: usize) -> Result<Pooled<D>> {
        let idle = self.lock().take(bytes);
        let fresh = || self.budget.allocate(bytes, || self.device.allocate(bytes));
        let buffer = idle.map_or_else(|| self.retrying(fresh), Ok)?;
        Ok(Pooled {
            buffer: ManuallyDrop::new(buffer),
            pool: Arc::clone(self),
        })
    }

    /// Someone else's buffer. It counts as no bytes, and never lies idle here.
    pub(crate) fn adopt(self: &Arc<Self>, buffer: D::Buffer) -> Result<Pooled<D>> {
        Ok(Pooled {
            buffer: ManuallyDrop::new(self.budget.allocate(0, || Ok(buffer))?),
            pool: Arc::clone(self),
        })
    }

    /// Runs a call of the driver's. If the device is full, it frees the idle buffers and
    /// runs the call again. Drivers also allocate when they load, launch and copy.
    ///
    /// `call` must not drop a [`Pooled`]: the lock is held for the second try, so that
    /// no memory lies idle while that fails.
    pub(crate) fn retrying<T>(&self, call: impl Fn() -> Result<T>) -> Result<T> {
        match call() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                let mut idle = self.lock();
                while idle.remove(0).is_some() {}
                // A driver gives memory back only when its queue has passed the frees.
                self.device.wait()?;
                call()
            }
            outcome => outcome,
        }
    }

    pub(crate) fn idle_bytes(&self) -> usize {
        self.lock().bytes as usize
    }

    /// Gives the idle buffers back to the driver.
    pub(crate) fn clear(&self) -> Result<()> {
        let mut idle = self.lock();
        while idle.remove(0).is_some() {}
        self.device.wait()
    }

    fn give_back(&self, buffer: Counted<D::Buffer>) {
        let (bytes, limit) = (buffer.bytes, self.budget.limit as u64 / IDLE_SHARE);
        if bytes == 0 || bytes as u64 > limit {
            return;
        }
        let mut idle = self.lock();
        idle.buffers.push_back((bytes, buffer));
        idle.bytes += bytes as u64;
        while idle.bytes > limit || idle.buffers.len() > MOST_IDLE {
            idle.remove(0);
        }
    }
}

impl<D: Device> Buffer for Pooled<D> {
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        let (pool, to) = (&self.pool, (&**self.buffer, offset));
        // SAFETY: the caller gives the same promise, and all parts are of one device.
        pool.retrying(|| unsafe { pool.staging.upload(&*pool.device, to, from, bytes) })
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        let (pool, from) = (&self.pool, (&**self.buffer, offset));
        // SAFETY: the caller gives the same promise, and all parts are of one device.
        pool.retrying(|| unsafe { pool.staging.download(&*pool.device, from, to, bytes) })
    }

    fn journal(&self) -> Option<&Arc<Journal>> {
        self.buffer.journal()
    }
}

impl<D: Device> Drop for Pooled<D> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the field after this.
        let buffer = unsafe { ManuallyDrop::take(&mut self.buffer) };
        self.pool.give_back(buffer);
    }
}
