//! A chain whose shapes are checked, and the pass that stores its items.

use std::ops::Range;

use crate::container::{Extent, Storage};
use crate::lanes::{self, Group, LANES, Lanes};
use crate::plan::{Action, Description, EachPass, Mode, Node, Pass, Visit};
use crate::{Element, Result};

/// Items that can be computed one by one, once the earlier passes have run.
///
/// The `unsafe` methods share a contract: the operands' footprints are current
/// on the host, the items asked for are within the extent, and `Bound` does not
/// outlive `self`. `group` is lane code, with its contract too.
#[allow(clippy::missing_safety_doc)]
pub trait Source: Sync + Sized {
    /// An element, or any other argument of a kernel.
    type Item;
    /// Addresses and captures, read once for a range of items.
    type Bound;
    /// Whether the items lie in [`Self::storage`] after the earlier passes.
    const STORED: bool = false;

    fn extent(&self) -> Extent;

    fn storage(&self) -> Option<&Storage> {
        None
    }

    /// The passes that must run first.
    fn earlier(&self, _each: EachPass<'_>) -> Result<()> {
        Ok(())
    }

    fn operands(&self, visit: Visit<'_>);

    fn describe(&self) -> Node;

    unsafe fn bind(&self) -> Self::Bound;

    unsafe fn one(&self, bound: &Self::Bound, item: usize) -> Self::Item;

    unsafe fn group(&self, bound: &Self::Bound, group: Group) -> Lanes<Self::Item>;

    /// All passes that leave the items in `output`, which has their type and extent.
    fn store(&self, output: &Storage, each: EachPass<'_>) -> Result<()>
    where
        Self::Item: Element,
    {
        store(self, output, each)
    }
}

pub(super) fn store<S: Source<Item: Element>>(
    source: &S,
    output: &Storage,
    each: EachPass<'_>,
) -> Result<()> {
    source.earlier(each)?;
    each(&Pass {
        extent: source.extent(),
        action: Action::Store,
        output,
        operands: &|visit| source.operands(visit),
        key: typeid::of::<S>(),
        describe: &|| Description::Store(source.describe()),
        // SAFETY: the executor keeps the contract of `CpuCode`.
        cpu: &|items, mode, output| unsafe { store_items(source, items, mode, output.cast()) },
    })
}

unsafe fn store_items<S: Source<Item: Element>>(
    source: &S,
    items: Range<usize>,
    mode: Mode,
    output: *mut S::Item,
) {
    // SAFETY: the caller has made the operands current, and these items of the output ours.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let bound = source.bind();
                for item in items.clone() {
                    output.add(item).write(source.one(&bound, item));
                }
            },
            #[inline(always)]
            || {
                let bound = source.bind();
                for group in groups(items.clone()) {
                    source
                        .group(&bound, group)
                        .write(output.add(group.start), group.count);
                }
            },
        );
    }
}

/// Runs the code for `mode`. Both closures must be `#[inline(always)]`.
///
/// # Safety
/// The CPU supports the mode.
#[inline(always)]
pub(crate) unsafe fn dispatch<R>(
    mode: Mode,
    scalar: impl FnOnce() -> R,
    wide: impl FnOnce() -> R,
) -> R {
    // SAFETY: by the caller's promise.
    unsafe {
        match mode {
            Mode::Baseline => scalar(),
            Mode::Scalar => lanes::with_simd(scalar),
            Mode::Lanes => lanes::with_simd(wide),
        }
    }
}

/// The groups that cover `items`.
#[inline(always)]
pub(crate) fn groups(items: Range<usize>) -> impl Iterator<Item = Group> {
    let end = items.end;
    items.step_by(LANES).map(move |start| Group {
        start,
        count: LANES.min(end - start),
    })
}
