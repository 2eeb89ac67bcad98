//! Kernels over bytes.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare};
use crate::cpp;
use crate::images::clamped_square;
use crate::inputs::random;
use crate::streams::CHUNK;

fn noise(len: usize) -> Vec<u8> {
    let words = random(len.div_ceil(4), 1 << 32).into_iter();
    words.flat_map(u32::to_le_bytes).take(len).collect()
}

pub fn grey(n: usize) -> skel::Result<Times> {
    let image = Vector::from(noise(3 * n).as_chunks().0.to_vec());
    let pixels = image.as_slice()?;
    let grey = kernel!(|rgb: [u8; 3]| {
        ((77 * rgb[0] as u32 + 150 * rgb[1] as u32 + 29 * rgb[2] as u32) >> 8) as u8
    });
    compare(
        Vector::filled(n, 0),
        0.0,
        |out| image.map(grey).collect_into(out),
        |out| {
            let chunks = out.par_chunks_mut(CHUNK).zip(pixels.par_chunks(CHUNK));
            chunks.for_each(|(out, pixels)| {
                for (out, &[r, g, b]) in out.iter_mut().zip(pixels) {
                    *out = ((77 * r as u16 + 150 * g as u16 + 29 * b as u16) >> 8) as u8;
                }
            });
        },
        // SAFETY: both arrays have `n` items.
        |out| unsafe { cpp::grey(n, pixels.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn saturating_sum(n: usize) -> skel::Result<Times> {
    let mut first = noise(2 * n);
    let (b, a) = (Vector::from(first.split_off(n)), Vector::from(first));
    let (xs, ys) = (a.as_slice()?, b.as_slice()?);
    let add = kernel!(|a: u8, b: u8| a.saturating_add(b));
    compare(
        Vector::filled(n, 0),
        0.0,
        |out| a.zip(&b).map(add).collect_into(out),
        |out| {
            let chunks = (
                out.par_chunks_mut(CHUNK),
                xs.par_chunks(CHUNK),
                ys.par_chunks(CHUNK),
            );
            chunks.into_par_iter().for_each(|(out, xs, ys)| {
                for (out, (x, &y)) in out.iter_mut().zip(xs.iter().zip(ys)) {
                    *out = x.saturating_add(y);
                }
            });
        },
        // SAFETY: all three arrays have `n` items.
        |out| unsafe { cpp::saturating_sum(n, xs.as_ptr(), ys.as_ptr(), out.as_mut_ptr()) },
    )
}

/// The binomial blur of three by three.
pub fn blur(side: usize) -> skel::Result<Times> {
    let image = Matrix::from_vec((side, side), noise(side * side))?;
    let pixels = image.as_slice()?;
    let blur = kernel!(|w: Window2<u8>| {
        let above = w[(-1, -1)] as u16 + 2 * w[(-1, 0)] as u16 + w[(-1, 1)] as u16;
        let level = w[(0, -1)] as u16 + 2 * w[(0, 0)] as u16 + w[(0, 1)] as u16;
        let below = w[(1, -1)] as u16 + 2 * w[(1, 0)] as u16 + w[(1, 1)] as u16;
        ((above + 2 * level + below + 8) >> 4) as u8
    });
    let along = |row: &[u8]| row[0] as u16 + 2 * row[1] as u16 + row[2] as u16;
    let rule = |a: &[u8], b: &[u8], c: &[u8]| ((along(a) + 2 * along(b) + along(c) + 8) >> 4) as u8;
    compare(
        Matrix::filled((side, side), 0),
        0.0,
        |out| image.stencil((1, 1), Edge::Clamp, blur).collect_into(out),
        |out| clamped_square(side, pixels, out, rule),
        // SAFETY: both arrays have `side` squared items.
        |out| unsafe { cpp::blur(side, pixels.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn histogram(n: usize) -> skel::Result<Times> {
    const BINS: usize = 256;
    let x = Vector::from(noise(n));
    let (xs, bin) = (x.as_slice()?, kernel!(|x: u8| x as usize));
    let count = |bytes: &[u8]| {
        let mut counts = [0_u64; BINS];
        bytes.iter().for_each(|&x| counts[x as usize] += 1);
        counts
    };
    let join = |a: [u64; BINS], b: [u64; BINS]| std::array::from_fn(|bin| a[bin] + b[bin]);
    compare(
        Vector::filled(BINS, 0),
        0.0,
        |out| x.histogram(BINS, bin).map(|counts| *out = counts),
        |out| {
            out.copy_from_slice(
                &xs.par_chunks(8 * CHUNK)
                    .map(count)
                    .reduce(|| [0; BINS], join),
            )
        },
        // SAFETY: the input has `n` items, and the output one for each byte.
        |out| unsafe { cpp::histogram(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}
