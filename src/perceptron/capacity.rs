//! Gardner's problem: how many hard constraints g·x/√N ≥ κ the sphere can satisfy, per dimension.
//!
//! ```
//! use sphereglass::perceptron::capacity::Margin;
//!
//! assert_eq!(Margin(0.0).alpha_rs().value, 2.0);
//! let broken = Margin(-1.5).alpha_1rsb();
//! assert!((broken.value - 36.566_762).abs() < 1e-6 && broken.value < Margin(-1.5).alpha_rs().value);
//! ```

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use serde::{Deserialize, Serialize};

use super::optimality::overlap_at;
use crate::math::grid::linear;
use crate::math::quadrature::{Estimate, integrate};
use crate::math::roots::{minimum, root_within};

/// The relative accuracy asked of each Gaussian mean, and that stated for what follows from them.
const QUADRATURE: f64 = 1e-11;
const ACCURACY: f64 = 1e-9;
/// Overlaps are followed up to 1 − e^−this.
const DEEPEST: f64 = 30.0;

/// The margin κ that every pattern must reach, from −5 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Margin(pub f64);

/// A stationary point of the replica-symmetric volume.
#[derive(Clone, Copy, Debug)]
pub struct Symmetric {
    /// The density at which `overlap` is stationary.
    pub alpha: f64,
    pub overlap: f64,
    /// α(1 − q)² E U″², below 1 where it is locally stable.
    pub replicon: f64,
    /// E log P(a pattern is satisfied), and S.
    pattern_value: f64,
    entropy: f64,
}

impl Symmetric {
    /// (1/N) log of the share of the sphere that satisfies every pattern.
    pub fn log_volume(&self) -> f64 {
        self.bound_at(self.alpha)
    }

    fn bound_at(&self, alpha: f64) -> f64 {
        alpha * self.pattern_value + self.entropy
    }

    /// Whether no overlap of `others` gives a lower bound at this density.
    fn beats(&self, others: &[Self]) -> bool {
        let own = self.log_volume();
        others.iter().all(|other| {
            own <= other.bound_at(self.alpha) + 1e-8 * (1.0 + self.entropy + other.entropy)
        })
    }
}

impl Margin {
    /// Gardner's 1/E(κ + G)₊², which is exact for κ ≥ 0 and an upper bound below.
    pub fn alpha_rs(self) -> Estimate {
        let kappa = self.0;
        let value = 1.0 / ((1.0 + kappa * kappa) * upper_tail(-kappa) + kappa * density(kappa));
        Estimate { value, error: 1e-12 * value }
    }

    /// The density at which the replica-symmetric solution has replicon 1.
    ///
    /// `None` for κ ≥ 0, where it is stable up to capacity, and below about κ = −3.1, where it jumps
    /// to a large overlap first.
    pub fn alpha_at(self) -> Option<Estimate> {
        if self.0 >= 0.0 {
            return None;
        }
        let capacity = self.alpha_rs().value;
        let Some(depth) =
            root_within(&mut |depth| self.symmetric(depth).replicon - 1.0, 1e-3, DEEPEST, 1e-10)
        else {
            // So close to κ = 0 that the two lines meet within the accuracy.
            return Some(Estimate { value: capacity, error: ACCURACY * capacity });
        };
        let marginal = self.symmetric(depth);
        // Only far below 0 does a second branch compete.
        let stands =
            self.0 > -2.0 || (marginal.alpha < capacity && marginal.beats(&self.scan(120)));
        stands.then_some(Estimate {
            value: marginal.alpha.min(capacity),
            error: ACCURACY * marginal.alpha,
        })
    }

    /// The best upper bound with one step of symmetry breaking. For κ ≥ 0 it is Gardner's value.
    pub fn alpha_1rsb(self) -> Estimate {
        let mut value = self.alpha_rs().value;
        if self.0 < 0.0 {
            let deepest = (3.0 + 2.0 * libm::log(1.0 - 1.0 / self.0)).min(DEEPEST);
            let mut best_at = |depth: f64| {
                minimum(
                    &mut |log_stiffness| self.one_step_bound(depth, libm::exp(log_stiffness)),
                    0.0,
                    7.0,
                )
                .value
            };
            value = value.min(minimum(&mut best_at, 0.0, deepest).value);
        }
        Estimate { value, error: ACCURACY * value }
    }

    /// The replica-symmetric solution at up to `count` densities, from almost 0 almost to capacity.
    pub fn symmetric_branch(self, count: usize) -> Vec<Symmetric> {
        let (scan, capacity) = (self.scan(count), self.alpha_rs().value);
        scan.iter().filter(|point| point.alpha < capacity && point.beats(&scan)).copied().collect()
    }

