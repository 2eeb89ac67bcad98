//! A block in lane code: packed panels and a register tile, after Goto and van de Geijn, "Anatomy of
//! high-performance matrix multiplication".
//!
//! A *panel* is some columns of the right factor over a slice of `k`. It is packed as gangs, and stays
//! in the second cache while all rows pass over it. A *tile* is the totals of a few rows and a few
//! gangs, which stay in registers through the slice.
//!
//! This departs from the paper in two ways. A tile starts from its totals, where the paper adds to
//! them at the end, which would split the chains. And rows whose items lie side by side are read in
//! place, as a tile has few.
//!
//! At an edge, spare rows and lanes repeat the last, so a kernel meets no item that is not real.

use std::mem::MaybeUninit;

use skel_kernel::lanes::{Gang, LANES, Lanes, prefetch, register_bytes, with_simd};
use skel_kernel::{Element, Kernel};

use super::block::{Block, Lines, pieces};
use crate::chain::{gangs, with_scratch};

/// The bytes of a panel, and the fewest of one of its columns.
const PANEL_BYTES: usize = 256 << 10;
const COLUMN_BYTES: usize = 1 << 10;

/// The rows that are packed at once, if they must be. They are whole tiles and whole cache lines.
const PACKED_ROWS: usize = 48;

/// A slice of a panel's columns, packed.
#[derive(Clone, Copy)]
struct Panel<B> {
    /// Item `k` of gang `g` lies at `g * pitch + k`.
    gangs: *mut Lanes<B>,
    /// It is odd, so that the gangs lie in different sets of the cache.
    pitch: usize,
    depth: usize,
}

/// The rows of a tile.
struct Rows<T, A, const ROWS: usize> {
    /// Each row's first item in the slice, and the distance to its next.
    items: [*const A; ROWS],
    along: isize,
    /// Each row's first total in the panel.
    totals: [*mut T; ROWS],
    /// A copy of the initial value for each lane, if the chains start here.
    initial: Option<*const T>,
}

