//! What a pass does for each item, from the analysis of its operation.

mod digest;
#[cfg(test)]
mod tests;

use skel_runtime::analysis::{Access, Analysis, Cost, Probe};
use skel_runtime::op::Op;

use crate::work::Work;

pub(crate) struct Features {
    /// Equal for equal kernels, in any process.
    pub(crate) digest: u64,
    /// Whether the pass's chain has more items than any container, as bare indices and pairs do.
    pub(crate) has_own_items: bool,
    /// The numbers on which the lengths of the kernels' loops depend.
    pub(crate) probes: Vec<Probe>,
    cost: Cost,
}

impl Features {
    pub(crate) fn of(op: &Op<'_>) -> Self {
        let graph = op.graph();
        let analysis = Analysis::of(&graph);
        let (cost, loads, mut probes) = (analysis.cost(), &analysis.loads, Vec::new());
        cost.list_probes(&mut probes);
        Self {
            digest: digest::of(&graph),
            has_own_items: loads.is_empty() || loads.iter().any(|it| it.access == Access::Uniform),
            probes,
            cost,
        }
    }

    /// The work of one call of the kernels, with these values of the probes.
    pub(crate) fn work(&self, numbers: &[f64]) -> Work {
        let counts = self.cost.counts(&|wanted| {
            let mut probes = self.probes.iter().zip(numbers);
            (probes.find(|(probe, _)| *probe == wanted)).map_or(f64::NAN, |(_, &number)| number)
        });
        Work {
            single: counts.single,
            double: counts.double,
            branches: counts.branches,
            reads: counts.reads,
            writes: counts.writes,
            ..Work::default()
        }
    }
}
