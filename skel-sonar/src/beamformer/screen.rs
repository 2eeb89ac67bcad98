//! Leaves dead, clipped and noisy channels out of a look.
//!
//! A distant source is as loud at every hydrophone, so a channel whose spectrum strays from the
//! others' is at fault. Noise is judged an octave at a time, as hiss may drown the high
//! frequencies and leave the low ones.

use std::ops::Range;

use skel::prelude::*;

use super::background::FLOOR;
use super::clipping::{Shape, shapes};
use super::plan::Plan;

/// Decibels above the median channel in an octave, and below it.
const NOISY: f32 = 6.0;
const DEAD: f32 = 10.0;
/// With this many powers in an octave, chance does not move its level by `NOISY`.
const FEWEST_POWERS: usize = 128;
/// With fewer channels there is no telling which one strays.
const QUORUM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Dead,
    Clipped,
    /// Along with too many others to leave out.
    ClippedButUsed,
    Noisy,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub channel: usize,
    pub fault: Fault,
    pub bins: Range<usize>,
    /// Decibels above the median channel, if it is noisy.
    pub excess: f32,
}

/// Which channels a look uses.
#[derive(Clone, PartialEq)]
pub struct Usage {
    /// For each octave, its bins and whether each channel is used there.
    octaves: Vec<(Range<usize>, Vec<bool>)>,
}

impl Usage {
    /// Those that are used in most of `bins`.
    pub fn channels(&self, bins: &Range<usize>) -> Vec<usize> {
        let shared =
            |octave: &Range<usize>| (octave.start.max(bins.start)..octave.end.min(bins.end)).len();
        let is_used = |&channel: &usize| {
            let octaves = self.octaves.iter().filter(|(_, used)| used[channel]);
            2 * octaves.map(|(octave, _)| shared(octave)).sum::<usize>() > bins.len()
        };
        (0..self.octaves[0].1.len()).filter(is_used).collect()
    }

    pub fn is_complete(&self) -> bool {
        self.octaves.iter().all(|(_, used)| !used.contains(&false))
    }

    /// A bin outside the band goes with the nearest octave.
    pub fn at(&self, bin: usize) -> &[bool] {
        let octave = self
            .octaves
            .partition_point(|(octave, _)| octave.end <= bin);
        &self.octaves[octave.min(self.octaves.len() - 1)].1
    }
}

pub struct Screen {
    pub usage: Usage,
    /// A row is a bin and a column a channel. Each row's mean is 1, or 0 if no channel is used.
    pub weights: Matrix<f32>,
    edges: Vector<usize>,
}

impl Screen {
    pub fn new(plan: &Plan) -> Self {
        let narrowest = FEWEST_POWERS.div_ceil(plan.frames_of(0).len());
        let mut edges = vec![plan.bins.start];
        while let Some(&last) = edges.last().filter(|&&last| last < plan.bins.end) {
            let next = last + last.max(narrowest);
            edges.push(if next + narrowest > plan.bins.end {
                plan.bins.end
            } else {
                next
            });
        }
        let octaves = edges
            .windows(2)
            .map(|ends| (ends[0]..ends[1], vec![true; plan.channels()]));
        Self {
            usage: Usage {
                octaves: octaves.collect(),
            },
            weights: Matrix::filled((plan.frame / 2, plan.channels()), 1.0),
            edges: Vector::from(edges),
        }
    }

    /// Judges a look by its samples, and by the power in each bin (a row) of each channel.
    pub fn judge(&mut self, samples: &[f32], powers: &Matrix<f32>) -> skel::Result<Vec<Finding>> {
        let (channels, levels) = (powers.cols(), self.levels(powers)?);
        let shapes = shapes(samples, channels);
        let octaves: Vec<_> = self
            .usage
            .octaves
            .iter()
            .map(|(bins, _)| bins.clone())
            .collect();
        let findings = findings(
            &shapes,
            &octaves,
            &levels.chunks(channels).collect::<Vec<_>>(),
        );

        let mut usage = self.usage.clone();
        for (bins, used) in &mut usage.octaves {
            used.fill(true);
            for finding in findings
                .iter()
                .filter(|finding| finding.bins.contains(&bins.start))
            {
                used[finding.channel] &= finding.fault == Fault::ClippedButUsed;
            }
        }
        if usage != self.usage {
            for (bin, weights) in self
                .weights
                .as_mut_slice()?
                .chunks_mut(channels)
                .enumerate()
            {
                let used = usage.at(bin);
                let weight = channels as f32 / used.iter().filter(|&&used| used).count() as f32;
                weights
                    .iter_mut()
                    .zip(used)
                    .for_each(|(place, &used)| *place = if used { weight } else { 0.0 });
            }
            self.usage = usage;
        }
        Ok(findings)
    }

