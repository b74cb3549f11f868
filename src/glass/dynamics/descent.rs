//! What gradient descents from random starts find: a deep minimum, and the stiffest well.

use super::{Step, Stiffness, Walker};
use crate::glass::hamiltonian::Kernel;
use crate::math::random::Key;

const DESCENTS: u64 = 10;

/// The steps between two looks at a descent.
const STRETCH: usize = 10;

/// The most stretches of one descent. Only nearly flat wells need them all.
const MAX_STRETCHES: usize = 400;

/// A descent has arrived when a stretch moves a typical coordinate by less than this.
const AT_REST: f64 = 1e-4;

/// The search for the deepest of ten minima, each reached from a uniform point.
pub struct DeepMinimum {
    key: Key,
    step: Step,
    walker: Walker,
    finished: u64,
    stretches: usize,
    /// H/N at the deepest minimum so far.
    pub energy: f64,
    /// Its coordinates.
    pub point: Vec<f64>,
}

impl DeepMinimum {
    /// A search whose starts are named by `key`.
    pub fn new(kernel: &Kernel, stiffness: Stiffness, key: Key) -> Self {
        let walker = Walker::uniform(kernel, key.with(0).stream());
        let (step, point) = (descent_step(stiffness), walker.coordinates(kernel));
        Self { key, step, walker, finished: 0, stretches: 0, energy: f64::INFINITY, point }
    }

    /// Takes ten steps, and says whether the search is over.
    pub fn advance(&mut self, kernel: &Kernel) -> bool {
        let before = self.walker.coordinates(kernel);
        self.walker.advance(kernel, self.step, STRETCH);
        self.stretches += 1;
        let after = self.walker.coordinates(kernel);
        let moved: f64 = before.iter().zip(&after).map(|(x, y)| (x - y) * (x - y)).sum();
        if moved < AT_REST * AT_REST * kernel.n() as f64 || self.stretches == MAX_STRETCHES {
            let energy = self.walker.advance(kernel, self.step, 0);
            if energy < self.energy {
                (self.energy, self.point) = (energy, after);
            }
            (self.finished, self.stretches) = (self.finished + 1, 0);
            self.walker = Walker::uniform(kernel, self.key.with(self.finished).stream());
        }
        self.finished >= DESCENTS
    }
}

/// Measures the [`Stiffness`] of a Hamiltonian that has no mixture to predict it, along descents.
pub struct StiffnessSurvey {
    walker: Walker,
    looks: u64,
    /// The largest curvature so far.
    pub stiffness: Stiffness,
}

impl StiffnessSurvey {
    const LOOKS_PER_DESCENT: u64 = 6;

    /// A survey that has seen nothing yet. It depends on no seed.
    pub fn new(kernel: &Kernel) -> Self {
        let walker = Walker::uniform(kernel, Self::key(0).stream());
        Self { walker, looks: 0, stiffness: Stiffness(0.0) }
    }

    /// Measures at one point and moves on, for some 50 gradients. Says whether the survey is over.
    pub fn advance(&mut self, kernel: &Kernel) -> bool {
        self.looks += 1;
        let key = Self::key(self.looks);
        let here = largest_curvature(kernel, &self.walker.coordinates(kernel), key);
        // Only an overflow gives NaN.
        self.stiffness.0 = self.stiffness.0.max(if here.is_nan() { f64::INFINITY } else { here });
        if self.looks.is_multiple_of(Self::LOOKS_PER_DESCENT) {
            self.walker = Walker::uniform(kernel, key.with(0).stream());
        } else {
            self.walker.advance(kernel, descent_step(self.stiffness), 3 * STRETCH);
        }
        self.looks >= 2 * DESCENTS * Self::LOOKS_PER_DESCENT
    }

    fn key(look: u64) -> Key {
        Key::new(0, "stiffness").with(look)
    }
}

fn descent_step(stiffness: Stiffness) -> Step {
    Step { beta: f64::INFINITY, dt: 0.4 * stiffness.longest_step(f64::INFINITY) }
}

/// The spectral radius of the Hessian along the sphere, by powers of differences of the gradient.
fn largest_curvature(kernel: &Kernel, point: &[f64], key: Key) -> f64 {
    const NUDGE: f64 = 1e-3;
    let n = point.len() as f64;
    let overlap = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f64>() / n;
    let plus = |a: &[f64], factor: f64, b: &[f64]| -> Vec<f64> {
        a.iter().zip(b).map(|(x, y)| x + factor * y).collect()
    };
    let tangent = |vector: &[f64]| plus(vector, -overlap(vector, point), point);
    let gradient = kernel.energy_and_gradient(0, point).1;
    let radial = overlap(&gradient, point);
    let mut direction = tangent(&key.stream().on_sphere(point.len()));
    let mut curvature = 0.0;
    for _ in 0..20 {
        let length = overlap(&direction, &direction).sqrt();
        if length == 0.0 {
            break;
        }
        let nudged = kernel.energy_and_gradient(0, &plus(point, NUDGE / length, &direction)).1;
        let change = plus(&plus(&nudged, -1.0, &gradient), -radial * NUDGE / length, &direction);
        direction = tangent(&change);
        curvature = overlap(&direction, &direction).sqrt() / NUDGE;
    }
    // Where H hardly varies on the sphere, rounding turns its radial gradient into a force.
    if curvature < 0.01 * radial.abs() { 0.01 * radial.abs() } else { curvature }
}
