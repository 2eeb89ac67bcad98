//! Segments of any length. A block has a tile. Its threads compute the tile's items side by side into
//! shared memory, and then each folds one run from the left, which is what fixes the bits.

use skel_codegen::Template;
use skel_runtime::fault::Cause;
use skel_runtime::op::{MARKS, SEGMENT_RUN, Segmented, Tiles};

use super::task::{SHARED, THREADS};
use super::{Mapping, Schedule, Task, template};

/// The threads of a block that folds. Few of them have a run if segments are long, and small blocks
/// let a multiprocessor hold more tiles.
const FOLDING_THREADS: usize = 128;

/// The threads that check the offsets beside one cut.
const CHECKING_THREADS: usize = 32;

pub(super) fn schedule(task: &Task<'_>, tiles: Tiles, step: Segmented) -> Schedule {
    let Tiles {
        len,
        segments,
        steps,
    } = tiles;
    let slots = steps / SEGMENT_RUN;
    let start = |template| {
        Schedule::new(task, template, len)
            .reaching(len + segments + 2 * steps)
            .with_constants(&[("RUN", SEGMENT_RUN), ("SLOTS", slots), ("MARKS", MARKS)])
    };
    match step {
        Segmented::Cut { must_cover } => {
            let faults = &[
                ("FALLING", Cause::FallingOffset),
                ("OVERRUNNING", Cause::OverrunningOffset),
                ("UNCOVERED", Cause::UncoveredItems),
            ];
            let checked = (segments + 1).div_ceil(task.op.extent.items());
            start(Template {
                faults,
                ..template!("tile.cl", "cut.cl")
            })
            .with_numbers(&[
                ("LENGTH", len),
                ("SEGMENTS", segments),
                ("CHECKED", checked),
            ])
            .reaching(task.op.extent.items() * checked.max(CHECKING_THREADS))
            .with_constants(&[
                ("MUST_COVER", must_cover.into()),
                ("TEAM", CHECKING_THREADS),
            ])
            .launching(task, Mapping::threads_per_item(CHECKING_THREADS))
        }
        Segmented::Fold {
            is_scan,
            has_initials,
        } => {
            // A tile's last run may reach beyond its steps, and every 32 cells have a spare one.
            let cells = (steps + SEGMENT_RUN) / 32 * 33;
            let fits = cells * task.item_size("input") <= SHARED;
            let in_flight = if task.is_large(len) {
                task.unrolled(4)
            } else {
                1
            };
            start(template!("../join.cl", "tile.cl", "fold.cl"))
                .in_blocks(task, FOLDING_THREADS)
                .with_barriers(true)
                .with_constants(&[
                    ("CELLS", if fits { cells } else { 0 }),
                    ("IN_FLIGHT", in_flight),
                    ("IS_SCAN", is_scan.into()),
                    ("HAS_INITIALS", has_initials.into()),
                ])
                .launching(task, Mapping::block_per(1))
        }
        Segmented::Join { is_scan } => start(template!("join_tails.cl"))
            .with_constants(&[("IS_SCAN", is_scan.into())])
            .launching(task, Mapping::threads_per_item(slots)),
        Segmented::Carry => {
            start(template!("carry.cl")).launching(task, Mapping::threads_per_item(steps))
        }
        Segmented::Expand => start(template!("tile.cl", "expand.cl"))
            .in_blocks(task, THREADS)
            .with_barriers(true)
            .launching(task, Mapping::block_per(1)),
    }
}
