//! Running a pass in several launches, on a device whose system limits the time of one.

use std::ops::Range;
use std::time::Instant;

use skel_runtime::driver::Ticket;
use skel_runtime::ir::Type;
use skel_runtime::op::Operand;
use skel_runtime::plan::{Action, Pass};
use skel_runtime::{Error, ErrorKind, Result};

use crate::Device;
use crate::executor::DeviceExecutor;
use crate::pace::Work;
use crate::programs::Compiled;
use crate::schedule::{Launch, Target};

/// So many threads keep a multiprocessor busy.
const BUSY_THREADS: usize = 512;

/// Adds the integers among a value's fields. One beyond 32 bits is not a loop's bound, and counts
/// as 0.
fn add_integers(ty: &Type, bytes: &[u8], integers: &mut Vec<u64>) {
    match ty {
        Type::Scalar(scalar) if scalar.is_integer() => {
            let bytes = &bytes[..ty.size()];
            let value = match bytes.len() {
                2 => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
                4 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
                8 => bytemuck::pod_read_unaligned::<u64>(bytes),
                _ => 0,
            };
            integers.push(u32::try_from(value).unwrap_or(0).into());
        }
        Type::Record { fields, .. } => (fields.iter())
            .for_each(|field| add_integers(field.ty, &bytes[field.offset..], integers)),
        _ => {}
    }
}

/// The lengths of a pass's tables, and its integer arguments.
fn bounds(pass: &Pass<'_>, items: &Range<usize>) -> Vec<u64> {
    let mut bounds = Vec::new();
    pass.op.visit(items.clone(), &mut |operand| match operand {
        Operand::Table(table) => bounds.push(table.all().len() as u64),
        // SAFETY: an operand points to a value of its type while it is visited.
        Operand::Value(ty, value) => add_integers(ty, &unsafe { ty.bytes(value) }, &mut bounds),
        _ => {}
    });
    bounds
}

impl<D: Device> DeviceExecutor<D> {
    /// Calls `queue` with ranges of items and of steps that make up a launch: once, unless that
    /// might trip a watchdog. Otherwise it waits for each part, and stops at a fault.
    pub(crate) fn within_time_limit(
        &self,
        pass: &Pass<'_>,
        compiled: &Compiled<D>,
        launch: &Launch,
        queue: impl Fn(Range<usize>, Range<usize>) -> Result<Option<Ticket>>,
    ) -> Result<Option<Ticket>> {
        let steps = launch.steps.unwrap_or(1);
        let Some(work) = self.long_work(pass, compiled, launch, steps) else {
            return queue(launch.items.clone(), 0..steps);
        };
        // Earlier work is no part of the first launch's time.
        self.device.wait()?;
        let mut has_written = false;
        let outcome = compiled.pace.cut(work, |items, steps| {
            let start = Instant::now();
            let ticket = queue(items, steps)?;
            has_written = matches!(pass.action, Action::Each(_));
            self.device.wait()?;
            let seconds = start.elapsed().as_secs_f64();
            ticket.map_or(Ok(()), |ticket| ticket.outcome())?;
            Ok(seconds)
        });
        match outcome {
            Err(mut error) if has_written => {
                // `OutOfMemory` would have the pass run again, but it may have written items.
                if error.kind() == ErrorKind::OutOfMemory {
                    error = Error::new(ErrorKind::Device, error.to_string());
                }
                pass.spoil(&error);
                Err(error)
            }
            outcome => outcome.map(|()| None),
        }
    }

    /// `None` if one launch may do it all.
    fn long_work(
        &self,
        pass: &Pass<'_>,
        compiled: &Compiled<D>,
        launch: &Launch,
        steps: usize,
    ) -> Option<Work> {
        let (device, items) = (self.device.info(), &launch.items);
        if !device.has_watchdog || !launch.runs_items {
            return None;
        }
        let wave = (launch.mapping).items_for(Target::of(device).multiprocessors * BUSY_THREADS);
        let work = (items.len().saturating_mul(steps) > wave).then(|| Work {
            items: items.clone(),
            wave,
            steps,
            calls_per_item: pass.calls_per_item,
            bounds: match compiled.pace.code.has_loops {
                true => bounds(pass, items),
                false => Vec::new(),
            },
        });
        work.filter(|work| !compiled.pace.is_short(work))
    }
}
