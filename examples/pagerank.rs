//! PageRank on a skewed graph. A node's edges are a segment, so the work is even however they lie.
//!
//! `cargo run --release --example pagerank -- [NODES]`

pub(crate) mod support;

use std::process::ExitCode;

use skel::prelude::*;
use support::Example;
use support::graph::{self, Graph};

pub(crate) const DAMPING: f32 = 0.85;
const STEPS: usize = 30;

pub(crate) struct Ranking {
    pub(crate) graph: Graph,
    /// The part of its rank that a node hands along each of its edges.
    pub(crate) weights: Vector<f32>,
    pub(crate) ranks: Vector<f32>,
    shares: Vector<f32>,
}

impl Ranking {
    pub(crate) fn new(graph: Graph) -> skel::Result<Self> {
        let degrees = graph
            .sources
            .map(kernel!(|from: u32| (from, 1_u32)))
            .sum_by_key(graph.nodes())?;
        let weights = degrees
            .map(kernel!(|degree: u32| DAMPING / degree.max(1) as f32))
            .collect()?;
        let ranks = Vector::filled(graph.nodes(), 1.0);
        Ok(Self {
            graph,
            weights,
            shares: ranks.clone(),
            ranks,
        })
    }

    pub(crate) fn step(&mut self) -> skel::Result<()> {
        let Self {
            graph,
            weights,
            ranks,
            shares,
        } = self;
        ranks
            .zip(&*weights)
            .map(kernel!(|rank: f32, weight: f32| rank * weight))
            .collect_into(shares)?;
        let received = graph
            .sources
            .map(kernel!(|from: u32| shares[from as usize]));
        let add = kernel!(|a: f32, b: f32| a + b);
        received
            .reduce_segments(&graph.offsets, 1.0 - DAMPING, add)
            .collect_into(ranks)
    }
}

/// The same steps in `f64`, edge by edge.
fn in_plain_rust(nodes: usize, edges: &[graph::Edge]) -> Vec<f64> {
    let (mut degrees, damping) = (vec![0.0; nodes], f64::from(DAMPING));
    edges
        .iter()
        .for_each(|edge| degrees[edge.1 as usize] += 1.0);
    (0..STEPS).fold(vec![1.0; nodes], |ranks, _| {
        let mut next = vec![1.0 - damping; nodes];
        for &(to, from) in edges {
            next[to as usize] += damping * ranks[from as usize] / degrees[from as usize];
        }
        next
    })
}

fn rank(nodes: usize) -> support::Result<()> {
    let edges = graph::edges(nodes, true)?;
    let mut ranking = Ranking::new(Graph::new(nodes, &edges)?)?;
    (0..STEPS).try_for_each(|_| ranking.step())?;

    let by_rank = ranking
        .ranks
        .enumerate()
        .sorted_by_key(kernel!(|_node: usize, rank: f32| -rank));
    for (node, rank) in by_rank.slice(..3).collect_vec()? {
        support::say(format_args!("Node {node} has rank {rank:.2}."));
    }
    let pairs = ranking
        .ranks
        .as_slice()?
        .iter()
        .zip(in_plain_rust(nodes, edges.as_slice()?));
    let errors = pairs.map(|(&rank, exact)| (f64::from(rank) / exact - 1.0).abs());
    support::check_error(
        "The worst relative error",
        errors.max_by(f64::total_cmp).unwrap_or(0.0),
        1e-4,
    )
}

fn main() -> ExitCode {
    let example = Example {
        name: "pagerank",
        default_size: 1 << 18,
        sizes: 3..=1 << 26,
    };
    example.run(rank)
}
