//! The matrices of one update.

use std::convert::identity;
use std::slice::from_raw_parts_mut;

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{Gang, Lanes, Ref, Slice, field};
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::ir::Kind;
use skel_runtime::plan::Executor;

use super::{Along, Rows, Slices, Update};
use crate::chain::Sink;
use crate::output::Output;
use crate::sealed::Tuple;

/// A tuple of up to six `&mut` to matrices, or to views of that shape.
pub trait Matrices: Tuple + Sized {
    /// What a kernel takes: the index of a line, and a `&mut [T]` for each matrix.
    type Lines;

    #[doc(hidden)]
    fn update_lines<const COLUMNS: bool>(
        self,
        kernel: impl Kernel<Self::Lines, Output = ()>,
        backend: &dyn Executor,
    ) -> Result<()>;
}

impl<A> Tuple for (A,) {}

macro_rules! tuples {
    ($($count:literal ($($k:tt $matrix:ident),*))*) => {$(
        impl<$($matrix: Output<Shape = (usize, usize)>),*> Matrices for ($(&mut $matrix,)*) {
            type Lines = (usize, $(&'static mut [$matrix::Item]),*);

            fn update_lines<const COLUMNS: bool>(
                self,
                kernel: impl Kernel<Self::Lines, Output = ()>,
                backend: &dyn Executor,
            ) -> Result<()> {
                let along = if COLUMNS { Along::Cols } else { Along::Rows };
                let placed = [$(self.$k.placed()?),*];
                let update = Update {
                    matrices: [$(Rows::of::<$matrix::Item>(&placed[$k], along)),*],
                    kernel,
                    arguments: |index: usize, rows: Slices<$count>| -> Self::Lines {
                        // SAFETY: the pass gives rows of these matrices, which are the kernel's alone.
                        unsafe { (index, $(from_raw_parts_mut(rows[$k].0.cast(), rows[$k].1)),*) }
                    },
                    // SAFETY: as above, for a gang of rows in the layout of lanes, and in lane code.
                    lanes: identity(#[inline(always)] |gang: Gang, rows: Slices<$count>| unsafe {
                        let mut arguments = Lanes::<Self::Lines>::uninit();
                        let place = Ref::local(&raw mut arguments);
                        field::<0, _, _, _>(place).set(gang.indices());
                        $(
                            let slice = Slice::local(rows[$k].0.cast::<Lanes<$matrix::Item>>(), rows[$k].1);
                            field::<{ $k + 1 }, _, &mut [$matrix::Item], _>(place).set(Lanes::handle(slice));
                        )*
                        arguments
                    }),
                    kinds: &[usize::KIND, $(Kind::Slice($matrix::Item::TYPE)),*],
                };
                update.run::<COLUMNS>(backend)?;
                $(Sink::<$matrix::Item>::finish(&placed[$k])?;)*
                Ok(())
            }
        }
    )*};
}

tuples! {
    1 (0 A)
    2 (0 A, 1 B)
    3 (0 A, 1 B, 2 C)
    4 (0 A, 1 B, 2 C, 3 D)
    5 (0 A, 1 B, 2 C, 3 D, 4 E)
    6 (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
}
