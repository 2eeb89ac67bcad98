//! Streaming a pass through a device that cannot hold its containers.
//!
//! Strips take turns in three queues. While the host downloads one queue's strip, the next queue
//! computes and the third uploads. The containers stay on the host.
//!
//! Other processes may take memory at any time. When a strip finds the device full, the rest of
//! the pass is cut again, into strips of half its size or for one queue. The host runs what is
//! left.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use skel_runtime::op::Operand;
use skel_runtime::plan::{Action, Executor, Pass};
use skel_runtime::storage::Memory;
use skel_runtime::strips::{Partials, run_timed};
use skel_runtime::{Error, ErrorKind, Result};

use crate::Device;
use crate::budget::Budget;
use crate::executor::DeviceExecutor;
use crate::strips::{sizes, strips};

const QUEUES: usize = 3;

/// Larger strips would only make the start and the end, which overlap nothing, take longer.
const LARGEST_STRIP: usize = 64 << 20;

/// A full device is not tried with smaller strips: their driver calls would take longer than
/// computing on the host.
const LEAST_STRIP: usize = 16 << 10;

type Open<D> = Box<dyn Fn() -> Result<D> + Send + Sync>;

pub(crate) struct Streamer<D: Device> {
    open: Open<D>,
    name: &'static str,
    budget: Arc<Budget>,
    host: &'static dyn Executor,
    /// The queues are opened when they are first needed, and serve one pass at a time.
    queues: Mutex<Vec<DeviceExecutor<D>>>,
}

/// Evicts the pass's containers from a device, and its tables too if `all`.
fn evict(pass: &Pass<'_>, device: &dyn Memory, all: bool, must_go: bool) -> Result<()> {
    let mut outcome = Ok(());
    pass.op.visit(pass.all(), &mut |operand| {
        if let Some(storage) = operand
            .storage()
            .filter(|_| all || !matches!(operand, Operand::Table(_)))
        {
            outcome = std::mem::replace(&mut outcome, Ok(())).and(storage.evict(device, must_go));
        }
    });
    outcome
}

fn is_full(error: &Error) -> bool {
    error.kind() == ErrorKind::OutOfMemory
}

impl<D: Device> Streamer<D> {
    pub(crate) fn new(
        open: Open<D>,
        name: &'static str,
        budget: Arc<Budget>,
        host: &'static dyn Executor,
    ) -> Self {
        let queues = Mutex::default();
        Self {
            open,
            name,
            budget,
            host,
            queues,
        }
    }

    /// Opens the queues that fit, and frees the device for them. Gives the bytes that the tables
    /// take, and the bytes that are free.
    fn free_device(
        &self,
        queues: &mut Vec<DeviceExecutor<D>>,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: &Range<usize>,
    ) -> Result<(usize, usize)> {
        // A container that a fault has spoiled stays, and gives its error if it is read.
        _ = evict(pass, main, true, false);
        main.pool.clear()?;
        pass.make_ready_on_host(items.clone())?;
        while queues.len() < QUEUES {
            let queue = (self.open)()
                .and_then(|device| DeviceExecutor::new(device, self.name, &self.budget, false));
            match queue {
                Ok(queue) => queues.push(queue),
                // The device has started before, so it lacks the memory for one more queue.
                Err(error) if is_full(&error) || error.kind() == ErrorKind::Unavailable => break,
                Err(error) => return Err(error),
            }
        }
        let (tables, limit) = (sizes(pass, items).0, self.budget.limit);
        let free = limit.saturating_sub(self.budget.used());
        if tables > free {
            let message = format!(
                "{} is out of memory: a kernel's tables cannot be streamed, and take {tables} bytes, \
                 but only {free} of its {limit} bytes are free",
                self.name
            );
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        Ok((tables, free))
    }

    /// Does everything for `items` that can fail before their first strip.
    pub(crate) fn prepare_launch(
        &self,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: &Range<usize>,
    ) -> Result<()> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        self.free_device(&mut queues, main, pass, items)?;
        match queues.first().unwrap_or(main).load_program(pass) {
            Err(error) if is_full(&error) => Ok(()),
            outcome => outcome,
        }
    }

