//! Moving the items of a bundle's segments into lanes and back, a tile at a time.

use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::{self, LANES, Lanes, Strands, prefetch};

use super::padded::Items;
use crate::chain::with_scratch;
use crate::skeleton::lines::{Bundle, Lines};

/// A slide's input, and scratch for moving it.
pub(super) struct Tiles<'a, T> {
    items: Items<'a, T>,
    /// A tile in lanes, for the caller.
    pub(super) tile: *mut Lanes<T>,
    /// A tile in which each lane's items lie side by side.
    strands: *mut T,
}

impl<'a, T: Element> Tiles<'a, T> {
    /// How many items each lane has in a tile.
    pub(super) const LEN: usize = match size_of::<T>() {
        ..=8 => 64,
        _ => 8,
    };

    /// Lends `work` the tiles, and scratch for `more` gangs.
    #[inline(always)]
    pub(super) fn with(items: Items<'a, T>, more: usize, work: impl FnOnce(Self, *mut Lanes<T>)) {
        with_scratch(2 * Self::LEN + more, |tile: *mut Lanes<T>| {
            let strands = tile.wrapping_add(Self::LEN).cast();
            let tiles = Self {
                items,
                tile,
                strands,
            };
            work(tiles, tile.wrapping_add(2 * Self::LEN));
        });
    }

    /// Reads each lane's items at these indices, counted from its segment's position.
    ///
    /// # Safety
    /// The contract of lane code holds, the items are current, and `to` has space for them.
    #[inline(never)]
    pub(super) unsafe fn load(&self, bundle: &Bundle, indices: Range<isize>, to: *mut Lanes<T>) {
        // SAFETY: by the caller's promise.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let mut to = to;
                    for first in indices.clone().step_by(Self::LEN) {
                        let len = Self::LEN.min(indices.end.abs_diff(first));
                        self.strands(bundle, first, len).read_into(to, len);
                        to = to.add(len);
                    }
                },
            );
        }
    }

    /// Each lane's `len` items from `first` on. Those that do not lie side by side in the
    /// input are copied.
    ///
    /// # Safety
    /// The items are current, and `len` is at most a tile.
    #[inline(always)]
    unsafe fn strands(&self, bundle: &Bundle, first: isize, len: usize) -> Strands<T> {
        let lines = self.items.lines;
        let mut firsts = [self.strands.cast_const(); LANES];
        for (lane, &(line, position)) in bundle.starts.iter().enumerate() {
            let index = first + position as isize;
            if lines.strides().1 == 1 && index >= 0 && index as usize + len <= lines.len {
                firsts[lane] = self.items.at(line, index);
                prefetch(firsts[lane].wrapping_add(Self::LEN), Self::LEN);
            } else {
                // SAFETY: the items are current, and fit in the lane's part of the scratch.
                firsts[lane] = unsafe { self.copy(line, index, len, lane) };
            }
        }
        Strands(firsts)
    }

    /// Copies `len` items of a line from `index` on to a lane's strand, and gives its start.
    ///
    /// # Safety
    /// As for [`Self::strands`].
    #[inline(never)]
    unsafe fn copy(&self, line: usize, index: isize, len: usize, lane: usize) -> *const T {
        let (strand, mut done) = (self.strands.wrapping_add(lane * Self::LEN), 0);
        while done < len {
            let run = self.items.run(line, index + done as isize);
            let (from, count) = (run.first, run.len.min(len - done));
            // SAFETY: the run has these items, and the strand has space for them.
            unsafe {
                let to = strand.add(done);
                // Each of the first three arms compiles to a vector loop.
                match run.step {
                    1 => to.copy_from_nonoverlapping(from, count),
                    0 => (0..count).for_each(|k| to.add(k).write(*from)),
                    -1 => (0..count).for_each(|k| to.add(k).write(*from.sub(k))),
                    step => {
                        (0..count).for_each(|k| to.add(k).write(*from.offset(k as isize * step)))
                    }
                }
            }
            done += count;
        }
        strand
    }

    /// Writes the tile to these steps of each segment. It goes by way of the strands: the lanes'
    /// rows may lie in one set of the cache, where smaller writes would keep evicting each other.
    ///
    /// # Safety
    /// The contract of lane code holds. The tile has the steps, whose outputs are the caller's.
    #[inline(never)]
    pub(super) unsafe fn store(
        &self,
        bundle: &Bundle,
        steps: Range<usize>,
        lines: Lines,
        output: *mut T,
    ) {
        let (step, len) = (lines.strides().1, steps.len());
        let strands = Strands::evenly(self.strands, Self::LEN, LANES);
        // SAFETY: the tile and the strands have the steps, and each segment has their places.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    strands.write_from(self.tile, len);
                    let starts = &bundle.starts[..bundle.items.len()];
                    for (&(line, position), from) in starts.iter().zip(strands.0) {
                        let to = output.add(lines.item(line, position + steps.start));
                        if step == 1 && len == Self::LEN {
                            to.copy_from_nonoverlapping(from, Self::LEN);
                            prefetch(to.wrapping_add(Self::LEN), Self::LEN);
                        } else {
                            (0..len).for_each(|k| to.add(k * step).write(*from.add(k)));
                        }
                    }
                },
            );
        }
    }
}
