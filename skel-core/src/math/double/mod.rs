//! The `f64` functions.

mod bits;
mod circular;
mod constants;
mod exponential;
mod hyperbolic;
mod hypotenuse;
mod inverse_circular;
mod logarithm;
mod power;

pub use circular::{cos, sin, tan};
pub use exponential::{exp, exp2};
pub use hyperbolic::tanh;
pub use hypotenuse::hypot;
pub use inverse_circular::{acos, asin, atan, atan2};
pub use logarithm::{ln, log2, log10};
pub(crate) use logarithm::{ln_of_split, split_normal};
pub use power::{powf, powi};
