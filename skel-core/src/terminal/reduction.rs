//! The terminal calls that reduce all items to one, on the host or in a container.

use super::number::{Number, add, beyond, greater, lesser, multiply};
use super::reduce::Reduction;
use crate::container::Storage;
use crate::plan::Executor;
use crate::skeleton::{Source, Staging};
use crate::{Element, Error, ErrorKind, Kernel, Result, Skeleton, Vector};

/// Where the result of a reduction goes, and what the call then returns.
pub trait Destination<T> {
    type Output;

    /// `reduce` writes the one item of a storage, unless the input `is_empty`.
    fn take(
        self,
        initial: T,
        is_empty: bool,
        reduce: &dyn Fn(&Storage) -> Result<()>,
    ) -> Result<Self::Output>;

    /// Ends a call that has failed.
    fn fail(&self, _error: &Error) {}
}

/// The result is returned.
pub struct ToHost;

impl<T: Element> Destination<T> for ToHost {
    type Output = T;

    fn take(self, mut result: T, _: bool, reduce: &dyn Fn(&Storage) -> Result<()>) -> Result<T> {
        // SAFETY: the storage is dropped before `result` is used again.
        let output = unsafe { Storage::borrow(&raw mut result, 1) };
        reduce(&output)?;
        output.read_on_host(output.all())?;
        drop(output);
        Ok(result)
    }
}

impl<T: Element> Destination<T> for &mut Vector<T> {
    type Output = ();

    fn take(
        self,
        initial: T,
        is_empty: bool,
        reduce: &dyn Fn(&Storage) -> Result<()>,
    ) -> Result<()> {
        if self.len() != 1 {
            let len = self.len();
            let message =
                format!("shape mismatch: a reduction gives 1 item, but the output has {len}");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let output = self.storage();
        reduce(output).inspect_err(|error| output.fail(error))?;
        if is_empty {
            output.reserve_on_host()?;
            // SAFETY: the host has room for the one item, and the vector is borrowed exclusively.
            unsafe { output.host::<T>().write(initial) };
            output.wrote_on_host(output.all());
        }
        Ok(())
    }

    fn fail(&self, error: &Error) {
        self.storage().fail(error);
    }
}

/// A filter runs passes while it is staged, and a fault in them spoils the output too.
fn stage<S: Skeleton>(
    chain: S,
    to: &impl Destination<S::Item>,
    backend: &dyn Executor,
) -> Result<S::Source> {
    (chain.stage(Staging::once(backend))).inspect_err(|error| to.fail(error))
}

fn run<T: Element, D: Destination<T>, const COMMUTATIVE: bool>(
    source: impl Source<Item = T>,
    initial: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    let is_empty = source.extent().items() == 0;
    let reduction = Reduction::<_, _, COMMUTATIVE> {
        source,
        initial,
        operator,
    };
    to.take(initial, is_empty, &|output| reduction.run(output, backend))
}

pub fn reduce<T: Element, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    initial: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    let source = stage(chain, &to, backend)?;
    run::<_, _, false>(source, initial, operator, to, backend)
}

pub fn reduce_commutative<T: Element, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    identity: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    let source = stage(chain, &to, backend)?;
    run::<_, _, true>(source, identity, operator, to, backend)
}

pub fn sum<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    reduce_commutative(chain, T::zero(), add(), to, backend)
}

pub fn product<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<D::Output> {
    reduce_commutative(chain, T::one(), multiply(), to, backend)
}

/// The least or the greatest item, or `None` with `to` untouched if there are no items.
fn extreme<T: Number, D: Destination<T>>(
    chain: impl Skeleton<Item = T>,
    identity: T,
    operator: impl Kernel<(T, T), Output = T>,
    to: D,
    backend: &dyn Executor,
) -> Result<Option<D::Output>> {
    let source = stage(chain, &to, backend)?;
    if source.extent().items() == 0 {
        return Ok(None);
    }
    run::<_, _, true>(source, identity, operator, to, backend).map(Some)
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

/// The error of `call`, whose output cannot hold a `None`.
pub fn no_items(call: &str) -> Error {
    let message = format!("`{call}` needs at least 1 item, but the input has 0");
    Error::new(ErrorKind::Shape, message)
}
