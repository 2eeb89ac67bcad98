//! Putting items back after a trial run.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Storage;
use crate::Result;

/// A copy of some of a storage's items.
pub struct Saved {
    items: Range<usize>,
    bytes: Vec<MaybeUninit<u8>>,
}

impl Storage {
    /// Copies items that it [has](Self::has).
    pub fn save(&self, items: Range<usize>) -> Result<Saved> {
        self.read_on_host(items.clone())?;
        self.reserve_on_host()?;
        // SAFETY: the host holds these items.
        let bytes = unsafe { self.copy_out(&items) }?;
        Ok(Saved { items, bytes })
    }

    /// # Safety
    /// `saved` came from this storage, which the caller may write.
    pub unsafe fn restore(&self, Saved { items, bytes }: &Saved) {
        // SAFETY: the host had memory for these items when they were saved, and keeps it.
        unsafe { self.copy_in(items, bytes) };
        self.wrote_on_host(items.clone());
    }
}
