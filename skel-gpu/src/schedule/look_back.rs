//! The launches of a template that hands carries from block to block by `look_back.cl`.

use super::task::THREADS;
use super::{Buffer, Launch, Mapping, Schedule, Task};

/// Whether the device can run such a template. Looking back takes a whole warp.
pub(super) fn is_possible(task: &Task<'_>) -> bool {
    task.target.makes_progress && task.target.block >= 32
}

impl Schedule {
    /// Clears a board for carries of this size, and then gives a block each tile of `run` items.
    pub(super) fn looking_back(self, task: &Task<'_>, run: usize, carry_size: usize) -> Self {
        self.with_board(task, run, 1, 2 * carry_size.next_multiple_of(4))
    }

    /// The same for a board on which a tile has so many `words` to clear, and `more` bytes after all those.
    pub(super) fn with_board(
        mut self,
        task: &Task<'_>,
        run: usize,
        words: usize,
        more: usize,
    ) -> Self {
        let tiles = task.items.len().div_ceil(run);
        let block = self.variant().block.unwrap_or(THREADS);
        let board = vec![(Buffer::Scratch(0), 0)];
        self.template.entries = &["run", "clear"];
        self.scratch = vec![8 * (1 + tiles * words) + tiles * more];
        self.launches = vec![
            Launch {
                entry: 1,
                buffers: board.clone(),
                runs_items: false,
                ..Launch::new(0..1 + tiles * words, Mapping::block_per(block))
            },
            Launch {
                buffers: board,
                ..Launch::new(task.items.clone(), Mapping::block_per(run))
            },
        ];
        self.with_numbers(&[("TILES", tiles)])
    }
}
