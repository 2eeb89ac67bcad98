//! The candidates of one stage, with what has been learned about them.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Settings;
use crate::candidate::Candidate;
use crate::chooser::Chooser;
use crate::history::{History, HistoryFile};
use crate::measure::Clock;
use crate::model::Model;
use crate::outlook::Stage;
use crate::survey::Surveyor;

/// A process that keeps learning saves its history after so many seconds, in case it is killed.
const SAVING_INTERVAL: f64 = 30.0;

/// The seconds to open the devices, until that has been timed.
const OPENING: f64 = 0.1;

#[derive(Default)]
pub(super) struct Roster {
    /// The history has the rates of each. Those of the host come first, and there is one at least.
    pub(super) candidates: Vec<Candidate>,
    /// The backends that are not candidates, and why.
    pub(super) left_out: Vec<(&'static str, String)>,
}

/// Hands each plan to the candidate that it expects to be fastest. Clones are the same placer.
#[derive(Clone)]
pub(super) struct Placer(Arc<State>);

pub(super) struct State {
    pub(super) candidates: Vec<Candidate>,
    pub(super) left_out: Vec<(&'static str, String)>,
    has_used_a_device: AtomicBool,
    stage: Stage,
    /// The seconds that are still needed to open the devices.
    pub(super) opening: f64,
    /// The index of the candidate that runs whatever needs no choice.
    host: usize,
    pub(super) surveyor: Surveyor,
    chooser: Mutex<Chooser>,
    pub(super) learns: bool,
    pub(super) clock: Clock,
    file: Option<HistoryFile>,
    has_news: AtomicBool,
    /// When the file was last written. The lock is held while it is written.
    saved: Mutex<f64>,
}

impl Deref for Placer {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl Placer {
    pub(super) fn new(roster: Roster, stage: Stage, history: History, settings: &Settings) -> Self {
        let Roster {
            candidates,
            left_out,
        } = roster;
        let (opening, unopened) = match stage {
            Stage::Hosts => (history.opening().unwrap_or(OPENING), history.devices()),
            Stage::Known | Stage::All => (0.0, Vec::new()),
        };
        let ids = candidates.iter().map(|candidate| candidate.id);
        let hosts = candidates.iter().filter(|it| it.device.is_none()).count();
        Self(Arc::new(State {
            host: hosts - 1,
            has_used_a_device: AtomicBool::new(false),
            surveyor: Surveyor::new(&candidates),
            chooser: Mutex::new(Chooser::new(Model::new(
                history,
                ids.chain(unopened),
                hosts,
            ))),
            candidates,
            left_out,
            stage,
            opening,
            learns: settings.learns,
            clock: settings.clock,
            file: settings.file.clone(),
            has_news: AtomicBool::new(false),
            saved: Mutex::new((settings.clock)()),
        }))
    }

    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    pub(super) fn has_used_a_device(&self) -> bool {
        self.has_used_a_device.load(Ordering::Relaxed)
    }

    pub(super) fn note_winner(&self, winner: &Candidate) {
        if winner.device.is_some() {
            self.has_used_a_device.store(true, Ordering::Relaxed);
        }
    }

    pub(super) fn chooser(&self) -> MutexGuard<'_, Chooser> {
        self.chooser.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn host(&self) -> &Candidate {
        &self.candidates[self.host]
    }

    pub(super) fn history(&self) -> History {
        self.chooser().model.history.clone()
    }

    pub(super) fn save(&self) {
        let Some(file) = &self.file else { return };
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_news.swap(false, Ordering::Relaxed) {
            _ = file.add(&self.history());
        }
        *saved = (self.clock)();
    }

    pub(super) fn note_news(&self) {
        self.has_news.store(true, Ordering::Relaxed);
        let saved = self.saved.try_lock().map(|saved| *saved).ok();
        if saved.is_some_and(|saved| (self.clock)() - saved > SAVING_INTERVAL) {
            self.save();
        }
    }
}
