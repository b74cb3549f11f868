//! What the solver reports.

use serde::{Deserialize, Serialize};

use super::optimality::{MARGINAL, Optimality, TOLERANCE};
use crate::math::overlap::{OverlapLaw, Piece, phase_name};
use crate::math::quadrature::Estimate;

/// The best trial with at most `rsb` + 1 atoms, and its value αV + S.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    pub rsb: usize,
    pub law: OverlapLaw,
    pub value: f64,
}

/// The best trial found, and what follows from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    /// The best trial at each depth that was searched, starting from replica symmetry.
    pub ladder: Vec<Rung>,
    /// The minimiser.
    pub law: OverlapLaw,
    /// The errors of its atoms and of their weights.
    pub overlap_errors: Vec<f64>,
    pub weight_errors: Vec<f64>,
    /// The errors of its lowest atom, its highest and its breakpoint. With no depth given, they
    /// cover the drift as more atoms fill an interval.
    pub end_errors: [f64; 3],
    /// Whether each of its atoms is stable against splitting.
    pub is_stable: bool,
    /// Its value. With no depth given, the error covers what more atoms would gain.
    pub pressure: Estimate,
    /// The part of that error which is numerical.
    pub(super) grid_error: f64,
    /// The replica-symmetric bound.
    pub pressure_rs: Estimate,
    pub jensen_lower: Estimate,
    pub jensen_upper: Estimate,
    /// α(1 − q)² E U″² at the replica-symmetric solution, which is locally stable below 1.
    pub replicon: Estimate,
    /// The mean of φ over the patterns.
    pub reward: Estimate,
    /// The pressure less αβ times the reward.
    pub entropy: Estimate,
    pub optimality: Optimality,
    /// The shape of the trial at a given depth, or else of the true minimiser. `None` if unclear.
    pub pieces: Option<Vec<Piece>>,
}

impl Solution {
    /// `RS`, `1RSB`, `full`, `full+1RSB` and so on, or `undecided`.
    pub fn phase(&self) -> String {
        self.pieces.as_ref().map_or("undecided".to_owned(), |pieces| phase_name(pieces))
    }

    /// The error of any rung's value as the best at its own depth.
    pub fn rung_error(&self) -> f64 {
        self.grid_error.max(self.pressure_rs.error)
    }

    /// Whether the replica-symmetric solution is stable against small changes.
    pub fn is_rs_stable(&self) -> bool {
        self.replicon.value <= MARGINAL
    }

    /// Whether g is nowhere negative within tolerance, so that more atoms would gain next to nothing.
    pub fn is_optimal(&self) -> bool {
        !self.optimality.g.is_empty() && self.optimality.violation() <= TOLERANCE
    }
}
