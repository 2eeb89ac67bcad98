//! Joins the bearings of successive looks into tracks, in bounded memory.

use std::cmp::Reverse;

use super::look::Look;

/// The most degrees by which a source's bearing may change between two sightings.
const GATE: f64 = 20.0;
/// A track ends when this many looks pass without it.
const PATIENCE: usize = 10;
/// Fewer sightings may be chance, unless there are hardly more looks.
const FEWEST_SIGHTINGS: usize = 3;
const MOST_TRACKS: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub time: f64,
    pub bearing: f64,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub first: Sighting,
    pub last: Sighting,
    sightings: usize,
    /// The looks since the last sighting.
    missed: usize,
    /// The turn from the first bearing to the last, which counts whole circles.
    turned: f64,
    turned_sum: f64,
    power_sum: f64,
}

impl Track {
    pub fn mean_bearing(&self) -> f64 {
        (self.first.bearing + self.turned_sum / self.sightings as f64).rem_euclid(360.0)
    }

    /// The mean power of the beam that points at it, in Pa².
    pub fn power(&self) -> f64 {
        self.power_sum / self.sightings as f64
    }
}

pub struct Tracks {
    open: Vec<Track>,
    ended: Vec<Track>,
    fewest_sightings: usize,
}

impl Tracks {
    pub fn new(looks: usize) -> Self {
        Self {
            open: Vec::new(),
            ended: Vec::new(),
            fewest_sightings: FEWEST_SIGHTINGS.min(looks.div_ceil(2)),
        }
    }

    pub fn add(&mut self, look: &Look) {
        // The closest pairs go first, and tracks that were seen lately before others.
        let mut pairs = Vec::new();
        for (index, track) in self.open.iter_mut().enumerate() {
            track.missed += 1;
            for (source, &bearing) in look.bearings.iter().enumerate() {
                let gap = turn(track.last.bearing, bearing).abs();
                if gap <= GATE {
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
                extend(&mut self.open[index], look, bearing);
            }
        }
        self.open.extend(
            unclaimed
                .into_iter()
                .flatten()
                .map(|bearing| start(look, bearing)),
        );
        self.end(PATIENCE);
    }

    /// The `MOST_TRACKS` that were seen most often, clockwise from the bow.
    pub fn finish(mut self) -> Vec<Track> {
        self.end(0);
        (self.ended).sort_by(|a, b| a.mean_bearing().total_cmp(&b.mean_bearing()));
        self.ended
    }

    fn end(&mut self, missed: usize) {
        let lost = self.open.extract_if(.., |track| track.missed >= missed);
        (self.ended).extend(lost.filter(|track| track.sightings >= self.fewest_sightings));
        self.ended.sort_by_key(|track| Reverse(track.sightings));
        self.ended.truncate(MOST_TRACKS);
    }
}

fn start(look: &Look, bearing: f64) -> Track {
    let sighting = Sighting {
        time: look.time,
        bearing,
    };
    Track {
        first: sighting,
        last: sighting,
        sightings: 1,
        missed: 0,
        turned: 0.0,
        turned_sum: 0.0,
        power_sum: look.power_at(bearing),
    }
}

fn extend(track: &mut Track, look: &Look, bearing: f64) {
    track.turned += turn(track.last.bearing, bearing);
    track.turned_sum += track.turned;
    track.power_sum += look.power_at(bearing);
    track.last = Sighting {
        time: look.time,
        bearing,
    };
    track.sightings += 1;
    track.missed = 0;
}

/// The shorter way round from one bearing to another, clockwise.
pub fn turn(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
