//! A backend made from a [`Device`].

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use once_cell::sync::OnceCell;

use super::faults::{FaultLog, Sites, TABLE_BYTES};
use super::reduce::Reduction;
use super::{Argument, Buffer, Device, DeviceInfo, Ticket};
use crate::Result;
use crate::container::{DeviceCopy, Extent, Memory};
use crate::emit::{self, Passing};
use crate::plan::{Action, Executor, Operand, Pass};
use crate::profile::{Counter, count};

/// Runs passes on one device, and compiles each program once.
pub struct DeviceExecutor<D: Device> {
    device: D,
    id: usize,
    programs: Mutex<HashMap<TypeId, Arc<OnceCell<Compiled<D>>>>>,
    faults: Arc<FaultLog>,
    table: Arc<D::Buffer>,
}

pub(super) struct Compiled<D: Device> {
    program: D::Program,
    passing: Vec<Passing>,
    sites: Sites,
}

/// An operand, ready for a launch.
pub(super) enum Bound {
    Items(DeviceCopy, Extent),
    Value(Vec<u8>),
    Spilled(Arc<dyn Buffer>),
}

/// One launch of a pass's program.
pub(super) struct Launch<'a, D: Device> {
    pub(super) compiled: &'a Compiled<D>,
    pub(super) entry: usize,
    pub(super) threads: usize,
    pub(super) items: Range<usize>,
    /// The output, and for a reduction's later stages the input.
    pub(super) own: &'a [Bound],
    pub(super) operands: &'a [Bound],
}

impl<D: Device> DeviceExecutor<D> {
    pub fn new(device: D) -> Result<Self> {
        static DEVICES: AtomicUsize = AtomicUsize::new(0);
        let table = Arc::new(device.allocate(TABLE_BYTES)?);
        let (id, faults) = (
            DEVICES.fetch_add(1, Ordering::Relaxed),
            FaultLog::new(table.clone())?,
        );
        Ok(Self {
            device,
            id,
            programs: Mutex::default(),
            faults,
            table,
        })
    }

    fn compile(&self, pass: &Pass<'_>) -> Result<Compiled<D>> {
        let emit::Program {
            source,
            entries,
            passing,
            sites,
        } = emit::program(pass, self.device.info())?;
        let program = self.device.compile(&source, entries)?;
        count(Counter::Compilations, 1);
        Ok(Compiled {
            program,
            passing,
            sites: sites.into(),
        })
    }

    fn bind_operands(
        &self,
        pass: &Pass<'_>,
        passing: &[Passing],
        items: &Range<usize>,
    ) -> Result<Vec<Bound>> {
        let (mut bound, mut passing) = (Ok(Vec::new()), passing.iter());
        (pass.operands)(&mut |operand| {
            if let (Ok(list), Some(&passing)) = (&mut bound, passing.next())
                && passing != Passing::Nothing
            {
                match self.bind(pass, operand, passing, items) {
                    Ok(operand) => list.push(operand),
                    Err(error) => bound = Err(error),
                }
            }
        });
        bound
    }

    fn bind(
        &self,
        pass: &Pass<'_>,
        operand: Operand<'_>,
        passing: Passing,
        items: &Range<usize>,
    ) -> Result<Bound> {
        match operand {
            Operand::Items(storage, footprint) => {
                let copy = storage.read_on_device(self, pass.reads(storage, footprint, items))?;
                Ok(Bound::Items(copy, storage.extent()))
            }
            Operand::Value(ty, value) => {
                // SAFETY: an operand points to a value of its type while it is visited.
                let bytes = unsafe { ty.bytes(value) };
                if passing == Passing::Value {
                    return Ok(Bound::Value(bytes));
                }
                let buffer = Memory::allocate(self, bytes.len())?;
                // SAFETY: the buffer has the size of the bytes.
                unsafe { buffer.upload(0, bytes.as_ptr(), bytes.len())? };
                Ok(Bound::Spilled(buffer))
            }
        }
    }

    /// Queues a launch. It gets a ticket if it can fault or inherit a fault.
    pub(super) fn launch(&self, launch: Launch<'_, D>) -> Result<Option<Ticket>> {
        let mut ledger = self.faults.begin()?;
        let bounds = || launch.own.iter().chain(launch.operands);
        let mut spans = Vec::new();
        for bound in bounds() {
            if let Bound::Items(copy, extent) = bound {
                let slot = copy.ticket.as_ref().map_or(Ok(0), Ticket::slot)?;
                spans.push([copy.held.start, extent.rows(), extent.cols(), slot as usize]);
            }
        }
        let can_fault = !launch.compiled.sites.is_empty() || spans.iter().any(|span| span[3] != 0);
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
        let mut spans = spans
            .iter()
            .map(|span| Argument::Value(bytemuck::bytes_of(span)));
        for bound in bounds() {
            match bound {
                Bound::Items(copy, _) => {
                    arguments.extend([own(&*copy.buffer)].into_iter().chain(spans.next()))
                }
                Bound::Value(bytes) => arguments.push(Argument::Value(bytes)),
                Bound::Spilled(buffer) => arguments.push(own(&**buffer)),
            }
        }
        // SAFETY: the arguments follow the operands, as the emitted parameters do. The
        // buffers hold the footprints, and emitted code checks every other index.
        unsafe {
            self.device.launch(
                &launch.compiled.program,
                launch.entry,
                launch.threads,
                &arguments,
            )?
        };
        Ok(ticket)
    }
}

fn own<B: Buffer>(buffer: &dyn Buffer) -> Argument<'_, B> {
    Argument::Buffer(
        (buffer as &dyn Any)
            .downcast_ref()
            .expect("the buffer is this device's"),
    )
}

impl<D: Device> Memory for DeviceExecutor<D> {
    fn id(&self) -> usize {
        self.id
    }

    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>> {
        Ok(Arc::new(self.device.allocate(bytes)?))
    }
}

impl<D: Device> Executor for DeviceExecutor<D> {
    /// An error here comes before any write, so all containers keep their items.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let cell = self
            .programs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(pass.key)
            .or_default()
            .clone();
        let compiled = cell.get_or_try_init(|| self.compile(pass))?;
        let operands = &self.bind_operands(pass, &compiled.passing, &items)?;
        let (written, kept) = (pass.writes(&items), pass.keeps(&items));
        let output = match kept.is_empty() {
            true => pass.output.reserve_on_device(self, written.clone())?,
            false => pass.output.read_on_device(self, kept)?,
        };
        let own = &[Bound::Items(output.clone(), pass.output.extent())];
        let launch = Launch {
            compiled,
            entry: 0,
            threads: items.len(),
            items: items.clone(),
            own,
            operands,
        };
        let ticket = match pass.action {
            Action::Reduce { commutative, .. } => {
                let item_size = pass.output.item_size();
                Reduction {
                    executor: self,
                    compiled,
                    operands,
                    commutative,
                    item_size,
                }
                .run(items.clone(), &output)?
            }
            Action::Store | Action::Unfold { .. } => self.launch(launch)?,
        };
        if let Action::Unfold { states } = pass.action {
            states.wrote_on_device(self, items, ticket.clone());
        }
        pass.output.wrote_on_device(self, written, ticket);
        Ok(())
    }

    fn description(&self) -> String {
        let DeviceInfo {
            name,
            has_f64,
            deviations,
            ..
        } = self.device.info();
        let lacks = (!has_f64).then_some("has no f64");
        [name.as_str()]
            .into_iter()
            .chain(lacks)
            .chain(deviations.iter().copied())
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn wait(&self) -> Result<()> {
        self.device.wait()?;
        self.faults.take_unreported()
    }
}
