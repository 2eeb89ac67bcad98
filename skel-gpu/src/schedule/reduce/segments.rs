//! A reduction of the segments of lines. The grouping leaves a thread for each accumulator, and the
//! templates differ in how they bring that thread its items in coalesced loads.

use skel_codegen::{Loading, Size, Template};
use skel_runtime::op::{Node, NodeId, SUM_ACCUMULATORS, Segments};

use crate::schedule::builder::SMALL_SHAPE;
use crate::schedule::task::THREADS;
use crate::schedule::{Mapping, Schedule, Task, template};

/// A thread has up to so many loads under way.
const IN_FLIGHT: usize = 8;

/// The length of a row that is summed by a team may be a constant up to this.
const SHORT_ROW: usize = 256;

/// The bytes of a row that are in a tile at once: two sectors. Larger items get no tile.
const CHUNK_BYTES: usize = 64;
const LARGEST_IN_TILES: usize = 16;

/// The bytes of the columns of pairs that are in shared memory at once, and of one at most.
const COLUMN_BYTES: usize = 16 << 10;
const LARGEST_COLUMN: usize = 128;

struct Reduction<'a> {
    task: &'a Task<'a>,
    segments: Segments,
    item_size: usize,
    is_along_rows: bool,
    /// The number of the matrix's items.
    work: usize,
}

pub(crate) fn schedule(task: &Task<'_>, segments: Segments) -> Schedule {
    let lines = segments.lines;
    let it = Reduction {
        task,
        segments,
        item_size: task.item_size("input"),
        is_along_rows: lines.along == 1,
        work: lines.count.saturating_mul(lines.len),
    };
    let has_own_loads = task.loaded_sizes().next().is_some();
    let is_short =
        lines.len <= SMALL_SHAPE && task.may_specialise && task.unrolled(64) >= 4 * lines.len;
    match it.pairs() {
        Some(pairs) if !has_own_loads => it.of_pairs(pairs),
        _ if segments.is_interleaved => it.in_teams(),
        _ if !it.is_along_rows => it.in_threads(it.pack_dividing(lines.count)),
        _ if !has_own_loads || !task.is_large(it.work) || it.item_size > LARGEST_IN_TILES => {
            it.in_threads(1)
        }
        _ if is_short => it.in_threads(it.pack_dividing(0)),
        _ => it.through_tiles(),
    }
}

