//! Putting items back after a trial run.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::{Storage, host_is_full};
use crate::Result;

/// A copy of some of a storage's items.
pub struct Saved {
    items: Range<usize>,
    bytes: Vec<MaybeUninit<u8>>,
}

impl Storage {
    /// Copies items that it [has](Self::has).
    pub fn save(&self, items: Range<usize>) -> Result<Saved> {
        let (mut bytes, len) = (Vec::new(), items.len() * self.item_size());
        self.read_on_host(items.clone())?;
        self.reserve_on_host()?;
        bytes
            .try_reserve_exact(len)
            .map_err(|_| host_is_full(len))?;
        // SAFETY: the host holds these items.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(self.bytes_of(&items), len) });
        Ok(Saved { items, bytes })
    }

    /// # Safety
    /// `saved` came from this storage, which the caller may write.
    pub unsafe fn restore(&self, Saved { items, bytes }: &Saved) {
        // SAFETY: the host had memory for these items when they were saved, and keeps it.
        unsafe {
            self.bytes_of(items)
                .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
        self.wrote_on_host(items.clone());
    }

    fn bytes_of(&self, items: &Range<usize>) -> *mut MaybeUninit<u8> {
        self.host::<MaybeUninit<u8>>()
            .wrapping_add(items.start * self.item_size())
    }
}
