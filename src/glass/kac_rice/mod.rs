//! The exact expected number and weight of critical points at finite N.
//!
//! By the Kac–Rice formula, E Crt_k = vol(S) (2πξ′(1))^(−(N−1)/2) E[|det Q|; ind Q = k], with Q the
//! shifted GOE matrix (66) and u normal with variance 1/N. For the weight (61), (74) takes the
//! place of |det Q|. Nothing here is sampled.
//!
//! ```
//! use sphereglass::glass::{kac_rice::KacRice, mixture::Mixture};
//!
//! let expected = KacRice::new(&Mixture::pure(4).unwrap(), 3);
//! let total: f64 = expected.by_index().iter().sum();
//! assert!((total - (2.0 + 8.0 * 2.7f64.sqrt())).abs() < 1e-8);
//! ```

mod goe;

use std::f64::consts::{LN_2, PI, TAU};

use serde::{Deserialize, Serialize};

use super::mixture::Mixture;
use crate::math::quadrature::gauss_legendre;
use crate::math::roots::{minimum, root_within};
use goe::Goe;

/// A bound on the relative error of the counts, and on the error of the logarithm of a weight
/// relative to 1 plus its size.
pub const ACCURACY: f64 = 1e-8;

/// The largest β of an expected weight.
pub const MAX_BETA: f64 = 1000.0;

/// The energies per spin that the tables cover.
const ENERGIES: [f64; 2] = [-1.1 * MAX_BETA, 20.0];
/// The index-one tables are even in y, where the shift is −2√(N−1) + `STRETCH` sinh y.
const STRETCH: f64 = 3.0;
const FIRST_Y: f64 = -9.5;
const STEP_Y: f64 = 0.0625;
const TABLE_LENGTH: usize = 245;

/// What is summed over index-one saddles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sum {
    /// One for each.
    Count,
    /// α/√|det Q|, as in (60).
    Weight,
}

/// The expectations for one mixture at one N.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KacRice {
    n: usize,
    /// ξ′(1), ξ″(1) and v_ξ².
    slope: f64,
    curvature: f64,
    radial_variance: f64,
    by_index: Vec<f64>,
    /// For each [`Sum`], the logarithm of its GOE average against the shift.
    tables: [Vec<f64>; 2],
}

/// A [`KacRice`] in the making, one shift at a time.
pub struct Tabulation {
    result: KacRice,
    goe: Goe,
    done: usize,
}

impl Tabulation {
    /// Starts on `mixture` with `n` ≥ 2 spins.
    pub fn new(mixture: &Mixture, n: usize) -> Self {
        let result = KacRice {
            n,
            slope: mixture.derivative(1, 1.0),
            curvature: mixture.derivative(2, 1.0),
            radial_variance: mixture.radial_variance(),
            by_index: vec![0.0; n],
            tables: Default::default(),
        };
        Self { result, goe: Goe::new(n - 1), done: 0 }
    }

    /// Does one more shift, and returns the share that is done, or `None` at the end.
    pub fn advance(&mut self) -> Option<f64> {
        let result = &mut self.result;
        if self.done == TABLE_LENGTH {
            return None;
        }
        let y = FIRST_Y + STEP_Y * self.done as f64;
        let shift = result.edge() + STRETCH * libm::sinh(y);
        result.tables[0].push(self.goe.log_index_one(shift, [1.0, 1.0]));
        result.tables[1].push(self.goe.log_index_one(shift, [1.5, 0.5]));

        // The counts by the midpoint rule, which converges faster than any power. A shift and its
        // opposite differ by reversing the indices.
        let (root_n, variance) = ((result.n as f64).sqrt(), 1.0 + result.slope / result.curvature);
        let step = 1.0 / (root_n + 1.0);
        let shift = -step * (self.done as f64 + 0.5);
        if -shift < 2.0 * root_n + 9.0 {
            let log_weight = result.log_prefactor(Sum::Count) + log_normal(shift, variance);
            for (index, log) in self.goe.log_determinant_by_index(shift).into_iter().enumerate() {
                let count = step * libm::exp(log + log_weight);
                result.by_index[index] += count;
                result.by_index[result.n - 1 - index] += count;
            }
        }
        self.done += 1;
        Some(self.done as f64 / TABLE_LENGTH as f64)
    }

    /// Does what is left.
    pub fn finish(mut self) -> KacRice {
        while self.advance().is_some() {}
        self.result
    }
}

impl KacRice {
    /// The expectations for `mixture` with 2 to 64 spins.
    pub fn new(mixture: &Mixture, n: usize) -> Self {
        Tabulation::new(mixture, n).finish()
    }

    /// E Crt_k over all energies, (17), for k from 0 to N − 1.
    pub fn by_index(&self) -> &[f64] {
        &self.by_index
    }

