//! How much of a device's memory a backend may take, and has taken.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel_runtime::driver::DeviceInfo;
use skel_runtime::{Error, ErrorKind, Result};

/// The least budget, which leaves some memory beside the tables of faults.
pub const LEAST_BUDGET: usize = 1 << 20;

/// Containers that stay on the device leave a quarter of the memory for strips, within these
/// bounds.
const RESERVE: (usize, usize) = (LEAST_BUDGET / 2, 256 << 20);

pub(crate) struct Budget {
    /// The most bytes that the backend may take. Other processes may leave fewer.
    pub(crate) limit: usize,
    pub(crate) largest_buffer: usize,
    /// Whether the user has set the limit. If not, the driver enforces the device's own limit.
    is_set: bool,
    used: AtomicUsize,
}

/// A buffer that counts against a budget.
pub(crate) struct Counted<B> {
    buffer: B,
    pub(crate) bytes: usize,
    budget: Arc<Budget>,
}

impl Budget {
    pub(crate) fn new(device: &DeviceInfo, limit: Option<usize>) -> Arc<Self> {
        Arc::new(Self {
            limit: (device.memory as usize).min(limit.unwrap_or(usize::MAX)),
            largest_buffer: device.largest_buffer as usize,
            is_set: limit.is_some(),
            used: AtomicUsize::new(0),
        })
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// The most that may be used outside streaming.
    pub(crate) fn for_residents(&self) -> usize {
        self.limit
            .saturating_sub((self.limit / 4).clamp(RESERVE.0, RESERVE.1))
    }

    pub(crate) fn allocate<B>(
        self: &Arc<Self>,
        bytes: usize,
        allocate: impl FnOnce() -> Result<B>,
    ) -> Result<Counted<B>> {
        let limit = if self.is_set { self.limit } else { usize::MAX };
        let grown = |used: usize| used.checked_add(bytes).filter(|&used| used <= limit);
        if let Err(used) = self
            .used
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown)
        {
            let message = format!(
                "the device is out of memory: {bytes} bytes do not fit in its budget of {}, of which {used} are in use",
                self.limit
            );
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        let buffer =
            allocate().inspect_err(|_| _ = self.used.fetch_sub(bytes, Ordering::Relaxed))?;
        Ok(Counted {
            buffer,
            bytes,
            budget: self.clone(),
        })
    }
}

impl<B> Deref for Counted<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.buffer
    }
}

impl<B> Drop for Counted<B> {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
