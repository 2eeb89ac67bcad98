//! A regression tree that says how far a backend's estimate is off, from a call's features.

use std::fmt;

use crate::work::Work;

const DEPTH: usize = 4;
const SMALLEST_LEAF: usize = 5;
const FOLDS: usize = 5;

/// Fewer chains cannot be held out in earnest.
const FEWEST_CHAINS: usize = 4;

type Feature = (&'static str, fn(&Work) -> f64);

const FEATURES: [Feature; 8] = [
    ("items", |work| work.calls),
    ("bytes", |work| work.bytes),
    ("passes", |work| work.passes),
    ("operations per item", |work| work.operations() / work.calls),
    ("reads per item", |work| work.reads / work.calls),
    ("writes per item", |work| work.writes / work.calls),
    ("branches per item", |work| work.branches / work.calls),
    ("share of f64", |work| work.double / work.operations()),
];

#[derive(Clone, Copy)]
pub(super) struct Example {
    /// Chains are numbered from 0, with no gaps.
    pub(super) chain: usize,
    pub(super) work: Work,
    /// The logarithm of the measured time over the estimate.
    pub(super) miss: f64,
}

enum Tree {
    /// A miss, and the number of its examples.
    Leaf(f64, usize),
    /// The first side has the calls whose feature is at most the limit.
    Split(usize, f64, Box<[Tree; 2]>),
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
}

/// The fewest examples from the start that make a leaf: it must not stand for one chain alone.
fn shortest_leaf(mut chains: impl Iterator<Item = usize>) -> Option<usize> {
    let first = chains.next()?;
    Some((chains.position(|chain| chain != first)? + 2).max(SMALLEST_LEAF))
}

/// The limit on a feature that removes the most squared error, after how much that is.
fn best_limit(examples: &[Example], feature: usize) -> Option<(f64, f64)> {
    let value = |example: &Example| {
        (
            FEATURES[feature].1(&example.work),
            example.miss,
            example.chain,
        )
    };
    let mut sorted: Vec<_> = examples.iter().map(value).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let chains = sorted.iter().map(|example| example.2);
    let len = sorted.len();
    let allowed = shortest_leaf(chains.clone())?..=len.checked_sub(shortest_leaf(chains.rev())?)?;
    let (total, mut below) = (sorted.iter().map(|example| example.1).sum::<f64>(), 0.0);
    let splits = (1..len).filter_map(|count| {
        let (last, next) = (sorted[count - 1], sorted[count]);
        below += last.1;
        let (left, right) = (count as f64, (len - count) as f64);
        let gain = left * right / len as f64 * (below / left - (total - below) / right).powi(2);
        let between = if last.0 > 0.0 {
            (last.0 * next.0).sqrt()
        } else {
            next.0 / 2.0
        };
        // Sizes of one kernel can differ in a feature by rounding alone.
        (allowed.contains(&count) && next.0 > last.0 * 1.001).then_some((gain, between))
    });
    splits.max_by(|a, b| a.0.total_cmp(&b.0))
}

impl Tree {
    fn grow(examples: &[Example], depth: usize) -> Self {
        let features = (0..FEATURES.len()).filter(|_| depth < DEPTH);
        let splits = features.filter_map(|feature| Some((best_limit(examples, feature)?, feature)));
        match splits.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
            // A split must tell apart about 20% in time.
            Some(((gain, limit), feature)) if gain > 0.01 * examples.len() as f64 => {
                let is_below = |example: &&Example| FEATURES[feature].1(&example.work) <= limit;
                let sides: [Vec<_>; 2] = <(_, _)>::into(examples.iter().partition(is_below));
                Self::Split(
                    feature,
                    limit,
                    Box::new(sides.map(|side| Self::grow(&side, depth + 1))),
                )
            }
            _ => Self::Leaf(
                median(examples.iter().map(|it| it.miss).collect()),
                examples.len(),
            ),
        }
    }

    fn miss(&self, work: &Work) -> f64 {
        match self {
            Self::Leaf(miss, _) => *miss,
            Self::Split(feature, limit, sides) => {
                sides[usize::from(FEATURES[*feature].1(work) > *limit)].miss(work)
            }
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        match self {
            Self::Leaf(miss, count) => {
                writeln!(
                    f,
                    "{indent}{:.2} × the estimate ({count} measurements)",
                    miss.exp()
                )
            }
            Self::Split(feature, limit, sides) => {
                let digits = if *limit < 100.0 { 2 } else { 0 };
                writeln!(f, "{indent}if {} ≤ {limit:.digits$}", FEATURES[*feature].0)?;
                sides[0].write(f, depth + 1)?;
                writeln!(f, "{indent}else")?;
                sides[1].write(f, depth + 1)
            }
        }
    }
}

/// How a way of predicting did on chains that it had not seen.
#[derive(Clone, Copy)]
struct Score {
    /// The mean size of the logarithm of the measured time over the predicted.
    mean: f64,
    /// The median error, as a share of the measured time.
    error: f64,
}

impl Score {
    fn of(misses: &[f64]) -> Self {
        Self {
            mean: misses.iter().map(|miss| miss.abs()).sum::<f64>() / misses.len() as f64,
            error: median(misses.iter().map(|miss| (-miss).exp_m1().abs()).collect()),
        }
    }
}

/// A tree, and how it compares with the bare estimate.
pub(super) struct Lesson {
    tree: Tree,
    with_tree: Score,
    without: Score,
}

impl Lesson {
    /// `None` if there are too few chains.
    pub(super) fn learn(examples: &[Example]) -> Option<Self> {
        examples
            .iter()
            .find(|example| example.chain + 1 >= FEWEST_CHAINS)?;
        let mut misses = Vec::new();
        for fold in 0..FOLDS {
            let (held_out, rest): (Vec<Example>, Vec<_>) = examples
                .iter()
                .partition(|example| example.chain % FOLDS == fold);
            let tree = Tree::grow(&rest, 0);
            misses.extend(
                held_out
                    .iter()
                    .map(|example| example.miss - tree.miss(&example.work)),
            );
        }
        Some(Self {
            tree: Tree::grow(examples, 0),
            with_tree: Score::of(&misses),
            without: Score::of(&Vec::from_iter(examples.iter().map(|example| example.miss))),
        })
    }

    fn is_better(&self) -> bool {
        self.with_tree.mean < self.without.mean
    }

    /// What the estimate is multiplied by, if the tree is better than the estimate alone.
    pub(super) fn factor(&self, work: &Work) -> Option<f64> {
        self.is_better().then(|| self.tree.miss(work).exp())
    }

    /// The held-out error of the better of the two.
    pub(super) fn error(&self) -> f64 {
        if self.is_better() {
            self.with_tree
        } else {
            self.without
        }
        .error
    }
}

impl fmt::Display for Lesson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.is_better() {
            "in use"
        } else {
            "not in use"
        };
        let [with, without] = [self.with_tree, self.without].map(|score| score.mean.exp());
        writeln!(
            f,
            "{state}; off by {with:.2}× on unseen kernels, and the estimate by {without:.2}×"
        )?;
        self.tree.write(f, 1)
    }
}

