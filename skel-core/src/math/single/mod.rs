//! The `f32` functions. They use no `f64`, which some devices lack.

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
pub(crate) use logarithm::split_normal;
pub use logarithm::{ln, log2, log10};
pub use power::{powf, powi};
