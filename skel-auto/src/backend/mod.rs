//! The backend itself: starting it, and keeping its history.

mod fallback;
mod place;
mod trials;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use skel_runtime::Result;
use skel_runtime::plan::{Advance, Executor, Pass, Plan};
use skel_runtime::profile::Call;

use crate::calibrate::calibrate;
use crate::candidate::Candidate;
use crate::chooser::Chooser;
use crate::history::{History, HistoryFile};
use crate::measure::Clock;
use crate::model::Model;
use crate::survey::Surveyor;

/// A process that keeps learning saves its history after so many seconds, in case it is killed.
const SAVING_INTERVAL: f64 = 30.0;

pub struct Settings {
    /// The history at the start, besides what the file has.
    pub history: History,
    pub file: Option<HistoryFile>,
    /// Whether ordinary calls add measurements.
    pub learns: bool,
    /// Gives the time in seconds, from any origin.
    pub clock: fn() -> f64,
}

impl Default for Settings {
    fn default() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self {
            history: History::default(),
            file: None,
            learns: true,
            clock: || START.elapsed().as_secs_f64(),
        }
    }
}

/// Hands each plan to the backend that it expects to be fastest. Clones are the same backend.
#[derive(Clone)]
pub struct Auto(Arc<Shared>);

struct Shared {
    candidates: Vec<Candidate>,
    /// The backends that are not candidates, and why.
    left_out: Vec<(&'static str, String)>,
    /// The index of the candidate that runs whatever needs no choice.
    host: usize,
    surveyor: Surveyor,
    chooser: Mutex<Chooser>,
    learns: bool,
    clock: Clock,
    file: Option<HistoryFile>,
    has_news: AtomicBool,
    /// When the file was last written. The lock is held while it is written.
    saved: Mutex<f64>,
}

impl Auto {
    /// Calibrates those of the named `backends` that the history does not know, and leaves out
    /// devices whose bits can differ. At least one of `backends` runs on the host, and the last
    /// such is the most capable.
    pub fn new(
        backends: &[(&'static str, &'static dyn Executor)],
        settings: Settings,
    ) -> Result<Self> {
        let Settings {
            mut history,
            file,
            learns,
            clock,
        } = settings;
        history.merge(
            &file
                .as_ref()
                .and_then(|file| file.read().ok())
                .unwrap_or_default(),
        );
        let (mut candidates, mut left_out, mut has_news) = (Vec::new(), Vec::new(), false);
        for &(name, executor) in backends {
            let (candidate, _call) = (Candidate::new(name, executor), Call::enter(name));
            if let Some(info) = candidate.device.map(|device| device.info())
                && !info.deviations.is_empty()
            {
                let deviations = info.deviations.join("; ");
                left_out.push((name, format!("it would change the bits: {deviations}")));
                continue;
            }
            let is_new = history.rates(candidate.id).is_none();
            has_news |= is_new;
            match is_new.then(|| calibrate(&candidate, clock, &mut history)) {
                Some(Err(error)) if candidate.device.is_none() => return Err(error),
                Some(Err(error)) => {
                    left_out.push((name, format!("its calibration failed: {error}")))
                }
                Some(Ok(())) | None => candidates.push(candidate),
            }
        }
        let host = candidates
            .iter()
            .rposition(|candidate| candidate.device.is_none());
        let auto = Self(Arc::new(Shared {
            host: host.expect("a backend runs on the host"),
            surveyor: Surveyor::new(&candidates),
            chooser: Mutex::new(Chooser::new(Model::new(history, &candidates))),
            candidates,
            left_out,
            learns,
            clock,
            file,
            has_news: AtomicBool::new(has_news),
            saved: Mutex::new(clock()),
        }));
        auto.save();
        Ok(auto)
    }

    /// A copy of the history so far.
    pub fn history(&self) -> History {
        self.0.chooser().model.history.clone()
    }

    /// Adds any new measurements to the file. If that fails, later runs only lack them.
    pub fn save(&self) {
        let Some(file) = &self.0.file else { return };
        let mut saved = self.0.saved.lock().unwrap_or_else(PoisonError::into_inner);
        if self.0.has_news.swap(false, Ordering::Relaxed) {
            _ = file.add(&self.history());
        }
        *saved = (self.0.clock)();
    }

    fn note_news(&self) {
        self.0.has_news.store(true, Ordering::Relaxed);
        let saved = self.0.saved.try_lock().map(|saved| *saved).ok();
        if saved.is_some_and(|saved| (self.0.clock)() - saved > SAVING_INTERVAL) {
            self.save();
        }
    }

    /// Makes all later choices use all that has been measured.
    pub fn review(&self) {
        self.0.chooser().review();
    }

    /// Each candidate's decision tree, as text.
    pub fn trees(&self) -> String {
        let mut chooser = self.0.chooser();
        chooser.review();
        chooser.model.trees(&self.0.candidates)
    }
}

impl Shared {
    fn chooser(&self) -> MutexGuard<'_, Chooser> {
        self.chooser.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn host(&self) -> &Candidate {
        &self.candidates[self.host]
    }
}

impl Executor for Auto {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.host().executor.run(pass, items) }
    }

    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        self.place(plan, None, &|backend, _| backend.execute(plan))
            .map(drop)
    }

    fn repeat(&self, step: Plan<'_>, steps: usize, advance: Advance<'_>) -> Option<Result<()>> {
        let mut done = 0;
        while done < steps {
            match self.place(step, Some(done..steps), advance) {
                Ok(taken) => done += taken,
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(()))
    }

    fn description(&self) -> String {
        let names = Vec::from_iter(self.0.candidates.iter().map(|candidate| candidate.name));
        format!("the fastest of {} for each call", names.join(", "))
    }

    /// Waits for all candidates, even after one has reported a fault.
    fn wait(&self) -> Result<()> {
        let outcomes = self
            .0
            .candidates
            .iter()
            .map(|candidate| candidate.executor.wait());
        outcomes.fold(Ok(()), Result::and)
    }
}
