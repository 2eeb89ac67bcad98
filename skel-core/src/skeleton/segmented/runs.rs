//! Reductions of neighbours that have equal keys.

use std::fmt;

use skel_kernel::{Element, Kernel, Sortable, kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use super::{Folding, collected, stored, vector_of};
use crate::chain::{Load, Producer, Setup, Source, Stored, load, storage_of};
use crate::sealed::Sealed;
use crate::skeleton::{Skeleton, generate};

/// The skeleton that [`Irregular::reduce_runs`](crate::skeleton::Irregular::reduce_runs) builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct ReduceRuns<S, K> {
    pub(in crate::skeleton) input: S,
    pub(in crate::skeleton) operator: K,
}

impl<S: fmt::Debug, K> fmt::Debug for ReduceRuns<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReduceRuns")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for ReduceRuns<S, K> {}

impl<Key: Sortable, T: Element, S, K> Skeleton for ReduceRuns<S, K>
where
    S: Skeleton<Item = (Key, T), Shape = usize>,
    K: Kernel<(T, T), Output = T>,
{
    type Item = (Key, T);
    type Shape = usize;
    type Source = Load<(Key, T), Storage, Grouped<S::Source, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let pairs = stored(self.input, "`reduce_runs`", setup)?;
        let (offsets, operator) = (
            offsets_of(vector_of(&pairs), pairs.extent().items(), setup)?,
            self.operator,
        );
        let output = storage::vacant::<(Key, T)>(Extent::column(offsets.all().len() - 1));
        Ok(Load::new(
            output,
            Grouped {
                pairs,
                offsets,
                operator,
            },
        ))
    }
}

fn offsets_of<Key: Element, T: Element>(
    pairs: impl Skeleton<Item = (Key, T), Shape = usize> + Copy,
    len: usize,
    setup: Setup<'_>,
) -> Result<Storage> {
    let one = len.min(1);
    let neighbours = pairs.slice(..len - one).zip(pairs.slice(one..)).enumerate();
    let end_or_zero = kernel!(|item: usize, both: ((Key, T), (Key, T))| {
        if both.0.0.skel_is(both.1.0) {
            0
        } else {
            item + 1
        }
    });
    let inner = neighbours
        .map(end_or_zero)
        .filter(kernel!(|end: usize| end > 0));
    let at = |count, offset: usize| generate(count, kernel!(move |_item: usize| offset));
    collected(at(1_usize, 0).chain(inner).chain(at(one, len)), setup)
}

pub struct Grouped<S, K> {
    pairs: Stored<S>,
    offsets: Storage,
    operator: K,
}

impl<Key: Element, T: Element, S: Source<Item = (Key, T)>, K: Kernel<(T, T), Output = T>> Producer
    for Grouped<S, K>
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (input, operator) = (&load(storage_of(&self.pairs)), &self.operator);
        let folding = Folding {
            input,
            initials: None::<&Load<(Key, T), &Storage, ()>>,
            operator: &kernel!(move |a: (Key, T), b: (Key, T)| (a.0, operator(a.1, b.1))),
        };
        folding.run::<false>(&load::<usize>(&self.offsets), output, runner)
    }
}
