//! What the tests of reductions, scans and sliding windows share.

use skel::prelude::*;
use skel::random::Rng;

use crate::support::is_small;

/// `x -> a x + b`. Composing them is associative, and does not commute.
pub type Affine = (u32, u32);

/// It is not the identity, so it shows if it joins twice or in the wrong place.
pub const FIRST: Affine = (7, 9);

#[kernel_fn]
pub fn compose(first: Affine, then: Affine) -> Affine {
    (
        then.0.wrapping_mul(first.0),
        then.0.wrapping_mul(first.1).wrapping_add(then.1),
    )
}

pub fn composition() -> impl Kernel<(Affine, Affine), Output = Affine> + Copy {
    kernel!(|f: Affine, g: Affine| compose(f, g))
}

pub fn addition() -> impl Kernel<(f32, f32), Output = f32> + Copy {
    kernel!(|a: f32, b: f32| a + b)
}

/// An odd factor loses no bits, so every map of a composition shows in the result.
#[kernel_fn]
pub fn affine(seed: u32) -> Affine {
    (seed | 1, seed >> 7)
}

pub fn to_affine() -> impl Kernel<u32, Output = Affine> + Copy {
    kernel!(|seed: u32| affine(seed))
}

pub fn words(len: usize, seed: u64) -> Vec<u32> {
    let mut state = Rng::new(seed, 1).next_u32();
    let mut next = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        state ^ state >> 15
    };
    (0..len).map(|_| next()).collect()
}

/// Each of `lengths` with each of `counts`, both ways round, and then random shapes.
/// Those with too many items for a quick test are left out.
pub fn shapes(counts: &[usize], lengths: &[usize], seed: u64) -> Vec<(usize, usize)> {
    let (most, random) = if is_small() { (2100, 4) } else { (40_000, 24) };
    let mut rng = Rng::new(seed, 2);
    let mut side = || (rng.next_u32() % (2 << (rng.next_u32() % 9))) as usize;
    let chosen = counts
        .iter()
        .flat_map(|&a| lengths.iter().flat_map(move |&b| [(a, b), (b, a)]));
    chosen
        .chain((0..random).map(|_| (side(), side())))
        .filter(|(rows, cols)| rows * cols <= most)
        .collect()
}

pub fn rows_of<T: Copy>(items: &[T], (rows, cols): (usize, usize)) -> Vec<Vec<T>> {
    (0..rows)
        .map(|row| items[row * cols..][..cols].to_vec())
        .collect()
}

pub fn cols_of<T: Copy>(items: &[T], (rows, cols): (usize, usize)) -> Vec<Vec<T>> {
    (0..cols)
        .map(|col| (0..rows).map(|row| items[row * cols + col]).collect())
        .collect()
}

/// Lengths round a group of lanes, a filter's word, a scan's blocks and tiles and a
/// reader's runs, and then random ones.
pub fn lengths(seed: u64) -> Vec<usize> {
    let (boundaries, longest): (&[usize], u32) = match is_small() {
        true => (&[1, 16, 64, 240], 1500),
        false => (
            &[
                1,
                16,
                64,
                112,
                240,
                4 * 240,
                2048,
                16 * 240,
                4096,
                32 * 112,
                32 * 240,
            ],
            70_000,
        ),
    };
    let mut rng = Rng::new(seed, 3);
    let random = (0..4).map(|_| (rng.next_u32() % longest) as usize);
    let round = boundaries.iter().flat_map(|&len| [len - 1, len, len + 1]);
    round.chain(random).collect()
}