    /// The mean level of the bins in each octave (a row) of each channel, which a tone hardly moves.
    fn levels(&self, powers: &Matrix<f32>) -> skel::Result<Vec<f32>> {
        let edges = &self.edges;
        let peaks = powers
            .slice((edges[0].., ..))
            .reduce_cols(0.0, kernel!(|a: f32, b: f32| a.max(b)))
            .collect()?;
        let level = kernel!(|octave: usize, channel: usize| {
            let (first, end, mut sum) = (edges[octave], edges[octave + 1], 0.0);
            for bin in first..end {
                sum += (powers[(bin, channel)] + FLOOR * peaks[channel] + 1e-30).ln();
            }
            10.0 / std::f32::consts::LN_10 * sum / (end - first) as f32
        });
        generate((edges.len() - 1, powers.cols()), level).collect_vec()
    }
}

fn findings(shapes: &[Shape], octaves: &[Range<usize>], levels: &[&[f32]]) -> Vec<Finding> {
    let band = octaves[0].start..octaves[octaves.len() - 1].end;
    let whole = |fault, channel| Finding {
        channel,
        fault,
        bins: band.clone(),
        excess: 0.0,
    };
    let (mut live, mut dead): (Vec<usize>, Vec<usize>) =
        (0..shapes.len()).partition(|&c| shapes[c] != Shape::Constant);
    if live.is_empty() {
        return Vec::new();
    }
    if live.len() >= QUORUM {
        // Its own noise may match the others where they hear nothing, so a quarter of the band will do.
        let floors: Vec<f32> = levels
            .iter()
            .map(|levels| middle(levels, &live).0 - DEAD)
            .collect();
        let is_dead = |&mut channel: &mut usize| {
            let octaves = octaves.iter().zip(levels).zip(&floors);
            let quiet = octaves.filter(|((_, levels), floor)| levels[channel] < **floor);
            4 * quiet.map(|((bins, _), _)| bins.len()).sum::<usize>() > band.len()
        };
        dead.extend(live.extract_if(.., is_dead));
    }
    let mut findings: Vec<_> = dead
        .into_iter()
        .map(|channel| whole(Fault::Dead, channel))
        .collect();

    // A sound that clips most channels still has its bearing in them.
    let (clipped, unclipped): (Vec<usize>, Vec<usize>) =
        live.iter().partition(|&&c| shapes[c] == Shape::Clipped);
    let can_spare = unclipped.len() >= QUORUM.max(clipped.len());
    let fault = if can_spare {
        Fault::Clipped
    } else {
        Fault::ClippedButUsed
    };
    findings.extend(clipped.into_iter().map(|channel| whole(fault, channel)));
    let live = if can_spare { unclipped } else { live };

    for (bins, levels) in octaves.iter().zip(levels).filter(|_| live.len() >= QUORUM) {
        let median = middle(levels, &live).1;
        let excesses = live
            .iter()
            .map(|&channel| (channel, levels[channel] - median));
        findings.extend(
            excesses
                .filter(|&(_, excess)| excess > NOISY)
                .map(|(channel, excess)| Finding {
                    channel,
                    fault: Fault::Noisy,
                    bins: bins.clone(),
                    excess,
                }),
        );
    }
    findings
}

/// The lower and the upper median of some channels' levels.
fn middle(levels: &[f32], channels: &[usize]) -> (f32, f32) {
    let mut sorted: Vec<f32> = channels.iter().map(|&channel| levels[channel]).collect();
    sorted.sort_by(f32::total_cmp);
    (sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}