    /// Streams `items` in at most `most` bytes of the device, or what the smallest strips need.
    ///
    /// # Safety
    /// As [`Executor::run`].
    pub(crate) unsafe fn run(
        &self,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: Range<usize>,
        most: usize,
    ) -> Result<()> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let (tables, free) = self.free_device(&mut queues, main, pass, &items)?;
        // Each queue has its own copy of the tables, which may take half of the queue's share.
        let wanted = (free / 2 / tables.max(1)).clamp(1, QUEUES);
        let mut queues = &queues[..wanted.min(queues.len())];
        let mut slot = (free / wanted - tables)
            .min((most / QUEUES).max(LEAST_STRIP))
            .min(LARGEST_STRIP.min(self.budget.largest_buffer));
        let (mut rest, mut has_written) = (items, false);
        let outcome = loop {
            if queues.is_empty() {
                // SAFETY: the items are the caller's, or the later rows of them.
                break unsafe { run_timed(self.host, pass, rest) };
            }
            let outcome = self.stream(
                queues,
                pass,
                &strips(pass, rest.clone(), slot),
                &mut has_written,
            );
            for queue in queues {
                _ = evict(pass, queue, true, true);
                _ = queue.pool.clear();
            }
            let Ok(Some(refused)) = outcome else {
                break outcome.map(drop);
            };
            // A reduction has written nothing, and starts again.
            if let Action::Each(_) = pass.action {
                rest.start = refused.start;
            }
            let half = sizes(pass, &refused).1 / 2;
            let can_shrink =
                half >= LEAST_STRIP && strips(pass, refused, half).iter().any(|strip| strip.1);
            match (queues.len(), can_shrink) {
                (2.., _) if !can_shrink || half < tables => queues = &queues[..1],
                (_, true) => slot = half,
                (_, false) => queues = &[],
            }
        };
        if let (Err(error), Action::Each(_), true) = (&outcome, pass.action, has_written) {
            pass.spoil(error);
        }
        outcome
    }

    /// Gives the first strip that finds the device full, if any does. Those before it are done.
    fn stream(
        &self,
        queues: &[DeviceExecutor<D>],
        pass: &Pass<'_>,
        strips: &[(Range<usize>, bool)],
        has_written: &mut bool,
    ) -> Result<Option<Range<usize>>> {
        let partials = Partials::new(
            pass,
            &Vec::from_iter(strips.iter().map(|strip| strip.0.clone())),
        );
        let run = |backend: &dyn Executor, items: &Range<usize>| match &partials {
            Some(partials) => partials.run(backend, items),
            // SAFETY: the items are rows of this pass.
            None => unsafe { run_timed(backend, pass, items.clone()) },
        };
        let finish = |turn: usize| {
            let queue = &queues[turn % queues.len()];
            let mut nodes = partials
                .iter()
                .flat_map(|partials| partials.of(&strips[turn].0));
            nodes.try_for_each(|node| node.evict(queue, true))?;
            evict(pass, queue, false, true)?;
            // This queue's next strip may be smaller, and idle buffers would take others' memory.
            queue.pool.clear()
        };
        let (mut begun, mut refused) = (0_usize, None);
        for (items, fits) in strips {
            begun.checked_sub(queues.len()).map_or(Ok(()), finish)?;
            let queue = &queues[begun % queues.len()];
            let outcome = run(if *fits { queue } else { self.host }, items);
            begun += 1;
            match outcome {
                Err(error) if *fits && is_full(&error) => {
                    refused = Some(items.clone());
                    break;
                }
                outcome => outcome?,
            }
            *has_written = true;
        }
        (begun.saturating_sub(queues.len())..begun).try_for_each(finish)?;
        if let (Some(partials), None) = (&partials, &refused) {
            partials.join()?;
        }
        Ok(refused)
    }
}
