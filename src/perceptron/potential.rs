//! The reward φ of one pattern: a typed formula, checked and surveyed once.

use super::panels::{self, Panel};
use super::special_points::{spikes, zeros};
use super::{Error, MAX_EXCESS};
use crate::math::digits::short;
use crate::math::expression::Expression;
use crate::math::roots::minimum;
use crate::math::statistics::{extent, order, sort};

/// Within this distance of 0, φ must be a finite number. Further out, overflow is forgiven.
const CORE: f64 = 12.0;
/// No margin beyond this distance of 0 has any weight below the limit on β.
const REACH: f64 = 40.0;
/// Kinks, poles and edges of the domain are sought up to this distance.
const SURVEYED: f64 = 1e4;
const FINE_STEP: f64 = 1.0 / 32.0;
const FINE_POINTS_PER_SIDE: usize = 256;
const MOST_SWITCHES: usize = 100;
const MOST_BREAKS: usize = 2000;

/// A potential φ that is defined on the whole line and bounded above.
///
/// ```
/// use sphereglass::perceptron::Potential;
///
/// let hinge = Potential::parse("-max(0, -x)")?;
/// assert!((hinge.mean() + 0.398_942_280_4).abs() < 1e-9);
/// assert!(Potential::parse("x^2").is_err());
/// # Ok::<(), sphereglass::perceptron::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Potential {
    formula: Expression,
    breaks: Vec<f64>,
    /// The scan of φ, in ascending order of x.
    points: Vec<f64>,
    values: Vec<f64>,
    mean: f64,
    supremum: f64,
    peak: (f64, f64),
    continuous: bool,
}

