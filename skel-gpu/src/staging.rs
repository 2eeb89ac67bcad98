//! Copies through a ring of pinned host memory.
//!
//! A driver may wait for its whole queue before it copies ordinary memory. From pinned
//! memory it only queues the copy, and the host can fill one chunk while another travels.

use std::mem::MaybeUninit;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{slice, thread};

use skel_runtime::Result;
use skel_runtime::driver::Buffer;

use crate::{Device, Mark, Pinned};

const CHUNKS: usize = 4;
const LEAST_CHUNK: u64 = 64 << 10;
const MOST_CHUNK: u64 = 8 << 20;

/// Between those sizes, a chunk is the device's memory divided by this. A small device may take
/// pinned memory from its own memory, and Oclgrind walks all of it after each launch.
const CHUNK_SHARE: u64 = 2048;

/// Copies start on a cache line.
const ALIGN: usize = 64;

/// One core copies more slowly than a device's link, so a few share a large part. Each takes at
/// least so many bytes, which repay starting its thread.
const MOST_THREADS: usize = 4;
const LEAST_SHARE: usize = 1 << 20;

pub(crate) struct Staging {
    /// `None` if the system has no pinned memory to give. Every copy then waits.
    ring: Option<Mutex<Ring>>,
}

struct Ring {
    memory: Box<dyn Pinned>,
    chunk_bytes: usize,
    /// The chunk that is being filled, and how far.
    chunk: usize,
    used: usize,
    /// For each other chunk, a point in the queue after its last copy.
    marks: [Option<Box<dyn Mark>>; CHUNKS],
}

/// A part of a download that is on its way into the ring.
struct Arriving {
    mark: Box<dyn Mark>,
    staged: *const u8,
    to: *mut u8,
    bytes: usize,
}

/// The start and the size of each part of a copy.
fn parts(bytes: usize, chunk_bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = (0..bytes).step_by(chunk_bytes);
    starts.map(move |start| (start, chunk_bytes.min(bytes - start)))
}

/// # Safety
/// As [`std::ptr::copy_nonoverlapping`].
unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = (bytes / LEAST_SHARE).clamp(1, MOST_THREADS.min(*CORES));
    // SAFETY: the caller promises both ranges. Padding may be uninitialised.
    let (from, to): (&[MaybeUninit<u8>], _) = unsafe {
        (
            slice::from_raw_parts(from.cast(), bytes),
            slice::from_raw_parts_mut(to.cast(), bytes),
        )
    };
    let share = bytes.div_ceil(threads).next_multiple_of(ALIGN);
    let shares = Mutex::new(from.chunks(share).zip(to.chunks_mut(share)));
    let next = || shares.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).for_each(|(from, to)| to.copy_from_slice(from));
    // A thread that cannot start leaves its share to the others.
    thread::scope(|scope| {
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}

impl Staging {
    /// Pinning may wait for the device, so it happens here and never between calls.
    pub(crate) fn new(device: &impl Device) -> Self {
        let share = device.info().memory / CHUNK_SHARE;
        let chunk_bytes = share.clamp(LEAST_CHUNK, MOST_CHUNK).next_power_of_two() as usize;
        let ring = device.pin(CHUNKS * chunk_bytes).ok().map(|memory| Ring {
            memory,
            chunk_bytes,
            chunk: 0,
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
    pub(crate) unsafe fn upload<D: Device>(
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
        for (start, bytes) in parts(bytes, ring.chunk_bytes) {
            let staged = ring.take(device, bytes)?;
            // SAFETY: the part lies inside the caller's ranges. The ring does not hand
            // `staged` out again until the queue has passed the copy.
            unsafe {
                copy(from.add(start), staged, bytes);
                device.queue_upload(buffer, offset + start, staged, bytes)?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// As [`Buffer::download`]. The ring and the buffer are `device`'s.
    pub(crate) unsafe fn download<D: Device>(
        &self,
        device: &D,
        (buffer, offset): (&D::Buffer, usize),
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let Some(mut ring) = self.lock() else {
            // SAFETY: the caller gives the same promise.
            return unsafe { buffer.download(offset, to, bytes) };
        };
        let mut arriving = None;
        for (start, bytes) in parts(bytes, ring.chunk_bytes) {
            let staged = ring.take(device, bytes)?;
            // SAFETY: the part lies inside the caller's ranges. The ring is locked, and
            // has moved on by at most one chunk since it gave the earlier part.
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
    /// Gives `bytes` bytes, at most a chunk, that no queued copy uses. The caller queues its copy
    /// before it unlocks the ring or takes more, so a chunk's mark follows all its copies.
    fn take(&mut self, device: &impl Device, bytes: usize) -> Result<*mut u8> {
        if self.used + bytes > self.chunk_bytes {
            let next = (self.chunk + 1) % CHUNKS;
            self.marks[self.chunk] = Some(device.mark()?);
            if let Some(mark) = &self.marks[next] {
                mark.wait()?;
            }
            (self.chunk, self.used) = (next, 0);
        }
        let start = self.chunk * self.chunk_bytes + self.used;
        self.used += bytes.next_multiple_of(ALIGN);
        Ok(self.memory.start().wrapping_add(start))
    }
}

impl Arriving {
    /// # Safety
    /// The ring has not handed `staged` out again, and `to` is writable.
    unsafe fn deliver(self) -> Result<()> {
        self.mark.wait()?;
        // SAFETY: the device has written `staged`, and the caller promises the rest.
        unsafe { copy(self.staged, self.to, self.bytes) };
        Ok(())
    }
}
