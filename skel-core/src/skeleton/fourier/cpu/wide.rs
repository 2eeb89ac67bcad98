//! What the cells hold: one number in scalar code, and one for each lane in lane code.
#![allow(unsafe_op_in_unsafe_fn)]

use num_complex::Complex;
use skel_kernel::lanes::{LANES, Lanes, Simd, with_simd};
use skel_runtime::plan::Mode;

use super::Real;
use super::moves::{self, Parts, Places};
use crate::chain::in_scalars;

/// Some `T`s side by side.
///
/// # Safety
/// The CPU supports the mode, which is that of lane code if there are several. Arithmetic runs
/// inside [`enter`](Self::enter), and pointers are valid for what is read or written.
pub(super) trait Wide<T>: Copy {
    const LANES: usize;

    /// `code` must be `#[inline(always)]`.
    unsafe fn enter(mode: Mode, code: impl FnOnce());

    fn zeroed() -> Self;
    unsafe fn splat(value: T) -> Self;
    unsafe fn plus(self, other: Self) -> Self;
    unsafe fn minus(self, other: Self) -> Self;
    unsafe fn times(self, other: Self) -> Self;
    unsafe fn negated(self) -> Self;

    /// `self * factor + term`, rounded once.
    unsafe fn fused(self, factor: Self, term: Self) -> Self;

    #[inline(always)]
    unsafe fn read(from: *const T) -> Self {
        from.cast::<Self>().read()
    }

    /// Fills the cells that `order` lists, with the parts swapped or not.
    unsafe fn load(
        from: Places<T>,
        cells: *mut Complex<Self>,
        order: &[u16],
        swaps: bool,
        mode: Mode,
    );

    /// Empties the first `len` cells. Where both parts have one place, the real part gets it.
    unsafe fn store(
        cells: *const Complex<Self>,
        to: Places<T>,
        len: usize,
        swaps: bool,
        mode: Mode,
    );
}

impl<T: Real> Wide<T> for T {
    const LANES: usize = 1;

    #[inline(always)]
    unsafe fn enter(mode: Mode, code: impl FnOnce()) {
        in_scalars(mode, code);
    }

    #[inline(always)]
    fn zeroed() -> T {
        T::zero()
    }

    #[inline(always)]
    unsafe fn splat(value: T) -> T {
        value
    }

    #[inline(always)]
    unsafe fn plus(self, other: T) -> T {
        self + other
    }

    #[inline(always)]
    unsafe fn minus(self, other: T) -> T {
        self - other
    }

    #[inline(always)]
    unsafe fn times(self, other: T) -> T {
        self * other
    }

    #[inline(always)]
    unsafe fn negated(self) -> T {
        -self
    }

    #[inline(always)]
    unsafe fn fused(self, factor: T, term: T) -> T {
        self.mul_add(factor, term)
    }

    unsafe fn load(from: Places<T>, cells: *mut Complex<T>, order: &[u16], swaps: bool, _: Mode) {
        let parts = Parts::new(cells, swaps);
        for (t, &cell) in order.iter().enumerate() {
            parts.set(cell, [*from.cell(t), *from.cell(t).offset(from.part)]);
        }
    }

    unsafe fn store(cells: *const Complex<T>, to: Places<T>, len: usize, swaps: bool, _: Mode) {
        let parts = Parts::new(cells, swaps);
        for t in 0..len {
            let [re, im] = parts.get(t);
            *to.cell(t).offset(to.part) = im;
            *to.cell(t) = re;
        }
    }
}

impl<T: Real> Wide<T> for Lanes<T> {
    const LANES: usize = LANES;

    #[inline(always)]
    unsafe fn enter(_: Mode, code: impl FnOnce()) {
        with_simd(code);
    }

    #[inline(always)]
    fn zeroed() -> Self {
        Self::zeroed()
    }

    #[inline(always)]
    unsafe fn splat(value: T) -> Self {
        <T as Simd>::splat(value)
    }

    #[inline(always)]
    unsafe fn plus(self, other: Self) -> Self {
        T::add_lanes(self, other)
    }

    #[inline(always)]
    unsafe fn minus(self, other: Self) -> Self {
        T::sub_lanes(self, other)
    }

    #[inline(always)]
    unsafe fn times(self, other: Self) -> Self {
        T::mul_lanes(self, other)
    }

    #[inline(always)]
    unsafe fn negated(self) -> Self {
        T::neg_lanes(self)
    }

    #[inline(always)]
    unsafe fn fused(self, factor: Self, term: Self) -> Self {
        T::mul_add_lanes(self, factor, term)
    }

    unsafe fn load(
        from: Places<T>,
        cells: *mut Complex<Self>,
        order: &[u16],
        swaps: bool,
        _: Mode,
    ) {
        moves::load(from, Parts::new(cells, swaps), order);
    }

    unsafe fn store(cells: *const Complex<Self>, to: Places<T>, len: usize, swaps: bool, _: Mode) {
        moves::store(Parts::new(cells, swaps), to, len);
    }
}
