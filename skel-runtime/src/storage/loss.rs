//! Keeping the garbage that a failed device command leaves from reaching the host.

use std::ops::Range;

use super::replicas::{Replica, transfer};
use super::{Ranges, State, Storage};
use crate::Result;
use crate::driver::{Receipt, Ticket};
use crate::profile::EventKind;

/// Up to this many bytes, copying them twice is quicker than asking the device twice.
const LARGEST_BUFFERED: usize = 64 << 10;

impl State {
    /// Empties the replicas whose writes are known to have failed. Items that are current
    /// elsewhere can be uploaded again, and the others give the error until they are overwritten.
    pub(super) fn forget_lost(&mut self) {
        for replica in &mut self.replicas {
            if let Some(error) = replica.receipt.as_ref().and_then(Receipt::failure)
                && !replica.current.is_empty()
            {
                self.failure = Some(error.clone());
                (replica.current, replica.copy.ticket) = (Ranges::default(), None);
            }
        }
    }
}

impl Replica {
    /// Waits for the commands that wrote the replica, and says whether any has failed.
    pub(super) fn is_lost(&self) -> bool {
        (self.receipt.as_ref()).is_some_and(|receipt| receipt.settle().failure().is_some())
    }

    /// Waits for the launch that wrote the replica, if that launch may have faulted.
    pub(super) fn fault(&self) -> Result<()> {
        self.copy.ticket.as_ref().map_or(Ok(()), Ticket::outcome)
    }
}

impl Storage {
    /// Copies `items` to the host, where they mean nothing if the replica proves to be lost.
    /// The program's own memory then keeps its old items, as arbitrary bytes may not be valid
    /// items.
    ///
    /// # Safety
    /// The replica and the host have memory for the items, and nobody uses them on the host
    /// meanwhile.
    pub(super) unsafe fn copy_to_host(&self, from: &Replica, items: &Range<usize>) -> Result<()> {
        let size = self.ty.size();
        let (offset, bytes) = (
            (items.start - from.copy.held.start) * size,
            items.len() * size,
        );
        let host = self.host::<u8>().wrapping_add(items.start * size);
        let download = |to: *mut u8| {
            // SAFETY: the replica holds the items, and each target below is large enough for them.
            transfer(EventKind::Download, from.backend, bytes, || unsafe {
                from.copy.buffer.download(offset, to, bytes)
            })
        };
        let must_be_sure = self.is_borrowed && from.receipt.is_some();
        if self.has_gaps() || (must_be_sure && bytes <= LARGEST_BUFFERED) {
            let mut buffered = self.blank(items)?;
            download(buffered.as_mut_ptr().cast())?;
            if !from.is_lost() {
                // SAFETY: the caller promises that the host has memory for the items, not in use.
                unsafe { self.copy_in(items, &buffered) };
            }
        } else if !(must_be_sure && from.is_lost()) {
            download(host)?;
        }
        Ok(())
    }
}
