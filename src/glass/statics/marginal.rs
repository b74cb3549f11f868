//! The marginal curve φ = ξ″^(−1/2), whose shape decides which supports are possible.
//!
//! The support is continuous only where φ is concave, and each gap spans a convex place.

use crate::glass::mixture::Mixture;
use crate::math::roots::{minimum, root};

/// A mixture with what the solver asks of it again and again.
#[derive(Clone, Debug)]
pub(super) struct Marginal {
    pub mixture: Mixture,
    /// The weight of every degree, from 0 up.
    coefficients: Vec<f64>,
    /// The intervals of [0, 1] on which φ is strictly convex, in ascending order.
    convex: Vec<[f64; 2]>,
}

impl Marginal {
    pub fn new(mixture: &Mixture) -> Self {
        let mut coefficients = vec![0.0; mixture.degree() as usize + 1];
        for &(degree, weight) in mixture.terms() {
            coefficients[degree as usize] = weight;
        }
        Self { mixture: mixture.clone(), coefficients, convex: convex_intervals(mixture) }
    }

    /// ξ″(q).
    pub fn curvature(&self, q: f64) -> f64 {
        self.mixture.derivative(2, q)
    }

    /// φ(q).
    pub fn value(&self, q: f64) -> f64 {
        1.0 / self.curvature(q).sqrt()
    }

    /// −φ′(q), which is βm on an interval of the support.
    pub fn descent(&self, q: f64) -> f64 {
        let curvature = self.curvature(q);
        self.mixture.derivative(3, q) / (2.0 * curvature * curvature.sqrt())
    }

    /// The means of ξ″ over `low..high` against the weights that fall linearly from each end:
    /// the divided differences `ξ[a,a,b]` and `ξ[a,b,b]`. Horner's rule adds only positive terms,
    /// so they keep their digits however narrow the interval is.
    pub fn moments(&self, low: f64, high: f64) -> [f64; 2] {
        let (mut value, mut secant, mut moments) = (0.0, 0.0, [0.0; 2]);
        for coefficient in self.coefficients.iter().rev() {
            moments = [moments[0] * low + secant, moments[1] * high + secant];
            secant = secant * high + value;
            value = value * low + coefficient;
        }
        moments
    }

    /// The parts of `low..high` on which φ is convex.
    pub fn convex_within(&self, low: f64, high: f64) -> impl Iterator<Item = [f64; 2]> {
        let clipped = self.convex.iter().map(move |part| [part[0].max(low), part[1].min(high)]);
        clipped.filter(|part| part[0] < part[1])
    }
}

/// A number in [−1, 1] with the sign of φ″, or NaN where the derivatives underflow or all vanish.
fn bend(mixture: &Mixture, q: f64) -> f64 {
    let third = mixture.derivative(3, q);
    let up = 3.0 * third * third;
    let down = 2.0 * mixture.derivative(2, q) * mixture.derivative(4, q);
    if up + down > 1e-280 { (up - down) / (up + down) } else { f64::NAN }
}

fn convex_intervals(mixture: &Mixture) -> Vec<[f64; 2]> {
    // Two terms of ξ″ trade places over a range of log q in proportion to |log q|, wherever they
    // are large enough to matter. So the scan is geometric in |log q|, from q = 1e-13 to 1.
    let overlap = |i: i32| libm::exp(-30.0 * libm::exp(-0.04 * f64::from(i)));
    let scan = (0..260).map(overlap).chain([1.0]).map(|q| (q, bend(mixture, q)));
    let mut scan: Vec<(f64, f64)> = scan.filter(|point| !point.1.is_nan()).collect();

    // An interval that has just been born hides between the points, under a peak of the scan.
    for i in 1..scan.len().saturating_sub(1) {
        let sign = scan[i].1.signum();
        let [before, here, after] = [i - 1, i, i + 1].map(|j| sign * scan[j].1);
        if here < before.min(after) && here < before + after - 2.0 * here {
            let peak = minimum(&mut |q| sign * bend(mixture, q), scan[i - 1].0, scan[i + 1].0);
            scan[i] = (peak.at, sign * peak.value);
        }
    }

    let starts_convex = scan.first().is_some_and(|point| point.1 > 0.0);
    let mut ends = if starts_convex { vec![0.0] } else { Vec::new() };
    for pair in scan.windows(2).filter(|pair| (pair[0].1 > 0.0) != (pair[1].1 > 0.0)) {
        ends.push(root(&mut |q| bend(mixture, q), pair[0].0, pair[1].0).unwrap_or(pair[0].0));
    }
    ends.push(1.0);
    ends.as_chunks().0.to_vec()
}
