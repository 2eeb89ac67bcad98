//! The launches of a reduction, whose kernels are in `emit/templates/reduce.cl`.

use std::ops::Range;

use super::arguments::Bound;
use super::executor::{Compiled, DeviceExecutor, Launch};
use super::{Device, Grid, Ticket};
use crate::Result;
use crate::container::{DeviceCopy, Extent, Memory};
use crate::plan::{ACCUMULATORS, FAN_IN, LARGEST_SHARED, LEAF, Pass};

/// The most items whose partial results are in memory at once. Powers of two, so each batch
/// is a node of the tree. Items that are too large for shared memory leave one for each run, so
/// their batches are limited in bytes.
const BATCH: usize = 1 << 32;
const BYTES_OF_LARGE: usize = 1 << 31;

pub(super) struct Reduction<'a, D: Device> {
    pub(super) executor: &'a DeviceExecutor<D>,
    pub(super) pass: &'a Pass<'a>,
    pub(super) compiled: &'a Compiled<D>,
    pub(super) operands: &'a [Bound],
    pub(super) commutative: bool,
    pub(super) item_size: usize,
}

impl<D: Device> Reduction<'_, D> {
    pub(super) fn run(&self, items: Range<usize>, output: &DeviceCopy) -> Result<Option<Ticket>> {
        let batch_len = if self.is_large() {
            BYTES_OF_LARGE / self.item_size.next_power_of_two()
        } else {
            BATCH
        };
        if items.len() <= batch_len {
            return self.join(self.begin(items)?, output, 0);
        }
        let mut batches = self.room(items.len().div_ceil(batch_len))?;
        for (batch, start) in items.clone().step_by(batch_len).enumerate() {
            batches.ticket = self.join(
                self.begin(start..items.end.min(start + batch_len))?,
                &batches,
                batch,
            )?;
        }
        self.join(batches, output, 0)
    }

    fn is_large(&self) -> bool {
        self.item_size > LARGEST_SHARED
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
        groups: usize,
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
            grid: Grid::Groups(groups),
            items,
            own,
            operands,
        })
    }

    /// The results of the leaves.
    fn begin(&self, items: Range<usize>) -> Result<DeviceCopy> {
        let leaves = self.room(items.len().div_ceil(LEAF))?;
        let groups = |items: &Range<usize>| {
            let leaves = items.len().div_ceil(LEAF);
            match self.commutative {
                true => leaves.div_ceil(FAN_IN * self.compiled.pack / ACCUMULATORS),
                false => leaves,
            }
        };
        let scratch = match self.is_large() {
            true => self.room(groups(&items) * FAN_IN)?,
            false => leaves.clone(),
        };
        // A launch finds its place among the leaves by their numbers in the whole pass.
        let output = DeviceCopy {
            held: items.start / LEAF..items.end.div_ceil(LEAF),
            ..leaves.clone()
        };
        let launch = |items, _| self.launch(0, groups(&items), items, &[&output, &scratch]);
        let ticket = (self.executor).in_launches(self.pass, self.compiled, items, launch)?;
        Ok(DeviceCopy { ticket, ..leaves })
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
