//! A list of critical points, with its checks and its sums.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::glass::kac_rice::log_sphere_volume;
use crate::math::statistics::log_sum_exp;

/// Every energy, as a window.
pub const ALL_ENERGIES: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A point where the gradient along the sphere vanishes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CriticalPoint {
    /// On the sphere of radius √N.
    pub position: Vec<f64>,
    /// H, not divided by N.
    pub energy: f64,
    /// The number of negative eigenvalues of the Hessian Q.
    pub index: usize,
    /// Minus the lowest eigenvalue of Q: α_z of (59) at an index-one saddle.
    pub alpha: f64,
    /// log |det Q|.
    pub log_det: f64,
    /// The number of the start that found it.
    pub found_at: u32,
    /// For an index-one saddle, the places in the list of the minima where its descents end.
    pub ends: Option<[usize; 2]>,
    /// For an even H, the place in the list of its antipode.
    pub antipode: Option<usize>,
}

impl CriticalPoint {
    /// From the eigenvalues of the Hessian on the unit sphere, which are N times those of Q.
    pub(super) fn new(position: Vec<f64>, energy: f64, spectrum: &[f64], found_at: u32) -> Self {
        let n = position.len() as f64;
        Self {
            position,
            energy,
            index: spectrum.iter().filter(|&&value| value < 0.0).count(),
            alpha: -spectrum.iter().fold(f64::INFINITY, |a, &b| a.min(b)) / n,
            log_det: spectrum.iter().map(|value| libm::log(value.abs() / n)).sum(),
            found_at,
            ends: None,
            antipode: None,
        }
    }

    /// The logarithm of the Eyring–Kramers weight (60) of an index-one saddle.
    pub fn log_weight(&self, beta: f64) -> f64 {
        libm::log(self.alpha) - self.log_det / 2.0 - beta * self.energy
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It has not.
    #[default]
    Searching,
    /// Every check holds, and a long further search found nothing.
    Complete,
    /// It used up its starts.
    Capped,
    /// The points are too many, and only low-lying minima and index-one saddles are listed.
    LowLying,
    /// Nothing more turns up, yet a check fails.
    Refuted,
    /// A critical point has a singular Hessian, as where they are not isolated. Nothing is listed.
    Degenerate,
}

/// The critical points that a search found, antipodes included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// The number of spins.
    pub n: usize,
    /// Whether H(−σ) = H(σ).
    pub even: bool,
    /// By ascending energy.
    pub points: Vec<CriticalPoint>,
    /// The local searches that were made, from random or from known points.
    pub starts: u32,
    pub outcome: Outcome,
}

/// The logarithm of the factor that turns the weight W of (61) into the conductance K of (62).
pub fn log_conductance_factor(n: usize, beta: f64) -> f64 {
    let widths = if n == 3 { 0.0 } else { (n as f64 - 3.0) / 2.0 * libm::log(TAU / beta) };
    widths - log_sphere_volume(n)
}

impl Census {
    /// The number of points of each index from 0 to N − 1.
    pub fn count_by_index(&self) -> Vec<f64> {
        let mut counts = vec![0.0; self.n];
        self.points.iter().for_each(|point| counts[point.index] += 1.0);
        counts
    }

    /// Whether the Euler sum is right, the strong Morse inequalities hold, and both descents from
    /// each index-one saddle end at listed minima. These can refute a list, but not prove it.
    pub fn checks(&self) -> [bool; 3] {
        let (mut excess, mut morse) = (0.0, true);
        for (index, count) in self.count_by_index().into_iter().enumerate() {
            // An even H lives on projective space, which has one cell in every dimension.
            let ends = f64::from(index == 0 || index == self.n - 1);
            excess = count - if self.even { 2.0 } else { ends } - excess;
            morse &= excess >= 0.0;
        }
        [excess == 0.0, morse, self.saddles(ALL_ENERGIES).iter().all(|z| z.ends.is_some())]
    }

    /// The index-one saddles with H/N in `window`.
    pub fn saddles(&self, [low, high]: [f64; 2]) -> Vec<&CriticalPoint> {
        let inside = |energy: f64| (low..=high).contains(&(energy / self.n as f64));
        self.points.iter().filter(|point| point.index == 1 && inside(point.energy)).collect()
    }

    /// log W of (61), and the share of its largest term: −∞ and NaN for an empty window.
    pub fn weight(&self, beta: f64, window: [f64; 2]) -> (f64, f64) {
        let terms: Vec<f64> = self.saddles(window).iter().map(|z| z.log_weight(beta)).collect();
        let (total, largest) = (log_sum_exp(&terms), terms.iter().fold(f64::NAN, |a, &b| a.max(b)));
        (total, libm::exp(largest - total))
    }
}
