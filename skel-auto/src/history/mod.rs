//! All that has been measured.

mod file;
mod format;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::SystemTime;

pub use file::HistoryFile;
use smallvec::SmallVec;

use crate::work::{Rates, Work};

/// A point keeps its latest samples.
const MOST_SAMPLES: usize = 5;

/// A first call meets cold caches and fresh pages. Three samples outweigh it, and two do if they
/// take this many seconds each.
const LONG: f64 = 0.05;

/// Samples agree if their median is at most this multiple of the least, plus so many seconds.
const AGREEMENT: (f64, f64) = (1.05, 1e-6);

/// What was timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Upload,
    Download,
    Compile,
    /// Loading a program from the disk cache.
    Load,
    /// Opening all devices. It belongs to no one backend.
    Open,
    Chain(u64),
}

/// The id under which the time to open the devices is kept.
const ALL_DEVICES: u64 = 0;

/// A backend's id, a subject and an octave of work.
type Key = (u64, Subject, u32);

/// The measured times of one amount of work.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Point {
    pub(crate) work: Work,
    /// Seconds, the oldest first. There is at least one sample.
    samples: SmallVec<[f64; MOST_SAMPLES]>,
    stamp: Stamp,
}

/// Milliseconds since 1970.
type Stamp = u64;

impl Point {
    /// The median. Of two in the middle it is the lower, as noise only adds time.
    pub(crate) fn seconds(&self) -> f64 {
        let mut samples = self.samples.clone();
        samples.sort_by(f64::total_cmp);
        samples[(samples.len() - 1) / 2]
    }

    /// Whether the median is free of cold caches and of other processes, as far as can be told.
    pub(crate) fn is_steady(&self) -> bool {
        let least = self.samples.iter().copied().fold(f64::INFINITY, f64::min);
        self.is_settled() && self.seconds() <= AGREEMENT.0 * least + AGREEMENT.1
    }

    pub(crate) fn is_settled(&self) -> bool {
        let count = self.samples.len();
        count >= 3 || (count == 2 && self.seconds() >= LONG)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    rates: BTreeMap<u64, (Rates, Stamp)>,
    points: BTreeMap<Key, Point>,
}

fn now() -> Stamp {
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_millis() as Stamp
}

impl History {
    pub(crate) fn rates(&self, backend: u64) -> Option<Rates> {
        self.rates.get(&backend).map(|entry| entry.0)
    }

    pub(crate) fn set_rates(&mut self, backend: u64, rates: Rates) {
        self.rates.insert(backend, (rates, now()));
    }

    /// The ids of the calibrated backends that have memory of their own.
    pub(crate) fn devices(&self) -> Vec<u64> {
        let has_copies = |&id: &u64| self.points(id, Subject::Upload).next().is_some();
        self.rates.keys().copied().filter(has_copies).collect()
    }

    /// The seconds that it takes to open all devices.
    pub(crate) fn opening(&self) -> Option<f64> {
        let mut points = self.points(ALL_DEVICES, Subject::Open);
        points.next().map(Point::seconds)
    }

    pub(crate) fn add_opening(&mut self, seconds: f64) {
        let key = (ALL_DEVICES, Subject::Open);
        self.add(key, Work::default(), seconds, |_| 1.0);
    }

    pub(crate) fn point(&self, backend: u64, subject: Subject, work: &Work) -> Option<&Point> {
        self.points.get(&(backend, subject, work.octave()))
    }

    /// From the least work to the most.
    pub(crate) fn points(&self, backend: u64, subject: Subject) -> impl Iterator<Item = &Point> {
        let points = self
            .points
            .range((backend, subject, 0)..=(backend, subject, u32::MAX));
        points.map(|(_, point)| point)
    }

    /// The points of all chains.
    pub(crate) fn chains(&self, backend: u64) -> impl Iterator<Item = (u64, &Point)> {
        let points = self.points.iter().filter(move |(key, _)| key.0 == backend);
        points.filter_map(|(key, point)| match key.1 {
            Subject::Chain(chain) => Some((chain, point)),
            _ => None,
        })
    }

    /// Adds a sample to its octave's point, scaled to that point's work in the ratio of `estimate`.
    pub(crate) fn add(
        &mut self,
        (backend, subject): (u64, Subject),
        work: Work,
        seconds: f64,
        estimate: impl Fn(&Work) -> f64,
    ) {
        let point = self
            .points
            .entry((backend, subject, work.octave()))
            .or_insert(Point {
                work,
                samples: SmallVec::new(),
                stamp: 0,
            });
        if point.samples.len() == MOST_SAMPLES {
            point.samples.remove(0);
        }
        let seconds = seconds * estimate(&point.work) / estimate(&work);
        point.samples.push(seconds.max(1e-9));
        point.stamp = now().max(point.stamp.saturating_add(1));
    }

    /// Takes what `other` has that is missing here, or newer.
    pub fn merge(&mut self, other: &Self) {
        for (&backend, theirs) in &other.rates {
            let ours = self.rates.entry(backend).or_insert(*theirs);
            if theirs.1 > ours.1 {
                *ours = *theirs;
            }
        }
        for (key, theirs) in &other.points {
            if self
                .points
                .get(key)
                .is_none_or(|ours| theirs.stamp > ours.stamp)
            {
                self.points.insert(*key, theirs.clone());
            }
        }
    }

    /// Forgets the chains' points that were measured longest ago, until `most` are left.
    fn trim(&mut self, most: usize) {
        let chains = self
            .points
            .iter()
            .filter(|(key, _)| matches!(key.1, Subject::Chain(_)));
        let mut ages: Vec<_> = chains.map(|(&key, point)| (point.stamp, key)).collect();
        ages.sort_unstable();
        for (_, key) in ages.into_iter().rev().skip(most) {
            self.points.remove(&key);
        }
    }
}
