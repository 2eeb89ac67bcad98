//! A scan. A block has a tile of segments in shared memory, where one thread scans each from the
//! left, which is what fixes the bits. On CUDA the block then looks back for its carry, so items
//! move once. Elsewhere two more passes find the carries and add them.

use skel_runtime::op::{SCAN_TILE, Scan, scan_segment};

use super::task::THREADS;
use super::{Mapping, Schedule, Task, look_back, template};

/// A tile of larger items does not fit in shared memory, so a thread scans it in place.
const LARGEST_IN_TILES: usize = 56;

/// Tiles divide evenly among so many threads.
const TILE_THREADS: usize = 128;

/// The bytes of totals that are in shared memory at once.
const BATCH_BYTES: usize = 16 << 10;

/// The items of a thread that adds carries.
const CARRIED: usize = 4;

pub(super) fn accepts_whole(task: &Task<'_>) -> bool {
    look_back::is_possible(task) && task.item_size("input") <= LARGEST_IN_TILES
}

pub(super) fn schedule(task: &Task<'_>, step: Scan) -> Schedule {
    let size = task.item_size("combine");
    let schedule = match step {
        Scan::Whole { len, is_exclusive } => {
            let template = template!(
                "../join.cl",
                "../warp.cl",
                "../look_back.cl",
                "tile.cl",
                "scan_whole.cl"
            );
            in_tiles(task, Schedule::new(task, template, len), len, is_exclusive)
                .looking_back(task, 1, size)
        }
        Scan::Tiles { len, is_exclusive } if size <= LARGEST_IN_TILES => {
            let template = template!("../join.cl", "tile.cl", "scan_tiles.cl");
            in_tiles(task, Schedule::new(task, template, len), len, is_exclusive)
                .launching(task, Mapping::block_per(1))
        }
        Scan::Tiles { len, is_exclusive } => {
            Schedule::new(task, template!("../join.cl", "scan_large.cl"), 0)
                .with_numbers(&[("LENGTH", len), ("EXCLUSIVE", is_exclusive.into())])
                .launching(task, Mapping::THREAD_PER_ITEM)
        }
        Scan::Totals { count } => Schedule::new(task, template!("scan_totals.cl"), 0)
            .in_blocks(task, THREADS)
            .with_barriers(true)
            .with_constants(&[("BATCH", (BATCH_BYTES / size).max(1))])
            .with_numbers(&[("TILES", count)])
            .launching(task, Mapping::block_per(1)),
        Scan::Carries { is_exclusive } => {
            let items = task.unrolled(if size <= 16 { CARRIED } else { 1 });
            Schedule::new(task, template!("scan_carries.cl"), 0)
                .in_blocks(task, THREADS)
                .with_constants(&[("ITEMS", items)])
                .with_numbers(&[("EXCLUSIVE", is_exclusive.into())])
                .launching(task, Mapping::block_per(THREADS * items))
        }
    };
    schedule.with_constants(&[("SEGMENT", scan_segment(size)), ("SEGMENTS", SCAN_TILE)])
}

fn in_tiles(task: &Task<'_>, schedule: Schedule, len: usize, is_exclusive: bool) -> Schedule {
    let size = task.item_size("input");
    let pack = if task.is_large(len) {
        task.pack(4, &[size])
    } else {
        1
    };
    let in_flight = if task.is_large(len) {
        task.unrolled(64) / pack
    } else {
        1
    };
    (schedule
        .in_packs(pack)
        .in_blocks(task, TILE_THREADS)
        .with_barriers(true))
    .with_constants(&[
        ("EXCLUSIVE", is_exclusive.into()),
        ("IN_FLIGHT", in_flight.clamp(1, 16)),
    ])
    .with_numbers(&[("LENGTH", len)])
}
