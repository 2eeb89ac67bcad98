//! The results of a vector's Unfold, when it runs in strips.
//!
//! A strip of states has some columns of every row of the output, which no range describes. So the
//! states are cut into *panels*. Each panel first writes a layer of its own, and a second pass
//! copies the layers' rows to the output.

use std::ops::Range;

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

/// Each panel costs a message between each pair of ranks.
const MOST_PANELS: usize = 256;

pub(super) struct Panels {
    /// Indexed by panel, step and state. The last panel may have unused columns.
    pub(super) storage: Storage,
    pub(super) width: usize,
    len: usize,
    steps: usize,
}

impl Panels {
    /// There is at least one state.
    pub(super) fn new<T: Element>(len: usize, steps: usize) -> Result<Self> {
        // With few states, panels are narrower than a gang, or the states could not be shared.
        let width = match len.div_ceil(MOST_PANELS) {
            _ if len <= LANES => 1,
            least => least.next_multiple_of(LANES),
        };
        let storage = storage::vacant::<T>(Extent::of((len.div_ceil(width), steps, width))?);
        Ok(Self {
            storage,
            width,
            len,
            steps,
        })
    }

    /// The items of `storage` that hold these steps, panel by panel.
    fn pieces(&self, steps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let firsts = (0..self.len.div_ceil(self.width)).map(|panel| panel * self.steps);
        firsts
            .map(move |first| (first + steps.start) * self.width..(first + steps.end) * self.width)
    }

    /// Copies the panels' results to the rows of `output`, on the host.
    pub(super) fn rearrange<T: Element>(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self { len, width, .. } = *self;
        runner.run(&Pass {
            op: Op::on_host(Extent::column(self.steps), &|steps, operands| {
                for piece in self.pieces(steps.clone()) {
                    operands.add(Operand::Reads(&self.storage, Footprint::among(piece)));
                }
                operands.add(Operand::Writes(output, steps.start * len..steps.end * len));
            }),
            grain: 1,
            calls_per_item: len,
            action: Action::Each(&|steps, _| {
                for step in steps {
                    for (piece, col) in self.pieces(step..step + 1).zip((0..len).step_by(width)) {
                        // SAFETY: the executor has made the piece current, and this row of the
                        // output ours.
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
        })
    }
}
