//! The Crisanti–Sommers free energy of any mixture, at any β up to ∞, with no ansatz.
//!
//! With ψ = β∫_q¹ m, the functional is (β/2) ∫ (ξ″ψ + 1/ψ − 1/(β(1 − q))), over concave ψ. It is
//! convex, so a measure is the minimiser exactly when its optimality function g, given by
//! g″ = 1/ψ² − ξ″ and g(0) = g′(0) = 0, vanishes on the support and is nowhere negative.
//!
//! On an interval of the support ψ is the marginal curve φ = ξ″^(−1/2). Across a gap it is the one
//! line that makes g and g′ vanish at both ends. So a candidate is just a list of points, which
//! Newton's method moves until ψ is continuous. Each way of failing the optimality condition names
//! a change to that list, and the minimiser is followed down from β_s until none is left.

mod chord;
mod equilibrium;
mod marginal;
mod support;

use std::fmt;

pub use equilibrium::Equilibrium;

use self::chord::inverse_square_moment;
use self::marginal::Marginal;
use self::support::Support;
use super::mixture::Mixture;
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;
use crate::math::roots::{Minimum, global_minimum};

/// The relative tolerance to which a certified minimiser meets the optimality condition.
pub const TOLERANCE: f64 = 1e-11;

/// The relative rounding error of energies and transition temperatures.
const ROUNDING: f64 = 1e-13;

/// The equilibrium thermodynamics of one mixture.
///
/// ```
/// use sphereglass::glass::{mixture::Mixture, statics::Statics};
///
/// let statics = Statics::new(&Mixture::new(&[(4, 0.9), (28, 0.1)])?);
/// let state = statics.solve(10.0)?;
/// assert_eq!(state.phase(), "2RSB");
/// assert!((state.free_energy.value - 16.824332).abs() < 1e-6);
/// assert!((statics.ground_state()?.value - 1.981861).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Statics {
    marginal: Marginal,
    /// −1/β_s², and the overlap at which the second atom is born there.
    birth: Minimum,
}

/// The search ended at this β without a measure that meets the optimality condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uncertified {
    /// The β that was asked for.
    pub beta: f64,
}

impl Statics {
    /// Finds the shape of the marginal curve and the static transition, which all β share.
    pub fn new(mixture: &Mixture) -> Self {
        let marginal = Marginal::new(mixture);
        let ratio = |q: f64| marginal.moments(0.0, q)[0] / inverse_square_moment(1.0, 1.0 - q);
        let birth = least_over_overlaps(&mut |q| -ratio(q));
        Self { marginal, birth }
    }

    /// The mixture.
    pub fn mixture(&self) -> &Mixture {
        &self.marginal.mixture
    }

    /// The static transition: β_s² = inf (−log(1 − q) − q)/ξ(q). Up to it, F = β²/2.
    pub fn beta_s(&self) -> Estimate {
        rounded(1.0 / (-self.birth.value).sqrt())
    }

    /// The dynamical transition: β_d² = inf q/((1 − q) ξ′(q)).
    pub fn beta_d(&self) -> Estimate {
        let ratio = |q: f64| (1.0 - q) * self.marginal.moments(0.0, q).iter().sum::<f64>();
        rounded(1.0 / (-least_over_overlaps(&mut |q| -ratio(q)).value).sqrt())
    }

    /// E₀ of (14).
    pub fn ground_state(&self) -> Result<Estimate, Uncertified> {
        let energy = self.solve(f64::INFINITY)?.energy;
        Ok(Estimate { value: -energy.value, ..energy })
    }

    /// The certified minimiser at `beta`, which may be infinite.
    ///
    /// # Panics
    /// If `beta` is negative or NaN.
    pub fn solve(&self, beta: f64) -> Result<Equilibrium, Uncertified> {
        const MOST_ATTEMPTS: usize = 300;
        assert!(beta >= 0.0, "beta must be 0 or more");
        let beta_s = self.beta_s();
        if beta <= beta_s.value + beta_s.error {
            return Ok(Equilibrium::paramagnet(beta));
        }
        let target = 1.0 / beta;
        let (mut reached, mut support) = (1.0 / beta_s.value, Support::newborn(self.birth.at));
        // The minimiser is continuous in the temperature, so a short enough step always settles.
        // Most of the time the whole way is short enough.
        let mut step = reached;
        for _ in 0..MOST_ATTEMPTS {
            let temperature = (reached - step).max(target);
            step = reached - temperature;
            match support.settle(&self.marginal, temperature) {
                Some(settled) if temperature == target => {
                    return Ok(Equilibrium::glass(&self.marginal, beta, &settled));
                }
                Some(settled) => (reached, support, step) = (temperature, settled, 2.0 * step),
                None => step *= 0.4,
            }
        }
        Err(Uncertified { beta })
    }
}

/// The Crisanti–Sommers functional (β²/2) ∫ξ′m + S(m) of any trial: an upper bound on F(β).
pub fn functional(mixture: &Mixture, beta: f64, trial: &OverlapLaw) -> f64 {
    // ∫ξ′m is the mean of 1 − ξ(q), summed term by term because q nears 1 as β grows.
    let mut mean = 0.0;
    for (&q, mass) in trial.overlaps().iter().zip(trial.weights()) {
        for &(degree, weight) in mixture.terms() {
            mean -= mass * weight * libm::expm1(f64::from(degree) * libm::log(q));
        }
    }
    0.5 * beta * beta * mean + trial.entropy().value
}

fn rounded(value: f64) -> Estimate {
    Estimate { value: value + 0.0, error: ROUNDING * value.abs() }
}

/// The least value on [0, 1) of a sum of bumps, one per degree, each of width about 1 in logit q.
fn least_over_overlaps(f: &mut dyn FnMut(f64) -> f64) -> Minimum {
    let logistic = |i: i32| 1.0 / (1.0 + libm::exp(-0.2 * f64::from(i)));
    let grid: Vec<f64> = [0.0].into_iter().chain((-30..=45).map(logistic)).collect();
    global_minimum(f, &grid)
}

impl fmt::Display for Uncertified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let beta = self.beta;
        write!(
            f,
            "no measure met the optimality condition at beta = {beta}; move a weight slightly"
        )
    }
}

impl std::error::Error for Uncertified {}
