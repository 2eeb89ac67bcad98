//! A radix sort on the threads of a host.
//!
//! The items move once through memory, into buckets by their highest digit. A thread then sorts a
//! bucket in its cache. A bucket that is too large for that is partitioned in turn.

use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::radix::{Digit, Places, Radix, WIDEST};
use crate::chain::{Shared, TypedOperands, with_scratch};

/// The bytes that a bucket should have, and the most that one thread sorts.
const BUCKET_BYTES: usize = 32 << 10;
const CACHED_BYTES: usize = 512 << 10;

const CHUNKS_PER_THREAD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Buffer {
    Input,
    Spare,
    Output,
}

/// Items whose keys agree from bit `below` on.
struct Bucket {
    items: Range<usize>,
    below: usize,
    buffer: Buffer,
}

struct Sorting<'a, T, B, P> {
    radix: &'a Radix<T, B, P>,
    input: &'a Storage,
    items: &'a Storage,
    spare: Shared<T>,
}

pub(super) fn sort<T: Element>(
    radix: &Radix<T, impl Kernel<(T, usize), Output = u64>, impl Kernel<(T, T), Output = bool>>,
    [input, items]: [&Storage; 2],
    threads: usize,
    runner: Runner<'_>,
) -> Result<()> {
    let is_large =
        |bucket: &Bucket| bucket.items.len() > CACHED_BYTES / size_of::<T>() && bucket.below > 0;
    let all = Bucket {
        items: items.all(),
        below: radix.width,
        buffer: Buffer::Input,
    };
    let spare = Shared::new(if is_large(&all) { all.items.len() } else { 0 })?;
    let (sorting, mut open, mut small) = (
        Sorting {
            radix,
            input,
            items,
            spare,
        },
        vec![all],
        Vec::new(),
    );
    while let Some(bucket) = open.pop() {
        match is_large(&bucket) {
            true => open.extend(
                sorting
                    .partition(bucket, threads, runner)?
                    .into_iter()
                    .rev(),
            ),
            false => small.push(bucket),
        }
    }
    sorting.finish(&small, runner)
}

impl<T: Element, B: Kernel<(T, usize), Output = u64>, P: Kernel<(T, T), Output = bool>>
    Sorting<'_, T, B, P>
{
    /// Runs a pass of `count` items, which together make about so many `calls`.
    fn each(
        &self,
        count: usize,
        calls: usize,
        runner: Runner<'_>,
        work: &(dyn Fn(Range<usize>, Mode) + Sync),
    ) -> Result<()> {
        runner.run(&Pass {
            op: Op::on_host(Extent::column(count), &|_, operands| {
                operands.kernel(&self.radix.bits);
                operands.add(Operand::Reads(
                    self.input,
                    Footprint::among(self.input.all()),
                ));
                operands.add(Operand::Writes(self.items, self.items.all()));
            }),
            grain: 1,
            calls_per_item: calls.div_ceil(count),
            action: Action::Each(work),
        })
    }

    fn first(&self, buffer: Buffer) -> *mut T {
        match buffer {
            Buffer::Input => self.input.host(),
            Buffer::Spare => self.spare.at(0),
            Buffer::Output => self.items.host(),
        }
    }

    /// Gives the parts that have items, in order.
    fn partition(&self, bucket: Bucket, threads: usize, runner: Runner<'_>) -> Result<Vec<Bucket>> {
        let Bucket {
            items: all, buffer, ..
        } = &bucket;
        let other = if *buffer == Buffer::Spare {
            Buffer::Output
        } else {
            Buffer::Spare
        };
        let chunks = (threads * CHUNKS_PER_THREAD)
            .min(all.len() * size_of::<T>() / BUCKET_BYTES)
            .min(all.len());
        let border = |chunk: usize| all.start + (all.len() * chunk).div_ceil(chunks);
        // SAFETY: only passes call this, which have the items ready and move them to the other buffer.
        let items_of = |chunk: usize| unsafe {
            slice::from_raw_parts(
                self.first(*buffer).add(border(chunk)),
                border(chunk + 1) - border(chunk),
            )
        };
        let each = |work: &(dyn Fn(usize, Mode) + Sync)| {
            self.each(chunks, all.len(), runner, &|chunks, mode| {
                chunks.for_each(|chunk| work(chunk, mode))
            })
        };
        let below = AtomicUsize::new(0);
        each(&|chunk, mode| {
            if below.load(Ordering::Relaxed) < bucket.below {
                // SAFETY: the pass has the captures ready.
                let own = unsafe {
                    (self.radix).differing(items_of(chunk), items_of(0)[0], bucket.below, mode)
                };
                below.fetch_max(own, Ordering::Relaxed);
            }
        })?;
        let below @ 1.. = below.into_inner() else {
            return Ok(vec![Bucket { below: 0, ..bucket }]);
        };
        let width = ((all.len() * size_of::<T>() / BUCKET_BYTES).ilog2() as usize)
            .min(WIDEST)
            .min(below);
        let (digit, values) = (
            Digit {
                from: below - width,
                width,
            },
            1 << width,
        );
        let places = Shared::filled(chunks * values, Places::default());
        // SAFETY: a chunk's counts belong to whoever has the chunk, and between passes to this thread.
        let places_of = |chunk: usize| unsafe { places.part(chunk * values..(chunk + 1) * values) };
        // SAFETY: the pass has the captures ready.
        each(&|chunk, mode| unsafe {
            self.radix
                .count(items_of(chunk), digit, places_of(chunk), mode)
        })?;
        let mut next = all.start;
        let parts = Vec::from_iter((0..values).filter_map(|value| {
            let start = next;
            for chunk in 0..chunks {
                next = places_of(chunk)[value].move_to(next);
            }
            (start < next).then_some(Bucket {
                items: start..next,
                below: digit.from,
                buffer: other,
            })
        }));
        // SAFETY: the counts have given each item a place of its own in the other buffer.
        each(&|chunk, mode| unsafe {
            (self.radix).scatter(
                items_of(chunk),
                digit,
                places_of(chunk),
                self.first(other),
                mode,
            );
        })?;
        Ok(parts)
    }

    /// Sorts each bucket, and leaves it in the storage.
    fn finish(&self, buckets: &[Bucket], runner: Runner<'_>) -> Result<()> {
        // SAFETY: the pass has the operands ready, and a bucket's places in both buffers are its own.
        self.each(
            buckets.len(),
            4 * self.items.all().len(),
            runner,
            &|own, mode| unsafe {
                let unsorted = buckets[own.clone()]
                    .iter()
                    .filter(|bucket| bucket.below > 0);
                with_scratch(
                    unsorted.map(|bucket| bucket.items.len()).max().unwrap_or(0),
                    |spare| {
                        for bucket in &buckets[own] {
                            let (start, len) = (bucket.items.start, bucket.items.len());
                            let to = self.first(Buffer::Output).add(start);
                            to.copy_from(self.first(bucket.buffer).add(start), len);
                            if bucket.below > 0 {
                                self.radix.sort(
                                    slice::from_raw_parts_mut(to, len),
                                    spare,
                                    bucket.below,
                                    mode,
                                );
                            }
                        }
                    },
                );
            },
        )
    }
}
