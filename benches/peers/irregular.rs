//! Sorts, keys and segments, beside rayon.

use std::cell::RefCell;
use std::hint::black_box;

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{check, uniform};
use crate::inputs::{offsets, random, range};
use crate::loops::{par_copy, par_sorted, par_sum_segments};
use crate::race::{direct, in_pool, race};

/// Gives the seconds of skel and of rayon, for so many items.
pub type Row = fn(usize) -> skel::Result<[f64; 2]>;

/// Each row has the least speed that is wanted, against rayon.
pub const ROWS: [(&str, Row, f64); 14] = [
    ("`sort` of `u32`", sort, 2.0),
    ("`sort_by_key` of `(f32, u32)`", sort_by_key, 1.0),
    ("`sort_by` of `(f32, u32)`", sort_by, 0.8),
    (
        "`sum_by_key` into 1,000 bins",
        |len| sum_by_key(len, 1000, 1000),
        0.7,
    ),
    (
        "`sum_by_key` into one of 1,000 bins",
        |len| sum_by_key(len, 1000, 1),
        0.7,
    ),
    (
        "`sum_by_key` into 2²⁰ bins",
        |len| sum_by_key(len, 1 << 20, 1 << 20),
        0.7,
    ),
    ("`histogram` of 2²⁰ bins", histogram, 0.9),
    ("`scatter` by a permutation", scatter, 0.7),
    (
        "`sum_segments` of about 16",
        |len| sum_segments(len, 32),
        0.7,
    ),
    (
        "`sum_segments` of about 10⁵",
        |len| sum_segments(len, 200_000),
        0.7,
    ),
    ("`scan_segments` of about 16", scan_segments, 0.7),
    ("`reduce_runs` of about 16", reduce_runs, 0.7),
    ("`expand` by about 16", expand, 0.7),
    ("`filter_map` of half", filter_map, 0.7),
];

/// A call on random numbers, and on offsets into them, with an output of each one's length.
type Call = fn(&[Vector<u32>; 2], &mut [Vector<u32>; 2]) -> skel::Result<()>;

/// The calls whose time should grow as their items do.
pub const GROWING: [(&str, Call); 4] = [
    ("`sorted`", |[x, _], [out, _]| x.sorted().collect_into(out)),
    ("`sorted_by`", |[x, _], [out, _]| {
        x.sorted_by(kernel!(|a: u32, b: u32| a.cmp(&b)))
            .collect_into(out)
    }),
    ("`sum_by_key`", |[x, _], _| {
        x.map(kernel!(|x: u32| (x >> 22, x)))
            .sum_by_key(1024)
            .map(drop)
    }),
    ("`sum_segments`", |[x, offsets], [_, out]| {
        x.sum_segments(offsets)
            .collect_into(&mut out.slice_mut(1..))
    }),
];

/// The time for ten times `len` items, over that for `len`. Ten short calls are timed together, or
/// their quickest would meet less noise than a long one.
pub fn growth(call: Call, len: usize) -> f64 {
    let contender = |calls: usize| {
        let len = 10 * len / calls;
        let inputs = [random(len, 1 << 32), offsets(len, 32)].map(Vector::from);
        let mut outputs = inputs.clone();
        direct(move || (0..calls).for_each(|_| call(&inputs, black_box(&mut outputs)).unwrap()))
    };
    let [short, long] = race([10, 1].map(contender));
    10.0 * long / short
}

/// Both leave their result in a vector of their own, which `agree` then compares.
fn in_place<T: Element>(
    start: Vec<T>,
    skel: impl Fn(&mut Vector<T>) -> skel::Result<()>,
    rayon: impl Fn(&mut Vec<T>) + Sync,
    agree: impl Fn(&[T], &[T]),
) -> skel::Result<[f64; 2]> {
    let (ours, mut theirs) = (RefCell::new(Vector::from(start.clone())), start);
    let seconds = race([
        direct(|| skel(black_box(&mut ours.borrow_mut())).unwrap()),
        in_pool(|| rayon(black_box(&mut theirs))),
    ]);
    agree(&theirs, ours.borrow().as_slice()?);
    Ok(seconds)
}

fn equal<T: PartialEq>(theirs: &[T], ours: &[T]) {
    assert!(theirs == ours, "rayon's result differs from skel's");
}

fn close(theirs: &[f32], ours: &[f32]) {
    check("rayon", theirs, ours, 1e-3);
}

