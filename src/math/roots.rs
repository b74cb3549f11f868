//! Roots and minima of functions of one variable.

/// A zero of `f` between `a` and `b`, to rounding, by Chandrupatla's method.
///
/// `None` unless the signs at the ends differ. At a jump across zero, it is the jump's place.
///
/// ```
/// let root = sphereglass::math::roots::root(&mut |x| x * x - 2.0, 0.0, 2.0).unwrap();
/// assert!((root - 2f64.sqrt()).abs() < 1e-15);
/// ```
pub fn root(f: &mut dyn FnMut(f64) -> f64, a: f64, b: f64) -> Option<f64> {
    root_within(f, a, b, 0.0)
}

/// As [`root`], but stops once the zero is known to within `tolerance`.
pub fn root_within(f: &mut dyn FnMut(f64) -> f64, a: f64, b: f64, tolerance: f64) -> Option<f64> {
    let floor = tolerance.max(1e-30 * (b - a).abs());
    // `a` is the newest point, `b` the other end of the bracket, `c` the point just dropped.
    let (mut a, mut fa, mut b, mut fb) = (a, f(a), b, f(b));
    if fa == 0.0 || fb == 0.0 {
        return Some(if fa == 0.0 { a } else { b });
    }
    if fa.is_nan() || fb.is_nan() || (fa < 0.0) == (fb < 0.0) {
        return None;
    }
    let mut share = 0.5;
    for _ in 0..400 {
        let x = a + share * (b - a);
        let fx = f(x);
        let (c, fc) = if (fx < 0.0) == (fa < 0.0) { (a, fa) } else { (b, fb) };
        if (fx < 0.0) != (fa < 0.0) {
            (b, fb) = (a, fa);
        }
        (a, fa) = (x, fx);
        let least = (f64::EPSILON * a.abs().max(b.abs()) + 0.5 * floor) / (b - a).abs();
        if fa == 0.0 || least >= 0.5 {
            break;
        }
        let (along, rise) = ((a - b) / (c - b), (fa - fb) / (fc - fb));
        let interpolates = rise * rise < along && (1.0 - rise) * (1.0 - rise) < 1.0 - along;
        share = if interpolates {
            fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
        } else {
            0.5
        };
        share = share.max(least).min(1.0 - least);
    }
    Some(if fa.abs() <= fb.abs() { a } else { b })
}

/// Where a function is least, and its value there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Minimum {
    pub at: f64,
    pub value: f64,
}

/// A local minimum of `f` inside `low..high` by Brent's method, located to about 1e-8.
pub fn minimum(f: &mut dyn FnMut(f64) -> f64, mut low: f64, mut high: f64) -> Minimum {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let floor = 1e-11 * (high - low);
    let at = low + GOLDEN * (high - low);
    let mut best = Minimum { at, value: f(at) };
    let (mut second, mut third) = (best, best);
    let (mut step, mut earlier_step) = (0.0_f64, 0.0_f64);
    for _ in 0..200 {
        let tolerance = 1e-8 * best.at.abs() + floor;
        if (best.at - low).max(high - best.at) <= 2.0 * tolerance {
            break;
        }
        let (to_second, to_third) = (best.at - second.at, best.at - third.at);
        let r = to_second * (best.value - third.value);
        let s = to_third * (best.value - second.value);
        let parabolic = (to_second * r - to_third * s) / (2.0 * (s - r));
        let inside = (low + tolerance..high - tolerance).contains(&(best.at + parabolic));
        if inside && parabolic.abs() < 0.5 * earlier_step.abs() {
            (earlier_step, step) = (step, parabolic);
        } else {
            earlier_step = if best.at < 0.5 * (low + high) { high } else { low } - best.at;
            step = GOLDEN * earlier_step;
        }
        let at = best.at + step.abs().max(tolerance).copysign(step);
        let trial = Minimum { at, value: f(at) };
        if trial.value <= best.value {
            *(if at < best.at { &mut high } else { &mut low }) = best.at;
            (third, second, best) = (second, best, trial);
        } else {
            *(if at < best.at { &mut low } else { &mut high }) = at;
            if trial.value <= second.value || second.at == best.at {
                (third, second) = (second, trial);
            } else if trial.value <= third.value || third.at == best.at || third.at == second.at {
                third = trial;
            }
        }
    }
    best
}

/// The least value of `f` over an ascending `grid` and its gaps: every dip of the scan is refined.
pub fn global_minimum(f: &mut dyn FnMut(f64) -> f64, grid: &[f64]) -> Minimum {
    let values: Vec<f64> = grid.iter().map(|&x| f(x)).collect();
    let mut best = Minimum { at: grid[0], value: f64::INFINITY };
    for (i, &value) in values.iter().enumerate() {
        let (left, right) = (i.saturating_sub(1), (i + 1).min(grid.len() - 1));
        if (i == 0 || value < values[left]) && value <= values[right] {
            for found in [Minimum { at: grid[i], value }, minimum(f, grid[left], grid[right])] {
                if found.value < best.value {
                    best = found;
                }
            }
        }
    }
    best
}