impl Potential {
    /// Reads and checks a formula in `x`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::new(Expression::parse(text).map_err(Error::phi)?)
    }

    /// Checks a formula whose only free name is x. The error gives the place of any fault.
    pub fn new(formula: Expression) -> Result<Self, Error> {
        let points = scan_points();
        let values: Vec<f64> = points.iter().map(|&x| formula.eval(x)).collect();
        let mut potential = Self {
            formula,
            breaks: Vec::new(),
            points,
            values,
            mean: 0.0,
            supremum: 0.0,
            peak: (0.0, f64::NEG_INFINITY),
            continuous: true,
        };
        potential.check_scan()?;
        potential.find_breaks()?;
        potential.check_growth()?;
        potential.find_supremum();
        potential.mean = potential.gaussian_mean().ok_or_else(too_rough)?;
        Ok(potential)
    }

    /// φ(x). Far from 0, where the formula overflows, it is a huge penalty.
    pub fn eval(&self, x: f64) -> f64 {
        let value = self.formula.eval(x);
        if value.abs() < 1e200 { value } else { -1e200 }
    }

    /// The kinks, jumps and narrow features of φ, in ascending order.
    pub fn breaks(&self) -> &[f64] {
        &self.breaks
    }

    /// E φ(G) for a standard normal G.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// sup φ over the whole line.
    pub fn supremum(&self) -> f64 {
        self.supremum
    }

    /// The largest β that keeps β(sup φ − E φ(G)) within [`MAX_EXCESS`].
    pub fn beta_limit(&self) -> f64 {
        MAX_EXCESS / (self.supremum - self.mean).max(0.0)
    }

    /// Whether φ has no jump, as Theorem 1 assumes.
    pub fn is_continuous(&self) -> bool {
        self.continuous
    }

    /// Whether φ is bounded below, as Theorem 1 assumes.
    pub fn is_bounded_below(&self) -> bool {
        self.growth(-1.0).is_none()
    }

    /// sup |φ′|, which is huge if φ has a jump or grows ever steeper.
    pub fn steepness(&self) -> f64 {
        let slope = |x: f64| ((self.eval(x + 1e-7) - self.eval(x - 1e-7)) / 2e-7).abs();
        let mut steepest = (0.0, 0.0);
        for x in self.scan_within(SURVEYED).map(|(x, _)| x).chain(self.breaks.iter().copied()) {
            if slope(x) > steepest.1 {
                steepest = (x, slope(x));
            }
        }
        let refined = minimum(&mut |x| -slope(x), steepest.0 - FINE_STEP, steepest.0 + FINE_STEP);
        steepest.1.max(-refined.value)
    }

    /// The place and height of the highest point that a margin can reach.
    pub(super) fn peak(&self) -> (f64, f64) {
        self.peak
    }

    /// The distance from 0 beyond which moving outward raises φ by at most `rise`.
    pub(super) fn last_slope(&self, rise: f64) -> f64 {
        let mut distance = self.breaks.iter().fold(0.0, |most: f64, x| most.max(x.abs()));
        let scan: Vec<(f64, f64)> = self.scan_within(REACH).collect();
        for is_left in [true, false] {
            let (mut highest, mut outer) = (f64::MIN, REACH);
            for inward in 0..=scan.len() / 2 {
                let (x, value) = scan[if is_left { inward } else { scan.len() - 1 - inward }];
                if highest - value > rise {
                    distance = distance.max(outer);
                    break;
                }
                (highest, outer) = (highest.max(value), x.abs());
            }
        }
        distance
    }

    /// E (βφ′)² under the annealed law of a margin. Its inverse is the smallest variance that
    /// blurs the features of e^βφ.
    pub(super) fn information(&self, beta: f64) -> f64 {
        let (mut information, mut total, mut previous) = (0.0, f64::MIN_POSITIVE, (-REACH, 0.0));
        for (x, value) in self.scan_within(CORE).filter(|(_, value)| value.is_finite()) {
            let amplitude = libm::exp(0.5 * beta * (value - self.peak.1) - 0.25 * x * x);
            let (step, rise) = (x - previous.0, amplitude - previous.1);
            information += 4.0 * rise * rise / step;
            total += amplitude * amplitude * step;
            previous = (x, amplitude);
        }
        information / total
    }

    fn scan_within(&self, distance: f64) -> impl Iterator<Item = (f64, f64)> {
        let scan = self.points.iter().copied().zip(self.values.iter().copied());
        scan.filter(move |(x, _)| x.abs() <= distance)
    }

    fn check_scan(&self) -> Result<(), Error> {
        let mut nearest_fault: Option<(f64, f64)> = None;
        for (x, value) in self.scan_within(CORE).filter(|(_, value)| !value.is_finite()) {
            if nearest_fault.is_none_or(|fault| x.abs() <= fault.0.abs()) {
                nearest_fault = Some((x, value));
            }
        }
        nearest_fault.map_or(Ok(()), |(x, value)| Err(fault_at(x, value)))
    }

    fn check_growth(&self) -> Result<(), Error> {
        match self.growth(1.0) {
            Some(x) => Err(Error::phi(format!(
                "φ is unbounded above as x → {}∞; it is a reward, so put a minus sign before a \
                 penalty, or cap it, as in min(10, …)",
                if x > 0.0 { "+" } else { "−" }
            ))),
            None => Ok(()),
        }
    }

    /// The side, ±1, on which `sign` times φ is still growing at the last point before it overflows.
    fn growth(&self, sign: f64) -> Option<f64> {
        let core: Vec<f64> = self.scan_within(CORE).map(|(_, value)| sign * value).collect();
        let (lowest, highest) = extent(&core);
        [1.0, -1.0].into_iter().find(|side| {
            let outer = self
                .scan_within(f64::MAX)
                .filter(|(x, value)| side * x > CORE && value.is_finite());
            let mut outer: Vec<(f64, f64)> =
                outer.map(|(x, value)| (side * x, sign * value)).collect();
            if *side < 0.0 {
                outer.reverse();
            }
            let halfway = outer.last().map_or(0.0, |last| last.0.sqrt());
            let (near, far) = outer.split_at(outer.partition_point(|point| point.0 < halfway));
            let top =
                |points: &[(f64, f64)]| points.iter().fold(highest, |top, point| top.max(point.1));
            // A bounded oscillation can still set a new record far out, but not steadily or by much.
            let steady = far.windows(2).all(|pair| pair[1].1 > pair[0].1);
            top(far) > top(near) + if steady { 0.05 } else { 2.0 } * (highest - lowest) + 1e-3
        })
    }

    fn find_breaks(&mut self) -> Result<(), Error> {
        let switches = self.formula.switches();
        if switches.len() > MOST_SWITCHES {
            return Err(too_rough());
        }
        let mut points: Vec<f64> = self.scan_within(SURVEYED).map(|(x, _)| x).collect();
        // Inner switches come first, and their zeros join the scan for the outer ones.
        for switch in &switches {
            let found = zeros(&|x| switch.eval(x), &points);
            let distances: Vec<f64> = found.iter().map(|x| x.abs()).collect();
            for x in order(&distances).into_iter().map(|index| found[index]) {
                let offset = 1e-6 * (1.0 + x.abs());
                let crosses = switch.eval(x - offset) * switch.eval(x + offset) < 0.0;
                if x.abs() <= CORE || crosses {
                    self.check_break(x)?;
                }
                if x.abs() <= REACH {
                    points.insert(points.partition_point(|&point| point < x), x);
                    self.breaks.push(x);
                }
            }
            points.dedup();
            if self.breaks.len() > MOST_BREAKS {
                return Err(too_rough());
            }
        }
        let first = self.points.len() / 2 - FINE_POINTS_PER_SIDE;
        for index in spikes(&self.values[first..=first + 2 * FINE_POINTS_PER_SIDE]) {
            let x = self.points[first + index];
            if self.breaks.iter().all(|known| (known - x).abs() > 2.0 * FINE_STEP) {
                self.breaks.push(x);
            }
        }
        sort(&mut self.breaks);
        self.breaks.dedup_by(|later, earlier| *later - *earlier < 1e-11);
        Ok(())
    }

    /// Refuses a pole or an edge of the domain at `x`, and notes a jump.
    fn check_break(&mut self, x: f64) -> Result<(), Error> {
        let here = self.formula.eval(x);
        for side in [-1.0, 1.0] {
            let offsets = [1e-11, 1e-8, 1e-5, 1e-2];
            let [nearest, near, far, farthest] =
                offsets.map(|offset| self.formula.eval(x + side * offset * (1.0 + x.abs())));
            if let Some(fault) = [nearest, here].into_iter().find(|value| !value.is_finite()) {
                return Err(fault_at(x, fault));
            }
            let (last_rise, rise) = (nearest - near, near - far);
            let diverges = last_rise.abs() > 1e-6 && rise != 0.0 && last_rise / rise > 0.9;
            // A pole at a double zero is located too roughly for the test above.
            let towers =
                nearest.abs() > 1e3 * far.abs() && far.abs() > 1e3 * (1.0 + farthest.abs());
            if diverges || towers {
                return Err(fault_at(x, nearest * f64::INFINITY));
            }
            self.continuous &= x.abs() > REACH || (nearest - here).abs() <= 1e-7 + rise.abs();
        }
        Ok(())
    }

    fn find_supremum(&mut self) {
        let sides = self.breaks.iter().flat_map(|x| [x - 1e-12, x + 1e-12]);
        let mut peak = self.peak;
        for (x, value) in self.scan_within(REACH).chain(sides.map(|x| (x, self.eval(x)))) {
            let higher = value > peak.1 || (value == peak.1 && x.abs() < peak.0.abs());
            if higher && value.is_finite() {
                peak = (x, value);
            }
        }
        let refined = minimum(&mut |x| -self.eval(x), peak.0 - FINE_STEP, peak.0 + FINE_STEP);
        self.peak = if -refined.value > peak.1 { (refined.at, -refined.value) } else { peak };
        let finite = self.values.iter().filter(|value| value.is_finite());
        self.supremum = finite.fold(self.peak.1, |highest, &value| highest.max(value));
    }

    fn gaussian_mean(&self) -> Option<f64> {
        let density = |x: f64| libm::exp(-0.5 * x * x) / std::f64::consts::TAU.sqrt();
        let integrand = |x: f64| (self.eval(x) - self.peak.1) * density(x);
        let mut mean = self.peak.1;
        panels::cover(&integrand, &self.breaks, CORE, 3.0, &mut |panel: &Panel| {
            let size = panel.values.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
            let resolved =
                panel.misfit(&panel.values) * panel.width < 1e-11 + 1e-8 * size * panel.width;
            if resolved || panel.is_smallest() {
                mean += panel.nodes().map(|(_, weight, value)| weight * value).sum::<f64>();
            }
            resolved
        })?;
        Some(mean)
    }
}

