//! Writing each field of a tuple to an output of its own.

use std::ops::Range;

use skel_kernel::lanes::{Gang, Lanes, Place, Ref, field};
use skel_kernel::{Element, Shape, storage};
use skel_runtime::op::{Operands, Store, StoreId};
use skel_runtime::storage::Extent;
use skel_runtime::{Error, Result};

use super::Output;
use crate::Container;
use crate::chain::{Put, Sink};
use crate::sealed::Tuple;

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

/// A tuple with a sink, or a bound sink, for each field.
pub struct Fields<T>(pub(crate) T);

macro_rules! tuples {
    ($(($($index:tt $item:ident $output:ident),*))*) => {$(
        impl<$($item),*> Tuple for ($($item,)*) {}

        impl<S: Shape, $($item: Element),*> Unzip<S> for ($($item,)*) {
            type Containers = ($(Container<$item, S>,)*);

            fn vacant(extent: Extent) -> Self::Containers {
                ($(Container::new(storage::vacant::<$item>(extent)),)*)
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

            fn describe(&self, items: Range<usize>, operands: &mut Operands<'_>) -> StoreId {
                let fields = [$(self.0.$index.describe(items.clone(), operands)),*];
                operands.store(&|| Store::Fields(fields.to_vec()))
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
            unsafe fn lanes(&self, gang: Gang, mut values: Lanes<($($item,)*)>) {
                let place = Ref::local(&raw mut values);
                // SAFETY: the caller's promise is passed on.
                unsafe { $(self.0.$index.lanes(gang, field::<$index, _, $item, _>(place).read());)* }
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
