//! l_n(h), the pressure of n spherical coordinates in a cascade of linear fields.
//!
//! The leaves that dominate it have weights that are exponentially small in n, so no sampled tree
//! holds them. The marked cascade lemma turns it into a recursion, which by symmetry needs only the
//! length r of the field: one noncentral χ integral per level.

use std::f64::consts::{PI, TAU};

use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::gauss_legendre;
use crate::math::roots::minimum;

/// An integrand is dropped where it is below its peak by this, in the logarithm.
const CUTOFF: f64 = 32.0;
/// The lengths that a step can reach lie within this many deviations, besides its drift.
const DEVIATIONS: f64 = 10.0;

/// The recursion for l_n at a trial's stationary field 2h = A_q(q), level by level.
///
/// ```
/// use sphereglass::math::overlap::OverlapLaw;
/// use sphereglass::perceptron::cascade::LinearField;
///
/// let trial = OverlapLaw::from_atoms(&[(0.2, 0.3), (0.6, 0.7)])?;
/// let mut field = LinearField::new(&trial, 1000, 48);
/// let value = std::iter::repeat_with(|| field.advance()).flatten().next().unwrap();
/// assert!((value - LinearField::limit(&trial)).abs() < 1e-3);
/// # Ok::<(), String>(())
/// ```
pub struct LinearField {
    sphere: Sphere,
    rule: Vec<(f64, f64)>,
    /// The steps that are left, the root's first.
    steps: Vec<Step>,
    /// The log factor after them, as a function of r; `None` at the leaves.
    later: Option<Interpolant>,
    /// h at the leaves.
    last_field: f64,
}

/// One level's increment of the field.
struct Step {
    level: f64,
    variance: f64,
    /// The greatest length of the field before it.
    reach: f64,
}

impl LinearField {
    /// For `n` ≥ 1 coordinates, with this many `nodes` in each interpolant and quadrature.
    pub fn new(law: &OverlapLaw, n: usize, nodes: usize) -> Self {
        let (sphere, mut steps) = (Sphere::new(n as f64), Vec::new());
        let (mut before, mut reach) = (0.0, 0.0);
        for (&field, &level) in law.entropy().field.iter().zip(law.levels()) {
            // A smaller step is lost in rounding; the next one takes it along.
            if field - before > 1e-13 * (1.0 + field) {
                let step = Step { level, variance: field - before, reach };
                (before, reach) = (field, step.lengths(sphere.n, reach).1);
                steps.push(step);
            }
        }
        Self { sphere, rule: gauss_legendre(nodes), steps, later: None, last_field: 0.5 * before }
    }

    /// S(q) − ∫hq, the limit of l_n by the spherical linear-field formula.
    pub fn limit(law: &OverlapLaw) -> f64 {
        let entropy = law.entropy();
        let atoms = law.overlaps().iter().zip(law.weights()).zip(entropy.field);
        atoms.fold(entropy.value, |sum, ((q, weight), field)| sum - 0.5 * weight * field * q)
    }

    /// Goes up one level. Returns l_n at the root.
    pub fn advance(&mut self) -> Option<f64> {
        let n = self.sphere.n;
        let Some(step) = self.steps.pop() else { return Some(0.0) };
        if self.steps.is_empty() {
            return Some(self.smooth(&step, 0.0) / n - self.last_field);
        }
        let blur = step.variance.min(1.0 / (step.level * step.level));
        let scale = (self.scale() * self.scale() + 0.25 * n * blur).sqrt();
        let smooth = |length: f64| self.smooth(&step, length);
        self.later = Some(Interpolant::new(&smooth, n.sqrt(), scale, step.reach, self.rule.len()));
        None
    }

    /// The length at which the log factor turns from a parabola into a line.
    fn scale(&self) -> f64 {
        self.later.as_ref().map_or(0.5 * self.sphere.n.sqrt(), |later| later.scale)
    }

    fn log_factor(&self, length: f64) -> f64 {
        let tilt = self.sphere.n.sqrt() * length;
        self.later
            .as_ref()
            .map_or_else(|| tilt + self.sphere.log_deficit(tilt), |later| later.at(length))
    }

    /// (1/ζ) log E exp ζX(|z + √variance G|) for a field z of this length.
    fn smooth(&self, step: &Step, length: f64) -> f64 {
        let n = self.sphere.n;
        let log_kernel = |r: f64| {
            let gap = r - length;
            (n - 1.0) * libm::log(r) - 0.5 * gap * gap / step.variance
                + self.sphere.log_deficit(r * length / step.variance)
        };
        let (free_top, free) = self.nodes(step, length, &log_kernel);
        let total: f64 = free.iter().map(|node| node.1).sum();
        let origin = self.log_factor(free[free.len() / 2].0);
        let tilt = |r: f64| self.log_factor(r) - origin;
        if step.level * step.level * n * step.variance < 1.0 {
            // The tilt stays within the kernel's own nodes, and this form survives ζ → 0.
            let level = step.level.max(1e-100);
            let excess: f64 =
                free.iter().map(|&(r, mass)| mass * libm::expm1(level * tilt(r))).sum();
            return origin + libm::log1p(excess / total) / level;
        }
        let (top, tilted) = self.nodes(step, length, &|r| log_kernel(r) + step.level * tilt(r));
        let tilted_total: f64 = tilted.iter().map(|node| node.1).sum();
        origin + (top - free_top + libm::log(tilted_total / total)) / step.level
    }

