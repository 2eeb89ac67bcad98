//! The launches of a reduction, whose kernels are in `emit/templates/reduce.cl`.

use std::ops::Range;

use super::executor::{Bound, Compiled, DeviceExecutor, Launch};
use super::{Device, Ticket};
use crate::Result;
use crate::container::{DeviceCopy, Extent, Memory};
use crate::plan::{ACCUMULATORS, FAN_IN, LEAF, RUN};

/// The most items whose partial results are in memory at once. A power of two,
/// so each batch is a node of the tree.
const BATCH: usize = 1 << 24;

pub(super) struct Reduction<'a, D: Device> {
    pub(super) executor: &'a DeviceExecutor<D>,
    pub(super) compiled: &'a Compiled<D>,
    pub(super) operands: &'a [Bound],
    pub(super) commutative: bool,
    pub(super) item_size: usize,
}

impl<D: Device> Reduction<'_, D> {
    pub(super) fn run(&self, items: Range<usize>, output: &DeviceCopy) -> Result<Option<Ticket>> {
        if items.len() <= BATCH {
            return self.join(self.begin(items)?, output, 0);
        }
        let mut batches = self.room(items.len().div_ceil(BATCH))?;
        for (batch, start) in items.clone().step_by(BATCH).enumerate() {
            batches.ticket = self.join(
                self.begin(start..items.end.min(start + BATCH))?,
                &batches,
                batch,
            )?;
        }
        self.join(batches, output, 0)
    }

    fn room(&self, values: usize) -> Result<DeviceCopy> {
        let buffer = self
            .executor
            .allocate(values.saturating_mul(self.item_size))?;
        Ok(DeviceCopy {
            buffer,
            held: 0..values,
            ticket: None,
        })
    }

    fn launch(
        &self,
        entry: usize,
        threads: usize,
        items: Range<usize>,
        own: &[&DeviceCopy],
    ) -> Result<Option<Ticket>> {
        let bound = |copy: &&DeviceCopy| {
            Bound::Items(DeviceCopy::clone(copy), Extent::column(copy.held.len()))
        };
        let (compiled, operands) = (self.compiled, self.operands);
        let own = &own.iter().map(bound).collect::<Vec<_>>();
        self.executor.launch(Launch {
            compiled,
            entry,
            threads,
            items,
            own,
            operands,
        })
    }

    /// The partial results of the first stage.
    fn begin(&self, items: Range<usize>) -> Result<DeviceCopy> {
        let threads = if self.commutative {
            items.len().div_ceil(LEAF) * ACCUMULATORS
        } else {
            items.len().div_ceil(RUN)
        };
        let partials = self.room(threads)?;
        Ok(DeviceCopy {
            ticket: self.launch(0, threads, items, &[&partials])?,
            ..partials
        })
    }

    /// Joins partial results until one is left, at `index` of `output`.
    fn join(
        &self,
        mut partials: DeviceCopy,
        output: &DeviceCopy,
        index: usize,
    ) -> Result<Option<Ticket>> {
        while partials.held.len() > FAN_IN {
            let joined = self.room(partials.held.len().div_ceil(FAN_IN))?;
            let ticket = self.launch(
                1,
                joined.held.len(),
                partials.held.clone(),
                &[&joined, &partials],
            )?;
            partials = DeviceCopy { ticket, ..joined };
        }
        self.launch(
            1,
            1,
            index..index + partials.held.len(),
            &[output, &partials],
        )
    }
}
