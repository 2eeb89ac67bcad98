//! Timing the parts of one call.

use skel_core::Result;
use skel_core::container::Storage;
use skel_core::plan::{Operand, Plan};

use crate::candidate::Candidate;
use crate::survey::rehearse;

/// Gives seconds from any start.
pub(crate) type Clock = fn() -> f64;

pub(crate) fn timed<R>(clock: Clock, work: impl FnOnce() -> R) -> (R, f64) {
    let start = clock();
    (work(), clock() - start)
}

/// Seconds.
pub(crate) struct Timing {
    /// For bringing the stale inputs.
    pub(crate) transfer: f64,
    pub(crate) run: f64,
}

impl Candidate {
    /// Compiles or loads the plan's programs.
    pub(crate) fn prepare(&self, plan: Plan<'_>) -> Result<()> {
        self.device
            .map_or(Ok(()), |device| rehearse(plan, |pass| device.prepare(pass)))
    }

    /// Whether all queued work has ended well.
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

    /// Calls `run`, which does the work of `plan` here, and waits for it. There is
    /// no timing if anything fails. `all` are waited for first, as they may hold inputs.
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
                (pass.operands)(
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
