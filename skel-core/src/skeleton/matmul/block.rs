//! A block of a product on the CPU, and the choice of its code.

use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes, Ref, Strands, field};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::Strides;
use skel_runtime::plan::Mode;
use skel_runtime::storage::Storage;

/// So few totals would leave most lanes idle, and their chains overlap as well in scalar code.
const FEW_TOTALS: usize = 12;

/// Some rows of the left factor, or some columns of the right one, on the host.
#[derive(Clone, Copy)]
pub(super) struct Lines<T> {
    pub(super) first: *const T,
    pub(super) count: usize,
    /// As in [`Strides`].
    pub(super) across: isize,
    pub(super) along: isize,
}

impl<T: Element> Lines<T> {
    pub(super) fn new(storage: &Storage, strides: Strides, count: usize) -> Self {
        Self {
            first: storage.host::<T>().wrapping_add(strides.first),
            count,
            across: strides.across,
            along: strides.along,
        }
    }

    /// Where item `k` of a line lies.
    #[inline(always)]
    pub(super) fn at(self, line: usize, k: usize) -> *const T {
        (self.first).wrapping_offset(line as isize * self.across + k as isize * self.along)
    }

    /// These lines, from item `k` on.
    #[inline(always)]
    pub(super) fn part(self, lines: Range<usize>, k: usize) -> Self {
        Self {
            first: self.at(lines.start, k),
            count: lines.len(),
            ..self
        }
    }

    /// How many of the lines make whole gangs whose items lie side by side.
    #[inline(always)]
    pub(super) fn side_by_side(self) -> usize {
        match self.across {
            1 => self.count / LANES * LANES,
            _ => 0,
        }
    }

    /// Visits the first `depth` items of a gang of lines, in order. `visit` must be
    /// `#[inline(always)]`.
    ///
    /// # Safety
    /// The contract of lane code holds, and the items are current.
    #[inline(always)]
    pub(super) unsafe fn for_each(self, gang: Gang, depth: usize, mut visit: impl FnMut(Lanes<T>)) {
        let mut strands = Strands([self.first; LANES]);
        for (lane, first) in strands.0.iter_mut().enumerate() {
            *first = self.at(gang.item(lane), 0);
        }
        // SAFETY: by the caller's promise.
        unsafe {
            if Strands::<T>::HAS_QUADS && self.along == 1 {
                return strands.for_each(0..depth, visit);
            }
            for k in 0..depth {
                visit(Lanes::gather(
                    #[inline(always)]
                    |lane| strands.0[lane].offset(k as isize * self.along),
                ));
            }
        }
    }
}

/// The totals of some rows with some columns, of which there is at least one each.
///
/// The `unsafe` methods share a contract: the lines' items are current, the totals are the
/// caller's, and the CPU supports the mode. Lane code needs its own contract too.
pub(super) struct Block<'a, T, A, B, K> {
    pub(super) kernel: &'a K,
    /// `None` if the totals go on from what they are.
    pub(super) initial: Option<&'a T>,
    pub(super) left: Lines<A>,
    pub(super) right: Lines<B>,
    pub(super) depth: usize,
    pub(super) totals: *mut T,
    /// The distance between rows of totals.
    pub(super) pitch: usize,
}

impl<T: Element, A: Element, B: Element, K: Kernel<(T, A, B), Output = T>> Block<'_, T, A, B, K> {
    /// # Safety
    /// The type's contract holds.
    pub(super) unsafe fn run(&self, mode: Mode) {
        let (rows, cols) = (self.left.count, self.right.count);
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if mode != Mode::Lanes || rows * cols <= FEW_TOTALS || self.depth == 0 {
                self.in_scalars(mode);
            } else if rows == 1 || self.pitch == 1 {
                self.with_vector();
            } else {
                self.in_panels();
            }
        }
    }

    #[inline(always)]
    pub(super) fn total(&self, row: usize, col: usize) -> *mut T {
        self.totals.wrapping_add(row * self.pitch + col)
    }

    /// Gives the totals their initial value, if they have one.
    ///
    /// # Safety
    /// The type's contract holds.
    #[inline(always)]
    pub(super) unsafe fn start(&self) {
        let Some(&initial) = self.initial else { return };
        let (rows, cols) = match (self.left.count, self.right.count) {
            (rows, cols) if cols == self.pitch => (1, rows * cols),
            lens => lens,
        };
        for row in 0..rows {
            // SAFETY: the totals are ours.
            (0..cols).for_each(|col| unsafe { self.total(row, col).write(initial) });
        }
    }

    /// One step of sixteen chains.
    ///
    /// # Safety
    /// The contract of lane code holds.
    #[inline(always)]
    pub(super) unsafe fn step(
        &self,
        env: &K::Env,
        totals: Lanes<T>,
        left: Lanes<A>,
        right: Lanes<B>,
    ) -> Lanes<T> {
        let mut arguments = Lanes::<(T, A, B)>::uninit();
        let place = Ref::local(&raw mut arguments);
        // SAFETY: by the caller's promise.
        unsafe {
            field::<0, _, _, _>(place).set(totals);
            field::<1, _, _, _>(place).set(left);
            field::<2, _, _, _>(place).set(right);
            self.kernel.lanes(env, &raw mut arguments)
        }
    }
}

/// The ranges of up to `len` numbers that cover those below `end`.
#[inline(always)]
pub(super) fn pieces(end: usize, len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..end)
        .step_by(len)
        .map(move |start| start..end.min(start + len))
}
