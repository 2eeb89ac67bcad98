//! Random graphs, in compressed sparse rows.

use skel::prelude::*;
use skel::random::Rng;

/// An edge, from its second node to its first.
pub type Edge = (u32, u32);

/// Eight edges for each node. In a skewed graph, a sixteenth of the nodes receives half of them, and the
/// first far more than any other.
pub fn edges(nodes: usize, is_skewed: bool) -> skel::Result<Vector<Edge>> {
    let edge = kernel!(|number: usize| {
        let mut rng = Rng::new(7, number as u64);
        let (to, from) = (rng.uniform_f64(), rng.uniform_f64());
        let to = if is_skewed { to.powi(4) } else { to };
        ((to * nodes as f64) as u32, (from * nodes as f64) as u32)
    });
    generate(8 * nodes, edge).collect()
}

/// Each node's edges are a segment of `sources`.
pub struct Graph {
    pub offsets: Vector<u32>,
    pub sources: Vector<u32>,
}

impl Graph {
    pub fn new(
        nodes: usize,
        edges: impl Skeleton<Item = Edge, Shape = usize>,
    ) -> skel::Result<Self> {
        let (targets, sources) = edges.sorted().unzip()?;
        let counts = targets
            .map(kernel!(|to: u32| (to, 1_u32)))
            .sum_by_key(nodes + 1)?;
        let offsets = counts
            .scan_exclusive(0, kernel!(|a: u32, b: u32| a + b))
            .collect()?;
        Ok(Self { offsets, sources })
    }

    pub fn nodes(&self) -> usize {
        self.offsets.len() - 1
    }
}
