//! Timing the parts of one call.

use skel_runtime::Result;
use skel_runtime::op::Operand;
use skel_runtime::plan::Plan;
use skel_runtime::storage::Storage;

use crate::candidate::Candidate;
use crate::survey::{rehearse, rehearse_for};

/// Gives the time in seconds, from any origin.
pub(crate) type Clock = fn() -> f64;

pub(crate) fn timed<R>(clock: Clock, work: impl FnOnce() -> R) -> (R, f64) {
    let start = clock();
    (work(), clock() - start)
}

/// The seconds that the parts of a call took.
pub(crate) struct Timing {
    /// Copying the stale inputs to the backend.
    pub(crate) transfer: f64,
    pub(crate) run: f64,
}

impl Candidate {
    /// Compiles or loads the plan's programs.
    pub(crate) fn prepare(&self, plan: Plan<'_>) -> Result<()> {
        self.device.map_or(Ok(()), |device| {
            rehearse_for(Some(device), plan, |pass| device.load_program(pass))
        })
    }

    /// Waits for all queued work, and says whether it succeeded.
    pub(crate) fn drain(&self) -> bool {
        self.device.is_none_or(|device| device.drain())
    }

    /// Copies the items if they are stale here and current elsewhere.
    fn bring(&self, storage: &Storage, items: std::ops::Range<usize>) -> Result<()> {
        if !storage.has(&items) {
            return Ok(());
        }
        match self.device {
            Some(device) => {
                storage.reserve_on_device(device, storage.all())?;
                storage.read_on_device(device, items).map(drop)
            }
            None => storage.read_on_host(items),
        }
    }

    /// Calls `run`, which does the work of `plan` on this candidate, and waits for it. There is no
    /// timing if anything fails. It first waits for `all` candidates, which may hold inputs.
    pub(crate) fn measure(
        &self,
        all: &[Self],
        clock: Clock,
        plan: Plan<'_>,
        run: &dyn Fn() -> Result<()>,
    ) -> Result<Option<Timing>> {
        let mut is_sound = all.iter().all(Self::drain);
        let ((), transfer) = timed(clock, || {
            _ = rehearse(plan, |pass| {
                pass.op.visit(
                    pass.all(),
                    &mut |operand| match (&operand, operand.needed()) {
                        (Operand::Table(slice), _) if slice.is_borrowed() => {}
                        (_, Some((storage, items))) => {
                            is_sound &= self.bring(storage, items).is_ok()
                        }
                        _ => {}
                    },
                );
                Ok(())
            });
            is_sound &= self.drain();
        });
        let (outcome, run) = timed(clock, || run().map(|()| self.drain()));
        Ok((outcome? && is_sound).then_some(Timing { transfer, run }))
    }
}
