//! A stencil's kernel, on the window around each item.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{self, Gang, LANES, Lanes};
use skel_kernel::window::{InteriorCache, InteriorOffsets, InteriorRun, Window};
use skel_kernel::{Element, Kernel, Shape};
use skel_runtime::ir::Kind;
use skel_runtime::op::{Footprint, Node, NodeId, Operand, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Result, op};

use super::input::{Input, InputRef};
use crate::chain::{Describe, Evaluate, Source, TypedOperands, no_columns, store};

pub struct Windows<S: Source<Item: Element>, D, K> {
    input: Input<S, D>,
    kernel: K,
    extent: Extent,
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Windows<S, D, K> {
    pub(super) fn new(input: Input<S, D>, kernel: K) -> Result<Self> {
        let mut outputs = input.border().axes.map(|axis| axis.outputs());
        outputs.rotate_right(D::RANK);
        Ok(Self {
            extent: Extent::of(D::from_axes(outputs))?,
            input,
            kernel,
        })
    }

    /// Computes a gang outside the run that the `InteriorCache` holds, and finds the next interior
    /// run. This is a second copy of the kernel, so that the first has no edges to handle.
    ///
    /// # Safety
    /// The contracts of [`Input::load_windows`] and of lane code hold.
    #[cold]
    #[inline(never)]
    unsafe fn at_edge(
        &self,
        input_ref: InputRef<S>,
        gang: Gang,
        values: &mut MaybeUninit<Lanes<K::Output>>,
    ) -> InteriorRun<T> {
        // SAFETY: the contracts of `Evaluate` and of lane code are passed on.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let (first, offsets, next) = self.input.load_windows(input_ref, gang);
                    let window = D::Window::<T>::lanes(first, gang.count, offsets);
                    let env = self.kernel.bind();
                    values.write(self.kernel.lanes(&env, &mut Lanes::handle(window)));
                    next
                },
            )
        }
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

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Describe
    for Windows<S, D, K>
{
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let Kind::Window(ty) = <D::Window<T>>::KIND else {
            unreachable!("a shape's window is a window")
        };
        let border = self.input.border();
        let window = op::Window {
            ty,
            input: self.input.describe(wanted, self.extent, operands),
            geometry: op::Geometry {
                operand: operands.value(&border.axes),
                extent: self.extent,
                rank: D::RANK,
            },
            fills: operands.add(Operand::Value(<[T; 3]>::TYPE, border.fills.as_ptr().cast())),
            radius: border.radius(),
            margin: border.axes.map(|axis| axis.margin()),
            wraps: border.axes.map(|axis| axis.wraps()),
        };
        let (window, kernel) = (
            operands.node(&|| Node::Window(window)),
            operands.kernel(&self.kernel),
        );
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
        #[cold]
        #[inline(never)]
        fn aside<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the item's footprint is current, and the input holds its window.
        unsafe {
            let raw = match cache.interior(start, 1) {
                _ if INTERIOR => cache.raw(start),
                Some(raw) => raw,
                None => {
                    let (input_ref, gang) = (input.input_ref(), Gang { start, count: 1 });
                    let (raw, _, next) = aside(move || self.input.load_windows(input_ref, gang));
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
                let window = D::Window::<T>::lanes(first, LANES, InteriorOffsets::NONE);
                let values = self.kernel.lanes(env, &mut Lanes::handle(window));
                // Placed before the kernel, this would keep the kernel's radius checks in the loop.
                first.read_ahead();
                return values;
            }
            let mut values = MaybeUninit::uninit();
            cache.enter(self.at_edge(input.input_ref(), gang, &mut values));
            values.assume_init()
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
