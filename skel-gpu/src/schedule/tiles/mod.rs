//! A map with stencils or transposes. A block computes a tile of outputs, and tests once whether it
//! meets an edge. A thread has a run of outputs along the first axis, and so shares their loads.
//!
//! A stencil reads a container directly. Any other input is first computed into a tile in shared
//! memory, halo included. That is how stencils fuse, and how a launch takes several steps.

mod phase;
mod phases;

use std::array::from_fn;

use phase::{Order, Phase, Tile};
use phases::Phases;
use skel_codegen::{Loading, Size, Tiling, WIDEST_ACCESS};
use skel_runtime::op::{Graph, Node, Window};

use super::launch::MOST_BLOCKS_ALONG;
use super::task::{SHARED, THREADS};
use super::{Mapping, Schedule, Task, template};

const LONGEST_RUN: usize = 8;

/// A run's instructions and bytes, at most.
const MOST_INSTRUCTIONS: usize = 16_384;
const MOST_BYTES: usize = 128;

/// A kernel of more instructions is not bound by memory, so more steps a launch would only add work.
const MOST_IN_STEPS: usize = 256;

/// The outputs of a block with tiles, by rank, the most wanted first.
const TILES: [&[[usize; 3]]; 3] = [
    &[[1, 1, 2048], [1, 1, 1024], [1, 1, 256]],
    &[
        [1, 64, 64],
        [1, 48, 64],
        [1, 32, 64],
        [1, 32, 32],
        [1, 16, 32],
    ],
    &[[8, 8, 32], [4, 8, 32]],
];

/// A tile may have so many times as many cells as the block has outputs.
const MOST_OVERLAP: f64 = 2.5;

/// The windows whose inputs are not stored.
fn fused_windows(graph: &Graph) -> impl Iterator<Item = &Window> {
    graph.nodes.iter().filter_map(|node| match node {
        Node::Window(window) if !matches!(graph.node(window.input), Node::Load { .. }) => {
            Some(window)
        }
        _ => None,
    })
}

pub(super) fn is_fused(graph: &Graph) -> bool {
    fused_windows(graph).next().is_some()
}

pub(super) struct Layout<'a> {
    phases: Phases<'a>,
    /// A block's outputs.
    block: [usize; 3],
    longest_run: usize,
    is_needed: bool,
}

impl Tile {
    /// A transposed tile has rows of odd length, so that a column's cells lie in different banks.
    fn lens(&self, block: [usize; 3]) -> [usize; 3] {
        from_fn(|axis| {
            (block[axis] + 2 * self.halo[axis]) | usize::from(axis == 2 && self.is_transposed)
        })
    }

    fn bytes(&self, block: [usize; 3]) -> usize {
        (self.lens(block).iter().product::<usize>() * self.item_size)
            .next_multiple_of(WIDEST_ACCESS)
    }
}

impl<'a> Layout<'a> {
    /// `None` if tiles cannot compute the map, or would not pay.
    pub(super) fn of(task: &'a Task<'_>, depth: usize) -> Option<Self> {
        let (phases, code) = (Phases::of(task, depth)?, task.analysis.code);
        let instructions =
            code.inlined()
                .saturating_mul(if code.has_loops { phases.area } else { 1 });
        let sizes = phases.tiles.iter().map(|tile| tile.item_size);
        let largest = sizes.fold(task.item_size("input"), usize::max);
        let fitting = (MOST_INSTRUCTIONS / instructions.max(1)).min(MOST_BYTES / largest);
        let run = 1 << fitting.clamp(1, LONGEST_RUN).ilog2();
        let (rank, lens) = (phases.shape.rank, phases.shape.lens());
        let direct = match rank {
            1 => [1, 1, THREADS * run],
            2 if lens[2] >= 1024 => [1, THREADS / 128 * run, 128],
            2 => [1, THREADS / 32 * run, 32],
            _ => [run, THREADS / 32, 32],
        };
        let candidates = if phases.tiles.is_empty() {
            &[direct]
        } else {
            TILES[rank - 1]
        };
        let fits = |&block: &[usize; 3]| {
            let cells = |lens: [usize; 3]| lens.iter().product::<usize>() as f64;
            let suits = |tile: &Tile| {
                cells(tile.lens(block)) <= MOST_OVERLAP * cells(block)
                    && (0..3).all(|axis| tile.halo[axis] <= lens[axis])
            };
            phases.tiles.iter().all(suits)
                && phases
                    .tiles
                    .iter()
                    .map(|tile| tile.bytes(block))
                    .sum::<usize>()
                    <= SHARED
                && (0..3).all(|axis| 2 * lens[axis] > block[axis])
                && (0..2).all(|axis| lens[axis].div_ceil(block[axis]) <= MOST_BLOCKS_ALONG)
        };
        let block = candidates.iter().copied().find(fits)?;
        (depth == 1 || instructions <= MOST_IN_STEPS).then(|| Self {
            phases,
            block,
            longest_run: run,
            is_needed: depth > 1 || is_fused(task.graph()),
        })
    }

