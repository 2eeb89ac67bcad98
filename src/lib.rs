//! Write an ordinary closure once. skel runs it on every core and SIMD lane, on
//! OpenCL or on CUDA, and gives the same bits everywhere.
//!
//! # Kernels and chains
//!
//! [`kernel!`] makes a closure a [`Kernel`]. A [`Vector`], a [`Matrix`] or a [`Tensor`] holds the
//! items, and [`view`] borrows those of a slice. [`Skeleton`]'s methods build a lazy chain, and a
//! call of [`Run`] runs it in one pass.
//!
//! ```
//! use skel::prelude::*;
//!
//! let (x, y) = (Vector::from(vec![1.0_f32, 2.0]), Vector::from(vec![10.0_f32, 20.0]));
//! let a = 2.0;
//! let z = x.zip(&y).map(kernel!(|x: f32, y: f32| a * x + y)).collect()?;
//! assert_eq!(z.as_slice()?, [12.0, 24.0]);
//! # Ok::<(), skel::Error>(())
//! ```
//!
//! # Your own types and functions
//!
//! A struct or an enum becomes an [`Element`] by a derive, and a kernel can call what has
//! [`#[kernel_fn]`](kernel_fn). [`generate`] makes items from their indices.
//!
//! ```
//! use skel::prelude::*;
//!
//! #[derive(Clone, Copy, Element)]
//! struct Point {
//!     x: f32,
//!     y: f32,
//! }
//!
//! #[kernel_fn]
//! fn distance(p: Point) -> f32 {
//!     (p.x * p.x + p.y * p.y).sqrt()
//! }
//!
//! let points = generate(3, kernel!(|i: usize| Point { x: 3.0 * i as f32, y: 4.0 * i as f32 }));
//! assert_eq!(points.map(kernel!(|p: Point| distance(p))).max()?, Some(10.0));
//! # Ok::<(), skel::Error>(())
//! ```
//!
//! # Beyond one item at a time
//!
//! | For | See |
//! |---|---|
//! | Neighbours, and steps in time | [`Skeleton::stencil`], [`Iterate`], [`Vector::unfold`] |
//! | Changes in place | [`Update`], [`UpdateRows`], [`ViewMut`] |
//! | Sorts, keys and segments | [`Sort`], [`Keyed`], [`Scatter`], [`Irregular`] |
//! | Matrix products | [`Matmul`] |
//! | Float functions and random numbers | [`math`], [`random`] |
//! | `for` loops that you already have | [`#[skel::parallel]`](parallel) |
//!
//! # Where it runs
//!
//! A [`Backend`] is chosen by name, and a container's items go to a device and back only when they
//! must. [`profile`] shows the launches and the copies.
//!
//! ```
//! use skel::prelude::*;
//!
//! let roots = generate(1000, kernel!(|i: usize| (i as f32).sqrt()));
//! let (sum, report) = skel::profile(|| roots.sum());
//! assert_eq!(sum?, "sequential".parse::<Backend>()?.install(|| roots.sum())?);
//! assert_eq!(report.launches(), 1);
//! # Ok::<(), skel::Error>(())
//! ```
//!
//! The Cargo features `rayon` (default), `opencl`, `cuda` and `mpi` add backends. `num-complex`,
//! `glam`, `half`, `image` and `ndarray` add the types of those crates, and the first adds Fourier
//! transforms too.
//!
//! What these pages show is kept in every later release. Hidden items and the inner crates, such
//! as `skel-core`, are not. Only skel implements its traits, and `#[derive(Element)]` for your
//! types.

#[doc(hidden)]
#[path = "loops.rs"]
pub mod __loops;
pub mod auto;
mod backend;
#[cfg(feature = "cuda")]
pub mod cuda;
mod irregular;
mod terminal;
mod update;

