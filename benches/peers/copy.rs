//! A plain copy, as a yardstick.

use std::hint::black_box;

use rayon::prelude::*;

use crate::race::{Contender, in_pool, race};

/// Copies so many bytes, with one `memcpy` on each thread.
pub fn contender(bytes: usize) -> Contender<'static> {
    let (from, mut to) = (vec![1_u8; bytes], vec![2; bytes]);
    let share = bytes.div_ceil(rayon::current_num_threads());
    in_pool(move || {
        let parts = black_box(&mut to).par_chunks_mut(share);
        (parts.zip(from.par_chunks(share))).for_each(|(to, from)| to.copy_from_slice(from));
    })
}

/// The bytes that such a copy reads and writes in a second.
pub fn bandwidth(bytes: usize) -> f64 {
    let [seconds] = race([contender(bytes)]);
    2.0 * bytes as f64 / seconds
}
