//! Weighing the candidates for a call.

use std::fmt;

use fnv::FnvHashMap;
use skel_runtime::Error;
use skel_runtime::plan::Readiness;
use skel_runtime::profile::{Basis, Prediction, Terms};
use smallvec::smallvec;

use crate::candidate::{Candidate, Each};
use crate::history::Subject;
use crate::model::{Forecast, Model};
use crate::outlook::Prospect;
use crate::reuse::Reuse;
use crate::survey::Survey;
use crate::work::Work;

/// For how many sizes of a chain the forecasts are kept.
const SIZES: usize = 8;

/// A chain is timed again after the first number of calls, then at intervals that double up to the
/// second.
const RETIMING: (u64, u64) = (16, 4096);

/// After a device has run out of memory, this many calls of the chain skip it.
const REST: u64 = 64;

/// A call, and how many steps are left if it is a step of `iterate`.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) survey: &'a Survey,
    pub(crate) steps: Option<usize>,
    /// Whether the same call of `iterate` has already taken steps.
    pub(crate) is_sequel: bool,
}

/// What this process knows about a chain, beyond its times.
#[derive(Clone)]
struct Chain {
    reuse: Reuse,
    calls: u64,
    /// The seconds that each candidate would have saved so far, had its programs been loaded.
    credit: Each<f64>,
    /// For each candidate that ran out of memory, the call at which it is tried again.
    full_until: Each<u64>,
    /// Keyed by [`Survey::size`], the oldest first.
    forecasts: Vec<(u64, Each<Forecast>)>,
}

/// Why a candidate is ruled out.
enum Skip {
    Refused(Error),
    TooSmall,
    Full,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => write!(f, "{error}"),
            Self::TooSmall => f.write_str("the containers exceed its memory"),
            Self::Full => f.write_str("it has just run out of memory"),
        }
    }
}

/// What a call would cost on one candidate.
#[derive(Clone, Copy)]
struct Bid {
    terms: Terms,
    /// The total seconds to compile or load the call's programs.
    building: f64,
    /// That of the least ready program. `None`, which counts as free, until the device is asked.
    readiness: Option<Readiness>,
}

pub(crate) enum Verdict {
    /// This device would win if its programs were loaded, so it must be asked about them.
    Ask(usize),
    /// This device wins, and needs its programs.
    Prepare(usize, Readiness),
    Run {
        winner: usize,
        is_timed: bool,
        prospect: Prospect,
    },
}