impl<T: Element, A: Element, B: Element, K: Kernel<(T, A, B), Output = T>> Block<'_, T, A, B, K> {
    /// The larger of the sizes of a total and of a panel's item.
    const SIZE: usize = match size_of::<T>() > size_of::<B>() {
        true => size_of::<T>(),
        false => size_of::<B>(),
    };

    /// # Safety
    /// The contracts of the type and of lane code hold, and the depth is not 0.
    pub(super) unsafe fn in_panels(&self) {
        let size = size_of::<A>().max(size_of::<B>()).max(4);
        // A narrow panel is deeper, so that rows are read in longer runs.
        let column = PANEL_BYTES / self.right.count.next_multiple_of(4 * LANES);
        let most = (column.max(COLUMN_BYTES) / size).max(LANES);
        let depth = self.depth.div_ceil(self.depth.div_ceil(most));
        let fit = (PANEL_BYTES / (most * size * LANES)).max(1);
        let (count, pitch) = (fit.min(self.right.count.div_ceil(LANES)), depth | 1);
        let packed_rows = match self.left.along {
            -1..=1 => 0,
            _ => PACKED_ROWS,
        };
        with_scratch(count * pitch, |gangs| {
            with_scratch(packed_rows * depth, |rows: *mut A| {
                let panel = Panel {
                    gangs,
                    pitch,
                    depth,
                };
                let scratch = (panel, count * LANES, (packed_rows > 0).then_some(rows));
                // SAFETY: the caller's promise is passed on, and the scratch has these sizes.
                unsafe {
                    with_simd(
                        #[inline(always)]
                        || self.with_best_tile(scratch),
                    );
                }
            });
        });
    }

    /// A tile's totals take three quarters of the registers.
    ///
    /// # Safety
    /// As for [`Self::with_tile`].
    #[inline(always)]
    unsafe fn with_best_tile(&self, scratch: (Panel<B>, usize, Option<*mut A>)) {
        let has_many = register_bytes() >= 2048;
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if const { Self::SIZE <= 4 } {
                match has_many {
                    true => self.with_tile::<6, 4>(scratch),
                    false => self.with_tile::<6, 1>(scratch),
                }
            } else if const { Self::SIZE <= 8 } {
                match has_many {
                    true => self.with_tile::<6, 2>(scratch),
                    false => self.with_tile::<2, 1>(scratch),
                }
            } else if const { Self::SIZE <= 16 } && has_many {
                self.with_tile::<6, 1>(scratch);
            } else {
                self.with_tile::<1, 1>(scratch);
            }
        }
    }

    /// # Safety
    /// The contracts of the type and of lane code hold. The panel has space for `width` columns,
    /// and `packed` for [`PACKED_ROWS`] rows of its depth.
    #[inline(always)]
    unsafe fn with_tile<const ROWS: usize, const GANGS: usize>(
        &self,
        (panel, width, packed): (Panel<B>, usize, Option<*mut A>),
    ) {
        let initial = self.initial.map(|&initial| [initial; LANES]);
        // SAFETY: by the caller's promise.
        unsafe {
            let env = &self.kernel.bind();
            for cols in pieces(self.right.count, width) {
                for ks in pieces(self.depth, panel.depth) {
                    let depth = ks.len();
                    let panel = Panel { depth, ..panel };
                    panel.pack(self.right.part(cols.clone(), ks.start));
                    let initial = initial.as_ref().filter(|_| ks.start == 0);
                    for band in pieces(self.left.count, PACKED_ROWS) {
                        let left = self.left.part(band.clone(), ks.start);
                        if let Some(packed) = packed {
                            pack_rows::<A, ROWS>(left, depth, packed);
                        }
                        for own in pieces(left.count, ROWS) {
                            let mut rows = Rows {
                                items: [left.first; ROWS],
                                along: packed.map_or(left.along, |_| ROWS as isize),
                                totals: [self.totals; ROWS],
                                initial: initial.map(|it| it.as_ptr()),
                            };
                            for n in 0..ROWS {
                                let row = (own.start + n).min(own.end - 1);
                                rows.totals[n] = self.total(band.start + row, cols.start);
                                rows.items[n] = match packed {
                                    Some(packed) => packed.add(own.start * depth + n),
                                    None => left.at(row, 0),
                                };
                            }
                            self.pass_over::<ROWS, GANGS>(env, &rows, panel, cols.len());
                        }
                    }
                }
            }
        }
    }

    /// Runs the tiles of these rows with the `cols` columns of a panel.
    ///
    /// # Safety
    /// As for [`Self::tile`].
    #[inline(always)]
    unsafe fn pass_over<const ROWS: usize, const GANGS: usize>(
        &self,
        env: &K::Env,
        rows: &Rows<T, A, ROWS>,
        panel: Panel<B>,
        cols: usize,
    ) {
        let mut start = 0;
        // SAFETY: the caller's promise is passed on.
        unsafe {
            while const { GANGS > 1 } && start + GANGS * LANES <= cols {
                let count = LANES;
                self.tile::<ROWS, GANGS>(env, rows, panel, Gang { start, count });
                start += GANGS * LANES;
            }
            for gang in gangs(start..cols) {
                self.tile::<ROWS, 1>(env, rows, panel, gang);
            }
        }
    }

    /// Takes the panel's steps for `GANGS` gangs from `first` on, which all have its count.
    ///
    /// # Safety
    /// The contracts of the type and of lane code hold, and the panel has these gangs.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "these loops must unroll")]
    unsafe fn tile<const ROWS: usize, const GANGS: usize>(
        &self,
        env: &K::Env,
        rows: &Rows<T, A, ROWS>,
        panel: Panel<B>,
        first: Gang,
    ) {
        let mut totals = [[Lanes::<T>::uninit(); GANGS]; ROWS];
        // SAFETY: by the caller's promise. Rows that repeat are all read before any is written.
        unsafe {
            for n in 0..ROWS {
                let own = rows.totals[n].add(first.start).cast_const();
                prefetch(own.wrapping_add(ROWS * self.pitch), GANGS * LANES);
                for g in 0..GANGS {
                    let (from, count) = match rows.initial {
                        Some(initial) => (initial, LANES),
                        None => (own.add(g * LANES), first.count),
                    };
                    totals[n][g] = match count {
                        LANES => Lanes::read_all(from),
                        count => Lanes::read(from, Gang { start: 0, count }),
                    };
                }
            }
            let gangs = panel.gangs.add(first.start / LANES * panel.pitch);
            for k in 0..panel.depth {
                let mut right = [Lanes::<B>::uninit(); GANGS];
                for g in 0..GANGS {
                    (*gangs.add(g * panel.pitch + k)).copy_into(&mut right[g], None);
                }
                for n in 0..ROWS {
                    let left = Lanes::splat(rows.items[n].offset(k as isize * rows.along));
                    for g in 0..GANGS {
                        totals[n][g] = self.step(env, totals[n][g], left, right[g]);
                    }
                }
            }
            for n in 0..ROWS {
                for g in 0..GANGS {
                    let to = rows.totals[n].add(first.start + g * LANES);
                    write(totals[n][g], to, first.count);
                }
            }
        }
    }
}

