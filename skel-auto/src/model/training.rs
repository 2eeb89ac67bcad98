//! A tree for each backend, and whether the trees beat the bare estimates.
//!
//! The trees are used all together or not at all. Much of what they correct is common to all
//! backends, such as a loop's length, so correcting only some would tilt the choice.
//!
//! Among the host's backends the estimates still choose. Those are often so close that the errors
//! of two trees would decide.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::tree::{Example, Tree, median};
use crate::work::Work;

const FOLDS: usize = 5;

/// With fewer chains than this, holding some out is no real test.
const FEWEST_CHAINS: usize = 4;

/// The trees must be closer by so many standard errors, as luck makes them closer half the time.
const SIGNIFICANCE: f64 = 2.0;

/// An example, and the seconds that were measured.
pub(super) type Measured = (Example, f64);

/// The logarithms of a call's times on one backend.
struct Times {
    is_on_host: bool,
    estimated: f64,
    predicted: f64,
    measured: f64,
}

/// How a way of predicting did on chains that it had not seen.
struct Score {
    /// The geometric mean of the factors by which predictions were off.
    factor: f64,
    /// The geometric mean of the chosen backend's time over the best, where several were measured.
    loss: f64,
    /// For each backend, the median error as a share of the measured time.
    errors: Vec<Option<f64>>,
    /// For each chain, the mean logarithm of the factors by which it was off.
    misses: Vec<f64>,
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len().max(1) as f64
}

impl Score {
    /// `correction` gives the logarithm of the factor on a backend's estimate.
    fn of(
        backends: &[Vec<Measured>],
        hosts: usize,
        correction: impl Fn(usize, &Example) -> f64,
    ) -> Self {
        let (mut misses, mut errors) = (BTreeMap::<_, Vec<f64>>::new(), Vec::new());
        let mut calls = BTreeMap::<_, Vec<Times>>::new();
        for (backend, examples) in backends.iter().enumerate() {
            let mut own = Vec::new();
            for (example, seconds) in examples {
                let miss = example.miss - correction(backend, example);
                let call = calls.entry((example.chain, example.work.calls as u64));
                call.or_default().push(Times {
                    is_on_host: backend < hosts,
                    estimated: seconds.ln() - example.miss,
                    predicted: seconds.ln() - miss,
                    measured: seconds.ln(),
                });
                misses.entry(example.chain).or_default().push(miss.abs());
                own.push((-miss).exp_m1().abs());
            }
            errors.push((!own.is_empty()).then(|| median(own)));
        }
        let losses = calls
            .values()
            .filter(|times| times.len() > 1)
            .filter_map(|times| {
                let (hosts, devices): (Vec<&Times>, _) = times.iter().partition(|it| it.is_on_host);
                let host = hosts
                    .into_iter()
                    .min_by(|a, b| a.estimated.total_cmp(&b.estimated));
                let rivals = host.into_iter().chain(devices);
                let chosen = rivals.min_by(|a, b| a.predicted.total_cmp(&b.predicted))?;
                Some(chosen.measured - times.iter().map(|it| it.measured).reduce(f64::min)?)
            });
        Self {
            factor: mean(&Vec::from_iter(misses.values().flatten().copied())).exp(),
            loss: mean(&Vec::from_iter(losses)).exp(),
            errors,
            misses: misses.values().map(|own| mean(own)).collect(),
        }
    }

    /// Whether it is surely closer than `other` on the same chains, and chooses no worse.
    fn beats(&self, other: &Self) -> bool {
        let pairs = other.misses.iter().zip(&self.misses);
        let gains = Vec::from_iter(pairs.map(|(theirs, ours)| theirs - ours));
        let gain = mean(&gains);
        let squares = Vec::from_iter(gains.iter().map(|each| (each - gain).powi(2)));
        let standard_error = (mean(&squares) / (gains.len() - 1) as f64).sqrt();
        gain > SIGNIFICANCE * standard_error && self.loss <= other.loss
    }
}

pub(super) struct Trained {
    /// `None` for a backend that has run too few chains.
    trees: Vec<Option<Tree>>,
    with_trees: Score,
    without: Score,
    is_better: bool,
}

fn chains<'a>(examples: impl IntoIterator<Item = &'a Measured>) -> BTreeSet<u64> {
    examples
        .into_iter()
        .map(|(example, _)| example.chain)
        .collect()
}

impl Trained {
    /// Takes each backend's measurements, those of the `hosts` first. `None` if no backend has run enough chains.
    pub(super) fn learn(backends: &[Vec<Measured>], hosts: usize) -> Option<Self> {
        let all = chains(backends.iter().flatten()).into_iter();
        let folds: BTreeMap<_, _> = all.zip((0..FOLDS).cycle()).collect();
        let grow = |held_out: Option<usize>| {
            let tree = |own: &Vec<Measured>| {
                let rest = own
                    .iter()
                    .map(|it| it.0)
                    .filter(|it| Some(folds[&it.chain]) != held_out);
                (chains(own).len() >= FEWEST_CHAINS).then(|| Tree::new(&Vec::from_iter(rest)))
            };
            Vec::from_iter(backends.iter().map(tree))
        };
        let trees = Some(grow(None)).filter(|trees| trees.iter().any(Option::is_some))?;
        let partial = Vec::from_iter((0..FOLDS).map(Some).map(grow));
        let unseen = |backend, example: &Example| {
            miss(&partial[folds[&example.chain]], backend, &example.work)
        };
        let (with_trees, without) = (
            Score::of(backends, hosts, unseen),
            Score::of(backends, hosts, |_, _| 0.0),
        );
        Some(Self {
            trees,
            is_better: with_trees.beats(&without),
            with_trees,
            without,
        })
    }

