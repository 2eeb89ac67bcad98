//! A sliding window. `passes` has the method and its passes: `totals`, `repeats` and `windows`.
//! Their lane code is in `bands` for neighbouring columns, and in `bundles` for all else.

mod bands;
mod bundles;
mod padded;
mod passes;
mod repeats;
mod tiles;
mod totals;
mod windows;

use std::fmt;

use skel_kernel::{Edge, Element, Kernel, storage};
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use self::padded::Padded;
use super::Skeleton;
use super::lines::{Along, Lines};
use crate::chain::{Load, Producer, Setup, Source, Stored};
use crate::sealed::Sealed;

/// How many items a window has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Width {
    /// So many on each side of a centre.
    Radius(usize),
    /// So many in all. An even number has no centre, so the edge must be `Valid`.
    Items(usize),
}

impl Width {
    /// From the first item of a window to its last.
    fn span(self) -> Result<usize> {
        let refusal = |message| Error::new(ErrorKind::Shape, message);
        match self {
            Self::Radius(radius) => radius.checked_mul(2).ok_or_else(|| {
                refusal(format!(
                    "a window of radius {radius} has too many items to count"
                ))
            }),
            Self::Items(0) => Err(refusal("a window needs a width of at least 1".into())),
            Self::Items(items) => Ok(items - 1),
        }
    }
}

/// The skeleton that [`Skeleton::slide`], [`Skeleton::slide_rows`],
/// [`Skeleton::slide_cols`] and [`Skeleton::reduce_windows`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Slide<S: Skeleton, K> {
    input: S,
    along: Along,
    width: Width,
    edge: Edge<S::Item>,
    operator: K,
}

impl<S: Skeleton, K> Slide<S, K> {
    /// A vector is one column.
    pub(crate) fn new(
        input: S,
        along: Along,
        width: Width,
        edge: Edge<S::Item>,
        operator: K,
    ) -> Self {
        Self {
            input,
            along,
            width,
            edge,
            operator,
        }
    }
}

impl<S: Skeleton + fmt::Debug, K> fmt::Debug for Slide<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slide")
            .field("input", &self.input)
            .field("along", &self.along)
            .field("width", &self.width)
            .finish_non_exhaustive()
    }
}

impl<S: Skeleton, K> Sealed for Slide<S, K> {}

impl<S, K> Skeleton for Slide<S, K>
where
    S: Skeleton,
    K: Kernel<(S::Item, S::Item), Output = S::Item>,
{
    type Item = S::Item;
    type Shape = S::Shape;
    type Source = Load<S::Item, Storage, Sliding<S::Source, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (along, span) = (self.along, self.width.span()?);
        let input = self.input.into_source(setup)?;
        let lines = Lines::new(input.extent(), along, |_, len| len);
        let outputs = match self.edge {
            Edge::Valid => lines.len.saturating_sub(span),
            _ => lines.len,
        };
        let extent = Extent::of(match along {
            Along::Rows => (lines.count, outputs),
            Along::Cols => (outputs, lines.count),
        })?;
        let sliding = Sliding {
            input: Stored::new(input),
            lines,
            span,
            edge: self.edge,
            operator: self.operator,
        };
        Ok(Load::new(storage::vacant::<S::Item>(extent), sliding))
    }
}

/// A slide whose shapes are checked.
pub struct Sliding<S: Source, K> {
    input: Stored<S>,
    /// The lines of the input.
    lines: Lines,
    span: usize,
    edge: Edge<S::Item>,
    operator: K,
}

impl<T, S, K> Producer for Sliding<S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        if self.span == 0 {
            return self.input.store(output, runner);
        }
        self.input.earlier(runner)?;
        if output.all().is_empty() {
            return Ok(());
        }
        let input = Padded::new(&self.input, self.lines, &self.edge);
        passes::slide(input, self.span, &self.operator, output, runner)
    }
}
