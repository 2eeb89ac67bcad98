//! View: some of a chain's items.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::{Skeleton, Source, Staging};
use crate::container::Extent;
use crate::lanes::{Group, LANES, Lanes};
use crate::layout::{Layout, Selection, Walk};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Element, Result, Shape};

/// The skeleton that [`Skeleton::slice`], `step_by`, `row`, `col`, `layer` and `transpose`
/// build. Its shape has the type `D`.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct View<S, D> {
    input: S,
    selection: Selection,
    shape: PhantomData<D>,
}

impl<S, D> View<S, D> {
    pub(crate) fn new(input: S, selection: Selection) -> Self {
        Self {
            input,
            selection,
            shape: PhantomData,
        }
    }
}

impl<S, D> Sealed for View<S, D> {}

impl<S: Skeleton, D: Shape> Skeleton for View<S, D> {
    type Item = S::Item;
    type Shape = D;
    type Source = Selected<S::Source, D>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
        let layout = self
            .selection
            .of::<S::Shape>(Layout::whole(input.extent()))?;
        Ok(Selected::new(input, layout))
    }
}

/// The items at the places of a layout.
pub struct Selected<S, D> {
    input: S,
    layout: Layout,
    shape: PhantomData<D>,
}

impl<S, D> Selected<S, D> {
    pub(crate) fn new(input: S, layout: Layout) -> Self {
        Self {
            input,
            layout,
            shape: PhantomData,
        }
    }
}

impl<S: Source<Item: Element>, D: Shape> Source for Selected<S, D> {
    type Item = S::Item;
    type Bound = (S::Bound, Walk);

    fn extent(&self) -> Extent {
        self.layout.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        let in_order = runner.in_order && self.layout.is_ascending();
        self.input.earlier(runner.reading(in_order))
    }

    fn grain(&self) -> usize {
        let kept = self.extent().items();
        let spacing = self.layout.hull(0..kept).len() / kept.max(1);
        self.input.grain().div_ceil(spacing.max(1))
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        visit(Operand::value(&self.layout));
        let places = self.layout.hull(wanted.items);
        self.input.operands(Footprint::among(places), visit);
    }

    fn describe(&self) -> Node {
        Node::View(Box::new(self.input.describe()), D::RANK)
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.input.bind(mode), Walk::new(&self.layout)) }
    }

    #[inline(always)]
    unsafe fn one(&self, (input, walk): &Self::Bound, item: usize) -> S::Item {
        // SAFETY: the place is in the input's footprint.
        unsafe { self.input.one(input, walk.find(item).0) }
    }

    /// Items that are not neighbours are computed one by one, as those between them may fault.
    #[inline(always)]
    unsafe fn group(&self, bound @ (input, walk): &Self::Bound, group: Group) -> Lanes<S::Item> {
        let ((start, left), step) = (walk.find(group.start), walk.step());
        // SAFETY: the places are in the input's footprint.
        unsafe {
            if step == 1 && left >= group.count {
                return self.input.group(input, Group { start, ..group });
            }
            if S::STORED && group.count == LANES && left >= LANES {
                let first = self.input.address().add(start);
                return Lanes::gather(
                    #[inline(always)]
                    |lane| first.add(lane * step),
                );
            }
            let mut values = MaybeUninit::<[S::Item; LANES]>::uninit();
            let values = values.as_mut_ptr().cast::<S::Item>();
            for lane in 0..group.count {
                values.add(lane).write(self.one(bound, group.start + lane));
            }
            Lanes::read(values, Group { start: 0, ..group })
        }
    }
}