pub use backend::{Backend, gather};
pub use irregular::{Keyed, Scatter, Sort};
pub use skel_core::output::{Output, Outputs, Unzip};
#[cfg(feature = "num-complex")]
pub use skel_core::skeleton::{Fft, Transformable};
pub use skel_core::skeleton::{Irregular, Lined, Matmul, Table, Times, generate, zip};
pub use skel_core::terminal::Matrices;
pub use skel_core::view::{view, view_mut};
pub use skel_core::{Container, Matrix, Previous, Region, Skeleton, Tensor, Vector, ViewMut};
pub use skel_gpu::limit_threads_per_block;
#[doc(hidden)]
pub use skel_kernel::__private;
pub use skel_kernel::{
    Edge, Edges, Element, Kernel, MatrixRef, Multipliable, Number, Place, Shape, Sortable,
    Summable, TensorRef, Unsigned, Window1, Window2, Window3, random,
};
/// Lets a kernel capture a struct that holds containers, and call its `#[kernel_fn]` methods.
///
/// ```
/// use skel::prelude::*;
///
/// #[derive(Capture)]
/// struct Curve {
///     knots: Vector<f64>,
///     gain: f64,
///     #[capture(skip)]
///     name: String,
/// }
///
/// #[kernel_fn]
/// impl Curve {
///     fn at(&self, k: usize) -> f64 {
///         self.gain * self.knots[k]
///     }
/// }
///
/// let curve = Curve { knots: Vector::from([1.0, 5.0]), gain: 2.0, name: "step".into() };
/// assert_eq!(generate(2, kernel!(|k: usize| curve.at(k))).sum()?, 12.0);
/// # Ok::<(), skel::Error>(())
/// ```
///
#[doc(inline)]
pub use skel_macros::Capture;
/// Makes a closure into a kernel, which every backend can run.
///
/// ```
/// use skel::prelude::*;
///
/// let gain = 2.0_f32;
/// let amplify = kernel!(|x: f32| (gain * x).min(3.0));
/// assert_eq!(Vector::from(vec![1.0, 2.0]).map(amplify).sum()?, 5.0);
/// # Ok::<(), skel::Error>(())
/// ```
///
#[doc(inline)]
pub use skel_macros::kernel;
/// Lets kernels call a function, or the methods or the operator of an `impl`.
///
/// ```
/// use skel::prelude::*;
///
/// #[kernel_fn]
/// fn cube(x: f32) -> f32 {
///     x * x * x
/// }
///
/// let x = Vector::from(vec![2.0]);
/// assert_eq!(x.map(kernel!(|x: f32| cube(x))).sum()?, cube(2.0));
/// # Ok::<(), skel::Error>(())
/// ```
///
#[doc(inline)]
pub use skel_macros::kernel_fn;
/// Runs the independent `for` loops of a function as skeletons, and leaves the others as written.
///
/// ```
/// #[skel::parallel]
/// fn normalise(x: &mut [f32]) {
///     let mut top = 0.0_f32;
///     for x in x.iter() {
///         top = top.max(x.abs());
///     }
///     for i in 0..x.len() {
///         x[i] /= top;
///     }
/// }
///
/// let mut x = [1.0, -4.0];
/// let ((), report) = skel::profile(|| normalise(&mut x));
/// assert_eq!(x, [0.25, -1.0]);
/// assert!(report.loops().iter().all(|it| it.outcome() == skel::LoopOutcome::Parallel));
/// ```
///
#[doc(inline)]
pub use skel_macros::parallel;
pub use skel_runtime::profile::{Event, EventKind, Loop, LoopOutcome, Report, profile};
pub use skel_runtime::{Error, ErrorKind, Result};
pub use terminal::Run;
pub use update::{Iterate, Update, UpdateLines, UpdateRows};

#[cfg(feature = "image")]
pub mod image {
    //! The buffers of the crate `image`. The pixels are elements, and a buffer is a
    //! [`Matrix`](crate::Matrix) of the shape `(height, width)`.
    //!
    //! ```
    //! use image::{GrayImage, Luma, Rgb, RgbImage};
    //! use skel::prelude::*;
    //!
    //! let photo = Matrix::from(RgbImage::from_pixel(3, 2, Rgb([10, 20, 60])));
    //! let green = photo.map(kernel!(|Rgb([_, g, _]): Rgb<u8>| Luma([g]))).collect()?;
    //! assert_eq!(GrayImage::try_from(green)?, GrayImage::from_pixel(3, 2, Luma([20])));
    //! # Ok::<(), skel::Error>(())
    //! ```

