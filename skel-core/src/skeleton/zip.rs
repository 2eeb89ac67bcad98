//! Zip.

use super::{Skeleton, Source, Staging};
use crate::container::Extent;
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Element, Result};

/// The skeleton that [`Skeleton::zip`] builds. `T` is the tuple of its inputs.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Zip<T> {
    inputs: T,
}

impl<T> Zip<T> {
    pub(crate) fn new(inputs: T) -> Self {
        Self { inputs }
    }
}

impl<T> Sealed for Zip<T> {}

impl<A: Skeleton, B: Skeleton<Shape = A::Shape>> Skeleton for Zip<(A, B)> {
    type Item = (A::Item, B::Item);
    type Shape = A::Shape;
    type Source = Zip<(A::Source, B::Source)>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let (a, b) = (self.inputs.0.stage(staging)?, self.inputs.1.stage(staging)?);
        a.extent()
            .expect::<A::Shape>(b.extent(), "the two inputs")?;
        Ok(Zip::new((a, b)))
    }
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Source for Zip<(A, B)> {
    type Item = (A::Item, B::Item);
    type Bound = (A::Bound, B::Bound);

    fn extent(&self) -> Extent {
        self.inputs.0.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.inputs.0.earlier(runner)?;
        self.inputs.1.earlier(runner)
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        self.inputs.0.operands(wanted.clone(), visit);
        self.inputs.1.operands(wanted, visit);
    }

    fn describe(&self) -> Node {
        Node::Zip(
            Self::Item::TYPE,
            vec![self.inputs.0.describe(), self.inputs.1.describe()],
        )
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.inputs.0.bind(mode), self.inputs.1.bind(mode)) }
    }

    #[inline(always)]
    unsafe fn one(&self, (a, b): &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: both inputs have the extent for which the caller promises.
        unsafe { (self.inputs.0.one(a, item), self.inputs.1.one(b, item)) }
    }

    #[inline(always)]
    unsafe fn group(&self, (a, b): &Self::Bound, group: Group) -> Lanes<Self::Item> {
        // SAFETY: both inputs have the extent for which the caller promises.
        unsafe { Lanes::zip(self.inputs.0.group(a, group), self.inputs.1.group(b, group)) }
    }
}
