//! A step of each example of irregular data, beside rayon.

// Each example has its own `main`, and its own copy of what the examples share.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../../examples/cells.rs"]
mod cells;
#[path = "../../examples/kmeans.rs"]
mod kmeans;
#[path = "../../examples/pagerank.rs"]
mod pagerank;
#[path = "../../examples/sparse_cg.rs"]
mod sparse_cg;

use std::hint::black_box;

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::check;
use crate::race::{direct, in_pool, race};

/// Gives the seconds of skel and of rayon, for so many points, nodes or particles, which are skewed or not.
type Row = fn(usize, bool) -> skel::Result<[f64; 2]>;

pub const ROWS: [(&str, Row); 4] = [
    ("`kmeans`", kmeans),
    ("`pagerank`", pagerank),
    ("`sparse_cg`", sparse_cg),
    ("`cells`", cells),
];

const CHUNK: usize = 4096;

fn kmeans(len: usize, is_skewed: bool) -> skel::Result<[f64; 2]> {
    use kmeans::{CLUSTERS, Point, nearest};

    let points = kmeans::points(len, is_skewed)?;
    let centres = points.slice(..CLUSTERS).collect()?;
    let (all, old) = (points.as_slice()?, centres.as_slice()?);
    let add = |bin: &mut (Point, u32), (point, count): (Point, u32)| {
        *bin = (
            std::array::from_fn(|axis| bin.0[axis] + point[axis]),
            bin.1 + count,
        );
    };
    let rayon = || {
        let tables = all.par_chunks(CHUNK).map(|chunk| {
            let mut bins = [([0.0; 4], 0); CLUSTERS];
            chunk
                .iter()
                .for_each(|&point| add(&mut bins[nearest(point, old)], (point, 1)));
            bins
        });
        let bins = tables.reduce_with(|mut bins, more| {
            bins.iter_mut()
                .zip(more)
                .for_each(|(bin, more)| add(bin, more));
            bins
        });
        bins.expect("there are points")
            .map(|(sum, count)| sum.map(|x| x / count as f32))
    };
    let ours = kmeans::step(&points, &centres)?;
    check(
        "rayon",
        rayon().as_flattened(),
        ours.as_slice()?.as_flattened(),
        1e-4,
    );
    Ok(race([
        direct(|| _ = black_box(kmeans::step(&points, &centres))),
        in_pool(|| _ = black_box(rayon())),
    ]))
}

/// Gives each row to `total` as a range of entries. Short jobs let other threads steal round a long row.
fn each_row<T: Send>(
    out: &mut [T],
    offsets: &[u32],
    total: impl Fn(std::ops::Range<usize>) -> T + Sync,
) {
    out.par_chunks_mut(256).enumerate().for_each(|(job, out)| {
        for (out, ends) in out.iter_mut().zip(offsets[256 * job..].windows(2)) {
            *out = total(ends[0] as usize..ends[1] as usize);
        }
    });
}

fn pagerank(nodes: usize, is_skewed: bool) -> skel::Result<[f64; 2]> {
    use pagerank::support::graph::{Graph, edges};

    let mut ours = pagerank::Ranking::new(Graph::new(nodes, &edges(nodes, is_skewed)?)?)?;
    let (offsets, sources) = (ours.graph.offsets.to_vec()?, ours.graph.sources.to_vec()?);
    let (weights, mut ranks, mut shares) = (
        ours.weights.to_vec()?,
        ours.ranks.to_vec()?,
        vec![0.0; nodes],
    );
    let mut rayon = |ranks: &mut Vec<f32>| {
        (&mut shares, &*ranks, &weights)
            .into_par_iter()
            .for_each(|(share, rank, weight)| *share = rank * weight);
        each_row(ranks, &offsets, |edges| {
            (sources[edges].iter()).fold(1.0 - pagerank::DAMPING, |rank, &from| {
                rank + shares[from as usize]
            })
        });
    };
    ours.step()?;
    rayon(&mut ranks);
    check("rayon", &ranks, ours.ranks.as_slice()?, 1e-3);
    Ok(race([
        direct(|| ours.step().unwrap()),
        in_pool(|| rayon(&mut ranks)),
    ]))
}

