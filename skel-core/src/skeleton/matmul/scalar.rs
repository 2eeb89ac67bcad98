//! A block in scalar code.

use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::block::{Block, Lines, pieces};
use crate::chain::{in_scalars, with_scratch};

/// The bytes of the right factor that are copied at once. They stay in the nearest cache.
const PANEL_BYTES: usize = 16 << 10;

/// The most columns of such a copy.
const WIDTH: usize = 256;

/// With fewer columns, a row's totals are too few for the optimiser to put in vectors.
const FEWEST_COLUMNS: usize = 16;

/// So many chains take turns, which hides the latency of a step.
const CHAINS: usize = 4;

/// Chains take so many steps at a time, so that the next find the factors in the cache.
const DEPTH: usize = 1024;

impl<T: Element, A: Element, B: Element, K: Kernel<(T, A, B), Output = T>> Block<'_, T, A, B, K> {
    /// # Safety
    /// The type's contract holds.
    pub(super) unsafe fn in_scalars(&self, mode: Mode) {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            self.start();
            in_scalars(
                mode,
                #[inline(always)]
                || match self.right.count {
                    ..FEWEST_COLUMNS => self.down_columns(&self.kernel.bind()),
                    _ => self.along_rows(&self.kernel.bind()),
                },
            );
        }
    }

    /// The innermost loop takes one step of neighbouring totals, over a copy of the right factor.
    ///
    /// # Safety
    /// The type's contract holds, and the totals have started.
    #[inline(always)]
    unsafe fn along_rows(&self, env: &K::Env) {
        let fit = (PANEL_BYTES / size_of::<B>()).max(1);
        let width = self.right.count.min(WIDTH).min(fit);
        let depth = fit / width;
        with_scratch(
            depth * width,
            #[inline(always)]
            |panel: *mut B| {
                for ks in pieces(self.depth, depth) {
                    for cols in pieces(self.right.count, width) {
                        // SAFETY: by the caller's promise. The panel has space for these items.
                        unsafe {
                            copy(self.right.part(cols.clone(), ks.start), ks.len(), panel);
                            for row in 0..self.left.count {
                                let totals = self.total(row, cols.start);
                                for k in 0..ks.len() {
                                    let a = self.left.at(row, ks.start + k).read();
                                    let right = panel.add(k * cols.len());
                                    for col in 0..cols.len() {
                                        let (total, b) = (totals.add(col), right.add(col).read());
                                        total.write(self.kernel.one(env, (total.read(), a, b)));
                                    }
                                }
                            }
                        }
                    }
                }
            },
        );
    }

    /// The innermost loop takes the steps of a few totals of one column.
    ///
    /// # Safety
    /// The type's contract holds, and the totals have started.
    #[inline(always)]
    unsafe fn down_columns(&self, env: &K::Env) {
        for rows in pieces(self.left.count, CHAINS) {
            for ks in pieces(self.depth, DEPTH) {
                for col in 0..self.right.count {
                    // SAFETY: by the caller's promise. Only the totals of `rows` are touched.
                    unsafe {
                        let mut totals = [self.total(rows.start, col).read(); CHAINS];
                        for (total, row) in totals.iter_mut().zip(rows.clone()) {
                            *total = self.total(row, col).read();
                        }
                        for k in ks.clone() {
                            let b = self.right.at(col, k).read();
                            for (n, total) in totals.iter_mut().enumerate() {
                                if n < rows.len() {
                                    let a = self.left.at(rows.start + n, k).read();
                                    *total = self.kernel.one(env, (*total, a, b));
                                }
                            }
                        }
                        for (total, row) in totals.into_iter().zip(rows.clone()) {
                            self.total(row, col).write(total);
                        }
                    }
                }
            }
        }
    }
}

/// Writes item 0 of each line, then item 1, and so on.
///
/// # Safety
/// The items are current, and `to` has space for them.
unsafe fn copy<B: Element>(lines: Lines<B>, depth: usize, to: *mut B) {
    for k in 0..depth {
        // SAFETY: by the caller's promise.
        unsafe {
            let to = to.add(k * lines.count);
            match lines.across {
                1 => to.copy_from_nonoverlapping(lines.at(0, k), lines.count),
                _ => (0..lines.count).for_each(|line| to.add(line).write(lines.at(line, k).read())),
            }
        }
    }
}