/// Fine near 0, coarser out to the reach of a margin, then geometric as far as 10¹³.
fn scan_points() -> Vec<f64> {
    let mut side: Vec<f64> = (1..=FINE_POINTS_PER_SIDE).map(|i| i as f64 * FINE_STEP).collect();
    let mut x = FINE_POINTS_PER_SIDE as f64 * FINE_STEP;
    while x < 1e13 {
        x = if x < REACH { x + 0.25 } else { x * 1.618 };
        side.push(x);
    }
    side.iter().rev().map(|x| -x).chain([0.0]).chain(side.iter().copied()).collect()
}

fn fault_at(x: f64, value: f64) -> Error {
    let x = short(if x.abs() < 1e-9 { 0.0 } else { x }, 4);
    Error::phi(if value == f64::INFINITY {
        format!("φ is unbounded above at x = {x}; cap it, as in min(10, …)")
    } else {
        format!(
            "φ is undefined at x = {x}, and needs a finite value for every real x; guard the \
             formula with max or abs, as in log(max(x, 0.01))"
        )
    })
}

fn too_rough() -> Error {
    Error::phi(format!(
        "φ varies too fast to be integrated; use lower frequencies, at most {MOST_SWITCHES} \
         functions such as abs or step, and at most {MOST_BREAKS} kinks and jumps"
    ))
}
