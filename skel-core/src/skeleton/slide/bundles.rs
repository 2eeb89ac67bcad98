//! Sliding in lane code over segments that lie far apart: those of rows, and those of too
//! few columns to fill a gang. Each lane has a segment, and all advance a tile at a time.

use std::ops::Range;

use skel_kernel::lanes::{self, Lanes};
use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::tiles::Tiles;
use super::totals::Totals;
use super::windows::Windows;
use crate::chain::apply;
use crate::skeleton::lines::Bundle;

impl<T: Element, K: Kernel<(T, T), Output = T>> Windows<'_, T, K> {
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds.
    #[inline(never)]
    pub(super) unsafe fn in_bundles(&self, segments: Range<usize>, output: *mut T) {
        Tiles::with(self.input.on_host(), self.layout.section, |tiles, kept| {
            for bundle in self.lines.bundles(segments) {
                // SAFETY: by the caller's promise. `kept` has space for a section.
                unsafe {
                    if bundle.is_sparse() {
                        self.in_scalars(bundle.items, Mode::Scalar, output);
                        continue;
                    }
                    lanes::with_simd(
                        #[inline(always)]
                        || self.bundle(&bundle, &tiles, kept, output),
                    );
                }
            }
        });
    }

    /// An item that is joined to the prefix takes the place of the suffix just used. So unless
    /// there are middles, the next section is then in `kept`, and each item is read once.
    ///
    /// # Safety
    /// As for [`Self::in_bundles`], and `kept` has space for a section.
    #[inline(always)]
    unsafe fn bundle(
        &self,
        bundle: &Bundle,
        tiles: &Tiles<'_, T>,
        kept: *mut Lanes<T>,
        output: *mut T,
    ) {
        let (operator, section, has_middles) =
            (self.operator, self.layout.section, self.has_middles());
        let run = if has_middles { section } else { bundle.len };
        // SAFETY: the steps fit in a tile, and do not go past the segments.
        unsafe {
            let (env, mut prefix) = (operator.bind(), Lanes::zeroed());
            for start in (0..bundle.len).step_by(run) {
                let first = self.first_index(start);
                tiles.load(bundle, first..first + section as isize, kept);
                if has_middles {
                    let middle = |(line, position)| self.middle(line, position + start);
                    let middles = bundle.starts.map(|at| middle(at).unwrap_or_default());
                    prefix = Lanes::gather(|lane| middles[lane]);
                    let indices = self.after_middle(start);
                    prefix = fold(tiles, bundle, indices, (operator, &env), prefix);
                }
                let (end, mut k) = (bundle.len.min(start + run), 0);
                for done in (start..end).step_by(Tiles::<T>::LEN) {
                    let steps = done..end.min(done + Tiles::<T>::LEN);
                    let entering = self.last_index(steps.start)..self.last_index(steps.end);
                    tiles.load(bundle, entering, tiles.tile);
                    for step in 0..steps.len() {
                        if k == 0 {
                            self.suffixes(&env, kept);
                        }
                        let item = *tiles.tile.add(step);
                        prefix = match k > 0 || has_middles {
                            true => apply(operator, &env, prefix, item),
                            false => item,
                        };
                        let suffix = kept.add(k).replace(item);
                        *tiles.tile.add(step) = apply(operator, &env, suffix, prefix);
                        k = if k + 1 == section { 0 } else { k + 1 };
                    }
                    tiles.store(bundle, steps, self.lines, output);
                }
            }
        }
    }

    /// Replaces the items of a section with their suffixes.
    ///
    /// # Safety
    /// The contract of lane code holds, and `items` has a section.
    #[inline(always)]
    unsafe fn suffixes(&self, env: &K::Env, items: *mut Lanes<T>) {
        let last = self.layout.section - 1;
        // SAFETY: by the caller's promise.
        unsafe {
            let mut suffix = *items.add(last);
            for k in (0..last).rev() {
                suffix = apply(self.operator, env, *items.add(k), suffix);
                *items.add(k) = suffix;
            }
        }
    }
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Totals<'_, T, K> {
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds.
    #[inline(never)]
    pub(super) unsafe fn in_bundles(&self, sections: Range<usize>, output: *mut T) {
        Tiles::with(self.input.on_host(), 0, |tiles, _| {
            for bundle in self.lines.bundles(sections) {
                let tail = self.tail(0);
                // SAFETY: by the caller's promise.
                unsafe {
                    if bundle.is_sparse() {
                        self.in_scalars(bundle.items, Mode::Scalar, output);
                        continue;
                    }
                    tiles.load(&bundle, tail.start - 1..tail.start, tiles.tile);
                    lanes::with_simd(
                        #[inline(always)]
                        || {
                            let operator = (self.operator, &self.operator.bind());
                            let totals = fold(&tiles, &bundle, tail, operator, *tiles.tile);
                            totals.write(output.add(bundle.items.start), bundle.items.len());
                        },
                    );
                }
            }
        });
    }
}

/// Joins each lane's items at these indices to `total`, from the left.
///
/// # Safety
/// As for [`Tiles::load`].
#[inline(always)]
unsafe fn fold<T: Element, K: Kernel<(T, T), Output = T>>(
    tiles: &Tiles<'_, T>,
    bundle: &Bundle,
    indices: Range<isize>,
    (operator, env): (&K, &K::Env),
    mut total: Lanes<T>,
) -> Lanes<T> {
    for first in indices.clone().step_by(Tiles::<T>::LEN) {
        let indices = first..indices.end.min(first + Tiles::<T>::LEN as isize);
        // SAFETY: the items are current, and fit in the tile.
        unsafe {
            tiles.load(bundle, indices.clone(), tiles.tile);
            for step in 0..indices.len() {
                total = apply(operator, env, total, *tiles.tile.add(step));
            }
        }
    }
    total
}
