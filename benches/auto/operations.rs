//! One call of each operation that is no map, stencil or reduction. A size counts its items.

use skel::prelude::*;
use skel::random::Rng;

use crate::compare::{Times, offer};

/// Numbers below `limit`.
fn random(len: usize, limit: usize) -> Vector<u32> {
    let mut rng = Rng::new(19, 0);
    (0..len)
        .map(|_| (rng.next_u32() as usize % limit) as u32)
        .collect()
}

/// The offsets of segments of about 16 items, from 0 to `len`.
fn offsets(len: usize) -> Vector<u32> {
    let mut rng = Rng::new(20, 0);
    let starts = std::iter::successors(Some(0), |start| Some(start + rng.next_u32() % 32));
    let inside = starts.take_while(|&start| (start as usize) < len);
    inside.chain([len as u32]).collect()
}

fn add() -> impl Kernel<(u32, u32), Output = u32> {
    kernel!(|a: u32, b: u32| a.wrapping_add(b))
}

pub fn sort(len: usize) -> skel::Result<Times> {
    let x = random(len, 1 << 32);
    offer(x.clone(), |out| x.sorted().collect_into(out))
}

pub fn sort_by(len: usize) -> skel::Result<Times> {
    let (x, compare) = (random(len, 1 << 32), kernel!(|a: u32, b: u32| b.cmp(&a)));
    offer(x.clone(), |out| x.sorted_by(compare).collect_into(out))
}

pub fn sum_by_key(len: usize, bins: usize) -> skel::Result<Times> {
    let (keys, x) = (random(len, bins), Vector::filled(len, 0.5_f32));
    offer(Vector::filled(0, 0.0), |out| {
        keys.zip(&x).sum_by_key(bins).map(|sums| *out = sums)
    })
}

pub fn scatter(len: usize) -> skel::Result<Times> {
    let (places, x) = (random(len, len), random(len, 1 << 32));
    offer(x.clone(), |out| out.scatter(places.zip(&x)))
}

pub fn histogram(len: usize, bins: usize) -> skel::Result<Times> {
    let (keys, bin) = (random(len, bins), kernel!(|key: u32| key as usize));
    offer(Vector::filled(0, 0), |out| {
        keys.histogram(bins, bin).map(|counts| *out = counts)
    })
}

pub fn sum_segments(len: usize) -> skel::Result<Times> {
    let (x, offsets) = (Vector::filled(len, 0.5_f32), offsets(len));
    offer(Vector::filled(offsets.len() - 1, 0.0), |out| {
        x.sum_segments(&offsets).collect_into(out)
    })
}

pub fn scan_segments(len: usize) -> skel::Result<Times> {
    let (x, offsets) = (random(len, 9), offsets(len));
    offer(x.clone(), |out| {
        x.scan_segments(&offsets, 0, add()).collect_into(out)
    })
}

pub fn reduce_runs(len: usize) -> skel::Result<Times> {
    let offsets = offsets(len);
    let runs = offsets.as_slice()?.windows(2);
    let pairs = Vector::from_iter(runs.flat_map(|ends| (ends[0]..ends[1]).map(|x| (ends[0], x))));
    offer(Vector::filled(0, (0, 0)), |out| {
        pairs.reduce_runs(add()).collect().map(|runs| *out = runs)
    })
}

pub fn expand(len: usize) -> skel::Result<Times> {
    let offsets = offsets(len);
    let counts = Vector::from_iter(offsets.as_slice()?.windows(2).map(|ends| ends[1] - ends[0]));
    let count = kernel!(|x: u32| x as usize);
    let item = kernel!(|x: u32, k: usize| 100 * x + k as u32);
    offer(Vector::filled(len, 0), |out| {
        counts.expand(count, item).collect_into(out)
    })
}

pub fn scan_rows(side: usize) -> skel::Result<Times> {
    let x = Matrix::filled((side, side), 1);
    offer(x.clone(), |out| x.scan_rows(0, add()).collect_into(out))
}

pub fn scan_cols(side: usize) -> skel::Result<Times> {
    let x = Matrix::filled((side, side), 1);
    offer(x.clone(), |out| x.scan_cols(0, add()).collect_into(out))
}

pub fn slide(len: usize) -> skel::Result<Times> {
    let x = random(len, 9);
    offer(x.clone(), |out| {
        x.slide(50, Edge::Clamp, add()).collect_into(out)
    })
}
