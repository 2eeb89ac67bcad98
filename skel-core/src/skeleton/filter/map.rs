//! A filter that keeps what is inside each `Some`.

use std::fmt;

use skel_kernel::kernel::Made;
use skel_kernel::{Element, Kernel, kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use super::Kept;
use super::fused::Unwrapping;
use crate::chain::{Load, Producer, Setup, Source, store};
use crate::sealed::Sealed;
use crate::skeleton::{Map, Skeleton};

/// The skeleton that [`Skeleton::filter_map`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct FilterMap<S, K>(pub(in crate::skeleton) Map<S, K>);

impl<S: fmt::Debug, K> fmt::Debug for FilterMap<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FilterMap").field(&self.0).finish()
    }
}

impl<S, K> Sealed for FilterMap<S, K> {}

fn is_some<T: Element>() -> impl Kernel<Option<T>, Output = bool> {
    kernel!(|item: Option<T>| item.is_some())
}

impl<T: Element, S: Skeleton, K: Kernel<S::Item, Output = Option<T>>> Skeleton for FilterMap<S, K> {
    type Item = T;
    type Shape = usize;
    type Source = Load<T, Storage, Payloads<T, Map<S::Source, K>>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let kept = self.0.filter(is_some()).into_source(setup)?;
        Ok(Load::new(
            storage::vacant::<T>(kept.extent()),
            Payloads(kept),
        ))
    }

    const IS_FILTERED: bool = true;

    fn map_or<F: Kernel<T>>(self, default: F::Output, then: F) -> impl Skeleton<Item = F::Output> {
        self.0.map_or(default, Made(Unwrapping { then, default }))
    }
}

/// The items of a chain that are `Some`.
pub struct Payloads<T, S: Source>(Load<Option<T>, Storage, Kept<S>>);

impl<T: Element, S: Source<Item = Option<T>>> Producer for Payloads<T, S> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.0.earlier(runner)?;
        let payloads = Map::new(self.0.filled(), kernel!(|item: Option<T>| item.unwrap()));
        store(&payloads, &output, runner)
    }
}
