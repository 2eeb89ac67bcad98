//! Joins the bearings of successive looks into tracks, and lists the transients that belong to
//! none, in bounded memory.

use std::cmp::Reverse;

use super::aperture::Line;
use super::look::{Bearing, Look, Transient, level};

/// The most degrees by which a source's bearing may change between two sightings.
const GATE: f64 = 20.0;
/// A track ends when this many looks pass without it.
const PATIENCE: usize = 10;
/// Fewer sightings may be chance, unless there are hardly more looks.
const FEWEST_SIGHTINGS: usize = 3;
/// Or unless two in a row agree within so many degrees.
const AGREEMENT: f64 = 1.5;
const MOST_TRACKS: usize = 100;
const MOST_TRANSIENTS: usize = 1000;
/// In degrees, between a transient and a track.
const SAME_BEARING: f64 = 10.0;
/// A ratio of powers that a syllable does not reach.
const STANDS_OUT: f64 = 10.0;
/// In decibels from one look to the next. A steady sound changes less.
const CHANGE: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub time: f64,
    pub bearing: f64,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub first: Sighting,
    pub last: Sighting,
    /// The line whose mirror image it may be.
    pub line: Option<Line>,
    sightings: usize,
    /// The looks since the last sighting.
    missed: usize,
    /// The sightings in a row, up to the last and at most.
    runs: (usize, usize),
    /// The turn from the first bearing to the last, which counts whole circles.
    turned: f64,
    turned_sum: f64,
    power_sum: f64,
    most_power: f64,
    last_power: f64,
    /// The sightings at which its level had changed.
    changes: usize,
}

impl Track {
    pub fn mean_bearing(&self) -> f64 {
        (self.first.bearing + self.turned_sum / self.sightings as f64).rem_euclid(360.0)
    }

    /// The mean power of the beam that points at it, in Pa².
    pub fn power(&self) -> f64 {
        self.power_sum / self.sightings as f64
    }

    fn new(look: &Look, bearing: Bearing) -> Self {
        let sighting = Sighting {
            time: look.time,
            bearing: bearing.degrees,
        };
        let power = look.power_at(bearing.degrees);
        Self {
            first: sighting,
            last: sighting,
            line: bearing.line,
            sightings: 1,
            missed: 0,
            runs: (1, 1),
            turned: 0.0,
            turned_sum: 0.0,
            power_sum: power,
            most_power: power,
            last_power: power,
            changes: 0,
        }
    }

    fn extend(&mut self, look: &Look, bearing: f64) {
        let power = look.power_at(bearing);
        let run = if self.missed == 1 { self.runs.0 + 1 } else { 1 };
        self.turned += turn(self.last.bearing, bearing);
        self.turned_sum += self.turned;
        self.power_sum += power;
        self.changes += usize::from((level(power) - level(self.last_power)).abs() > CHANGE);
        self.last_power = power;
        self.most_power = self.most_power.max(power);
        self.last = Sighting {
            time: look.time,
            bearing,
        };
        self.sightings += 1;
        (self.runs, self.missed) = ((run, self.runs.1.max(run)), 0);
    }

    /// Whether its level keeps changing. One transient makes up to three changes.
    fn is_talker(&self) -> bool {
        self.changes > 3 && 2 * self.changes >= self.sightings
    }

    /// Whether a transient is only a part of this lasting sound. A talker's echoes, or the
    /// syllables of two, may seem to come from well away.
    fn includes(&self, transient: &Transient) -> bool {
        // The transient itself may be what made the loudest look so.
        let usual = (self.power_sum - self.most_power) / (self.sightings - 1).max(1) as f64;
        let reach = if self.is_talker() {
            4.0 * transient.spread
        } else {
            0.0
        };
        self.runs.1 >= FEWEST_SIGHTINGS
            && turn(self.last.bearing, transient.bearing.degrees).abs() < reach.max(SAME_BEARING)
            && transient.power < STANDS_OUT * usual
    }
}

