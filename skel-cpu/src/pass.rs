//! What surrounds a pass on the host: its operands before, and its outputs after.

use std::ops::Range;

use skel_kernel::lanes;
use skel_runtime::plan::{Action, Mode, Pass, Sizes};
use skel_runtime::stack::with_stack;
use skel_runtime::{Error, ErrorKind, Result, fault};

/// Makes the operands ready and chooses a mode, which is lane code only if it `has_lanes`. Then it
/// calls `compute` with the mode and the sizes, on a stack that is large enough.
pub(crate) fn on_host(
    pass: &Pass<'_>,
    items: Range<usize>,
    has_lanes: bool,
    compute: impl FnOnce(Mode, Sizes) -> Result<()>,
) -> Result<()> {
    let sizes = pass.make_ready_on_host(items.clone())?;
    let mode = best_mode(has_lanes && sizes.suit_lanes());
    let unwinding = Unwinding(pass);
    let outcome = with_stack(sizes.stack(mode), || compute(mode, sizes));
    std::mem::forget(unwinding);
    outcome?;

    pass.outputs(items, |storage, written| storage.wrote_on_host(written));
    Ok(())
}

/// The best mode that this CPU and this build have. It is lane code only if `in_lanes`.
pub fn best_mode(in_lanes: bool) -> Mode {
    match (lanes::supported(), in_lanes && lanes::wanted()) {
        (true, true) => Mode::Lanes,
        (true, false) => Mode::Scalar,
        (false, _) => Mode::Baseline,
    }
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
