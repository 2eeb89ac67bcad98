//! The backend itself. It starts in stages, each once the work could repay it.

mod brief;
mod fallback;
mod place;
mod placer;
mod route;
mod start;
mod trials;

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Instant;

use placer::Placer;
use skel_runtime::Result;
use skel_runtime::plan::{Advance, Executor, Pass, Plan};

use crate::history::{History, HistoryFile};
use crate::outlook::{Outlook, PATIENCE, Seconds, Stage};

/// A backend and its name.
pub type Named = (&'static str, &'static dyn Executor);

/// Opens all devices.
pub type Open = Box<dyn Fn() -> Vec<Named> + Send + Sync>;

pub struct Settings {
    /// The history at the start, besides what the file has.
    pub history: History,
    pub file: Option<HistoryFile>,
    /// Whether ordinary calls add measurements.
    pub learns: bool,
    /// Gives the time in seconds, from any origin.
    pub clock: fn() -> f64,
    /// Whether it starts on a thread of its own, which keeps a calibration out of the caller's
    /// profile and rayon pool.
    pub starts_aside: bool,
}

impl Default for Settings {
    fn default() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self {
            history: History::default(),
            file: None,
            learns: true,
            clock: || START.elapsed().as_secs_f64(),
            starts_aside: false,
        }
    }
}

/// Hands each plan to the backend that it expects to be fastest. Clones are the same backend.
#[derive(Clone)]
pub struct Auto(Arc<Shared>);

struct Shared {
    /// The last is the most capable.
    hosts: Vec<Named>,
    open: Option<Open>,
    devices: OnceLock<Vec<Named>>,
    settings: Settings,
    outlook: Outlook,
    /// The work at which to think again of starting the first stage.
    due: Seconds,
    /// Held while a stage starts.
    starting: Mutex<()>,
    /// One for each stage. The latest has all calls, and has taken over the history.
    placers: [OnceLock<Placer>; 3],
}

impl Auto {
    /// Reads, opens and measures nothing yet. `hosts` has a backend that runs on the host, and
    /// the last is the most capable. Devices whose bits can differ will be left out.
    pub fn new(hosts: Vec<Named>, open: Option<Open>, settings: Settings) -> Self {
        let due = Seconds::default();
        due.set(PATIENCE * start::USING_A_HISTORY);
        Self(Arc::new(Shared {
            hosts,
            open,
            devices: OnceLock::new(),
            settings,
            outlook: Outlook::default(),
            due,
            starting: Mutex::new(()),
            placers: Default::default(),
        }))
    }

    /// As [`new`](Self::new) with backends that are open, but it calibrates at once those that the
    /// history does not know.
    pub fn started(backends: &[Named], settings: Settings) -> Result<Self> {
        let (hosts, devices): (_, Vec<_>) = backends.iter().partition(|it| it.1.device().is_none());
        let auto = Self::new(hosts, Some(Box::new(Vec::new)), settings);
        auto.0.devices.get_or_init(|| devices);
        auto.start().map(|()| auto)
    }

    /// Opens and calibrates all backends, however little work there has been.
    pub fn start(&self) -> Result<()> {
        self.0.start(Stage::All).map(drop)
    }

    /// A copy of the history so far.
    pub fn history(&self) -> History {
        (self.0.placer()).map_or_else(|| self.0.settings.history.clone(), Placer::history)
    }

    /// Adds any new measurements to the file. If that fails, later runs only lack them.
    pub fn save(&self) {
        self.0.placer().inspect(|placer| placer.save());
    }

    /// Makes all later choices use all that has been measured.
    pub fn review(&self) {
        self.0.placer().inspect(|placer| placer.chooser().review());
    }

    /// Each candidate's decision tree, as text.
    pub fn trees(&self) -> Result<String> {
        let placer = self.0.start(Stage::All)?;
        let mut chooser = placer.chooser();
        chooser.review();
        Ok(chooser.model.trees(&placer.candidates))
    }
}

impl Shared {
    fn placer(&self) -> Option<&Placer> {
        self.placers.iter().rev().find_map(OnceLock::get)
    }

    fn host(&self) -> Named {
        *self.hosts.last().expect("a backend runs on the host")
    }
}

impl Executor for Auto {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.host().1.run(pass, items) }
    }

    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        while self
            .0
            .route(plan, None, &|backend, _| backend.execute(plan))?
            == 0
        {}
        Ok(())
    }

    fn repeat(&self, step: Plan<'_>, steps: usize, advance: Advance<'_>) -> Option<Result<()>> {
        let mut done = 0;
        while done < steps {
            match self.0.route(step, Some(done..steps), advance) {
                Ok(taken) => done += taken,
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(()))
    }

    fn description(&self) -> String {
        let (names, others): (Vec<_>, _) = match self.0.placers[Stage::All as usize].get() {
            Some(placer) => (placer.candidates.iter().map(|it| it.name).collect(), ""),
            None => (
                self.0.hosts.iter().map(|host| host.0).collect(),
                self.0.open.as_ref().map_or("", |_| " and any device"),
            ),
        };
        format!("the fastest of {}{others} for each call", names.join(", "))
    }

    /// Waits for all that are open, even after one has reported a fault.
    fn wait(&self) -> Result<()> {
        let all = self
            .0
            .hosts
            .iter()
            .chain(self.0.devices.get().into_iter().flatten());
        all.map(|backend| backend.1.wait())
            .fold(Ok(()), Result::and)
    }
}
