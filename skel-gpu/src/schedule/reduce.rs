//! A reduction of all items. `begin` gives a partial result for each leaf, and launches of `join`
//! then climb the tree, [`FAN_IN`] neighbours at a time. The tree is that of the CPU code.

use std::ops::Range;

use skel_codegen::{Loading, Template};
use skel_runtime::op::{ACCUMULATORS, LEAF, RUN};

use super::{Buffer, Launch, Mapping, Schedule, Task, map, template};

/// A block joins so many partial results.
const FAN_IN: usize = LEAF / RUN;

/// The partial results of larger items do not fit in shared memory.
const LARGEST_SHARED: usize = 64;

/// The most items whose partial results are in memory at once. Both limits are powers of two, so
/// each batch is a node of the tree. Items that are too large for shared memory leave a partial
/// result for each run, so their batches are limited in bytes.
const BATCH: usize = 1 << 32;
const BYTES_OF_LARGE: usize = 1 << 31;

/// The indices of the scratch buffers, which all batches share. Those of the tree's levels follow.
const LEAVES: usize = 0;
const IN_PLACE_OF_SHARED: usize = 1;
const BATCHES: usize = 2;

const JOIN: usize = 1;

/// A bound on the scratch for so many items of this size.
pub(crate) fn scratch_bytes(items: usize, item_size: usize) -> usize {
    let per_leaf = match item_size {
        ..=LARGEST_SHARED => 4,
        _ => 2 * FAN_IN,
    };
    items.div_ceil(LEAF).saturating_mul(per_leaf * item_size)
}

pub(super) fn schedule(task: &Task<'_>, is_commutative: bool) -> Schedule {
    let (item_size, pack, items) = (task.item_size("input"), map::pack(task), &task.items);
    let in_shared = item_size <= LARGEST_SHARED;
    let template = Template {
        entries: &["begin", "join"],
        loading: Loading::Packs(pack),
        constants: vec![
            ("COMMUTATIVE", is_commutative.into()),
            ("IN_SHARED", in_shared.into()),
            ("LEAF", LEAF),
            ("ACCUMULATORS", ACCUMULATORS),
            ("RUN", RUN),
            ("FAN_IN", FAN_IN),
        ],
        ..template!("reduce.cl")
    };
    let mut tree = Tree {
        schedule: Schedule {
            template,
            numbers: Vec::new(),
            scratch: Vec::new(),
            launches: Vec::new(),
        },
        item_size,
        per_block: match is_commutative {
            true => FAN_IN * pack / ACCUMULATORS * LEAF,
            false => LEAF,
        },
    };
    let batch = match in_shared {
        true => BATCH,
        false => BYTES_OF_LARGE / item_size.next_power_of_two(),
    };
    if items.len() <= batch {
        tree.reduce(items.clone(), Buffer::Result, 0);
        return tree.schedule;
    }
    let count = items.len().div_ceil(batch);
    let batches = tree.scratch(BATCHES, count);
    for (index, start) in items.clone().step_by(batch).enumerate() {
        tree.reduce(start..items.end.min(start + batch), batches, index);
    }
    tree.join(batches, count, Buffer::Result, 0);
    tree.schedule
}

struct Tree {
    schedule: Schedule,
    item_size: usize,
    /// The items that a block of `begin` takes.
    per_block: usize,
}

impl Tree {
    /// A scratch buffer, which holds at least `len` items from now on.
    fn scratch(&mut self, index: usize, len: usize) -> Buffer {
        let all = &mut self.schedule.scratch;
        all.resize(all.len().max(index + 1), 0);
        all[index] = all[index].max(len.saturating_mul(self.item_size));
        Buffer::Scratch(index)
    }

    /// Leaves the node over `items` at `index` of `output`.
    fn reduce(&mut self, items: Range<usize>, output: Buffer, index: usize) {
        let (count, blocks) = (
            items.len().div_ceil(LEAF),
            items.len().div_ceil(self.per_block),
        );
        let leaves = self.scratch(LEAVES, count);
        let partials = match self.item_size {
            ..=LARGEST_SHARED => leaves,
            _ => self.scratch(IN_PLACE_OF_SHARED, blocks * FAN_IN),
        };
        self.schedule.launches.push(Launch {
            // A launch finds its place among the leaves by their numbers in the whole pass.
            buffers: vec![(leaves, items.start / LEAF), (partials, 0)],
            ..Launch::new(items, Mapping::block_per(self.per_block))
        });
        self.join(leaves, count, output, index);
    }

    /// Joins `count` partial results until one is left, at `index` of `output`.
    fn join(&mut self, mut input: Buffer, mut count: usize, output: Buffer, index: usize) {
        for level in BATCHES + 1.. {
            let (left, is_last) = (count.div_ceil(FAN_IN), count <= FAN_IN);
            let (to, start) = match is_last {
                true => (output, index),
                false => (self.scratch(level, left), 0),
            };
            self.schedule.launches.push(Launch {
                entry: JOIN,
                buffers: vec![(to, 0), (input, 0)],
                runs_items: false,
                ..Launch::new(start..start + count, Mapping::block_per(FAN_IN))
            });
            if is_last {
                return;
            }
            (input, count) = (to, left);
        }
    }
}
