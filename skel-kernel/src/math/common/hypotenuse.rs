//! The length of a vector.

use super::Real;
use super::bits::{DOWN, UP, is_finite_from};
use crate::kernel_fn;

/// `√(x² + y²)` without overflow or underflow on the way, within 2 ULP.
#[kernel_fn]
pub fn hypot(x: Real, y: Real) -> Real {
    let square = x.mul_add(x, y * y);
    // The zero vector is common in real data, so it stays on the fast path.
    let zero = (x.to_bits() | y.to_bits()) << 1 == 0;
    if is_finite_from(square, DOWN) | zero {
        square.sqrt()
    } else {
        hypot_rare(x, y, square)
    }
}

#[kernel_fn]
#[cold]
fn hypot_rare(x: Real, y: Real, square: Real) -> Real {
    if x.is_infinite() || y.is_infinite() {
        return Real::INFINITY;
    }
    let (scale, inverse) = if square > 1.0 { (DOWN, UP) } else { (UP, DOWN) };
    let (x, y) = (x * scale, y * scale);
    x.mul_add(x, y * y).sqrt() * inverse
}
