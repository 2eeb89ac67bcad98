//! Binding operands and queueing launches, in one queue of a [`Device`].

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel_codegen::Passing;
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::faults::{FaultLog, TABLE_BYTES};
use skel_runtime::driver::{Buffer, Journal, Receipt, Ticket};
use skel_runtime::op::{Op, OpKind, Operand};
use skel_runtime::plan::{Action, Executor, Pass, Readiness};
use skel_runtime::storage::{DeviceCopy, Extent, Memory};
use skel_runtime::{ErrorKind, Result};

use crate::arguments::{Arguments, Bound, Header, own};
use crate::budget::Budget;
use crate::compile::is_cached;
use crate::pool::Pool;
use crate::programs::{Compiled, Entry, Programs, generate};
use crate::schedule::{self, Launch, Schedule, Target, Task};
use crate::slack::Slack;
use crate::{Argument, Device};

pub(crate) struct DeviceExecutor<D: Device> {
    pub(crate) device: Arc<D>,
    pub(crate) pool: Arc<Pool<D>>,
    pub(crate) faults: Arc<FaultLog>,
    /// Whether containers stay here between passes.
    keeps: bool,
    id: usize,
    name: &'static str,
    programs: Programs<D>,
    table: Arc<dyn Buffer>,
}

impl<D: Device> DeviceExecutor<D> {
    /// `name` is the backend's, for profiles.
    pub(crate) fn new(
        device: D,
        name: &'static str,
        budget: &Arc<Budget>,
        keeps: bool,
    ) -> Result<Self> {
        static DEVICES: AtomicUsize = AtomicUsize::new(0);
        let device = Arc::new(device);
        let pool = Pool::new(device.clone(), budget.clone());
        let table: Arc<dyn Buffer> = Arc::new(pool.allocate(TABLE_BYTES)?);
        // SAFETY: the table was just allocated with that size.
        let faults = unsafe { FaultLog::new(table.clone())? };
        Ok(Self {
            pool,
            keeps,
            device,
            id: DEVICES.fetch_add(1, Ordering::Relaxed),
            name,
            programs: Programs::new(),
            faults,
            table,
        })
    }

