//! Lane code on rayon's threads.

use std::ops::Range;

use skel_kernel::lanes;
use skel_runtime::Result;
use skel_runtime::op::{OpKind, Reduction};
use skel_runtime::plan::{Executor, Pass, Sizes};

use crate::chunks::Chunks;

/// So few operations end before another thread could wake, and would not even repay a timer.
const FEW_OPERATIONS: usize = 1 << 17;

fn is_certainly_small(pass: &Pass<'_>, items: usize, sizes: Sizes) -> bool {
    matches!(
        pass.op.kind,
        OpKind::Map | OpKind::Reduce(Reduction::All { .. })
    ) && items.saturating_mul(sizes.operations()) <= FEW_OPERATIONS
}

/// Lane code, on the calling thread and the threads of the current rayon pool.
pub struct Rayon;

impl Executor for Rayon {
    fn description(&self) -> String {
        let threads = rayon::current_num_threads();
        match lanes::wanted() {
            true => format!("{} lanes on {threads} threads", lanes::instructions()),
            false => format!("scalar code on {threads} threads"),
        }
    }

    fn host_threads(&self) -> Option<usize> {
        Some(rayon::current_num_threads())
    }

    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        crate::pass::on_host(pass, items.clone(), true, |mode, sizes| {
            if items.len() <= pass.grain || is_certainly_small(pass, items.len(), sizes) {
                return crate::pass::run_here(pass, items, mode);
            }
            Chunks::run(pass, items, mode, sizes.stack(mode))
        })
    }
}
