//! Terminal calls: each turns a typed chain into a plan, and hands that to a backend.

mod number;
mod reduce;
mod reduction;

pub use number::Number;
pub(crate) use number::add;
pub(crate) use reduce::halve;
pub use reduction::*;

use crate::container::Storage;
use crate::plan::Executor;
use crate::skeleton::{Source, Staging};
use crate::{Container, Element, Kernel, Result, Shape, Skeleton};

pub fn collect<S: Skeleton>(
    chain: S,
    backend: &dyn Executor,
) -> Result<Container<S::Item, S::Shape>> {
    let source = chain.stage(Staging::once(backend))?;
    let output = Storage::vacant::<S::Item>(source.extent());
    backend.execute(&|runner| source.store(&output, runner))?;
    Ok(Container::new(output))
}

pub fn collect_into<S: Skeleton>(
    chain: S,
    output: &mut Container<S::Item, S::Shape>,
    backend: &dyn Executor,
) -> Result<()> {
    store(chain, output, backend)
}

pub fn update<T: Element, S: Shape>(
    container: &mut Container<T, S>,
    kernel: impl Kernel<T, Output = T>,
    backend: &dyn Executor,
) -> Result<()> {
    store(container.map(kernel), container, backend)
}

pub fn update_with<T: Element, O: Skeleton>(
    container: &mut Container<T, O::Shape>,
    other: O,
    kernel: impl Kernel<(T, O::Item), Output = T>,
    backend: &dyn Executor,
) -> Result<()> {
    store(container.zip(other).map(kernel), container, backend)
}

/// The callers hold `output` exclusively. Their chains read it at most item by
/// item, each before it is written.
fn store<S: Skeleton>(
    chain: S,
    output: &Container<S::Item, S::Shape>,
    backend: &dyn Executor,
) -> Result<()> {
    let (source, output) = (chain.stage(Staging::once(backend))?, output.storage());
    source
        .extent()
        .expect::<S::Shape>(output.extent(), "the input and the output")?;
    // A fault in an earlier pass spoils the output too, as it must on a device.
    backend
        .execute(&|runner| source.store(output, runner))
        .inspect_err(|error| output.fail(error))
}