fn sparse_cg(len: usize, is_skewed: bool) -> skel::Result<[f64; 2]> {
    use sparse_cg::{Solver, Sparse};

    let a = Sparse::laplacian(len, &sparse_cg::support::graph::edges(len, is_skewed)?)?;
    let mut ours = Solver::new(&a, &sparse_cg::right_side(len)?)?;
    let (offsets, cols) = (a.pattern.offsets.as_slice()?, a.pattern.sources.as_slice()?);
    let (values, scales) = (a.values.as_slice()?, a.scales.as_slice()?);
    let (mut x, mut r, mut p, mut q) = (
        ours.x.to_vec()?,
        ours.r.to_vec()?,
        ours.p.to_vec()?,
        vec![0.0; len],
    );
    let mut rho = ours.rho;
    let mut rayon = || {
        each_row(&mut q, offsets, |row| {
            (values[row.clone()].iter().zip(&cols[row]))
                .map(|(a, &col)| a * p[col as usize])
                .sum()
        });
        let alpha = rho / p.par_iter().zip(&q).map(|(p, q)| p * q).sum::<f64>();
        let descend =
            (&mut x, &mut r, &p, &q, scales)
                .into_par_iter()
                .map(|(x, r, p, q, scale)| {
                    *x += alpha * p;
                    *r -= alpha * q;
                    *r * *r * scale
                });
        let before = std::mem::replace(&mut rho, descend.sum());
        let beta = rho / before;
        (&mut p, &r, scales)
            .into_par_iter()
            .for_each(|(p, r, scale)| *p = r * scale + beta * *p);
        rho
    };
    (0..2).try_for_each(|_| ours.step(&a))?;
    let theirs = [rayon(), rayon()][1];
    assert!(
        (theirs / ours.rho - 1.0).abs() < 1e-9,
        "rayon's residual differs from skel's"
    );
    Ok(race([
        direct(|| ours.step(&a).unwrap()),
        in_pool(|| _ = rayon()),
    ]))
}

fn cells(len: usize, is_clumped: bool) -> skel::Result<[f64; 2]> {
    use cells::{cell_of, count_neighbours, neighbours};

    let (particles, side) = (cells::particles(len, is_clumped)?, cells::side(len));
    let (mut sorted, mut counts) = (Vector::filled(len, [0.0; 2]), Vector::filled(len, 0));
    let (all, mut by_cell, mut theirs) =
        (particles.as_slice()?, sorted.to_vec()?, counts.to_vec()?);
    // On so few cores, a serial counting sort beats rayon's sorts.
    let mut rayon = |counts: &mut [u32]| {
        let mut offsets = vec![0_u32; side * side + 2];
        all.iter()
            .for_each(|&particle| offsets[cell_of(particle, side) as usize + 2] += 1);
        (1..offsets.len()).for_each(|cell| offsets[cell] += offsets[cell - 1]);
        for &particle in all {
            let next = &mut offsets[cell_of(particle, side) as usize + 1];
            by_cell[std::mem::replace(next, *next + 1) as usize] = particle;
        }
        (counts.par_iter_mut().zip(&by_cell))
            .for_each(|(count, &own)| *count = neighbours(own, &by_cell, &offsets, side));
    };
    count_neighbours(&particles, &mut sorted, &mut counts)?;
    rayon(&mut theirs);
    check("rayon", &theirs, counts.as_slice()?, 0.0);
    Ok(race([
        direct(|| count_neighbours(&particles, &mut sorted, &mut counts).unwrap()),
        in_pool(|| rayon(&mut theirs)),
    ]))
}
