//! Sending ranks the items that they lack.
//!
//! Every rank knows who holds what, so each works out all messages by itself, in the same order.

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
}

impl Parcel<'_> {
    fn message(&self, peer: usize) -> Message {
        let size = self.storage.item_size();
        Message {
            peer,
            start: self
                .storage
                .host::<u8>()
                .wrapping_add(self.items.start * size),
            bytes: self.items.len() * size,
        }
    }
}

/// Sends parcels, and calls `meanwhile`.
///
/// # Safety
/// [`pack`] has made the parcels ready. `meanwhile` writes no parcel's items, reads none that
/// arrive, and does not unwind.
unsafe fn deliver(
    turn: &mut Turn<'_>,
    parcels: &[Parcel<'_>],
    meanwhile: impl FnOnce(&mut Turn<'_>, &mut dyn Transfer),
) {
    let rank = turn.link.rank();
    let arriving = || parcels.iter().filter(|parcel| parcel.to == rank);
    let leaving = parcels.iter().filter(|parcel| parcel.from == rank);
    let sends = Vec::from_iter(leaving.map(|parcel| parcel.message(parcel.to)));
    let receives = Vec::from_iter(arriving().map(|parcel| parcel.message(parcel.from)));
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
    arriving().for_each(|parcel| parcel.storage.also_on_host(parcel.items.clone()));
}

/// Makes this rank's parcels ready, and gives an error on all ranks if any cannot.
fn pack(turn: &mut Turn<'_>, parcels: &[Parcel<'_>]) -> Result<()> {
    let rank = turn.link.rank();
    turn.attempt(|| {
        parcels.iter().try_for_each(|parcel| match parcel {
            Parcel {
                storage,
                items,
                from,
                ..
            } if *from == rank => storage.read_on_host(items.clone()),
            Parcel { storage, to, .. } if *to == rank => storage.reserve_on_host(),
            _ => Ok(()),
        })
    });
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
                        });
                    }
                }
            }
            afterwards.push((storage, after));
        }
        if !parcels.is_empty() {
            pack(turn, &parcels)?;
            // SAFETY: the parcels are packed, and the caller answers for `meanwhile`.
            unsafe { deliver(turn, &parcels, meanwhile) };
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
    let parcels = Vec::from_iter(storages.flat_map(|(from, storage)| {
        let others = (0..ranks).filter(move |&to| to != from);
        others.map(move |to| Parcel {
            storage,
            items: storage.all(),
            from,
            to,
        })
    }));
    pack(turn, &parcels)?;
    // SAFETY: the parcels are packed, and nothing happens meanwhile.
    unsafe { deliver(turn, &parcels, |_, _| ()) };
    Ok(())
}
