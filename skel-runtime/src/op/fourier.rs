//! Fourier transforms, and the butterflies that fix their bits.
//!
//! A transform has a *stage* for each of its length's [`radices`]. A stage of radix `r` joins
//! transforms of `done` items. Its butterfly `j` takes the items `j + q * len / r` for `q < r`,
//! multiplies each but the first by the twiddle factor `exp(-2πi q k / (done * r))`, where
//! `k = j % done`, and leaves their transform at `(j - k) * r + k + q * done`. That is Stockham's
//! order. The first stage multiplies by nothing.
//!
//! Where items wait between stages changes no bit, so each backend groups the stages as it likes.

use super::Strides;
use crate::driver::Dialect;

/// A length with a larger prime factor has no stages of its own.
pub const LARGEST_RADIX: usize = 31;

/// In the table, a stage's twiddle factor is number `TWIDDLES + q * done + k`.
pub const TWIDDLES: usize = roots(LARGEST_RADIX + 2);

/// In the table, `exp(-2πi q / radix)` is number `roots(radix) + q`, for an odd radix.
pub const fn roots(radix: usize) -> usize {
    (radix / 2).pow(2)
}

/// A 2 if one is left over, then the 4s, and then the odd primes from the least up. Their product
/// falls short of `len` if that has a factor beyond [`LARGEST_RADIX`].
///
/// Any run of them is also the radices of its own product.
pub fn radices(mut len: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let radix = match len.trailing_zeros() {
            _ if len <= 1 => return None,
            0 => (3..=LARGEST_RADIX).find(|&odd| len.is_multiple_of(odd))?,
            twos if twos % 2 == 1 => 2,
            _ => 4,
        };
        len /= radix;
        Some(radix)
    })
}

/// The most complex numbers of this size that a block holds. `None` stands for any device.
pub fn items_in_block(dialect: Option<Dialect>, size: usize) -> usize {
    match dialect {
        Some(Dialect::Cuda) => (32 << 10) / size,
        _ => (16 << 10) / size,
    }
}

/// An item is a line of `input`, from which a sweep makes that line of `output`.
///
/// `table` has the real parts of some complex numbers, and from `plane` on their imaginary parts.
#[derive(Clone, Copy, Debug)]
pub struct Fourier {
    pub sweep: Sweep,
    pub input: Strides,
    pub output: Strides,
    pub plane: usize,
}

/// Consecutive stages of a transform of `len` items, between one read and one write of them.
///
/// Its *group* `j` has the items `j + t * len / span` for `t < span`, and leaves its results at
/// `(j - k) * span + k + t * done`, where `k = j % done`.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub len: usize,
    /// The product of the earlier stages' radices.
    pub done: usize,
    /// The product of its own. It is 1 if there are none.
    pub span: usize,
    pub read: End,
    pub mirror: Mirror,
    pub write: End,
    /// What it multiplies the results by, last of all.
    pub scale: f64,
}

/// How a sweep reads or writes item `i`.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub form: Form,
    /// Later items are read as zero, and are not written.
    pub count: usize,
    /// Whether the item's two parts change places. That, at both ends, inverts a transform.
    pub swaps: bool,
    /// Where the numbers start in the table, by whose number `i` the item is then multiplied.
    pub weights: Option<usize>,
}

/// How a line stores complex numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Complex,
    /// Their real parts only.
    Real,
    /// As two real items each.
    Pairs,
}

/// How item `i` comes from the stored numbers `x`. The spectrum of a real signal is symmetric, so
/// only half of it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// It is `x[i]`.
    None,
    /// It is `x[i]` up to the middle, and then the conjugate of `x[count - i]`.
    Conjugate,
    /// It is bin `i` of a real signal, and `x` is the transform of that signal's pairs. With
    /// `a = x[i]` and `b` the conjugate of `x[count - 1 - i]`, both taken round the end, it is
    /// `(a + b) / 2 + (a - b) * table[twists + i]`.
    Split { twists: usize },
    /// The reverse of that, by the same formula with `x[count - i]`.
    Join { twists: usize },
}

