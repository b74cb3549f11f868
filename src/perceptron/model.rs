//! One problem (α, β, φ), and the quadrature of e^βφ that starts its recursion.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::panels::{self, Panel, SAMPLES};
use super::{Error, Potential};
use crate::math::digits::short;
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;

/// The limit on β(sup φ − E φ(G)).
pub const MAX_EXCESS: f64 = 300.0;
/// A quadrature is kept for each halving of the Gaussian's width, down to 2⁻¹³.
const OCTAVES: usize = 14;

/// The functional αV + S of Theorem 1, for one density, temperature and potential.
///
/// ```
/// use sphereglass::math::overlap::OverlapLaw;
/// use sphereglass::perceptron::{Model, Potential};
///
/// let model = Model::new(Potential::parse("tanh(x)")?, 2.0, 2.0)?;
/// let trial = OverlapLaw::from_atoms(&[(0.2, 0.3), (0.6, 0.7)]).unwrap();
/// assert!((model.value(&trial).unwrap() - 0.992_529_233).abs() < 1e-8);
/// # Ok::<(), sphereglass::perceptron::Error>(())
/// ```
pub struct Model {
    potential: Rc<Potential>,
    alpha: f64,
    beta: f64,
    resolution: f64,
    /// Beyond this distance from 0, f draws no path outward.
    last_slope: f64,
    quadratures: [OnceCell<Option<Quadrature>>; OCTAVES],
}

/// Nodes and weights for ∫ e^f K, where K is any Gaussian that is wide enough.
#[derive(Default)]
pub(super) struct Quadrature {
    pub nodes: Vec<f64>,
    /// f at each node, less its highest value.
    pub rewards: Vec<f64>,
    /// The logarithm of each node's weight times e^f.
    pub log_weights: Vec<f64>,
    /// How much the last grid that this quadrature filled had to be refined.
    pub refinement: Cell<f64>,
}

impl Model {
    /// The problem with α ≥ 0 patterns per dimension at inverse temperature β ≥ 0.
    pub fn new(potential: Potential, alpha: f64, beta: f64) -> Result<Self, Error> {
        for (parameter, value) in [("alpha", alpha), ("beta", beta)] {
            if !(0.0..f64::INFINITY).contains(&value) {
                let message = format!("{value} must be a finite number, at least 0");
                return Err(Error { parameter, message });
            }
        }
        let limit = potential.beta_limit();
        if beta > limit * (1.0 + 1e-9) {
            let message = format!(
                "β(sup φ − E φ) is {}, above the limit of {MAX_EXCESS}; with this φ, take β ≤ {}",
                short(MAX_EXCESS * beta / limit, 4),
                short(0.9994 * limit, 4),
            );
            return Err(Error { parameter: "beta", message });
        }
        let (last_slope, quadratures) = (potential.last_slope(1.0 / beta), Default::default());
        Ok(Self {
            potential: Rc::new(potential),
            alpha,
            beta,
            resolution: 1.0,
            last_slope,
            quadratures,
        })
    }

    /// The same problem on grids that are `factor` times as dense, and longer.
    #[must_use]
    pub fn finer(&self, factor: f64) -> Self {
        Self {
            potential: Rc::clone(&self.potential),
            resolution: self.resolution * factor,
            quadratures: Default::default(),
            ..*self
        }
    }

    /// The potential φ.
    pub fn potential(&self) -> &Potential {
        &self.potential
    }

    /// The number of patterns per dimension.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The inverse temperature.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// αV(m) + S(m), an upper bound on the pressure. `None` as for [`Model::chain`].
    pub fn value(&self, trial: &OverlapLaw) -> Option<f64> {
        Some(self.alpha * self.chain(trial)?.pattern_value() + trial.entropy().value)
    }

    /// V(m) with its error, from two resolutions. `None` as for [`Model::chain`].
    pub fn pattern_value(&self, trial: &OverlapLaw) -> Option<Estimate> {
        let value = self.finer(1.3).chain(trial)?.pattern_value();
        let moved = (value - self.chain(trial)?.pattern_value()).abs();
        Some(Estimate { value, error: 2.0 * moved + 1e-9 + self.rounding() / self.alpha.max(1.0) })
    }

    /// Jensen's lower bound αβ E φ(G). The upper bound is the value of the trial q = 0.
    pub fn jensen_lower(&self) -> f64 {
        self.alpha * self.beta * self.potential.mean()
    }

    /// B* = α‖f′‖²/(1 + α‖f′‖²), above which the limiting overlap law has no mass.
    pub fn support_bound(&self) -> f64 {
        let slope = self.beta * self.potential.steepness();
        1.0 - 1.0 / (1.0 + self.alpha * slope * slope)
    }

    pub(super) fn resolution(&self) -> f64 {
        self.resolution
    }

