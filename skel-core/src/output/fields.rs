//! Writing each field of a tuple to an output of its own.

use std::ops::Range;

use super::{Output, Put, Sink};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes, Place, Ref, field};
use crate::plan::{Target, Visit};
use crate::sealed::Tuple;
use crate::{Container, Element, Error, Result, Shape};

/// A tuple of two to eight elements, which `unzip` takes apart.
#[diagnostic::on_unimplemented(message = "`unzip` takes tuples apart, but the items are `{Self}`")]
pub trait Unzip<S: Shape>: Tuple + Element {
    /// A tuple with a container for each field.
    type Containers;

    #[doc(hidden)]
    fn vacant(extent: Extent) -> Self::Containers;

    #[doc(hidden)]
    fn sink(containers: &Self::Containers) -> impl Sink<Self>;
}

/// A tuple with a `&mut` [`Output`] of the shape `S` for each field of the tuple `T`.
pub trait Outputs<T: Element, S>: Tuple {
    #[doc(hidden)]
    fn sink(&self) -> Result<impl Sink<T>>;
}

/// One for each field.
pub struct Fields<T>(T);

macro_rules! tuples {
    ($(($($index:tt $item:ident $output:ident),*))*) => {$(
        impl<$($item),*> Tuple for ($($item,)*) {}

        impl<S: Shape, $($item: Element),*> Unzip<S> for ($($item,)*) {
            type Containers = ($(Container<$item, S>,)*);

            fn vacant(extent: Extent) -> Self::Containers {
                ($(Container::new(Storage::vacant::<$item>(extent)),)*)
            }

            fn sink(containers: &Self::Containers) -> impl Sink<Self> {
                Fields(($(containers.$index.storage(),)*))
            }
        }

        impl<S, $($item: Element, $output: Output<Item = $item, Shape = S>),*>
            Outputs<($($item,)*), S> for ($(&mut $output,)*)
        {
            fn sink(&self) -> Result<impl Sink<($($item,)*)>> {
                Ok(Fields(($(self.$index.sink()?,)*)))
            }
        }

        impl<$($item: Element, $output: Sink<$item>),*> Sink<($($item,)*)> for Fields<($($output,)*)> {
            type Bound = Fields<($($output::Bound,)*)>;

            fn check<S: Shape>(&self, extent: Extent) -> Result<()> {
                $(self.0.$index.check::<S>(extent)?;)*
                Ok(())
            }

            fn operands(&self, items: Range<usize>, visit: Visit<'_>) {
                $(self.0.$index.operands(items.clone(), visit);)*
            }

            fn describe(&self) -> Target {
                Target::Fields(vec![$(self.0.$index.describe()),*])
            }

            #[inline(always)]
            unsafe fn bind(&self) -> Self::Bound {
                // SAFETY: the caller's promise is passed on.
                unsafe { Fields(($(self.0.$index.bind(),)*)) }
            }

            fn finish(&self) -> Result<()> {
                $(self.0.$index.finish()?;)*
                Ok(())
            }

            fn fail(&self, error: &Error) {
                $(self.0.$index.fail(error);)*
            }
        }

        impl<$($item: Element, $output: Put<$item>),*> Put<($($item,)*)> for Fields<($($output,)*)> {
            #[inline(always)]
            unsafe fn one(&self, item: usize, value: ($($item,)*)) {
                // SAFETY: the caller's promise is passed on.
                unsafe { $(self.0.$index.one(item, value.$index);)* }
            }

            #[inline(always)]
            unsafe fn group(&self, group: Group, mut values: Lanes<($($item,)*)>) {
                let place = Ref::local(&raw mut values);
                // SAFETY: the caller's promise is passed on.
                unsafe { $(self.0.$index.group(group, field::<$index, _, $item, _>(place).read());)* }
            }
        }
    )*};
}

tuples! {
    (0 A O0, 1 B O1)
    (0 A O0, 1 B O1, 2 C O2)
    (0 A O0, 1 B O1, 2 C O2, 3 D O3)
    (0 A O0, 1 B O1, 2 C O2, 3 D O3, 4 E O4)
    (0 A O0, 1 B O1, 2 C O2, 3 D O3, 4 E O4, 5 F O5)
    (0 A O0, 1 B O1, 2 C O2, 3 D O3, 4 E O4, 5 F O5, 6 G O6)
    (0 A O0, 1 B O1, 2 C O2, 3 D O3, 4 E O4, 5 F O5, 6 G O6, 7 H O7)
}
