//! Compiling, binding and launching passes in one queue of a [`Device`].

use std::any::TypeId;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use once_cell::sync::OnceCell;

use super::arguments::{Arguments, Bound, upload};
use super::budget::Budget;
use super::compile::{build, is_cached};
use super::pace::Pace;
use super::pool::Pool;
use super::reduce::Reduction;
use super::slack::Slack;
use super::{Argument, Buffer, Device, Grid, Readiness, Ticket};
use crate::Result;
use crate::container::Memory;
use crate::driver::faults::{FaultLog, Sites, TABLE_BYTES};
use crate::driver::{Journal, Receipt, with_groups_within};
use crate::emit::{self, Passing};
use crate::ir::Assumption;
use crate::plan::{Action, DeviceCode, Executor, Operand, Pass, Threads};
use crate::profile::{Clock, Span};

/// Runs passes in one queue of a device, and compiles each program once.
pub(super) struct DeviceExecutor<D: Device> {
    pub(super) device: Arc<D>,
    pub(super) pool: Arc<Pool<D>>,
    /// Whether containers stay here between passes.
    keeps: bool,
    id: usize,
    name: &'static str,
    programs: Mutex<HashMap<TypeId, Arc<OnceCell<Compiled<D>>>>>,
    pub(super) faults: Arc<FaultLog>,
    table: Arc<D::Buffer>,
}

pub(super) struct Compiled<D: Device> {
    program: D::Program,
    passing: Vec<Passing>,
    spilled: usize,
    constants: Option<Arc<dyn Buffer>>,
    largest_group: NonZeroUsize,
    sites: Sites,
    assumptions: Vec<Assumption>,
    /// How many items a thread takes at once.
    pub(super) pack: usize,
    pub(super) pace: Pace,
}

/// One launch of a pass's program.
pub(super) struct Launch<'a, D: Device> {
    pub(super) compiled: &'a Compiled<D>,
    pub(super) entry: usize,
    pub(super) grid: Grid,
    pub(super) items: Range<usize>,
    /// The output and the input of a reduction's stage, or the range of an Unfold's steps.
    pub(super) own: &'a [Bound],
    pub(super) operands: &'a [Bound],
}

impl<D: Device> DeviceExecutor<D> {
    /// `name` is the backend's, for profiles.
    pub(super) fn new(
        device: D,
        name: &'static str,
        budget: &Arc<Budget>,
        keeps: bool,
    ) -> Result<Self> {
        static DEVICES: AtomicUsize = AtomicUsize::new(0);
        let device = Arc::new(device);
        let table = Arc::new(device.allocate(TABLE_BYTES)?);
        // SAFETY: the table was just allocated with that size.
        let faults = unsafe { FaultLog::new(table.clone())? };
        budget.take(TABLE_BYTES);
        Ok(Self {
            pool: Pool::new(device.clone(), budget.clone()),
            keeps,
            device,
            id: DEVICES.fetch_add(1, Ordering::Relaxed),
            name,
            programs: Mutex::default(),
            faults,
            table,
        })
    }

