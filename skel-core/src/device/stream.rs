//! Streaming a pass through a device that cannot hold its containers.
//!
//! Strips take turns in three *lanes*, each with a queue of its own. While the host downloads one
//! lane's strip, the next lane computes and the third uploads. The containers stay on the host.
//!
//! Other processes may take memory at any time. When a strip finds the device full, the rest of
//! the pass is cut again, into strips of half its size or for one lane. The host runs what is left.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::Device;
use super::budget::Budget;
use super::executor::DeviceExecutor;
use super::strips::{sizes, strips};
use crate::container::Memory;
use crate::plan::{Action, Executor, Operand, Pass};
use crate::split::{Partials, run_timed};
use crate::{Error, ErrorKind, Result};

const LANES: usize = 3;

/// Larger strips would only make the start and the end, which overlap nothing, take longer.
const LARGEST_STRIP: usize = 64 << 20;

/// A full device is not tried with smaller strips, which cost more in calls than the host takes.
const LEAST_STRIP: usize = 16 << 10;

type Open<D> = Box<dyn Fn() -> Result<D> + Send + Sync>;

pub(super) struct Streamer<D: Device> {
    open: Open<D>,
    name: &'static str,
    budget: Arc<Budget>,
    host: &'static dyn Executor,
    /// They are opened when they are first needed, and serve one pass at a time.
    lanes: Mutex<Vec<DeviceExecutor<D>>>,
}

/// Frees a device of the pass's containers, and of its tables too if `all`.
fn evict(pass: &Pass<'_>, device: &dyn Memory, all: bool, must_go: bool) -> Result<()> {
    let mut outcome = Ok(());
    (pass.operands)(pass.all(), &mut |operand| {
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
    pub(super) fn new(
        open: Open<D>,
        name: &'static str,
        budget: Arc<Budget>,
        host: &'static dyn Executor,
    ) -> Self {
        let lanes = Mutex::default();
        Self {
            open,
            name,
            budget,
            host,
            lanes,
        }
    }

    /// Opens the lanes that fit, and frees the device for them. Gives the bytes of the tables, and those that are free.
    fn make_room(
        &self,
        lanes: &mut Vec<DeviceExecutor<D>>,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: &Range<usize>,
    ) -> Result<(usize, usize)> {
        // A container that a fault has spoiled stays, and gives its error if it is read.
        _ = evict(pass, main, true, false);
        main.pool.clear()?;
        pass.make_ready_on_host(items.clone())?;
        while lanes.len() < LANES {
            let lane = (self.open)()
                .and_then(|device| DeviceExecutor::new(device, self.name, &self.budget, false));
            match lane {
                Ok(lane) => lanes.push(lane),
                // The device has started before, so it lacks the memory for one more queue.
                Err(error) if is_full(&error) || error.kind() == ErrorKind::Unavailable => break,
                Err(error) => return Err(error),
            }
        }
        let (tables, limit) = (sizes(pass, items).0, self.budget.limit);
        let room = limit.saturating_sub(self.budget.used());
        if tables > room {
            let message = format!(
                "{} is out of memory: a kernel's tables cannot be streamed, and take {tables} bytes, \
                 but only {room} of its {limit} bytes are free",
                self.name
            );
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        Ok((tables, room))
    }

    /// Does all for `items` that can fail before their first strip.
    pub(super) fn stage(
        &self,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: &Range<usize>,
    ) -> Result<()> {
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        self.make_room(&mut lanes, main, pass, items)?;
        match lanes.first().unwrap_or(main).prepare(pass) {
            Err(error) if is_full(&error) => Ok(()),
            outcome => outcome,
        }
    }

    /// Takes at most `most` bytes, or what the least strips need.
    ///
    /// # Safety
    /// As [`Executor::run`].
    pub(super) unsafe fn run(
        &self,
        main: &DeviceExecutor<D>,
        pass: &Pass<'_>,
        items: Range<usize>,
        most: usize,
    ) -> Result<()> {
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        let (tables, room) = self.make_room(&mut lanes, main, pass, &items)?;
        // Each lane has its own copy of the tables, which may take half of its share.
        let wanted = (room / 2 / tables.max(1)).clamp(1, LANES);
        let mut lanes = &lanes[..wanted.min(lanes.len())];
        let mut slot = (room / wanted - tables)
            .min((most / LANES).max(LEAST_STRIP))
            .min(LARGEST_STRIP.min(self.budget.largest_buffer));
        let (mut rest, mut has_written) = (items, false);
        let outcome = loop {
            if lanes.is_empty() {
                // SAFETY: the items are the caller's, or the later rows of them.
                break unsafe { run_timed(self.host, pass, rest) };
            }
            let outcome = self.stream(
                lanes,
                pass,
                &strips(pass, rest.clone(), slot),
                &mut has_written,
            );
            for lane in lanes {
                _ = evict(pass, lane, true, true);
                _ = lane.pool.clear();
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
            match (lanes.len(), can_shrink) {
                (2.., _) if !can_shrink || half < tables => lanes = &lanes[..1],
                (_, true) => slot = half,
                (_, false) => lanes = &[],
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
        lanes: &[DeviceExecutor<D>],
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
            let lane = &lanes[turn % lanes.len()];
            let mut nodes = partials
                .iter()
                .flat_map(|partials| partials.of(&strips[turn].0));
            nodes.try_for_each(|node| node.evict(lane, true))?;
            evict(pass, lane, false, true)?;
            // Its next strip may be smaller, and what lay idle would take another lane's room.
            lane.pool.clear()
        };
        let (mut begun, mut refused) = (0_usize, None);
        for (items, fits) in strips {
            begun.checked_sub(lanes.len()).map_or(Ok(()), finish)?;
            let lane = &lanes[begun % lanes.len()];
            let outcome = run(if *fits { lane } else { self.host }, items);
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
        (begun.saturating_sub(lanes.len())..begun).try_for_each(finish)?;
        if let (Some(partials), None) = (&partials, &refused) {
            partials.join()?;
        }
        Ok(refused)
    }
}
