//! A scan as three passes, which any backend can run or split, or as one on a device that accepts it.

use std::ops::Range;

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand, Operands, SCAN_TILE};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::segments::Segments;
use crate::chain::{Sink, Source, TypedOperands, with_scratch};

/// These tell the passes' programs apart.
struct ScanWhole;
struct ScanTiles;
struct ScanTotals;
struct AddCarries;

impl<T: Element, K: Kernel<(T, T), Output = T>> Segments<'_, T, K> {
    pub(super) fn in_passes<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let (len, is_exclusive, tiles) = (self.len, self.exclusive, Extent::column(self.tiles()));
        let describe = |tiles, operands: &mut Operands<'_>| {
            self.describe(source, output, tiles, operands);
            operands.named("initial", storage::operand(&initial));
        };
        let kind = OpKind::Scan(op::Scan::Whole { len, is_exclusive });
        let whole = Op::new::<(ScanWhole, S, K)>(kind, tiles, &describe);
        if runner.offer(whole, SCAN_TILE * Self::SIZE)? {
            return Ok(());
        }
        let totals = storage::vacant::<T>(tiles);
        self.scan_tiles(source, output, &totals, runner)?;
        self.scan_totals(initial, &totals, runner)?;
        self.add_carries(output, &totals, runner)
    }

    fn describe(
        &self,
        source: &impl Source<Item = T>,
        output: &Storage,
        tiles: Range<usize>,
        operands: &mut Operands<'_>,
    ) {
        let items = self.items(self.segments_of(tiles));
        operands.input(source, Footprint::among(items.clone()));
        operands.combine(self.operator);
        let store = Sink::<T>::describe(&output, items, operands);
        operands.name_output("output", T::TYPE, store);
    }

    fn scan_tiles<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        totals: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let (len, is_exclusive) = (self.len, self.exclusive);
        let describe = |tiles: Range<usize>, operands: &mut Operands<'_>| {
            self.describe(source, output, tiles.clone(), operands);
            operands.named("totals", Operand::Writes(totals, tiles));
        };
        let kind = OpKind::Scan(op::Scan::Tiles { len, is_exclusive });
        runner.run(&Pass {
            op: Op::new::<(ScanTiles, S, K)>(kind, totals.extent(), &describe),
            grain: source.grain().div_ceil(SCAN_TILE * Self::SIZE),
            calls_per_item: SCAN_TILE * Self::SIZE,
            // SAFETY: the executor has made the operands ready, and these tiles ours. The scratch
            // has a place for each of a tile's segments.
            action: Action::Each(&|tiles, mode| unsafe {
                let (mut bound, output) = (source.bind(mode), output.host());
                with_scratch(SCAN_TILE, |scratch: *mut T| {
                    for tile in tiles {
                        let segments = self.segments_of(tile..tile + 1);
                        let own = scratch.wrapping_sub(segments.start);
                        self.scan((source, &mut bound), segments.clone(), mode, [output, own]);
                        self.prefixes(tile..tile + 1, mode, own);
                        (totals.host::<T>().add(tile)).write(*scratch.add(segments.len() - 1));
                        self.join(self.items(segments), mode, output, (Some(own), &|_| None));
                    }
                });
            }),
        })
    }

    fn scan_totals(&self, initial: T, totals: &Storage, runner: Runner<'_>) -> Result<()> {
        let step = op::Scan::Totals {
            count: self.tiles(),
        };
        runner.run(&Pass {
            op: Op::new::<(ScanTotals, T, K)>(
                OpKind::Scan(step),
                Extent::column(1),
                &|_, operands| {
                    operands.combine(self.operator);
                    operands.named("totals", Operand::Changes(totals, totals.all()));
                    operands.named("initial", storage::operand(&initial));
                },
            ),
            grain: 1,
            calls_per_item: self.tiles(),
            // SAFETY: the executor has made the operands ready, and the pass has one item.
            action: Action::Each(&|_, mode| unsafe {
                let place = |tile| totals.host::<T>().add(tile);
                self.carry(&mut { initial }, totals.all(), mode, place);
            }),
        })
    }

    fn add_carries(&self, output: &Storage, carries: &Storage, runner: Runner<'_>) -> Result<()> {
        let step = op::Scan::Carries {
            is_exclusive: self.exclusive,
        };
        runner.run(&Pass {
            op: Op::new::<(AddCarries, T, K)>(
                OpKind::Scan(step),
                Extent::column(self.len),
                &|items, operands| {
                    let size = SCAN_TILE * Self::SIZE;
                    let tiles = items.start / size..items.end.div_ceil(size);
                    operands.combine(self.operator);
                    operands.named("output", Operand::Changes(output, items));
                    operands.named("carries", Operand::Reads(carries, Footprint::among(tiles)));
                },
            ),
            grain: LANES,
            calls_per_item: 1,
            // SAFETY: the executor has made the operands ready, and these items ours.
            action: Action::Each(&|items, mode| unsafe {
                let carry_of = |tile| Some(*carries.host::<T>().add(tile));
                self.join(items, mode, output.host(), (None, &carry_of));
            }),
        })
    }
}
