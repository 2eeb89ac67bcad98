//! What the resolver observes: a few channels' covariance in some bins.

use std::array;
use std::f64::consts::TAU;
use std::ops::Range;

use num_complex::Complex32;
use skel::prelude::*;

use super::mixture::{CHANNELS, NO_SQUARE, Observed, Square};
use super::plan::{FRAMES, Plan};
use super::screen::Usage;
use super::spectra::Spectra;
use crate::complex::plus_product;
use crate::geometry::Vec3;

const MOST_BINS: usize = 96;

pub struct Covariances {
    /// Of the channels, from the array's centre.
    pub places: Vec<Vec3>,
    pub observed: Vector<Observed>,
}

impl Covariances {
    /// Of the most widely spread `channels`, in bins that are spread over `bins`.
    pub fn new(
        plan: &Plan,
        spectra: &Spectra,
        usage: &Usage,
        channels: &[usize],
        bins: Range<usize>,
    ) -> skel::Result<Self> {
        let channels = spread(&plan.places, channels);
        // The window makes neighbouring bins alike, so every other one tells nearly all.
        let step = bins.len().div_ceil(MOST_BINS).max(2);
        let bins: Vec<usize> = bins
            .step_by(step)
            .filter(|&bin| channels.iter().all(|&c| usage.at(bin)[c]))
            .collect();

        let covary = kernel!(|row: usize| {
            let (values, mut sums) = (spectra.values.row(bins[row]), NO_SQUARE);
            for i in 0..channels.len() {
                for j in 0..channels.len() {
                    let (first, second) = (&values[channels[i]], &values[channels[j]]);
                    for frame in 0..FRAMES {
                        sums[i][j] = plus_product(sums[i][j], first[frame], second[frame].conj());
                    }
                }
            }
            sums
        });
        let mut covariances: Vec<Square> = generate(bins.len(), covary).collect_vec()?;
        equalise(&mut covariances, channels.len());

        let places: Vec<Vec3> = channels
            .iter()
            .map(|&channel| plan.places[channel])
            .collect();
        let observe = |(&bin, covariance): (&usize, Square)| {
            let diffuse = |i: usize, j: usize| match places.get(i).zip(places.get(j)) {
                Some((&a, &b)) => sinc(TAU * bin as f64 * plan.turns_a_metre * (a - b).length()),
                None => 0.0,
            };
            Observed {
                bin: bin as f32,
                covariance,
                diffuse: array::from_fn(|i| array::from_fn(|j| diffuse(i, j))),
            }
        };
        let observed: Vec<Observed> = bins.iter().zip(covariances).map(observe).collect();
        Ok(Self {
            observed: Vector::from(observed),
            places,
        })
    }
}

/// Each is the farthest from those before it.
fn spread(places: &[Vec3], channels: &[usize]) -> Vec<usize> {
    let (mut left, mut chosen) = (channels.to_vec(), Vec::new());
    while chosen.len() < CHANNELS && !left.is_empty() {
        let clearance = |index: &usize| {
            let place = places[left[*index]];
            let distances = chosen
                .iter()
                .map(|&other: &usize| (place - places[other]).length());
            distances.reduce(f64::min).unwrap_or(place.length())
        };
        let farthest = (0..left.len()).max_by(|a, b| clearance(a).total_cmp(&clearance(b)));
        chosen.push(left.swap_remove(farthest.unwrap_or(0)));
    }
    chosen
}

/// Takes out the differences between the channels' gains, as the bins in which they hear the same
/// sound show them, and those between the bins' powers.
fn equalise(covariances: &mut [Square], n: usize) {
    let mut powers = [f32::MIN_POSITIVE; CHANNELS];
    for covariance in &mut *covariances {
        normalise(covariance, n);
        let energy: f32 = covariance
            .as_flattened()
            .iter()
            .map(Complex32::norm_sqr)
            .sum();
        let coherence = (energy - n as f32) / (n * n) as f32;
        (0..n).for_each(|i| powers[i] += coherence * coherence * covariance[i][i].re);
    }
    let gains = powers.map(|power| (powers[0] / power).sqrt());
    for covariance in covariances {
        for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
            covariance[i][j] *= gains[i] * gains[j];
        }
        normalise(covariance, n);
    }
}

fn normalise(covariance: &mut Square, n: usize) {
    let power = (0..n).map(|i| covariance[i][i].re).sum::<f32>() / n as f32;
    (covariance.as_flattened_mut().iter_mut()).for_each(|x| *x /= power.max(f32::MIN_POSITIVE));
}

fn sinc(x: f64) -> f32 {
    if x == 0.0 { 1.0 } else { (x.sin() / x) as f32 }
}