    /// Whether no other schedule can compute the map.
    pub(super) fn is_needed(&self) -> bool {
        self.is_needed
    }

    pub(super) fn schedule(&self, task: &Task<'_>) -> Schedule {
        let (phases, block) = (&self.phases, self.block);
        let (rank, lens) = (phases.shape.rank, phases.shape.lens());
        let mut schedule = Schedule::new(task, template!("tiles.cl"), usize::MAX);
        let mut pool = 0;
        let tiles = Vec::from_iter(phases.tiles.iter().map(|tile| {
            let [_, rows, cols] = tile.lens(block);
            let before = (tile.halo[0] * rows + tile.halo[1]) * cols + tile.halo[2];
            let origin = schedule.size(pool + before * tile.item_size, usize::MAX);
            pool += tile.bytes(block);
            let strides = [rows * cols, cols].map(|it| schedule.size(it, usize::MAX));
            skel_codegen::Tile { origin, strides }
        }));
        let wraps = phases
            .wraps
            .map(|wraps| schedule.size((wraps == Some(true)).into(), 1));
        let tiling = Tiling {
            phases: (phases.phases.iter())
                .map(|it| self.phase(it, &mut schedule))
                .collect(),
            tiles,
            wraps,
        };
        schedule.variant().loading = Loading::Tiles(tiling);
        if !schedule.specialises() && pool > 0 {
            pool = SHARED;
        }
        for axis in 0..3 {
            let len = if axis + rank < 3 {
                Size::Known(1)
            } else {
                schedule.number(lens[axis])
            };
            schedule = (schedule.with(["LAYERS", "ROWS", "COLS"][axis], len))
                .with(["WRAPS_Z", "WRAPS_Y", "WRAPS_X"][axis], wraps[axis])
                .with_size(
                    ["REACH_Z", "REACH_Y", "REACH_X"][axis],
                    phases.reach[axis],
                    usize::MAX,
                )
                .with_constants(&[(["TILE_Z", "TILE_Y", "TILE_X"][axis], block[axis])]);
        }
        let mapping = Mapping::Tiles {
            tile: block,
            lens,
            first_axis: 3 - rank,
        };
        (schedule.in_blocks(task, THREADS).with_barriers(pool > 0))
            .with_constants(&[("FIRST_AXIS", 3 - rank), ("POOL", pool)])
            .giving(phases.given.iter().copied())
            .launching(task, mapping)
    }

    /// Its sizes are the fields of `Phase` in `tiles.cl`.
    fn phase(&self, phase: &Phase, schedule: &mut Schedule) -> skel_codegen::Phase {
        let (first_axis, is_last) = (3 - self.phases.shape.rank, phase.writes.is_none());
        let (along, across) = match phase.order {
            Order::Columns => (2, 1),
            Order::Rows | Order::Runs => (first_axis, 2),
        };
        let side = self.block[along] + 2 * phase.extension.halo[along];
        let longest = self.longest_run;
        let run = match (phase.order, first_axis) {
            // The last runs of a tile may overlap, but no output may be stored twice.
            (Order::Rows, 2) if is_last => longest.min(side / THREADS),
            _ if is_last => 1 << longest.ilog2().min(side.trailing_zeros()),
            _ if !schedule.specialises() => 1,
            (Order::Runs, _) => longest.min(4),
            (Order::Rows, 2) => longest.min(side / THREADS),
            // A run costs about two cells more than it has.
            _ => (longest.div_ceil(2)..=side.min(longest * 3 / 2))
                .min_by_key(|run| side.div_ceil(*run) * (run + 2))
                .expect("there is a length"),
        };
        let is_strided = (phase.order, first_axis) == (Order::Rows, 2) && run > 1;
        let apart = if is_strided { side / run } else { 1 };
        let own = [run, along, apart, across, is_last.into()].map(Size::Known);
        let extension = [phase.extension.halo, phase.extension.margin].concat();
        let extension = extension
            .into_iter()
            .map(|it| schedule.size(it, usize::MAX));
        skel_codegen::Phase {
            node: phase.node,
            reads: phase.reads.clone(),
            writes: phase.writes,
            run: (along, apart),
            sizes: own.into_iter().chain(extension).collect(),
        }
    }
}
