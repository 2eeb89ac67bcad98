//! Seeded integers.

use skel::random::Rng;

/// Numbers below `limit`.
pub fn random(len: usize, limit: usize) -> Vec<u32> {
    let mut rng = Rng::new(19, 0);
    Vec::from_iter((0..len).map(|_| (rng.next_u32() as usize % limit) as u32))
}

/// The offsets of segments that are shorter than `limit`, from 0 to `len`.
pub fn offsets(len: usize, limit: usize) -> Vec<u32> {
    let starts = random(len, limit)
        .into_iter()
        .scan(0, |end, more| Some(std::mem::replace(end, *end + more)));
    starts
        .take_while(|&start| (start as usize) < len)
        .chain([len as u32])
        .collect()
}

pub fn range(ends: &[u32]) -> std::ops::Range<usize> {
    ends[0] as usize..ends[1] as usize
}
