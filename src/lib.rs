#![doc = include_str!("../README.md")]

mod backend;
mod terminal;

pub use backend::Backend;
#[doc(hidden)]
pub use skel_core::__private;
pub use skel_core::profile::{Report, profile};
pub use skel_core::skeleton::{Generate, Map, MapArray, Stencil, Unfold, Zip, generate};
pub use skel_core::terminal::Number;
pub use skel_core::{
    Container, Edge, Edges, Element, Error, ErrorKind, Kernel, Matrix, MatrixRef, Result, Shape,
    Skeleton, Vector, Window1, Window2, kernel, kernel_fn, random,
};
pub use terminal::{Run, Update};

pub mod math {
    //! The float functions that kernels use, for `f32` and `f64`.
    //!
    //! In a kernel or a `#[kernel_fn]`, `x.sin()` means [`sin`]. Call these from
    //! plain Rust to get a kernel's bits, which can differ from std's in the last place.
    //!
    //! ```
    //! assert!((skel::math::exp(1.0_f64) - std::f64::consts::E).abs() < 1e-15);
    //! ```

    pub use skel_core::math::generic::*;
}

pub mod prelude {
    //! What most programs need: `use skel::prelude::*;`

    pub use crate::{
        Backend, Edge, Element, Kernel, Matrix, MatrixRef, Run as _, Skeleton, Update as _, Vector,
        Window1, Window2, generate, kernel, kernel_fn,
    };
}
