//! A scan, as scan-then-propagate. A segment is scanned from the left by one thread, which is what
//! fixes the bits. Items reach that thread through a tile in shared memory, so that a warp's loads
//! and stores are coalesced.

use skel_codegen::Template;
use skel_runtime::op::Scan;

use super::{Mapping, Schedule, Task, template};

/// A tile would hold too few items of more bytes than this, so a thread reads those in place.
const LARGEST_IN_TILES: usize = 256;

pub(super) fn schedule(task: &Task<'_>, step: Scan) -> Schedule {
    match step {
        Scan::Segments {
            len,
            segment,
            is_exclusive,
        } => {
            let [tiled, large] = [
                template!("scan_segments.cl"),
                template!("scan_large_segments.cl"),
            ];
            in_tiles(task, tiled, large).with_numbers(&[
                ("length", len),
                ("segment", segment),
                ("exclusive", is_exclusive.into()),
            ])
        }
        Scan::Totals { count } => {
            let [tiled, large] = [
                template!("scan_totals.cl"),
                template!("scan_large_totals.cl"),
            ];
            in_tiles(task, tiled, large).with_numbers(&[("segments", count)])
        }
        Scan::Carries {
            segment,
            is_exclusive,
        } => task
            .in_one_launch(template!("scan_carries.cl"), Mapping::THREAD_PER_ITEM)
            .with_numbers(&[("segment", segment), ("exclusive", is_exclusive.into())]),
    }
}

/// A tile is square but for one spare column, and has a row for each of the pass's items.
fn in_tiles(task: &Task<'_>, tiled: Template, large: Template) -> Schedule {
    let item_size = task.item_size("totals");
    if item_size > LARGEST_IN_TILES {
        return task.in_one_launch(large, Mapping::THREAD_PER_ITEM);
    }
    let side = ((task.target.shared / item_size).isqrt() - 1).min(task.target.warp);
    task.in_one_launch(tiled, Mapping::block_per(side))
        .with_constants(&[("ROWS", side), ("CHUNK", side)])
}
