//! What surrounds a pass on the host: its operands before, and its outputs after.

use std::ops::Range;

use skel_core::plan::{Action, Footprint, Operand, Pass};
use skel_core::{Error, ErrorKind, Result};

/// Makes the operands current, then calls `compute` with the address of the
/// output and the size of the largest items that the pass reads one by one or writes.
pub(crate) fn on_host(
    pass: &Pass<'_>,
    items: Range<usize>,
    compute: impl FnOnce(*mut u8, usize) -> Result<()>,
) -> Result<()> {
    let (mut ready, mut item_size) = (Ok(()), pass.output.item_size());
    (pass.operands)(&mut |operand| {
        if let (Operand::Items(storage, footprint), Ok(())) = (operand, &ready) {
            ready = storage.read_on_host(pass.reads(storage, footprint, &items));
            if !matches!(footprint, Footprint::Whole) {
                item_size = item_size.max(storage.item_size());
            }
        }
    });
    ready?;
    pass.output.read_on_host(pass.keeps(&items))?;
    pass.output.reserve_on_host()?;

    let unwinding = Unwinding(pass);
    let outcome = compute(pass.output.host(), item_size);
    std::mem::forget(unwinding);
    outcome?;

    pass.output.wrote_on_host(pass.writes(&items));
    if let Action::Unfold { states } = pass.action {
        states.wrote_on_host(items);
    }
    Ok(())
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
