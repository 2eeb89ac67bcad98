//! Roots of unity.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use num_complex::Complex64;
use skel_kernel::math::generic::{cos, sin};
use skel_runtime::Result;
use skel_runtime::storage::host_is_full;

/// So many copies of a value, or an error if the host has no memory for them.
pub(super) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let refusal = |_| host_is_full(len.saturating_mul(size_of::<T>()));
    items.try_reserve_exact(len).map_err(refusal)?;
    items.resize(len, value);
    Ok(items)
}

/// The points that cut the unit circle into equal parts.
///
/// All come from the first octant, where an angle loses least in rounding. The functions are skel's
/// own, as all ranks must have the same bits.
pub(super) struct Circle {
    parts: usize,
    /// Angles are counted in eighths of a part, and are multiples of two to this power.
    shift: u32,
    octant: Vec<Complex64>,
}

impl Circle {
    pub(super) fn new(parts: usize) -> Result<Self> {
        let shift = (2 * parts).trailing_zeros().min(3);
        let mut octant = filled((parts >> shift) + 1, Complex64::from(1.0))?;
        for (index, point) in octant.iter_mut().enumerate().skip(1) {
            let angle = FRAC_PI_4 * ((index << shift) as f64 / parts as f64);
            *point = match index << shift == parts {
                true => Complex64::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
                false => Complex64::new(cos(angle), sin(angle)),
            };
        }
        Ok(Self {
            parts,
            shift,
            octant,
        })
    }

    /// `exp(-2πi k / parts)`, for `k` below `parts`.
    pub(super) fn root(&self, k: usize) -> Complex64 {
        let mut angle = 8 * k;
        let [is_above, is_left, is_steep] = [8, 4, 2].map(|octants| {
            let image = octants * self.parts - angle;
            let is_beyond = image < angle;
            angle = angle.min(image);
            is_beyond
        });
        let Complex64 { re, im } = self.octant[angle >> self.shift];
        let (re, im) = if is_steep { (im, re) } else { (re, im) };
        Complex64::new(
            if is_left { -re } else { re },
            if is_above { im } else { 0.0 - im },
        )
    }
}
