//! A stencil's kernel, on the window around each item.

use std::mem::MaybeUninit;

use super::Tile;
use super::feed::{Feed, Supply};
use crate::container::Extent;
use crate::lanes::{self, Group, LANES, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::skeleton::Source;
use crate::window::{Frame, Room, Stretch, Window};
use crate::{Element, Kernel, Result, Shape};

pub struct Windows<S: Source<Item: Element>, D, K> {
    feed: Feed<S, D>,
    kernel: K,
    extent: Extent,
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Windows<S, D, K> {
    pub(super) fn new(feed: Feed<S, D>, kernel: K) -> Result<Self> {
        let mut outputs = feed.border().axes.map(|axis| axis.outputs());
        outputs.rotate_right(D::RANK);
        Ok(Self {
            extent: Extent::of(D::from_axes(outputs))?,
            feed,
            kernel,
        })
    }

    /// Computes a group that is not in the frame's stretch, and finds the next stretch.
    /// This is a second copy of the kernel, so that the first has no edges to mind.
    ///
    /// # Safety
    /// The contracts of [`Feed::approach`] and of lane code hold.
    #[cold]
    #[inline(never)]
    unsafe fn at_edge(
        &self,
        supply: Supply<S>,
        group: Group,
        values: &mut MaybeUninit<Lanes<K::Output>>,
    ) -> Stretch<T> {
        // SAFETY: the contracts of `Source` and of lane code are passed on.
        unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let (first, room, next) = self.feed.approach(supply, group);
                    let window = D::Window::<T>::group(first, group.count, room);
                    let env = self.kernel.bind();
                    values.write(self.kernel.group(&env, &mut Lanes::handle(window)));
                    next
                },
            )
        }
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape, K: Kernel<D::Window<T>>> Source
    for Windows<S, D, K>
{
    type Item = K::Output;
    type Bound = (Frame<T>, K::Env, super::feed::Bound<S>);
    const HAS_EDGES: bool = true;

    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.feed.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.feed.grain()
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        self.feed.operands(wanted, self.extent, visit);
        let border = self.feed.border();
        visit(Operand::value(&border.axes));
        visit(Operand::Value(<[T; 3]>::TYPE, border.fills.as_ptr().cast()));
        self.kernel.operands(visit);
    }

    fn tile(&self) -> Option<Tile> {
        Tile::of(self.feed.border()).filter(|_| D::RANK == 2)
    }

    fn describe(&self) -> Node {
        Node::Apply(Box::new(Node::Window(D::RANK)), self.kernel.function())
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        let frame = Frame::new(self.feed.border_on_host());
        // SAFETY: the caller's promise is passed on.
        unsafe { (frame, self.kernel.bind(), self.feed.bind(mode)) }
    }

    #[inline(always)]
    unsafe fn one(&self, (frame, env, input): &Self::Bound, start: usize) -> K::Output {
        #[cold]
        #[inline(never)]
        fn aside<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the item's footprint is current, and the feed holds its window.
        unsafe {
            let spot = match frame.interior(start, 1) {
                Some(spot) => spot,
                None => {
                    let (supply, group) = (input.supply(), Group { start, count: 1 });
                    let (spot, _, next) = aside(move || self.feed.approach(supply, group));
                    frame.enter(next);
                    spot
                }
            };
            self.kernel.one(env, Window::one(spot))
        }
    }

    #[inline(always)]
    unsafe fn group(&self, bound: &Self::Bound, group: Group) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on, and the group is clear where it is said to be.
        unsafe {
            match group.start + LANES <= self.clear_until(bound, group.start)
                && group.count == LANES
            {
                true => self.group_if::<true>(bound, group),
                false => self.group_if::<false>(bound, group),
            }
        }
    }

    #[inline(always)]
    fn clear_until(&self, (frame, ..): &Self::Bound, start: usize) -> usize {
        frame.interior_until(start)
    }

    #[inline(always)]
    unsafe fn group_if<const CLEAR: bool>(
        &self,
        (frame, env, input): &Self::Bound,
        group: Group,
    ) -> Lanes<K::Output> {
        // SAFETY: the items' footprints are current, and the feed holds the frame's stretch.
        unsafe {
            if CLEAR {
                let first = frame.spot(group.start);
                let window = D::Window::<T>::group(first, LANES, Room::NONE);
                let values = self.kernel.group(env, &mut Lanes::handle(window));
                // Ahead of the kernel, this would keep its checks of the radius in the loop.
                first.read_ahead();
                return values;
            }
            let mut values = MaybeUninit::uninit();
            frame.enter(self.at_edge(input.supply(), group, &mut values));
            values.assume_init()
        }
    }
}
