//! The pass that stores a chain's items.

use std::mem::ManuallyDrop;
use std::ops::Range;

use super::{Source, Tile, dispatch};
use crate::lanes::{Fence, Group, LANES, Stream};
use crate::output::{Put, Sink};
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Part, Pass, Runner, Threads};
use crate::{Element, Result};

/// So many items repay one more group, by stores that straddle no cache lines. Large
/// allocations lie alike within their pages, so most loads then do the same.
const WORTH_ALIGNING: usize = 2048;

/// An output of this many bytes would not stay in the cache until it is read.
const WORTH_STREAMING: usize = 64 << 20;

/// What [`pour`] may do to be quicker.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Plain,
    /// The last group may overlap the one before, as a full group costs less than a partial one.
    Repeating,
    /// Stores may pass the cache by. The caller holds a [`Fence`].
    Streaming,
}

pub(crate) fn store<S: Source<Item: Element>, O: Sink<S::Item>>(
    source: &S,
    output: &O,
    runner: Runner<'_>,
) -> Result<()> {
    source.earlier(runner.reading(true))?;
    let (ty, tile) = (S::Item::TYPE, source.tile());
    let describe = || {
        let (template, item) = match tile {
            Some(_) => (
                include_str!("../emit/templates/tile.cl"),
                Part::Tiled("item", ty, source.describe()),
            ),
            None => (
                include_str!("../emit/templates/store.cl"),
                Part::Packs("item", ty, source.describe()),
            ),
        };
        let mut parts = vec![item, Part::Target("put", ty, output.describe())];
        parts.extend(tile.into_iter().flat_map(Tile::parts));
        Description { template, parts }
    };
    let tiles = |items| tile.map_or(0, |tile| tile.count(items));
    let manner = match is_worth_streaming(source, output) {
        true => Manner::Streaming,
        false => Manner::Plain,
    };
    runner.run(&Pass {
        extent: source.extent(),
        grain: source.grain().max(LANES),
        calls_per_item: 1,
        operands: &|items, visit| {
            source.operands(Footprint::point(items.clone()), visit);
            output.operands(items, visit);
        },
        // SAFETY: the executor has made the operands ready, and these items of the output ours.
        action: Action::Each(&|items, mode| unsafe {
            let _fence = (manner == Manner::Streaming).then(|| Fence);
            pour(
                source,
                &mut source.bind(mode),
                items,
                mode,
                &output.bind(),
                manner,
            );
        }),
        device: match tile {
            Some(_) => DeviceCode::on::<(S, O, Tile)>(Threads::Groups(&tiles), &describe),
            None => DeviceCode::of::<(S, O)>(&describe),
        },
    })
}

/// An update's lines are in the cache anyway.
fn is_worth_streaming<S: Source<Item: Element>>(source: &S, output: &impl Sink<S::Item>) -> bool {
    let all = 0..source.extent().items();
    if !Stream::<S::Item>::SUITS || all.end < WORTH_STREAMING / size_of::<S::Item>() {
        return false;
    }
    let mut is_read = false;
    output.operands(all.clone(), &mut |written| {
        source.operands(Footprint::point(all.clone()), &mut |read| {
            let both = read.storage().zip(written.storage());
            is_read |= both.is_some_and(|(read, written)| std::ptr::eq(read, written));
        });
    });
    !is_read
}

/// Writes `items` side by side from `to` on.
///
/// # Safety
/// The contract of [`Source`] holds, `bound` was made for `mode`, and `to` has room
/// that the source does not read.
#[inline(always)]
pub(crate) unsafe fn compute<S: Source<Item: Element>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    to: *mut S::Item,
) {
    let origin = to.wrapping_sub(items.start);
    // SAFETY: the caller's promise is passed on.
    unsafe { pour(source, bound, items, mode, &origin, Manner::Repeating) }
}

/// All that needs a run of items in memory calls this, so a chain's kernels are
/// compiled into one loop for each mode.
///
/// # Safety
/// The contract of [`Source`] holds, and `bound` was made for `mode`. These items of `output` are
/// the caller's, and what `manner` allows does no harm.
#[inline(never)]
unsafe fn pour<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    output: &P,
    manner: Manner,
) {
    let (bound, output) = (&raw mut *bound, &raw const *output);
    // SAFETY: by the caller's promise. The loops work on copies, which can stay in registers.
    // After a fault the original `bound` is dropped instead, and it owns the same.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let local = ManuallyDrop::new((bound.read(), output.read()));
                for item in items.clone() {
                    local.1.one(item, source.one(&local.0, item));
                }
                bound.write(ManuallyDrop::into_inner(local).0);
            },
            #[inline(always)]
            || {
                let local = ManuallyDrop::new((bound.read(), output.read()));
                pour_groups(source, &local.0, items.clone(), &local.1, manner);
                bound.write(ManuallyDrop::into_inner(local).0);
            },
        );
    }
}

/// The lane code of [`pour`].
///
/// # Safety
/// As for [`pour`], and the contract of lane code holds.
#[inline(always)]
unsafe fn pour_groups<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &S::Bound,
    Range { mut start, end }: Range<usize>,
    output: &P,
    manner: Manner,
) {
    let is_long = end - start >= WORTH_ALIGNING;
    let mut count = LANES.min(end - start);
    // A short first group is computed in full too, and the surplus dropped.
    let mut kept = match output.unaligned(start) {
        head @ 1.. if is_long => head,
        _ => count,
    };
    let streams = manner == Manner::Streaming && is_long;
    let (origin, mut stream) = (output.origin().filter(|_| streams), Stream::new());
    macro_rules! put {
        ($values:expr, $count:expr) => {
            if Stream::<S::Item>::SUITS
                && let (Some(origin), LANES) = (origin, $count)
            {
                stream.put($values, origin.add(start));
            } else {
                output.group(
                    Group {
                        start,
                        count: $count,
                    },
                    $values,
                );
            }
            start += $count;
        };
    }
    // SAFETY: by the caller's promise. In a long run each full group starts a cache line.
    unsafe {
        while count > 0 {
            let clear = source.clear_until(bound, start).min(end);
            if S::HAS_EDGES && kept == LANES && start + LANES <= clear {
                while start + LANES <= clear {
                    let values = source.group_if::<true>(
                        bound,
                        Group {
                            start,
                            count: LANES,
                        },
                    );
                    put!(values, LANES);
                }
            } else {
                let values = source.group_if::<false>(bound, Group { start, count });
                put!(values, kept);
            }
            count = LANES;
            if start + LANES > end {
                (start, count) = last_group(start..end, manner == Manner::Repeating);
            }
            kept = count;
        }
        stream.finish();
    }
}

#[cold]
fn last_group(rest: Range<usize>, may_repeat: bool) -> (usize, usize) {
    match may_repeat && !rest.is_empty() {
        true => (rest.end - LANES, LANES),
        false => (rest.start, rest.len()),
    }
}
