//! The numbers of a plan's table.

use num_complex::Complex64;
use skel_kernel::lanes::{Aligned, LANES};
use skel_runtime::Result;
use skel_runtime::op::fourier::{TWIDDLES, radices, roots};

use super::circle::{Circle, filled};
use super::cpu::Table;
use super::transformable::Real;

/// The real parts of some numbers, and then their imaginary parts.
pub(super) struct Planes<T>(Vec<Aligned<[T; LANES]>>);

impl<T: Real> Planes<T> {
    /// So many zeros, which are whole gangs.
    pub(super) fn new(len: usize) -> Result<Self> {
        filled(2 * len / LANES, Aligned([T::zero(); LANES])).map(Self)
    }

    pub(super) fn table(&self) -> Table<T> {
        Table {
            first: self.0.as_ptr().cast(),
            plane: self.0.len() / 2 * LANES,
        }
    }

    fn set(&mut self, index: usize, value: Complex64) {
        let plane = self.0.len() / 2;
        self.0[index / LANES].0[index % LANES] = T::nearest(value.re);
        self.0[plane + index / LANES].0[index % LANES] = T::nearest(value.im);
    }

    pub(super) fn add_stages(&mut self, len: usize) -> Result<()> {
        let (circle, mut done) = (Circle::new(len)?, 1);
        for radix in radices(len) {
            let turn = len / (done * radix);
            for q in 1..radix {
                if radix % 2 == 1 {
                    self.set(roots(radix) + q, circle.root(q * (len / radix)));
                }
                for k in 0..done {
                    self.set(TWIDDLES + q * done + k, circle.root(q * k * turn));
                }
            }
            done *= radix;
        }
        Ok(())
    }

    /// The chirp is `exp(-πi k² / items)`, and the filter is the spectrum of its conjugate, with
    /// the scale of the transform back. `transform` gives a spectrum of `len` items.
    pub(super) fn add_chirp(
        &mut self,
        items: usize,
        is_inverse: bool,
        [chirp, filter]: [usize; 2],
        len: usize,
        transform: impl FnOnce(&[Complex64], &mut [Complex64]),
    ) -> Result<()> {
        let circle = Circle::new(2 * items)?;
        let (mut taps, mut square) = (filled(len, Complex64::ZERO)?, 0);
        for k in 0..items {
            let root = circle.root(square);
            let value = if is_inverse { root.conj() } else { root };
            self.set(chirp + k, value);
            (taps[k], taps[(len - k) % len]) = (value.conj(), value.conj());
            square = (square + 2 * k + 1) % (2 * items);
        }
        let mut spectrum = filled(len, Complex64::ZERO)?;
        transform(&taps, &mut spectrum);
        for (k, bin) in spectrum.into_iter().enumerate() {
            self.set(filter + k, bin / len as f64);
        }
        Ok(())
    }

    /// They are `-i/2 exp(-πi k / items)`, and their conjugates on the way back.
    pub(super) fn add_twists(
        &mut self,
        items: usize,
        is_inverse: bool,
        twists: usize,
    ) -> Result<()> {
        let circle = Circle::new(2 * items)?;
        for k in 0..=items {
            let root = circle.root(k);
            let twist = Complex64::new(0.5 * root.im, -0.5 * root.re);
            self.set(twists + k, if is_inverse { twist.conj() } else { twist });
        }
        Ok(())
    }
}