/// As [`Lanes::write`], but with no call to copy a short gang, which a narrow product has in each row.
///
/// # Safety
/// The contract of lane code holds, and `count` is at most `LANES`.
#[inline(always)]
unsafe fn write<T: Element>(values: Lanes<T>, to: *mut T, count: usize) {
    let mut all = MaybeUninit::<[T; LANES]>::uninit();
    let (all, mut done) = (all.as_mut_ptr().cast::<T>(), 0);
    // SAFETY: by the caller's promise. The pieces add up to `count`.
    unsafe {
        if count == LANES {
            return values.write(to, LANES);
        }
        values.write(all, LANES);
        for piece in [8, 4, 2, 1] {
            if count & piece != 0 {
                (to.add(done)).copy_from_nonoverlapping(all.add(done), piece);
                done += piece;
            }
        }
    }
}

impl<B: Element> Panel<B> {
    /// # Safety
    /// The contract of lane code holds, the items are current, and the panel has space for them.
    #[inline(never)]
    unsafe fn pack(self, cols: Lines<B>) {
        /// The rows of the factor that are fetched early. They lie too far apart for the hardware.
        const AHEAD: usize = 4;
        let side_by_side = cols.side_by_side();
        // SAFETY: by the caller's promise.
        unsafe {
            with_simd(
                #[inline(always)]
                || {
                    for k in 0..self.depth {
                        let (row, later) = (cols.at(0, k), cols.at(0, k + AHEAD));
                        for g in 0..side_by_side / LANES {
                            prefetch(later.wrapping_add(g * LANES), LANES);
                            let to = self.gangs.add(g * self.pitch + k);
                            Lanes::read_all(row.add(g * LANES)).copy_into(to, None);
                        }
                    }
                    for gang in gangs(side_by_side..cols.count) {
                        let mut to = self.gangs.add(gang.start / LANES * self.pitch);
                        cols.for_each(
                            gang,
                            self.depth,
                            #[inline(always)]
                            |items| {
                                items.copy_into(to, None);
                                to = to.add(1);
                            },
                        );
                    }
                },
            );
        }
    }
}

/// Writes the rows tile by tile: item 0 of each of a tile's rows, then item 1, and so on.
///
/// # Safety
/// The items are current, and `to` has space for those of whole tiles.
#[inline(never)]
unsafe fn pack_rows<A: Element, const ROWS: usize>(rows: Lines<A>, depth: usize, to: *mut A) {
    /// The items of the rows that are fetched early.
    const AHEAD: usize = 8;
    let side_by_side = match rows.across {
        1 => rows.count / ROWS * ROWS,
        _ => 0,
    };
    // SAFETY: by the caller's promise.
    unsafe {
        for k in 0..depth {
            prefetch(rows.at(0, k + AHEAD), side_by_side);
            let to = |first: usize| to.add(first * depth + k * ROWS);
            for first in (0..side_by_side).step_by(ROWS) {
                to(first).copy_from_nonoverlapping(rows.at(0, k).add(first), ROWS);
            }
            for first in (side_by_side..rows.count).step_by(ROWS) {
                for n in 0..ROWS {
                    let row = (first + n).min(rows.count - 1);
                    to(first).add(n).write(rows.at(row, k).read());
                }
            }
        }
    }
}
