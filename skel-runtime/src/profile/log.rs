//! A report in the making, whose latest events a device has yet to finish.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{Choice, Event, LoopKey, Report};

/// A device's own measurement of one command in its queue.
pub trait Timer: Send + Sync {
    /// Whether [`duration`](Self::duration) would return at once.
    fn is_done(&self) -> bool;

    /// Waits for the command. `None` if the device has failed.
    fn duration(&self) -> Option<Duration>;
}

/// An event, and the commands whose times are still to be added to it.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) event: Event,
    pub(super) timers: Vec<Arc<dyn Timer>>,
}

#[derive(Default)]
pub(super) struct Log {
    report: Report,
    pending: VecDeque<Entry>,
}

impl Log {
    /// Never waits. Finished entries leave at once, so few of the driver's timers are alive.
    pub(super) fn push(&mut self, entry: Entry) {
        self.pending.push_back(entry);
        let is_done = |entry: &&Entry| entry.timers.iter().all(|timer| timer.is_done());
        let done = self.pending.iter().take_while(is_done).count();
        self.resolve(done);
    }

    pub(super) fn note(&mut self, choice: &Choice) {
        self.report.note(choice);
    }

    pub(super) fn note_loop(&mut self, key: LoopKey) {
        self.report.note_loop(key);
    }

    /// Waits for all entries.
    pub(super) fn finish(mut self) -> Report {
        self.resolve(self.pending.len());
        self.report
    }

    fn resolve(&mut self, entries: usize) {
        for Entry { mut event, timers } in self.pending.drain(..entries) {
            let on_device = timers.iter().filter_map(|timer| timer.duration());
            event.duration += on_device.sum::<Duration>();
            self.report.add(event);
        }
    }
}