    fn with_task<R>(
        &self,
        op: &Op<'_>,
        items: Range<usize>,
        work: impl FnOnce(Task<'_>) -> R,
    ) -> R {
        work(Task {
            op,
            analysis: &Analysis::of(&op.graph()),
            items,
            target: Target::of(self.device.info()),
            may_specialise: true,
        })
    }

    pub(crate) fn accepts(&self, op: &Op<'_>) -> bool {
        !op.all().is_empty() && self.with_task(op, op.all(), |task| schedule::accepts(&task))
    }

    fn schedule(&self, op: &Op<'_>, items: Range<usize>) -> (Schedule, Entry<D>) {
        self.with_task(op, items, |mut task| {
            loop {
                let schedule = schedule::schedule(&task);
                match self.programs.entry(op, &schedule) {
                    Some(entry) => return (schedule, entry),
                    None => task.may_specialise = false,
                }
            }
        })
    }

    fn with_program<R>(
        &self,
        pass: &Pass<'_>,
        items: Range<usize>,
        work: impl FnOnce(&Schedule, &Compiled<D>) -> Result<R>,
    ) -> Result<R> {
        let (schedule, entry) = self.schedule(&pass.op, items);
        let compile = || Compiled::new(pass, &schedule, (&*self.device, &self.pool), self);
        work(&schedule, entry.get_or_try_init(compile)?)
    }

    pub(crate) fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness> {
        let ((schedule, entry), device) = (self.schedule(&pass.op, pass.all()), self.device.info());
        if entry.get().is_some() {
            return Ok(Readiness::Loaded);
        }
        match is_cached(device, &generate(pass, &schedule, device)?.source) {
            true => Ok(Readiness::Cached),
            false => Ok(Readiness::Uncompiled),
        }
    }

    pub(crate) fn load_program(&self, pass: &Pass<'_>) -> Result<()> {
        self.with_program(pass, pass.all(), |_, _| Ok(()))
    }

    /// Does everything that precedes the launch of `items`, except uploading captured slices.
    pub(crate) fn prepare_launch(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let (mut outcome, slack) = (self.load_program(pass), self.slack(&pass.op, &items));
        pass.op.visit(items, &mut |operand| match operand {
            Operand::Value(..) | Operand::Kernel(_) => {}
            Operand::Table(slice) if slice.is_borrowed() => {}
            _ if outcome.is_err() => {}
            _ => outcome = self.bind(&operand, Passing::Items, &slack).map(drop),
        });
        outcome
    }

    /// How much more than their footprints the buffers of these items hold.
    pub(crate) fn slack(&self, op: &Op<'_>, items: &Range<usize>) -> Slack {
        match self.keeps {
            true => Slack::of(op, items),
            false => Slack::None,
        }
    }

    fn bind_operands(
        &self,
        op: &Op<'_>,
        passing: &[Passing],
        items: &Range<usize>,
    ) -> Result<Vec<(Bound, Passing)>> {
        let (mut bound, mut passing) = (Ok(Vec::new()), passing.iter());
        let slack = self.slack(op, items);
        op.visit(items.clone(), &mut |operand| {
            if !matches!(operand, Operand::Kernel(_))
                && let (Ok(list), Some(&passing)) = (&mut bound, passing.next())
                && passing != Passing::Nothing
            {
                match self.bind(&operand, passing, &slack) {
                    Ok(operand) => list.push((operand, passing)),
                    Err(error) => bound = Err(error),
                }
            }
        });
        bound
    }

    fn bind(&self, operand: &Operand<'_>, passing: Passing, slack: &Slack) -> Result<Bound> {
        if let Operand::Value(ty, value) = *operand {
            // SAFETY: an operand points to a value of its type while it is visited.
            return Ok(Bound::Value(unsafe { ty.bytes(value) }));
        }
        let (storage, used) = operand.used().expect("it is no value");
        if let Passing::SpilledTable(_) = passing {
            return Bound::table(storage);
        }
        let wanted = slack.around(storage, used.clone());
        if wanted != used && storage.bytes_to_reserve(self, used.clone()) > 0 {
            storage.reserve_on_device(self, wanted)?;
        }
        let copy = match operand.needed_parts() {
            Some((_, parts)) => storage.read_parts_on_device(self, used, parts)?,
            None => storage.reserve_on_device(self, used)?,
        };
        Ok(Bound::Items(copy, storage.extent()))
    }

    /// The buffers that a schedule's launches name: its scratch, and last a reduction's result.
    fn own_buffers(&self, pass: &Pass<'_>, schedule: &Schedule) -> Result<Vec<Option<DeviceCopy>>> {
        let scratch = |&bytes: &usize| {
            let buffer = (bytes > 0).then(|| self.allocate(bytes)).transpose()?;
            let (held, ticket) = (0..0, None);
            Ok(buffer.map(|buffer| DeviceCopy {
                buffer,
                held,
                ticket,
            }))
        };
        let mut buffers = schedule
            .scratch
            .iter()
            .map(scratch)
            .collect::<Result<Vec<_>>>()?;
        if let Action::Reduce(reduce) = pass.action {
            buffers.push(Some(reduce.output.reserve_on_device(self, 0..1)?));
        }
        Ok(buffers)
    }

    /// Queues all launches of a schedule, and gives the ticket of the last. The operands of `pass`
    /// include the schedule's numbers.
    fn queue_all(
        &self,
        pass: &Pass<'_>,
        schedule: &Schedule,
        compiled: &Compiled<D>,
        operands: &[(Bound, Passing)],
    ) -> Result<Option<Ticket>> {
        let (mut buffers, mut ticket) = (self.own_buffers(pass, schedule)?, None);
        let index = |buffer| match buffer {
            schedule::Buffer::Scratch(index) => index,
            schedule::Buffer::Result => schedule.scratch.len(),
        };
        for launch in &schedule.launches {
            let own = |&(buffer, first): &(_, usize)| {
                let copy = buffers[index(buffer)].clone().expect("it has bytes");
                let held = first..first;
                Bound::Items(DeviceCopy { held, ..copy }, Extent::column(0))
            };
            ticket = self.within_time_limit(pass, compiled, launch, |items, steps| {
                let steps = launch.steps.map(|_| [steps.start, steps.end]);
                let steps = steps.into_iter().flatten();
                let steps = steps.map(|step| Bound::Value(step.to_ne_bytes().into()));
                let own = Vec::from_iter(launch.buffers.iter().map(own).chain(steps));
                self.queue(compiled, launch, items, &own, operands)
            })?;
            if let Some(&(written, _)) = launch.buffers.first()
                && let Some(written) = &mut buffers[index(written)]
            {
                written.ticket = ticket.clone();
            }
        }
        Ok(ticket)
    }

    /// Queues some items of a launch. They get a ticket if they can fault or inherit a fault.
    fn queue(
        &self,
        compiled: &Compiled<D>,
        launch: &Launch,
        items: Range<usize>,
        own: &[Bound],
        operands: &[(Bound, Passing)],
    ) -> Result<Option<Ticket>> {
        let (mut ledger, mut bound) = (self.faults.begin(1)?, compiled.arguments());
        (own.iter()).try_for_each(|own| bound.add(own, Passing::Items))?;
        (operands.iter()).try_for_each(|(operand, passing)| bound.add(operand, *passing))?;
        bound.finish(self, compiled.constants.as_ref())?;
        let can_fault = !compiled.sites.is_empty() || bound.can_inherit;
        let ticket = can_fault.then(|| self.faults.issue(&mut ledger, &compiled.sites));
        self.launch(
            compiled,
            launch,
            &compiled.header(launch, &items, ticket.as_ref(), &bound)?,
            &bound,
        )?;
        Ok(ticket)
    }

    pub(crate) fn list<'a>(
        &'a self,
        header: &'a Header,
        rest: &'a Arguments<'_>,
    ) -> Vec<Argument<'a, D::Buffer>> {
        let values = header.values.iter().map(|bytes| Argument::Value(bytes));
        ([own::<D>(&*self.table)]
            .into_iter()
            .chain(values)
            .chain(rest.iter::<D>()))
        .collect()
    }

    pub(crate) fn launch(
        &self,
        compiled: &Compiled<D>,
        launch: &Launch,
        header: &Header,
        rest: &Arguments<'_>,
    ) -> Result<()> {
        let arguments = self.list(header, rest);
        // SAFETY: the arguments follow the operands, as the generated parameters do. The
        // buffers hold the footprints, and generated code checks every other index.
        let queue = || unsafe {
            (self.device).launch(&compiled.program, launch.entry, header.grid, &arguments)
        };
        compiled.in_blocks(|| self.pool.retrying(queue))
    }
}

