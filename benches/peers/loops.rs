//! Loops that several of rayon's peers share.

use rayon::prelude::*;

use crate::inputs::range;

/// With an accumulator for each lane, the compiler vectorises it. `initial` joins many times.
#[inline]
pub fn fold_lanes(
    items: &[f32],
    initial: f32,
    map: impl Fn(f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (gangs, rest) = items.as_chunks::<16>();
    let mut lanes = [initial; 16];
    for gang in gangs {
        lanes = std::array::from_fn(|k| join(lanes[k], map(gang[k])));
    }
    let four: [f32; 4] = std::array::from_fn(|k| {
        join(
            join(lanes[k], lanes[k + 4]),
            join(lanes[k + 8], lanes[k + 12]),
        )
    });
    let total = join(join(four[0], four[2]), join(four[1], four[3]));
    rest.iter().fold(total, |total, &x| join(total, map(x)))
}

/// Unlike `f32::max`, this is one instruction.
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

pub fn greatest(items: &[f32]) -> f32 {
    fold_lanes(items, f32::MIN, |x| x, larger)
}

/// Cuts a matrix into a band of columns for each thread. Gives a band's width, and each one's rows.
pub fn bands(matrix: &mut [f32], cols: usize) -> (usize, Vec<Vec<&mut [f32]>>) {
    let (rows, width) = (
        matrix.len() / cols,
        cols.div_ceil(rayon::current_num_threads()),
    );
    let mut bands = Vec::from_iter((0..cols.div_ceil(width)).map(|_| Vec::with_capacity(rows)));
    for row in matrix.chunks_mut(cols) {
        (bands.iter_mut().zip(row.chunks_mut(width))).for_each(|(band, part)| band.push(part));
    }
    (width, bands)
}

pub fn par_sum_segments(x: &[f32], offsets: &[u32], out: &mut [f32]) {
    (out.par_iter_mut().zip(offsets.par_windows(2)))
        .for_each(|(sum, ends)| *sum = x[range(ends)].iter().sum());
}

pub fn par_copy<T: Copy + Send + Sync>(from: &[T], to: &mut [T]) {
    (to.par_chunks_mut(1 << 16).zip(from.par_chunks(1 << 16)))
        .for_each(|(to, from)| to.copy_from_slice(from));
}

pub fn par_sorted(x: &[u32], out: &mut [u32]) {
    par_copy(x, out);
    out.par_sort_unstable();
}
