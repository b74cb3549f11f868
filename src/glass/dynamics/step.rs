//! The time step, and how long it may be.

use serde::{Deserialize, Serialize};

use crate::glass::mixture::Mixture;

/// One Euler step. At `beta` = ∞ it is gradient descent, dσ = −∇H dt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The inverse temperature.
    pub beta: f64,
    /// The length of the step.
    pub dt: f64,
}

/// The factor of −∇H dt in the equation of motion, and half the variance of its noise.
pub(crate) fn force_and_noise(beta: f64) -> (f64, f64) {
    if beta.is_finite() { (beta, 1.0) } else { (1.0, 0.0) }
}

/// The largest curvature of H along the sphere that a trajectory meets.
///
/// A mode of curvature λ relaxes at the rate βλ. Euler's method heats it by the factor
/// 1/(1 − βλ dt/2), and beyond βλ dt = 2 throws it out of its well.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stiffness(pub f64);

impl Stiffness {
    /// The upper edge of the spectrum of (66) in the deepest wells. It is 4√ξ″(1) in marginal
    /// wells, and rises slowly with the degree below them. At small N most wells are softer.
    pub fn of_mixture(mixture: &Mixture) -> Self {
        let depth = 4.0 + 0.25 * libm::log(mixture.derivative(1, 1.0));
        Self(depth * mixture.derivative(2, 1.0).sqrt())
    }

    /// The fastest rate of relaxation. Diffusion on the sphere alone has a rate near 1.
    pub fn rate(self, beta: f64) -> f64 {
        let (force, noise) = force_and_noise(beta);
        let rate = force * self.0 + 2.0 * noise;
        if rate > 0.0 { rate } else { 1.0 }
    }

    /// The step beyond which Euler's method is unstable.
    pub fn longest_step(self, beta: f64) -> f64 {
        2.0 / self.rate(beta)
    }

    /// A round step that heats even the stiffest mode by at most 5%.
    pub fn safe_step(self, beta: f64) -> f64 {
        let bound = (0.1 / self.rate(beta)).min(if beta.is_finite() { 0.01 } else { 1.0 });
        let decade = libm::exp10((-libm::log10(bound)).ceil()).round();
        let digit = [5.0, 2.0].into_iter().find(|digit| digit / decade <= bound);
        digit.unwrap_or(1.0) / decade
    }
}
