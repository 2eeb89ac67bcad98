//! The terminal calls that reduce all items to one.

mod destination;
mod kept;

pub use destination::{Destination, ToHost};
use kept::Flagged;
pub(super) use kept::suits_flags;
use skel_kernel::number::{Number, beyond, greater, lesser, multiply};
use skel_kernel::{Element, Kernel, Summable};
use skel_runtime::plan::Executor;
use skel_runtime::stack::moving;
use skel_runtime::{Error, ErrorKind, Result};

use crate::Skeleton;
use crate::chain::{Setup, Source};
use crate::skeleton::Reduction;

/// A filter runs passes in `into_source`, and a fault in them spoils the output too.
fn checked<S: Skeleton>(
    chain: S,
    to: &impl Destination<S::Item>,
    backend: &dyn Executor,
) -> Result<S::Source> {
    (chain.into_source(Setup::once(backend))).inspect_err(|error| to.fail(error))
}

fn run<T: Element, D: Destination<T>, const COMMUTATIVE: bool>(
    source: impl Source<Item = T>,
    initial: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    let is_empty = source.extent().items() == 0;
    let reduction = Reduction::new(&source, initial, &operator);
    to.take(initial, is_empty, &|output| {
        backend.execute(&|runner| reduction.all::<COMMUTATIVE>(output, runner))
    })
}

/// Reduces what a filter keeps, with an operator that need have no identity.
fn of_kept<T: Element, D: Destination<T>, const COMMUTATIVE: bool>(
    chain: impl Skeleton<Item = T>,
    initial: Flagged<T>,
    operator: impl Kernel<(T, T), Output = T>,
    to: &D,
    backend: &dyn Executor,
) -> Result<Flagged<T>> {
    let source = kept::flagged(chain, initial.0).into_source(Setup::once(backend));
    let operator = kept::over_flags(operator);
    (source.and_then(|it| run::<_, _, COMMUTATIVE>(it, initial, operator, ToHost, backend)))
        .inspect_err(|error| to.fail(error))
}

pub fn reduce<
    T: Element,
    S: Skeleton<Item = T>,
    K: Kernel<(T, T), Output = T>,
    D: Destination<T>,
>(
    chain: S,
    initial: T,
    operator: K,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    moving::<(S, S::Source, T, K), _>(|| {
        if const { suits_flags::<S>() } {
            let found = of_kept::<_, _, false>(chain, (initial, true), operator, &to, backend)?;
            return to.put(found.0);
        }
        let source = checked(chain, &to, backend)?;
        run::<_, _, false>(source, initial, operator, to, backend)
    })
}

pub fn reduce_commutative<
    T: Element,
    S: Skeleton<Item = T>,
    K: Kernel<(T, T), Output = T>,
    D: Destination<T>,
>(
    chain: S,
    identity: T,
    operator: K,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    moving::<(S, S::Source, T, K), _>(|| {
        if const { S::IS_FILTERED } {
            let source = checked(kept::padded(chain, identity), &to, backend)?;
            return run::<_, _, true>(source, identity, operator, to, backend);
        }
        let source = checked(chain, &to, backend)?;
        run::<_, _, true>(source, identity, operator, to, backend)
    })
}

pub fn sum<P, T: Summable<P>, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    reduce_commutative(chain, T::skel_zero(), T::skel_addition(), to, backend)
}

pub fn product<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    reduce_commutative(chain, T::one(), multiply(), to, backend)
}

/// The least or the greatest item, or `None` with `to` untouched if there are no items.
fn extreme<T: Number, S: Skeleton<Item = T>, D: Destination<T>>(
    chain: S,
    identity: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<Option<D::Output>> {
    moving::<(S, S::Source), _>(|| {
        if const { suits_flags::<S>() } {
            let found = of_kept::<_, _, true>(chain, (identity, false), operator, &to, backend)?;
            return found.1.then(|| to.put(found.0)).transpose();
        }
        let source = checked(chain, &to, backend)?;
        if source.extent().items() == 0 {
            return Ok(None);
        }
        run::<_, _, true>(source, identity, operator, to, backend).map(Some)
    })
}

pub fn min<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<Option<D::Output>> {
    extreme(chain, beyond(f64::INFINITY), lesser(), to, backend)
}

pub fn max<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<Option<D::Output>> {
    extreme(chain, beyond(f64::NEG_INFINITY), greater(), to, backend)
}

/// The error for an empty input to `call`, whose output cannot hold a `None`.
pub fn no_items(call: &str) -> Error {
    let message = format!("`{call}` needs at least 1 item, but the input has 0");
    Error::new(ErrorKind::Shape, message)
}
