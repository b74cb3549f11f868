//! The optimality function g(t) of a trial, and the phase that it certifies.

use serde::{Deserialize, Serialize};

use super::Model;
use crate::math::grid::interpolate;
use crate::math::overlap::{OverlapLaw, Piece};
use crate::math::statistics::extent;

/// Points of the curve for each point at which the recursion is solved.
const SUBDIVISIONS: usize = 8;
/// The largest depth −log(1 − t) that is searched.
pub(super) const DEEPEST: f64 = 15.0;
/// With this many atoms, an interval of the support can be told from a few steps.
pub(super) const ENOUGH_TO_NAME: usize = 5;
/// A symmetric trial is stable up to this replicon, which is exactly 1 for some quadratic φ.
pub(super) const MARGINAL: f64 = 1.0 + 1e-6;
/// g counts as nowhere negative while [`Optimality::violation`] is at most this.
pub const TOLERANCE: f64 = 1e-5;

/// −log(1 − q), the scale on which overlaps near 1 are as far apart as the others.
pub(super) fn depth(overlap: f64) -> f64 {
    -libm::log1p(-overlap)
}

pub(super) fn overlap_at(depth: f64) -> f64 {
    -libm::expm1(-depth)
}

/// g(t), the derivative of αV + S along moving mass from the whole law to t.
///
/// At a minimiser it is zero on the support and nowhere negative.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Optimality {
    /// Ascending, from 0 to where g only rises. The atoms are among them.
    pub t: Vec<f64>,
    pub g: Vec<f64>,
    /// Each atom's replicon, above 1 if g is concave there.
    pub replicons: Vec<f64>,
    /// At low temperature, all but a mass of order 1/β stays on the last atom.
    movable: f64,
}

impl Model {
    /// The optimality function of `trial`. `None` as for [`Model::chain`].
    pub fn optimality(&self, trial: &OverlapLaw) -> Option<Optimality> {
        let top = depth(trial.q_max());
        let mut end = self.horizon().max(top + 1.2).min(DEEPEST + 0.5);
        let sample = |end: f64, extra: &[f64]| self.sample_optimality(trial, end, extra);
        let mut found = sample(end, &[]).or_else(|| {
            end = top + 0.2;
            sample(end, &[])
        })?;
        while end < DEEPEST && found.dips().last() == Some(found.g.len() - 1) {
            let Some(longer) = sample(end + 1.5, &[]) else { break };
            (found, end) = (longer, end + 1.5);
        }
        // Beside a discontinuous transition, the sign of a shallow dip decides the phase.
        let shallow = found.dips().filter(|&i| (-1e-2..-1e-8).contains(&found.g[i]));
        let shallow: Vec<f64> = shallow.map(|i| found.t[i]).collect();
        if found.is_stable() && !shallow.is_empty() { sample(end, &shallow) } else { Some(found) }
    }

    /// The depth beyond which a new atom cannot pay for its entropy by resolving more of φ.
    pub(super) fn horizon(&self) -> f64 {
        libm::log1p(self.alpha() * self.potential().information(self.beta())).min(DEEPEST)
    }

    /// g from 0 to the depth `end`, through weightless atoms, `extra` among them: g′ = −Γ/2.
    fn sample_optimality(&self, trial: &OverlapLaw, end: f64, extra: &[f64]) -> Option<Optimality> {
        let (mut points, mut low) = ([&[0.0], extra].concat(), 0.0);
        for high in trial.overlaps().iter().map(|&q| depth(q)).chain([end]) {
            let parts = 2 + (2.5 * (high - low)) as usize;
            let place = |part: usize| overlap_at(low + (high - low) * part as f64 / parts as f64);
            points.extend((1..parts).map(place));
            low = high;
        }
        points.push(overlap_at(end));
        let refined = trial.refined(&points);
        let chain = self.chain(&refined)?;
        let (gradient, replicons, tails) = (chain.gradient(), chain.replicons(), refined.tails());

        let movable = if trial.atoms() == 1 { 1.0 } else { (3.0 * trial.breakpoint()).min(1.0) };
        let mut found = Optimality { t: vec![0.0], g: vec![0.0], replicons: Vec::new(), movable };
        let (mut height, mut mean) = (0.0, 0.0);
        for (i, weight) in refined.weights().into_iter().enumerate() {
            let (gap, rise) = (refined.gap(i), -gradient.by_level[i]);
            if gap > 0.0 {
                // Between the points, g is the quintic with the right slopes and curvatures.
                let near_end = |end: usize, direction: f64, u: f64| {
                    let slope = direction * (-0.5 * gradient.gamma[end] * gap - rise);
                    let bend =
                        0.25 * (1.0 - replicons[end]) * (gap / tails[end]) * (gap / tails[end]);
                    u * (1.0 - u) * (1.0 - u) * (1.0 - u) * (slope * (1.0 + 3.0 * u) + bend * u)
                };
                for part in 1..=SUBDIVISIONS {
                    let u = part as f64 / SUBDIVISIONS as f64;
                    found.t.push(refined.overlaps()[i] - (1.0 - u) * gap);
                    found.g.push(
                        height + u * rise + near_end(i - 1, 1.0, u) + near_end(i, -1.0, 1.0 - u),
                    );
                }
                height += rise;
            }
            mean += weight * height;
        }
        found.g.iter_mut().for_each(|g| *g -= mean);
        let position = |&q: &f64| refined.overlaps().partition_point(|&t| t < q);
        found.replicons = trial.overlaps().iter().map(|q| replicons[position(q)]).collect();
        Some(found)
    }
}

