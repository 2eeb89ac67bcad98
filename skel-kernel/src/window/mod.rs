//! The neighbourhood that a stencil's kernel reads.

mod axis;
mod border;
mod crossing;
mod edge;
mod offset;
mod raw;
mod wide;

use std::fmt;
use std::ops::Index;

pub use axis::{Axis, locate};
pub use border::Border;
pub(crate) use border::{Point, Shift};
pub use crossing::Crossing;
pub use edge::{Edge, Edges};
use offset::Offset;
pub use raw::{InteriorCache, InteriorRun, RawWindow};
use skel_runtime::fault::{self, Site};
use skel_runtime::ir::{Kind, WindowType};
pub use wide::WideWindow;

use crate::Element;
use crate::kernel::{At, Indexable, Marker, Method, Typed, Value, never, takes};
use crate::lanes::{Builtin, Handle, op};

/// A window of any rank.
pub trait Window<T: Element>: Handle + Value {
    /// # Safety
    /// The border of `raw`, and the items within its radius, outlive the window.
    unsafe fn one(raw: RawWindow<T>) -> Self;

    /// # Safety
    /// As for `one`, for `count` outputs from `first` on. `crossing` is theirs.
    unsafe fn lanes(first: RawWindow<T>, count: usize, crossing: Crossing) -> Self::Wide;
}

macro_rules! window {
    ($(#[$doc:meta])* $name:ident, $rank:literal, $offset:ty, $index:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<T: Copy>(RawWindow<T>);

        impl<T: Element> $name<T> {
            /// The index of the window's centre in the stencil's input.
            ///
            /// ```
            /// use skel::prelude::*;
            ///
            /// let place = kernel!(|w: Window1<i32>| w.position());
            /// assert_eq!(view(&[0; 4]).stencil(1, Edge::Valid, place).collect_vec()?, [1, 2]);
            /// # Ok::<(), skel::Error>(())
            /// ```
            #[inline(always)]
            pub fn position(&self) -> $index {
                <$offset>::index(self.0.border().position(self.0.centre))
            }

            /// The shape of the stencil's input.
            ///
            /// ```
            /// use skel::prelude::*;
            ///
            /// let len = kernel!(|w: Window1<i32>| w.shape());
            /// assert_eq!(view(&[0; 4]).stencil(1, Edge::Valid, len).collect_vec()?, [4, 4]);
            /// # Ok::<(), skel::Error>(())
            /// ```
            #[inline(always)]
            pub fn shape(&self) -> $index {
                <$offset>::index(self.0.border().shape())
            }

            #[doc(hidden)]
            pub fn __kernel_fn_position(&self) -> Typed<$index, Builtin<op::Position, T>, takes::Ref> {
                never()
            }

            #[doc(hidden)]
            pub fn __kernel_fn_shape(&self) -> Typed<$index, Builtin<op::Shape, T>, takes::Ref> {
                never()
            }

            #[doc(hidden)]
            #[inline(always)]
            pub fn __check(&self, offset: $offset, site: Site) -> $offset {
                self.0.check(offset.shift(), site);
                offset
            }
        }

        #[doc(hidden)]
        impl<T: Element> Index<At<$offset>> for $name<T> {
            type Output = T;

            #[inline(always)]
            fn index(&self, At(offset, site): At<$offset>) -> &T {
                // SAFETY: a checked offset leads to an item of the input or to a fill.
                unsafe { &*self.0.address(self.__check(offset, site).shift()) }
            }
        }

        impl<T: Element> Index<$offset> for $name<T> {
            type Output = T;

            #[track_caller]
            #[inline(always)]
            fn index(&self, offset: $offset) -> &T {
                &self[At(offset, fault::here())]
            }
        }

        impl<T: Copy> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }

        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<T: Element> Indexable for $name<T> {
            type View = Self;
    type Indexer = ();
        }

        #[doc(hidden)]
        impl<const NAME: u64, T: Element> Method<NAME, takes::Ref> for $name<T> {}

        impl<T: Element> Value for $name<T> {
            const KIND: Kind = Kind::Window(&WindowType {
                item: T::TYPE,
                rank: $rank,
                axis: Axis::TYPE,
                locate: <locate as Marker>::callee,
            });
            crate::table_value!(WideWindow<T, $offset>);

            fn skel_share(&self) -> Self::Shared {
                unreachable!("each lane has a window of its own")
            }
        }

        impl<T: Element> Handle for $name<T> {
            type Wide = WideWindow<T, $offset>;
        }

        impl<T: Element> Window<T> for $name<T> {
            #[inline(always)]
            unsafe fn one(raw: RawWindow<T>) -> Self {
                Self(raw)
            }

            #[inline(always)]
            unsafe fn lanes(first: RawWindow<T>, count: usize, crossing: Crossing) -> Self::Wide {
                WideWindow::new(first, count, crossing)
            }
        }
    };
}

window! {
    /// The items around one item of a vector: `w[0]` is that item, and `w[-1]`
    /// the one before it. An offset past the stencil's radius is a fault.
    Window1, 1, isize, usize
}

window! {
    /// The items around one item of a matrix: `w[(0, 0)]` is that item, and
    /// `w[(-1, 0)]` the one above it. An offset past the stencil's radius is a fault.
    Window2, 2, (isize, isize), (usize, usize)
}

window! {
    /// The items around one item of a tensor: `w[(0, 0, 0)]` is that item, and `w[(-1, 0, 0)]`
    /// the one in the layer before. An offset past the stencil's radius is a fault.
    Window3, 3, (isize, isize, isize), (usize, usize, usize)
}
