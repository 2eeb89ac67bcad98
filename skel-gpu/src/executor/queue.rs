//! Queueing the launches of a schedule.

use std::ops::Range;

use skel_codegen::Passing;
use skel_runtime::Result;
use skel_runtime::driver::Ticket;
use skel_runtime::plan::{Action, Pass};
use skel_runtime::storage::{DeviceCopy, Extent, Memory};

use super::DeviceExecutor;
use crate::arguments::{Arguments, Bound, Header, own};
use crate::programs::Compiled;
use crate::schedule::{self, Launch, Schedule};
use crate::{Argument, Device};

impl<D: Device> DeviceExecutor<D> {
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
    pub(super) fn queue_all(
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
