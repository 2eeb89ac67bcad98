//! The built-in methods of the kernel language.
//!
//! A method is one entry in a table: its signature, and the marker of what it means. That is an
//! intrinsic, or a `#[kernel_fn]` beside the table.
//!
//! The entry becomes the method's twin `__kernel_fn_name`, which the typed copy calls, and whose
//! return type names the marker. Where std's method can panic or give other bits, the entry also
//! becomes `__run_name`, which scalar code calls. `REPLACED` in skel-macros lists these methods.
//!
//! A type has a twin only for a method that it has in Rust too. Otherwise the name would be
//! that of a user's trait. Methods that only skel's own kernels call start with `skel_`.
//!
//! A twin takes what rustc has, references and all. Its marker takes what lanes and devices have:
//! the `SkelOwned` types.

// Public, as for most of their functions only the marker is used.
pub mod character;
mod conversions;
pub mod float;
pub mod float_bits;
pub mod integer;
pub mod iterator;
pub mod option;
pub mod ordering;
pub mod result;
mod scalar;
pub mod slice;
mod transcendental;
mod unicode;

/// What generated code brings into scope.
pub mod traits {
    pub use super::character::{CharMethods as _, LetterMethods as _, RunChar as _};
    pub use super::conversions::Conversions as _;
    pub use super::float::{FloatMethods as _, PrimitiveFloat as _, RunFloat as _};
    pub use super::float_bits::FloatBits as _;
    pub use super::integer::{
        ByteMethods as _, IntegerMethods as _, RunInteger as _, SignedMethods as _,
        UnsignedMethods as _,
    };
    pub use super::iterator::RunIterator as _;
    pub use super::option::{
        BoolMethods as _, NestedOption as _, OptionMethods as _, OptionOfPair as _,
        OptionOfReference as _, OptionProtocol as _, RunOption as _,
    };
    pub use super::ordering::{Bounded as _, DerivedOrder as _, OrderingMethods as _};
    pub use super::result::{
        ResultMethods as _, ResultOfReference as _, ResultProtocol as _, RunResult as _,
    };
    pub use super::scalar::ScalarMethods as _;
    pub use super::slice::{AsciiMethods as _, RunSlice as _, SliceMethods as _};
    pub use super::transcendental::{RunTranscendental as _, TranscendentalMethods as _};
}