/// All that a run has found.
pub struct Sources {
    /// Those that were seen most often, clockwise from the bow.
    pub tracks: Vec<Track>,
    /// The loudest, in the order of time.
    pub transients: Vec<Transient>,
    /// How many more of each there were.
    pub unlisted: (usize, usize),
}

pub struct Tracks {
    open: Vec<Track>,
    /// Transients that a track may yet turn out to include, and their ages in looks.
    recent: Vec<(Transient, usize)>,
    found: Sources,
    fewest_sightings: usize,
}

impl Tracks {
    pub fn new(looks: usize) -> Self {
        Self {
            open: Vec::new(),
            recent: Vec::new(),
            found: Sources {
                tracks: Vec::new(),
                transients: Vec::new(),
                unlisted: (0, 0),
            },
            fewest_sightings: FEWEST_SIGHTINGS.min(looks.div_ceil(2)),
        }
    }

    pub fn add(&mut self, look: &Look) {
        // The closest pairs go first, and tracks that were seen lately before others.
        let mut pairs = Vec::new();
        for (index, track) in self.open.iter_mut().enumerate() {
            track.missed += 1;
            for (source, bearing) in look.bearings.iter().enumerate() {
                let gap = turn(track.last.bearing, bearing.degrees).abs();
                if gap <= GATE && track.line == bearing.line {
                    pairs.push((gap + track.missed as f64, index, source));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut unclaimed: Vec<_> = look.bearings.iter().copied().map(Some).collect();
        for (_, index, source) in pairs {
            if self.open[index].missed > 0
                && let Some(bearing) = unclaimed[source].take()
            {
                self.open[index].extend(look, bearing.degrees);
            }
        }
        self.open.extend(
            unclaimed
                .into_iter()
                .flatten()
                .map(|bearing| Track::new(look, bearing)),
        );

        self.recent.iter_mut().for_each(|(_, age)| *age += 1);
        self.recent
            .extend(look.transients.iter().map(|&transient| (transient, 0)));
        self.recent
            .retain(|(transient, _)| !self.open.iter().any(|track| track.includes(transient)));
        self.end(PATIENCE, PATIENCE + FEWEST_SIGHTINGS);
    }

    pub fn finish(mut self) -> Sources {
        self.end(0, 0);
        (self.found.tracks).sort_by(|a, b| a.mean_bearing().total_cmp(&b.mean_bearing()));
        (self.found.transients).sort_by(|a, b| a.start.total_cmp(&b.start));
        self.found
    }

    fn end(&mut self, missed: usize, age: usize) {
        let Self {
            open,
            recent,
            found,
            fewest_sightings,
        } = self;
        // The echoes of a held vowel agree from one look to the next.
        let has_talker = open.iter().any(Track::is_talker);
        let is_source = |track: &Track| {
            // A transient between two looks shows in both.
            let between = |(transient, _): &(Transient, _)| {
                transient.end > track.first.time && transient.start < track.last.time
            };
            track.sightings >= *fewest_sightings
                || !has_talker
                    && track.runs.1 == 2
                    && track.turned.abs() < AGREEMENT
                    && !recent.iter().any(between)
        };
        found.tracks.extend(
            open.extract_if(.., |track| track.missed >= missed)
                .filter(is_source),
        );
        found.tracks.sort_by_key(|track| Reverse(track.sightings));
        found.unlisted.0 += found.tracks.len().saturating_sub(MOST_TRACKS);
        found.tracks.truncate(MOST_TRACKS);

        found.transients.extend(
            recent
                .extract_if(.., |recent| recent.1 >= age)
                .map(|recent| recent.0),
        );
        found.transients.sort_by(|a, b| b.power.total_cmp(&a.power));
        found.unlisted.1 += found.transients.len().saturating_sub(MOST_TRANSIENTS);
        found.transients.truncate(MOST_TRANSIENTS);
    }
}

/// The shorter way round from one bearing to another, clockwise.
pub fn turn(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
