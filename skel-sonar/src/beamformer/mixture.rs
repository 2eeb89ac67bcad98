//! The likelihood of some sources, given the covariance of a few channels in each bin.
//!
//! The model of a bin is `C = Σ pₛ aₛ aₛᴴ + p₀ D + p₁ Γ`: independent Gaussian sources with
//! steering vectors `aₛ`, each channel's own noise `D`, and noise `Γ` from all sides. With `R` for
//! what was observed, `W = C⁻¹` and `V = W R W`, a frame costs `tr(W R) + ln det C`. This is the
//! stochastic maximum likelihood of array processing. One work item is a bin.

use std::f32::consts::TAU;

use num_complex::Complex32;
use skel::prelude::*;

use crate::complex::{phasor, plus_product};

pub const CHANNELS: usize = 8;
pub const SOURCES: usize = 7;
/// Rounds of fitting the powers, for each step of the wavefronts.
const ROUNDS: usize = 2;
/// A power that reached zero could not grow again.
const LEAST_POWER: f32 = 1e-3;

pub type Column = [Complex32; CHANNELS];
pub type Square = [Column; CHANNELS];
const NO_COLUMN: Column = [Complex32::ZERO; CHANNELS];
pub const NO_SQUARE: Square = [NO_COLUMN; CHANNELS];

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Observed {
    pub bin: f32,
    /// `R`, scaled so that a channel's mean power is 1.
    pub covariance: Square,
    /// `Γ`
    pub diffuse: [[f32; CHANNELS]; CHANNELS],
}

