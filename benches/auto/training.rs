//! Tuning on each program, so that any can be held out.

use skel::Backend;
use skel_auto::{Auto, History, Named, Settings};

use crate::programs::Program;

pub type Backends = Vec<Named>;

pub fn start(backends: &Backends, settings: Settings) -> (Auto, Backend) {
    let auto = Auto::started(backends, settings).unwrap();
    (auto.clone(), Backend::from_executor("auto", auto))
}

/// As [`start`], from what `history` has measured.
pub fn resume(backends: &Backends, history: History, mut settings: Settings) -> (Auto, Backend) {
    settings.history = history;
    start(backends, settings)
}

pub fn tune(program: &Program, size: usize, auto: &Backend) {
    let auto = auto.clone();
    program.visit(size, move |steps| {
        auto.install(|| skel_auto::while_tuning(|| steps(1)))
    });
}

pub struct Training {
    pub calibration: History,
    lessons: Vec<(&'static str, History)>,
}

impl Training {
    pub fn new(programs: &[Program], backends: &Backends, settings: impl Fn() -> Settings) -> Self {
        let calibration = start(backends, settings()).0.history();
        let lesson = |program: &Program| {
            let (auto, backend) = resume(backends, calibration.clone(), settings());
            crate::sizes()
                .into_iter()
                .for_each(|size| tune(program, size, &backend));
            (program.family(), auto.history())
        };
        Self {
            lessons: programs.iter().map(lesson).collect(),
            calibration,
        }
    }

    /// What was measured of all programs but those of one family, if one is given.
    pub fn without(&self, family: Option<&str>) -> History {
        let mut history = self.calibration.clone();
        let others = self
            .lessons
            .iter()
            .filter(|lesson| Some(lesson.0) != family);
        others.for_each(|lesson| history.merge(&lesson.1));
        history
    }
}
