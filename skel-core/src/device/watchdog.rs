//! Running a pass in several launches, on a device whose system limits the time of one.

use std::ops::Range;
use std::time::Instant;

use super::executor::{Compiled, DeviceExecutor};
use super::pace::Work;
use super::{Device, Ticket};
use crate::ir::Type;
use crate::plan::{Action, FAN_IN, LEAF, Operand, Pass, Threads};
use crate::{Error, ErrorKind, Result};

/// So many threads keep a multiprocessor busy, and a group has about so many.
const BUSY_THREADS: usize = 512;
const GROUP_THREADS: usize = 256;

/// The fewest of `items` that have this many threads, and after which a launch may end.
fn wave(pass: &Pass<'_>, pack: usize, items: &Range<usize>, threads: usize) -> usize {
    match (pass.action, pass.device.map(|code| code.threads)) {
        (Action::Reduce(_), _) => threads.div_ceil(FAN_IN) * LEAF,
        (_, Some(Threads::PerItem(each))) => threads.div_ceil(each.max(1)) * pack,
        (_, Some(Threads::Groups(groups))) => {
            let (mut len, wanted) = (pass.extent.cols(), threads / GROUP_THREADS);
            while len < items.len() && groups(items.start..items.start + len) < wanted {
                len *= 2;
            }
            len
        }
        (_, None) => items.len(),
    }
}

/// Adds the integers among a value's fields. One beyond 32 bits is no number of rounds, and counts as 0.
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
    (pass.operands)(items.clone(), &mut |operand| match operand {
        Operand::Table(table) => bounds.push(table.all().len() as u64),
        // SAFETY: an operand points to a value of its type while it is visited.
        Operand::Value(ty, value) => add_integers(ty, &unsafe { ty.bytes(value) }, &mut bounds),
        _ => {}
    });
    bounds
}

impl<D: Device> DeviceExecutor<D> {
    /// Calls `launch` with ranges of items and of steps that make up `items` of a pass: once, unless
    /// that might rouse a watchdog. Otherwise it waits for each launch, and stops at a fault.
    pub(super) fn in_launches(
        &self,
        pass: &Pass<'_>,
        compiled: &Compiled<D>,
        items: Range<usize>,
        launch: impl Fn(Range<usize>, Range<usize>) -> Result<Option<Ticket>>,
    ) -> Result<Option<Ticket>> {
        let steps = pass.device.and_then(|code| code.steps).unwrap_or(1);
        let Some(work) = self.long_work(pass, compiled, &items, steps) else {
            return launch(items, 0..steps);
        };
        // Earlier work is no part of the first launch's time.
        self.device.wait()?;
        let mut has_written = false;
        let outcome = compiled.pace.cut(work, |items, steps| {
            let start = Instant::now();
            let ticket = launch(items, steps)?;
            has_written = matches!(pass.action, Action::Each(_));
            self.device.wait()?;
            let seconds = start.elapsed().as_secs_f64();
            ticket.map_or(Ok(()), |ticket| ticket.outcome())?;
            Ok(seconds)
        });
        match outcome {
            Err(mut error) if has_written => {
                // A pass that finds the device full is run again, which is too late now.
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
        items: &Range<usize>,
        steps: usize,
    ) -> Option<Work> {
        let device = Some(self.device.info()).filter(|device| device.has_watchdog)?;
        let threads = device.multiprocessors.max(1) * BUSY_THREADS;
        let wave = wave(pass, compiled.pack, items, threads);
        let work = (items.len().saturating_mul(steps) > wave).then(|| Work {
            items: items.clone(),
            wave,
            steps,
            calls_per_item: pass.calls_per_item,
            bounds: match compiled.pace.has_loops {
                true => bounds(pass, items),
                false => Vec::new(),
            },
        });
        work.filter(|work| !compiled.pace.is_short(work))
    }
}
