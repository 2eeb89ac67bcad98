//! Joining items to the bins that they name: sums and reductions by key, and scatters.
//!
//! The numbers of items and of bins choose one of two groupings. If the bins are few, chunks of
//! items fold into `tables`. Otherwise each bin's items are a segment: a host finds them in `buckets`,
//! and other backends have them `sorted`, unless there are 2³² bins or more.
//!
//! A filter before tables stores nothing: each item that it drops gives the identity to bin 0.

mod buckets;
mod sorted;
mod tables;

use skel_kernel::{Element, Kernel, Place, Summable, kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Executor;
use skel_runtime::stack::moving;
use skel_runtime::storage::{Extent, Storage};

use super::in_place::in_place;
use super::reduce::suits_flags;
use crate::chain::{Setup, Source, load};
use crate::output::Output;
use crate::skeleton::{Map, Zip, fill};
use crate::{Container, Skeleton};

/// The pairs, with each place checked and turned into a bin's number.
fn numbered<P: Place, T: Element>(
    pairs: impl Skeleton<Item = (P, T)>,
    shape: P::Shape,
    backend: &dyn Executor,
) -> Result<impl Source<Item = (usize, T)>> {
    let number = P::skel_number(shape);
    let pairs = pairs.map(kernel!(move |place: P, value: T| (number(place), value)));
    pairs.into_source(Setup::once(backend))
}

/// The same for a table, with `default` in the place of each pair that a filter drops.
fn padded<P: Place, T: Element, U: Element>(
    pairs: impl Skeleton<Item = (P, T)>,
    shape: P::Shape,
    (default, then): (U, impl Kernel<T, Output = U>),
    backend: &dyn Executor,
) -> Result<impl Source<Item = (u32, U)>> {
    let number = P::skel_number(shape);
    let kept = kernel!(move |place: P, value: T| (number(place) as u32, then(value)));
    pairs
        .map_or((0, default), kept)
        .into_source(Setup::once(backend))
}

pub fn sum_by_key<Parts, P: Place, T: Summable<Parts>, S: Skeleton<Item = (P, T)>>(
    pairs: S,
    shape: P::Shape,
    backend: &dyn Executor,
) -> Result<Container<T, P::Shape>> {
    moving::<S::Source, _>(|| {
        let bins = storage::vacant::<T>(Extent::of(shape)?);
        let (zero, add) = (T::skel_zero(), T::skel_addition());
        if const { suits_flags::<S>() } && tables::fit::<T>(bins.all().len()) {
            let pairs = padded(pairs, shape, (zero, kernel!(|value: T| value)), backend)?;
            let chunk = tables::chunk_len(pairs.extent().items(), bins.all().len());
            tables::fold(&pairs, chunk, (zero, &add), &bins, backend)?;
            return Ok(Container::new(bins));
        }
        let pairs = numbered(pairs, shape, backend)?;
        match tables::chunk::<T>(pairs.extent().items(), bins.all().len()) {
            Some(chunk) => tables::fold(&narrowed(pairs), chunk, (zero, &add), &bins, backend)?,
            None => {
                backend.execute(&|runner| fill(&bins, zero, runner))?;
                join_as_segments(pairs, &add, &bins, backend)?;
            }
        }
        Ok(Container::new(bins))
    })
}

pub fn reduce_by_key<
    P: Place,
    T: Element,
    S: Skeleton<Item = (P, T)>,
    K: Kernel<(T, T), Output = T>,
>(
    pairs: S,
    shape: P::Shape,
    initial: T,
    operator: K,
    backend: &dyn Executor,
) -> Result<Container<T, P::Shape>> {
    moving::<(S::Source, K), _>(|| {
        let bins = storage::vacant::<T>(Extent::of(shape)?);
        backend.execute(&|runner| fill(&bins, initial, runner))?;
        join(pairs, shape, &operator, &bins, backend)?;
        Ok(Container::new(bins))
    })
}

pub fn scatter_with<
    P: Place,
    T: Element,
    S: Skeleton<Item = (P, T)>,
    K: Kernel<(T, T), Output = T>,
>(
    output: &mut impl Output<Item = T, Shape = P::Shape>,
    pairs: S,
    operator: K,
    backend: &dyn Executor,
) -> Result<()> {
    moving::<(S::Source, K), _>(|| {
        let shape = output.placed()?.parts().1.extent().shape();
        in_place(output, backend, |bins| {
            join(pairs, shape, &operator, bins, backend)
        })
    })
}

pub fn scatter<P: Place, T: Element>(
    output: &mut impl Output<Item = T, Shape = P::Shape>,
    pairs: impl Skeleton<Item = (P, T)>,
    backend: &dyn Executor,
) -> Result<()> {
    scatter_with(output, pairs, later(), backend)
}

/// The length of the chunks in [`join_to_bins`], unless the bins are too many. A few never are.
pub(crate) fn chunk_for_bins<T>(items: usize, bins: usize) -> Option<usize> {
    tables::chunk::<T>(items.max(256), bins)
}

/// Joins each pair to its bin in a storage of any shape, by an operator that has an identity.
pub(crate) fn join_to_bins<T: Element>(
    pairs: impl Skeleton<Item = (usize, T)>,
    (identity, operator): (T, &impl Kernel<(T, T), Output = T>),
    bins: &Storage,
    backend: &dyn Executor,
) -> Result<()> {
    let pairs = numbered(pairs, bins.all().len(), backend)?;
    let chunk = chunk_for_bins::<T>(pairs.extent().items(), bins.all().len());
    let chunk = chunk.expect("the caller has seen that the bins are few enough");
    let totals = storage::vacant::<T>(bins.extent());
    tables::fold(
        &narrowed(pairs),
        chunk,
        (identity, operator),
        &totals,
        backend,
    )?;
    let joined = Map::new(Zip::new((load::<T>(bins), load::<T>(&totals))), operator);
    backend.execute(&|runner| joined.store(bins, runner))
}

fn later<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|_earlier: T, later: T| later)
}

