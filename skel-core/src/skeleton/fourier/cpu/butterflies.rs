//! The stages of a gang's cells. Devices round at the same steps, in `schedule/fourier` of skel-gpu.
//!
//! Every function here shares the contract of [`Wide`].
#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

use std::mem::MaybeUninit;

use num_complex::Complex;
use skel_runtime::op::fourier::{LARGEST_RADIX, TWIDDLES, roots};
use skel_runtime::plan::Mode;

use super::{Ahead, Real, Table, Wide};

#[inline(always)]
unsafe fn plus<T, W: Wide<T>>(a: Complex<W>, b: Complex<W>) -> Complex<W> {
    Complex::new(a.re.plus(b.re), a.im.plus(b.im))
}

#[inline(always)]
unsafe fn minus<T, W: Wide<T>>(a: Complex<W>, b: Complex<W>) -> Complex<W> {
    Complex::new(a.re.minus(b.re), a.im.minus(b.im))
}

/// `a - i b` and `a + i b`
#[inline(always)]
unsafe fn turned<T, W: Wide<T>>(a: Complex<W>, b: Complex<W>) -> [Complex<W>; 2] {
    [
        Complex::new(a.re.plus(b.im), a.im.minus(b.re)),
        Complex::new(a.re.minus(b.im), a.im.plus(b.re)),
    ]
}

#[inline(always)]
pub(super) unsafe fn times<T, W: Wide<T>>(a: Complex<W>, b: Complex<W>) -> Complex<W> {
    Complex::new(
        a.re.fused(b.re, a.im.times(b.im).negated()),
        a.re.fused(b.im, a.im.times(b.re)),
    )
}

/// `sum + factor * a`
#[inline(always)]
unsafe fn add_scaled<T, W: Wide<T>>(sum: Complex<W>, factor: W, a: Complex<W>) -> Complex<W> {
    Complex::new(factor.fused(a.re, sum.re), factor.fused(a.im, sum.im))
}

/// The formula of `Mirror::Split`, where `image` is not yet conjugated.
#[inline(always)]
pub(super) unsafe fn split<T: Real, W: Wide<T>>(
    a: Complex<W>,
    image: Complex<W>,
    twist: Complex<W>,
) -> Complex<W> {
    let sum = Complex::new(a.re.plus(image.re), a.im.minus(image.im));
    let difference = Complex::new(a.re.minus(image.re), a.im.plus(image.im));
    add_scaled(times(difference, twist), W::splat(T::nearest(0.5)), sum)
}

pub(super) struct Stage<T, W> {
    pub(super) cells: *mut Complex<W>,
    pub(super) span: usize,
    /// The product of the sweep's earlier radices, and that of the earlier sweeps'.
    pub(super) joined: usize,
    pub(super) earlier: usize,
    /// The remainder of the first lane's group by `earlier`.
    pub(super) k: usize,
    pub(super) table: Table<T>,
}

/// Which twiddle factors the lanes have.
const NONE: u8 = 0;
const UNIFORM: u8 = 1;
const VARYING: u8 = 2;

impl<T: Real, W: Wide<T>> Stage<T, W> {
    /// The twiddle factors `vary` if the lanes have neighbouring remainders.
    pub(super) unsafe fn run(&self, radix: usize, vary: bool, ahead: &mut Ahead, mode: Mode) {
        W::enter(
            mode,
            #[inline(always)]
            || match self.earlier * self.joined {
                1 => self.with_factors::<NONE>(radix, ahead),
                _ if const { W::LANES > 1 } && vary => self.with_factors::<VARYING>(radix, ahead),
                _ => self.with_factors::<UNIFORM>(radix, ahead),
            },
        );
    }

    #[inline(always)]
    unsafe fn with_factors<const FACTORS: u8>(&self, radix: usize, ahead: &mut Ahead) {
        match radix {
            4 => self.each::<4, FACTORS>(4, ahead),
            // Only a first stage has this radix.
            2 => self.each::<2, NONE>(2, ahead),
            3 => self.each::<3, FACTORS>(3, ahead),
            5 => self.each::<5, FACTORS>(5, ahead),
            7 => self.each::<7, FACTORS>(7, ahead),
            _ => self.each::<LARGEST_RADIX, FACTORS>(radix, ahead),
        }
    }

