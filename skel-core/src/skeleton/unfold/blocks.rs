//! The results of a vector's Unfold, when it runs in strips.
//!
//! A strip of states has some columns of every row of the output, which no range describes.
//! So each block of states first writes a layer of its own, and a second pass deals out the rows.

use std::ops::Range;

use crate::container::{Extent, Storage};
use crate::lanes::LANES;
use crate::plan::{Action, Footprint, Operand, Pass, Runner};
use crate::{Element, Result};

/// Each block is a message between each pair of ranks.
const MOST_BLOCKS: usize = 256;

pub(super) struct Blocks {
    /// Indexed by block, step and state. The last block may have unused columns.
    pub(super) storage: Storage,
    pub(super) width: usize,
    len: usize,
    steps: usize,
}

impl Blocks {
    /// There is at least one state.
    pub(super) fn new<T: Element>(len: usize, steps: usize) -> Result<Self> {
        // Few states give up full groups of lanes, so that they can be shared at all.
        let width = match len.div_ceil(MOST_BLOCKS) {
            _ if len <= LANES => 1,
            least => least.next_multiple_of(LANES),
        };
        let storage = Storage::vacant::<T>(Extent::of((len.div_ceil(width), steps, width))?);
        Ok(Self {
            storage,
            width,
            len,
            steps,
        })
    }

    /// Where each block has these steps.
    fn pieces(&self, steps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let firsts = (0..self.len.div_ceil(self.width)).map(|block| block * self.steps);
        firsts
            .map(move |first| (first + steps.start) * self.width..(first + steps.end) * self.width)
    }

    /// It runs on the host.
    pub(super) fn rearrange<T: Element>(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self { len, width, .. } = *self;
        runner.run(&Pass {
            extent: Extent::column(self.steps),
            grain: 1,
            calls_per_item: len,
            operands: &|steps, visit| {
                for piece in self.pieces(steps.clone()) {
                    visit(Operand::Reads(&self.storage, Footprint::among(piece)));
                }
                visit(Operand::Writes(output, steps.start * len..steps.end * len));
            },
            action: Action::Each(&|steps, _| {
                for step in steps {
                    for (piece, col) in self.pieces(step..step + 1).zip((0..len).step_by(width)) {
                        // SAFETY: the executor has made the piece current, and this row of the output ours.
                        unsafe {
                            let (from, to) = (self.storage.host::<T>(), output.host::<T>());
                            from.add(piece.start).copy_to_nonoverlapping(
                                to.add(step * len + col),
                                width.min(len - col),
                            );
                        }
                    }
                }
            }),
            device: None,
        })
    }
}