/// Joins each pair to its bin.
fn join<P: Place, T: Element, S: Skeleton<Item = (P, T)>>(
    pairs: S,
    shape: P::Shape,
    operator: &impl Kernel<(T, T), Output = T>,
    bins: &Storage,
    backend: &dyn Executor,
) -> Result<()> {
    if const { suits_flags::<S>() } && tables::fit::<(T, bool)>(bins.all().len()) {
        let some = kernel!(|value: T| Some(value));
        let present = padded(pairs, shape, (None, some), backend)?;
        let chunk = tables::chunk_len(present.extent().items(), bins.all().len());
        return join_in_tables(present, chunk, operator, bins, backend);
    }
    let pairs = numbered(pairs, shape, backend)?;
    let Some(chunk) = tables::chunk::<(T, bool)>(pairs.extent().items(), bins.all().len()) else {
        return join_as_segments(pairs, operator, bins, backend);
    };
    let present = Map::new(
        pairs,
        kernel!(|bin: usize, value: T| (bin as u32, Some(value))),
    );
    join_in_tables(present, chunk, operator, bins, backend)
}

/// The operator need have no identity, so the tables hold `Option`s.
fn join_in_tables<T: Element>(
    present: impl Source<Item = (u32, Option<T>)>,
    chunk: usize,
    operator: &impl Kernel<(T, T), Output = T>,
    bins: &Storage,
    backend: &dyn Executor,
) -> Result<()> {
    let either = kernel!(move |a: Option<T>, b: Option<T>| match (a, b) {
        (Some(a), Some(b)) => Some(operator(a, b)),
        _ => a.or(b),
    });
    let totals = storage::vacant::<Option<T>>(bins.extent());
    tables::fold(&present, chunk, (None, &either), &totals, backend)?;
    let joined = kernel!(move |bin: T, total: Option<T>| match total {
        Some(total) => operator(bin, total),
        None => bin,
    });
    let joined = Map::new(
        Zip::new((load::<T>(bins), load::<Option<T>>(&totals))),
        joined,
    );
    backend.execute(&|runner| joined.store(bins, runner))
}

/// For bins whose number has 32 bits.
fn narrowed<T: Element, S: Source<Item = (usize, T)>>(
    pairs: S,
) -> Map<S, impl Kernel<(usize, T), Output = (u32, T)>> {
    Map::new(pairs, kernel!(|bin: usize, value: T| (bin as u32, value)))
}

fn join_as_segments<T: Element>(
    pairs: impl Source<Item = (usize, T)>,
    operator: &impl Kernel<(T, T), Output = T>,
    bins: &Storage,
    backend: &dyn Executor,
) -> Result<()> {
    if pairs.extent().items() == 0 {
        return Ok(());
    }
    let (pairs, is_narrow) = (narrowed(pairs), u32::try_from(bins.all().len()).is_ok());
    backend.execute(
        &|runner| match is_narrow && runner.own_threads().is_none() {
            true => sorted::join(&pairs, operator, bins, runner),
            false => buckets::join(pairs.input(), operator, bins, runner),
        },
    )?;
    // With no bins the fault has no item to spoil, so no later read would report it.
    if bins.all().is_empty() {
        backend.wait()
    } else {
        Ok(())
    }
}
