//! Commands that report a failure only when they are asked, as OpenCL's do.
//!
//! The driver records each command that writes device memory. A failure ends an *epoch*: the failed
//! command and all that were queued before the host noticed count as lost. They may have read what
//! the failed one never wrote, and OpenCL promises nothing about them. So nobody tracks what
//! depends on what, and a [`Receipt`] for a write is just an epoch and a position in the queue.
//!
//! No command is polled, waited for or dropped under the journal's lock, as a driver may record
//! under a lock of its own.

use std::collections::{HashSet, VecDeque};
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use crate::{Error, Result};

/// Finished commands are dropped each time this many are recorded, in case nothing is ever read.
const POLLING_INTERVAL: u64 = 64;

/// A queued command.
pub trait Command: Send + Sync {
    /// Its outcome, if it has ended.
    fn poll(&self) -> Option<Result<()>>;

    /// Waits for its outcome.
    fn wait(&self) -> Result<()>;
}

/// The commands of one queue whose outcomes are not known yet.
#[derive(Default)]
pub struct Journal(Mutex<State>);

#[derive(Default)]
struct State {
    /// The oldest comes first.
    pending: VecDeque<Entry>,
    recorded: u64,
    epoch: Arc<Epoch>,
    /// The threads that have lost commands, until they wait.
    unreported: Vec<(ThreadId, Arc<Epoch>)>,
}

#[derive(Clone)]
struct Entry {
    position: u64,
    thread: ThreadId,
    command: Arc<dyn Command>,
}

#[derive(Default)]
struct Epoch {
    /// The position and the error of the command that ended the epoch.
    failure: OnceLock<(u64, Error)>,
    is_reported: AtomicBool,
}

/// Stands for the commands of an epoch up to some position.
#[derive(Clone)]
pub struct Receipt {
    journal: Arc<Journal>,
    epoch: Arc<Epoch>,
    end: u64,
}

impl Journal {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a command that has just been queued. It never waits.
    pub fn record(&self, command: impl Command + 'static) {
        let mut state = self.lock();
        let position = state.recorded;
        state.recorded += 1;
        state.pending.push_back(Entry {
            position,
            thread: thread::current().id(),
            command: Arc::new(command),
        });
        drop(state);
        if (position + 1).is_multiple_of(POLLING_INTERVAL) {
            self.retire(position, |command| command.poll());
        }
    }

    /// A receipt for all that will be queued until it is [closed](Receipt::close). It covers that
    /// work's inputs too, provided that the caller then refuses inputs already known to be lost.
    pub fn open(self: &Arc<Self>) -> Receipt {
        Receipt {
            journal: Arc::clone(self),
            epoch: Arc::clone(&self.lock().epoch),
            end: u64::MAX,
        }
    }

    /// Takes the outcomes of the commands before `end`, in order, for as long as `ask` gives any.
    fn retire(&self, end: u64, ask: impl Fn(&dyn Command) -> Option<Result<()>>) {
        let oldest = || self.lock().pending.front().cloned();
        while let Some(entry) = oldest().filter(|entry| entry.position < end)
            && let Some(outcome) = ask(&*entry.command)
        {
            let lost = self.lock().conclude(entry.position, outcome);
            drop(lost);
        }
    }

    /// Whether no command that has ended has a failure that is still to be reported.
    pub(super) fn is_clear(&self) -> bool {
        self.retire(u64::MAX, |command| command.poll());
        let state = self.lock();
        (state.unreported.iter()).all(|(_, epoch)| epoch.is_reported())
    }

    /// Waits for this thread's commands, and gives the first of their failures that nothing has
    /// reported. The others are dropped with it.
    pub(super) fn take_unreported(&self) -> Result<()> {
        let thread = thread::current().id();
        let is_own = |entry: &&Entry| entry.thread == thread;
        let end = (self.lock().pending.iter().rfind(is_own)).map_or(0, |last| last.position + 1);
        self.retire(end, |command| Some(command.wait()));
        let own = Vec::from_iter(self.lock().unreported.extract_if(.., |it| it.0 == thread));
        let first = own.iter().find(|(_, epoch)| !epoch.is_reported());
        first.map_or(Ok(()), |(_, epoch)| epoch.check(u64::MAX))
    }
}

impl State {
    /// Retires the oldest command, unless another thread has. Gives the commands that are lost.
    fn conclude(&mut self, position: u64, outcome: Result<()>) -> VecDeque<Entry> {
        if self.pending.front().map(|oldest| oldest.position) != Some(position) {
            return VecDeque::new();
        }
        let Err(error) = outcome else {
            self.pending.pop_front();
            return VecDeque::new();
        };
        let (epoch, lost) = (mem::take(&mut self.epoch), mem::take(&mut self.pending));
        epoch.failure.get_or_init(|| (position, error));
        let threads: HashSet<_> = lost.iter().map(|entry| entry.thread).collect();
        self.unreported.retain(|(_, epoch)| !epoch.is_reported());
        (self.unreported).extend(threads.into_iter().map(|thread| (thread, epoch.clone())));
        lost
    }
}

impl Epoch {
    fn is_reported(&self) -> bool {
        self.is_reported.load(Ordering::Relaxed)
    }

    fn failure_before(&self, end: u64) -> Option<&Error> {
        let (position, error) = self.failure.get()?;
        (*position < end).then_some(error)
    }

    fn check(&self, end: u64) -> Result<()> {
        self.failure_before(end).map_or(Ok(()), |error| {
            self.is_reported.store(true, Ordering::Relaxed);
            Err(error.clone())
        })
    }
}

impl Receipt {
    /// Limits the receipt to what has been queued by now.
    pub fn close(self) -> Self {
        let end = self.journal.lock().recorded;
        Self { end, ..self }
    }

    /// Why its commands are lost, if they are known to be.
    pub fn failure(&self) -> Option<&Error> {
        self.epoch.failure_before(self.end)
    }

    /// As `failure`, for a caller that passes the error on, so that it counts as reported.
    pub fn check(&self) -> Result<()> {
        self.epoch.check(self.end)
    }

    /// Waits for the outcomes of the receipt's commands. After a later download they have all
    /// ended.
    pub fn settle(&self) -> &Self {
        (self.journal).retire(self.end, |command| Some(command.wait()));
        self
    }
}
