//! The terminal calls that store a chain's items, in new containers or over old ones.

use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Executor;
use skel_runtime::stack::moving;
use skel_runtime::{Error, Result};

use crate::chain::{Setup, Sink, Source};
use crate::output::{Output, Outputs, Unzip};
use crate::{Container, Skeleton};

pub fn collect<S: Skeleton>(
    chain: S,
    backend: &dyn Executor,
) -> Result<Container<S::Item, S::Shape>> {
    moving::<S::Source, _>(|| chain.into_storage(backend).map(Container::new))
}

pub fn collect_into<S: Skeleton>(
    chain: S,
    output: &mut impl Output<Item = S::Item, Shape = S::Shape>,
    backend: &dyn Executor,
) -> Result<()> {
    overwrite(chain, output.sink()?, backend)
}

pub fn unzip<S: Skeleton<Item: Unzip<S::Shape>>>(
    chain: S,
    backend: &dyn Executor,
) -> Result<<S::Item as Unzip<S::Shape>>::Containers> {
    moving::<S::Source, _>(|| {
        let source = chain.into_source(Setup::once(backend))?;
        let outputs = S::Item::vacant(source.extent());
        backend.execute(&|runner| S::Item::sink(&outputs).fill(&source, runner))?;
        Ok(outputs)
    })
}

pub fn unzip_into<S: Skeleton>(
    chain: S,
    outputs: impl Outputs<S::Item, S::Shape>,
    backend: &dyn Executor,
) -> Result<()> {
    overwrite(chain, outputs.sink()?, backend)
}

pub fn update<T: Element>(
    output: &mut impl Output<Item = T>,
    kernel: impl Kernel<T, Output = T>,
    backend: &dyn Executor,
) -> Result<()> {
    overwrite(output.items().map(kernel), output.sink()?, backend)
}

pub fn update_with<T: Element, O: Skeleton>(
    output: &mut impl Output<Item = T, Shape = O::Shape>,
    other: O,
    kernel: impl Kernel<(T, O::Item), Output = T>,
    backend: &dyn Executor,
) -> Result<()> {
    let chain = output.items().zip(other).map(kernel);
    overwrite(chain, output.sink()?, backend)
}

/// The callers hold `output` exclusively. Their chains read it at most item by
/// item, each before it is written.
fn overwrite<S: Skeleton>(
    chain: S,
    output: impl Sink<S::Item>,
    backend: &dyn Executor,
) -> Result<()> {
    moving::<S::Source, _>(|| {
        // A fault in an earlier pass spoils the output too, as it must on a device.
        // A filter runs passes in `into_source`.
        let spoil = |error: &Error| output.fail(error);
        let source = chain.into_source(Setup::once(backend)).inspect_err(spoil)?;
        output.check::<S::Shape>(source.extent())?;
        backend
            .execute(&|runner| output.fill(&source, runner))
            .inspect_err(spoil)?;
        output.finish()
    })
}
