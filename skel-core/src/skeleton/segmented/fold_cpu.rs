//! The CPU code that folds runs. Sixteen segments of like lengths go in lanes, which spares the core
//! a wrong guess at the end of each.

use std::array;
use std::ops::Range;
use std::slice;

use skel_kernel::lanes::{self, Gang, LANES, Lanes, Mask, QUAD, Simd, Strands};
use skel_kernel::{Element, Kernel, Unsigned};
use skel_runtime::op::SEGMENT_RUN;
use skel_runtime::plan::Mode;

use super::Folding;
use super::cuts::{Cuts, Share};
use super::join::Slots;
use crate::chain::{Reader, Source, any_gang, in_scalars};

/// Lanes repay a gang whose longest segment has up to this many times the mean length.
const MOST_UNEVEN: usize = 4;

/// So many runs of a long segment are folded in step, so that the core need not wait for each result.
const IN_STEP: usize = 4;

/// What all of a thread's segments have in common. The methods that take it need the operands current,
/// a CPU that supports the mode, and their segments' outputs and slots to be the caller's.
pub(super) struct Here<'a, O, T> {
    pub(super) cuts: &'a Cuts<'a, O>,
    pub(super) slots: &'a Slots,
    pub(super) output: *mut T,
    pub(super) mode: Mode,
}