impl End {
    pub fn plain(count: usize) -> Self {
        Self {
            form: Form::Complex,
            count,
            swaps: false,
            weights: None,
        }
    }

    /// The items of a line that it covers.
    pub fn stored(self) -> usize {
        match self.form {
            Form::Complex | Form::Real => self.count,
            Form::Pairs => 2 * self.count,
        }
    }
}

impl Sweep {
    /// It has no stages.
    pub fn copy(len: usize) -> Self {
        Self {
            len,
            done: 1,
            span: 1,
            read: End::plain(len),
            mirror: Mirror::None,
            write: End::plain(len),
            scale: 1.0,
        }
    }

    /// It has all stages.
    pub fn whole(len: usize) -> Self {
        Self {
            span: len,
            ..Self::copy(len)
        }
    }

    pub fn groups(&self) -> usize {
        self.len / self.span
    }

    /// How many groups in a row read neighbouring items, and meet neighbouring or equal twiddle
    /// factors.
    pub fn neighbours(&self) -> usize {
        if self.done > 1 {
            self.done
        } else {
            self.groups()
        }
    }

    /// The work of a line, as so many calls of a light kernel.
    pub fn calls(&self) -> usize {
        self.len * (1 + self.span.ilog2() as usize / 2)
    }

    /// The items of an input's line.
    pub fn input_len(&self) -> usize {
        match self.mirror {
            Mirror::None => self.read.stored(),
            Mirror::Conjugate => self.read.count / 2 + 1,
            Mirror::Split { .. } => self.read.count - 1,
            Mirror::Join { .. } => self.read.count + 1,
        }
    }

    /// Sweeps that do the same in turn. There are at least `fewest` if the stages allow, and their
    /// spans are about equal and at most `longest`, which is no less than [`LARGEST_RADIX`].
    pub fn cut(self, longest: usize, mut fewest: u32) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let sweep = rest.take()?;
            let needed = (1..).find(|&it| longest.saturating_pow(it) >= sweep.span)?;
            let span = first_span(sweep.span, longest, needed.max(fewest));
            fewest = fewest.saturating_sub(1);
            if span == sweep.span {
                return Some(sweep);
            }
            rest = Some(Self {
                done: sweep.done * span,
                span: sweep.span / span,
                read: End::plain(sweep.len),
                mirror: Mirror::None,
                ..sweep
            });
            Some(Self {
                span,
                write: End::plain(sweep.len),
                scale: 1.0,
                ..sweep
            })
        })
    }
}

/// The product of the first radices that is nearest to one of so many equal factors of `span`.
fn first_span(span: usize, longest: usize, factors: u32) -> usize {
    let products = radices(span).scan(1, |product, radix| {
        *product *= radix;
        Some(*product).filter(|&it| it <= longest)
    });
    // All ranks must agree, so this takes no logarithm.
    let distance = |product: &usize| {
        let ratio = product.saturating_pow(factors) as f64 / span as f64;
        ratio.max(1.0 / ratio).to_bits()
    };
    products.min_by_key(distance).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_the_stages_and_their_order() {
        let is_smooth = |len: &usize| radices(*len).product::<usize>() == *len;
        for len in (1..3000)
            .chain([1 << 19, 3 << 30, 31 * 31 * 31])
            .filter(is_smooth)
        {
            for (longest, fewest) in [(31, 1), (128, 2), (512, 1)] {
                let (mut done, mut stages) = (1, Vec::new());
                for sweep in Sweep::whole(len).cut(longest, fewest) {
                    assert!(sweep.done == done && sweep.span <= longest);
                    done *= sweep.span;
                    stages.extend(radices(sweep.span));
                }
                assert_eq!(stages, Vec::from_iter(radices(len)));
            }
        }
    }
}
