//! Sending ranks the items that they lack.
//!
//! Every rank knows who holds what, so each works out all messages by itself, in the same order.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_runtime::Result;
use skel_runtime::profile::{Clock, EventKind, Span};
use skel_runtime::storage::{Ranges, Storage};

use super::link::{Message, Transfer};
use super::turn::{Occasion, Turn};

/// A set of items for each rank, for each of some storages.
pub(super) struct Claims {
    ranks: usize,
    pub(super) storages: Vec<(*const Storage, Vec<Ranges>)>,
}

impl Claims {
    pub(super) fn new(ranks: usize) -> Self {
        Self {
            ranks,
            storages: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, rank: usize, storage: &Storage, items: Range<usize>) {
        let known = self
            .storages
            .iter()
            .position(|known| std::ptr::eq(known.0, storage));
        let index = known.unwrap_or_else(|| {
            self.storages
                .push((storage, vec![Ranges::default(); self.ranks]));
            self.storages.len() - 1
        });
        self.storages[index].1[rank].insert(items);
    }
}

/// What each rank needs of the storages that are spread over the ranks.
pub(super) struct Traffic(Claims);

struct Parcel<'a> {
    storage: &'a Storage,
    items: Range<usize>,
    from: usize,
    to: usize,
    /// The message's own memory, if the storage has gaps.
    buffer: Option<Vec<MaybeUninit<u8>>>,
}

impl Parcel<'_> {
    /// Gives the items memory on the host, where they are current if `rank` sends them.
    fn pack(&mut self, rank: usize) -> Result<()> {
        let (storage, items) = (self.storage, &self.items);
        if self.from == rank {
            storage.read_on_host(items.clone())?;
            // SAFETY: the items are now current on the host.
            let copy = (storage.has_gaps()).then(|| unsafe { storage.copy_out(items) });
            self.buffer = copy.transpose()?;
        } else if self.to == rank {
            storage.reserve_on_host()?;
            self.buffer = (storage.has_gaps().then(|| storage.blank(items))).transpose()?;
        }
        Ok(())
    }

    fn message(&mut self, peer: usize) -> Message {
        let size = self.storage.item_size();
        let start = match &mut self.buffer {
            Some(buffer) => buffer.as_mut_ptr().cast(),
            None => (self.storage.host::<u8>()).wrapping_add(self.items.start * size),
        };
        let bytes = self.items.len() * size;
        Message { peer, start, bytes }
    }
}

/// Sends parcels, and calls `meanwhile`.
///
/// # Safety
/// [`pack`] has made the parcels ready. `meanwhile` writes no parcel's items, reads none that
/// arrive, and does not unwind.
unsafe fn deliver(
    turn: &mut Turn<'_>,
    parcels: &mut [Parcel<'_>],
    meanwhile: impl FnOnce(&mut Turn<'_>, &mut dyn Transfer),
) {
    let rank = turn.link.rank();
    let leaving = parcels.iter_mut().filter(|parcel| parcel.from == rank);
    let sends = Vec::from_iter(leaving.map(|parcel| parcel.message(parcel.to)));
    let arriving = parcels.iter_mut().filter(|parcel| parcel.to == rank);
    let receives = Vec::from_iter(arriving.map(|parcel| parcel.message(parcel.from)));
    // SAFETY: `pack` gave the items memory on the host, nobody reads those that are stale, and the
    // rest is the caller's promise.
    let mut transfer = unsafe { turn.link.start(&sends, &receives) };
    meanwhile(turn, &mut *transfer);
    let span = Span::begin(Clock::Host);
    transfer.wait();
    if let Some(span) = span {
        span.record(EventKind::Exchange, None, &|| {
            sends.iter().map(|send| send.bytes).sum()
        });
    }
    for parcel in parcels.iter().filter(|parcel| parcel.to == rank) {
        if let Some(buffer) = &parcel.buffer {
            // SAFETY: these are another rank's items, and nobody reads the stale ones here.
            unsafe { parcel.storage.copy_in(&parcel.items, buffer) };
        }
        parcel.storage.also_on_host(parcel.items.clone());
    }
}

/// Makes this rank's parcels ready, and gives an error on all ranks if any cannot.
fn pack(turn: &mut Turn<'_>, parcels: &mut [Parcel<'_>]) -> Result<()> {
    let rank = turn.link.rank();
    turn.attempt(|| parcels.iter_mut().try_for_each(|parcel| parcel.pack(rank)));
    let items = parcels.iter().map(|parcel| parcel.items.len()).sum();
    turn.agree(Occasion::Exchange(items), 0).0
}

impl Traffic {
    pub(super) fn new(ranks: usize) -> Self {
        Self(Claims::new(ranks))
    }

    pub(super) fn need(&mut self, rank: usize, storage: &Storage, items: Range<usize>) {
        if storage.is_spread() {
            self.0.add(rank, storage, items);
        }
    }

    /// Meets all needs. If that takes any messages, it calls `meanwhile` while they travel.
    ///
    /// # Safety
    /// The storages are alive. Those of a live pass are: only a captured slice's storage ends with
    /// its visit, and no pass writes that, so it is never spread. `meanwhile` writes none of the
    /// storages, reads only what this rank holds, and does not unwind.
    pub(super) unsafe fn exchange(
        self,
        turn: &mut Turn<'_>,
        meanwhile: impl FnOnce(&mut Turn<'_>, &mut dyn Transfer),
    ) -> Result<()> {
        let (ranks, mut parcels, mut afterwards) = (self.0.ranks, Vec::new(), Vec::new());
        for (storage, needs) in self.0.storages {
            // SAFETY: by the caller's promise.
            let storage = unsafe { &*storage };
            let before = storage.holders(ranks);
            let mut after = before.clone();
            for (to, need) in needs.into_iter().enumerate() {
                let mut missing = need.without(&before[to]);
                for from in (1..ranks).map(|distance| (to + distance) % ranks) {
                    for items in missing.and(&before[from]).iter() {
                        missing.remove(items.clone());
                        after[to].insert(items.clone());
                        parcels.push(Parcel {
                            storage,
                            items,
                            from,
                            to,
                            buffer: None,
                        });
                    }
                }
            }
            afterwards.push((storage, after));
        }
        if !parcels.is_empty() {
            pack(turn, &mut parcels)?;
            // SAFETY: the parcels are packed, and the caller answers for `meanwhile`.
            unsafe { deliver(turn, &mut parcels, meanwhile) };
            for (storage, holders) in afterwards {
                storage.set_holders(holders, turn.link.rank());
            }
        }
        Ok(())
    }
}

/// Gives all ranks the items of storages that each rank has computed.
pub(super) fn share_all<'a>(
    turn: &mut Turn<'_>,
    storages: impl Iterator<Item = (usize, &'a Storage)>,
) -> Result<()> {
    let ranks = turn.link.ranks();
    let mut parcels = Vec::from_iter(storages.flat_map(|(from, storage)| {
        let others = (0..ranks).filter(move |&to| to != from);
        others.map(move |to| Parcel {
            storage,
            items: storage.all(),
            from,
            to,
            buffer: None,
        })
    }));
    pack(turn, &mut parcels)?;
    // SAFETY: the parcels are packed, and nothing happens meanwhile.
    unsafe { deliver(turn, &mut parcels, |_, _| ()) };
    Ok(())
}
