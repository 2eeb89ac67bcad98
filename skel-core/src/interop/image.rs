//! The buffers of `image`, as matrices of pixels. A matrix's shape is `(height, width)`.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::slice;

use image::{ImageBuffer, Luma, LumaA, Rgb, Rgba};
use skel_kernel::Element;
use skel_runtime::{Error, ErrorKind, Result};

use crate::sealed::Sealed;
use crate::skeleton::Reshape;
use crate::view::Borrowed;
use crate::{Matrix, Skeleton, ViewMut};

/// `Luma`, `LumaA`, `Rgb` or `Rgba`: a pixel that is an array of its channels, and an [`Element`].
pub trait Pixel: Sealed + Element + image::Pixel {}

macro_rules! pixels {
    ($($pixel:ident),*) => {$(
        impl<T> Sealed for $pixel<T> {}
        impl<T: Element> Pixel for $pixel<T> where Self: image::Pixel<Subpixel = T> {}
    )*};
}

pixels!(Luma, LumaA, Rgb, Rgba);

const fn channels<P: Pixel>() -> usize {
    size_of::<P>() / size_of::<P::Subpixel>()
}

/// An image's shape, and its number of pixels. Its buffer may hold more.
fn shape_of<P: Pixel, C: Deref<Target = [P::Subpixel]>>(
    image: &ImageBuffer<P, C>,
) -> ((usize, usize), usize) {
    let (rows, cols) = (image.height() as usize, image.width() as usize);
    ((rows, cols), rows * cols)
}

/// Makes an image a skeleton, with no copy on the host. A device gets the pixels anew for each
/// terminal call, where a [`Matrix`] would keep them there.
///
/// ```
/// use image::{Rgb, RgbImage};
/// use skel::prelude::*;
///
/// let photo = RgbImage::from_pixel(3, 2, Rgb([10, 20, 60]));
/// let reds = skel::image::view(&photo).map(kernel!(|pixel: Rgb<u8>| pixel[0] as u32));
/// assert_eq!(reds.sum_rows().collect_vec()?, [30, 30]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view<P: Pixel, C: Deref<Target = [P::Subpixel]>>(
    image: &ImageBuffer<P, C>,
) -> Reshape<Borrowed<'_, P>, (usize, usize)> {
    let (shape, len) = shape_of(image);
    let all = &(**image)[..len * channels::<P>()];
    // SAFETY: a pixel is a transparent array of its channels.
    crate::view::view(unsafe { slice::from_raw_parts(all.as_ptr().cast(), len) }).reshape(shape)
}

/// Makes an image an output. A terminal call returns once the pixels are in the image, so it waits
/// for a device. After a fault they are unspecified.
///
/// ```
/// use image::{GrayImage, Luma};
/// use skel::prelude::*;
///
/// let mut mask = GrayImage::new(2, 2);
/// skel::image::view_mut(&mut mask).col(1).update(kernel!(|Luma([y]): Luma<u8>| Luma([!y])))?;
/// assert_eq!(mask.into_raw(), [0, 255, 0, 255]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view_mut<P: Pixel, C: DerefMut<Target = [P::Subpixel]>>(
    image: &mut ImageBuffer<P, C>,
) -> ViewMut<'_, P, (usize, usize)> {
    let (shape, len) = shape_of(image);
    let all = &mut (**image)[..len * channels::<P>()];
    // SAFETY: a pixel is a transparent array of its channels.
    let pixels = unsafe { slice::from_raw_parts_mut(all.as_mut_ptr().cast(), len) };
    crate::view::view_mut(pixels).reshape(shape)
}

/// Takes over the image's memory. If that is no whole number of pixels, it is shrunk first.
impl<P: Pixel> From<ImageBuffer<P, Vec<P::Subpixel>>> for Matrix<P> {
    fn from(image: ImageBuffer<P, Vec<P::Subpixel>>) -> Self {
        let (shape, len) = shape_of(&image);
        let mut all = image.into_raw();
        all.truncate(len * channels::<P>());
        if !all.capacity().is_multiple_of(channels::<P>()) {
            all = all.into_boxed_slice().into_vec();
        }
        let mut all = ManuallyDrop::new(all);
        let [len, capacity] = [all.len(), all.capacity()].map(|it| it / channels::<P>());
        // SAFETY: a pixel is a transparent array of its channels, and the memory is whole pixels.
        let pixels = unsafe { Vec::from_raw_parts(all.as_mut_ptr().cast(), len, capacity) };
        Self::from_vec(shape, pixels).expect("an image's buffer holds all its pixels")
    }
}

/// Takes over the matrix's memory on the host. It fails where `into_vec` does, and if a side has 2³²
/// pixels or more.
impl<P: Pixel> TryFrom<Matrix<P>> for ImageBuffer<P, Vec<P::Subpixel>> {
    type Error = Error;

    #[track_caller]
    fn try_from(matrix: Matrix<P>) -> Result<Self> {
        let (rows, cols) = matrix.shape();
        let too_large = || {
            let message = format!(
                "the shape {:?} is too large for an image, whose sides have at most {} pixels",
                (rows, cols),
                u32::MAX
            );
            Error::new(ErrorKind::Shape, message)
        };
        let (Ok(width), Ok(height)) = (cols.try_into(), rows.try_into()) else {
            return Err(too_large());
        };
        let mut pixels = ManuallyDrop::new(matrix.into_vec()?);
        let [len, capacity] = [pixels.len(), pixels.capacity()].map(|it| it * channels::<P>());
        // SAFETY: a pixel is a transparent array of its channels.
        let all = unsafe { Vec::from_raw_parts(pixels.as_mut_ptr().cast(), len, capacity) };
        Self::from_raw(width, height, all).ok_or_else(too_large)
    }
}
