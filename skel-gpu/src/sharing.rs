//! Sharing a device's memory with code outside skel. The caller orders that code's work with the queue.

use std::sync::Arc;

use skel_runtime::Result;
use skel_runtime::driver::{Buffer, Ticket};
use skel_runtime::storage::{DeviceCopy, Memory, Storage};

use crate::arguments::own_buffer;
use crate::{Device, DeviceBackend};

/// A buffer with all items of a storage, from its start on. It lasts as long as this does.
pub struct Resident(DeviceCopy);

impl Resident {
    /// Waits only if a launch that wrote the items may have faulted, as other code would not know.
    fn of(storage: &Storage, device: &dyn Memory) -> Result<Self> {
        let copy = storage.read_on_device(device, storage.all())?;
        copy.ticket.as_ref().map_or(Ok(()), Ticket::outcome)?;
        Ok(Self(copy))
    }

    /// `D` is the device that has the items.
    pub fn buffer<D: Device>(&self) -> &D::Buffer {
        own_buffer::<D>(&*self.0.buffer)
    }
}

/// Someone else's buffer, as the memory that a device gives one storage.
pub struct Adopted<'a> {
    device: &'a dyn Memory,
    buffer: Arc<dyn Buffer>,
}

impl Memory for Adopted<'_> {
    fn id(&self) -> usize {
        self.device.id()
    }

    fn name(&self) -> &'static str {
        self.device.name()
    }

    fn allocate(&self, _: usize) -> Result<Arc<dyn Buffer>> {
        Ok(self.buffer.clone())
    }
}

impl Adopted<'_> {
    /// Leaves the items of its storage in the buffer. They are there already, unless a pass has run
    /// elsewhere, or streaming has evicted them.
    pub fn write_back(&self, storage: &Storage) -> Result<()> {
        let held = storage.reserve_on_device(self, storage.all())?;
        if !Arc::ptr_eq(&held.buffer, &self.buffer) {
            storage.evict(self, false)?;
        }
        Resident::of(storage, self).map(drop)
    }
}

impl<D: Device> DeviceBackend<D> {
    pub fn driver(&self) -> &D {
        &self.main.device
    }

    /// Makes all items of a storage current on the device.
    pub fn resident(&self, storage: &Storage) -> Result<Resident> {
        Resident::of(storage, self)
    }

    /// Gives vacant storage the items in `buffer`, which does not count against the budget.
    ///
    /// # Safety
    /// The buffer is this device's, has the storage's size, and is aligned as the device's own are.
    pub unsafe fn adopt(&self, storage: &Storage, buffer: D::Buffer) -> Result<Adopted<'_>> {
        let adopted = Adopted {
            device: self,
            buffer: Arc::new(self.main.pool.adopt(buffer)?),
        };
        storage.reserve_on_device(&adopted, storage.all())?;
        storage.wrote_on_device(&adopted, storage.all(), None, None);
        Ok(adopted)
    }
}
