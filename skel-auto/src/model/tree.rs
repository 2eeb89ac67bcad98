//! A regression tree that says how far a backend's estimate is off, from a call's features.

use std::collections::BTreeSet;
use std::fmt;

use crate::work::Work;

const DEPTH: usize = 3;
const SMALLEST_LEAF: usize = 5;

/// A leaf must not stand for the quirks of a few chains. It has so many at least, and one in so
/// many of all.
const CHAINS_IN_LEAF: (usize, usize) = (3, 5);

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
    pub(super) chain: u64,
    pub(super) work: Work,
    /// The logarithm of the measured time over the estimate.
    pub(super) miss: f64,
}

pub(super) enum Tree {
    /// A miss, and the number of its examples.
    Leaf(f64, usize),
    /// The first side has the calls whose feature is at most the limit.
    Split(usize, f64, Box<[Tree; 2]>),
}

pub(super) fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
}

/// The fewest examples, counted from the first, that are enough for a leaf of `least` chains.
fn shortest_leaf(mut chains: impl Iterator<Item = u64>, least: usize) -> Option<usize> {
    let mut seen = BTreeSet::new();
    let last = chains.position(|chain| seen.insert(chain) && seen.len() == least)?;
    Some(SMALLEST_LEAF.max(last + 1))
}

/// The most squared error that a limit on `feature` removes, and that limit.
fn best_limit(examples: &[Example], feature: usize, least: usize) -> Option<(f64, f64)> {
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
    let allowed = shortest_leaf(chains.clone(), least)?
        ..=len.checked_sub(shortest_leaf(chains.rev(), least)?)?;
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
    pub(super) fn new(examples: &[Example]) -> Self {
        let chains = BTreeSet::from_iter(examples.iter().map(|example| example.chain)).len();
        Self::grow(examples, 0, CHAINS_IN_LEAF.0.max(chains / CHAINS_IN_LEAF.1))
    }

    fn grow(examples: &[Example], depth: usize, least: usize) -> Self {
        let features = (0..FEATURES.len()).filter(|_| depth < DEPTH);
        let splits =
            features.filter_map(|feature| Some((best_limit(examples, feature, least)?, feature)));
        match splits.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
            // The two sides of a split must differ by about 20% in time.
            Some(((gain, limit), feature)) if gain > 0.01 * examples.len() as f64 => {
                let is_below = |example: &&Example| FEATURES[feature].1(&example.work) <= limit;
                let sides: [Vec<_>; 2] = <(_, _)>::into(examples.iter().partition(is_below));
                Self::Split(
                    feature,
                    limit,
                    Box::new(sides.map(|side| Self::grow(&side, depth + 1, least))),
                )
            }
            _ => Self::Leaf(
                median(examples.iter().map(|it| it.miss).collect()),
                examples.len(),
            ),
        }
    }

    pub(super) fn miss(&self, work: &Work) -> f64 {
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

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 1)
    }
}
