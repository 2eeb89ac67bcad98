//! OpenBLAS, loaded at run time, and the items that it multiplies.

use std::ffi::{CStr, c_char, c_int};

use libloading::Library;
use ndarray::LinalgScalar;
use num_complex::Complex32;
use skel::Element;

use crate::{Result, Shape};

/// CBLAS's names for these are `CblasRowMajor`, `CblasNoTrans` and `CblasTrans`.
const ROW_MAJOR: c_int = 101;
const AS_IT_IS: c_int = 111;
const TRANSPOSED: c_int = 112;

pub trait Scalar: Element + LinalgScalar {
    /// The letter that starts the names of its routines.
    const LETTER: char;

    /// How a routine takes one such number.
    type Passed: Copy;
    const ZERO_AND_ONE: [Self::Passed; 2];

    /// A real number drops `im`.
    fn new(re: f32, im: f32) -> Self;

    fn norm(self) -> f64;
}

macro_rules! reals {
    ($($ty:ty: $letter:literal),*) => {$(
        impl Scalar for $ty {
            const LETTER: char = $letter;
            type Passed = Self;
            const ZERO_AND_ONE: [Self; 2] = [0.0, 1.0];

            fn new(re: f32, _: f32) -> Self {
                re.into()
            }

            fn norm(self) -> f64 {
                self.abs().into()
            }
        }
    )*};
}

reals!(f32: 's', f64: 'd');

impl Scalar for Complex32 {
    const LETTER: char = 'c';
    type Passed = &'static Self;
    const ZERO_AND_ONE: [&Self; 2] = [&Self::ZERO, &Self::ONE];

    fn new(re: f32, im: f32) -> Self {
        Self { re, im }
    }

    fn norm(self) -> f64 {
        self.re.hypot(self.im).into()
    }
}

#[rustfmt::skip]
type Gemm<T, S> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, c_int, c_int, S, *const T, c_int, *const T, c_int, S, *mut T, c_int,
);

#[rustfmt::skip]
type Gemv<T, S> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, S, *const T, c_int, *const T, c_int, S, *mut T, c_int,
);

pub struct Blas(Library);

impl Blas {
    pub fn load() -> Result<Self> {
        // SAFETY: loading OpenBLAS only starts its threads.
        Ok(Self(unsafe { Library::new("libopenblas.so.0")? }))
    }

    /// Its version, and the kernels that it has chosen for this CPU.
    pub fn description(&self) -> Result<String> {
        // SAFETY: the function has this type, and gives a string that lasts.
        unsafe {
            let config =
                (self.0).get::<unsafe extern "C" fn() -> *const c_char>("openblas_get_config")?;
            Ok(CStr::from_ptr(config()).to_string_lossy().into())
        }
    }

    /// Calls `gemm`, or `gemv` if a factor is a vector.
    pub fn multiply<T: Scalar>(&self, shape: Shape, [a, b]: [&[T]; 2], c: &mut [T]) -> Result<()> {
        let Shape(lens @ [rows, depth, cols], transposed) = shape;
        assert_eq!(
            [a.len(), b.len(), c.len()],
            [rows * depth, depth * cols, rows * cols]
        );
        let [m, k, n] = lens.map(|len| c_int::try_from(len).expect("the cases are short"));
        // The rows and the columns of each factor as it is stored.
        let left = if transposed[0] { (k, m) } else { (m, k) };
        let right = if transposed[1] { (n, k) } else { (k, n) };
        let flag = |is_transposed| if is_transposed { TRANSPOSED } else { AS_IT_IS };
        let ([zero, one], [a, b], c) = (T::ZERO_AND_ONE, [a, b].map(<[T]>::as_ptr), c.as_mut_ptr());
        let name = |routine| format!("cblas_{}{routine}", T::LETTER);
        // SAFETY: the routines have these types, and the slices these shapes.
        unsafe {
            if m > 1 && n > 1 {
                let gemm = self.0.get::<Gemm<T, T::Passed>>(name("gemm"))?;
                let [s, t] = transposed.map(flag);
                gemm(
                    ROW_MAJOR, s, t, m, n, k, one, a, left.1, b, right.1, zero, c, n,
                );
                return Ok(());
            }
            let (turn, (m, n), a, x) = match n {
                1 => (flag(transposed[0]), left, a, b),
                _ => (flag(!transposed[1]), right, b, a),
            };
            let gemv = self.0.get::<Gemv<T, T::Passed>>(name("gemv"))?;
            gemv(ROW_MAJOR, turn, m, n, one, a, n, x, 1, zero, c, 1);
        }
        Ok(())
    }
}
