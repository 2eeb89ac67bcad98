//! What a pass does for each item, from the analysis of its operation.

mod digest;
#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::cell::Cell;
use std::sync::{LazyLock, Mutex, PoisonError};

pub(crate) use digest::of as digest;
use fnv::FnvHashMap;
use skel_runtime::analysis::{Access, Analysis, Cost, Load, Probe};
use skel_runtime::op::{Op, OpKind, Operand};
use skel_runtime::plan::Pass;
use smallvec::{SmallVec, smallvec};

use crate::work::Work;

/// How many kinds of pass a thread finds without a lock.
const RECENT: usize = 16;

pub(crate) struct Features {
    key: TypeId,
    /// Whether the pass's chain has more items than any container, as bare indices and pairs do.
    pub(crate) has_own_items: bool,
    /// The numbers on which the lengths of the kernels' loops depend.
    pub(crate) probes: Vec<Probe>,
    cost: Cost,
    /// The operations of one call, if there are no probes.
    operations: f64,
}

impl Features {
    pub(crate) fn of(op: &Op<'_>) -> &'static Self {
        static ALL: LazyLock<Mutex<FnvHashMap<TypeId, &Features>>> = LazyLock::new(Mutex::default);
        thread_local! {
            static LATEST: [Cell<Option<&'static Features>>; RECENT] =
                const { [const { Cell::new(None) }; RECENT] };
        }
        LATEST.with(|latest| {
            let mut known = latest.iter().map_while(Cell::get);
            known.find(|it| it.key == op.key).unwrap_or_else(|| {
                let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
                let entry = all.entry(op.key);
                let features = *entry.or_insert_with(|| Box::leak(Box::new(Self::new(op))));
                let mut newer = Some(features);
                latest.iter().for_each(|place| newer = place.replace(newer));
                features
            })
        })
    }

    fn new(op: &Op<'_>) -> Self {
        let graph = op.graph();
        let analysis = Analysis::of(&graph);
        let (cost, loads, mut probes) = (analysis.cost(), &analysis.loads, Vec::new());
        cost.list_probes(&mut probes);
        // These read containers that are no chain's, so a lack of loads says nothing.
        let has_chain = !matches!(op.kind, OpKind::Sort(_) | OpKind::Segmented(..));
        let is_uniform = |load: &Load| load.access == Access::Uniform;
        let mut features = Self {
            key: op.key,
            has_own_items: (has_chain && loads.is_empty()) || loads.iter().any(is_uniform),
            probes,
            cost,
            operations: 0.0,
        };
        features.operations = features.work(&[]).operations();
        features
    }

    /// Visits a pass's operands but its kernels, and gives `numbers` the values of the probes.
    ///
    /// # Safety
    /// These are the features of `pass`.
    pub(crate) unsafe fn probe(
        &self,
        pass: &Pass<'_>,
        numbers: &mut [f64],
        mut visit: impl FnMut(&Operand<'_>),
    ) {
        let mut input = 0;
        pass.op.visit(pass.all(), &mut |operand| {
            if let Operand::Kernel(_) = operand {
                return;
            }
            let probes = self.probes.iter().zip(&mut *numbers);
            for (probe, number) in probes.filter(|(probe, _)| probe.input == input) {
                // SAFETY: the probes come from this pass's graph.
                *number = unsafe { probe.read(&operand) };
            }
            input += 1;
            visit(&operand);
        });
    }

    /// The operations of one call of a pass's kernels.
    pub(crate) fn operations(pass: &Pass<'_>) -> f64 {
        let features = Self::of(&pass.op);
        if features.probes.is_empty() {
            return features.operations;
        }
        let mut numbers: SmallVec<[f64; 4]> = smallvec![f64::NAN; features.probes.len()];
        // SAFETY: they are the pass's own.
        unsafe { features.probe(pass, &mut numbers, |_| {}) };
        features.work(&numbers).operations()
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
