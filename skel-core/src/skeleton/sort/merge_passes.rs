//! A merge sort, as passes that any backend can run or split.
//!
//! One pass sorts the tiles. Each level then finds which items of two runs make each tile, and merges
//! those. If passes are run in strips, the host first learns that roughly, by merging samples, so that
//! a strip needs little more than its own items.

use std::slice;

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::fault;
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Sort, sort_tile};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Order;
use super::merge::{disorder, merge};
use super::runs::Runs;
use crate::chain::{Shared, Source, TypedOperands, in_scalars, load, with_scratch, written};
use crate::layout::{Layout, Selection};
use crate::skeleton::Selected;

/// The most bytes of a tile on the CPU, which sorts it in the cache.
const TILE_BYTES: usize = 256 << 10;

/// A CPU has at least so many tiles for each thread, unless that makes them shorter than this.
const TILES_PER_THREAD: usize = 8;
const SHORTEST_TILE: usize = 1024;

/// Samples say little about runs of fewer tiles.
const WORTH_SAMPLING: usize = 8;

/// These tell the passes' programs apart.
struct SortTiles;
struct SplitRuns;
struct MergeRuns;

/// There are at least two items.
pub(super) fn sort<T: Element, O: Order<T>>(
    [input, items]: [&Storage; 2],
    order: &O,
    runner: Runner<'_>,
) -> Result<()> {
    let len = items.all().len();
    let longest = runner
        .host_threads
        .map_or(sort_tile(size_of::<T>()), |threads| {
            (len / (threads * TILES_PER_THREAD))
                .max(SHORTEST_TILE)
                .min(TILE_BYTES / size_of::<T>())
        });
    // On a host the levels go back and forth between the items' memory and one spare copy.
    let spare = runner
        .own_threads()
        .map(|_| Shared::<T>::new(len))
        .transpose()?;
    if spare.is_some() {
        items.reserve_on_host()?;
    }
    let levels =
        len.div_ceil(longest).next_power_of_two().ilog2().max(1) | u32::from(spare.is_some());
    let tile = len.div_ceil(1 << levels);
    let halves_of = |runs: Runs, level: u32| match &spare {
        // SAFETY: both have space for all items, and outlive the halves.
        Some(spare) => unsafe { runs.within([spare.at(0), items.host()][level as usize % 2]) },
        None => runs.vacant::<T>(),
    };
    let mut runs = Runs {
        len,
        tile,
        run: tile,
    };
    let mut halves = halves_of(runs, 0);
    sort_tiles(input, order, (runs, halves.each_ref()), runner)?;
    let merging = Merging {
        precedes: order.precedes(),
        is_total: O::IS_TOTAL,
        overwritten: spare.as_ref().map(|_| items),
        runner,
    };
    for level in 1..=levels {
        let next = (level < levels).then(|| halves_of(runs.merged(), level));
        let none = storage::vacant::<T>(Extent::column(0));
        let to = next.as_ref().map_or([items, &none], <[_; 2]>::each_ref);
        if let Err(error) = merging.level(runs, halves.each_ref(), to) {
            if let Some(spare) = &spare {
                // A user's slice gets all its items back. They are in the buffer that the level has read.
                let whole = [items.host(), spare.at(0)][level as usize % 2];
                // SAFETY: the level before has filled that buffer.
                unsafe { items.host::<T>().copy_from(whole, len) };
                items.spoil(&error);
            }
            return Err(error);
        }
        (runs, halves) = (runs.merged(), next.unwrap_or(halves));
    }
    Ok(())
}

fn sort_tiles<T: Element, O: Order<T>>(
    items: &Storage,
    order: &O,
    (runs, halves): (Runs, [&Storage; 2]),
    runner: Runner<'_>,
) -> Result<()> {
    let (Runs { len, tile, .. }, is_total, precedes) = (runs, O::IS_TOTAL, order.precedes());
    let kind = OpKind::Sort(Sort::Tiles {
        len,
        tile,
        is_total,
    });
    runner.run(&Pass {
        op: Op::new::<(SortTiles, T, O)>(kind, Extent::column(runs.tiles()), &|tiles, operands| {
            let own = Footprint::among(runs.start(tiles.start)..runs.start(tiles.end));
            operands.named("input", Operand::Reads(items, own));
            operands.named_kernel("precedes", &precedes, &[T::KIND; 2]);
            runs.write(halves, &tiles, operands);
        }),
        grain: 1,
        calls_per_item: tile * (tile.ilog2() as usize + 1),
        // SAFETY: the executor has made the operands ready, and these tiles ours.
        action: Action::Each(&|tiles, mode| unsafe {
            with_scratch(tile, |spare| {
                for tile in tiles {
                    let (to, len) = (
                        runs.address::<T>(halves, tile),
                        runs.start(tile + 1) - runs.start(tile),
                    );
                    to.copy_from_nonoverlapping(items.host::<T>().add(runs.start(tile)), len);
                    order.sort_here(slice::from_raw_parts_mut(to, len), spare, mode);
                }
            });
        }),
    })
}

struct Merging<'a, K> {
    precedes: K,
    is_total: bool,
    /// The storage whose memory holds some of the runs.
    overwritten: Option<&'a Storage>,
    runner: Runner<'a>,
}