    /// A pass's device code, and the place for its program. A program that holds a stale value gives way.
    fn program<'a>(&self, pass: &Pass<'a>) -> (DeviceCode<'a>, Arc<OnceCell<Compiled<D>>>) {
        let code = pass.device.expect("a plan for a device has device code");
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cell = programs().entry(code.key).or_default().clone();
        // An assumption runs the user's code, so the lock is not held.
        if (cell.get()).is_some_and(|compiled| !compiled.assumptions.iter().all(Assumption::holds))
        {
            cell = Arc::default();
            programs().insert(code.key, cell.clone());
        }
        (code, cell)
    }

    fn compile(&self, pass: &Pass<'_>, code: DeviceCode<'_>) -> Result<Compiled<D>> {
        let span = Span::begin(Clock::Host);
        let emit::Program {
            source,
            passing,
            sites,
            assumptions,
            pack,
            lines,
            has_loops,
            spilled,
            constants,
            largest_group,
        } = emit::program(pass, (code.describe)(), self.device.info())?;
        let entries: &[_] = match pass.action {
            Action::Each(_) => &["run"],
            Action::Reduce(_) => &["begin", "join"],
        };
        let (program, kind) = self
            .pool
            .with_room(|| build(&*self.device, &source, entries))?;
        if let Some(span) = span {
            span.record(kind, Some(self.name), &|| source.len());
        }
        Ok(Compiled {
            program,
            passing,
            spilled,
            constants: upload(self, &constants)?,
            largest_group,
            sites: sites.into(),
            assumptions,
            pack,
            pace: Pace::new(lines, has_loops),
        })
    }

    pub(super) fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness> {
        let (code, cell) = self.program(pass);
        if cell.get().is_some() {
            return Ok(Readiness::Loaded);
        }
        let source = emit::program(pass, (code.describe)(), self.device.info())?.source;
        Ok(match is_cached(self.device.info(), &source) {
            true => Readiness::Cached,
            false => Readiness::Uncompiled,
        })
    }

    pub(super) fn prepare(&self, pass: &Pass<'_>) -> Result<()> {
        let (code, cell) = self.program(pass);
        cell.get_or_try_init(|| self.compile(pass, code)).map(drop)
    }

    fn bind_operands(
        &self,
        pass: &Pass<'_>,
        passing: &[Passing],
        items: &Range<usize>,
    ) -> Result<Vec<Bound>> {
        let (mut bound, mut passing) = (Ok(Vec::new()), passing.iter());
        let slack = self.slack(pass, items);
        (pass.operands)(items.clone(), &mut |operand| {
            if !matches!(operand, Operand::Kernel(_))
                && let (Ok(list), Some(&passing)) = (&mut bound, passing.next())
                && passing != Passing::Nothing
            {
                match self.bind(&operand, passing, &slack) {
                    Ok(operand) => list.push(operand),
                    Err(error) => bound = Err(error),
                }
            }
        });
        bound
    }

    /// How much more than their footprints the buffers of these items hold.
    pub(super) fn slack(&self, pass: &Pass<'_>, items: &Range<usize>) -> Slack {
        match self.keeps {
            true => Slack::of(pass, items),
            false => Slack::None,
        }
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

    /// Does all for `items` that comes before their launch, but for uploading captured slices.
    pub(super) fn stage(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let (mut staged, slack) = (self.prepare(pass), self.slack(pass, &items));
        (pass.operands)(items.clone(), &mut |operand| match operand {
            Operand::Value(..) | Operand::Kernel(_) => {}
            Operand::Table(slice) if slice.is_borrowed() => {}
            _ if staged.is_err() => {}
            _ => staged = self.bind(&operand, Passing::Items, &slack).map(drop),
        });
        staged
    }

    /// Queues a launch. It gets a ticket if it can fault or inherit a fault.
    pub(super) fn launch(&self, launch: Launch<'_, D>) -> Result<Option<Ticket>> {
        let mut ledger = self.faults.begin()?;
        let (compiled, mut bound) = (launch.compiled, Arguments::new(launch.compiled.spilled));
        (launch.own.iter()).try_for_each(|own| bound.add(own, Passing::Items))?;
        let passing = compiled
            .passing
            .iter()
            .filter(|&&it| it != Passing::Nothing);
        for (operand, &passing) in launch.operands.iter().zip(passing) {
            bound.add(operand, passing)?;
        }
        bound.finish(self, compiled.constants.as_ref())?;
        let can_fault = !compiled.sites.is_empty() || bound.can_inherit;
        let ticket = can_fault.then(|| self.faults.issue(&mut ledger, &launch.compiled.sites));
        let slot = ticket.as_ref().map_or(Ok(0), Ticket::slot)?;
        let (start, count) = (launch.items.start, launch.items.len());

        let mut arguments = vec![Argument::Buffer(&*self.table)];
        arguments.extend(
            [
                bytemuck::bytes_of(&slot),
                bytemuck::bytes_of(&start),
                bytemuck::bytes_of(&count),
            ]
            .map(Argument::Value),
        );
        arguments.extend(bound.iter::<D>());
        // SAFETY: the arguments follow the operands, as the emitted parameters do. The
        // buffers hold the footprints, and emitted code checks every other index.
        let queue = || unsafe {
            (self.device).launch(&compiled.program, launch.entry, launch.grid, &arguments)
        };
        with_groups_within(compiled.largest_group, || self.pool.with_room(queue))?;
        Ok(ticket)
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
    /// An error here comes before any write, unless it is between launches and spoils the outputs.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let (code, cell) = self.program(pass);
        let compiled = cell.get_or_try_init(|| self.compile(pass, code))?;
        let receipt = self.table.journal().map(Journal::open);
        let operands = &self.bind_operands(pass, &compiled.passing, &items)?;
        receipt.iter().try_for_each(Receipt::check)?;
        let ticket = match pass.action {
            Action::Reduce(reduce) => Reduction {
                executor: self,
                pass,
                compiled,
                operands,
                commutative: reduce.commutative,
                item_size: reduce.output.item_size(),
            }
            .run(items.clone(), &reduce.output.reserve_on_device(self, 0..1)?)?,
            Action::Each(_) => {
                self.in_launches(pass, compiled, items.clone(), |items, steps| {
                    let value = |step: usize| Bound::Value((step as u64).to_ne_bytes().into());
                    let steps = code.steps.map(|_| [steps.start, steps.end].map(value));
                    self.launch(Launch {
                        compiled,
                        entry: 0,
                        grid: match code.threads {
                            Threads::PerItem(n) => {
                                Grid::Threads((n * items.len()).div_ceil(compiled.pack))
                            }
                            Threads::Groups(groups) => Grid::Groups(groups(items.clone())),
                        },
                        items,
                        own: steps.as_slice().as_flattened(),
                        operands,
                    })
                })?
            }
        };
        let receipt = receipt.map(Receipt::close);
        pass.outputs(items, |storage, written| {
            storage.wrote_on_device(self, written, ticket.clone(), receipt.clone());
        });
        Ok(())
    }

    fn description(&self) -> String {
        self.device.info().to_string()
    }

    fn wait(&self) -> Result<()> {
        self.device.wait()?;
        self.faults.take_unreported()
    }
}
