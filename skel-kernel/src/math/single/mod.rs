//! The `f32` functions. They use no `f64`, which some devices lack.

mod constants;
mod own;

#[path = "../common/bits.rs"]
mod bits;
#[path = "../common/circular.rs"]
mod circular;
#[path = "../common/cube_root.rs"]
mod cube_root;
#[path = "../common/error_function.rs"]
mod error_function;
#[path = "../common/exponential.rs"]
mod exponential;
#[path = "../common/hyperbolic.rs"]
mod hyperbolic;
#[path = "../common/hypotenuse.rs"]
mod hypotenuse;
#[path = "../common/inverse_circular.rs"]
mod inverse_circular;
#[path = "../common/inverse_hyperbolic.rs"]
mod inverse_hyperbolic;
#[path = "../common/logarithm.rs"]
mod logarithm;
#[path = "../common/power.rs"]
mod power;
#[path = "../common/reciprocal_root.rs"]
mod reciprocal_root;
#[path = "../common/split.rs"]
mod split;

use std::f32::consts;

pub use circular::{cos, sin};
pub use cube_root::cbrt;
pub use error_function::{erf, erfc};
pub use exponential::{exp, exp_m1, exp2};
pub use hyperbolic::{cosh, sinh, tanh};
pub use hypotenuse::hypot;
pub use inverse_circular::{acos, asin, atan, atan2};
pub use inverse_hyperbolic::{acosh, asinh, atanh};
pub use logarithm::ln_1p;
pub use own::{ln, log2, log10, tan};
pub use power::{powf, powi};
pub use reciprocal_root::rsqrt;
pub(crate) use split::split_normal;

type Real = f32;
type Bits = u32;
