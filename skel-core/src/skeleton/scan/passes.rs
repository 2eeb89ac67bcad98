//! A scan as three passes, which any backend can run or split.

use std::ops::Range;

use super::blocks::Blocks;
use crate::container::{Extent, Storage};
use crate::lanes::LANES;
use crate::plan::{
    Action, Description, DeviceCode, Footprint, Operand, Part, Pass, Runner, Threads,
};
use crate::skeleton::Source;
use crate::{Element, Kernel, Result};

/// These tell the passes' programs apart.
struct ScanBlocks;
struct ScanTotals;
struct AddCarries;

/// The shared memory of a group of device threads.
const TILE_BYTES: usize = 16 << 10;

/// A tile would hold too few larger items to repay it, so a thread reads those where they lie.
const LARGEST_IN_TILES: usize = 256;

impl<T: Element, K: Kernel<(T, T), Output = T>> Blocks<'_, T, K> {
    const IN_TILES: bool = size_of::<T>() <= LARGEST_IN_TILES;

    /// A tile has this many rows, and as many items in each.
    const SIDE: usize = match (TILE_BYTES / size_of::<T>()).isqrt() {
        side @ ..=32 => side.saturating_sub(1),
        _ => 32,
    };

    pub(super) fn in_passes<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let totals = Storage::vacant::<T>(Extent::column(self.count()));
        self.scan_blocks(source, output, &totals, runner)?;
        self.scan_totals(initial, &totals, runner)?;
        self.add_carries(output, &totals, runner)
    }

    fn scan_blocks<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        totals: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let tiles = |blocks: Range<usize>| blocks.len().div_ceil(Self::SIDE);
        let (template, threads) = match Self::IN_TILES {
            false => (
                include_str!("../../emit/templates/scan_large_blocks.cl"),
                Threads::PerItem(1),
            ),
            true => (
                include_str!("../../emit/templates/scan_blocks.cl"),
                Threads::Groups(&tiles),
            ),
        };
        runner.run(&Pass {
            extent: totals.extent(),
            grain: LANES.max(source.grain() / self.size),
            calls_per_item: self.size,
            operands: &|blocks, visit| {
                let items = self.items(blocks.clone());
                self.operator.operands(visit);
                visit(Operand::Writes(output, items.clone()));
                visit(Operand::Writes(totals, blocks));
                visit(Operand::value(&self.len));
                visit(Operand::value(&self.size));
                visit(Operand::value(&u32::from(self.exclusive)));
                source.operands(Footprint::among(items), visit);
            },
            // SAFETY: the executor has made the operands ready, and these blocks ours.
            action: Action::Each(&|blocks, mode| unsafe {
                let to = [output.host(), totals.host()];
                self.scan((source, &mut source.bind(mode)), blocks, mode, to);
            }),
            device: DeviceCode::on::<(ScanBlocks, S, K)>(threads, &|| {
                let mut description = self.describe(
                    template,
                    &["OUTPUT", "TOTALS", "LENGTH", "BLOCK", "EXCLUSIVE"],
                );
                let chain = Part::Chain("item", T::TYPE, source.describe());
                description.parts.push(chain);
                description
            }),
        })
    }

    fn scan_totals(&self, initial: T, totals: &Storage, runner: Runner<'_>) -> Result<()> {
        let (template, threads) = match Self::IN_TILES {
            false => (
                include_str!("../../emit/templates/scan_large_totals.cl"),
                Threads::PerItem(1),
            ),
            true => (
                include_str!("../../emit/templates/scan_totals.cl"),
                Threads::Groups(&|_| 1),
            ),
        };
        runner.run(&Pass {
            extent: Extent::column(1),
            grain: 1,
            calls_per_item: self.count(),
            operands: &|_, visit| {
                self.operator.operands(visit);
                visit(Operand::Changes(totals, totals.all()));
                visit(Operand::value(&self.count()));
                visit(Operand::value(&initial));
            },
            // SAFETY: the executor has made the operands ready, and the pass has one item.
            action: Action::Each(&|_, mode| unsafe {
                self.carry(&mut { initial }, totals.all(), mode, totals.host());
            }),
            device: DeviceCode::on::<(ScanTotals, T, K)>(threads, &|| {
                self.describe(template, &["TOTALS", "BLOCKS", "INITIAL"])
            }),
        })
    }

    fn add_carries(&self, output: &Storage, carries: &Storage, runner: Runner<'_>) -> Result<()> {
        runner.run(&Pass {
            extent: Extent::column(self.len),
            grain: LANES,
            calls_per_item: 1,
            operands: &|items, visit| {
                let blocks = items.start / self.size..items.end.div_ceil(self.size);
                self.operator.operands(visit);
                visit(Operand::Changes(output, items));
                visit(Operand::Reads(carries, Footprint::among(blocks)));
                visit(Operand::value(&self.size));
                visit(Operand::value(&u32::from(self.exclusive)));
            },
            // SAFETY: the executor has made the operands ready, and these items ours.
            action: Action::Each(&|items, mode| unsafe {
                self.finish(items, mode, [output.host(), carries.host()]);
            }),
            device: DeviceCode::of::<(AddCarries, T, K)>(&|| {
                self.describe(
                    include_str!("../../emit/templates/scan_carries.cl"),
                    &["OUTPUT", "CARRIES", "BLOCK", "EXCLUSIVE"],
                )
            }),
        })
    }

    /// The operator, and then operands of these names.
    fn describe(&self, template: &'static str, operands: &[&'static str]) -> Description {
        let mut parts = vec![Part::operator(self.operator)];
        parts.extend(operands.iter().copied().map(Part::Operand));
        parts.extend(["ROWS", "CHUNK"].map(|name| Part::Number(name, Self::SIDE)));
        Description { template, parts }
    }
}
