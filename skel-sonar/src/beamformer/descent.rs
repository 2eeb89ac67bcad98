//! Moves some wavefronts to where they are most likely, by Fisher's scoring.

use std::array;

use skel::prelude::*;

use super::covariances::Covariances;
use super::evidence::FRAME_INDEPENDENCE;
use super::mixture::{self, CHANNELS, Fitted, Powers, SOURCES, Scene};
use super::plan::Plan;
use super::wavefront::Wavefront;
use crate::geometry::Vec3;

const MOST_STEPS: usize = 16;
/// A step that saves less than this in each bin is the last.
const SETTLED: f64 = 0.02;
/// One over the variance that is expected of each of a wavefront's parameters.
const PRIOR: [f64; 3] = [0.0, 30.0, 60.0];
/// In radians. To a flat array the level is a saddle, which a source that starts on it never leaves.
const LEAST_ELEVATION: f64 = 0.15;
const LONGEST_STEP: f64 = 0.4;
/// The share of a bin's power that no model is expected to explain.
const FLOOR: f64 = 0.003;

/// Sources that have been fitted. Costs are negative logarithms of likelihood.
pub struct Model {
    pub sources: Vec<Wavefront>,
    pub bins: Vector<Fitted>,
    pub cost: f64,
    noises: [f32; CHANNELS],
}

pub struct Descent<'a> {
    pub plan: &'a Plan,
    pub covariances: &'a Covariances,
    pub frames: usize,
    /// A line cannot tell elevation from bearing.
    pub is_line: bool,
}

