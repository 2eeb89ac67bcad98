//! A map. Each thread computes a few packs of neighbouring items, so that its accesses are wide
//! and several are under way at once. Stencils and transposes go by [`tiles`].

use skel_codegen::{Loading, is_one_access};
use skel_runtime::op::Store;

use super::task::{SHARED, THREADS};
use super::{Mapping, Schedule, Task, template, tiles};

/// The most items of a thread, and the most packs.
const MOST_ITEMS: usize = 16;
const MOST_PACKS: usize = 4;

/// Larger items do not go through shared memory.
const LARGEST_STAGED: usize = 64;

/// So many launches repay building a graph, if they have so few items that the device would wait
/// for the host to queue each.
const FEWEST_REPLAYED: usize = 128;
const MOST_ITEMS_REPLAYED: usize = 1 << 22;

/// With more operands, a table might have no buffer of its own that a replay could swap.
const MOST_OPERANDS_REPLAYED: usize = 64;

pub(super) fn schedule(task: &Task<'_>, depth: usize) -> Schedule {
    let len = task.op.extent.items();
    match tiles::Layout::of(task, depth) {
        Some(layout) if layout.is_needed() || task.is_large(len) => layout.schedule(task),
        _ if task.is_large(len) && task.unrolled(2) > 1 => in_packs(task),
        _ => Schedule::new(task, template!("map_items.cl"), len)
            .launching(task, Mapping::THREAD_PER_ITEM),
    }
}

/// Whether a map that is run `depth * launches` times has a schedule that pays.
pub(super) fn accepts(task: &Task<'_>, depth: usize, launches: usize) -> bool {
    let (len, code) = (task.op.extent.items(), task.analysis.code);
    let replays = launches >= FEWEST_REPLAYED
        && len <= MOST_ITEMS_REPLAYED
        && task.graph().operands.len() <= MOST_OPERANDS_REPLAYED
        && !(task.target.has_watchdog && code.has_loops);
    let needs_tiles = depth > 1 || tiles::is_fused(task.graph());
    let has_tiles = || task.is_large(len) && tiles::Layout::of(task, depth).is_some();
    (launches == 1 || replays) && (!needs_tiles || has_tiles())
}

fn in_packs(task: &Task<'_>) -> Schedule {
    let (graph, output) = (task.graph(), task.output().expect("a map has an output"));
    let stored = graph
        .leaves(output)
        .into_iter()
        .filter_map(|store| match *store {
            Store::Items(items) | Store::View { items, .. } => {
                Some(graph.operands[items].ty.size())
            }
            Store::Fields(_) => None,
        });
    let sizes = Vec::from_iter(task.loaded_sizes().chain(stored));
    // Items of odd sizes are staged, and a pack of them is then whole words.
    let (odd, plain): (Vec<usize>, Vec<_>) =
        sizes.iter().partition(|&&size| !is_one_access(1, size));
    let whole_words = odd
        .iter()
        .map(|size| 4 >> size.trailing_zeros().min(2))
        .max();
    let pack = match whole_words {
        Some(len) => task.longest_pack(len),
        None => task.pack(MOST_ITEMS, &plain),
    };
    let staged = |size: &&usize| **size <= LARGEST_STAGED && !is_one_access(pack, **size);
    let staged: usize = sizes.iter().filter(staged).sum();
    let in_registers = (256 / task.item_size("input")).max(1);
    let mut packs = (task.unrolled(MOST_ITEMS.min(in_registers)) / pack).clamp(1, MOST_PACKS);
    // Half the limit leaves room for enough blocks on a multiprocessor.
    while packs > 1 && THREADS * packs * pack * staged > SHARED / 2 {
        packs /= 2;
    }
    let tile = THREADS * packs * pack;
    let is_staged = (1..=SHARED).contains(&(tile * staged));
    let mut schedule = Schedule::new(task, template!("map_packs.cl"), task.op.extent.items());
    schedule.variant().loading = Loading::Packs {
        len: pack,
        tile: is_staged.then_some(tile),
    };
    (schedule.in_blocks(task, THREADS).with_barriers(is_staged))
        .with_constants(&[("PACKS", packs)])
        .launching(task, Mapping::block_per(tile))
}
