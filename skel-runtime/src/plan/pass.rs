//! One loop over items.

use std::ops::Range;

use super::sizes::{Mode, Sizes};
use crate::op::{LEAF, Op, Operand};
use crate::storage::Storage;
use crate::{Error, Result};

/// One loop over items, with no intermediate array.
///
/// Whoever calls its CPU code has made the operands ready on the host, and the
/// ranges of concurrent calls are disjoint. The code unwinds on a fault.
pub struct Pass<'a> {
    pub op: Op<'a>,
    /// The fewest items that are worth a call of the CPU code.
    pub grain: usize,
    /// About how often an item calls a kernel.
    pub calls_per_item: usize,
    pub action: Action<'a>,
}

/// What a pass does with its items, and its CPU code.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// Each item writes to the operands.
    Each(&'a (dyn Fn(Range<usize>, Mode) + Sync)),
    Reduce(Reduce<'a>),
}

/// The items join into one.
#[derive(Clone, Copy)]
pub struct Reduce<'a> {
    /// The result. It has one item, and is not among the operands.
    pub output: &'a Storage,
    /// Writes the node of the tree over a range of items to a place, which need not be aligned.
    pub subtree: &'a (dyn Fn(Range<usize>, Mode, *mut u8) + Sync),
    /// Joins the second partial result into the first. Neither need be aligned.
    pub join: &'a (dyn Fn(*mut u8, *const u8) + Sync),
}

impl Pass<'_> {
    #[inline]
    pub fn all(&self) -> Range<usize> {
        self.op.all()
    }

    /// The items that belong to a strip of rows. A reduction's leaf belongs to
    /// the strip that holds its first item, and a strip gives a node of the tree
    /// if its leaves are those of one.
    pub fn items(&self, rows: Range<usize>) -> Range<usize> {
        let unit = match self.action {
            Action::Reduce(_) => LEAF,
            Action::Each(_) => 1,
        };
        let item = |row: usize| {
            (row.min(self.op.extent.rows()) * self.op.extent.cols())
                .next_multiple_of(unit)
                .min(self.op.extent.items())
        };
        item(rows.start)..item(rows.end)
    }

    /// Visits each range that must be current before `items` run.
    pub fn needs(&self, items: Range<usize>, mut visit: impl FnMut(&Storage, Range<usize>)) {
        self.op.visit(items, &mut |operand| {
            if let Some((storage, ranges)) = operand.needed_parts() {
                let ranges = ranges.into_iter().filter(|range| !range.is_empty());
                ranges.for_each(|range| visit(storage, range));
            }
        });
    }

    /// Forgets what the pass overwrites without reading it, so that no strip inherits a fault from
    /// items that another strip is about to replace. Any later error must spoil the outputs.
    pub fn discard_outputs(&self) {
        self.op.visit(self.all(), &mut |operand| {
            if let Operand::Writes(storage, items) = operand {
                let mut is_read = false;
                self.needs(self.all(), |input, _| {
                    is_read |= std::ptr::eq(input, storage)
                });
                if !is_read {
                    storage.discard(items);
                }
            }
        });
    }

    /// The sizes before any operand is added.
    #[inline]
    fn no_sizes(&self) -> Sizes {
        Sizes::of_item(match self.action {
            Action::Reduce(reduce) => reduce.output.item_size(),
            Action::Each(_) => 0,
        })
    }

    /// It is an error if the items or the variables are too large for any backend.
    pub fn sizes(&self) -> Result<Sizes> {
        let mut sizes = self.no_sizes();
        self.op
            .visit(self.all(), &mut |operand| sizes.add(&operand));
        sizes.check()
    }

    /// Makes what `items` need current on the host, and reserves host memory for what they write.
    /// It is an error if the items or the variables are too large.
    #[inline]
    pub fn make_ready_on_host(&self, items: Range<usize>) -> Result<Sizes> {
        let (mut ready, mut sizes) = (Ok(()), self.no_sizes());
        if let Action::Reduce(reduce) = self.action {
            reduce.output.reserve_on_host()?;
        }
        self.op.visit(items, &mut |operand| {
            sizes.add(&operand);
            if let (Some(storage), Ok(())) = (operand.storage(), &ready) {
                ready = match operand.needed_parts() {
                    Some((_, [first, second])) => storage
                        .read_on_host(first)
                        .and_then(|()| storage.read_on_host(second)),
                    None => storage.reserve_on_host(),
                };
            }
        });
        ready.and_then(|()| sizes.check())
    }

    /// Visits each range that `items` write.
    pub fn outputs(&self, items: Range<usize>, mut visit: impl FnMut(&Storage, Range<usize>)) {
        match self.action {
            Action::Reduce(reduce) => visit(reduce.output, reduce.output.all()),
            Action::Each(_) => self.op.visit(items, &mut |operand| {
                if let Some((storage, items)) = operand.written() {
                    visit(storage, items);
                }
            }),
        }
    }

    /// The size of the items that the pass may read, plus that of those that it may write.
    pub fn bytes(&self) -> usize {
        let mut bytes = 0_usize;
        if self.all().is_empty() {
            return bytes;
        }
        let mut add = |storage: &Storage, items: Range<usize>| {
            bytes = bytes.saturating_add(items.len().saturating_mul(storage.item_size()));
        };
        self.op.visit(self.all(), &mut |operand| {
            if let Some((storage, items)) = operand.needed() {
                add(storage, items);
            }
        });
        self.outputs(self.all(), add);
        bytes
    }

    /// Notes that the pass failed after it may have written some items.
    pub fn spoil(&self, error: &Error) {
        self.outputs(self.all(), |storage, _| storage.spoil(error));
    }

    /// Notes that the pass failed.
    pub fn fail(&self, error: &Error) {
        self.outputs(self.all(), |storage, _| storage.fail(error));
    }
}
