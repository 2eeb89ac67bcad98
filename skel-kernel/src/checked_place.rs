//! Places that items name, and their checks. `fault.rs` in skel-runtime knows this file by its name,
//! and reports a fault here at the user's call.

use crate::{Element, Kernel, Shape, kernel};

/// `u8`, `u16`, `u32`, `u64` or `usize`.
#[diagnostic::on_unimplemented(message = "offsets are unsigned integers, but these are `{Self}`")]
pub trait Unsigned: Element {
    #[doc(hidden)]
    fn skel_widen(self) -> usize;
}

/// What names an item of a container: an [`Unsigned`] integer in a vector, and an index in a matrix or
/// a tensor.
#[diagnostic::on_unimplemented(
    message = "a key or a place is an unsigned integer, or a tuple of `usize`s, but this is `{Self}`",
    note = "the items are pairs, in which the key or the place comes first"
)]
pub trait Place: Element {
    /// The shape that has such places.
    type Shape: Shape;

    /// The place's number among the items of `shape`, or a fault.
    #[doc(hidden)]
    fn skel_number(shape: Self::Shape) -> impl Kernel<Self, Output = usize>;
}

macro_rules! unsigned {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Unsigned for $ty {
            #[inline(always)]
            fn skel_widen(self) -> usize {
                self as usize
            }
        }

        #[diagnostic::do_not_recommend]
        impl Place for $ty {
            type Shape = usize;

            #[allow(clippy::unnecessary_cast)]
            fn skel_number(len: usize) -> impl Kernel<Self, Output = usize> {
                kernel!(move |index: $ty| {
                    assert!((index as usize) < len, "index {} is out of bounds for length {}", index, len);
                    index as usize
                })
            }
        }
    )*};
}

unsigned!(u8 u16 u32 u64 usize);

#[diagnostic::do_not_recommend]
impl Place for (usize, usize) {
    type Shape = Self;

    fn skel_number((rows, cols): Self) -> impl Kernel<Self, Output = usize> {
        kernel!(move |row: usize, col: usize| {
            assert!(row < rows, "row {row} is out of bounds for {rows} rows");
            assert!(
                col < cols,
                "column {col} is out of bounds for {cols} columns"
            );
            row * cols + col
        })
    }
}

#[diagnostic::do_not_recommend]
impl Place for (usize, usize, usize) {
    type Shape = Self;

    fn skel_number((layers, rows, cols): Self) -> impl Kernel<Self, Output = usize> {
        let in_layer = <(usize, usize)>::skel_number((rows, cols));
        kernel!(move |layer: usize, row: usize, col: usize| {
            assert!(
                layer < layers,
                "layer {layer} is out of bounds for {layers} layers"
            );
            in_layer(row, col) + layer * rows * cols
        })
    }
}
