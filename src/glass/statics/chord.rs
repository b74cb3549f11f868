//! ψ across a gap of the support, where it is a straight line.

use super::marginal::Marginal;
use crate::glass::rates::sinh_excess;
use crate::math::roots::root_within;

/// The line ψ over `low..high`, which starts at a point of the support: g = g′ = 0 at `low`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub low: f64,
    pub high: f64,
    /// ψ at `low` and at `high`.
    pub ends: [f64; 2],
    /// −ψ′, which is βm.
    pub descent: f64,
}

impl Chord {
    /// The line for which g and g′ vanish at `high` too: 1/ψ² has the same two moments as ξ″.
    pub fn across(marginal: &Marginal, low: f64, high: f64) -> Self {
        let [left, right] = marginal.moments(low, high);
        let log_ratio = invert_skew((right - left) / (right + left));
        let (middle, tilt) = (1.0 / (left + right).sqrt(), libm::exp(0.5 * log_ratio));
        let descent = 2.0 * middle * libm::sinh(0.5 * log_ratio) / (high - low);
        Self { low, high, ends: [middle * tilt, middle / tilt], descent }
    }

    /// The line β(1 − q) above the support, where it starts from `psi` at `q_max`. It stops just
    /// short of 1, where g is infinite.
    pub fn above(q_max: f64, psi: f64, beta: f64) -> Self {
        const SHORT: f64 = 1e-6;
        let high = q_max + (1.0 - SHORT) * (1.0 - q_max);
        Self { low: q_max, high, ends: [psi, SHORT * psi], descent: beta }
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    fn at(&self, q: f64) -> f64 {
        self.ends[1] + (self.ends[0] - self.ends[1]) * (self.high - q) / self.width()
    }

    /// ∫ 1/ψ, which for a chord across a gap is also ∫ ξ″ψ.
    pub fn energy(&self, marginal: &Marginal) -> f64 {
        let [left, right] = marginal.moments(self.low, self.high);
        self.width() * (self.ends[0] * left + self.ends[1] * right)
    }

    /// How both ends of a chord across a gap move: `[by low, by high]` for each.
    pub fn sensitivity(&self, marginal: &Marginal) -> [[f64; 2]; 2] {
        let [first, last] = self.ends;
        let log_ratio = libm::log(first / last);
        // The Hessian of ∫ 1/ψ in the two end values, per unit width.
        let skew_per_drop =
            if log_ratio > 1e-8 { skew(log_ratio) / (first - last) } else { 1.0 / (3.0 * last) };
        let mixed = skew_per_drop / (first * last);
        let own =
            |end: f64, other: f64| (2.0 * inverse_square_moment(end, other) - other * mixed) / end;
        let (own_first, own_last) = (own(first, last), own(last, first));
        let scale = self.width() * (own_first * own_last - mixed * mixed);
        let pull_low = (marginal.curvature(self.low) - 1.0 / (first * first)) / scale;
        let pull_high = (1.0 / (last * last) - marginal.curvature(self.high)) / scale;
        [
            [own_last * pull_low - self.descent, -mixed * pull_high],
            [-mixed * pull_low, own_first * pull_high - self.descent],
        ]
    }

    /// The optimality function g(q), above `low`. It is infinite where ψ vanishes: at β = 0,
    /// and at the end of the line above the support.
    pub fn optimality(&self, marginal: &Marginal, q: f64) -> f64 {
        if self.ends[1] == 0.0 || q > self.high {
            return f64::INFINITY;
        }
        let (cover, obstacle) = self.cover_and_obstacle(marginal, q);
        (q - self.low) * (q - self.low) * (cover - obstacle)
    }

    /// The two terms of g(q)/(q − low)², from 1/ψ² and from ξ″.
    fn cover_and_obstacle(&self, marginal: &Marginal, q: f64) -> (f64, f64) {
        (inverse_square_moment(self.ends[0], self.at(q)), marginal.moments(self.low, q)[0])
    }

    /// The local minimum of g where it is most negative, and by what share of its terms.
    ///
    /// No dip escapes, however narrow. Between inflections of φ, φ′ − ψ′ is monotone; between its
    /// zeros, φ − ψ is, and has the sign of g″; between those zeros, g′ is.
    pub fn deepest_dip(&self, marginal: &Marginal) -> Option<(f64, f64)> {
        if self.width() <= 0.0 {
            return None;
        }
        let mut points = vec![self.low];
        points.extend(marginal.convex_within(self.low, self.high).flatten());
        points.push(self.high);
        let steeper = |q: f64| {
            let ratio = marginal.descent(q) / self.descent;
            // NaN: ξ″ underflows, where φ is as steep as can be.
            if ratio.is_finite() { (ratio - 1.0) / (ratio + 1.0) } else { 1.0 }
        };
        points = self.split(&points, &steeper);
        points = self.split(&points, &|q| 1.0 - marginal.curvature(q) * self.at(q) * self.at(q));
        let slope = |q: f64| {
            let [left, right] = marginal.moments(self.low, q);
            1.0 - (left + right) * self.ends[0] * self.at(q)
        };
        let mut deepest = None;
        for q in self.split(&points, &slope) {
            let (cover, obstacle) = self.cover_and_obstacle(marginal, q);
            let depth = 1.0 - cover / obstacle;
            if q > self.low && q < self.high && depth > deepest.map_or(0.0, |(_, depth)| depth) {
                deepest = Some((q, depth));
            }
        }
        deepest
    }

    /// Both ends and the zeros of `f`, which has at most one between neighbouring `points`.
    fn split(&self, points: &[f64], f: &dyn Fn(f64) -> f64) -> Vec<f64> {
        let zero = |pair: &[f64]| root_within(&mut |q| f(q), pair[0], pair[1], 1e-9 * self.width());
        let mut split = vec![self.low];
        split.extend(points.windows(2).filter_map(zero));
        split.push(self.high);
        split
    }
}

/// ∫₀¹ (1 − s)/ψ² ds for the line from `first` at s = 0 to `last` at s = 1.
pub(super) fn inverse_square_moment(first: f64, last: f64) -> f64 {
    (1.0 - skew(libm::log(first / last))) / (2.0 * first * last)
}

/// (sinh λ − λ)/(cosh λ − 1): twice the offset from the middle of the centre of mass of 1/ψ², on a
/// line whose ends have the ratio exp λ.
fn skew(log_ratio: f64) -> f64 {
    if log_ratio.abs() < 1e-8 {
        return log_ratio / 3.0;
    }
    let half = libm::sinh(0.5 * log_ratio);
    sinh_excess(log_ratio) / (2.0 * half * half)
}

/// The λ ≥ 0 with this skew. The skew is concave, so Newton's method rises to it from below.
fn invert_skew(target: f64) -> f64 {
    let mut log_ratio = 3.0 * target;
    if target > 1e-8 {
        for _ in 0..30 {
            let value = skew(log_ratio);
            let step = (target - value) / (1.0 - value / libm::tanh(0.5 * log_ratio));
            log_ratio += step;
            if step < 1e-9 {
                break;
            }
        }
    }
    log_ratio
}
