//! What surrounds a pass on the host: its operands before, and its outputs after.

use std::ops::Range;

use skel_core::plan::{Action, Mode, Pass};
use skel_core::{Error, ErrorKind, Result, fault};

/// Makes the operands ready, then calls `compute` with the size of the largest
/// items that the pass reads one by one or writes.
pub(crate) fn on_host(
    pass: &Pass<'_>,
    items: Range<usize>,
    compute: impl FnOnce(usize) -> Result<()>,
) -> Result<()> {
    let item_size = pass.make_ready_on_host(items.clone())?;
    let unwinding = Unwinding(pass);
    let outcome = compute(item_size);
    std::mem::forget(unwinding);
    outcome?;

    pass.outputs(items, |storage, written| storage.wrote_on_host(written));
    Ok(())
}

/// Runs all of `items` on this thread, inside [`on_host`].
pub(crate) fn run_here(pass: &Pass<'_>, items: Range<usize>, mode: Mode) -> Result<()> {
    fault::catch(|| match pass.action {
        Action::Each(code) => code(items, mode),
        Action::Reduce(reduce) => (reduce.subtree)(items, mode, reduce.output.host()),
    })
}

/// Marks the outputs as bad if a kernel panics, as on an overflow in a debug build.
struct Unwinding<'a>(&'a Pass<'a>);

impl Drop for Unwinding<'_> {
    fn drop(&mut self) {
        self.0.fail(&Error::new(
            ErrorKind::Fault,
            "a kernel panicked while it wrote this container",
        ));
    }
}
