//! A storage's copies on devices, and the transfers between them and the host.

use std::ops::Range;
use std::sync::Arc;

use super::{Ranges, State, Storage};
use crate::driver::{Buffer, Journal, Receipt, Ticket};
use crate::profile::{Call, Clock, EventKind, Span};
use crate::{ErrorKind, Result};

pub(super) struct Replica {
    device: usize,
    pub(super) backend: &'static str,
    pub(super) current: Ranges,
    pub(super) copy: DeviceCopy,
    /// The receipt for the commands that wrote the replica, if the device keeps a journal.
    pub(super) receipt: Option<Receipt>,
}

/// Items in a device's memory.
#[derive(Clone)]
pub struct DeviceCopy {
    pub buffer: Arc<dyn Buffer>,
    /// The items that the buffer has memory for.
    pub held: Range<usize>,
    /// The launch that wrote them, if it may have faulted.
    pub ticket: Option<Ticket>,
}

/// A device, as storage sees it.
pub trait Memory {
    fn id(&self) -> usize;
    /// The name of its backend.
    fn name(&self) -> &'static str;
    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>>;
}

/// Runs a copy, as an event of any profile.
pub(super) fn transfer(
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

impl State {
    /// The index of the replica on the device with this id.
    fn replica_on(&self, device: usize) -> Option<usize> {
        self.replicas.iter().position(|copy| copy.device == device)
    }
}

impl Storage {
    /// How many of `items` are stale on the host, and how many on each device. Items that are
    /// current nowhere, as they have yet to be written, do not count.
    pub fn count_stale(
        &self,
        items: Range<usize>,
        devices: &[usize],
        on_devices: &mut [usize],
    ) -> usize {
        let state = &*self.lock();
        let existing = match state.on_host.covers(&items) {
            true => items.len(),
            false => state.existing().count(&items),
        };
        for (&device, stale) in devices.iter().zip(on_devices) {
            let replica = state.replica_on(device).map(|index| &state.replicas[index]);
            *stale = existing - replica.map_or(0, |copy| copy.current.count(&items));
        }
        existing - state.on_host.count(&items)
    }

    /// Downloads those of `items` that are stale on the host. The storage gets host memory even if
    /// `items` is empty.
    #[track_caller]
    pub(super) fn fetch(&self, items: Range<usize>) -> Result<()> {
        let _call = Call::read();
        self.gather()?;
        let state = &mut *self.lock();
        self.download(state, Ranges::of(items))?;
        self.allocate_host(state)
    }

    fn download(&self, state: &mut State, items: Ranges) -> Result<()> {
        let mut stale = items.without(&state.on_host);
        for index in 0..state.replicas.len() {
            for range in stale.and(&state.replicas[index].current).iter() {
                let copied = state.replicas[index].fault().and_then(|()| {
                    self.allocate_host(state)?;
                    // SAFETY: both sides hold the range, and nobody reads it on the host while it
                    // is stale.
                    unsafe { self.copy_to_host(&state.replicas[index], &range) }
                });
                if state.replicas[index].is_lost() {
                    state.forget_lost();
                    break;
                }
                copied?;
                stale.remove(range.clone());
                state.on_host.insert(range);
            }
        }
        self.publish(state);
        if stale.is_empty() {
            return Ok(());
        }
        (state.replicas.iter().flat_map(|copy| &copy.receipt)).try_for_each(Receipt::check)?;
        Err(state
            .failure
            .clone()
            .expect("items are written before they are read"))
    }

    /// The index of the replica on `device`, which is made or grown to hold `items`.
    fn replica(
        &self,
        state: &mut State,
        device: &dyn Memory,
        items: Range<usize>,
    ) -> Result<usize> {
        let mut held = items;
        state.forget_lost();
        if let Some(index) = state.replica_on(device.id()) {
            let Replica { copy, current, .. } = &state.replicas[index];
            if held.is_empty() || (copy.held.start <= held.start && held.end <= copy.held.end) {
                return Ok(index);
            }
            held = hull(held, &copy.held);
            match self.download(state, current.clone()) {
                // Reading those items still gives the fault, but overwriting them must not.
                Err(error) if error.kind() == ErrorKind::Fault => state.failure = Some(error),
                outcome => outcome?,
            }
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
            receipt: None,
        });
        Ok(state.replicas.len() - 1)
    }

    /// Makes sure that `device` has memory for `items`.
    pub fn reserve_on_device(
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

    /// The bytes that `device` would have to allocate to hold `items`.
    pub fn bytes_to_reserve(&self, device: &dyn Memory, items: Range<usize>) -> usize {
        let state = self.lock();
        let replica = state.replica_on(device.id());
        let held = replica.map(|index| state.replicas[index].copy.held.clone());
        let wanted = held.iter().fold(items, hull);
        if Some(&wanted) == held.as_ref() {
            0
        } else {
            wanted.len().saturating_mul(self.ty.size())
        }
    }

    /// Frees the memory on `device`, after bringing what only it has to the host. If that
    /// fails and the memory `must_go`, those items give the error from now on.
    pub fn evict(&self, device: &dyn Memory, must_go: bool) -> Result<()> {
        let state = &mut *self.lock();
        let Some(index) = state.replica_on(device.id()) else {
            return Ok(());
        };
        let outcome = self.download(state, state.replicas[index].current.clone());
        if outcome.is_ok() || must_go {
            state.replicas.remove(index);
            state.failure = outcome.clone().err().or(state.failure.take());
        }
        outcome
    }

    /// Takes the first items of `longer` as its own, in the same memory. That storage has just been
    /// written on one device, and is not written again.
    pub fn share_start(&self, longer: &Self) {
        let (from, state) = (longer.lock(), &mut *self.lock());
        state.wrote(self.all());
        state.replicas = Vec::from_iter(from.replicas.iter().map(|replica| Replica {
            current: Ranges::of(self.all()),
            copy: replica.copy.clone(),
            receipt: replica.receipt.clone(),
            ..*replica
        }));
        self.publish(state);
    }

    pub fn is_on_device(&self, device: &dyn Memory, items: &Range<usize>) -> bool {
        let state = self.lock();
        let replica = state.replica_on(device.id());
        replica.is_some_and(|index| state.replicas[index].current.covers(items))
    }

    /// Marks `items` as current on `device` again, as the write elsewhere gave equal values.
    pub fn also_on_device(&self, device: &dyn Memory, items: Range<usize>) {
        let state = &mut *self.lock();
        let replica = state
            .replica_on(device.id())
            .map(|index| &mut state.replicas[index]);
        // A replica with no current items has dropped its ticket too.
        if let Some(replica) = replica.filter(|replica| !replica.current.is_empty()) {
            replica.current.insert(items);
        }
    }

    /// Makes `items` current on `device`.
    pub fn read_on_device(&self, device: &dyn Memory, items: Range<usize>) -> Result<DeviceCopy> {
        self.read_parts_on_device(device, items.clone(), [items, 0..0])
    }

    /// Gives `device` one buffer for `items`, in which these parts are current.
    pub fn read_parts_on_device(
        &self,
        device: &dyn Memory,
        items: Range<usize>,
        [first, second]: [Range<usize>; 2],
    ) -> Result<DeviceCopy> {
        self.gather()?;
        let state = &mut *self.lock();
        let index = self.replica(state, device, items)?;
        let opened = (state.replicas[index].copy.buffer.journal()).map(Journal::open);
        state.forget_lost();
        let mut wanted = Ranges::of(first);
        wanted.insert(second);
        let stale = wanted.without(&state.replicas[index].current);
        self.download(state, stale.clone())?;
        let (replica, size) = (&mut state.replicas[index], self.ty.size());
        let copy = &replica.copy;
        for range in stale.iter() {
            let (offset, bytes) = ((range.start - copy.held.start) * size, range.len() * size);
            // SAFETY: both sides hold the range, and it is current on the host.
            transfer(EventKind::Upload, device.name(), bytes, || unsafe {
                if self.has_gaps() {
                    let filled = self.copy_out(&range)?;
                    return copy.buffer.upload(offset, filled.as_ptr().cast(), bytes);
                }
                copy.buffer
                    .upload(offset, self.host::<u8>().add(range.start * size), bytes)
            })?;
            replica.current.insert(range);
            replica.receipt = opened.clone().map(Receipt::close);
        }
        Ok(copy.clone())
    }

    /// Notes that a launch writes `items`, which were reserved on `device`.
    pub fn wrote_on_device(
        &self,
        device: &dyn Memory,
        items: Range<usize>,
        ticket: Option<Ticket>,
        receipt: Option<Receipt>,
    ) {
        let state = &mut *self.lock();
        state.wrote(items.clone());
        if let Some(index) = state.replica_on(device.id()) {
            let replica = &mut state.replicas[index];
            replica.current.insert(items);
            (replica.copy.ticket, replica.receipt) = (ticket, receipt);
        }
        self.publish(state);
    }
}

/// The shortest range that holds both. An empty one lies nowhere.
fn hull(items: Range<usize>, held: &Range<usize>) -> Range<usize> {
    match (items.is_empty(), held.is_empty()) {
        (true, _) => held.clone(),
        (_, true) => items,
        _ => held.start.min(items.start)..held.end.max(items.end),
    }
}