#[cfg(test)]
mod tests {
    use skel_core::random::Rng;

    use super::*;

    fn work(calls: f64, double: f64) -> Work {
        Work {
            calls,
            single: calls,
            double: calls * double,
            ..Work::default()
        }
    }

    /// Odd chains compute in `f64`.
    fn examples(chains: usize, mut miss: impl FnMut(usize) -> f64) -> Vec<Example> {
        let sizes = |chain: usize| {
            let miss = miss(chain);
            (1..7).map(move |power| Example {
                chain,
                work: work(10_f64.powi(power), (chain % 2 * chain) as f64),
                miss,
            })
        };
        (0..chains).flat_map(sizes).collect()
    }

    #[test]
    fn a_rule_that_holds_across_chains_is_learned_and_printed() {
        let examples = examples(12, |chain| if chain % 2 == 1 { 3_f64.ln() } else { 0.0 });
        let lesson = Lesson::learn(&examples).unwrap();
        assert!((lesson.factor(&work(5e4, 20.0)).unwrap() - 3.0).abs() < 1e-9);
        assert_eq!(lesson.factor(&work(5e4, 0.0)), Some(1.0));
        let text = lesson.to_string();
        assert!(
            text.starts_with("in use") && text.contains("\n  if share of f64 ≤ 0.25\n"),
            "{text}"
        );
        assert!(
            text.ends_with("  else\n    3.00 × the estimate (36 measurements)\n"),
            "{text}"
        );
    }

    #[test]
    fn noise_does_not_beat_the_estimate() {
        let mut rng = Rng::new(3, 0);
        let lesson = Lesson::learn(&examples(30, |_| rng.normal_f64())).unwrap();
        assert_eq!(lesson.factor(&work(5e4, 0.0)), None);
    }

    #[test]
    fn three_chains_are_too_few() {
        assert!(Lesson::learn(&examples(3, |_| 1.0)).is_none());
    }
}