    /// The highest value of f = βφ within reach. The recursion works with f less this.
    pub(super) fn ceiling(&self) -> f64 {
        self.beta * self.potential.peak().1
    }

    /// How far f can rise above its mean, which bounds how far a path can be pulled.
    pub(super) fn excess(&self) -> f64 {
        (self.ceiling() - self.beta * self.potential.mean()).max(0.0)
    }

    /// The error that remains in a value of the functional however fine the grids.
    pub(super) fn rounding(&self) -> f64 {
        2e-11 + self.alpha * (2e-12 * (1.0 + self.excess()) + 2e-15 * self.ceiling().abs())
    }

    /// Tails of mass e^−cutoff are dropped. `gain` is the most that their loss is magnified.
    pub(super) fn cutoff(&self, gain: f64) -> f64 {
        let magnified = self.alpha.max(1.0) * gain.max(1.0 + self.excess());
        8.0 + 13.0 * self.resolution.min(2.0) + libm::log(magnified)
    }

    /// How far a path can be at `time`, but for a mass e^−`cutoff`, if m is at most `level` so far.
    pub(super) fn reach(&self, time: f64, level: f64, cutoff: f64) -> f64 {
        let pulled = (2.0 * time * (cutoff + level * self.excess())).sqrt();
        pulled.min(self.last_slope + (2.0 * time * (cutoff + 1.0)).sqrt())
    }

    /// The quadrature for Gaussians of this variance; `None` if it would be too large.
    pub(super) fn quadrature(&self, variance: f64) -> Option<&Quadrature> {
        let mut deviation = 1.0;
        for quadrature in &self.quadratures {
            if deviation * deviation <= 1.5 * variance {
                return quadrature.get_or_init(|| self.build_quadrature(deviation)).as_ref();
            }
            deviation *= 0.5;
        }
        None
    }

    fn build_quadrature(&self, deviation: f64) -> Option<Quadrature> {
        let (peak_at, peak) = self.potential.peak();
        let f = |x: f64| self.beta * (self.potential.eval(x) - peak);
        let cutoff = self.cutoff(1.0) + 4.0;
        let reach = self.reach(1.0, 1.0, cutoff);
        // Below this, a node loses to the peak from wherever the Gaussian is centred.
        let farthest = (reach + peak_at.abs()) / deviation;
        let negligible = -cutoff - farthest * farthest;
        let tolerance = 3e-5 / libm::pow(self.resolution.min(2.0), 6.0);
        let widest = (4.5 * deviation).min(3.0) / self.resolution;
        let mut quadrature = Quadrature { refinement: Cell::new(1.0), ..Quadrature::default() };
        panels::cover(&f, self.potential.breaks(), reach, widest, &mut |panel| {
            if panel.values.iter().all(|&value| value < negligible) {
                return true;
            }
            let resolved = panel.is_smallest() || resolves(panel, &f, deviation, tolerance);
            if resolved {
                for (node, weight, value) in panel.nodes() {
                    quadrature.nodes.push(node);
                    quadrature.rewards.push(value);
                    quadrature.log_weights.push(value + libm::log(weight));
                }
            }
            resolved
        })?;
        Some(quadrature)
    }
}

/// Whether a panel of `f` integrates e^f against every Gaussian for which the panel matters.
///
/// It matters where the Gaussian's slope cancels that of f, so f is measured from its chord.
fn resolves(panel: &Panel, f: &dyn Fn(f64) -> f64, deviation: f64, tolerance: f64) -> bool {
    let (first, last) = (panel.values[0], panel.values[SAMPLES - 1]);
    let chord = |place: f64| 0.5 * (first + last) + place * (last - first);
    let relative_width = panel.width / deviation;
    // Beside a cliff, a distant Gaussian draws all its mass from the very edge of the panel.
    let fall = |side: f64| chord(side) - f(panel.centre + side * panel.width);
    if relative_width > 0.1 && fall(-1.0).max(fall(1.0)).sqrt() * relative_width.min(4.0) > 16.0 {
        return false;
    }
    // So it does beside a kink, for every slope between the two that meet there.
    let bend = |side: f64| {
        let edge = panel.centre + 0.5001 * side * panel.width;
        fall(side) - (chord(0.5001 * side) - f(edge))
    };
    if bend(-1.0).max(bend(1.0)) > 12.0 {
        return false;
    }
    let mut integrand = panel.values;
    for (value, &place) in integrand.iter_mut().zip(Panel::places()) {
        *value -= chord(place) + 0.5 * (place * relative_width) * (place * relative_width);
    }
    let highest = integrand.iter().fold(0.0, |highest: f64, &value| highest.max(value));
    let allowed = tolerance / (30.0 * relative_width).min(1.0);
    panel.misfit(&panel.values) < 0.1 * allowed + 1e-12 * first.abs()
        && panel.misfit(&integrand.map(|value| libm::exp(value - highest))) < allowed
}
