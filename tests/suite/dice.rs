//! Seeded random cases.

use skel::Edge;
use skel::random::Rng;

use crate::edges::EDGES;
use crate::support::is_small;

pub struct Dice(Rng);

/// The dice of `count` cases, or of fewer on a slow simulator.
pub fn cases(seed: u64, count: u64) -> impl Iterator<Item = Dice> {
    let count = if is_small() { count.div_ceil(8) } else { count };
    (0..count).map(move |case| Dice(Rng::new(seed, case)))
}

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    /// A length of at most `limit`, which is often 0, 1 or 2.
    pub fn len(&mut self, limit: usize) -> usize {
        match self.below(12) {
            0 => 0,
            1 | 2 => 1,
            3 => 2,
            _ => 1 + self.below(limit),
        }
    }

    pub fn range(&mut self, len: usize) -> std::ops::Range<usize> {
        let start = self.below(len / 2 + 1);
        start..len - self.below((len - start) / 2 + 1)
    }

    pub fn edge(&mut self) -> Edge<f32> {
        match EDGES[self.below(EDGES.len())] {
            Edge::Constant(_) => Edge::Constant(self.below(100) as f32),
            other => other,
        }
    }
}
