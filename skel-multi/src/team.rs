//! Several devices, and at most one CPU backend, that share each pass.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use skel_runtime::Result;
use skel_runtime::plan::{Accelerator, Action, Advance, Executor, Pass, Plan, Resources};
use skel_runtime::strips::{Partials, cut, run_timed};

use super::balance::Balance;
use super::deep::{self, Members};
use super::{Part, part};

pub struct Team {
    members: Vec<&'static dyn Executor>,
    /// For passes that have no device code.
    host: &'static dyn Executor,
    balance: Mutex<Balance>,
    latency: f64,
}

/// The seconds in which a few bytes go to a device and back.
fn round_trip(device: &dyn Accelerator) -> Result<f64> {
    let (buffer, mut bytes, mut least) = (device.allocate(8)?, [0; 8], f64::INFINITY);
    for _ in 0..5 {
        let start = Instant::now();
        // SAFETY: the buffer and the array have eight bytes each.
        unsafe {
            buffer.upload(0, bytes.as_ptr(), 8)?;
            buffer.download(0, bytes.as_mut_ptr(), 8)?;
        }
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok(least)
}

/// Whether a member has the outputs of its part, unlike a device that has streamed them.
fn has_kept(member: &dyn Executor, pass: &Pass<'_>, part: &Part) -> bool {
    let mut has_kept = true;
    for (device, items) in part
        .iter()
        .filter_map(|items| member.device().zip(Some(items)))
    {
        pass.outputs(items.clone(), |storage, items| {
            has_kept &= storage.is_on_device(device, &items)
        });
    }
    has_kept
}

/// Marks a member's outputs as current again. Where parts overlap, each member's write has made the
/// others' equal items stale.
fn keep_margins(member: &dyn Executor, pass: &Pass<'_>, part: &Part) {
    for items in part {
        pass.outputs(items.clone(), |storage, items| match member.device() {
            Some(device) => storage.also_on_device(device, items),
            None => storage.also_on_host(items),
        });
    }
}

impl Team {
    pub fn new(members: Vec<&'static dyn Executor>, host: &'static dyn Executor) -> Result<Self> {
        let devices = members.iter().filter_map(|member| member.device());
        Ok(Self {
            latency: devices.map(round_trip).sum::<Result<f64>>()?,
            balance: Mutex::new(Balance::new(members.len())),
            members,
            host,
        })
    }

    fn balance(&self) -> MutexGuard<'_, Balance> {
        self.balance.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain(&self) {
        let devices = self.members.iter().filter_map(|member| member.device());
        devices.for_each(|device| _ = device.drain());
    }

    /// Copies all halos before any launch, as a download would wait for the launch. What can fail
    /// for lack of memory or of a program then also fails before anything is written.
    fn prepare_launch(&self, pass: &Pass<'_>, parts: &[Part]) -> Result<()> {
        for (member, part) in self.members.iter().zip(parts) {
            for items in part {
                match member.device() {
                    Some(device) => device.prepare_launch(pass, items.clone())?,
                    None => _ = pass.make_ready_on_host(items.clone())?,
                }
            }
        }
        pass.discard_outputs();
        Ok(())
    }

    /// Calls `run` for each device, and then for the host while they work.
    fn launch(&self, mut run: impl FnMut(usize) -> Result<()>, is_timed: bool) -> Result<Vec<f64>> {
        let order = || {
            self.members
                .iter()
                .map(|member| member.device())
                .enumerate()
        };
        let mut order = order()
            .filter(|it| it.1.is_some())
            .chain(order().filter(|it| it.1.is_none()));
        if !is_timed {
            return order
                .try_for_each(|(index, _)| run(index))
                .map(|()| Vec::new());
        }
        self.drain();
        thread::scope(|scope| {
            let (mut seconds, mut watchers) = (vec![0.0; self.members.len()], Vec::new());
            for (index, device) in order {
                let start = Instant::now();
                run(index)?;
                let finish = move || {
                    device.map(Accelerator::drain);
                    start.elapsed().as_secs_f64()
                };
                match device.and_then(|_| thread::Builder::new().spawn_scoped(scope, finish).ok()) {
                    Some(watcher) => watchers.push((index, watcher)),
                    None => seconds[index] = finish(),
                }
            }
            for (index, watcher) in watchers {
                seconds[index] = watcher.join().unwrap_or_default();
            }
            Ok(seconds)
        })
    }

    /// Prepares the parts, calls `run` for each member, and now and then learns from their times.
    fn share(
        &self,
        pass: &Pass<'_>,
        parts: &[Part],
        run: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        self.prepare_launch(pass, parts)?;
        let calls = pass.all().len().saturating_mul(pass.calls_per_item);
        let is_timed = pass.op.has_schedule() && self.balance().is_due(pass.op.key, calls);
        let seconds = self.launch(run, is_timed).inspect_err(|error| {
            // A reduction's output is written only when its partial results join.
            if let Action::Each(_) = pass.action {
                pass.spoil(error);
            }
        })?;
        if is_timed {
            let share = |part: &Part| {
                part.iter().map(Range::len).sum::<usize>() as f64 / pass.all().len() as f64
            };
            self.balance()
                .note(&Vec::from_iter(parts.iter().map(share).zip(seconds)));
        }
        Ok(())
    }
}

impl Executor for Team {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let shares = self.shares();
        let can_split = items == pass.all() && pass.op.has_schedule();
        let Some(strips) = can_split
            .then(|| cut(pass, 0..pass.op.extent.rows(), &shares))
            .flatten()
        else {
            let fastest = shares
                .iter()
                .zip(&self.members)
                .min_by(|a, b| b.0.total_cmp(a.0));
            let member = fastest
                .filter(|_| pass.op.has_schedule())
                .map_or(self.host, |fastest| *fastest.1);
            // SAFETY: the caller's promise is passed on.
            return unsafe { run_timed(member, pass, items) };
        };
        let (parts, partials) = (
            Vec::from_iter(strips.iter().map(part)),
            Partials::new(pass, &strips),
        );
        self.share(pass, &parts, |index| {
            let member = self.members[index];
            parts[index].iter().try_for_each(|items| match &partials {
                Some(partials) => partials.run(member, items),
                // SAFETY: the items are rows of this pass.
                None => unsafe { run_timed(member, pass, items.clone()) },
            })
        })?;
        partials.as_ref().map_or(Ok(()), Partials::join)
    }

    fn repeat(&self, step: Plan<'_>, steps: usize, advance: Advance<'_>) -> Option<Result<()>> {
        deep::repeat(self, step, steps, advance)
    }

    fn resources(&self) -> Resources {
        Resources {
            host_threads: None,
            budget: Some(0),
            shares: self.members.len(),
        }
    }

    fn description(&self) -> String {
        let members = self.members.iter().zip(self.shares());
        let parts = members
            .map(|(member, share)| format!("{:.0}% on {}", 100.0 * share, member.description()));
        Vec::from_iter(parts).join(" + ")
    }

    fn has_f64(&self) -> bool {
        self.members.iter().all(|member| member.has_f64())
    }

    /// Waits for all members, even after one has reported a fault.
    fn wait(&self) -> Result<()> {
        self.members
            .iter()
            .map(|member| member.wait())
            .fold(Ok(()), Result::and)
    }
}

impl Members for Team {
    fn shares(&self) -> Vec<f64> {
        self.balance().shares.clone()
    }

    fn latency(&self) -> f64 {
        self.latency
    }

    fn elapsed(&self, start: Instant) -> Result<f64> {
        self.drain();
        Ok(start.elapsed().as_secs_f64())
    }

    fn run_parts(&self, pass: &Pass<'_>, parts: &[Part], _: bool) -> Result<()> {
        let mut keepers = Vec::new();
        self.share(pass, parts, |index| {
            let (member, part) = (self.members[index], &parts[index]);
            for items in part {
                // SAFETY: the items are rows of this pass.
                unsafe { run_timed(member, pass, items.clone())? };
            }
            // Ask now, as the next member's write makes this member's margins stale.
            if has_kept(member, pass, part) {
                keepers.push((member, part));
            }
            Ok(())
        })?;
        for (member, part) in keepers {
            keep_margins(member, pass, part);
        }
        Ok(())
    }
}
