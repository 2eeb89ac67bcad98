//! A storage whose items lie on several ranks.

use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Ranges, State, Storage};
use crate::Result;
use crate::scoped::Scoped;

/// Gives every rank all items of a storage.
type Gather = fn(&Storage) -> Result<()>;

static GATHER: OnceLock<Gather> = OnceLock::new();

thread_local! {
    static IS_WITHIN_RANK: Cell<bool> = const { Cell::new(false) };
}

/// While it lives, this thread reads and writes just this rank's items. At other times all ranks
/// do the same, so a read gathers the storage and a write leaves equal items on all.
pub struct WithinRank {
    _flag: Scoped<bool>,
}

impl WithinRank {
    pub fn enter() -> Self {
        let _flag = Scoped::set(&IS_WITHIN_RANK, true);
        Self { _flag }
    }
}

impl Storage {
    pub fn is_spread(&self) -> bool {
        self.lock().holders.is_some()
    }

    /// The items that each rank holds.
    pub fn holders(&self, ranks: usize) -> Vec<Ranges> {
        let state = self.lock();
        (state.holders.clone()).unwrap_or_else(|| vec![state.existing(); ranks])
    }

    /// Whether `rank` needs none of `items` from another.
    pub fn is_held_by(&self, rank: usize, items: &Range<usize>) -> bool {
        let state = self.lock();
        (state.holders.as_ref()).is_none_or(|holders| holders[rank].covers(items))
    }

    /// Notes which items each rank holds, and forgets those that this `rank` does not hold.
    pub fn set_holders(&self, holders: Vec<Ranges>, rank: usize) {
        let state = &mut *self.lock();
        let others = Ranges::of(self.all()).without(&holders[rank]);
        others.iter().for_each(|items| state.forget(items));
        state.holders = Some(holders).filter(|holders| are_unequal(holders));
        self.publish(state);
    }

    /// Says how this process gathers storages. Call it before any storage is spread.
    pub fn gather_with(gather: Gather) {
        _ = GATHER.set(gather);
    }

    /// Gives every rank all items, unless this thread is working within its rank.
    pub(super) fn gather(&self) -> Result<()> {
        match GATHER
            .get()
            .filter(|_| !IS_WITHIN_RANK.get() && self.is_spread())
        {
            Some(gather) => gather(self),
            None => Ok(()),
        }
    }
}

fn are_unequal(holders: &[Ranges]) -> bool {
    holders.iter().any(|held| *held != holders[0])
}

impl State {
    /// Notes a write, which is on all ranks unless this thread is working within its rank.
    pub(super) fn wrote(&mut self, items: Range<usize>) {
        self.forget(items.clone());
        if let Some(holders) = self.holders.as_mut().filter(|_| !IS_WITHIN_RANK.get()) {
            holders
                .iter_mut()
                .for_each(|held| held.insert(items.clone()));
            self.holders.take_if(|holders| !are_unequal(holders));
        }
    }
}