impl<T: Element, S: Source<Item = T>, I: Source<Item = T>, K: Kernel<(T, T), Output = T>>
    Folding<'_, S, I, K>
{
    pub(super) unsafe fn fold_share<O: Source<Item: Unsigned>, const IS_SCAN: bool>(
        &self,
        reader: &mut Reader<'_, S>,
        here: &Here<'_, O, T>,
        Share {
            mut segments,
            items,
        }: Share,
    ) {
        // SAFETY: by the caller's promise. Items before the first segment belong to the one before it.
        unsafe {
            let first = here.cuts.offsets()(segments.start).min(items.end);
            if items.start < first {
                self.fold_later_runs::<_, IS_SCAN>(
                    reader,
                    here,
                    segments.start - 1,
                    items.start..first,
                );
            }
            while !segments.is_empty() {
                let mut end = segments.end;
                if const { !IS_SCAN && Strands::<T>::HAS_QUADS }
                    && let (Some(initials), Mode::Lanes) = (self.initials, here.mode)
                {
                    segments.start =
                        self.fold_gangs(reader, here, initials, segments.clone(), items.end);
                    end = end.min(segments.start + LANES);
                }
                self.fold_each::<_, IS_SCAN>(reader, here, segments.start..end, items.end);
                segments.start = end;
            }
        }
    }

    /// Folds whole gangs of segments for as long as that pays, and gives the first segment that is left.
    /// The share's items end at `limit`.
    #[inline(never)]
    unsafe fn fold_gangs<O: Source<Item: Unsigned>>(
        &self,
        reader: &mut Reader<'_, S>,
        here: &Here<'_, O, T>,
        initials: &I,
        segments: Range<usize>,
        limit: usize,
    ) -> usize {
        // SAFETY: by the caller's promise. Each lane reads as many items as the longest needs, which lie
        // in the share, and takes part only for its own.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let (env, bound, offset) = (
                        self.operator.bind(),
                        initials.bind(Mode::Lanes),
                        here.cuts.offsets(),
                    );
                    let mut next = segments.start;
                    while next + LANES <= segments.end {
                        let (first, end, gang) = (
                            offset(next),
                            offset(next + LANES),
                            Gang {
                                start: 0,
                                count: LANES,
                            },
                        );
                        let longest = SEGMENT_RUN.min(QUAD + MOST_UNEVEN * (end - first) / LANES);
                        let read = first..end + longest.next_multiple_of(QUAD);
                        let lens: [_; LANES] = array::from_fn(|lane| {
                            (offset(next + lane + 1) - offset(next + lane)) as u32
                        });
                        let lens = Lanes::read(lens.as_ptr(), gang);
                        if read.end > limit
                            || read.len() > Reader::<S>::CAPACITY
                            || have_item(lens, longest).any()
                        {
                            break;
                        }
                        let origin = reader.run(read, limit).wrapping_sub(first);
                        let strands = Strands(array::from_fn(|lane| {
                            origin.wrapping_add(offset(next + lane))
                        }));
                        let (mut totals, mut at) = (
                            any_gang(
                                initials,
                                &bound,
                                Gang {
                                    start: next,
                                    ..gang
                                },
                            ),
                            0,
                        );
                        while have_item(lens, at).any() {
                            for items in strands.quad(at) {
                                let mask = have_item(lens, at);
                                if mask.any() {
                                    let joined = self.operator.lanes_under(
                                        &env,
                                        &mut Lanes::zip(totals, items),
                                        mask,
                                    );
                                    totals =
                                        T::Primitive::select(mask, joined.cast(), totals.cast())
                                            .cast();
                                }
                                at += 1;
                            }
                        }
                        totals.write(here.output.add(next), LANES);
                        next += LANES;
                    }
                    next
                },
            )
        }
    }

    /// Folds one segment after another, up to the item `limit`.
    #[inline(never)]
    unsafe fn fold_each<O: Source<Item: Unsigned>, const IS_SCAN: bool>(
        &self,
        reader: &mut Reader<'_, S>,
        here: &Here<'_, O, T>,
        segments: Range<usize>,
        limit: usize,
    ) {
        // SAFETY: by the caller's promise. The offsets have been checked, and a run fits in the reader.
        unsafe {
            in_scalars(
                here.mode,
                #[inline(always)]
                || {
                    let (env, offset, output) =
                        (self.operator.bind(), here.cuts.offsets(), here.output);
                    let initials = self
                        .initials
                        .map(|initials| (initials, initials.bind(here.mode)));
                    let mut start = offset(segments.start);
                    for segment in segments {
                        let end = offset(segment + 1);
                        let initial = initials
                            .as_ref()
                            .map(|(initials, bound)| initials.one::<false>(bound, segment));
                        let first = start..end.min(start + SEGMENT_RUN);
                        let run =
                            slice::from_raw_parts(reader.run(first.clone(), limit), first.len());
                        let total = self.fold_run::<IS_SCAN>(
                            &env,
                            initial,
                            run,
                            output.wrapping_add(start),
                        );
                        if !IS_SCAN {
                            output.add(segment).write(total);
                        }
                        if first.end < end {
                            here.slots.set_head(segment, start..end, total);
                            self.fold_later_runs::<_, IS_SCAN>(
                                reader,
                                here,
                                segment,
                                first.end..end.min(limit),
                            );
                        }
                        start = end;
                    }
                },
            );
        }
    }

    /// Folds runs of a segment after its first.
    #[inline(never)]
    unsafe fn fold_later_runs<O, const IS_SCAN: bool>(
        &self,
        reader: &mut Reader<'_, S>,
        here: &Here<'_, O, T>,
        segment: usize,
        items: Range<usize>,
    ) {
        // SAFETY: by the caller's promise. A run fits in the reader.
        unsafe {
            in_scalars(
                here.mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    let mut next = items.start;
                    let fits = IN_STEP * SEGMENT_RUN <= Reader::<S>::CAPACITY;
                    while fits && !IS_SCAN && next + IN_STEP * SEGMENT_RUN <= items.end {
                        let first = reader.run(next..next + IN_STEP * SEGMENT_RUN, items.end);
                        let column = |at| {
                            array::from_fn::<_, IN_STEP, _>(|run| {
                                *first.add(run * SEGMENT_RUN + at)
                            })
                        };
                        let mut totals = column(0);
                        for values in (1..SEGMENT_RUN).map(column) {
                            (0..IN_STEP).for_each(|run| {
                                totals[run] = self.operator.one(&env, (totals[run], values[run]))
                            });
                        }
                        for total in totals {
                            here.slots
                                .set_tail(segment, next..next + SEGMENT_RUN, total);
                            next += SEGMENT_RUN;
                        }
                    }
                    for start in (next..items.end).step_by(SEGMENT_RUN) {
                        let own = start..items.end.min(start + SEGMENT_RUN);
                        let run =
                            slice::from_raw_parts(reader.run(own.clone(), items.end), own.len());
                        let total = self.fold_run::<IS_SCAN>(
                            &env,
                            None,
                            run,
                            here.output.wrapping_add(start),
                        );
                        here.slots.set_tail(segment, own, total);
                    }
                },
            );
        }
    }

    /// # Safety
    /// If it is a scan, `results` has a place for each item.
    #[inline(always)]
    unsafe fn fold_run<const IS_SCAN: bool>(
        &self,
        env: &K::Env,
        initial: Option<T>,
        items: &[T],
        results: *mut T,
    ) -> T {
        let (mut total, first) = initial.map_or_else(|| (items[0], 1), |initial| (initial, 0));
        // SAFETY: by the caller's promise.
        let write =
            |place: usize, total: T| IS_SCAN.then(|| unsafe { results.add(place).write(total) });
        if first == 1 {
            write(0, total);
        }
        for (place, &item) in items[first..].iter().enumerate() {
            total = self.operator.one(env, (total, item));
            write(first + place, total);
        }
        total
    }
}

/// The lanes whose segments have this item.
///
/// # Safety
/// The contract of lane code holds.
#[inline(always)]
unsafe fn have_item(lens: Lanes<u32>, item: usize) -> Mask {
    // SAFETY: by the caller's promise.
    unsafe { u32::lt_lanes(u32::splat(item as u32), lens) }
}
