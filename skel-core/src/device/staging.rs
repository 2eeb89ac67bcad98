//! Copies through a ring of pinned host memory.
//!
//! A driver may wait for its whole queue before it copies ordinary memory. From pinned
//! memory it only queues the copy, and the host can fill one block while another travels.

use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Buffer, Device, Mark, Pinned};
use crate::Result;

const BLOCKS: usize = 4;
const LEAST_BLOCK: u64 = 64 << 10;
const MOST_BLOCK: u64 = 2 << 20;

/// Between those sizes, a block is the device's memory over this. A small device may take
/// pinned memory from its own, and Oclgrind walks all of it after each launch.
const BLOCK_SHARE: u64 = 2048;

/// Copies start on a cache line.
const ALIGN: usize = 64;

/// A download waits in any case, so it gains from the ring only if it is large.
const LEAST_STAGED_DOWNLOAD: usize = 1 << 20;

pub(super) struct Staging {
    /// `None` if the system has no pinned memory to give. Every copy then waits.
    ring: Option<Mutex<Ring>>,
}

struct Ring {
    memory: Box<dyn Pinned>,
    block_bytes: usize,
    /// The block that is being filled, and how far.
    block: usize,
    used: usize,
    /// For each other block, a point in the queue after its last copy.
    marks: [Option<Box<dyn Mark>>; BLOCKS],
}

/// A part of a download that is on its way into the ring.
struct Arriving {
    mark: Box<dyn Mark>,
    staged: *const u8,
    to: *mut u8,
    bytes: usize,
}

/// The start and the size of each part of a copy.
fn parts(bytes: usize, block_bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = (0..bytes).step_by(block_bytes);
    starts.map(move |start| (start, block_bytes.min(bytes - start)))
}

impl Staging {
    /// Pinning may wait for the device, so it happens here and never between calls.
    pub(super) fn new(device: &impl Device) -> Self {
        let share = device.info().memory / BLOCK_SHARE;
        let block_bytes = share.clamp(LEAST_BLOCK, MOST_BLOCK).next_power_of_two() as usize;
        let ring = device.pin(BLOCKS * block_bytes).ok().map(|memory| Ring {
            memory,
            block_bytes,
            block: 0,
            used: 0,
            marks: Default::default(),
        });
        Self {
            ring: ring.map(Mutex::new),
        }
    }

    fn lock(&self) -> Option<MutexGuard<'_, Ring>> {
        let ring = self.ring.as_ref()?;
        Some(ring.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Waits only while the ring is full of copies that the device has not reached.
    ///
    /// # Safety
    /// As [`Buffer::upload`]. The ring and the buffer are `device`'s.
    pub(super) unsafe fn upload<D: Device>(
        &self,
        device: &D,
        (buffer, offset): (&D::Buffer, usize),
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        let Some(mut ring) = self.lock() else {
            // SAFETY: the caller gives the same promise.
            return unsafe { buffer.upload(offset, from, bytes) };
        };
        for (start, bytes) in parts(bytes, ring.block_bytes) {
            let staged = ring.take(device, bytes)?;
            // SAFETY: the part lies inside the caller's ranges. The ring does not hand
            // `staged` out again until the queue has passed the copy.
            unsafe {
                ptr::copy_nonoverlapping(from.add(start), staged, bytes);
                device.queue_upload(buffer, offset + start, staged, bytes)?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// As [`Buffer::download`]. The ring and the buffer are `device`'s.
    pub(super) unsafe fn download<D: Device>(
        &self,
        device: &D,
        (buffer, offset): (&D::Buffer, usize),
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let is_large = bytes >= LEAST_STAGED_DOWNLOAD;
        let Some(mut ring) = is_large.then(|| self.lock()).flatten() else {
            // SAFETY: the caller gives the same promise.
            return unsafe { buffer.download(offset, to, bytes) };
        };
        let mut arriving = None;
        for (start, bytes) in parts(bytes, ring.block_bytes) {
            let staged = ring.take(device, bytes)?;
            // SAFETY: the part lies inside the caller's ranges. The ring is locked, and
            // has moved on by at most one block since it gave the earlier part.
            unsafe {
                device.queue_download(buffer, offset + start, staged, bytes)?;
                let earlier = arriving.replace(Arriving {
                    mark: device.mark()?,
                    staged,
                    to: to.add(start),
                    bytes,
                });
                earlier.map_or(Ok(()), |part| part.deliver())?;
            }
        }
        // SAFETY: as in the loop.
        arriving.map_or(Ok(()), |part| unsafe { part.deliver() })
    }
}

impl Ring {
    /// Room for at most a block, which no queued copy uses. The caller queues its copy
    /// before it unlocks the ring or takes more, so a block's mark follows all its copies.
    fn take(&mut self, device: &impl Device, bytes: usize) -> Result<*mut u8> {
        if self.used + bytes > self.block_bytes {
            let next = (self.block + 1) % BLOCKS;
            self.marks[self.block] = Some(device.mark()?);
            if let Some(mark) = &self.marks[next] {
                mark.wait()?;
            }
            (self.block, self.used) = (next, 0);
        }
        let start = self.block * self.block_bytes + self.used;
        self.used += bytes.next_multiple_of(ALIGN);
        Ok(self.memory.start().wrapping_add(start))
    }
}

impl Arriving {
    /// # Safety
    /// The ring has not handed `staged` out again, and `to` is writable.
    unsafe fn deliver(self) -> Result<()> {
        self.mark.wait()?;
        // SAFETY: the device has written `staged`, and the caller vouches for the rest.
        unsafe { ptr::copy_nonoverlapping(self.staged, self.to, self.bytes) };
        Ok(())
    }
}
