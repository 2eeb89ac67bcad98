//! The pass that stores a stage's results. It is a map, whose CPU code goes row by row.
//!
//! The rows of a nest seldom lie side by side, so a gang across two would be put together item by
//! item. Here a row's first and last gangs overlap those between, which can then start on cache
//! lines. The two are computed first and written last, so that all find the old items even if the
//! stage updates them in place.

use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Kernel, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Op, OpKind, Operands};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Extent;

use super::rounds::{Position, Rounds};
use super::streams::Streams;
use super::target::Targets;
use crate::chain::{Evaluate, Put, Source, describe_map, dispatch};
use crate::skeleton::Map;

/// From this many items on, stores that straddle no cache lines repay one more gang.
const WORTH_ALIGNING: usize = 256;

pub(super) fn store<S: Shape, L: Streams<S>, K: Kernel<L::Item>, O: Targets<K::Output>>(
    stage: &Map<Rounds<S, L>, K>,
    targets: &O,
    runner: Runner<'_>,
) -> Result<()> {
    let in_place = runner.own_threads().is_some();
    let output = targets.sink(in_place);
    let describe =
        |items, operands: &mut Operands<'_>| describe_map(stage, &output, items, operands);
    // As one row, a handful of items is not shared among devices, which would have to swap halos.
    let extent = match stage.extent() {
        few if S::RANK == 1 && few.items() < LANES => Extent::of((1, few.items()))?,
        extent => extent,
    };
    runner.run(&Pass {
        op: Op::new::<(Map<Rounds<S, L>, K>, O)>(OpKind::Map, extent, &describe),
        grain: LANES,
        calls_per_item: 1,
        // SAFETY: the executor has made the operands ready, and these items of the outputs ours.
        action: Action::Each(&|items, mode| unsafe {
            write_items(stage, (targets, in_place), items, mode);
        }),
    })?;
    if in_place {
        Ok(())
    } else {
        targets.unload(runner)
    }
}

/// # Safety
/// The contract of `Evaluate` holds, and these items of the targets are the caller's.
unsafe fn write_items<S: Shape, L: Streams<S>, K: Kernel<L::Item>, O: Targets<K::Output>>(
    stage: &Map<Rounds<S, L>, K>,
    (targets, in_place): (&O, bool),
    items: Range<usize>,
    mode: Mode,
) {
    let (rounds, kernel) = (stage.input(), stage.kernel());
    // SAFETY: by the caller's promise. `each_row` gives columns of the row that it has moved to.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let (at, env) = stage.bind(mode);
                rounds.each_row(
                    &at,
                    items.clone(),
                    #[inline(always)]
                    |first, columns| {
                        let row = targets.row(in_place, first);
                        for column in columns {
                            row.one(column, kernel.one(&env, rounds.in_row(&at, column)));
                        }
                    },
                );
            },
            #[inline(always)]
            || {
                let (at, env) = stage.bind(mode);
                rounds.each_row(
                    &at,
                    items.clone(),
                    #[inline(always)]
                    |first, columns| {
                        write_gangs(
                            (rounds, &at),
                            (kernel, &env),
                            columns,
                            &targets.row(in_place, first),
                        );
                    },
                );
            },
        );
    }
}

/// # Safety
/// As for [`write_items`], and the contract of lane code holds. There are some columns, all in the
/// present row.
#[inline(always)]
unsafe fn write_gangs<S: Shape, L: Streams<S>, T: Element, K: Kernel<L::Item, Output = T>>(
    (rounds, at): (&Rounds<S, L>, &Position<L::Row>),
    (kernel, env): (&K, &K::Env),
    columns: Range<usize>,
    row: &impl Put<T>,
) {
    let count = LANES.min(columns.len());
    let (first, last) = (columns.start, columns.end - count);
    let second = match row.unaligned(first) {
        head @ 1.. if columns.len() >= WORTH_ALIGNING => first + head,
        _ => first + LANES,
    };
    let (mut start, mut head, mut tail) = (last, Lanes::zeroed(), Lanes::zeroed());
    // SAFETY: by the caller's promise. Only a gang between the first and the last is written at once.
    unsafe {
        loop {
            let values = kernel.lanes(env, &mut rounds.along_row(at, Gang { start, count }));
            if start > first && start < last {
                row.lanes(Gang::full(start), values);
                start += LANES;
            } else if start == last {
                (tail, start) = (values, first);
            } else {
                (head, start) = (values, second);
            }
            if start >= last {
                break;
            }
        }
        if first < last {
            row.lanes(Gang::full(first), head);
        }
        row.lanes(Gang { start: last, count }, tail);
    }
}
