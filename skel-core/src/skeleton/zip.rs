//! Zip.

use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::{Gang, Lanes, Ref, field};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Skeleton;
use crate::chain::{Describe, Evaluate, Setup, Source, no_columns, store};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`zip`] and [`Skeleton::zip`] build. `T` is the tuple of its inputs.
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

/// Makes a tuple of the items at each place in two to eight skeletons, whose shapes must be equal.
///
/// ```
/// use skel::prelude::*;
///
/// let (a, x, y) = (Vector::filled(2, 10), Vector::from(vec![1, 2]), Vector::filled(2, 5));
/// let z = zip((&a, &x, &y)).map(kernel!(|a: i32, x: i32, y: i32| a * x + y));
/// assert_eq!(z.collect()?.as_slice()?, [15, 25]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn zip<T>(inputs: T) -> Zip<T>
where
    Zip<T>: Skeleton,
{
    Zip::new(inputs)
}

macro_rules! tuples {
    ($(($($index:tt $input:ident),*))*) => {$(
        impl<A: Skeleton, $($input: Skeleton<Shape = A::Shape>),*> Skeleton for Zip<(A, $($input),*)> {
            type Item = (A::Item, $($input::Item),*);
            type Shape = A::Shape;
            type Source = Zip<(A::Source, $($input::Source),*)>;

            fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
                let inputs = (self.inputs.0.into_source(setup)?, $(self.inputs.$index.into_source(setup)?),*);
                $(
                    let what = concat!("the inputs 0 and ", $index, " of `zip`");
                    inputs.0.extent().expect::<A::Shape>(inputs.$index.extent(), what)?;
                )*
                Ok(Zip::new(inputs))
            }
        }

        tuples!(@source 0 A, $($index $input),*);
    )*};
    (@source $($index:tt $input:ident),*) => {
        impl<$($input: Source<Item: Element>),*> Source for Zip<($($input),*)> {
            fn extent(&self) -> Extent {
                self.inputs.0.extent()
            }

            fn earlier(&self, runner: Runner<'_>) -> Result<()> {
                $(self.inputs.$index.earlier(runner)?;)*
                Ok(())
            }

            fn grain(&self) -> usize {
                1_usize$(.max(self.inputs.$index.grain()))*
            }

            fn layout(&self) -> Option<Layout> {
                None
            }

            fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
                store(self, &output, runner)
            }
        }

        impl<$($input: Source<Item: Element>),*> Describe for Zip<($($input),*)> {
            fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
                let inputs = [$(self.inputs.$index.describe(wanted.clone(), operands)),*];
                operands.zip(<($($input::Item),*)>::TYPE, &inputs)
            }
        }

        impl<$($input: Source<Item: Element>),*> Evaluate for Zip<($($input),*)> {
            type Item = ($($input::Item),*);
            type Bound = ($($input::Bound),*);
            const STORED: bool = false;
            const HAS_EDGES: bool = $($input::HAS_EDGES)||*;
            const HAS_COLUMNS: bool = false;
            const NUMBER_AT: Option<usize> = $(if let Some(at) = $input::NUMBER_AT {
                Some(at + std::mem::offset_of!(Self::Item, $index))
            } else)* {
                None
            };

            #[inline(always)]
            fn address(&self) -> Option<*const Self::Item> {
                None
            }

            #[inline(always)]
            unsafe fn bind(&self, mode: Mode) -> Self::Bound {
                // SAFETY: the caller's promise is passed on.
                unsafe { ($(self.inputs.$index.bind(mode)),*) }
            }

            #[inline(always)]
            fn expect(&self, bound: &Self::Bound, items: Range<usize>) {
                $(self.inputs.$index.expect(&bound.$index, items.clone());)*
            }

            #[inline(always)]
            unsafe fn one<const INTERIOR: bool>(&self, bound: &Self::Bound, item: usize) -> Self::Item {
                // SAFETY: all inputs have the extent for which the caller promises.
                unsafe { ($(self.inputs.$index.one::<INTERIOR>(&bound.$index, item)),*) }
            }

            #[inline(always)]
            fn interior_until(&self, bound: &Self::Bound, start: usize) -> usize {
                usize::MAX$(.min(self.inputs.$index.interior_until(&bound.$index, start)))*
            }

            #[inline(always)]
            unsafe fn lanes<const INTERIOR: bool>(&self, bound: &Self::Bound, gang: Gang) -> Lanes<Self::Item> {
                let mut items = Lanes::<Self::Item>::uninit();
                let place = Ref::local(&raw mut items);
                // SAFETY: all inputs have one extent, and a run that is interior in all is so in
                // each.
                unsafe {
                    $(field::<$index, _, _, _>(place).set(self.inputs.$index.lanes::<INTERIOR>(&bound.$index, gang));)*
                }
                items
            }

            #[inline(always)]
            unsafe fn columns(&self, _: &Self::Bound, _: Gang) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
                no_columns()
            }
        }
    };
}

tuples! {
    (1 B)
    (1 B, 2 C)
    (1 B, 2 C, 3 D)
    (1 B, 2 C, 3 D, 4 E)
    (1 B, 2 C, 3 D, 4 E, 5 F)
    (1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}
