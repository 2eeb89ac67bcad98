//! A container's bytes, and which of its items are current where.

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Extent;
use super::ranges::Ranges;
use crate::device::{Buffer, Ticket};
use crate::ir::Type;
use crate::profile::{Call, Clock, EventKind, Span};
use crate::{Element, Error, ErrorKind, Result};

/// Items of any type. A row range is a range of items, so validity is kept by item.
///
/// Readers share a storage and may fill in stale items at any time. Whoever
/// writes has it exclusively: the typed layer demands `&mut` for that.
pub struct Storage {
    ty: &'static Type,
    align: usize,
    extent: Extent,
    /// Null until the host first needs the items.
    host: AtomicPtr<u8>,
    /// Whether all items are current on the host, so that reading needs no lock.
    all_on_host: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The items that `host` has room for, or zero if it is not owned.
    capacity: usize,
    on_host: Ranges,
    replicas: Vec<Replica>,
    /// Why some items are current nowhere.
    failure: Option<Error>,
}

struct Replica {
    device: usize,
    backend: &'static str,
    current: Ranges,
    copy: DeviceCopy,
}

/// Items in a device's memory.
#[derive(Clone)]
pub(crate) struct DeviceCopy {
    pub(crate) buffer: Arc<dyn Buffer>,
    /// The items that the buffer has room for.
    pub(crate) held: Range<usize>,
    /// The launch that wrote them, if it may have faulted.
    pub(crate) ticket: Option<Ticket>,
}

/// A device, as storage sees it.
pub(crate) trait Memory {
    fn id(&self) -> usize;
    /// The name of its backend.
    fn name(&self) -> &'static str;
    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>>;
}

pub(super) fn host_is_full(bytes: usize) -> Error {
    Error::new(
        ErrorKind::OutOfMemory,
        format!("out of memory on the host: cannot allocate {bytes} bytes"),
    )
}

/// Runs a copy, as an event of any profile.
fn transfer(
    kind: EventKind,
    backend: &'static str,
    bytes: usize,
    copy: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let span = Span::begin(Clock::Device);
    copy()?;
    if let Some(span) = span {
        span.record(kind, Some(backend), &|| bytes);
    }
    Ok(())
}

impl Storage {
    /// Storage that has no memory and no items yet.
    pub(crate) fn vacant<T: Element>(extent: Extent) -> Self {
        const {
            assert!(
                size_of::<T>() > 0,
                "the items of a container cannot be of size zero"
            )
        };
        Self {
            ty: T::TYPE,
            align: align_of::<T>(),
            extent,
            // No items need no memory, but a slice of them needs an aligned address.
            host: AtomicPtr::new(if extent.items() == 0 {
                ptr::dangling_mut::<T>().cast()
            } else {
                ptr::null_mut()
            }),
            all_on_host: AtomicBool::new(extent.items() == 0),
            state: Mutex::default(),
        }
    }

    /// Storage whose items give `error` until they are overwritten.
    pub(crate) fn lost<T: Element>(extent: Extent, error: Error) -> Self {
        let storage = Self::vacant::<T>(extent);
        storage.lock().failure = Some(error);
        storage
    }

    fn on_host<T: Element>(items: *mut T, extent: Extent, capacity: usize) -> Self {
        let mut storage = Self::vacant::<T>(extent);
        (storage.host, storage.all_on_host) = (AtomicPtr::new(items.cast()), AtomicBool::new(true));
        storage.state = Mutex::new(State {
            capacity,
            on_host: Ranges::of(0..extent.items()),
            ..State::default()
        });
        storage
    }

    pub(crate) fn from_vec<T: Element>(items: Vec<T>, extent: Extent) -> Self {
        assert_eq!(items.len(), extent.items());
        let mut items = ManuallyDrop::new(items);
        Self::on_host(items.as_mut_ptr(), extent, items.capacity())
    }

    /// # Safety
    /// The items outlive the storage, and are writable if it is written.
    pub(crate) unsafe fn borrow<T: Element>(items: *mut T, len: usize) -> Self {
        Self::on_host(items, Extent::column(len), 0)
    }

