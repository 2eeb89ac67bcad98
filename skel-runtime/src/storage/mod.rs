//! A container's bytes, and which of its items are current where.

mod extent;
mod gaps;
mod loss;
mod pages;
mod ranges;
mod replicas;
mod saved;
mod spread;
mod trail;

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use extent::{Axes, Extent};
use gaps::Lattice;
pub use pages::prefer_huge_pages;
pub use ranges::Ranges;
use replicas::Replica;
pub use replicas::{DeviceCopy, Memory};
pub use saved::Saved;
pub use spread::WithinRank;
use trail::Trail;

use crate::ir::Type;
use crate::{Error, ErrorKind, Result};

/// What storage knows of an element.
#[derive(Clone, Copy)]
pub struct ItemType {
    ty: &'static Type,
    align: usize,
}

impl ItemType {
    /// # Safety
    /// These are the layout and the alignment of one type.
    pub const unsafe fn new(ty: &'static Type, align: usize) -> Self {
        assert!(
            ty.size() > 0,
            "the items of a container cannot be of size zero"
        );
        Self { ty, align }
    }
}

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
    /// Whether all items are current on the host of every rank, so that reading needs no lock.
    all_on_host: AtomicBool,
    /// Dropped by hand, so that each user of a storage does not get a copy of that code.
    state: ManuallyDrop<Mutex<State>>,
    trail: Trail,
    is_borrowed: bool,
    /// Where the items lie, if they are borrowed and have gaps between them.
    lattice: ManuallyDrop<Option<Box<Lattice>>>,
}

#[derive(Default)]
struct State {
    /// How many items fit in `host`, or zero if that memory is not owned.
    capacity: usize,
    on_host: Ranges,
    replicas: Vec<Replica>,
    /// The items that each rank holds, if they differ between ranks. It is equal on all ranks.
    holders: Option<Vec<Ranges>>,
    /// Why some items are current nowhere.
    failure: Option<Error>,
}

pub fn host_is_full(bytes: usize) -> Error {
    Error::new(
        ErrorKind::OutOfMemory,
        format!("out of memory on the host: cannot allocate {bytes} bytes"),
    )
}

impl Storage {
    /// Storage of the same type and shape, which has no items yet.
    pub fn vacant_like(&self) -> Self {
        let Self { ty, align, .. } = *self;
        Self::vacant(ItemType { ty, align }, self.extent)
    }

    /// Storage that has no memory and no items yet.
    pub fn vacant(ItemType { ty, align }: ItemType, extent: Extent) -> Self {
        Self {
            ty,
            align,
            extent,
            // An empty storage needs no memory, but an empty slice needs an aligned address.
            host: AtomicPtr::new(if extent.items() == 0 {
                ptr::without_provenance_mut(align)
            } else {
                ptr::null_mut()
            }),
            all_on_host: AtomicBool::new(extent.items() == 0),
            state: ManuallyDrop::default(),
            trail: Trail::default(),
            is_borrowed: false,
            lattice: ManuallyDrop::new(None),
        }
    }

    /// Storage whose items give `error` until they are overwritten.
    pub fn lost(item: ItemType, extent: Extent, error: Error) -> Self {
        let storage = Self::vacant(item, extent);
        storage.lock().failure = Some(error);
        storage
    }

    fn on_host(
        ItemType { ty, align }: ItemType,
        items: *mut u8,
        extent: Extent,
        capacity: usize,
    ) -> Self {
        Self {
            ty,
            align,
            extent,
            host: AtomicPtr::new(items),
            all_on_host: AtomicBool::new(true),
            state: ManuallyDrop::new(Mutex::new(State {
                capacity,
                on_host: Ranges::of(0..extent.items()),
                ..State::default()
            })),
            trail: Trail::default(),
            is_borrowed: false,
            lattice: ManuallyDrop::new(None),
        }
    }

    /// # Safety
    /// `item` describes `T`.
    pub unsafe fn from_vec<T: Copy>(item: ItemType, items: Vec<T>, extent: Extent) -> Self {
        assert_eq!(items.len(), extent.items());
        let mut items = ManuallyDrop::new(items);
        Self::on_host(item, items.as_mut_ptr().cast(), extent, items.capacity())
    }