fn sort(len: usize) -> skel::Result<[f64; 2]> {
    let x = random(len, 1 << 32);
    let rayon = |out: &mut Vec<u32>| par_sorted(&x, out);
    in_place(
        x.clone(),
        |out| view(&x).sorted().collect_into(out),
        rayon,
        equal,
    )
}

fn numbered(len: usize) -> Vec<(f32, u32)> {
    uniform(len, 2, -1.0, 1.0).into_iter().zip(0..).collect()
}

fn par_sort_by(x: &[(f32, u32)]) -> impl Fn(&mut Vec<(f32, u32)>) + Sync {
    |out| {
        par_copy(x, out);
        out.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

fn sort_by_key(len: usize) -> skel::Result<[f64; 2]> {
    let (x, key) = (numbered(len), kernel!(|key: f32, _number: u32| key));
    in_place(
        x.clone(),
        |out| view(&x).sorted_by_key(key).collect_into(out),
        par_sort_by(&x),
        equal,
    )
}

fn sort_by(len: usize) -> skel::Result<[f64; 2]> {
    let (x, compare) = (
        numbered(len),
        kernel!(|a: (f32, u32), b: (f32, u32)| a.0.total_cmp(&b.0)),
    );
    in_place(
        x.clone(),
        |out| view(&x).sorted_by(compare).collect_into(out),
        par_sort_by(&x),
        equal,
    )
}

/// Each thread folds its share of the items into bins of its own.
fn fold_into_bins<T: Copy + Default + Send + std::ops::AddAssign>(
    len: usize,
    bins: usize,
    add: impl Fn(std::ops::Range<usize>, &mut [T]) + Sync,
) -> Vec<T> {
    let threads = rayon::current_num_threads();
    let tables = (0..threads).into_par_iter().map(|thread| {
        let mut table = vec![T::default(); bins];
        add(
            len * thread / threads..len * (thread + 1) / threads,
            &mut table,
        );
        table
    });
    let joined = tables.reduce_with(|mut sums, more| {
        sums.iter_mut()
            .zip(more)
            .for_each(|(sum, more)| *sum += more);
        sums
    });
    joined.expect("there is a thread")
}

fn sum_by_key(len: usize, bins: usize, used: usize) -> skel::Result<[f64; 2]> {
    let (keys, x) = (random(len, used), uniform(len, 1, 0.0, 1.0));
    let skel = |out: &mut Vector<f32>| {
        view(&keys)
            .zip(view(&x))
            .sum_by_key(bins)
            .map(|sums| *out = sums)
    };
    let add = |own: std::ops::Range<usize>, sums: &mut [f32]| {
        (keys[own.clone()].iter().zip(&x[own])).for_each(|(&key, x)| sums[key as usize] += x);
    };
    in_place(
        Vec::new(),
        skel,
        |out| *out = fold_into_bins(len, bins, add),
        close,
    )
}

fn histogram(len: usize) -> skel::Result<[f64; 2]> {
    const BINS: usize = 1 << 20;
    let (keys, bin) = (random(len, BINS), kernel!(|key: u32| key as usize));
    let skel = |out: &mut Vector<u64>| view(&keys).histogram(BINS, bin).map(|counts| *out = counts);
    let add = |own: std::ops::Range<usize>, counts: &mut [u32]| {
        keys[own].iter().for_each(|&key| counts[key as usize] += 1)
    };
    let rayon = |out: &mut Vec<u64>| {
        *out = fold_into_bins(len, BINS, add)
            .into_par_iter()
            .map(u64::from)
            .collect()
    };
    in_place(Vec::new(), skel, rayon, equal)
}

/// Its peer lets threads race for a place, which a permutation hides.
fn scatter(len: usize) -> skel::Result<[f64; 2]> {
    use std::sync::atomic::{AtomicU32, Ordering};

    let (order, mut places) = (random(len, 1 << 32), Vec::from_iter(0..len as u32));
    places.sort_by_key(|&place| order[place as usize]);
    let rayon = |out: &mut Vec<u32>| {
        // SAFETY: an atomic has the layout of its integer, and the items are borrowed exclusively.
        let out =
            unsafe { std::slice::from_raw_parts(out.as_mut_ptr().cast::<AtomicU32>(), out.len()) };
        (places.par_iter().zip(&order))
            .for_each(|(&place, &x)| out[place as usize].store(x, Ordering::Relaxed));
    };
    in_place(
        vec![0; len],
        |out| out.scatter(view(&places).zip(view(&order))),
        rayon,
        equal,
    )
}

fn sum_segments(len: usize, limit: usize) -> skel::Result<[f64; 2]> {
    let (x, offsets) = (uniform(len, 1, 0.0, 1.0), offsets(len, limit));
    let rayon = |out: &mut Vec<f32>| par_sum_segments(&x, &offsets, out);
    let skel = |out: &mut Vector<f32>| view(&x).sum_segments(view(&offsets)).collect_into(out);
    in_place(vec![0.0; offsets.len() - 1], skel, rayon, close)
}

/// Calls `fill` with each segment's number and its part of `out`, in parallel.
fn each_part<T: Send>(
    out: &mut [T],
    first: usize,
    offsets: &[u32],
    fill: &(impl Fn(usize, &mut [T]) + Sync),
) {
    let (middle, base) = (offsets.len() / 2, offsets[0] as usize);
    if offsets.len() > 4096 {
        let (left, right) = out.split_at_mut(offsets[middle] as usize - base);
        rayon::join(
            || each_part(left, first, &offsets[..=middle], fill),
            || each_part(right, first + middle, &offsets[middle..], fill),
        );
        return;
    }
    for (segment, ends) in offsets.windows(2).enumerate() {
        fill(
            first + segment,
            &mut out[ends[0] as usize - base..ends[1] as usize - base],
        );
    }
}

fn scan_segments(len: usize) -> skel::Result<[f64; 2]> {
    let (x, offsets, add) = (
        uniform(len, 1, 0.0, 1.0),
        offsets(len, 32),
        kernel!(|a: f32, b: f32| a + b),
    );
    let fill = |segment: usize, part: &mut [f32]| {
        let mut sum = 0.0;
        for (out, x) in part.iter_mut().zip(&x[offsets[segment] as usize..]) {
            sum += x;
            *out = sum;
        }
    };
    let skel = |out: &mut Vector<f32>| {
        view(&x)
            .scan_segments(view(&offsets), 0.0, add)
            .collect_into(out)
    };
    in_place(
        vec![0.0; len],
        skel,
        |out| each_part(out, 0, &offsets, &fill),
        close,
    )
}

fn reduce_runs(len: usize) -> skel::Result<[f64; 2]> {
    let (offsets, add) = (offsets(len, 32), kernel!(|a: u32, b: u32| a + b));
    let pairs = Vec::from_iter(
        offsets
            .windows(2)
            .flat_map(|ends| range(ends).map(|item| (ends[0], item as u32 % 9))),
    );
    let total = |run: &[(u32, u32)]| (run[0].0, run.iter().map(|pair| pair.1).sum());
    let skel = |out: &mut Vector<_>| {
        view(&pairs)
            .reduce_runs(add)
            .collect()
            .map(|runs| *out = runs)
    };
    in_place(
        Vec::new(),
        skel,
        |out| *out = pairs.par_chunk_by(|a, b| a.0 == b.0).map(total).collect(),
        equal,
    )
}

fn expand(len: usize) -> skel::Result<[f64; 2]> {
    let counts = Vec::from_iter(offsets(len, 32).windows(2).map(|ends| ends[1] - ends[0]));
    let (count, item) = (
        kernel!(|x: u32| x as usize),
        kernel!(|x: u32, k: usize| 100 * x + k as u32),
    );
    let rayon = |out: &mut Vec<u32>| {
        let ends = counts
            .iter()
            .scan(0, |end, more| Some(std::mem::replace(end, *end + more)));
        let fill = |segment: usize, part: &mut [u32]| {
            part.iter_mut()
                .zip(0..)
                .for_each(|(out, k)| *out = 100 * counts[segment] + k);
        };
        each_part(out, 0, &Vec::from_iter(ends.chain([len as u32])), &fill);
    };
    in_place(
        vec![0; len],
        |out| view(&counts).expand(count, item).collect_into(out),
        rayon,
        equal,
    )
}

fn filter_map(len: usize) -> skel::Result<[f64; 2]> {
    let (x, less) = (random(len, 2000), kernel!(|x: u32| x.checked_sub(1000)));
    let skel = |out: &mut Vector<u32>| view(&x).filter_map(less).collect().map(|kept| *out = kept);
    in_place(
        Vec::new(),
        skel,
        |out| *out = x.par_iter().filter_map(|x| x.checked_sub(1000)).collect(),
        equal,
    )
}
