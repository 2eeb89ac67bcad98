//! Many bins, on a host. One pass orders each tile of pairs by *bucket*, which is a range of bins.
//! In the next a thread takes a bucket's pairs from all tiles in order, while its bins are in the cache.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand, SEGMENT_RUN};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Shared, Source, TypedOperands, compute, in_scalars, with_scratch};

/// The bytes of bins that a bucket should have, within these bounds on the buckets' number.
const BUCKET_BYTES: usize = 128 << 10;
const BUCKETS: [usize; 2] = [64, 1024];

/// The bytes of a tile's pairs, which are ordered in the cache.
const TILE_BYTES: usize = 256 << 10;

struct Buckets<T> {
    len: usize,
    tile: usize,
    count: usize,
    /// A bucket has `1 << shift` bins.
    shift: u32,
    /// Each pair's bin within its bucket, and its value.
    pairs: Shared<(u32, T)>,
    /// Where each bucket starts in each tile, and where the tile ends.
    starts: Shared<u32>,
}

pub(super) fn join<T: Element>(
    pairs: &impl Source<Item = (usize, T)>,
    operator: &impl Kernel<(T, T), Output = T>,
    bins: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let (len, bin_count) = (pairs.extent().items(), bins.all().len());
    let wanted = (bin_count * size_of::<T>() / BUCKET_BYTES).clamp(BUCKETS[0], BUCKETS[1]);
    let shift = bin_count
        .div_ceil(wanted)
        .next_power_of_two()
        .ilog2()
        .min(u32::BITS);
    let (count, tile) = (
        bin_count.div_ceil(1 << shift),
        len.min(TILE_BYTES / size_of::<(usize, T)>()),
    );
    let tiles = len.div_ceil(tile);
    let (ordered, starts) = (Shared::new(len)?, Shared::new(tiles * (count + 1))?);
    let buckets = Buckets {
        len,
        tile,
        count,
        shift,
        pairs: ordered,
        starts,
    };
    pairs.earlier(runner.reading(true))?;
    runner.run(&Pass {
        op: Op::on_host(Extent::column(tiles), &|_, operands| {
            operands.input(pairs, Footprint::among(0..len));
            // The tiles stay in this process, so no cluster may split the pass.
            operands.add(Operand::Changes(bins, bins.all()));
        }),
        grain: pairs.grain().div_ceil(tile),
        calls_per_item: tile,
        // SAFETY: the executor has made the operands ready, and these tiles ours.
        action: Action::Each(&|tiles, mode| unsafe {
            let mut bound = pairs.bind(mode);
            with_scratch(tile, |own| {
                for tile in tiles {
                    let items = buckets.items(tile);
                    compute(pairs, &mut bound, items.clone(), mode, own);
                    buckets.order(tile, slice::from_raw_parts(own, items.len()));
                }
            });
        }),
    })?;
    runner.run(&Pass {
        op: Op::on_host(Extent::column(count), &|_, operands| {
            operands.combine(operator);
            operands.add(Operand::Changes(bins, bins.all()));
        }),
        grain: if len < SEGMENT_RUN { count } else { 1 },
        calls_per_item: len.div_ceil(count.max(1)),
        // SAFETY: the executor has made the operands ready, and these buckets' bins ours. All tiles are ordered.
        action: Action::Each(&|own, mode| unsafe {
            buckets.fold(own, operator, bins.host(), mode)
        }),
    })
}

impl<T: Element> Buckets<T> {
    fn items(&self, tile: usize) -> Range<usize> {
        tile * self.tile..self.len.min((tile + 1) * self.tile)
    }

    /// # Safety
    /// The tile is the caller's, these are its pairs, and their bins exist.
    unsafe fn order(&self, tile: usize, pairs: &[(usize, T)]) {
        let (first, shift) = (tile * (self.count + 1), self.shift);
        // SAFETY: by the caller's promise. Each bucket's start counts up to that of the next.
        unsafe {
            self.starts.at(first).write_bytes(0, self.count + 1);
            let places = self.starts.part(first + 1..first + 1 + self.count);
            pairs
                .iter()
                .for_each(|pair| *places.get_unchecked_mut(pair.0 >> shift) += 1);
            (places.iter_mut()).fold(0, |before, place| before + std::mem::replace(place, before));
            let to = self.pairs.at(tile * self.tile);
            for &(bin, value) in pairs {
                let place = places.get_unchecked_mut(bin >> shift);
                let at = std::mem::replace(place, *place + 1);
                to.add(at as usize)
                    .write(((bin & ((1 << shift) - 1)) as u32, value));
            }
        }
    }

    /// A bucket's pairs in each tile.
    ///
    /// # Safety
    /// All tiles are ordered.
    #[inline(always)]
    unsafe fn pairs_of(&self, bucket: usize) -> impl Iterator<Item = &[(u32, T)]> {
        // SAFETY: by the caller's promise.
        (0..self.len.div_ceil(self.tile)).map(move |tile| unsafe {
            let [start, end] = *self
                .starts
                .at(tile * (self.count + 1) + bucket)
                .cast::<[u32; 2]>();
            slice::from_raw_parts(
                self.pairs.at(tile * self.tile + start as usize),
                (end - start) as usize,
            )
        })
    }

    /// Joins the pairs to their bins, in the runs of a segment. A bin counts its items up to a run's length,
    /// and then again for each later run, whose total is apart.
    ///
    /// # Safety
    /// The captures are current, the CPU supports the mode, all tiles are ordered, and the buckets' bins
    /// are the caller's.
    unsafe fn fold(
        &self,
        buckets: Range<usize>,
        operator: &impl Kernel<(T, T), Output = T>,
        bins: *mut T,
        mode: Mode,
    ) {
        const RUN: u16 = SEGMENT_RUN as u16;
        let (mut counts, mut apart, mut long) = (Vec::<u16>::new(), Vec::<T>::new(), Vec::new());
        // SAFETY: by the caller's promise. A run's total is written before it is read.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = operator.bind();
                    let join = |to: *mut T, value| *to = operator.one(&env, (*to, value));
                    for bucket in buckets {
                        let bins = bins.add(bucket << self.shift);
                        if self.pairs_of(bucket).map(<[_]>::len).sum::<usize>() <= SEGMENT_RUN {
                            self.pairs_of(bucket)
                                .flatten()
                                .for_each(|&(bin, value)| join(bins.add(bin as usize), value));
                            continue;
                        }
                        counts.clear();
                        counts.resize(1 << self.shift, 0);
                        apart.reserve(1 << self.shift);
                        let apart = apart.as_mut_ptr();
                        for pairs in self.pairs_of(bucket) {
                            for &(bin, value) in pairs {
                                let (bin, count) =
                                    (bin as usize, counts.get_unchecked_mut(bin as usize));
                                if *count < RUN {
                                    join(bins.add(bin), value);
                                } else if *count % RUN != 0 {
                                    join(apart.add(bin), value);
                                } else {
                                    match *count {
                                        RUN => long.push(bin),
                                        _ => join(bins.add(bin), *apart.add(bin)),
                                    }
                                    *count = RUN;
                                    apart.add(bin).write(value);
                                }
                                *count += 1;
                            }
                        }
                        long.drain(..)
                            .for_each(|bin| join(bins.add(bin), *apart.add(bin)));
                    }
                },
            );
        }
    }
}
