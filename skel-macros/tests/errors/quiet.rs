//! Kernels raise no lint that their bare closures and functions would not.
//!
//! The `geometry` crate builds this file too, in edition 2021.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, rust_2018_idioms, nonstandard_style)]
#![deny(
    missing_debug_implementations,
    missing_copy_implementations,
    unreachable_pub
)]
#![deny(
    trivial_casts,
    trivial_numeric_casts,
    unused_qualifications,
    unused_results
)]
#![deny(clippy::all, clippy::pedantic)]

use std::ops::{AddAssign, Mul};

use skel::prelude::*;

/// A struct.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Pair<T> {
    /// A field.
    pub left: T,
    right: T,
}

/// An enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Element)]
#[repr(u8)]
pub enum Mode {
    /// A variant.
    Off,
    /// Another.
    On,
}

#[kernel_fn]
impl<T: num_traits::Float> Pair<T> {
    /// A constructor.
    pub fn new(left: T, right: T) -> Self {
        Self { left, right }
    }

    /// A method whose name is built in.
    pub fn norm(&self) -> T {
        self.left.hypot(self.right)
    }

    fn swap(&mut self) {
        (self.left, self.right) = (self.right, self.left);
    }
}

#[kernel_fn]
impl Mul<f32> for Pair<f32> {
    type Output = Self;

    fn mul(self, factor: f32) -> Self::Output {
        Self::new(self.left * factor, self.right * factor)
    }
}

#[kernel_fn]
impl AddAssign for Pair<f32> {
    fn add_assign(&mut self, other: Self) {
        self.left += other.left;
        self.right += other.right;
    }
}

/// A public function.
#[kernel_fn]
#[must_use]
pub fn search(items: &[u32], wanted: u32) -> usize {
    const STRIDE: usize = 2;
    'outer: for start in (0..items.len()).step_by(STRIDE) {
        for (offset, &item) in items[start..].iter().take(STRIDE).enumerate() {
            match item {
                0 => continue 'outer,
                1..=3 | 7 if wanted > 9 => break 'outer,
                _ if item == wanted => return start + offset,
                _ => {}
            }
        }
    }
    items.len()
}

#[kernel_fn]
fn digits<const BASE: u32>(mut number: u32, counts: &mut [u32; 4]) -> u32 {
    let mut length = 0;
    loop {
        counts[(number % BASE) as usize % 4] += 1;
        number /= BASE;
        length += 1;
        if number == 0 {
            break length;
        }
    }
}

mod imports {
    use num_traits::Float;

    #[skel::kernel_fn]
    pub(super) fn wave(x: f32) -> f32 {
        use std::f32::consts::TAU;
        Float::sin(TAU * x)
    }
}

macro_rules! scaled {
    ($name:ident: $ty:ty, $factor:expr) => {
        #[kernel_fn]
        fn $name(x: $ty) -> $ty {
            x * $factor
        }
    };
    ($factor:expr, $function:path) => {
        kernel!(|x: f32| $function(x) * $factor)
    };
}

scaled!(triple: f32, 1.0 + 2.0);

#[kernel_fn]
#[expect(clippy::float_cmp, reason = "the copies of a function inherit this")]
fn ties(a: f32, b: f32) -> bool {
    a == b
}

#[test]
fn kernels_run() -> skel::Result<()> {
    let (table, numbers) = (
        Vector::from(vec![4_u32, 5, 6]),
        Vector::from(vec![1.0_f32, 2.0]),
    );
    let (mode, gain, grid) = (Mode::On, 2.0_f32, Matrix::filled((2, 2), 1_u32));

    let structs = kernel!(|x: f32| {
        let mut pair = Pair::new(x, gain) * imports::wave(x);
        if mode == Mode::On && !(0.5 < x && x < 1.5) {
            pair.swap();
        }
        pair += Pair { left: 1.0, ..pair };
        let Pair { left, right } = pair;
        (pair.norm() + f32::max(left, right)) / (x + 1.0)
    });
    assert!(numbers.map(structs).sum()? > 0.0);

    let integers = kernel!(|i: usize| -> u64 {
        assert!(i < 3, "too far");
        assert_ne!(table[i], 0);
        let (mut counts, mut steps) = ([0; 4], 0_u32);
        let late;
        while steps < table[i] / (grid[(1, 0)] + 1) {
            steps += digits::<10>(steps, &mut counts);
        }
        if matches!(mode, Mode::Off) {
            unreachable!();
        } else if let [0, .., last] = counts {
            late = last;
            steps %= last + 1;
        } else {
            steps /= table[0];
            late = steps;
        }
        u64::from(late + steps) + search(table, 5) as u64
    });
    assert!(generate(3, integers).sum()? > 0);

    let exits = kernel!(|x: f32| match mode {
        Mode::Off => panic!("off"),
        Mode::On => u32::from(x == 0.0 || gain == 0.0 || ties(x, gain)),
    });
    assert_eq!(numbers.map(exits).sum()?, 1);

    let blur = kernel!(move |w: Window1<f32>| (w[-1] + w[1]) * gain);
    assert!(numbers.stencil(1, Edge::Clamp, blur).sum()? > 0.0);
    assert!(numbers.map(scaled!(gain + 1.0, triple)).sum()? > 0.0);
    assert_eq!(numbers.map(kernel!(|_: f32| 1_u8)).sum()?, 2);
    Ok(())
}

/// Plain loops.
#[skel::parallel(strict)]
pub fn loops(width: usize, x: &[f32], y: &mut [f32], counts: &mut [u32]) -> f32 {
    let mut total = 0.0;
    for (out, row) in y.iter_mut().zip(x.chunks(width)) {
        for value in row {
            *out += value * value;
        }
    }
    for row in y.chunks_mut(width) {
        for j in 1..row.len() {
            row[j] += row[j - 1];
        }
    }
    for &value in x {
        total += value.abs();
        counts[usize::from(value < 0.0)] += 1;
    }
    total
}