    /// The logarithm of the expected `sum` over index-one saddles, per unit of u = H/N.
    pub fn log_density(&self, sum: Sum, u: f64) -> f64 {
        let n = self.n as f64;
        let mean = self.slope * (n / self.curvature).sqrt() * u;
        let variance = self.radial_variance / self.curvature;
        let average = if variance < 1e-12 {
            self.log_average(sum, mean)
        } else {
            let integrand =
                |omega| log_normal(omega, variance) + self.log_average(sum, mean + omega);
            log_integral(&integrand, (-20.0 - mean).min(0.0) - 15.0, (-mean).max(0.0) + 15.0)
        };
        self.log_prefactor(sum) + log_normal(u, 1.0 / n) + average
    }

    /// The logarithm of the expected `sum` times exp(−βH) over the index-one saddles with H/N in
    /// `window`. With [`Sum::Weight`] it is log E W of (61).
    pub fn log_expected(&self, sum: Sum, beta: f64, window: [f64; 2]) -> f64 {
        let (low, high) = (window[0].max(ENERGIES[0]), window[1].min(ENERGIES[1]));
        if low >= high {
            return f64::NEG_INFINITY;
        }
        log_integral(&|u| self.log_density(sum, u) - beta * self.n as f64 * u, low, high)
    }

    /// The lower edge of the GOE spectrum.
    fn edge(&self) -> f64 {
        -2.0 * (self.n as f64 - 1.0).sqrt()
    }

    /// The factor before the GOE average, with the scale √(ξ″/N) of the matrix.
    fn log_prefactor(&self, sum: Sum) -> f64 {
        let size = self.n as f64 - 1.0;
        let power = if sum == Sum::Count { size } else { size / 2.0 + 1.0 };
        log_sphere_volume(self.n) - size / 2.0 * libm::log(TAU * self.slope)
            + power / 2.0 * libm::log(self.curvature / self.n as f64)
    }

    /// The table of `sum` at `shift`, by Lagrange interpolation.
    fn log_average(&self, sum: Sum, shift: f64) -> f64 {
        const ORDER: usize = 12;
        let place = (libm::asinh((shift - self.edge()) / STRETCH) - FIRST_Y) / STEP_Y;
        let first = (place as usize).saturating_sub(ORDER / 2 - 1).min(TABLE_LENGTH - ORDER);
        let mut differences = [0.0; ORDER];
        differences.copy_from_slice(&self.tables[sum as usize][first..][..ORDER]);
        let (mut value, mut binomial) = (0.0, 1.0);
        for order in 0..ORDER {
            value += binomial * differences[0];
            binomial *= (place - (first + order) as f64) / (order + 1) as f64;
            (1..ORDER - order)
                .for_each(|k| differences[k - 1] = differences[k] - differences[k - 1]);
        }
        value
    }
}

/// The expected number of all critical points to within a factor of two, at no cost.
pub fn rough_count(mixture: &Mixture, n: usize) -> f64 {
    let (n, ratio) = (n as f64, mixture.derivative(2, 1.0) / mixture.derivative(1, 1.0));
    (1.8 * n.sqrt() * libm::pow(ratio, (n - 1.0) / 2.0) * ratio.min(3.0).sqrt()).max(2.0 * n)
}

/// The logarithm of the volume of the sphere of radius √n in n dimensions.
pub fn log_sphere_volume(n: usize) -> f64 {
    let n = n as f64;
    LN_2 + n / 2.0 * libm::log(PI) - libm::lgamma(n / 2.0) + (n - 1.0) / 2.0 * libm::log(n)
}

fn log_normal(x: f64, variance: f64) -> f64 {
    -(x * x / variance + libm::log(TAU * variance)) / 2.0
}

/// log ∫ exp(f) for an `f` with one peak, which may be far narrower than the interval.
fn log_integral(f: &dyn Fn(f64) -> f64, low: f64, high: f64) -> f64 {
    static RULE: std::sync::OnceLock<Vec<(f64, f64)>> = std::sync::OnceLock::new();
    let peak = minimum(&mut |x| -f(x), low, high);
    let mut sum = 0.0;
    for end in [low, high] {
        // The square root makes a Gaussian's drop linear, so the root takes few steps.
        let mut drop = |x| (-peak.value - f(x)).max(0.0).sqrt() - 6.0;
        let cut = root_within(&mut drop, peak.at, end, 1e-8).unwrap_or(end);
        let half = (cut - peak.at) / 2.0;
        for &(x, weight) in RULE.get_or_init(|| gauss_legendre(24)) {
            sum += half.abs() * weight * libm::exp(f(peak.at + half * (x + 1.0)) + peak.value);
        }
    }
    libm::log(sum) - peak.value
}
