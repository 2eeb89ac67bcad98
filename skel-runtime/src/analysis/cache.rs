//! Each function is walked once, and its summary kept for the life of the process.

use std::any::TypeId;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::summary::Summary;
use super::walk::walk;
use crate::ir::FunctionRef;

impl Summary {
    /// The summary of `function`. After the first call, a thread usually finds it with no lock.
    #[inline]
    pub fn of(function: FunctionRef) -> &'static Self {
        const RECENT: usize = 64;
        thread_local! {
            static SUMMARIES: [Cell<Option<(usize, &'static Summary)>>; RECENT] =
                const { [const { Cell::new(None) }; RECENT] };
        }
        // Functions with one address have one description, and an address is quicker to compare
        // than a `TypeId`. Code is aligned to 16 bytes.
        let address = function.describe as usize;
        let index = address / 16 % RECENT;
        match SUMMARIES.with(|recent| recent[index].get()) {
            Some((known, summary)) if known == address => summary,
            _ => {
                let summary = summarise(function, &mut Vec::new());
                SUMMARIES.with(|recent| recent[index].set(Some((address, summary))));
                summary
            }
        }
    }
}

/// A function that is among its own `callers` counts as empty, and as never returning.
#[cold]
fn summarise(function: FunctionRef, callers: &mut Vec<TypeId>) -> &'static Summary {
    static ALL: Mutex<BTreeMap<TypeId, &Summary>> = Mutex::new(BTreeMap::new());
    static RECURSIVE: LazyLock<Summary> = LazyLock::new(Summary::default);
    let all = || ALL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all().get(&function.id) {
        return known;
    }
    if callers.contains(&function.id) {
        return &RECURSIVE;
    }
    // Describing a function runs the user's code, so the lock is not held.
    callers.push(function.id);
    let summary = walk(&(function.describe)(), &mut |callee| {
        summarise(callee, callers)
    });
    callers.pop();
    all()
        .entry(function.id)
        .or_insert_with(|| Box::leak(Box::new(summary)))
}