    /// Runs each butterfly. The radix is at most `MOST`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn each<const MOST: usize, const FACTORS: u8>(&self, radix: usize, ahead: &mut Ahead) {
        let Self {
            cells,
            span,
            joined,
            earlier,
            table,
            ..
        } = *self;
        let mut rest = *ahead;
        let mut factors = [MaybeUninit::<Complex<W>>::uninit(); MOST];
        for k in 0..joined {
            let first = TWIDDLES + self.k + earlier * k;
            for q in 1..if FACTORS == NONE { 0 } else { radix } {
                factors[q].write(table.get(first + q * earlier * joined, FACTORS == VARYING));
            }
            let mut start = k;
            while start < span {
                let butterfly = Butterfly::<W, FACTORS> {
                    first: cells.add(start),
                    apart: joined,
                    factors: factors.as_ptr().cast(),
                };
                match MOST {
                    2 => butterfly.of_two(),
                    4 => butterfly.of_four(),
                    _ => butterfly.of_odd::<T, MOST>(radix, table),
                }
                if const { W::LANES > 1 } {
                    // A large butterfly takes long enough for more.
                    for _ in 0..MOST.div_ceil(6).min(3) {
                        rest.fetch::<Complex<W>>();
                    }
                }
                start += joined * radix;
            }
        }
        *ahead = rest;
    }
}

struct Butterfly<W, const FACTORS: u8> {
    first: *mut Complex<W>,
    apart: usize,
    factors: *const Complex<W>,
}

impl<W: Copy, const FACTORS: u8> Butterfly<W, FACTORS> {
    /// Item `q` times its twiddle factor, where `q` is not 0.
    #[inline(always)]
    unsafe fn get<T>(&self, q: usize) -> Complex<W>
    where
        W: Wide<T>,
    {
        let item = *self.first.add(q * self.apart);
        match FACTORS {
            NONE => item,
            _ => times(item, *self.factors.add(q)),
        }
    }

    #[inline(always)]
    unsafe fn set(&self, places: [usize; 2], items: [Complex<W>; 2]) {
        *self.first.add(places[0] * self.apart) = items[0];
        *self.first.add(places[1] * self.apart) = items[1];
    }

    #[inline(always)]
    unsafe fn of_two<T>(&self)
    where
        W: Wide<T>,
    {
        let (a, b) = (*self.first, self.get(1));
        self.set([0, 1], [plus(a, b), minus(a, b)]);
    }

    #[inline(always)]
    unsafe fn of_four<T>(&self)
    where
        W: Wide<T>,
    {
        let (b, d) = (self.get(1), self.get(3));
        let (odd_sum, odd_difference) = (plus(b, d), minus(b, d));
        let (a, c) = (*self.first, self.get(2));
        let (sum, difference) = (plus(a, c), minus(a, c));
        self.set([0, 2], [plus(sum, odd_sum), minus(sum, odd_sum)]);
        self.set([1, 3], turned(difference, odd_difference));
    }

    /// Items `q` and `radix - q` meet conjugate roots, so their sum needs only the cosine and their
    /// difference the sine.
    #[inline(always)]
    unsafe fn of_odd<T: Real, const MOST: usize>(&self, radix: usize, table: Table<T>)
    where
        W: Wide<T>,
    {
        let mut pairs = [MaybeUninit::<[Complex<W>; 2]>::uninit(); MOST];
        let (first, end) = (*self.first, radix / 2 + 1);
        let mut total = first;
        for q in 1..end {
            let (a, b) = (self.get(q), self.get(radix - q));
            total = plus(total, pairs[q].write([plus(a, b), minus(b, a)])[0]);
        }
        *self.first = total;
        for bin in 1..end {
            let root: Complex<W> = table.get(roots(radix) + bin, false);
            let [sum, difference] = pairs[1].assume_init();
            let mut even = add_scaled(first, root.re, sum);
            let mut odd = Complex::new(root.im.times(difference.re), root.im.times(difference.im));
            let mut power = bin;
            for q in 2..end {
                power = if power + bin < radix {
                    power + bin
                } else {
                    power + bin - radix
                };
                let root: Complex<W> = table.get(roots(radix) + power, false);
                let [sum, difference] = pairs[q].assume_init();
                even = add_scaled(even, root.re, sum);
                odd = add_scaled(odd, root.im, difference);
            }
            self.set([bin, radix - bin], turned(even, odd));
        }
    }
}