    /// The peak of a unimodal `log_density`, and the nodes and masses that integrate it over its peak.
    fn nodes(
        &self,
        step: &Step,
        length: f64,
        log_density: &dyn Fn(f64) -> f64,
    ) -> (f64, Vec<(f64, f64)>) {
        let (lowest, highest) = step.lengths(self.sphere.n, length);
        let at = |share: f64| lowest + share * (highest - lowest);
        let peak = minimum(&mut |share| -log_density(at(share)), 0.0, 1.0);
        let end = |mut distance: f64| loop {
            let r = (at(peak.at) + distance).clamp(lowest, highest);
            if r == lowest || r == highest || log_density(r) < -peak.value - CUTOFF {
                return libm::asinh(r / self.scale());
            }
            distance *= 1.15;
        };
        let (low, high) = (end(-6.0 * step.variance.sqrt()), end(6.0 * step.variance.sqrt()));
        let node = |&(x, weight): &(f64, f64)| {
            let r = self.scale() * libm::sinh(0.5 * (high + low + x * (high - low)));
            let width = weight * (high - low) * libm::hypot(r, self.scale());
            (r, width * libm::exp(log_density(r) + peak.value))
        };
        (-peak.value, self.rule.iter().map(node).collect())
    }
}

impl Step {
    /// The least and greatest length after it. A log factor's slope is at most √n.
    fn lengths(&self, n: f64, length: f64) -> (f64, f64) {
        let centre = (length * length + n * self.variance).sqrt();
        let spread = DEVIATIONS * self.variance.sqrt();
        ((centre - spread).max(0.0), centre + spread + self.level * self.variance * n.sqrt())
    }
}

/// A function of r that grows like `slope` × r: Chebyshev interpolation of the rest in asinh(r/scale).
struct Interpolant {
    slope: f64,
    scale: f64,
    nodes: Vec<(f64, f64)>,
}

impl Interpolant {
    fn new(
        function: &dyn Fn(f64) -> f64,
        slope: f64,
        scale: f64,
        reach: f64,
        count: usize,
    ) -> Self {
        let node = |index: usize| {
            let share = 0.5 - 0.5 * libm::cos(PI * index as f64 / count as f64);
            let place = share * libm::asinh(reach / scale);
            let r = scale * libm::sinh(place);
            (place, function(r) - slope * libm::hypot(r, scale))
        };
        Self { slope, scale, nodes: (0..=count).map(node).collect() }
    }

    /// The barycentric formula.
    fn at(&self, r: f64) -> f64 {
        let (place, mut sums, mut sign) = (libm::asinh(r / self.scale), [0.0; 2], 1.0);
        for (index, &(node, value)) in self.nodes.iter().enumerate() {
            let share = if index % (self.nodes.len() - 1) == 0 { 0.5 } else { 1.0 };
            let weight = sign * share / (place - node + 1e-200);
            (sums, sign) = ([sums[0] + weight * value, sums[1] + weight], -sign);
        }
        sums[0] / sums[1] + self.slope * libm::hypot(r, self.scale)
    }
}

/// The unit sphere in n dimensions.
struct Sphere {
    n: f64,
    log_gamma: f64,
}

impl Sphere {
    fn new(n: f64) -> Self {
        Self { n, log_gamma: libm::lgamma(0.5 * n) }
    }

    /// log E exp s(u₁ − 1) for a uniform point u: a Bessel function of order n/2 − 1, by its power
    /// series or by Debye's expansion, whose error is below 10⁻⁹ where it is used.
    fn log_deficit(&self, s: f64) -> f64 {
        let order = 0.5 * self.n - 1.0;
        let size = libm::hypot(order, s);
        if size < 50.0 {
            let (mut sum, mut term, mut k) = (1.0, 1.0, 1.0);
            while term > 1e-17 * sum {
                term *= 0.25 * s * s / (k * (order + k));
                (sum, k) = (sum + term, k + 1.0);
            }
            return libm::log(sum) - s;
        }
        let p = order * order / (size * size);
        let horner =
            |x: f64, terms: &[f64]| terms.iter().rev().fold(0.0, |sum, term| sum * x + term);
        let terms = [
            1.0,
            horner(p, &[3.0, -5.0]) / 24.0,
            horner(p, &[81.0, -462.0, 385.0]) / 1152.0,
            horner(p, &[30375.0, -369603.0, 765765.0, -425425.0]) / 414720.0,
            horner(p, &[4465125.0, -94121676.0, 349922430.0, -446185740.0, 185910725.0])
                / 39813120.0,
        ];
        self.log_gamma + order * order / (size + s) - order * libm::log(0.5 * (order + size))
            + libm::log(horner(1.0 / size, &terms) / (TAU * size).sqrt())
    }
}
