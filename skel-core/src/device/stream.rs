//! Streaming a pass through a device that cannot hold its containers.
//!
//! Strips take turns in three *lanes*, each with a queue of its own. While the host downloads one
//! lane's strip, the next lane computes and the third uploads. The containers stay on the host.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::Device;
use super::budget::Budget;
use super::executor::DeviceExecutor;
use crate::container::Memory;
use crate::plan::{Action, Executor, LARGEST_SHARED, LEAF, Operand, Pass, RUN};
use crate::split::{Partials, cut, halve_node, run_timed};
use crate::{Error, ErrorKind, Result};

const LANES: usize = 3;

/// Larger strips would only make the start and the end, which overlap nothing, take longer.
const LARGEST_STRIP: usize = 64 << 20;

type Open<D> = Box<dyn Fn() -> Result<D> + Send + Sync>;

pub(super) struct Streamer<D: Device> {
    open: Open<D>,
    name: &'static str,
    budget: Arc<Budget>,
    host: &'static dyn Executor,
    /// They are opened when they are first needed, and serve one pass at a time.
    lanes: Mutex<Vec<DeviceExecutor<D>>>,
}

/// The bytes of the tables, and those of all else that `items` need on a device.
fn sizes(pass: &Pass<'_>, items: &Range<usize>) -> (usize, usize) {
    let (mut tables, mut rest) = (0_usize, 0_usize);
    (pass.operands)(items.clone(), &mut |operand| {
        let total = if matches!(operand, Operand::Table(_)) {
            &mut tables
        } else {
            &mut rest
        };
        match (operand.used(), &operand) {
            (Some((storage, used)), _) => {
                *total = total.saturating_add(used.len().saturating_mul(storage.item_size()))
            }
            (_, Operand::Value(ty, _)) => rest = rest.saturating_add(ty.size()),
            _ => {}
        }
    });
    if let Action::Reduce(reduce) = pass.action {
        let size = reduce.output.item_size();
        let per_leaf = if size > LARGEST_SHARED {
            2 * LEAF / RUN
        } else {
            4
        };
        rest = rest.saturating_add(items.len().div_ceil(LEAF).saturating_mul(per_leaf * size));
    }
    (tables, rest)
}

/// Halves `items` until each strip has at most `slot` bytes. The flag is false for what never does.
fn strips(pass: &Pass<'_>, items: Range<usize>, slot: usize) -> Vec<(Range<usize>, bool)> {
    let (cols, fits) = (pass.extent.cols(), |items: &Range<usize>| {
        sizes(pass, items).1 <= slot
    });
    let halve = |items: &Range<usize>| {
        match pass.action {
            Action::Reduce(_) => halve_node(items),
            Action::Each(_) => {
                <[_; 2]>::try_from(cut(pass, items.start / cols..items.end / cols, &[0.5; 2])?).ok()
            }
        }
        .filter(|halves| halves.iter().all(|half| !half.is_empty()))
    };
    let smallest_in_the_middle = |items: &Range<usize>| {
        let first = halve(items).map_or(items.clone(), |[_, second]| second);
        std::iter::successors(Some(first), |items| halve(items).map(|[first, _]| first)).last()
    };
    let (mut strips, mut open) = (Vec::new(), vec![items.clone()]);
    if !smallest_in_the_middle(&items).is_some_and(|strip| fits(&strip)) {
        return vec![(items, false)];
    }
    while let Some(items) = open.pop() {
        let does_fit = fits(&items);
        match (!does_fit).then(|| halve(&items)).flatten() {
            Some([first, second]) => open.extend([second, first]),
            None => strips.push((items, does_fit)),
        }
    }
    strips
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

    /// Opens the lanes and frees the device for them. Gives the bytes of the tables, and those that are free.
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
            lanes.push(DeviceExecutor::new(
                (self.open)()?,
                self.name,
                &self.budget,
                false,
            )?);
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
        lanes[0].prepare(pass)
    }

    /// Takes at most `most` bytes.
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
        let lanes = &lanes[..(room / 2 / tables.max(1)).clamp(1, LANES)];
        let slot = (room / lanes.len() - tables)
            .min(most / LANES)
            .min(LARGEST_STRIP);
        let outcome = self.stream(lanes, pass, &strips(pass, items, slot));
        for lane in lanes {
            _ = evict(pass, lane, true, true);
            _ = lane.pool.clear();
        }
        outcome
    }

    fn stream(
        &self,
        lanes: &[DeviceExecutor<D>],
        pass: &Pass<'_>,
        strips: &[(Range<usize>, bool)],
    ) -> Result<()> {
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
        for turn in 0..strips.len() + lanes.len() {
            let finished = turn.checked_sub(lanes.len()).map_or(Ok(()), finish);
            let outcome = finished.and_then(|()| match strips.get(turn) {
                Some((items, true)) => run(&lanes[turn % lanes.len()], items),
                Some((items, false)) => run(self.host, items),
                None => Ok(()),
            });
            if let Err(error) = &outcome
                && turn > 0
                && partials.is_none()
            {
                pass.spoil(error);
            }
            outcome?;
        }
        partials.as_ref().map_or(Ok(()), Partials::join)
    }
}