impl Reduction<'_> {
    /// The matrix's shape.
    fn lens(&self) -> [usize; 3] {
        let lines = self.segments.lines;
        match self.is_along_rows {
            true => [1, lines.count, lines.len],
            false => [1, lines.len, lines.count],
        }
    }

    /// The nodes that need their item's row and column.
    fn with_cells(&self) -> Vec<NodeId> {
        let (graph, mut nodes) = (
            self.task.graph(),
            self.task.graph().pointwise(self.task.input()),
        );
        let geometry = |node| graph.node(node).geometry();
        nodes.retain(|&node| {
            geometry(node).is_some_and(|it| it.rank == 2 && it.lens() == self.lens())
        });
        nodes
    }

    /// The pairs whose rows are reduced, if they have enough for a block and small columns.
    fn pairs(&self) -> Option<(NodeId, usize)> {
        let (graph, lines) = (self.task.graph(), self.segments.lines);
        let found = self
            .with_cells()
            .into_iter()
            .find_map(|node| match *graph.node(node) {
                Node::Pairs { cols, .. } => Some((node, graph.item_of(cols).size())),
                _ => None,
            });
        let suits = self.is_along_rows && lines.count >= THREADS && self.task.is_large(self.work);
        found.filter(|found| suits && found.1.max(self.item_size) <= LARGEST_COLUMN)
    }

    /// The longest pack of which `len` items are a whole number.
    fn pack_dividing(&self, len: usize) -> usize {
        match self.task.is_large(self.work) {
            true => self
                .task
                .pack(4, &[self.item_size])
                .min(1 << len.trailing_zeros().min(2)),
            false => 1,
        }
    }

    /// `longest` bounds the length of a line that is a constant. A template that steps from row to
    /// row by packs does not know its cells.
    fn start(
        &self,
        template: Template,
        pack: usize,
        longest: Option<usize>,
        knows_cells: bool,
    ) -> Schedule {
        let (task, segments, lines) = (self.task, self.segments, self.segments.lines);
        let cells = self
            .with_cells()
            .into_iter()
            .filter_map(|it| task.graph().node(it).geometry());
        let cells = Vec::from_iter(cells.filter(|_| knows_cells));
        let mut schedule = Schedule::new(task, template, self.work).in_packs(pack);
        schedule.variant().has_cells = !cells.is_empty();
        let [length, segment] = [lines.len, segments.len].map(|len| match longest {
            Some(longest) if lines.len <= longest => schedule.size(len, longest),
            _ => schedule.number(len),
        });
        let count = schedule.number(lines.count);
        let (across, along) = match self.is_along_rows {
            true => (length, Size::Known(1)),
            false => (Size::Known(1), count),
        };
        let in_flight = if task.is_large(self.work) {
            task.unrolled(IN_FLIGHT * pack) / pack
        } else {
            1
        };
        let sizes = [
            ("LINES", count),
            ("LENGTH", length),
            ("SEGMENT", segment),
            ("ACROSS", across),
            ("ALONG", along),
        ];
        let schedule = sizes
            .into_iter()
            .fold(schedule, |it, (name, size)| it.with(name, size));
        schedule.giving(cells).with_constants(&[
            ("ALONG_ROWS", self.is_along_rows.into()),
            ("SUM", segments.is_sum.into()),
            (
                "ACCUMULATORS",
                if segments.is_interleaved {
                    SUM_ACCUMULATORS
                } else {
                    1
                },
            ),
            ("IN_FLIGHT", in_flight),
        ])
    }

    /// A thread folds a pack of neighbouring columns, or as many short rows.
    fn in_threads(&self, pack: usize) -> Schedule {
        let longest = (self.is_along_rows && pack > 1).then_some(SMALL_SHAPE);
        let template = template!("../join.cl", "segments.cl", "segments_in_threads.cl");
        let mapping = Mapping::Threads {
            run: pack,
            threads: 1,
        };
        self.start(template, pack, longest, longest.is_none())
            .launching(self.task, mapping)
    }

    /// A team of threads has a segment's accumulators.
    fn in_teams(&self) -> Schedule {
        let pack = self.pack_dividing(self.segments.lines.len);
        let template = template!("../join.cl", "segments.cl", "segments_in_teams.cl");
        (self
            .start(template, pack, Some(SHORT_ROW), true)
            .in_blocks(self.task, THREADS))
        .with_barriers(true)
        .launching(
            self.task,
            Mapping::block_per(THREADS * pack / SUM_ACCUMULATORS),
        )
    }

    /// A thread folds a segment of a row, whose items come through shared memory.
    fn through_tiles(&self) -> Schedule {
        let chunk = 1 << (CHUNK_BYTES / self.item_size).min(16).ilog2();
        let template = template!("../join.cl", "segments.cl", "segments_through_tiles.cl");
        (self.start(
            template,
            self.pack_dividing(self.segments.lines.len),
            None,
            false,
        ))
        .in_blocks(self.task, THREADS)
        .with_barriers(true)
        .with_constants(&[("CHUNK", chunk)])
        .launching(self.task, Mapping::block_per(THREADS))
    }

    /// A thread has a row of pairs, and a block shares the columns. A sum's accumulators are split
    /// among more threads if there would be too few, or too many copies of the kernel.
    fn of_pairs(&self, (pairs, column_size): (NodeId, usize)) -> Schedule {
        let task = self.task;
        let wanted = (task.target.threads() / 2).div_ceil(task.op.extent.items());
        let split = match self.segments.is_interleaved {
            true => wanted
                .next_power_of_two()
                .max(SUM_ACCUMULATORS / task.unrolled(SUM_ACCUMULATORS)),
            false => 1,
        };
        let split = split.min(SUM_ACCUMULATORS);
        let mut schedule = self.start(
            template!("../join.cl", "segments.cl", "segments_of_pairs.cl"),
            1,
            None,
            true,
        );
        schedule.variant().loading = Loading::Pairs(pairs);
        let chunk = (COLUMN_BYTES / column_size).min(1024) / SUM_ACCUMULATORS * SUM_ACCUMULATORS;
        (schedule.in_blocks(task, THREADS).with_barriers(true))
            .with_constants(&[("SPLIT", split), ("CHUNK", chunk)])
            .launching(task, Mapping::block_per(THREADS / split))
    }
}
