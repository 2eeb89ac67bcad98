//! The launches of a nest's stages.

use skel_kernel::kernel::Slot;
use skel_kernel::{Element, Kernel, Shape, kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Executor;
use skel_runtime::storage::Extent;

use super::array::Base;
use super::rounds::Rounds;
use super::store::store;
use super::streams::Streams;
use super::target::Targets;
use super::{Axis, Form, Opened, Operator, Places};
use crate::Skeleton;
use crate::chain::{Producer, Setup, Sink, Source};
use crate::skeleton::{Map, multiplication};
use crate::terminal::{self, Matrices, ToHost};

/// The slot for the arguments of a kernel that maps these items.
pub fn arguments_of<S: Skeleton>(_: &S) -> Slot<S::Item> {
    Slot::NEW
}

/// The same, for a kernel that updates rows.
pub fn lines_of<M: Matrices>(_: &M) -> Slot<M::Lines> {
    Slot::NEW
}

/// The same, for an operator that has this identity.
pub fn operands_of<T>(_: &T) -> Slot<(T, T)> {
    Slot::NEW
}

/// The same, for the step of a product.
pub fn steps_of<T, S, A: Skeleton, B: Skeleton>(
    _: &Start<'_, T, S>,
    _: &(A, B),
) -> Slot<(T, A::Item, B::Item)> {
    Slot::NEW
}

/// What the totals of a product start from. The value of `Items` only gives the type.
pub enum Start<'a, T, S> {
    Value(T),
    Items(T, Places<'a, T, S>),
}

/// The backend of one nest.
#[derive(Clone, Copy)]
pub struct Launch<'a>(pub &'a dyn Executor);

impl Launch<'_> {
    pub fn store<S: Shape, L: Streams<S>, K: Kernel<L::Item>>(
        self,
        stage: Map<Rounds<S, L>, K>,
        targets: impl Targets<K::Output>,
    ) -> Result<()> {
        (self.0.execute(&|runner| store(&stage, &targets, runner)))
            .inspect_err(|error| targets.sink(true).fail(error))
    }

    pub fn update_rows<M: Matrices>(
        self,
        matrices: M,
        kernel: impl Kernel<M::Lines, Output = ()>,
    ) -> Result<()> {
        matrices.update_lines::<false>(kernel, self.0)
    }

    pub fn reduce<T: Element>(
        self,
        chain: impl Skeleton<Item = T>,
        operator: Operator<T, impl Kernel<(T, T), Output = T>>,
    ) -> Result<T> {
        terminal::reduce_commutative(chain, operator.identity, operator.kernel, ToHost, self.0)
    }

    /// Joins `total` to one item, wherever that is.
    pub fn join_item<T: Element, S: Shape>(
        self,
        (array, index): (&Opened<'_, T, S>, Form<'_>),
        total: T,
        operator: Operator<T, impl Kernel<(T, T), Output = T>>,
    ) -> Result<()> {
        let (place, join) = (array.places::<usize>(index, &[Axis::UNIT]), operator.kernel);
        let joined = kernel!(move |item: T| join(item, total));
        terminal::update(&mut place.view_mut(), joined, self.0)
    }

    /// The array [suits as bins](super::Array::suits_as_bins) for so many pairs.
    pub fn join_bins<T: Element, S: Shape>(
        self,
        bins: &Opened<'_, T, S>,
        pairs: impl Skeleton<Item = (usize, T)>,
        operator: Operator<T, impl Kernel<(T, T), Output = T>>,
    ) -> Result<()> {
        let operator = (operator.identity, &operator.kernel);
        terminal::join_to_bins(pairs, operator, bins.storage(), self.0)
    }

    /// The totals of a product of two matrices, in the shape of its one or two loops.
    pub fn multiply<T: Element, S: Shape, A: Skeleton, B: Skeleton>(
        self,
        start: Start<'_, T, S>,
        (left, right): (A, B),
        step: impl Kernel<(T, A::Item, B::Item), Output = T>,
    ) -> Result<Opened<'static, T, S>> {
        let setup = Setup::once(self.0);
        let (left, right) = (left.into_source(setup)?, right.into_source(setup)?);
        let extent = Extent::of((left.extent().rows(), right.extent().cols()))?;
        let totals = storage::vacant::<T>(extent);
        let (initial, items) = match start {
            Start::Value(value) => (value, None),
            Start::Items(example, places) => (example, Some(places.source())),
        };
        let product = multiplication((left, right), initial, items.is_some(), step);
        self.0.execute(&|runner| {
            if let Some(items) = &items {
                items.store(&totals, runner)?;
            }
            product.fill(&totals, runner)
        })?;
        Ok(Opened::new(Base::Own(totals)))
    }

    /// Waits for kernels that may fault, so that the panic comes from their loop.
    pub fn wait(self) -> Result<()> {
        self.0.wait()
    }
}
