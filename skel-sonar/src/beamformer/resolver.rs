//! Tells apart broadband sources whose beams overlap, as they do on a small array.
//!
//! Sources are added one at a time, each where it explains most, and all are then fitted together.
//! A model never fits exactly, and a false source can take up what is left of a true one. Its
//! signal is then a copy of the true one's, which gives it away.

use std::ops::Range;

use num_complex::Complex32;
use skel::prelude::*;

use super::covariances::Covariances;
use super::descent::{Descent, Model};
use super::mixture::{CHANNELS, SOURCES, saving};
use super::plan::Plan;
use super::screen::Usage;
use super::spectra::Spectra;
use super::tracks::turn;
use super::wavefront::Wavefront;
use crate::complex::phasor;

const FEWEST_CHANNELS: usize = 3;
const FEWEST_FRAMES: usize = 8;
const FEWEST_BINS: usize = 8;
/// Many channels over more wavelengths than this have beams that are narrow enough.
const WIDEST: f64 = 5.0;
/// In degrees. A source that is steep may not show on the level.
const TILT: f64 = 37.0;
const MOST_ROUNDS: usize = 10;

/// What a source must save in each bin: to replace another, to be tried, and to be believed.
/// Noise gives about 0.3.
const WORTH_SWAPPING: f64 = 0.1;
const WORTH_TRYING: f64 = 0.35;
const WORTH_KEEPING: f64 = 1.0;
/// Its least power, as a share of the strongest source's.
const WEAKEST: f64 = 0.04;
/// Echoes do not average out in a look as noise does, so they can pass for weak sources. These
/// times the share of the power that comes from all sides are added to the last two.
const ECHOES: [f64; 2] = [3.0, 0.8];
/// What chance may save in all, beyond its share in each bin.
const CHANCE: f64 = 15.0;
const MOST_COHERENCE: f64 = 0.3;
/// In degrees. One source that moves during a look fits two that are closer.
const CLOSEST: f64 = 8.0;
/// What a lone source saves in each bin if it is there at all, and if the model places it better
/// than the beams do.
const FAINT: f64 = 0.4;
const CLEAR: f64 = 3.0;
/// With this share of the power from all sides, a few channels' beams have peaks of their own.
const DIFFUSE: f64 = 0.15;

pub struct Resolved {
    pub sources: Vec<Wavefront>,
    /// The degrees within which a peak is one of these sources.
    pub reach: f64,
    /// Whether the beams' other peaks in these bins mean nothing.
    pub is_diffuse: bool,
}

/// The sources that share `bins`, unless the beams tell as much.
pub fn resolve(
    plan: &Plan,
    spectra: &Spectra,
    usage: &Usage,
    bins: Range<usize>,
    frames: usize,
) -> skel::Result<Option<Resolved>> {
    let channels = usage.channels(&bins);
    let wavelengths = plan.length * plan.turns_a_metre * bins.end as f64;
    let is_small = channels.len() <= CHANNELS || wavelengths < WIDEST;
    if !is_small || channels.len() < FEWEST_CHANNELS || frames < FEWEST_FRAMES {
        return Ok(None);
    }
    let covariances = &Covariances::new(plan, spectra, usage, &channels, bins)?;
    if covariances.observed.len() < FEWEST_BINS {
        return Ok(None);
    }

    let is_line = plan.line_of(&channels).is_some();
    let is_flat = covariances
        .places
        .iter()
        .all(|place| place.z.abs() < 0.02 * plan.length);
    let tilts = &[0.0, TILT, -TILT][..if is_line { 1 } else { 3 - usize::from(is_flat) }];
    let count = ((25.0 * wavelengths) as usize).clamp(90, 2 * plan.beams);
    let level = (0..count).map(|k| Wavefront::level(360.0 * k as f64 / count as f64));
    let trials: Vec<_> = level
        .flat_map(|level| tilts.iter().map(move |&tilt| level.raised(tilt)))
        .collect();
    let descent = Descent {
        plan,
        covariances,
        frames,
        is_line,
    };
    let leads = trials
        .iter()
        .map(|&trial| descent.leads(trial).map(|lead| lead as f32));
    let resolver = Resolver {
        leads: Vector::from(leads.collect::<Vec<_>>()),
        descent,
        trials,
        channels,
    };
    let count = covariances.observed.len() as f64;
    let (noise, model) = host()?.install(|| -> skel::Result<_> {
        let noise = resolver.descent.fit(&[])?;
        let start = resolver.best_trial(&noise)?.0;
        Ok((noise, resolver.search(resolver.descent.fit(&[start])?)?))
    })?;

    let saved = (noise.cost - model.cost - CHANCE) / count;
    let has_all = resolver.channels.len() <= CHANNELS;
    let is_diffuse = has_all && diffuse_share(&model)? > DIFFUSE;
    let is_better = model.sources.len() > 1 || is_diffuse || has_all && saved > CLEAR;
    Ok(is_better.then(|| Resolved {
        sources: if saved > FAINT {
            model.sources
        } else {
            Vec::new()
        },
        reach: CLOSEST.min(wavelengths.recip().to_degrees()),
        is_diffuse,
    }))
}

