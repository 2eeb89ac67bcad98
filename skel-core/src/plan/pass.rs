//! One loop over items.

use std::any::TypeId;
use std::ops::Range;

use super::{Description, LEAF, Operand, Sizes, Visit};
use crate::container::{Extent, Storage};
use crate::{Error, Result, lanes};

/// One loop over items, with no intermediate array.
///
/// Whoever calls its CPU code has made the operands ready on the host, and the
/// ranges of concurrent calls are disjoint. The code unwinds on a fault.
pub struct Pass<'a> {
    /// The items that the pass loops over. Each may stand for much work, such as a row.
    pub extent: Extent,
    /// The fewest items that are worth a call of the CPU code.
    pub grain: usize,
    /// About how often an item calls a kernel.
    pub calls_per_item: usize,
    /// Visits what a range of items uses, in the order in which the description takes it.
    pub operands: &'a dyn Fn(Range<usize>, Visit<'_>),
    pub action: Action<'a>,
    /// `None` only if the plan's [`Shaping`](super::Shaping) has threads on the host, or little room.
    pub device: Option<DeviceCode<'a>>,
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
    /// It has one item, and is not among the operands.
    pub output: &'a Storage,
    pub commutative: bool,
    /// Writes the node of the tree over a range of items to a place, which need not be aligned.
    pub subtree: &'a (dyn Fn(Range<usize>, Mode, *mut u8) + Sync),
    /// Joins the second partial result into the first. Neither need be aligned.
    pub join: &'a (dyn Fn(*mut u8, *const u8) + Sync),
}

#[derive(Clone, Copy)]
pub struct DeviceCode<'a> {
    /// Equal for passes whose descriptions are equal.
    pub key: TypeId,
    pub describe: &'a dyn Fn() -> Description,
    pub threads: Threads<'a>,
    /// If each item takes so many steps, a launch may run a range of them. Its start and its end
    /// are then the entry point's first parameters after `LAUNCH`.
    pub steps: Option<usize>,
}

/// The threads of an [`Action::Each`].
#[derive(Clone, Copy)]
pub enum Threads<'a> {
    /// So many for each item, or for each pack of items if the description has a [`Part::Packs`](super::Part).
    PerItem(usize),
    /// The number of groups for a range of items.
    Groups(&'a dyn Fn(Range<usize>) -> usize),
}

impl<'a> DeviceCode<'a> {
    /// With a thread for each item. `Key` determines the description.
    pub(crate) fn of<Key>(describe: &'a dyn Fn() -> Description) -> Option<Self> {
        Self::on::<Key>(Threads::PerItem(1), describe)
    }

    pub(crate) fn on<Key>(
        threads: Threads<'a>,
        describe: &'a dyn Fn() -> Description,
    ) -> Option<Self> {
        Some(Self {
            key: typeid::of::<Key>(),
            describe,
            threads,
            steps: None,
        })
    }
}

/// Which of its CPU code a pass runs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Scalar code for any CPU.
    Baseline,
    /// Scalar code with the instructions of lane code, notably fused multiply-add.
    Scalar,
    /// Lane code.
    Lanes,
}

impl Mode {
    /// The best that this CPU and this build have, with lanes or without.
    pub fn best(in_lanes: bool) -> Self {
        match (lanes::supported(), in_lanes && lanes::wanted()) {
            (true, true) => Self::Lanes,
            (true, false) => Self::Scalar,
            (false, _) => Self::Baseline,
        }
    }
}

impl Pass<'_> {
    pub fn all(&self) -> Range<usize> {
        0..self.extent.items()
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
            (row.min(self.extent.rows()) * self.extent.cols())
                .next_multiple_of(unit)
                .min(self.extent.items())
        };
        item(rows.start)..item(rows.end)
    }

    /// Visits each range that must be current before `items` run.
    pub(crate) fn needs(&self, items: Range<usize>, mut visit: impl FnMut(&Storage, Range<usize>)) {
        (self.operands)(items, &mut |operand| {
            if let Some((storage, ranges)) = operand.needed_parts() {
                let ranges = ranges.into_iter().filter(|range| !range.is_empty());
                ranges.for_each(|range| visit(storage, range));
            }
        });
    }

    /// Forgets what the pass overwrites without reading it, so that no strip inherits a fault
    /// from items that another is about to replace. Any later error must spoil the outputs.
    pub(crate) fn discard_outputs(&self) {
        (self.operands)(self.all(), &mut |operand| {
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

    /// Makes what `items` need current on the host, and gives what they write memory there.
    /// It is an error if the items or the variables are too large.
    #[inline]
    pub fn make_ready_on_host(&self, items: Range<usize>) -> Result<Sizes> {
        let (mut ready, mut sizes) = (Ok(()), Sizes::new(self.action));
        if let Action::Reduce(reduce) = self.action {
            reduce.output.reserve_on_host()?;
        }
        (self.operands)(items, &mut |operand| {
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
            Action::Each(_) => (self.operands)(items, &mut |operand| {
                if let Some((storage, items)) = operand.written() {
                    visit(storage, items);
                }
            }),
        }
    }

    /// The size of the items that the pass may read, plus that of those that it may write.
    pub(crate) fn bytes(&self) -> usize {
        let mut bytes = 0_usize;
        if self.all().is_empty() {
            return bytes;
        }
        let mut add = |storage: &Storage, items: Range<usize>| {
            bytes = bytes.saturating_add(items.len().saturating_mul(storage.item_size()));
        };
        (self.operands)(self.all(), &mut |operand| {
            if let Some((storage, items)) = operand.needed() {
                add(storage, items);
            }
        });
        self.outputs(self.all(), add);
        bytes
    }

    /// Notes that the pass failed after it may have written some items.
    pub(crate) fn spoil(&self, error: &Error) {
        self.outputs(self.all(), |storage, _| storage.spoil(error));
    }

    /// Notes that the pass failed.
    pub fn fail(&self, error: &Error) {
        self.outputs(self.all(), |storage, _| storage.fail(error));
    }
}
