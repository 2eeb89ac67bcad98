//! The passes that find where a filter's kept items go.

use std::slice;

use skel_kernel::number::add;
use skel_kernel::{kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::Storage;

use crate::chain::{Producer, load};
use crate::skeleton::{Map, Scan};

/// A device's thread needs the place of each word. A CPU thread counts on from one for so many.
pub(super) const BLOCK: usize = 64;

pub(super) fn ones(masks: &[u64]) -> usize {
    masks.iter().map(|mask| mask.count_ones() as usize).sum()
}

/// Fills `ends` with the number of bits that are set in each `block` of masks and all before it.
/// Only the host's own backends have blocks of several.
pub(super) fn count_bits(
    masks: &Storage,
    block: usize,
    ends: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    if block == 1 {
        let ones = kernel!(|mask: u64| mask.count_ones() as usize);
        return Scan::new(Map::new(load::<u64>(masks), ones), 0, add(), false).fill(ends, runner);
    }
    let counts = &storage::vacant::<usize>(ends.extent());
    runner.run(&Pass {
        op: Op::on_host(counts.extent(), &|blocks, operands| {
            operands.add(Operand::Reads(masks, Footprint::among(masks.all())));
            operands.add(Operand::Writes(counts, blocks));
        }),
        grain: BLOCK,
        calls_per_item: block,
        // SAFETY: the executor has made the masks current, and these counts ours.
        action: Action::Each(&|blocks, _| unsafe {
            let masks = slice::from_raw_parts(masks.host(), masks.all().len());
            for (index, masks) in blocks.clone().zip(masks.chunks(block).skip(blocks.start)) {
                counts.host::<usize>().add(index).write(ones(masks));
            }
        }),
    })?;
    Scan::new(load::<usize>(counts), 0, add(), false).fill(ends, runner)
}
