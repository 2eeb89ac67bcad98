//! The neighbourhood that a stencil's kernel reads.

mod edge;
mod frame;
mod wide;

use std::fmt;
use std::ops::Index;

pub(crate) use edge::{Axis, Grid, locate};
pub use edge::{Edge, Edges};
pub use frame::{Border, Frame};
pub use wide::WideWindow;

use crate::Element;
use crate::fault::{self, Site};
use crate::ir::Kind;
use crate::kernel::{At, Value};
use crate::lanes::{Group, Handle, Lanes};
use frame::Spot;

/// A window's index.
pub trait Offset: Element {
    fn pair(self) -> (isize, isize);

    /// # Safety
    /// The contract of lane code applies.
    unsafe fn pairs(offsets: Lanes<Self>) -> (Lanes<isize>, Lanes<isize>);
}

impl Offset for isize {
    #[inline(always)]
    fn pair(self) -> (isize, isize) {
        (0, self)
    }

    #[inline(always)]
    unsafe fn pairs(offsets: Lanes<Self>) -> (Lanes<isize>, Lanes<isize>) {
        (Lanes::zeroed(), offsets)
    }
}

impl Offset for (isize, isize) {
    #[inline(always)]
    fn pair(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn pairs(offsets: Lanes<Self>) -> (Lanes<isize>, Lanes<isize>) {
        // SAFETY: the caller's promise is passed on.
        unsafe { offsets.unzip() }
    }
}

/// A window of either rank.
pub trait Window<T>: Handle {
    /// # Safety
    /// The frame's input and fills outlive the window, and `item` is one of its outputs.
    unsafe fn one(frame: &Frame<T>, item: usize) -> Self;

    /// # Safety
    /// As for `one`, for each item of the group.
    unsafe fn group(frame: &Frame<T>, group: Group) -> Self::Wide;
}

macro_rules! window {
    ($(#[$doc:meta])* $name:ident, $rank:literal, $offset:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<T>(Spot<T>);

        impl<T: Element> $name<T> {
            #[doc(hidden)]
            #[inline(always)]
            pub fn __check(&self, offset: $offset, site: Site) -> $offset {
                self.0.check(offset.pair(), site);
                offset
            }
        }

        #[doc(hidden)]
        impl<T: Element> Index<At<$offset>> for $name<T> {
            type Output = T;

            #[inline(always)]
            fn index(&self, At(offset, site): At<$offset>) -> &T {
                // SAFETY: a checked offset leads to an item of the input or to a fill.
                unsafe { &*self.0.address(self.__check(offset, site).pair()) }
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

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }

        impl<T: Element> Value for $name<T> {
            const KIND: Kind = Kind::Window(T::TYPE);
            type Target = Self;
            type Shared = WideWindow<T, $offset>;
            type Part<F: Element> = F;

            fn share(&self) -> Self::Shared {
                unreachable!("each lane has a window of its own")
            }
        }

        impl<T: Element> Handle for $name<T> {
            type Wide = WideWindow<T, $offset>;
        }

        impl<T: Element> Window<T> for $name<T> {
            #[inline(always)]
            unsafe fn one(frame: &Frame<T>, item: usize) -> Self {
                Self(frame.spot::<$rank>(item, 1))
            }

            #[inline(always)]
            unsafe fn group(frame: &Frame<T>, group: Group) -> Self::Wide {
                WideWindow::new::<$rank>(frame, group)
            }
        }
    };
}

window! {
    /// The items around one item of a vector: `w[0]` is that item, and `w[-1]`
    /// the one before it. An offset past the stencil's radius is a fault.
    Window1, 1, isize
}

window! {
    /// The items around one item of a matrix: `w[(0, 0)]` is that item, and
    /// `w[(-1, 0)]` the one above it. An offset past the stencil's radius is a fault.
    Window2, 2, (isize, isize)
}
