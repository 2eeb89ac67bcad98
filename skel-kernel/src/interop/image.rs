//! The pixels of `image`, as elements.

use image::{Luma, LumaA, Rgb, Rgba};
use skel_macros::foreign_element;

use super::indexing::indexed;
use crate::kernel::{Composite, Derives, Ownable, Value};
use crate::lanes::{Field, op};
use crate::{Element, element_value, kernel_fn, owns_itself};

macro_rules! pixels {
    ($($pixel:ident $channels:literal $channel:ident;)*) => {$(
        foreign_element! {
            struct $pixel<T>([T; $channels]);
        }

        impl<T: Element> Value for $pixel<T> {
            element_value!();
        }

        impl<T: Element> Ownable for $pixel<T> {
            owns_itself!();
        }

        // SAFETY: the offset is rustc's own.
        unsafe impl<T> Field<0, [T; $channels]> for $pixel<T> {
            const OFFSET: usize = std::mem::offset_of!(Self, 0);
        }

        impl<O, T> Composite<O> for $pixel<T> {}
        impl<T: Derives<op::Eq>> Derives<op::Eq> for $pixel<T> {}

        #[kernel_fn]
        #[track_caller]
        pub fn $channel<T: Copy>(pixel: &$pixel<T>, number: usize) -> &T {
            &pixel.0[number]
        }

        indexed!([T: Element] $pixel<T>: [T; $channels] = $channel<T>, |pixel, number| pixel.0[number]);
    )*};
}

pixels! {
    Luma 1 luma_channel;
    LumaA 2 luma_alpha_channel;
    Rgb 3 rgb_channel;
    Rgba 4 rgba_channel;
}
