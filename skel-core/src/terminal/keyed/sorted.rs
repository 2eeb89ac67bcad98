//! Many bins, on any backend: the pairs are sorted by bin, and each bin's values are a segment.

use skel_kernel::number::add;
use skel_kernel::{Element, Kernel, kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Producer, Source, load};
use crate::skeleton::sort::{ByKey, sort};
use crate::skeleton::{Folding, Map, Scan};
use crate::terminal::histogram;

pub(super) fn join<T: Element>(
    pairs: &impl Source<Item = (u32, T)>,
    operator: &impl Kernel<(T, T), Output = T>,
    bins: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let sorted = storage::vacant::<(u32, T)>(Extent::column(pairs.extent().items()));
    pairs.store(&sorted, runner)?;
    let offsets = sort_by_bin::<T>(&sorted, bins.all().len(), runner)?;
    let folding = Folding {
        input: &values(&sorted),
        initials: Some(&load::<T>(bins)),
        operator,
    };
    folding.run::<false>(&load::<u64>(&offsets), bins, runner)
}

fn values<T: Element>(pairs: &Storage) -> impl Source<Item = T> {
    Map::new(
        load::<(u32, T)>(pairs),
        kernel!(|_bin: u32, value: T| value),
    )
}

/// Gives the offsets of the bins.
fn sort_by_bin<T: Element>(pairs: &Storage, bins: usize, runner: Runner<'_>) -> Result<Storage> {
    let bin_of = kernel!(|bin: u32, _value: T| bin);
    let bits = bins.next_power_of_two().ilog2() as usize;
    sort::<(u32, T)>([pairs; 2], &ByKey::within(bin_of, bits), runner)?;
    let [counts, offsets] = [(); 2].map(|()| storage::vacant::<u64>(Extent::column(bins + 1)));
    histogram::count(
        &Map::new(
            load::<(u32, T)>(pairs),
            kernel!(|bin: u32, _value: T| bin as usize),
        ),
        &counts,
        runner,
    )?;
    Scan::new(load::<u64>(&counts), 0, add(), true).fill(&offsets, runner)?;
    Ok(offsets)
}
