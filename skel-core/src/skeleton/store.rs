//! The pass that stores a chain's items.

use std::mem::ManuallyDrop;
use std::ops::Range;

use super::{Source, dispatch, groups};
use crate::container::Storage;
use crate::lanes::LANES;
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Operand, Part, Pass, Runner};
use crate::{Element, Result};

pub(super) fn store<S: Source<Item: Element>>(
    source: &S,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    source.earlier(runner.reading(true))?;
    runner.run(&Pass {
        extent: source.extent(),
        grain: source.grain().max(LANES),
        calls_per_item: 1,
        operands: &|items, visit| {
            source.operands(Footprint::point(items.clone()), visit);
            visit(Operand::Writes(output, items));
        },
        // SAFETY: the executor has made the operands ready, and these items of the output ours.
        action: Action::Each(&|items, mode| unsafe {
            let to = output.host::<S::Item>().add(items.start);
            compute(source, &mut source.bind(mode), items, mode, to);
        }),
        device: DeviceCode::of::<S>(&|| Description {
            template: include_str!("../emit/templates/store.cl"),
            parts: vec![
                Part::Chain("item", S::Item::TYPE, source.describe()),
                Part::Operand("OUTPUT"),
            ],
        }),
    })
}

/// Writes `items` side by side from `to` on. All that needs a run of items in memory
/// calls this, so a chain's kernels are compiled into one loop for each mode.
///
/// # Safety
/// The contract of [`Source`] holds, `bound` was made for `mode`, and `to` has room.
#[inline(never)]
pub(crate) unsafe fn compute<S: Source<Item: Element>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    to: *mut S::Item,
) {
    let (bound, to) = (&raw mut *bound, to.wrapping_sub(items.start));
    // SAFETY: by the caller's promise. The loops work on a copy of `bound`, which can stay
    // in registers. After a fault the original is dropped instead, and it owns the same.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let (local, to) = (ManuallyDrop::new(bound.read()), to);
                for item in items.clone() {
                    to.wrapping_add(item).write(source.one(&local, item));
                }
                bound.write(ManuallyDrop::into_inner(local));
            },
            #[inline(always)]
            || {
                let (local, to) = (ManuallyDrop::new(bound.read()), to);
                for group in groups(items.clone()) {
                    let values = source.group(&local, group);
                    values.write(to.wrapping_add(group.start), group.count);
                }
                bound.write(ManuallyDrop::into_inner(local));
            },
        );
    }
}