pub(crate) type Explanation = (Vec<Prediction>, Vec<(&'static str, String)>);

pub(crate) struct Chooser {
    pub(crate) model: Model,
    chains: FnvHashMap<u64, Chain>,
}

impl Chain {
    fn new(candidates: usize) -> Self {
        Self {
            reuse: Reuse::new(candidates),
            calls: 0,
            credit: smallvec![0.0; candidates],
            full_until: smallvec![0; candidates],
            forecasts: Vec::new(),
        }
    }

    /// The index in `forecasts` for this call's size. It adds the entry if that is missing.
    fn forecast(&mut self, model: &Model, survey: &Survey) -> usize {
        let size = survey.size();
        self.forecasts
            .iter()
            .rposition(|known| known.0 == size)
            .unwrap_or_else(|| {
                if self.forecasts.len() == SIZES {
                    self.forecasts.remove(0);
                }
                self.forecasts
                    .push((size, model.forecast(survey.chain, &survey.work())));
                self.forecasts.len() - 1
            })
    }

    fn bid(
        &self,
        (model, candidates): (&Model, &[Candidate]),
        Request { survey, steps, .. }: Request<'_>,
        index: usize,
        mut terms: Terms,
    ) -> Result<Bid, Skip> {
        let (mut building, mut readiness) = (0.0, Some(Readiness::Loaded));
        let (device, stale) = (candidates[index].device, survey.stale[index]);
        if device.is_none() && stale == 0.0 {
            return Ok(Bid {
                terms,
                building,
                readiness,
            });
        }
        let [inward, outward] = self.reuse.shares(survey, index, steps);
        // Items that the host lacks too must first be downloaded from the device that has the most.
        let others = (0..candidates.len())
            .filter(|&other| other != index && candidates[other].device.is_some());
        let holder = others.min_by(|&a, &b| survey.stale[a].total_cmp(&survey.stale[b]));
        if let (Some(holder), bytes @ 1.0..) = (holder, stale.min(survey.stale_on_host)) {
            terms.transfers += inward * model.overheads(holder).download.at(bytes);
        }
        let Some(device) = device else {
            return Ok(Bid {
                terms,
                building,
                readiness,
            });
        };
        let (info, overheads) = (device.info(), model.overheads(index));
        for pass in &survey.passes {
            let own = pass.program.readiness()[index]
                .clone()
                .transpose()
                .map_err(Skip::Refused)?;
            building += pass.effort.programs
                * match own {
                    Some(Readiness::Uncompiled) => overheads.compile,
                    Some(Readiness::Cached) => overheads.load,
                    Some(Readiness::Loaded) | None => 0.0,
                };
            readiness = readiness.zip(own).map(|(a, b)| a.max(b));
        }
        if survey.held > info.memory as f64 {
            return Err(Skip::TooSmall);
        }
        if self.calls < self.full_until[index] {
            return Err(Skip::Full);
        }
        if stale > 0.0 {
            terms.transfers += inward * overheads.upload.at(stale);
        }
        terms.transfers += outward * overheads.download.at(survey.outputs);
        terms.compilation = (building - self.credit[index]).max(0.0) / steps.unwrap_or(1) as f64;
        Ok(Bid {
            terms,
            building,
            readiness,
        })
    }
}

/// What the `unopened` devices, each with its index in the model, make of a call of so many `seconds`.
fn prospect<'a>(
    model: &Model,
    Request { survey, steps, .. }: Request<'_>,
    seconds: f64,
    unopened: impl Iterator<Item = (usize, &'a Forecast)>,
) -> Prospect {
    let mut best = Prospect {
        seconds,
        ..Prospect::default()
    };
    for (index, forecast) in unopened {
        let overheads = model.overheads(index);
        let upload = overheads.upload.beta * survey.fresh / steps.unwrap_or(1) as f64;
        let gain = 1.0 - (forecast.terms.total() + upload) / seconds;
        if gain > best.gain {
            // A chain that has been timed on a device has its programs in the cache.
            let each = match forecast.basis {
                Basis::History => overheads.load,
                _ => overheads.compile,
            };
            (best.gain, best.building) = (gain, each * survey.programs());
        }
    }
    best
}

impl Chooser {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            chains: FnvHashMap::default(),
        }
    }

    /// `is_new` is false when a call comes back after [`Verdict::Ask`] or [`Verdict::Prepare`].
    pub(crate) fn choose(
        &mut self,
        candidates: &[Candidate],
        request: Request<'_>,
        is_new: bool,
    ) -> Verdict {
        let (Self { model, chains }, survey) = (self, request.survey);
        let chain = chains
            .entry(survey.chain)
            .or_insert_with(|| Chain::new(candidates.len()));
        if is_new && !request.is_sequel {
            chain.reuse.note(survey);
            chain.calls += 1;
        }
        let place = chain.forecast(model, survey);
        let (forecasts, unopened) = chain.forecasts[place].1.split_at(candidates.len());
        let bid = |(index, forecast): (usize, &Forecast)| {
            Some((
                index,
                chain
                    .bid((model, candidates), request, index, forecast.terms)
                    .ok()?,
            ))
        };
        let bids: Each<_> = forecasts.iter().enumerate().filter_map(bid).collect();
        let best = bids
            .iter()
            .min_by(|a, b| a.1.terms.total().total_cmp(&b.1.terms.total()));
        let &(winner, best) = best.expect("the host is never skipped");
        match best.readiness {
            None => return Verdict::Ask(winner),
            Some(Readiness::Loaded) => {}
            Some(readiness) => return Verdict::Prepare(winner, readiness),
        }
        let unopened = (candidates.len()..).zip(unopened);
        let prospect = prospect(model, request, best.terms.total(), unopened);
        for (index, bid) in bids.iter().filter(|(_, bid)| bid.building > 0.0) {
            let saving = best.terms.total() - (bid.terms.total() - bid.terms.compilation);
            chain.credit[*index] += saving.max(0.0) * request.steps.unwrap_or(1) as f64;
        }
        chain.reuse.ran(winner);
        let calls = chain.calls;
        let is_due =
            calls >= RETIMING.0 && (calls.is_power_of_two() || calls.is_multiple_of(RETIMING.1));
        let is_timed =
            (is_due && !request.is_sequel) || !chain.forecasts[place].1[winner].is_settled;
        Verdict::Run {
            winner,
            is_timed,
            prospect,
        }
    }

    /// How ready a candidate's programs are, if the candidate lacks samples of this call. `None` if
    /// it has enough, or is skipped. Once trials have begun, it lacks samples until they agree.
    pub(crate) fn gap(
        &mut self,
        candidates: &[Candidate],
        survey: &Survey,
        index: usize,
        has_begun: bool,
    ) -> Option<Readiness> {
        let chain = self
            .chains
            .entry(survey.chain)
            .or_insert_with(|| Chain::new(candidates.len()));
        let place = chain.forecast(&self.model, survey);
        let (forecast, request) = (
            chain.forecasts[place].1[index],
            Request {
                survey,
                steps: None,
                is_sequel: false,
            },
        );
        let bid = chain.bid((&self.model, candidates), request, index, forecast.terms);
        let has_enough = forecast.is_steady || (forecast.is_settled && !has_begun);
        bid.ok().filter(|_| !has_enough)?.readiness
    }

    /// Notes that a call of `iterate` has taken this many steps.
    pub(crate) fn stepped(&mut self, survey: &Survey, steps: usize) {
        if let Some(chain) = self.chains.get_mut(&survey.chain) {
            chain.reuse.stepped(steps);
        }
    }

    pub(crate) fn ran_out_of_memory(&mut self, survey: &Survey, candidate: usize) {
        if let Some(chain) = self.chains.get_mut(&survey.chain) {
            chain.full_until[candidate] = chain.calls + REST;
        }
    }

    pub(crate) fn learn(&mut self, candidate: usize, subject: Subject, work: Work, seconds: f64) {
        self.model.learn(candidate, subject, work, seconds);
        if let Subject::Chain(chain) = subject
            && let Some(chain) = self.chains.get_mut(&chain)
        {
            chain.forecasts.clear();
        }
    }

    /// Makes all later choices use all that has been measured.
    pub(crate) fn review(&mut self) {
        self.model.review();
        self.chains
            .values_mut()
            .for_each(|chain| chain.forecasts.clear());
    }

    /// A copy of the state of a call's chain, for explaining the call once it has been weighed.
    pub(crate) fn standing(&self, survey: &Survey) -> Standing {
        Standing(self.chains[&survey.chain].clone())
    }
}

/// A chain's state at one call.
pub(crate) struct Standing(Chain);

impl Standing {
    pub(crate) fn explain(
        &self,
        model: &Model,
        candidates: &[Candidate],
        request: Request<'_>,
    ) -> Explanation {
        let (chain, work, size) = (
            request.survey.chain,
            request.survey.work(),
            request.survey.size(),
        );
        let used = self.0.forecasts.iter().find(|known| known.0 == size);
        let forecasts = used.map_or_else(|| model.forecast(chain, &work), |used| used.1.clone());
        let (mut predictions, mut skipped) = Explanation::default();
        for (index, Forecast { terms, basis, .. }) in (0..candidates.len()).zip(forecasts) {
            let name = candidates[index].name;
            match self.0.bid((model, candidates), request, index, terms) {
                Ok(bid) => {
                    let error = model.held_out_error(index, chain, &work, basis);
                    predictions.push(Prediction::new(name, basis, bid.terms, error));
                }
                Err(skip) => skipped.push((name, skip.to_string())),
            }
        }
        (predictions, skipped)
    }

    /// Drops the saved forecasts, so that each later explanation asks the model anew.
    pub(crate) fn without_forecasts(mut self) -> Self {
        self.0.forecasts.clear();
        self
    }
}
