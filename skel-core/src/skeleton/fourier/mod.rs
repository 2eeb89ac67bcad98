//! Fourier transforms. `skel_runtime::op::fourier` fixes their butterflies.

mod cache;
mod circle;
mod cpu;
mod passes;
mod plan;
mod planes;
mod transformable;

use std::marker::PhantomData;

use num_complex::Complex;
use passes::Transformation;
use plan::Kind;
use skel_kernel::{Element, storage};
use skel_runtime::storage::{Axes, Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};
pub use transformable::Transformable;

use super::Skeleton;
use super::line_input::LineInput;
use crate::chain::{Load, Setup, Source};
use crate::sealed::Sealed;

/// The complex numbers whose parts are those of a skeleton's items.
type Bin<S> = Complex<<<S as Skeleton>::Item as Transformable>::Real>;

/// The methods of every [`Skeleton`] that take discrete Fourier transforms, of any length.
///
/// Signs, scales and the order of bins are numpy's. Containers and most of their views are read
/// where they lie, and any other chain is stored first.
pub trait Fft: Skeleton {
    /// Bin `k` is the sum of `self[j] * exp(-2πi j k / n)` over all `n` items, real or complex.
    ///
    /// ```
    /// use num_complex::Complex32;
    /// use skel::prelude::*;
    ///
    /// let bins = Vector::from([1.0_f32, 2.0, 3.0, 4.0]).fft().collect()?;
    /// assert_eq!(bins[1], Complex32::new(-2.0, 2.0));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn fft(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = usize>,
    {
        Transform::new(self, 0, Kind::Forward)
    }

