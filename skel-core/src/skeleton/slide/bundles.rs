//! Sliding in lane code over segments that lie far apart: those of rows, and those of too
//! few columns to fill a group. Each lane has a segment, and all advance a tile at a time.

use std::ops::Range;

use super::pass::Sliding;
use crate::lanes::{self, LANES, Lanes, QUAD, Strands, prefetch};
use crate::plan::Mode;
use crate::skeleton::lines::Bundle;
use crate::skeleton::{Source, apply, with_scratch};
use crate::{Element, Kernel};

impl<S, T, A, R> Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    /// The steps in a tile. Each lane has room for that many items that enter, items
    /// that leave, and results.
    const TILE: usize = match size_of::<(T, S::Item)>() {
        ..=16 => 64,
        _ => 8,
    };

    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds.
    pub(super) unsafe fn in_bundles(&self, items: Range<usize>, output: *mut T) {
        let room = LANES * Self::TILE;
        with_scratch(2 * room, |inputs| {
            with_scratch(room, |results| {
                for bundle in self.lines.bundles(items) {
                    // SAFETY: by the caller's promise. The scratch has room for a tile.
                    unsafe {
                        if bundle.is_sparse() {
                            self.in_scalars(bundle.items, Mode::Scalar, output);
                            continue;
                        }
                        lanes::with_simd(
                            #[inline(always)]
                            || self.bundle(&bundle, [inputs, inputs.add(room)], results, output),
                        );
                    }
                }
            });
        });
    }

    /// # Safety
    /// As for [`Self::in_bundles`]. `new`, `old` and `results` each have room for a tile in every
    /// lane.
    #[inline(always)]
    unsafe fn bundle(
        &self,
        bundle: &Bundle,
        [new, old]: [*mut S::Item; 2],
        results: *mut T,
        output: *mut T,
    ) {
        let (add, remove) = (&self.total.add, &self.total.remove);
        let staged = Strands::evenly(results, Self::TILE, LANES);
        // SAFETY: a tile's steps fit in the room, and do not go past the segments.
        unsafe {
            let (adding, removing) = (add.bind(), remove.bind());
            let mut total = Lanes::splat(&self.total.initial);
            for done in (0..self.width).step_by(Self::TILE) {
                let steps = Self::TILE.min(self.width - done);
                self.tile(bundle, done, steps, new).for_each(
                    0..steps,
                    #[inline(always)]
                    |items| total = apply(add, &adding, total, items),
                );
            }
            // A step notes the total, and then moves on. There is no move after the last.
            for done in (0..bundle.len).step_by(Self::TILE) {
                let (steps, mut k) = (Self::TILE.min(bundle.len - 1 - done), 0);
                let entering = self.tile(bundle, done + self.width, steps, new);
                let leaving = self.tile(bundle, done, steps, old);
                while (Strands::<T>::HAS_QUADS || Strands::<S::Item>::HAS_QUADS)
                    && k + QUAD <= steps
                {
                    let (old, new, mut totals) = (leaving.quad(k), entering.quad(k), [total; QUAD]);
                    for n in 0..QUAD {
                        totals[n] = total;
                        total = apply(remove, &removing, total, old[n]);
                        total = apply(add, &adding, total, new[n]);
                    }
                    staged.set_quad(k, totals);
                    k += QUAD;
                }
                let len = Self::TILE.min(bundle.len - done);
                for k in k..len {
                    staged.set(k, total);
                    if k < steps {
                        total = apply(remove, &removing, total, leaving.get(k));
                        total = apply(add, &adding, total, entering.get(k));
                    }
                }
                self.write_out(bundle, done..done + len, results, output);
            }
        }
    }

    /// Each lane's `len` items from `offset` into its first window. Those that do not lie
    /// side by side in the input are copied to `room`.
    ///
    /// # Safety
    /// The items lie in the segments' windows, which are current. `len` is at most a tile, and
    /// `room` has one for every lane.
    #[inline(always)]
    unsafe fn tile(
        &self,
        bundle: &Bundle,
        offset: usize,
        len: usize,
        room: *mut S::Item,
    ) -> Strands<S::Item> {
        let (input, is_dense) = (self.input.address(), self.inputs.strides().1 == 1);
        let mut firsts = [input; LANES];
        for (lane, &(line, position)) in bundle.starts.iter().enumerate() {
            let index = self.first_index(position) + offset as isize;
            // SAFETY: the items are in the segment's footprint, and fit in the lane's room.
            firsts[lane] = unsafe {
                match usize::try_from(index) {
                    Ok(index) if is_dense && index + len <= self.inputs.len => {
                        input.add(self.inputs.item(line, index))
                    }
                    _ => self.copy(line, index, len, room.add(lane * Self::TILE)),
                }
            };
            if offset >= self.width {
                prefetch(firsts[lane].wrapping_add(Self::TILE), Self::TILE);
            }
        }
        Strands(firsts)
    }

    /// Copies `len` items of a line from `index` on, and returns `to`.
    ///
    /// # Safety
    /// The items lie in a segment's windows, which are current, and `to` has room for them.
    #[inline(never)]
    unsafe fn copy(
        &self,
        line: usize,
        index: isize,
        len: usize,
        to: *mut S::Item,
    ) -> *const S::Item {
        let mut done = 0;
        while done < len {
            let stretch = self.stretch(line, index + done as isize);
            let (from, count) = (stretch.first, stretch.len.min(len - done));
            // SAFETY: the stretch has these items, and `to` has room for them.
            unsafe {
                let to = to.add(done);
                // Each of the first three is a vector loop.
                match stretch.step {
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
        to
    }

    /// Results go out a tile at a time. The lanes' rows may lie in one set of the cache,
    /// where smaller writes would keep evicting each other.
    ///
    /// # Safety
    /// `results` has these steps of each lane, whose outputs are the caller's.
    #[inline(always)]
    unsafe fn write_out(
        &self,
        bundle: &Bundle,
        steps: Range<usize>,
        results: *const T,
        output: *mut T,
    ) {
        let (step, len) = (self.lines.strides().1, steps.len());
        for (lane, &(line, position)) in bundle.starts[..bundle.items.len()].iter().enumerate() {
            // SAFETY: the lane has these results, and its segment has their places.
            unsafe {
                let from = results.add(lane * Self::TILE);
                let to = output.add(self.lines.item(line, position + steps.start));
                if step == 1 && len == Self::TILE {
                    to.copy_from_nonoverlapping(from, Self::TILE);
                    prefetch(to.wrapping_add(Self::TILE), Self::TILE);
                } else {
                    (0..len).for_each(|k| to.add(k * step).write(*from.add(k)));
                }
            }
        }
    }
}