impl Optimality {
    /// How far g goes below zero, times the mass that can move there: to first order, a bound on
    /// what any nearby trial gains.
    pub fn violation(&self) -> f64 {
        self.movable * self.g.iter().fold(0.0, |deepest: f64, g| deepest.max(-g))
    }

    /// Whether every atom is stable against splitting.
    pub fn is_stable(&self) -> bool {
        !(0..self.replicons.len()).any(|atom| self.is_unstable(atom))
    }

    fn is_unstable(&self, atom: usize) -> bool {
        self.replicons[atom] > if self.replicons.len() == 1 { MARGINAL } else { 1.0 }
    }

    /// g of a converged `law` without what is left of it at the atoms. A descent ends with slopes of
    /// about the square root of the gain that remains, and they would tilt the true dips away.
    pub(super) fn levelled(mut self, law: &OverlapLaw) -> Self {
        let residuals: Vec<f64> =
            law.overlaps().iter().map(|&q| interpolate(&self.t, &self.g, q)).collect();
        for (g, &t) in self.g.iter_mut().zip(&self.t) {
            *g -= interpolate(law.overlaps(), &residuals, t);
        }
        self
    }

    /// The indices of the local minima of g.
    pub(super) fn dips(&self) -> impl Iterator<Item = usize> {
        let g = &self.g;
        let is_dip = |&i: &usize| {
            (i == 0 || g[i] <= g[i - 1]) && g.get(i + 1).is_none_or(|&next| g[i] < next)
        };
        (0..g.len()).filter(is_dip)
    }

    /// What each gap between the atoms of a converged `law` stands for, from its levelled g.
    ///
    /// Across a true gap, g rises above zero between stable atoms. Atoms that stand in for an
    /// interval are unstable, and g sags between them however many there are.
    pub(super) fn gaps(&self, law: &OverlapLaw) -> Vec<Piece> {
        let classify = |(i, ends): (usize, &[f64])| {
            let [low, high] = [ends[0], ends[1]].map(|q| self.t.partition_point(|&t| t < q));
            let (least, most) = extent(&self.g[low..=high]);
            let sags = most < -0.1 * least;
            let unstable = self.is_unstable(i) || self.is_unstable(i + 1);
            if sags && unstable { Piece::Full } else { Piece::Step }
        };
        law.overlaps().windows(2).enumerate().map(classify).collect()
    }

    /// The unstable atoms outside every interval: they would split, and into what is not yet known.
    pub(super) fn loose_atoms(&self, gaps: &[Piece]) -> impl Iterator<Item = usize> {
        let in_interval =
            |i: usize| gaps[i.saturating_sub(1)..gaps.len().min(i + 1)].contains(&Piece::Full);
        (0..self.replicons.len()).filter(move |&i| self.is_unstable(i) && !in_interval(i))
    }

    /// The pieces of the true minimiser's support, if `law` is close enough to it to tell.
    pub(super) fn pieces(&self, law: &OverlapLaw) -> Option<Vec<Piece>> {
        let gaps = self.gaps(law);
        let traced = law.atoms() >= ENOUGH_TO_NAME && !self.is_stable();
        let close = self.violation() <= TOLERANCE || traced;
        let all_placed = self.loose_atoms(&gaps).next().is_none();
        (close && all_placed).then_some(gaps)
    }
}