/// What all bins share.
#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Scene {
    pub channels: usize,
    pub sources: usize,
    /// How much sooner each source reaches each channel, in turns of phase in bin 1.
    pub leads: [[f32; CHANNELS]; SOURCES],
    /// Their derivatives by each of a wavefront's three parameters.
    pub slopes: [[[f32; CHANNELS]; 3]; SOURCES],
    /// The diagonal of `D`.
    pub noises: [f32; CHANNELS],
    /// Noise that is always allowed for, as no model is exact.
    pub floor: f32,
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Powers {
    pub own: f32,
    pub diffuse: f32,
    pub sources: [f32; SOURCES],
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Fitted {
    pub powers: Powers,
    pub cost: f32,
    pub w: Square,
    pub v: Square,
    /// Of the cost, by each source's parameters.
    pub gradients: [[f32; 3]; SOURCES],
    /// Fisher's information. That between two sources is small, and left out.
    pub information: [[[f32; 3]; 3]; SOURCES],
    /// How much more alike two sources' signals are than the model says, as a squared coherence.
    pub coherences: [[f32; SOURCES]; SOURCES],
}

/// Improves `start` by multiplicative updates, and measures the fit that results.
#[kernel_fn]
pub fn fit(scene: &Scene, observed: &Observed, start: Powers) -> Fitted {
    let n = scene.channels;
    let mut steering = [NO_COLUMN; SOURCES];
    for s in 0..scene.sources {
        for i in 0..n {
            steering[s][i] = phasor(observed.bin * scene.leads[s][i]);
        }
    }
    let mut fitted = Fitted {
        powers: start,
        cost: 0.0,
        w: NO_SQUARE,
        v: NO_SQUARE,
        gradients: [[0.0; 3]; SOURCES],
        information: [[[0.0; 3]; 3]; SOURCES],
        coherences: [[0.0; SOURCES]; SOURCES],
    };
    // `W aₛ` and `V aₛ`
    let (mut wa, mut va) = ([NO_COLUMN; SOURCES], [NO_COLUMN; SOURCES]);
    for round in 0..=ROUNDS {
        weigh(scene, observed, &steering, &mut fitted);
        for s in 0..scene.sources {
            wa[s] = times(&fitted.w, &steering[s], n);
            va[s] = times(&fitted.v, &steering[s], n);
        }
        if round < ROUNDS {
            let (mut own, mut diffuse) = ([0.0_f32; 2], [0.0_f32; 2]);
            for i in 0..n {
                own[0] += scene.noises[i] * fitted.v[i][i].re;
                own[1] += scene.noises[i] * fitted.w[i][i].re;
                for j in 0..n {
                    diffuse[0] += observed.diffuse[i][j] * fitted.v[i][j].re;
                    diffuse[1] += observed.diffuse[i][j] * fitted.w[i][j].re;
                }
            }
            fitted.powers.own = updated(fitted.powers.own, own[0], own[1]);
            fitted.powers.diffuse = updated(fitted.powers.diffuse, diffuse[0], diffuse[1]);
            for s in 0..scene.sources {
                let (found, expected) = (
                    inner(&steering[s], &va[s], n),
                    inner(&steering[s], &wa[s], n),
                );
                fitted.powers.sources[s] = updated(fitted.powers.sources[s], found.re, expected.re);
            }
        }
    }

    for s in 0..scene.sources {
        let (found, expected) = (
            inner(&steering[s], &va[s], n).re,
            inner(&steering[s], &wa[s], n).re,
        );
        for t in 0..scene.sources {
            let seen = inner(&steering[s], &va[t], n).norm_sqr()
                / (found * inner(&steering[t], &va[t], n).re + 1e-12);
            let modelled = inner(&steering[s], &wa[t], n).norm_sqr()
                / (expected * inner(&steering[t], &wa[t], n).re);
            fitted.coherences[s][t] = seen - modelled;
        }
        // The derivatives of `pₛ aₛ`.
        let mut slopes = [NO_COLUMN; 3];
        for k in 0..3 {
            for i in 0..n {
                let turn = TAU * observed.bin * scene.slopes[s][k][i] * fitted.powers.sources[s];
                slopes[k][i] = steering[s][i] * Complex32::new(0.0, turn);
            }
        }
        for k in 0..3 {
            let (along, weighed) = (
                inner(&slopes[k], &wa[s], n),
                times(&fitted.w, &slopes[k], n),
            );
            fitted.gradients[s][k] = 2.0 * (along.re - inner(&slopes[k], &va[s], n).re);
            for l in 0..3 {
                let product = along * inner(&slopes[l], &wa[s], n);
                fitted.information[s][k][l] =
                    2.0 * (product.re + expected * inner(&slopes[l], &weighed, n).re);
            }
        }
    }
    fitted
}

/// What one more source would save of a frame's cost, if no other power changed.
#[kernel_fn]
pub fn saving(fitted: &Fitted, steering: &Column, n: usize) -> f32 {
    let (mut found, mut expected) = (0.0_f32, 0.0_f32);
    for i in 0..n {
        found += fitted.v[i][i].re;
        expected += fitted.w[i][i].re;
        for j in 0..i {
            let pair = steering[i] * steering[j].conj();
            found += 2.0 * (pair.re * fitted.v[i][j].re + pair.im * fitted.v[i][j].im);
            expected += 2.0 * (pair.re * fitted.w[i][j].re + pair.im * fitted.w[i][j].im);
        }
    }
    let ratio = (found / expected).max(1.0);
    ratio - 1.0 - ratio.ln()
}

/// Sets `W`, `V` and the cost from the powers.
#[kernel_fn]
fn weigh(scene: &Scene, observed: &Observed, steering: &[Column; SOURCES], fitted: &mut Fitted) {
    let (n, powers) = (scene.channels, fitted.powers);
    for i in 0..n {
        for j in 0..n {
            let mut sum = Complex32::new(powers.diffuse * observed.diffuse[i][j], 0.0);
            for s in 0..scene.sources {
                sum = plus_product(
                    sum,
                    steering[s][i] * powers.sources[s],
                    steering[s][j].conj(),
                );
            }
            fitted.w[i][j] = sum;
        }
        fitted.w[i][i].re += powers.own * scene.noises[i] + scene.floor;
    }
    fitted.cost = invert(&mut fitted.w, n);
    for i in 0..n {
        let mut column = NO_COLUMN;
        for j in 0..n {
            column[j] = fitted.w[j][i];
        }
        let observed_column = times(&observed.covariance, &column, n);
        fitted.cost += observed_column[i].re;
        let both = times(&fitted.w, &observed_column, n);
        for j in 0..n {
            fitted.v[j][i] = both[j];
        }
    }
}

/// Gauss and Jordan's elimination, which needs no pivoting on a positive definite matrix.
/// Gives the logarithm of its determinant.
#[kernel_fn]
fn invert(m: &mut Square, n: usize) -> f32 {
    let mut determinant = 1.0_f32;
    for k in 0..n {
        let pivot = m[k][k].re;
        determinant *= pivot;
        m[k][k] = Complex32::new(1.0, 0.0);
        for j in 0..n {
            m[k][j] /= pivot;
        }
        for i in 0..n {
            if i != k {
                let factor = -m[i][k];
                m[i][k] = Complex32::new(0.0, 0.0);
                for j in 0..n {
                    m[i][j] = plus_product(m[i][j], factor, m[k][j]);
                }
            }
        }
    }
    determinant.ln()
}

#[kernel_fn]
fn updated(power: f32, found: f32, expected: f32) -> f32 {
    (power * found / expected).max(LEAST_POWER)
}

#[kernel_fn]
fn times(m: &Square, x: &Column, n: usize) -> Column {
    let mut product = NO_COLUMN;
    for i in 0..n {
        for j in 0..n {
            product[i] = plus_product(product[i], m[i][j], x[j]);
        }
    }
    product
}

/// `xᴴ y`
#[kernel_fn]
fn inner(x: &Column, y: &Column, n: usize) -> Complex32 {
    let mut sum = Complex32::new(0.0, 0.0);
    for i in 0..n {
        sum = plus_product(sum, x[i].conj(), y[i]);
    }
    sum
}
