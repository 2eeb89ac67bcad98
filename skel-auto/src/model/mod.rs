//! Predicting times from the history.

mod line;
mod training;
mod tree;

use std::cell::OnceCell;

use line::Line;
use skel_runtime::profile::{Basis, Terms};
use training::Trained;
use tree::Example;

use crate::candidate::{Candidate, Each};
use crate::history::{History, Point, Subject};
use crate::work::{Rates, Work};

/// The assumed time of a copy, until one has been timed.
const COPY: Line = Line {
    alpha: 1e-5,
    beta: 2e-10,
};

/// The seconds to compile a program and to load one, until these have been timed.
const COMPILE: f64 = 0.3;
const LOAD: f64 = 0.005;

/// What a kernel would take on one backend, with its inputs and its program there.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub(crate) terms: Terms,
    pub(crate) basis: Basis,
    /// Whether the history has enough samples of this size.
    pub(crate) is_settled: bool,
    /// Whether those also agree.
    pub(crate) is_steady: bool,
}

/// The costs of a device that do not depend on the kernel.
pub(crate) struct Overheads {
    pub(crate) upload: Line,
    pub(crate) download: Line,
    pub(crate) compile: f64,
    pub(crate) load: f64,
}

struct Backend {
    index: usize,
    id: u64,
    rates: Rates,
    overheads: Overheads,
}

pub(crate) struct Model {
    pub(crate) history: History,
    backends: Vec<Backend>,
    /// How many of those run on the host. They come first.
    hosts: usize,
    /// The trees, which are trained when they are first needed.
    trained: OnceCell<Option<Trained>>,
    /// How many more points may settle before the trees are trained again.
    news_allowed: usize,
}

/// The part of an estimate that grows with the work. Lines are fitted against it, as it
/// follows the number of items however loops and threads depend on that.
fn growing(estimate: Terms) -> f64 {
    (estimate.arithmetic + estimate.memory).max(1e-15)
}

impl Overheads {
    fn of(history: &History, id: u64) -> Self {
        let copy = |subject| {
            let points = history.points(id, subject);
            let points =
                Vec::from_iter(points.map(|point| (point.work.bytes.max(1.0), point.seconds())));
            Line {
                alpha: COPY.fit_near(1.0, &points).alpha,
                beta: COPY.fit_near(1e12, &points).beta,
            }
        };
        let time = |subject| history.points(id, subject).next().map(Point::seconds);
        Self {
            upload: copy(Subject::Upload),
            download: copy(Subject::Download),
            compile: time(Subject::Compile).unwrap_or(COMPILE),
            load: time(Subject::Load).unwrap_or(LOAD),
        }
    }
}

impl Model {
    /// `history` must have the rates of each of `ids`: those of the candidates, and then those of any
    /// devices that are not open.
    pub(crate) fn new(history: History, ids: impl Iterator<Item = u64>, hosts: usize) -> Self {
        let backend = |(index, id)| Backend {
            index,
            id,
            rates: history.rates(id).expect("it has been calibrated"),
            overheads: Overheads::of(&history, id),
        };
        let mut model = Self {
            backends: ids.enumerate().map(backend).collect(),
            hosts,
            history,
            trained: OnceCell::new(),
            news_allowed: 0,
        };
        model.review();
        model
    }

    pub(crate) fn overheads(&self, candidate: usize) -> &Overheads {
        &self.backends[candidate].overheads
    }

    pub(crate) fn learn(&mut self, candidate: usize, subject: Subject, work: Work, seconds: f64) {
        let (history, backend) = (&mut self.history, &mut self.backends[candidate]);
        let (id, rates) = (backend.id, backend.rates);
        if !matches!(subject, Subject::Chain(_)) {
            history.add((id, subject), work, seconds, |work| COPY.at(work.bytes));
            return backend.overheads = Overheads::of(history, id);
        }
        let is_settled = |history: &History| {
            history
                .point(id, subject, &work)
                .is_some_and(Point::is_settled)
        };
        let was_settled = is_settled(history);
        history.add((id, subject), work, seconds, |work| {
            rates.estimate(work).total()
        });
        if !was_settled && is_settled(history) {
            match self.news_allowed {
                0 => self.review(),
                _ => self.news_allowed -= 1,
            }
        }
    }

    /// Drops the trees, so that they are trained again on the whole history.
    pub(crate) fn review(&mut self) {
        let points = self
            .backends
            .iter()
            .flat_map(|backend| self.history.chains(backend.id));
        (self.news_allowed, self.trained) = (points.count() / 4, OnceCell::new());
    }

    fn trained(&self) -> Option<&Trained> {
        let examples = |backend: &Backend| {
            let settled = self
                .history
                .chains(backend.id)
                .filter(|(_, point)| point.is_settled());
            Vec::from_iter(settled.map(|(chain, point)| {
                let (work, seconds) = (point.work, point.seconds());
                let miss = (seconds / backend.rates.estimate(&work).total().max(1e-15)).ln();
                (Example { chain, work, miss }, seconds)
            }))
        };
        let learn = || {
            Trained::learn(
                &Vec::from_iter(self.backends.iter().map(examples)),
                self.hosts,
            )
        };
        self.trained.get_or_init(learn).as_ref()
    }

