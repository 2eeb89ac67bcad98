//! Many launches of `iterate` at once. They are two in turn, which differ only in which container
//! they read and which they write, so a driver can replay them with no work for the host.

use std::sync::Arc;

use skel_codegen::Passing;
use skel_runtime::driver::Ticket;
use skel_runtime::op::{Named, Op, Store};
use skel_runtime::storage::DeviceCopy;
use skel_runtime::{Error, ErrorKind, Result};

use crate::Device;
use crate::arguments::Bound;
use crate::executor::DeviceExecutor;
use crate::programs::Compiled;
use crate::schedule::Schedule;

/// The buffers of the step before and of the output.
fn buffers(op: &Op<'_>, passing: &[Passing], operands: &[(Bound, Passing)]) -> [DeviceCopy; 2] {
    let graph = op.graph();
    let copy = |name| {
        let id = match *graph.named(name) {
            Named::Operand(id) => id,
            Named::Output(_, store) => match *graph.store(store) {
                Store::Items(id) => id,
                ref other => unreachable!("{other:?} is not a container"),
            },
            ref other => unreachable!("{other:?} is not a container"),
        };
        let passed = passing[..id].iter().filter(|it| **it != Passing::Nothing);
        match &operands[passed.count()].0 {
            Bound::Items(copy, _) => copy.clone(),
            _ => unreachable!("a container is bound as items"),
        }
    };
    ["previous", "output"].map(copy)
}

impl<D: Device> DeviceExecutor<D> {
    /// Queues an odd number of `launches`, and gives the ticket of the last.
    ///
    /// The two kinds of launch have a slot each, and each inherits from the other's. So the last has
    /// any fault.
    pub(crate) fn replay(
        &self,
        (op, schedule): (&Op<'_>, &Schedule),
        compiled: &Compiled<D>,
        operands: &[(Bound, Passing)],
        launches: usize,
    ) -> Result<Option<Ticket>> {
        let (launch, [previous, output]) = (
            &schedule.launches[0],
            buffers(op, &compiled.passing, operands),
        );
        let (mut ledger, mut first) = (self.faults.begin(2)?, compiled.arguments());
        (operands.iter()).try_for_each(|(operand, passing)| first.add(operand, *passing))?;
        first.finish(self, compiled.constants.as_ref())?;
        let can_fault = !compiled.sites.is_empty() || first.can_inherit;
        let [forth, back] =
            [(); 2].map(|()| can_fault.then(|| self.faults.issue(&mut ledger, &compiled.sites)));

        // A launch that reads `from`, which has this ticket, and writes `to`.
        let between = |from: &DeviceCopy, ticket: &Option<Ticket>, to: &DeviceCopy| {
            let bound = |(operand, passing): &(Bound, Passing)| match operand {
                Bound::Items(copy, extent) => {
                    let (copy, ticket) = match &copy.buffer {
                        own if Arc::ptr_eq(own, &previous.buffer) => (from, ticket.clone()),
                        own if Arc::ptr_eq(own, &output.buffer) => (to, None),
                        _ => (copy, None),
                    };
                    (
                        Bound::Items(
                            DeviceCopy {
                                ticket,
                                ..copy.clone()
                            },
                            *extent,
                        ),
                        *passing,
                    )
                }
                other => (other.clone(), *passing),
            };
            Vec::from_iter(operands.iter().map(bound))
        };
        let pair = [
            (between(&output, &forth, &previous), &back),
            (between(&previous, &back, &output), &forth),
        ];
        let mut later = Vec::new();
        for (operands, ticket) in &pair {
            let mut arguments = compiled.arguments();
            (operands.iter())
                .try_for_each(|(operand, passing)| arguments.add(operand, *passing))?;
            arguments.finish(self, compiled.constants.as_ref())?;
            later.push((
                compiled.header(launch, &launch.items, ticket.as_ref(), &arguments)?,
                arguments,
            ));
        }
        let header = compiled.header(launch, &launch.items, forth.as_ref(), &first)?;
        self.launch(compiled, launch, &header, &first)?;
        let later = Vec::from_iter(later.iter().map(|(header, rest)| self.list(header, rest)));
        // SAFETY: as for the first launch. The two buffers hold the same items of one type.
        let outcome = compiled.in_blocks(|| unsafe {
            (self.device).launch_in_turn(
                &compiled.program,
                launch.entry,
                header.grid,
                &later,
                launches / 2,
            )
        });
        // `OutOfMemory` would have the steps taken again, from items that may be gone.
        outcome.map_err(|error| Error::new(ErrorKind::Device, error.to_string()))?;
        Ok(forth)
    }
}
