//! Calls that put the same items in another order.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare};
use crate::cpp;
use crate::images::image;
use crate::inputs::random;
use crate::loops::par_sorted;

/// The floats in a line of the cache.
const TILE: usize = 16;

pub fn transpose(side: usize) -> skel::Result<Times> {
    assert!(side.is_multiple_of(TILE), "the peers take whole tiles");
    let matrix = image(side)?;
    let items = matrix.as_slice()?;
    let fill_band = |(band, out): (usize, &mut [f32])| {
        for first in (0..side).step_by(TILE) {
            let tile: [[f32; TILE]; TILE] =
                std::array::from_fn(|k| items[(first + k) * side..].as_chunks().0[band]);
            for (row, out) in out.chunks_exact_mut(side).enumerate() {
                out[first..][..TILE]
                    .copy_from_slice(&std::array::from_fn::<_, TILE, _>(|k| tile[k][row]));
            }
        }
    };
    compare(
        Matrix::filled((side, side), 0.0),
        0.0,
        |out| matrix.transpose().collect_into(out),
        |out| {
            out.par_chunks_mut(TILE * side)
                .enumerate()
                .for_each(fill_band)
        },
        // SAFETY: both arrays have `side` squared items, in whole tiles.
        |out| unsafe { cpp::transpose(side, items.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn sort(n: usize) -> skel::Result<Times> {
    let (x, mut scratch) = (random(n, 1 << 32), vec![0; n]);
    compare(
        Vector::filled(n, 0),
        0.0,
        |out| view(&x).sorted().collect_into(out),
        |out| par_sorted(&x, out),
        // SAFETY: all three arrays have `n` items.
        |out| unsafe { cpp::radix_sort(n, x.as_ptr(), scratch.as_mut_ptr(), out.as_mut_ptr()) },
    )
}
