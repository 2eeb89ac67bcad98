//! A stencil's kernel, on the window around each item.

use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::window::{Crossing, InteriorCache, Window};
use skel_kernel::{Element, Kernel, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::input::Input;
use crate::chain::{Describe, Evaluate, Source, TypedOperands, no_columns, store};
use crate::layout::Layout;

pub struct Windows<S: Source<Item: Element>, D, K> {
    input: Input<S, D>,
    kernel: K,
    extent: Extent,
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Windows<S, D, K> {
    pub(super) fn new(input: Input<S, D>, kernel: K) -> Result<Self> {
        Ok(Self {
            extent: input.outputs()?,
            input,
            kernel,
        })
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Source
    for Windows<S, D, K>
{
    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.input.grain()
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Describe
    for Windows<S, D, K>
{
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let window = self.input.describe_windows(wanted, self.extent, operands);
        let kernel = operands.kernel(&self.kernel);
        operands.apply(window, kernel, K::Output::TYPE)
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Evaluate
    for Windows<S, D, K>
{
    type Item = K::Output;
    type Bound = (InteriorCache<T>, K::Env, super::input::Bound<S>);
    const STORED: bool = false;
    const HAS_EDGES: bool = true;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        let cache = InteriorCache::new(self.input.border_on_host());
        // SAFETY: the caller's promise is passed on.
        unsafe { (cache, self.kernel.bind(), self.input.bind(mode)) }
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(
        &self,
        (cache, env, input): &Self::Bound,
        start: usize,
    ) -> Self::Item {
        // SAFETY: the item's footprint is current, and the input holds its window.
        unsafe {
            let raw = match cache.interior(start, 1) {
                _ if INTERIOR => cache.raw(start),
                Some(raw) => raw,
                None => {
                    let (input_ref, gang) = (input.input_ref(), Gang { start, count: 1 });
                    let (raw, _, next) = self.input.load_windows(input_ref, gang);
                    cache.enter(next);
                    raw
                }
            };
            self.kernel.one(env, Window::one(raw))
        }
    }

    #[inline(always)]
    fn interior_until(&self, (cache, ..): &Self::Bound, start: usize) -> usize {
        cache.interior_until(start)
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        (cache, env, input): &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the items' footprints are current, and the input holds the run in `cache`.
        unsafe {
            if const { INTERIOR } {
                let first = cache.raw(gang.start);
                let window = D::Window::<T>::lanes(first, LANES, Crossing::ANY);
                let values = self.kernel.lanes(env, &mut Lanes::handle(window));
                // Placed before the kernel, this would keep the kernel's radius checks in the loop.
                first.read_ahead();
                return values;
            }
            // This is a second copy of the kernel, so that the first has no edges to handle.
            let (first, crossing) = match cache.at_side(gang) {
                Some(found) => found,
                None => {
                    let (first, crossing, next) = self.input.load_windows(input.input_ref(), gang);
                    cache.enter(next);
                    (cache.adopt(first), crossing)
                }
            };
            let window = D::Window::<T>::lanes(first, gang.count, crossing);
            // Its loops are seldom unrolled. If they indexed `env`, that could not stay in registers.
            self.kernel
                .lanes(&self.kernel.bind(), &mut Lanes::handle(window))
        }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        _: &Self::Bound,
        _: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        no_columns()
    }
}