    /// # Safety
    /// The storage owns its items, which are `T`s.
    #[track_caller]
    pub(crate) unsafe fn into_vec<T>(self) -> Result<Vec<T>> {
        self.read_on_host(self.all())?;
        let capacity = std::mem::take(&mut self.lock().capacity);
        // SAFETY: the memory came from the global allocator with this capacity, and is now ours.
        Ok(unsafe { Vec::from_raw_parts(self.host(), self.extent.items(), capacity) })
    }

    pub(crate) fn ty(&self) -> &'static Type {
        self.ty
    }

    pub fn item_size(&self) -> usize {
        self.ty.size()
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn all(&self) -> Range<usize> {
        0..self.extent.items()
    }

    /// The address of item 0 on the host, once it has been read or reserved there.
    #[inline(always)]
    pub fn host<T>(&self) -> *mut T {
        self.host.load(Ordering::Acquire).cast()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn publish(&self, state: &mut State) {
        self.all_on_host
            .store(state.on_host.covers(&self.all()), Ordering::Release);
    }

    fn layout(&self, items: usize) -> Result<Layout> {
        let layout = items
            .checked_mul(self.ty.size())
            .map(|bytes| Layout::from_size_align(bytes, self.align));
        layout.and_then(Result::ok).ok_or_else(|| {
            let message = format!(
                "out of memory: {items} items of {} bytes exceed the address space",
                self.ty.size()
            );
            Error::new(ErrorKind::OutOfMemory, message)
        })
    }

    /// Makes sure that the host has memory for the items.
    #[inline]
    pub fn reserve_on_host(&self) -> Result<()> {
        if self.host::<u8>().is_null() {
            self.allocate_host(&mut self.lock())
        } else {
            Ok(())
        }
    }

    fn allocate_host(&self, state: &mut State) -> Result<()> {
        if self.host::<u8>().is_null() {
            let layout = self.layout(self.extent.items())?;
            // SAFETY: neither the count nor the size of the items is zero.
            let memory = unsafe { alloc::alloc(layout) };
            if memory.is_null() {
                return Err(host_is_full(layout.size()));
            }
            state.capacity = self.extent.items();
            self.host.store(memory, Ordering::Release);
        }
        Ok(())
    }

    /// Makes `items` current on the host.
    #[inline]
    #[track_caller]
    pub fn read_on_host(&self, items: Range<usize>) -> Result<()> {
        if self.all_on_host.load(Ordering::Acquire) {
            return Ok(());
        }
        self.fetch(items)
    }

    #[track_caller]
    fn fetch(&self, items: Range<usize>) -> Result<()> {
        let _call = Call::read();
        self.download(&mut self.lock(), Ranges::of(items))
    }

    fn download(&self, state: &mut State, items: Ranges) -> Result<()> {
        let size = self.ty.size();
        let mut stale = items.without(&state.on_host);
        for index in 0..state.replicas.len() {
            let wanted = stale.and(&state.replicas[index].current);
            if wanted.is_empty() {
                continue;
            }
            let Replica { copy, backend, .. } = &state.replicas[index];
            let (copy, backend) = (copy.clone(), *backend);
            copy.ticket.as_ref().map_or(Ok(()), Ticket::outcome)?;
            self.allocate_host(state)?;
            for range in wanted.iter() {
                let (offset, bytes) = ((range.start - copy.held.start) * size, range.len() * size);
                // SAFETY: both sides hold the range, and nobody reads it on the host while it is stale.
                transfer(EventKind::Download, backend, bytes, || unsafe {
                    copy.buffer
                        .download(offset, self.host::<u8>().add(range.start * size), bytes)
                })?;
                stale.remove(range.clone());
                state.on_host.insert(range);
            }
        }
        self.publish(state);
        if stale.is_empty() {
            return Ok(());
        }
        Err(state
            .failure
            .clone()
            .expect("items are written before they are read"))
    }

    /// The replica on `device`, with room for `items`.
    fn replica(
        &self,
        state: &mut State,
        device: &dyn Memory,
        items: Range<usize>,
    ) -> Result<usize> {
        let mut held = items;
        if let Some(index) = state
            .replicas
            .iter()
            .position(|replica| replica.device == device.id())
        {
            let Replica { copy, current, .. } = &state.replicas[index];
            if held.is_empty() || (copy.held.start <= held.start && held.end <= copy.held.end) {
                return Ok(index);
            }
            held = held.start.min(copy.held.start)..held.end.max(copy.held.end);
            self.download(state, current.clone())?;
            state.replicas.swap_remove(index);
        }
        let buffer = device.allocate(self.layout(held.len().max(1))?.size())?;
        let copy = DeviceCopy {
            buffer,
            held,
            ticket: None,
        };
        state.replicas.push(Replica {
            device: device.id(),
            backend: device.name(),
            current: Ranges::default(),
            copy,
        });
        Ok(state.replicas.len() - 1)
    }

    /// Makes sure that `device` has memory for `items`.
    pub(crate) fn reserve_on_device(
        &self,
        device: &dyn Memory,
        items: Range<usize>,
    ) -> Result<DeviceCopy> {
        let state = &mut *self.lock();
        let index = self.replica(state, device, items.clone())?;
        let Replica { copy, current, .. } = &state.replicas[index];
        // An earlier fault matters only if some of what that launch wrote will remain.
        let remains = !current.clone().without(&Ranges::of(items)).is_empty();
        Ok(DeviceCopy {
            ticket: copy.ticket.clone().filter(|_| remains),
            ..copy.clone()
        })
    }

    /// Makes `items` current on `device`.
    pub(crate) fn read_on_device(
        &self,
        device: &dyn Memory,
        items: Range<usize>,
    ) -> Result<DeviceCopy> {
        let state = &mut *self.lock();
        let index = self.replica(state, device, items.clone())?;
        let stale = Ranges::of(items).without(&state.replicas[index].current);
        self.download(state, stale.clone())?;
        let (Replica { copy, current, .. }, size) = (&mut state.replicas[index], self.ty.size());
        for range in stale.iter() {
            let (offset, bytes) = ((range.start - copy.held.start) * size, range.len() * size);
            // SAFETY: both sides hold the range, and it is current on the host.
            transfer(EventKind::Upload, device.name(), bytes, || unsafe {
                copy.buffer
                    .upload(offset, self.host::<u8>().add(range.start * size), bytes)
            })?;
            current.insert(range);
        }
        Ok(copy.clone())
    }

    /// Makes all items current on the host, and nowhere else.
    #[inline]
    #[track_caller]
    pub(crate) fn change_on_host(&mut self) -> Result<()> {
        self.read_on_host(self.all())?;
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        if state.replicas.iter().any(|copy| !copy.current.is_empty()) {
            self.wrote_on_host(self.all());
        }
        Ok(())
    }

    /// Notes that `items` were written on the host.
    pub fn wrote_on_host(&self, items: Range<usize>) {
        let state = &mut *self.lock();
        if state.replicas.is_empty() && self.all_on_host.load(Ordering::Relaxed) {
            return;
        }
        state.forget(items.clone());
        state.on_host.insert(items);
        self.publish(state);
    }

    /// Notes that a launch writes `items`, which were reserved on `device`.
    pub(crate) fn wrote_on_device(
        &self,
        device: &dyn Memory,
        items: Range<usize>,
        ticket: Option<Ticket>,
    ) {
        let state = &mut *self.lock();
        state.forget(items.clone());
        for replica in state
            .replicas
            .iter_mut()
            .filter(|replica| replica.device == device.id())
        {
            replica.current.insert(items.clone());
            replica.copy.ticket.clone_from(&ticket);
        }
        self.publish(state);
    }

    /// Notes that a call failed that was to write here. After a fault, the items give
    /// `error` until they are overwritten. Other errors come before any write.
    pub fn fail(&self, error: &Error) {
        if error.kind() != ErrorKind::Fault {
            return;
        }
        let state = &mut *self.lock();
        state.forget(self.all());
        state.failure = Some(error.clone());
        self.publish(state);
    }
}

impl State {
    fn forget(&mut self, items: Range<usize>) {
        self.on_host.remove(items.clone());
        for replica in &mut self.replicas {
            replica.current.remove(items.clone());
            if replica.current.is_empty() {
                replica.copy.ticket = None;
            }
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let capacity = self
            .state
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .capacity;
        if capacity > 0
            && let Ok(layout) = self.layout(capacity)
        {
            // SAFETY: the memory is owned, and came from the global allocator with this layout.
            unsafe { alloc::dealloc(self.host(), layout) };
        }
    }
}
