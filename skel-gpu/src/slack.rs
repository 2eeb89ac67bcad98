//! How much of a container a device buffer holds. Growing a buffer copies it through the host.

use std::ops::Range;

use skel_runtime::op::{Op, Operand};
use skel_runtime::storage::Storage;

/// A strip's buffers also hold `1 / SPARE` of its length on each side, for later passes' halos.
const SPARE: usize = 8;

/// A strip's buffers start at a multiple of this, so that its packs are aligned.
const LONGEST_PACK: usize = 16;

pub(crate) enum Slack {
    None,
    /// A whole pass gives a container one buffer for all its items, even if it uses a view of
    /// them, so that later views need no new one.
    All,
    /// What the strip reads of containers that have as many items as the pass, and that number.
    Strip(Range<usize>, usize),
}

fn hull(a: Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl Slack {
    pub(crate) fn of(op: &Op<'_>, items: &Range<usize>) -> Self {
        let (mut read, len) = (items.clone(), op.all().len());
        if items.len() == len {
            return Self::All;
        }
        op.visit(items.clone(), &mut |operand| {
            if let Operand::Reads(storage, footprint) = operand
                && storage.all().len() == len
                && footprint.halo.is_some()
            {
                read = hull(footprint.items, &read);
            }
        });
        Self::Strip(read, len)
    }

    /// The items that a new buffer holds, when a pass uses `items` of a storage.
    pub(crate) fn around(&self, storage: &Storage, items: Range<usize>) -> Range<usize> {
        let (spare, all) = (items.len() / SPARE, storage.all());
        let wider = items.start.saturating_sub(spare)..all.end.min(items.end + spare);
        let aligned = |items: Range<usize>| items.start / LONGEST_PACK * LONGEST_PACK..items.end;
        match self {
            Self::None => items,
            Self::All => all,
            Self::Strip(read, len) if *len == all.end => aligned(hull(wider, read)),
            Self::Strip(..) => aligned(wider),
        }
    }
}