    fn scan(self, count: usize) -> Vec<Symmetric> {
        // Squares crowd the small overlaps, which cover most densities at negative κ.
        let deepest = 10.0 + libm::log1p(self.0 * self.0);
        linear(0.005, 1.0, count).into_iter().map(|u| self.symmetric(deepest * u * u)).collect()
    }

    /// The stationary point with 1 − q = e^−`depth`, where α E U′² = q/(1 − q)².
    fn symmetric(self, depth: f64) -> Symmetric {
        let (overlap, variance) = (overlap_at(depth), libm::exp(-depth));
        let mean = |f: &dyn Fn(f64, Tail) -> f64| {
            self.mean(overlap, variance, &|shortfall| {
                let t = shortfall / variance.sqrt();
                f(t, Tail::beyond(t))
            })
        };
        let alpha = overlap / (variance * mean(&|_, tail| tail.mean * tail.mean));
        let curvature = |tail: Tail| tail.mean * tail.overshoot;
        Symmetric {
            alpha,
            overlap,
            replicon: alpha * mean(&|_, tail| curvature(tail) * curvature(tail)),
            pattern_value: mean(&|t, _| log_upper_tail(t)),
            entropy: 0.5 * (overlap / variance - depth),
        }
    }

    /// The one-step bound at 1 − q = e^−`depth` and c(1 − q) = `stiffness`.
    fn one_step_bound(self, depth: f64, stiffness: f64) -> f64 {
        let (overlap, variance) = (overlap_at(depth), libm::exp(-depth));
        let (widening, log_widening) = (1.0 + stiffness, libm::log1p(stiffness));
        // log E exp(−(c/2)(shortfall − √(1 − q) y)₊²): the pattern is met, or missed at a price.
        let log_mean = |shortfall: f64| {
            let t = shortfall / variance.sqrt();
            let log_price = -0.5 * (stiffness * t * t / widening + log_widening);
            let missed = upper_tail(-t / widening.sqrt());
            if t < 0.0 {
                libm::log1p(libm::exp(log_price) * missed - upper_tail(-t))
            } else {
                log_price + libm::log(missed + libm::exp(log_upper_tail(t) - log_price))
            }
        };
        let entropy = 0.5 * (log_widening + stiffness * overlap / (variance * widening));
        -entropy / self.mean(overlap, variance, &log_mean)
    }

    /// E f(κ − √q z), where f bends within a few √`variance` of 0.
    fn mean(self, overlap: f64, variance: f64, f: &dyn Fn(f64) -> f64) -> f64 {
        let (spread, reach) = (overlap.sqrt(), 9.0 + (-self.0).max(0.0));
        let bend =
            |widths: f64| ((self.0 + widths * variance.sqrt()) / spread).clamp(-reach, reach);
        let mut integrand = |z: f64| density(z) * f(self.0 - spread * z);
        let edges = [-reach, bend(-8.0), bend(8.0), reach];
        let pieces = edges.windows(2).filter(|ends| ends[0] < ends[1]);
        // Past the bend f is vanishingly small, and needs no relative accuracy.
        let tolerance =
            |ends: &[f64]| if ends[0] == edges[2] && self.0 < 0.0 { 1.0 } else { QUADRATURE };
        pieces.map(|ends| integrate(&mut integrand, ends[0], ends[1], tolerance(ends)).value).sum()
    }
}

fn density(x: f64) -> f64 {
    libm::exp(-0.5 * x * x) / TAU.sqrt()
}

/// P(G > t).
fn upper_tail(t: f64) -> f64 {
    0.5 * libm::erfc(t * FRAC_1_SQRT_2)
}

fn log_upper_tail(t: f64) -> f64 {
    if t < 0.0 {
        libm::log1p(-upper_tail(-t))
    } else if t < 30.0 {
        libm::log(upper_tail(t))
    } else {
        -0.5 * t * t - libm::log(TAU.sqrt() * Tail::beyond(t).mean)
    }
}

/// A standard normal G, given G > t.
#[derive(Clone, Copy)]
struct Tail {
    mean: f64,
    /// The mean less t.
    overshoot: f64,
}

impl Tail {
    fn beyond(t: f64) -> Self {
        if t < 8.0 {
            let mean = density(t) / upper_tail(t);
            return Self { mean, overshoot: mean - t };
        }
        // Laplace's continued fraction, which has no cancellation.
        let overshoot = (1..=20).rev().fold(0.0, |rest, k| f64::from(k) / (t + rest));
        Self { mean: t + overshoot, overshoot }
    }
}