    /// The inverse of [`fft`](Self::fft): the exponent has the other sign, and the sum is divided
    /// by `n`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let again = Vector::from([1.0_f32, 2.0, 3.0, 4.0]).fft().ifft().collect()?;
    /// assert_eq!(again[2], 3.0.into());
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn ifft(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = usize>,
    {
        Transform::new(self, 0, Kind::Inverse)
    }

    /// The first `n / 2 + 1` bins of a real signal. The others are their conjugates.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let signal = Vector::from([1.0_f32, 0.0, -1.0, 0.0]);
    /// assert_eq!(signal.rfft().collect_vec()?, [0.0.into(), 2.0.into(), 0.0.into()]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn rfft<T: Transformable<Real = T>>(self) -> Transform<Self, Complex<T>>
    where
        Self: Skeleton<Item = T, Shape = usize>,
    {
        Transform::new(self, 0, Kind::OfReal)
    }

    /// The real signal of `len` items whose [`rfft`](Self::rfft) this is. It is an error unless
    /// there are `len / 2 + 1` bins. The imaginary part of bin 0 is ignored, and that of the last
    /// if `len` is even.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let signal = Vector::from([1.0_f32, 2.0, 3.0, 4.0]);
    /// assert_eq!(signal.rfft().irfft(4).collect()?, signal);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn irfft<T: Transformable<Real = T>>(self, len: usize) -> Transform<Self, T>
    where
        Self: Skeleton<Item = Complex<T>, Shape = usize>,
    {
        Transform::new(self, 0, Kind::ToReal(len))
    }

    /// The [`fft`](Self::fft) of each row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 2), vec![1.0_f32, 2.0, 3.0, 5.0])?;
    /// assert_eq!(m.fft_rows().collect_vec()?, [3.0, -1.0, 8.0, -2.0].map(Into::into));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn fft_rows(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = (usize, usize)>,
    {
        Transform::new(self, 1, Kind::Forward)
    }

    /// The [`fft`](Self::fft) of each column. After [`fft_rows`](Self::fft_rows), it completes a
    /// transform in two dimensions.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 2), vec![1.0_f32, 2.0, 3.0, 5.0])?;
    /// assert_eq!(m.fft_rows().fft_cols().collect_vec()?, [11.0, -3.0, -5.0, 1.0].map(Into::into));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn fft_cols(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = (usize, usize)>,
    {
        Transform::new(self, 0, Kind::Forward)
    }

    /// The [`ifft`](Self::ifft) of each row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 2), vec![1.0_f32, 2.0, 3.0, 5.0])?;
    /// assert_eq!(m.fft_rows().ifft_rows().collect()?[(1, 1)], 5.0.into());
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn ifft_rows(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = (usize, usize)>,
    {
        Transform::new(self, 1, Kind::Inverse)
    }

    /// The [`ifft`](Self::ifft) of each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 2), vec![1.0_f32, 2.0, 3.0, 5.0])?;
    /// assert_eq!(m.fft_cols().ifft_cols().collect()?[(1, 1)], 5.0.into());
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn ifft_cols(self) -> Transform<Self, Bin<Self>>
    where
        Self: Skeleton<Item: Transformable, Shape = (usize, usize)>,
    {
        Transform::new(self, 0, Kind::Inverse)
    }

    /// The [`rfft`](Self::rfft) of each row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let frames = Matrix::filled((3, 8), 1.0_f32);
    /// assert_eq!(frames.rfft_rows().collect()?.shape(), (3, 5));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn rfft_rows<T: Transformable<Real = T>>(self) -> Transform<Self, Complex<T>>
    where
        Self: Skeleton<Item = T, Shape = (usize, usize)>,
    {
        Transform::new(self, 1, Kind::OfReal)
    }

    /// The [`rfft`](Self::rfft) of each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let channels = Matrix::filled((8, 3), 1.0_f32);
    /// assert_eq!(channels.rfft_cols().collect()?.shape(), (5, 3));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn rfft_cols<T: Transformable<Real = T>>(self) -> Transform<Self, Complex<T>>
    where
        Self: Skeleton<Item = T, Shape = (usize, usize)>,
    {
        Transform::new(self, 0, Kind::OfReal)
    }

    /// The [`irfft`](Self::irfft) of each row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let frames = Matrix::filled((3, 8), 1.0_f32);
    /// assert_eq!(frames.rfft_rows().irfft_rows(8).collect()?, frames);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn irfft_rows<T: Transformable<Real = T>>(self, len: usize) -> Transform<Self, T>
    where
        Self: Skeleton<Item = Complex<T>, Shape = (usize, usize)>,
    {
        Transform::new(self, 1, Kind::ToReal(len))
    }

    /// The [`irfft`](Self::irfft) of each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let channels = Matrix::filled((8, 3), 1.0_f32);
    /// assert_eq!(channels.rfft_cols().irfft_cols(8).collect()?, channels);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn irfft_cols<T: Transformable<Real = T>>(self, len: usize) -> Transform<Self, T>
    where
        Self: Skeleton<Item = Complex<T>, Shape = (usize, usize)>,
    {
        Transform::new(self, 0, Kind::ToReal(len))
    }
}

impl<S: Skeleton> Fft for S {}

/// The skeleton that the methods of [`Fft`] build. Its items are `T`s.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Transform<S, T> {
    input: S,
    /// The axis along which the lines run.
    axis: usize,
    kind: Kind,
    items: PhantomData<fn() -> T>,
}

impl<S, T> Transform<S, T> {
    fn new(input: S, axis: usize, kind: Kind) -> Self {
        Self {
            input,
            axis,
            kind,
            items: PhantomData,
        }
    }
}

impl<S, T> Sealed for Transform<S, T> {}

impl<S: Skeleton<Item: Transformable>, T: Element> Skeleton for Transform<S, T> {
    type Item = T;
    type Shape = S::Shape;
    type Source = Load<T, Storage, Transformation<S::Source>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (source, axis, kind) = (self.input.into_source(setup)?, self.axis, self.kind);
        let (shape, mut lens): (S::Shape, _) = (source.extent().shape(), source.extent().axes());
        lens[axis] = output_len(kind, lens[axis], &shape)?;
        let extent = match S::Shape::RANK {
            1 => Extent::of(lens[0])?,
            _ => Extent::of((lens[0], lens[1]))?,
        };
        let input = LineInput::new(source, axis);
        let producer = Transformation { input, axis, kind };
        Ok(Load::new(storage::vacant::<T>(extent), producer))
    }
}

/// The length of the lines that come of those with `len` items, in an input of this shape.
fn output_len(kind: Kind, len: usize, shape: &dyn std::fmt::Debug) -> Result<usize> {
    let message = match kind {
        Kind::OfReal if len == 0 => {
            format!("`rfft` needs at least one item to transform, but the shape is {shape:?}")
        }
        Kind::ToReal(0) => "`irfft` cannot make a signal of no items".into(),
        Kind::ToReal(wanted) if wanted / 2 + 1 != len => format!(
            "shape mismatch: a signal of {wanted} items has {} bins, but `irfft` got {len}, in the \
             shape {shape:?}; to resample, first `slice` the bins or `chain` zeros to them",
            wanted / 2 + 1
        ),
        Kind::Forward | Kind::Inverse => return Ok(len),
        Kind::OfReal => return Ok(len / 2 + 1),
        Kind::ToReal(wanted) => return Ok(wanted),
    };
    Err(Error::new(ErrorKind::Shape, message))
}
