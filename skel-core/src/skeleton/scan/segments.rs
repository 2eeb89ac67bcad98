//! A scan's segments, and the CPU code that scans each by itself.

use std::array;
use std::marker::PhantomData;
use std::ops::Range;

use skel_kernel::lanes::{self, LANES, Primitive, QUAD, Strands};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::{SCAN_TILE, scan_segment};
use skel_runtime::plan::Mode;

use crate::chain::{Source, apply, compute, in_scalars, stored_at};

/// This many segments are scanned in step, so that the core need not wait for each result.
const IN_STEP: usize = 4;

/// An input of up to this size is likely to be in a cache, where prefetching only costs time.
const CACHED_BYTES: usize = 8 << 20;

/// Each lane asks for the items that lie so far ahead of it.
const AHEAD: usize = 4 * LANES;

/// A scan's items, cut into segments. Its methods take the addresses of output item 0 and of
/// segment 0's total.
pub(super) struct Segments<'a, T, K> {
    pub(super) len: usize,
    pub(super) operator: &'a K,
    pub(super) exclusive: bool,
    item: PhantomData<T>,
}

impl<'a, T: Element, K: Kernel<(T, T), Output = T>> Segments<'a, T, K> {
    /// The length of all segments but the last.
    pub(super) const SIZE: usize = scan_segment(size_of::<T>());

    /// An integer operator's result is ready at once, so one segment at a time keeps a core
    /// busy, and memory streams best that way.
    const IS_INTEGER: bool = matches!(T::Primitive::SCALAR, Some(scalar) if scalar.is_integer());

    /// Whether giving each lane a segment repays transposing the items.
    const IN_LANES: bool = Strands::<T>::HAS_QUADS && (size_of::<T>() == 4 || !Self::IS_INTEGER);

    pub(super) fn new(len: usize, operator: &'a K, exclusive: bool) -> Self {
        Self {
            len,
            operator,
            exclusive,
            item: PhantomData,
        }
    }

    /// Whether the items are likely to come from memory.
    #[inline(always)]
    fn is_long(&self) -> bool {
        self.len > CACHED_BYTES / size_of::<T>()
    }

    pub(super) fn count(&self) -> usize {
        self.len.div_ceil(Self::SIZE)
    }

    pub(super) fn tiles(&self) -> usize {
        self.count().div_ceil(SCAN_TILE)
    }

    #[inline(always)]
    pub(super) fn segments_of(&self, tiles: Range<usize>) -> Range<usize> {
        tiles.start * SCAN_TILE..self.count().min(tiles.end * SCAN_TILE)
    }

    #[inline(always)]
    pub(super) fn items(&self, segments: Range<usize>) -> Range<usize> {
        self.len.min(segments.start * Self::SIZE)..self.len.min(segments.end * Self::SIZE)
    }

