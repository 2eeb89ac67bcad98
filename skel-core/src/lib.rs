//! Internal to skel-rs: containers, skeletons, plans and device code.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("skel needs a 64-bit target, as `usize` has 64 bits on every device");

// Generated code names `::skel`.
extern crate self as skel;

// Hiding a module keeps the `impl`s of its traits off the pages of public types, users' own too.
#[cfg(feature = "num-complex")]
pub mod complex;
pub mod container;
pub mod device;
mod driver;
mod element;
mod emit;
mod error;
#[doc(hidden)]
pub mod fault;
pub mod files;
pub mod ir;
#[doc(hidden)]
pub mod kernel;
#[doc(hidden)]
pub mod lanes;
mod layout;
pub mod math;
mod matrix_ref;
mod number;
pub mod output;
pub mod plan;
pub mod profile;
pub mod random;
pub mod scoped;
pub mod skeleton;
pub mod split;
pub mod stack;
mod tensor_ref;
#[doc(hidden)]
pub mod terminal;
pub mod view;
mod window;

pub use container::{Container, Matrix, Shape, Tensor, Vector};
pub use element::Element;
pub use error::{Error, ErrorKind, Result};
pub use kernel::Kernel;
pub use layout::Region;
pub use matrix_ref::MatrixRef;
pub use number::Number;
pub use skel_macros::{Element, kernel, kernel_fn};
pub use skeleton::Skeleton;
pub use tensor_ref::TensorRef;
pub use terminal::Previous;
pub use view::ViewMut;
pub use window::{Edge, Edges, Window1, Window2, Window3};

mod sealed {
    pub trait Sealed {}

    /// Seals the traits of tuples, some of which are `Sealed` as shapes.
    pub trait Tuple {}
}

/// What the code that the macros generate names.
#[doc(hidden)]
pub mod __private {
    pub use crate::element_value;
    pub use crate::fault::{Site, here};
    pub use crate::ir::{Callee, Expr, Field as FieldLayout, Function, Type};
    pub use crate::kernel::*;
    pub use crate::lanes::*;

    pub mod prelude {
        pub use crate::__private as __skel;
        #[cfg(feature = "num-complex")]
        pub use crate::complex::{ComplexMethods as _, RunComplex as _};
        pub use crate::kernel::methods::{
            FloatMethods as _, IntegerMethods as _, PrimitiveFloat as _, RunFloat as _,
            RunInteger as _, RunTranscendental as _, ScalarMethods as _, SignedMethods as _,
            SliceMethods as _, TranscendentalMethods as _, UnsignedMethods as _,
        };
        pub use crate::kernel::{
            AlikeDifferent as _, AlikeSame as _, CapturableElement as _, CapturableOther as _,
            CapturablePointer as _, CapturableTable as _, CaptureElement as _,
            CaptureReference as _, CaptureTable as _, CheckIndex as _, ConvertComposite as _,
            ConvertOther as _, EqualAlike as _, EqualUnlike as _, OrderOther as _,
            OrderPrimitive as _, ResolveBuiltin as _, ResolveMarked as _, ResolveUnmarked as _,
            RivalAbsent as _, RivalPresent as _, Target as _, UnsizeArray as _, UnsizeOther as _,
            Vouch as _,
        };
    }
}