    /// What a backend's estimate is multiplied by, if the trees are in use.
    pub(super) fn factor(&self, backend: usize, work: &Work) -> Option<f64> {
        self.is_better
            .then(|| miss(&self.trees, backend, work).exp())
    }

    /// The held-out error of the trees or the estimates, whichever are in use.
    pub(super) fn error(&self, backend: usize) -> Option<f64> {
        let score = if self.is_better {
            &self.with_trees
        } else {
            &self.without
        };
        score.errors[backend].filter(|_| self.trees[backend].is_some())
    }

    pub(super) fn text<'a>(&self, names: impl Iterator<Item = &'a str>) -> String {
        let state = if self.is_better {
            "in use"
        } else {
            "not in use"
        };
        let mut text = format!("The trees are {state}. On kernels that were held out:\n");
        for (name, score) in [("trees", &self.with_trees), ("estimates", &self.without)] {
            let (factor, lost) = (score.factor, 100.0 * (score.loss - 1.0));
            _ = writeln!(
                text,
                "  the {name} are off by {factor:.2}×, and their choices lose {lost:.1}%"
            );
        }
        for (name, tree) in names.zip(&self.trees) {
            _ = match tree {
                Some(tree) => write!(text, "{name}\n{tree}"),
                None => writeln!(text, "{name}\n  the mean of the other trees"),
            };
        }
        text
    }
}

/// A backend that has no tree takes the mean of the others.
fn miss(trees: &[Option<Tree>], backend: usize, work: &Work) -> f64 {
    let all = || trees.iter().flatten();
    let mean = || all().map(|tree| tree.miss(work)).sum::<f64>() / all().count() as f64;
    trees[backend]
        .as_ref()
        .map_or_else(mean, |tree| tree.miss(work))
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use skel_kernel::random::Rng;

    use super::*;

    fn work(calls: f64, double: f64) -> Work {
        Work {
            calls,
            single: calls,
            double: calls * double,
            ..Work::default()
        }
    }

    /// Odd chains compute in `f64`. The estimate is `rate` for each call.
    fn examples(chains: u64, rate: f64, mut miss: impl FnMut(u64) -> f64) -> Vec<Measured> {
        let sizes = |chain: u64| {
            let miss = miss(chain);
            (1..7).map(move |power| {
                let work = work(10_f64.powi(power), (chain % 2 * chain) as f64);
                (
                    Example { chain, work, miss },
                    work.calls * rate * miss.exp(),
                )
            })
        };
        (0..chains).flat_map(sizes).collect()
    }

    #[test]
    fn a_rule_that_holds_across_chains_is_learned_and_printed() {
        let slow_f64 = examples(12, 1.0, |chain| (chain % 2) as f64 * 3_f64.ln());
        let trained = Trained::learn(&[slow_f64, Vec::new()], 1).unwrap();
        for backend in [0, 1] {
            assert_abs_diff_eq!(
                trained.factor(backend, &work(5e4, 20.0)).unwrap(),
                3.0,
                epsilon = 1e-9
            );
            assert_eq!(trained.factor(backend, &work(5e4, 0.0)), Some(1.0));
        }
        let expected = "old
  if share of f64 ≤ 0.25
    1.00 × the estimate (36 measurements)
  else
    3.00 × the estimate (36 measurements)
new
  the mean of the other trees
";
        let text = trained.text(["old", "new"].into_iter());
        assert!(
            text.starts_with("The trees are in use") && text.ends_with(expected),
            "{text}"
        );
    }

    #[test]
    fn noise_does_not_beat_the_estimate() {
        let mut rng = Rng::new(3, 0);
        let trained = Trained::learn(&[examples(30, 1.0, |_| rng.normal_f64())], 1).unwrap();
        assert_eq!(trained.factor(0, &work(5e4, 0.0)), None);
    }

    #[test]
    fn trees_that_are_closer_but_choose_worse_are_not_used() {
        // The second backend is slower at the shared chains, but has also run many chains that are
        // quick on it.
        let first = examples(4, 1.0, |_| 0.0);
        let second = examples(30, 2.0, |chain| if chain < 4 { 0.0 } else { -3.0 });
        let trained = Trained::learn(&[first, second], 1).unwrap();
        assert!(trained.with_trees.factor < trained.without.factor);
        assert_eq!(trained.factor(1, &work(5e4, 0.0)), None);
    }

    #[test]
    fn three_chains_are_too_few() {
        assert!(Trained::learn(&[examples(3, 1.0, |_| 1.0)], 1).is_none());
    }
}
