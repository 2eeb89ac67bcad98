//! A chain whose shapes are checked, and how it takes part in a plan.

use skel_kernel::Element;
use skel_runtime::plan::{Executor, Runner};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use super::{Describe, Evaluate};
use crate::layout::Layout;

/// The terminal call for which a skeleton becomes a [`Source`].
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// For a skeleton whose shape depends on the items, and which therefore runs at once.
    pub(crate) backend: &'a dyn Executor,
    /// Whether the chain will run several times, on changing items.
    pub(crate) repeats: bool,
}

impl<'a> Setup<'a> {
    pub(crate) fn once(backend: &'a dyn Executor) -> Self {
        Self {
            backend,
            repeats: false,
        }
    }

    /// For the skeleton `name`, whose length depends on the items.
    pub(crate) fn refuse_repeats(self, name: &str) -> Result<()> {
        if !self.repeats {
            return Ok(());
        }
        let message = format!(
            "a chain that runs repeatedly, as in `iterate`, cannot have {name}: \
             its length would change from step to step"
        );
        Err(Error::new(ErrorKind::Shape, message))
    }
}

/// Items that can be computed one by one, once the earlier passes have run.
///
/// This trait plans the passes, [`Describe`] says what one of them computes, and [`Evaluate`] is
/// its CPU code. No item of the three has a default, so an adaptor cannot forget to pass one on.
pub trait Source: Describe + Evaluate {
    fn extent(&self) -> Extent;

    /// Runs the passes that must come first. All other methods depend on the choices made here.
    fn earlier(&self, runner: Runner<'_>) -> Result<()>;

    /// The fewest consecutive items that repay the cost of `bind` and of a first item.
    fn grain(&self) -> usize;

    /// Where the items lie in the chain's one storage after the earlier passes, if it is stored or
    /// only selects from a chain that is.
    fn layout(&self) -> Option<Layout>;

    /// Runs all passes that leave the items in `output`, which has their type and number. That is
    /// [`store`](super::store), unless an earlier pass can write there itself.
    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()>
    where
        Self::Item: Element;
}
