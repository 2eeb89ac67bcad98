//! A matrix product.
//!
//! A block has a tile of the output, and each of its threads a few rows and columns of that in
//! registers. Slices of both factors come through shared memory, and the next are loaded while these
//! are used. A chain is never split, so a product with few items has few threads however deep it is.
//! A thin product gets thin tiles in small blocks, with deep slices to keep many loads under way.

use skel_codegen::Template;
use skel_runtime::op::Product;

use super::launch::MOST_BLOCKS_ALONG;
use super::task::{SHARED, THREADS};
use super::{Mapping, Schedule, Task, template};

/// Larger items get no tiles.
const LARGEST_IN_TILES: usize = 16;

/// A shorter product is bound by storing its totals.
const LEAST_DEPTH: usize = 8;

/// A product with at most so many rows or columns is thin, and its blocks have so many threads.
const THIN: usize = 8;
const THIN_THREADS: usize = 64;

/// The bytes of a thread's totals, and of its share of a slice of one factor.
const TOTALS_BYTES: usize = 256;
const SLICE_BYTES: usize = 128;

/// The most items of a thread that lie side by side in shared memory. They load at once.
const RUN: usize = 4;

pub(super) fn schedule(task: &Task<'_>, product: Product) -> Schedule {
    let mut schedule = match Tile::of(task, &product) {
        Some(tile) => tile.schedule(task, &product),
        None => start(task, template!("chain.cl", "product_items.cl"), &product)
            .launching(task, Mapping::threads_per_item(product.cols)),
    };
    schedule.launches[0].steps = Some(product.depth);
    schedule
}

fn start(task: &Task<'_>, template: Template, product: &Product) -> Schedule {
    let Product { left, right, .. } = product;
    Schedule::new(task, template, 0)
        .with_numbers(&[
            ("COLS", product.cols),
            ("CONTINUES", product.continues.into()),
            ("LEFT_FIRST", left.first),
            ("LEFT_ACROSS", left.across.cast_unsigned()),
            ("LEFT_ALONG", left.along.cast_unsigned()),
            ("RIGHT_FIRST", right.first),
            ("RIGHT_ACROSS", right.across.cast_unsigned()),
            ("RIGHT_ALONG", right.along.cast_unsigned()),
        ])
        // A broadcast may be deeper than any container is long.
        .reaching(product.depth)
}

/// The sizes are powers of two. Pairs are for the rows and for the columns.
struct Tile {
    threads: [usize; 2],
    /// The lines of one thread.
    own: [usize; 2],
    /// The `k` of a slice.
    depth: usize,
}

impl Tile {
    fn of(task: &Task<'_>, product: &Product) -> Option<Self> {
        let lens @ [rows, cols] = [task.op.extent.items(), product.cols];
        let size = task.item_size("left").max(task.item_size("right"));
        let total = task.item_size("output");
        if size.max(total) > LARGEST_IN_TILES
            || product.depth < LEAST_DEPTH
            || !task.is_large((rows * cols).saturating_mul(product.depth))
        {
            return None;
        }
        let most = task.unrolled(TOTALS_BYTES / total.max(size).max(4));
        let few = |len: usize| len.next_power_of_two().min(most);
        let (threads, own) = match lens {
            [_, ..=THIN] => ([THIN_THREADS, 1], [1, few(cols)]),
            [..=THIN, _] => ([1, THIN_THREADS], [few(rows), 1]),
            _ => {
                let side = THREADS.isqrt();
                let blocks = |own: usize| rows.div_ceil(side * own) * cols.div_ceil(side * own);
                // Smaller tiles must reach all multiprocessors, or fit the product.
                let is_too_large = |own| {
                    blocks(own) < task.target.multiprocessors || 2 * rows.min(cols) <= side * own
                };
                let mut own = 1 << (most.ilog2() / 2);
                while own > 2 && is_too_large(own) {
                    own /= 2;
                }
                ([side; 2], [own; 2])
            }
        };
        let mut tile = Self {
            threads,
            own,
            depth: 32,
        };
        while tile.depth > 1 && !tile.fits(size) {
            tile.depth /= 2;
        }
        (cols.div_ceil(tile.lines(1)) <= MOST_BLOCKS_ALONG).then_some(tile)
    }

    fn lines(&self, axis: usize) -> usize {
        self.threads[axis] * self.own[axis]
    }

    /// Whether two slices of such items fit in shared memory, and one in registers beside the totals.
    fn fits(&self, size: usize) -> bool {
        let ([rows, cols], [down, across]) = ([0, 1].map(|axis| self.lines(axis)), self.threads);
        let fetched = self.depth * rows.max(cols) * size.max(4) / (down * across);
        let totals = self.own[0] * self.own[1];
        2 * self.depth * (rows + cols + 2 * RUN) * size <= SHARED
            && fetched <= SLICE_BYTES / (totals / THIN).max(1)
    }

    fn schedule(&self, task: &Task<'_>, product: &Product) -> Schedule {
        let ([down, across], [rows, cols]) = (self.threads, self.own);
        let unrolled = task.unrolled(self.depth * rows * cols) / (rows * cols);
        let mapping = Mapping::Blocks {
            run: self.lines(0),
            blocks: product.cols.div_ceil(self.lines(1)),
            most: usize::MAX,
        };
        start(task, template!("chain.cl", "product_tiles.cl"), product)
            .in_blocks(task, down * across)
            .with_barriers(true)
            .with_constants(&[
                ("LEFT_THREADS", down),
                ("LEFT_OWN", rows),
                ("LEFT_IS_COMPACT", product.left.has_compact_lines().into()),
                ("RIGHT_THREADS", across),
                ("RIGHT_OWN", cols),
                ("RIGHT_IS_COMPACT", product.right.has_compact_lines().into()),
                ("LONGEST_RUN", RUN),
                ("DEPTH", self.depth),
                ("UNROLLED", unrolled.max(1)),
            ])
            .launching(task, mapping)
    }
}
