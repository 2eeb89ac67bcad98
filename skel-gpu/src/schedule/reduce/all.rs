//! A reduction of all items. `begin` gives a partial result for a few leaves, and launches of `join`
//! then climb the tree, many neighbours at a time.

use std::ops::Range;

use skel_codegen::Template;
use skel_runtime::op::{ACCUMULATORS, LEAF, RUN};

use crate::schedule::task::THREADS;
use crate::schedule::{Buffer, Launch, Mapping, Schedule, Task, template};

const _: () = assert!(THREADS == LEAF / RUN);

/// A thread of `join` has up to so many partial results, and one of `begin` so many loads under way.
const MOST_IN_THREAD: usize = 8;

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
        _ => 2 * THREADS,
    };
    items.div_ceil(LEAF).saturating_mul(per_leaf * item_size)
}

pub(crate) fn schedule(task: &Task<'_>, is_commutative: bool) -> Schedule {
    let (item_size, items, len) = (task.item_size("input"), &task.items, task.op.extent.items());
    let (in_shared, is_large) = (item_size <= LARGEST_SHARED, task.is_large(len));
    let pack = if is_large {
        task.pack(RUN, &[])
            .min(1 << (32 / item_size).max(1).ilog2())
    } else {
        1
    };
    let in_thread = if is_large && item_size <= 16 {
        task.unrolled(MOST_IN_THREAD)
    } else {
        1
    };
    let in_flight = if is_large {
        task.unrolled(MOST_IN_THREAD * pack) / pack
    } else {
        1
    };
    let template = Template {
        entries: &["begin", "join"],
        ..match is_commutative {
            true => template!(
                "../join.cl",
                "../warp.cl",
                "tree.cl",
                "reduce_commutative.cl"
            ),
            false => template!("../join.cl", "../warp.cl", "tree.cl", "reduce_ordered.cl"),
        }
    };
    let schedule = Schedule::new(task, template, len).in_packs(pack);
    let mut tree = Tree {
        schedule: (schedule.in_blocks(task, THREADS).with_barriers(true)).with_constants(&[
            ("IN_SHARED", in_shared.into()),
            ("LEAF", LEAF),
            ("ACCUMULATORS", ACCUMULATORS),
            ("RUN", RUN),
            ("IN_THREAD", in_thread),
            ("IN_FLIGHT", in_flight),
        ]),
        item_size,
        per_block: match is_commutative {
            true => THREADS * pack / ACCUMULATORS * LEAF,
            false => LEAF,
        },
        fan_in: THREADS * in_thread,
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
    /// The partial results that a block of `join` takes.
    fan_in: usize,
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
        let (blocks, first) = (
            items.len().div_ceil(self.per_block),
            items.start / self.per_block,
        );
        let is_done = blocks == 1 && index == 0 && matches!(output, Buffer::Result);
        let results = if is_done {
            output
        } else {
            self.scratch(LEAVES, blocks)
        };
        let partials = match self.item_size {
            ..=LARGEST_SHARED => results,
            _ => self.scratch(IN_PLACE_OF_SHARED, blocks * THREADS),
        };
        self.schedule.launches.push(Launch {
            // A launch finds the place of its blocks' results by their numbers in the whole pass.
            buffers: vec![(results, first), (partials, 0)],
            ..Launch::new(items, Mapping::block_per(self.per_block))
        });
        if !is_done {
            self.join(results, blocks, output, index);
        }
    }

    /// Joins `count` partial results until one is left, at `index` of `output`.
    fn join(&mut self, mut input: Buffer, mut count: usize, output: Buffer, index: usize) {
        for level in BATCHES + 1.. {
            let (left, is_last) = (count.div_ceil(self.fan_in), count <= self.fan_in);
            let (to, start) = match is_last {
                true => (output, index),
                false => (self.scratch(level, left), 0),
            };
            self.schedule.launches.push(Launch {
                entry: JOIN,
                buffers: vec![(to, 0), (input, 0)],
                runs_items: false,
                ..Launch::new(start..start + count, Mapping::block_per(self.fan_in))
            });
            if is_last {
                return;
            }
            (input, count) = (to, left);
        }
    }
}