impl Descent<'_> {
    pub fn fit(&self, start: &[Wavefront]) -> skel::Result<Model> {
        let lift = |source: &Wavefront| {
            let [bearing, elevation, curvature] = source.parameters(self.plan.length);
            let is_level = elevation.abs() < LEAST_ELEVATION && !self.is_line;
            let elevation = if is_level { LEAST_ELEVATION } else { elevation };
            Wavefront::from_parameters([bearing, elevation, curvature], self.plan.length)
        };
        let powers = Powers {
            own: 0.1,
            diffuse: 0.1,
            sources: [0.8 / start.len().max(1) as f32; SOURCES],
        };
        let count = self.covariances.observed.len();
        let mut model = self.evaluate(
            start.iter().map(lift).collect(),
            vec![powers; count],
            [1.0; CHANNELS],
        )?;

        let mut stride = 1.0;
        for _ in 0..MOST_STEPS {
            let bins = model.bins.as_slice()?;
            let sources = (model.sources.iter().enumerate())
                .map(|(s, &source)| self.step(source, s, bins, stride));
            let powers = bins.iter().map(|bin| bin.powers).collect();
            let next = self.evaluate(
                sources.collect(),
                powers,
                self.noises(model.noises, bins, stride),
            )?;
            let saved = model.cost - next.cost;
            if saved > 0.0 {
                (model, stride) = (next, (2.0 * stride).min(1.0));
            } else {
                stride /= 4.0;
            }
            if saved.abs() < SETTLED * count as f64 {
                break;
            }
        }
        Ok(model)
    }

    /// How many independent frames a look is worth.
    pub fn snapshots(&self) -> f64 {
        f64::from(FRAME_INDEPENDENCE) * self.frames as f64
    }

    /// In turns of phase in bin 1.
    pub fn leads(&self, source: Wavefront) -> [f64; CHANNELS] {
        let mut leads = source.leads(&self.covariances.places);
        array::from_fn(|_| leads.next().unwrap_or(0.0) * self.plan.turns_a_metre)
    }

    fn evaluate(
        &self,
        sources: Vec<Wavefront>,
        powers: Vec<Powers>,
        noises: [f32; CHANNELS],
    ) -> skel::Result<Model> {
        let length = self.plan.length;
        let mut scene = Scene {
            channels: self.covariances.places.len(),
            sources: sources.len(),
            leads: [[0.0; CHANNELS]; SOURCES],
            slopes: [[[0.0; CHANNELS]; 3]; SOURCES],
            noises,
            // A frame holds a slightly different stretch of the sound in each channel.
            floor: (FLOOR + 3.3 * (length * self.plan.turns_a_metre).powi(2)) as f32,
        };
        let mut cost = 0.0;
        for (s, &source) in sources.iter().enumerate() {
            let (leads, parameters) = (self.leads(source), source.parameters(length));
            scene.leads[s] = leads.map(|lead| lead as f32);
            for k in 0..3 {
                let (mut nudged, nudge) = (parameters, 1e-6);
                nudged[k] += nudge;
                let moved = self.leads(Wavefront::from_parameters(nudged, length));
                scene.slopes[s][k] = array::from_fn(|i| ((moved[i] - leads[i]) / nudge) as f32);
                cost += 0.5 * PRIOR[k] * parameters[k].powi(2);
            }
        }

        let (observed, powers) = (&self.covariances.observed, Vector::from(powers));
        let scenes = Vector::filled(1, scene);
        let fit = kernel!(|row: usize| mixture::fit(&scenes[0], &observed[row], powers[row]));
        let bins = generate(observed.len(), fit).collect()?;
        cost += self.total(bins.as_slice()?, |bin| bin.cost);
        Ok(Model {
            sources,
            bins,
            cost,
            noises,
        })
    }

    /// Source number `s`, moved by `stride` times the scoring step.
    fn step(&self, source: Wavefront, s: usize, bins: &[Fitted], stride: f64) -> Wavefront {
        let mut parameters = source.parameters(self.plan.length);
        let gradient = array::from_fn(|k| {
            self.total(bins, |bin| bin.gradients[s][k]) + PRIOR[k] * parameters[k]
        });
        let mut information: [[f64; 3]; 3] = array::from_fn(|k| {
            array::from_fn(|l| self.total(bins, |bin| bin.information[s][k][l]))
        });
        // Near the level, the cost bends more with elevation than the information says.
        let held = if self.is_line { 1e9 } else { 0.02 };
        let damping = [1.0, PRIOR[1] + held * (1.0 + information[0][0]), PRIOR[2]];
        (0..3).for_each(|k| information[k][k] += damping[k]);

        let step = solve(information, gradient);
        let scale =
            stride * (LONGEST_STEP / step.iter().fold(LONGEST_STEP, |most, x| most.max(x.abs())));
        (0..3).for_each(|k| parameters[k] -= scale * step[k]);
        parameters[2] = parameters[2].clamp(0.0, 1.0);
        Wavefront::from_parameters(parameters, self.plan.length)
    }

    /// Each channel's share of the noise, which all bins fit together.
    fn noises(&self, old: [f32; CHANNELS], bins: &[Fitted], stride: f64) -> [f32; CHANNELS] {
        array::from_fn(|i| {
            let found = self.total(bins, |bin| bin.powers.own * bin.v[i][i].re);
            let expected = self.total(bins, |bin| bin.powers.own * bin.w[i][i].re);
            let factor = if expected > 0.0 {
                1.0 + stride * (found / expected - 1.0)
            } else {
                1.0
            };
            (old[i] * factor as f32).clamp(0.25, 4.0)
        })
    }

    /// Over all bins and frames.
    fn total(&self, bins: &[Fitted], term: impl Fn(&Fitted) -> f32) -> f64 {
        self.snapshots() * bins.iter().map(|bin| f64::from(term(bin))).sum::<f64>()
    }
}

/// Cramer's rule, for a symmetric matrix.
fn solve(matrix: [[f64; 3]; 3], right: [f64; 3]) -> [f64; 3] {
    let vector = |[x, y, z]: [f64; 3]| Vec3::new(x, y, z);
    let ([a, b, c], right) = (matrix.map(vector), vector(right));
    [b.cross(c), c.cross(a), a.cross(b)].map(|cofactors| cofactors.dot(right) / a.dot(b.cross(c)))
}
