//! A filter in one pass, on a device that accepts it. The number of kept items is known only
//! afterwards, so they go to a storage that could hold all.

use std::cell::Cell;
use std::marker::PhantomData;

use skel_kernel::kernel::Value;
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand, Operands};
use skel_runtime::plan::{Executor, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::last;
use crate::chain::{Load, Source, TypedOperands, store};

/// A result keeps that memory if it fills one part in so many. A smaller one is copied.
const LEAST_SHARE: usize = 4;

pub struct Moved<T> {
    items: Storage,
    len: usize,
    item: PhantomData<T>,
}

pub(super) fn filter<S: Source<Item: Element>, K: Kernel<S::Item, Output = bool>>(
    source: &S,
    predicate: &K,
    backend: &dyn Executor,
) -> Result<Option<Moved<S::Item>>> {
    let (Some(device), len @ 1..) = (backend.device(), source.extent().items()) else {
        return Ok(None);
    };
    let items = storage::vacant::<S::Item>(Extent::column(len));
    let kept = storage::vacant::<usize>(Extent::column(1));
    let describe = |all, operands: &mut Operands<'_>| {
        operands.input(source, Footprint::point(all));
        operands.named_kernel("keeps", predicate, &[S::Item::KIND]);
        operands.named("output", Operand::Writes(&items, items.all()));
        operands.named("kept", Operand::Writes(&kept, kept.all()));
    };
    let kind = OpKind::Filter(op::Filter::Whole);
    let (op, has_run) = (
        Op::new::<(Moved<S>, K)>(kind, items.extent(), &describe),
        Cell::new(false),
    );
    // The earlier passes should not run twice.
    source.earlier(Runner::idle())?;
    if device.accepts(&op) {
        backend.execute(&|runner| {
            source.earlier(runner)?;
            runner.offer(op, 1).map(|outcome| has_run.set(outcome))
        })?;
    }
    let len = has_run.get().then(|| last(&kept)).transpose()?;
    let item = PhantomData;
    Ok(len.map(|len| Moved { items, len, item }))
}

impl<T: Element> Moved<T> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        if self.len >= self.items.all().len() / LEAST_SHARE && !output.is_borrowed() {
            output.share_start(&self.items);
            return Ok(());
        }
        let kept = output.vacant_like();
        kept.share_start(&self.items);
        store(&Load::<T, _, _>::new(&kept, ()), &output, runner)
    }
}
