//! Starting in stages: reading the history, calibrating, and opening the devices.

use std::sync::PoisonError;
use std::{panic, thread};

use skel_runtime::Result;
use skel_runtime::profile::Call;

use super::placer::{Placer, Roster};
use super::{Named, Shared};
use crate::calibrate::calibrate;
use crate::candidate::Candidate;
use crate::history::{History, HistoryFile};
use crate::measure::timed;
use crate::outlook::{PATIENCE, Stage};

/// The assumed seconds to use a history at all: to read it, survey the chains, and save it.
pub(super) const USING_A_HISTORY: f64 = 5e-3;

/// What each byte of its file adds to that, most of all as the trees learn from it.
const USING_A_BYTE: f64 = 1e-7;

/// The assumed seconds to calibrate the host's backends.
const CALIBRATING_THE_HOST: f64 = 0.15;

impl Shared {
    /// Starts to choose among the host's backends if so many seconds of `work` repay that.
    /// If not, it notes how much work will.
    #[cold]
    pub(super) fn start_hosts_for(&self, work: f64) {
        let _starting = self.starting.lock().unwrap_or_else(PoisonError::into_inner);
        if self.placer().is_some() {
            return;
        }
        let bytes = self.settings.file.as_ref().map_or(0, HistoryFile::len);
        let reading = PATIENCE * (USING_A_HISTORY + USING_A_BYTE * bytes as f64);
        if work < reading {
            return self.due.set(reading);
        }
        self.aside(&|| {
            let (history, due) = (self.history(), reading + PATIENCE * CALIBRATING_THE_HOST);
            let is_known = |&(name, executor): &(_, _)| {
                history.rates(Candidate::new(name, executor).id).is_some()
            };
            if work < due && !self.hosts.iter().all(is_known) {
                self.due.set(due);
            } else if self.enlist(Stage::Hosts, history).is_err() {
                // The calls need no choice to run, and memory may be free later.
                self.due.set((2.0 * work).max(work + due));
            }
        });
    }

    /// Starts as far as `stage`, unless that has been done.
    pub(super) fn start(&self, stage: Stage) -> Result<&Placer> {
        let started = || self.placer().filter(|placer| placer.stage() >= stage);
        if let Some(placer) = started() {
            return Ok(placer);
        }
        let _starting = self.starting.lock().unwrap_or_else(PoisonError::into_inner);
        match started() {
            Some(placer) => Ok(placer),
            None => self.aside(&|| self.enlist(stage, self.history())),
        }
    }

    fn aside<R: Send>(&self, work: &(dyn Fn() -> R + Sync)) -> R {
        if !self.settings.starts_aside {
            return work();
        }
        thread::scope(
            |scope| match thread::Builder::new().spawn_scoped(scope, work) {
                Ok(thread) => (thread.join()).unwrap_or_else(|it| panic::resume_unwind(it)),
                Err(_) => work(),
            },
        )
    }

    /// All that is known, here and in the file.
    fn history(&self) -> History {
        let mut history =
            (self.placer()).map_or_else(|| self.settings.history.clone(), Placer::history);
        if let Some(Ok(stored)) = self.settings.file.as_ref().map(HistoryFile::read) {
            history.merge(&stored);
        }
        history
    }

    /// The devices, if `stage` has them. The history learns how long they took to open.
    fn open(&self, stage: Stage, history: &mut History) -> &[Named] {
        let Some(open) = self.open.as_ref().filter(|_| stage > Stage::Hosts) else {
            return &[];
        };
        self.devices.get_or_init(|| {
            let (devices, seconds) = timed(self.settings.clock, open);
            history.add_opening(seconds);
            devices
        })
    }

    /// Makes the placer of `stage`, or of a later one if nothing is left to start. The caller has
    /// the lock.
    fn enlist(&self, stage: Stage, mut history: History) -> Result<&Placer> {
        let (mut roster, mut has_calibrated) = (Roster::default(), false);
        let mut is_whole = stage > Stage::Hosts || self.open.is_none();
        for &(name, executor) in self.hosts.iter().chain(self.open(stage, &mut history)) {
            let (candidate, _call) = (Candidate::new(name, executor), Call::enter(name));
            if let Some(info) = candidate.device.map(|device| device.info())
                && !info.deviations.is_empty()
            {
                let why = format!("it would change the bits: {}", info.deviations.join("; "));
                roster.left_out.push((name, why));
                continue;
            }
            let is_new = history.rates(candidate.id).is_none();
            if is_new && stage == Stage::Known {
                is_whole = false;
                continue;
            }
            has_calibrated |= is_new;
            match is_new.then(|| calibrate(&candidate, self.settings.clock, &mut history)) {
                Some(Err(error)) if candidate.device.is_none() => return Err(error),
                Some(Err(error)) => {
                    let why = format!("its calibration failed: {error}");
                    roster.left_out.push((name, why));
                }
                Some(Ok(())) | None => roster.candidates.push(candidate),
            }
        }
        let stage = if is_whole { Stage::All } else { stage };
        let placer = Placer::new(roster, stage, history, &self.settings);
        if has_calibrated || self.devices.get().is_some() {
            placer.note_news();
        }
        if has_calibrated {
            placer.save();
        }
        Ok(self.placers[stage as usize].get_or_init(|| placer))
    }
}