impl<D: Device> Memory for DeviceExecutor<D> {
    fn id(&self) -> usize {
        self.id
    }

    fn name(&self) -> &'static str {
        self.name
    }

    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>> {
        Ok(Arc::new(self.pool.allocate(bytes)?))
    }
}

impl<D: Device> Executor for DeviceExecutor<D> {
    /// An error here comes before any write, unless it comes between launches. Then it spoils the
    /// outputs.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        self.with_program(pass, items.clone(), |schedule, compiled| {
            let receipt = self.table.journal().map(Journal::open);
            let ticket = schedule.extend(&pass.op, |op| {
                let operands = self.bind_operands(op, &compiled.passing, &items)?;
                receipt.iter().try_for_each(Receipt::check)?;
                match op.kind {
                    OpKind::Steps {
                        launches: launches @ 2..,
                        ..
                    } => {
                        let outcome = self.replay((op, schedule), compiled, &operands, launches);
                        outcome.inspect_err(|error| {
                            if error.kind() == ErrorKind::Device {
                                pass.spoil(error)
                            }
                        })
                    }
                    _ => self.queue_all(&Pass { op: *op, ..*pass }, schedule, compiled, &operands),
                }
            })?;
            let receipt = receipt.map(Receipt::close);
            pass.outputs(items.clone(), |storage, written| {
                storage.wrote_on_device(self, written, ticket.clone(), receipt.clone());
            });
            Ok(())
        })
    }

    fn description(&self) -> String {
        self.device.info().to_string()
    }

    fn wait(&self) -> Result<()> {
        self.device.wait()?;
        self.faults.take_unreported()
    }
}
