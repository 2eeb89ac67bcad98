//! Running passes in one queue of a [`Device`].

mod bind;
mod queue;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel_codegen::Passing;
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::faults::{FaultLog, TABLE_BYTES};
use skel_runtime::driver::{Buffer, Journal, Receipt};
use skel_runtime::op::{Op, OpKind, Operand};
use skel_runtime::plan::{Executor, Pass, Readiness};
use skel_runtime::storage::Memory;
use skel_runtime::{ErrorKind, Result};

use crate::Device;
use crate::budget::Budget;
use crate::compile::is_cached;
use crate::pool::Pool;
use crate::programs::{Compiled, Entry, Programs, generate};
use crate::schedule::{self, Schedule, Target, Task};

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
            _ if outcome.is_err() => {}
            Operand::Table(slice) if slice.is_borrowed() => {
                outcome = slice.read_on_host(slice.all())
            }
            _ => outcome = self.bind(&operand, Passing::Items, &slack).map(drop),
        });
        outcome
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