impl<K> Merging<'_, K> {
    fn level<T: Element>(&self, runs: Runs, from: [&Storage; 2], to: [&Storage; 2]) -> Result<()>
    where
        K: Kernel<(T, T), Output = bool>,
    {
        let is_sampled = self.runner.divides(2 * runs.len * size_of::<T>())
            && runs.run >= WORTH_SAMPLING * runs.tile;
        let sampled = is_sampled
            .then(|| self.split_samples(runs, from))
            .transpose()?;
        let near = sampled
            .as_ref()
            .map(written::<usize>)
            .transpose()?
            .flatten();
        let is_step = |pair: &[usize]| pair[1].wrapping_sub(pair[0]) <= 1;
        if near.is_some_and(|near| !near.windows(2).all(is_step)) {
            return fault::catch(|| disorder());
        }
        let splits = self.split(runs, from, sampled.as_ref().zip(near))?;
        let (Runs { len, tile, run }, is_total, precedes) = (runs, self.is_total, &self.precedes);
        let kind = OpKind::Sort(Sort::Merge {
            len,
            tile,
            run,
            is_total,
        });
        self.runner.run(&Pass {
            op: Op::new::<(MergeRuns, T, K)>(
                kind,
                Extent::column(runs.tiles()),
                &|tiles, operands| {
                    runs.read(from, [tiles.start, tiles.end], near, operands);
                    let own = Footprint::among(tiles.start..tiles.end + 1);
                    operands.named("splits", Operand::Reads(&splits, own));
                    operands.named_kernel("precedes", precedes, &[T::KIND; 2]);
                    runs.merged().write(to, &tiles, operands);
                    self.overwritten
                        .map(|items| operands.add(Operand::Writes(items, items.all())));
                },
            ),
            grain: 1,
            calls_per_item: tile,
            // SAFETY: the executor has made the operands ready, and these tiles ours. Each split
            // lies in its window.
            action: Action::Each(&|tiles, mode| unsafe {
                in_scalars(
                    mode,
                    #[inline(always)]
                    || {
                        let env = precedes.bind();
                        for tile in tiles {
                            let [first, last] = [tile, tile + 1].map(|tile| {
                                let evens = *splits.host::<usize>().add(tile);
                                [evens, runs.start(tile) - evens]
                            });
                            let [a, b] =
                                [0, 1].map(|half| match last[half].checked_sub(first[half]) {
                                    Some(len) => slice::from_raw_parts(
                                        from[half].host::<T>().add(first[half]),
                                        len,
                                    ),
                                    None => disorder(),
                                });
                            let to = runs.merged().address(to, tile);
                            merge(a, b, to, |a, b| precedes.one(&env, (a, b)));
                        }
                    },
                );
            }),
        })
    }

    fn split_samples<T: Element>(&self, runs: Runs, from: [&Storage; 2]) -> Result<Storage>
    where
        K: Kernel<(T, T), Output = bool>,
    {
        let samples = runs.samples().vacant::<T>();
        for (half, samples) in from.into_iter().zip(&samples) {
            let firsts =
                Selection::StepBy([runs.tile, 1, 1]).of::<usize>(Layout::whole(half.extent()))?;
            Selected::<_, usize>::new(load::<T>(half), firsts).store(samples, self.runner)?;
        }
        self.split(runs.samples(), samples.each_ref(), None)
    }

    /// How many evens lie before each tile, and before the end.
    fn split<T: Element>(
        &self,
        runs: Runs,
        from: [&Storage; 2],
        near: Option<(&Storage, &[usize])>,
    ) -> Result<Storage>
    where
        K: Kernel<(T, T), Output = bool>,
    {
        let splits = storage::vacant::<usize>(Extent::column(runs.tiles() + 1));
        let (Runs { len, tile, run }, is_near, precedes) = (runs, near.is_some(), &self.precedes);
        let (sampled, near) = near.unzip();
        let kind = OpKind::Sort(Sort::Split {
            len,
            tile,
            run,
            is_near,
        });
        self.runner.run(&Pass {
            op: Op::new::<(SplitRuns, T, K)>(kind, splits.extent(), &|tiles, operands| {
                let last = tiles.end.max(tiles.start + 1).min(runs.tiles() + 1) - 1;
                runs.read(from, [tiles.start.min(last), last], near, operands);
                if let Some(sampled) = sampled {
                    operands.named(
                        "near",
                        Operand::Reads(sampled, Footprint::point(tiles.clone())),
                    );
                }
                operands.named_kernel("precedes", precedes, &[T::KIND; 2]);
                operands.named("splits", Operand::Writes(&splits, tiles));
            }),
            grain: 16,
            calls_per_item: run.ilog2() as usize + 1,
            // SAFETY: the executor has made the operands ready, and the search stays in the window.
            action: Action::Each(&|tiles, _| unsafe {
                let (env, [evens, odds]) = (precedes.bind(), from.map(Storage::host::<T>));
                for tile in tiles {
                    let [mut least, mut most] = runs.window(tile, near.map(|near| near[tile]));
                    while least < most {
                        let middle = least.midpoint(most);
                        let pair = (*odds.add(runs.start(tile) - middle - 1), *evens.add(middle));
                        match precedes.one(&env, pair) {
                            true => most = middle,
                            false => least = middle + 1,
                        }
                    }
                    splits.host::<usize>().add(tile).write(least);
                }
            }),
        })?;
        Ok(splits)
    }
}
