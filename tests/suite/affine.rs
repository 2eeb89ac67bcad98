//! An operator that shows whether items keep their order.

use skel::prelude::*;

/// The map `x * a + b`, as `(a, b)`.
pub type Affine = (u32, u32);

/// It is associative, and does not commute.
#[kernel_fn]
pub fn compose(f: Affine, g: Affine) -> Affine {
    (
        f.0.wrapping_mul(g.0),
        f.1.wrapping_mul(g.0).wrapping_add(g.1),
    )
}

pub fn composition() -> impl Kernel<(Affine, Affine), Output = Affine> + Copy {
    kernel!(|f: Affine, g: Affine| compose(f, g))
}

pub fn affines(len: usize) -> Vec<Affine> {
    (0..len as u32)
        .map(|k| (2 * k + 3, k.wrapping_mul(k) ^ 5))
        .collect()
}