    /// Scans each segment by itself. If the scan is exclusive, a segment's first output is not
    /// written.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the outputs and totals of these
    /// segments are the caller's.
    pub(super) unsafe fn scan<S: Source<Item = T>>(
        &self,
        (source, bound): (&S, &mut S::Bound),
        mut segments: Range<usize>,
        mode: Mode,
        [output, totals]: [*mut T; 2],
    ) {
        // Memory streams best if each lane has pages of its own. A multiple of 8 segments would crowd
        // the lanes into a few sets of the cache.
        if S::STORED && Self::IN_LANES && mode == Mode::Lanes && self.is_long() {
            let most = self.items(segments.clone()).len() / Self::SIZE / LANES;
            let per_lane = most.saturating_sub(most.is_multiple_of(8).into());
            for first in segments.start..segments.start + per_lane {
                // SAFETY: by the caller's promise. These segments are whole.
                unsafe { self.in_lanes(stored_at(source), first, per_lane, [output, totals]) };
            }
            segments.start += LANES * per_lane;
        }
        for start in segments.clone().step_by(LANES) {
            let segments = start..segments.end.min(start + LANES);
            // SAFETY: by the caller's promise. A chain's items are scanned where they are computed.
            unsafe {
                let input = source.address().unwrap_or(output);
                if !S::STORED {
                    let items = self.items(segments.clone());
                    compute(source, bound, items.clone(), mode, output.add(items.start));
                }
                if Self::IN_LANES
                    && mode == Mode::Lanes
                    && self.items(segments.clone()).len() == LANES * Self::SIZE
                {
                    self.in_lanes(input, start, 1, [output, totals]);
                    continue;
                }
                for start in segments.clone().step_by(IN_STEP) {
                    self.scan_stored(
                        input,
                        start..segments.end.min(start + IN_STEP),
                        mode,
                        [output, totals],
                    );
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::scan`], with item 0 of the input at `input`.
    #[inline(never)]
    unsafe fn scan_stored(
        &self,
        input: *const T,
        segments: Range<usize>,
        mode: Mode,
        to: [*mut T; 2],
    ) {
        // SAFETY: by the caller's promise. The segments that run in step are whole.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    if !Self::IS_INTEGER
                        && self.items(segments.clone()).len() == IN_STEP * Self::SIZE
                    {
                        return self.in_step::<IN_STEP>(&env, input, segments.start, to);
                    }
                    for segment in segments {
                        self.in_step::<1>(&env, input, segment, to);
                    }
                },
            );
        }
    }

    /// Scans a whole segment in each lane, from `first` on and so many `apart`. The input may be the output.
    ///
    /// # Safety
    /// As for [`Self::scan_stored`], for those [`LANES`] whole segments. The CPU supports lane code.
    #[inline(never)]
    unsafe fn in_lanes(
        &self,
        input: *const T,
        first: usize,
        apart: usize,
        [output, totals]: [*mut T; 2],
    ) {
        let (size, exclusive) = (Self::SIZE, self.exclusive);
        // SAFETY: these items lie in the segments, and each is read before its place is written.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    let [from, to] = [input, output]
                        .map(|items| Strands::evenly(items.add(first * size), apart * size, LANES));
                    let mut running = from.get(0);
                    for at in (0..size).step_by(QUAD) {
                        // The hardware follows one stream in a page, and not far if there are many.
                        if apart == 1 && self.is_long() {
                            let next = (first + LANES) * size + at * LANES;
                            lanes::prefetch(input.wrapping_add(next), QUAD * LANES);
                            lanes::prefetch(output.wrapping_add(next), QUAD * LANES);
                        } else if apart > 1 && at % LANES == 0 {
                            for strand in from.0.iter().chain(&to.0) {
                                lanes::prefetch(strand.wrapping_add(at + AHEAD), LANES);
                            }
                        }
                        let mut quad = from.quad(at);
                        for (n, items) in quad.iter_mut().enumerate() {
                            let before = running;
                            if at + n > 0 {
                                running = apply(self.operator, &env, running, *items);
                            }
                            *items = if exclusive { before } else { running };
                        }
                        to.set_quad(at, quad);
                    }
                    Strands::evenly(totals.wrapping_add(first), apart, LANES).set(0, running);
                },
            );
        }
    }

    /// Scans `N` segments of one length from `first` on. The input may be the output.
    ///
    /// # Safety
    /// As for [`Self::scan_stored`], for these segments.
    #[inline(always)]
    unsafe fn in_step<const N: usize>(
        &self,
        env: &K::Env,
        input: *const T,
        first: usize,
        [output, totals]: [*mut T; 2],
    ) {
        let (items, size, exclusive) = (self.items(first..first + 1), Self::SIZE, self.exclusive);
        // SAFETY: these items lie in the segments, and each is read before its place is written.
        unsafe {
            let read = |item: usize| array::from_fn::<_, N, _>(|n| *input.add(item + n * size));
            let mut running = read(items.start);
            // An exclusive scan writes each result one place further on.
            let output = output.add(exclusive.into());
            let write = |item: usize, values: &[T; N]| {
                (0..N).for_each(|n| output.add(item + n * size).write(values[n]));
            };
            for item in items.start + 1..items.end {
                let values = read(item);
                write(item - 1, &running);
                for n in 0..N {
                    running[n] = self.operator.one(env, (running[n], values[n]));
                }
            }
            if !exclusive {
                write(items.end - 1, &running);
            }
            totals.wrapping_add(first).cast::<[T; N]>().write(running);
        }
    }
}
