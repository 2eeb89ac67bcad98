//! The pass that stores a chain's items.

use std::mem::ManuallyDrop;
use std::ops::Range;

use super::{Source, dispatch, groups};
use crate::lanes::LANES;
use crate::output::{Put, Sink};
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Part, Pass, Runner};
use crate::{Element, Result};

pub(crate) fn store<S: Source<Item: Element>, O: Sink<S::Item>>(
    source: &S,
    output: &O,
    runner: Runner<'_>,
) -> Result<()> {
    source.earlier(runner.reading(true))?;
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
            pour(source, &mut source.bind(mode), items, mode, &output.bind());
        }),
        device: DeviceCode::of::<(S, O)>(&|| Description {
            template: include_str!("../emit/templates/store.cl"),
            parts: vec![
                Part::Chain("item", S::Item::TYPE, source.describe()),
                Part::Target("put", S::Item::TYPE, output.describe()),
                Part::Type("ITEM", S::Item::TYPE),
            ],
        }),
    })
}

/// Writes `items` side by side from `to` on.
///
/// # Safety
/// The contract of [`Source`] holds, `bound` was made for `mode`, and `to` has room.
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
    unsafe { pour(source, bound, items, mode, &origin) }
}

/// All that needs a run of items in memory calls this, so a chain's kernels are
/// compiled into one loop for each mode.
#[inline(never)]
unsafe fn pour<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    output: &P,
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
                for group in groups(items.clone()) {
                    local.1.group(group, source.group(&local.0, group));
                }
                bound.write(ManuallyDrop::into_inner(local).0);
            },
        );
    }
}
