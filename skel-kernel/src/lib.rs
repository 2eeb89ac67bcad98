//! Internal to skel-rs: elements, kernels, lane code and the functions that kernels call.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

// Generated code names `::skel`.
extern crate self as skel;

mod checked_place;
// Hiding a module keeps the `impl`s of its traits off the pages of public types, users' own too.
#[cfg(feature = "num-complex")]
pub mod complex;
#[doc(hidden)]
pub mod element;
mod index;
#[doc(hidden)]
pub mod interop;
#[doc(hidden)]
pub mod kernel;
#[doc(hidden)]
pub mod lanes;
pub mod math;
mod matrix_ref;
mod multipliable;
pub mod number;
pub mod random;
mod shape;
mod sortable;
mod summable;
mod tensor_ref;
#[doc(hidden)]
pub mod window;

pub use checked_place::{Place, Unsigned};
pub use element::{Element, storage};
pub use index::{Cursor, Index};
pub use kernel::Kernel;
pub use matrix_ref::MatrixRef;
pub use multipliable::Multipliable;
pub use number::Number;
pub use shape::Shape;
pub use skel_macros::{Capture, Element, kernel, kernel_fn};
pub use sortable::Sortable;
pub use summable::Summable;
pub use tensor_ref::TensorRef;
pub use window::{Edge, Edges, Window1, Window2, Window3};

mod sealed {
    pub trait Sealed {}
}

/// The items that the macros' generated code names.
#[doc(hidden)]
pub mod __private {
    pub use std::cmp::Ordering::{Equal, Greater, Less};
    pub use std::option::Option::{None, Some};
    pub use std::result::Result::{Err, Ok};

    pub use skel_runtime::fault::{Site, here};
    pub use skel_runtime::ir::{
        Callee, Enum, Expr, Field as FieldLayout, Kind, Members, Scalar, Type,
    };

    pub use crate::element::{
        EnumInteger, HasLeaves, IntegerType, Search, Variants, field_facts, offset_in, tag, tags,
    };
    pub use crate::kernel::*;
    pub use crate::lanes::*;
    pub use crate::{
        bounded, disjoint_fields, element_value, owns_itself, table_value, unmarked_trait,
    };

    pub mod prelude {
        pub use crate::__private as __skel;
        #[cfg(feature = "num-complex")]
        pub use crate::complex::{ComplexMethods as _, RunComplex as _};
        #[cfg(feature = "glam")]
        pub use crate::interop::glam::traits::*;
        #[cfg(feature = "half")]
        pub use crate::interop::half::HalfMethods as _;
        pub use crate::kernel::methods::traits::*;
        pub use crate::kernel::{
            AlikeDifferent as _, AlikeSame as _, CapturableElement as _, CapturableOther as _,
            CapturablePointer as _, CapturableTable as _, CaptureElement as _,
            CaptureReference as _, CaptureTable as _, CheckIndex as _, CheckIndexed as _,
            ConvertComposite as _, ConvertOther as _, EqualAlike as _, EqualUnlike as _,
            FlatTable as _, IfCapturable as _, OrderOther as _, OrderPrimitive as _,
            OwnFields as _, OwnedNumber as _, OwnedOther as _, ResolveBuiltin as _,
            ResolveMarked as _, ResolveUnmarked as _, Returned as _, RivalAbsent as _,
            RivalPresent as _, StdOrders as _, Target as _, UnsizeArray as _, UnsizeOther as _,
            VecOwner as _, ViewItem as _, ViewKernel as _,
        };
    }
}