    /// A chain's points as `(x, t)`, from the least work.
    fn points(&self, backend: &Backend, chain: u64, only_settled: bool) -> Vec<(f64, f64)> {
        let points = self.history.points(backend.id, Subject::Chain(chain));
        let points = points.filter(|point| point.is_settled() || !only_settled);
        let xt = |point: &Point| {
            (
                growing(backend.rates.estimate(&point.work)),
                point.seconds(),
            )
        };
        points.map(xt).collect()
    }

    /// The line for a chain that has no history.
    fn guess(&self, backend: &Backend, work: &Work) -> (Line, Basis) {
        let factor = self
            .trained()
            .and_then(|trained| trained.factor(backend.index, work));
        let (beta, basis) = factor.map_or((1.0, Basis::Estimate), |factor| (factor, Basis::Tree));
        let alpha = beta * backend.rates.estimate(work).launch;
        (Line { alpha, beta }, basis)
    }

    pub(crate) fn forecast(&self, chain: u64, work: &Work) -> Each<Forecast> {
        let fit = |backend: &Backend| {
            let (x, (guess, basis)) = (
                growing(backend.rates.estimate(work)),
                self.guess(backend, work),
            );
            let points = self.points(backend, chain, true);
            (
                guess,
                basis,
                (!points.is_empty()).then(|| guess.fit_near(x, &points)),
            )
        };
        let fits: Each<_> = self.backends.iter().map(fit).collect();
        // Where a guess was wrong on one backend, as about a loop's length, it likely is on all. A
        // slowdown counts only by its square root, so that a close rival is still tried.
        let misses = fits
            .iter()
            .filter_map(|(guess, _, fit)| Some(fit.as_ref()?.beta / guess.beta));
        let miss = misses
            .filter(|&miss| miss > 0.0)
            .reduce(f64::min)
            .unwrap_or(1.0);
        let forecast =
            |(backend, &(mut line, mut basis, fit)): (&Backend, &(Line, Basis, Option<Line>))| {
                let estimate = backend.rates.estimate(work);
                line.beta *= miss.min(miss.sqrt());
                if let Some(fit) = fit {
                    (line, basis) = (fit, Basis::History);
                }
                // A first call is slow for many reasons, so an unsettled point counts only if it is
                // quicker than predicted.
                let x = growing(estimate);
                let early = line.fit_near(x, &self.points(backend, chain, false));
                let point = self.history.point(backend.id, Subject::Chain(chain), work);
                let is_settled = point.is_some_and(Point::is_settled);
                if point.is_some() && !is_settled && early.at(x) < line.at(x) {
                    (line, basis) = (early, Basis::History);
                }
                let terms = Terms {
                    launch: line.alpha,
                    arithmetic: line.beta * estimate.arithmetic,
                    memory: line.beta * estimate.memory,
                    ..estimate
                };
                Forecast {
                    terms,
                    basis,
                    is_settled,
                    is_steady: point.is_some_and(Point::is_steady),
                }
            };
        let mut forecasts: Each<_> = self.backends.iter().zip(&fits).map(forecast).collect();
        self.keep_order(work, &mut forecasts[..self.hosts]);
        forecasts
    }

    /// Lets no tree put one of the `hosts` ahead of the one that the estimates prefer.
    fn keep_order(&self, work: &Work, hosts: &mut [Forecast]) {
        let estimate = |&index: &usize| self.backends[index].rates.estimate(work).total();
        let first = (0..hosts.len()).min_by(|a, b| estimate(a).total_cmp(&estimate(b)));
        let Some(first) = first.filter(|&first| hosts[first].basis == Basis::Tree) else {
            return;
        };
        let least = hosts[first].terms.total();
        for Forecast { terms, basis, .. } in hosts {
            if *basis == Basis::Tree && terms.total() < least {
                let factor = 1.01 * least / terms.total();
                for term in [&mut terms.launch, &mut terms.arithmetic, &mut terms.memory] {
                    *term *= factor;
                }
            }
        }
    }

    /// See [`Prediction::held_out_error`](skel_runtime::profile::Prediction::held_out_error).
    pub(crate) fn held_out_error(
        &self,
        candidate: usize,
        chain: u64,
        work: &Work,
        basis: Basis,
    ) -> Option<f64> {
        let backend = &self.backends[candidate];
        if basis != Basis::History {
            return self.trained()?.error(candidate);
        }
        let points = self.points(backend, chain, true);
        let (&(x, time), rest) = points.split_last().filter(|(_, rest)| !rest.is_empty())?;
        let predicted = self.guess(backend, work).0.fit_near(x, rest).at(x);
        Some((predicted / time - 1.0).abs())
    }

    pub(crate) fn trees(&self, candidates: &[Candidate]) -> String {
        match self.trained() {
            Some(trained) => trained.text(candidates.iter().map(|candidate| candidate.name)),
            None => "The trees are not in use, as too few kernels have been measured.\n".into(),
        }
    }
}