    pub use skel_core::interop::image::{Pixel, view, view_mut};
}

#[cfg(feature = "ndarray")]
pub mod ndarray {
    //! The arrays of the crate `ndarray`, of one to three axes. An array converts to and from the
    //! container of its shape, and a kernel captures it as it does that container.
    //!
    //! ```
    //! use ndarray::{Array2, array};
    //! use skel::prelude::*;
    //!
    //! let (m, gains) = (Matrix::from(array![[1, 2], [3, 4]]), array![10, 100]);
    //! let scaled = m.enumerate().map(kernel!(|(_, col): (usize, usize), x: i32| x * gains[col]));
    //! assert_eq!(Array2::try_from(scaled.collect()?)?, array![[10, 200], [30, 400]]);
    //! # Ok::<(), skel::Error>(())
    //! ```

    pub use skel_core::interop::ndarray::{Strided, view, view_mut};
}

pub mod math {
    //! The float functions that kernels use, for `f32` and `f64`.
    //!
    //! In a kernel or a `#[kernel_fn]`, `x.sin()` means [`sin`]. Call these from
    //! plain Rust to get a kernel's bits, which can differ from std's in the last place.
    //!
    //! ```
    //! assert!((skel::math::exp(1.0_f64) - std::f64::consts::E).abs() < 1e-15);
    //! ```

    pub use skel_kernel::math::generic::*;
}

pub mod prelude {
    //! What most programs need: `use skel::prelude::*;`

    #[cfg(feature = "num-complex")]
    #[doc(no_inline)]
    pub use crate::Fft as _;
    #[doc(no_inline)]
    pub use crate::{
        Backend, Capture, Edge, Element, Irregular as _, Iterate as _, Kernel, Keyed as _,
        Matmul as _, Matrix, MatrixRef, Run as _, Scatter as _, Skeleton, Sort as _, Tensor,
        TensorRef, Update as _, UpdateLines as _, UpdateRows as _, Vector, Window1, Window2,
        Window3, generate, kernel, kernel_fn, view, view_mut, zip,
    };
}

pub mod skeletons {
    //! The types of chains. Programs seldom name them: write `impl Skeleton<Item = T, Shape = S>`.

    #[cfg(feature = "num-complex")]
    pub use skel_core::skeleton::Transform;
    pub use skel_core::skeleton::{
        Broadcast, Chain, Enumerate, Expand, Filter, FilterMap, Generate, JoinLines, Map, MapArray,
        MatrixProduct, MaxLines, MinLines, MultiplyAdd, Pairs, ReduceLines, ReduceRuns, Reshape,
        Scan, ScanLines, Segmented, Slide, Sorted, Stencil, SumLines, Unfold, View, Zip,
    };
    pub use skel_core::view::Borrowed;
}

/// The code in the manual runs as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/skeletons.md")]
#[doc = include_str!("../docs/stencils.md")]
#[doc = include_str!("../docs/reductions.md")]
#[doc = include_str!("../docs/irregular.md")]
#[doc = include_str!("../docs/products.md")]
#[doc = include_str!("../docs/views.md")]
#[doc = include_str!("../docs/backends.md")]
#[doc = include_str!("../docs/errors.md")]
#[doc = include_str!("../docs/random.md")]
#[doc = include_str!("../docs/auto.md")]
#[doc = include_str!("../docs/scaling.md")]
#[doc = include_str!("../docs/profiling.md")]
#[doc = include_str!("../docs/language.md")]
#[doc = include_str!("../docs/std.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/loops.md")]
#[doc = include_str!("../docs/porting.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Manual;

#[cfg(all(doctest, feature = "num-complex"))]
#[doc = include_str!("../docs/fourier.md")]
struct FourierManual;

#[cfg(all(doctest, feature = "cuda", feature = "glam", feature = "half"))]
#[cfg(all(feature = "image", feature = "ndarray"))]
#[doc = include_str!("../docs/interop.md")]
#[doc = include_str!("../docs/cuda-memory.md")]
struct InteropManual;