    /// # Safety
    /// `item` describes the items. They outlive the storage, and are writable if it is written.
    #[inline]
    pub unsafe fn borrow(item: ItemType, items: *mut u8, len: usize) -> Self {
        let mut storage = Self::on_host(item, items, Extent::column(len), 0);
        storage.is_borrowed = true;
        storage
    }

    /// The same items, in another shape.
    pub fn with_extent(mut self, extent: Extent) -> Self {
        assert_eq!(extent.items(), self.extent.items());
        self.extent = extent;
        self
    }

    /// # Safety
    /// The storage owns its items, which are `T`s.
    #[track_caller]
    pub unsafe fn into_vec<T>(self) -> Result<Vec<T>> {
        self.trail.read();
        self.read_on_host(self.all())?;
        let capacity = std::mem::take(&mut self.lock().capacity);
        // SAFETY: the memory came from the global allocator with this capacity, and is now ours.
        Ok(unsafe { Vec::from_raw_parts(self.host(), self.extent.items(), capacity) })
    }

    #[inline]
    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    /// Whether the items lie in the program's own memory, which always gets what is written.
    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    pub fn ty(&self) -> &'static Type {
        self.ty
    }

    #[inline]
    pub fn item_size(&self) -> usize {
        self.ty.size()
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        self.extent
    }

    #[inline]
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
        let is_whole = state.holders.is_none() && state.on_host.covers(&self.all());
        self.all_on_host.store(is_whole, Ordering::Release);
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
            // SAFETY: only a storage that has items starts out null, and no item is of size zero.
            let memory = unsafe { alloc::alloc(layout) };
            if memory.is_null() {
                return Err(host_is_full(layout.size()));
            }
            prefer_huge_pages(memory, layout.size());
            state.capacity = self.extent.items();
            self.host.store(memory, Ordering::Release);
        }
        Ok(())
    }

    /// Whether all of `items` are current somewhere.
    pub fn has(&self, items: &Range<usize>) -> bool {
        let state = self.lock();
        state.holders.is_some() || state.existing().covers(items)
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

    /// Makes all items current on the host, and nowhere else.
    #[inline]
    #[track_caller]
    pub fn change_on_host(&mut self) -> Result<()> {
        self.trail.changed();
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
        state.wrote(items.clone());
        state.on_host.insert(items);
        self.publish(state);
    }

    /// Notes that the host has got `items` too, with the values that they have elsewhere.
    pub fn also_on_host(&self, items: Range<usize>) {
        let state = &mut *self.lock();
        state.on_host.insert(items);
        self.publish(state);
    }

    /// Forgets items that are about to be overwritten. If the write fails, the caller must spoil
    /// them.
    pub fn discard(&self, items: Range<usize>) {
        let state = &mut *self.lock();
        state.forget(items);
        self.publish(state);
    }

    /// Notes the failure of a call that was to write here. After a fault, the items give `error`
    /// until they are overwritten. Other errors come before any write.
    pub fn fail(&self, error: &Error) {
        if error.kind() == ErrorKind::Fault {
            self.spoil(error);
        }
    }

    /// Makes the items give `error` until they are overwritten.
    pub fn spoil(&self, error: &Error) {
        let state = &mut *self.lock();
        state.forget(self.all());
        state.holders = None;
        state.failure = Some(error.clone());
        self.publish(state);
    }
}

impl State {
    /// The items that are current anywhere.
    fn existing(&self) -> Ranges {
        let mut existing = self.on_host.clone();
        let current = self.replicas.iter().flat_map(|copy| copy.current.iter());
        current.for_each(|range| existing.insert(range));
        existing
    }

    fn forget(&mut self, items: Range<usize>) {
        self.on_host.remove(items.clone());
        for replica in &mut self.replicas {
            replica.current.remove(items.clone());
            if replica.current.is_empty() {
                (replica.copy.ticket, replica.receipt) = (None, None);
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
        // SAFETY: neither is used again.
        unsafe {
            ManuallyDrop::drop(&mut self.state);
            ManuallyDrop::drop(&mut self.lattice);
        }
    }
}