/// The search has under a hundred work items and waits for each step, so a device would gain
/// nothing, and NVIDIA's compiler takes minutes over its kernel. The bits are the same.
fn host() -> skel::Result<Backend> {
    let current = Backend::current()?;
    match current.to_string().as_str() {
        "sequential" => Ok(current),
        _ => "rayon".parse().or_else(|_| "sequential".parse()),
    }
}

struct Resolver<'a> {
    descent: Descent<'a>,
    channels: Vec<usize>,
    /// Where a new source may start, and the leads of each.
    trials: Vec<Wavefront>,
    leads: Vector<[f32; CHANNELS]>,
}

impl Resolver<'_> {
    /// Adds to a model of one source, and gives the last that was credible.
    fn search(&self, first: Model) -> skel::Result<Model> {
        let bins = self.descent.covariances.observed.len() as f64;
        let most = self.channels.len().min(SOURCES - 1);
        // A model that is not credible may be a step towards one that is.
        let (mut credible, mut doubtful) = (first, None);
        for _ in 0..MOST_ROUNDS {
            let model = doubtful.as_ref().unwrap_or(&credible);
            let (start, saving) = self.best_trial(model)?;
            let count = model.sources.len();
            // Among several sources, even a poor start may lead to a better set.
            if count == 1 && saving < WORTH_TRYING * bins {
                break;
            }
            let more = self.descent.fit(&[&model.sources[..], &[start]].concat())?;
            let swapped = self
                .without_weakest(&more)?
                .filter(|swapped| swapped.cost < model.cost - WORTH_SWAPPING * bins);

            let saved = swapped.as_ref().unwrap_or(model).cost - more.cost;
            let price = (WORTH_KEEPING + ECHOES[0] * diffuse_share(&more)?) * bins + CHANCE;
            let may_grow = count < most && saved > price;
            if may_grow && self.is_credible(&more)? {
                (credible, doubtful) = (more, None);
            } else if let Some(swapped) = swapped {
                match self.is_credible(&swapped)? {
                    true => (credible, doubtful) = (swapped, None),
                    false => doubtful = Some(swapped),
                }
            } else if may_grow && doubtful.is_none() {
                doubtful = Some(more);
            } else {
                break;
            }
        }
        Ok(credible)
    }

    /// If the newest source has taken the place of an older one, the model without that one.
    fn without_weakest(&self, model: &Model) -> skel::Result<Option<Model>> {
        let (powers, mut sources) = (powers(model)?, model.sources.clone());
        let weakest = (0..powers.len()).min_by(|&a, &b| powers[a].total_cmp(&powers[b]));
        let older = weakest.filter(|&weakest| weakest + 1 < powers.len());
        older
            .map(|older| {
                sources.remove(older);
                self.descent.fit(&sources)
            })
            .transpose()
    }

    /// Where one more source would save most, and how much.
    fn best_trial(&self, model: &Model) -> skel::Result<(Wavefront, f64)> {
        let (observed, leads, bins) =
            (&self.descent.covariances.observed, &self.leads, &model.bins);
        let n = self.descent.covariances.places.len();
        let save = kernel!(|row: usize, trial: usize| {
            let mut steering = [Complex32::ZERO; CHANNELS];
            for i in 0..n {
                steering[i] = phasor(observed[row].bin * leads[trial][i]);
            }
            saving(&bins[row], &steering, n)
        });
        let savings = generate((bins.len(), leads.len()), save)
            .sum_cols()
            .collect_vec()?;
        let best = (0..savings.len())
            .max_by(|&a, &b| savings[a].total_cmp(&savings[b]))
            .unwrap_or(0);
        Ok((
            self.trials[best],
            self.descent.snapshots() * f64::from(savings[best]),
        ))
    }

    fn is_credible(&self, model: &Model) -> skel::Result<bool> {
        let (powers, bins) = (powers(model)?, model.bins.as_slice()?);
        let line = self.descent.plan.line_of(&self.channels);
        let bearing = |s: usize| {
            let bearing = model.sources[s].bearing();
            line.map_or(bearing, |line| line.fold(bearing))
        };
        let weakest = WEAKEST + ECHOES[1] * diffuse_share(model)?;
        let are_distinct = |s: usize, t: usize| {
            let weighted = bins
                .iter()
                .map(|bin| f64::from(bin.powers.sources[s] * bin.coherences[s][t]));
            let coherence = weighted.sum::<f64>() / powers[s] - self.descent.snapshots().recip();
            coherence < MOST_COHERENCE
                && powers[s] > weakest * powers[t]
                && turn(bearing(s), bearing(t)).abs() > CLOSEST
        };
        let count = powers.len();
        Ok((0..count).all(|s| (0..count).all(|t| s == t || are_distinct(s, t))))
    }
}

/// Each source's, summed over the bins.
fn powers(model: &Model) -> skel::Result<Vec<f64>> {
    let bins = model.bins.as_slice()?;
    let total = |s: usize| {
        bins.iter()
            .map(|bin| f64::from(bin.powers.sources[s]))
            .sum()
    };
    Ok((0..model.sources.len()).map(total).collect())
}

fn diffuse_share(model: &Model) -> skel::Result<f64> {
    let bins = model.bins.as_slice()?;
    Ok(bins
        .iter()
        .map(|bin| f64::from(bin.powers.diffuse))
        .sum::<f64>()
        / bins.len() as f64)
}
