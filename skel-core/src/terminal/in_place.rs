//! The terminal calls that rearrange an output's items where they lie.

use std::cmp::Ordering;

use skel_kernel::{Element, Kernel, Sortable};
use skel_runtime::Result;
use skel_runtime::plan::Executor;
use skel_runtime::stack::moving;
use skel_runtime::storage::Storage;

use super::{collect, collect_into};
use crate::chain::Sink;
use crate::output::Output;
use crate::skeleton::sort::{self, ByComparison, ByKey, Itself, Order};

/// Has `change` work on a storage that holds just the output's items. That is a copy if the output is
/// part of a container.
pub(super) fn in_place<O: Output>(
    output: &mut O,
    backend: &dyn Executor,
    change: impl FnOnce(&Storage) -> Result<()>,
) -> Result<()> {
    let placed = output.placed()?;
    let (storage, layout) = placed.parts();
    if layout.is_contiguous() && layout.extent().items() == storage.all().len() {
        change(storage).inspect_err(|error| storage.fail(error))?;
        return Sink::<O::Item>::finish(&placed);
    }
    let copy = collect(output.items(), backend)?;
    change(copy.storage()).inspect_err(|error| storage.fail(error))?;
    collect_into(&copy, output, backend)
}

fn sort_in<O: Output<Shape = usize>>(
    output: &mut O,
    order: impl Order<O::Item>,
    backend: &dyn Executor,
) -> Result<()> {
    in_place(output, backend, |items| {
        backend.execute(&|runner| sort::sort([items; 2], &order, runner))
    })
}

pub fn sort(
    output: &mut impl Output<Item: Sortable, Shape = usize>,
    backend: &dyn Executor,
) -> Result<()> {
    sort_in(output, Itself, backend)
}

pub fn sort_by_key<T: Element, K: Kernel<T, Output: Sortable>>(
    output: &mut impl Output<Item = T, Shape = usize>,
    key: K,
    backend: &dyn Executor,
) -> Result<()> {
    moving::<K, _>(|| sort_in(output, ByKey::new(key), backend))
}

pub fn sort_by<T: Element, K: Kernel<(T, T), Output = Ordering>>(
    output: &mut impl Output<Item = T, Shape = usize>,
    compare: K,
    backend: &dyn Executor,
) -> Result<()> {
    moving::<K, _>(|| sort_in(output, ByComparison(compare), backend))
}
