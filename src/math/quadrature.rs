//! Gauss–Legendre rules and adaptive integration.

use std::sync::OnceLock;

/// The Gauss–Legendre rule with `count` nodes on (−1, 1), as ascending `(node, weight)` pairs.
pub fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    let legendre_and_slope = |x: f64| {
        let (mut value, mut previous) = (1.0, 0.0);
        for degree in 0..count {
            let k = degree as f64;
            (value, previous) = (((2.0 * k + 1.0) * x * value - k * previous) / (k + 1.0), value);
        }
        (value, n * (x * value - previous) / (x * x - 1.0))
    };
    let node = |i: usize| {
        let mut x = -libm::cos(std::f64::consts::PI * (i as f64 + 0.75) / (n + 0.5));
        for _ in 0..5 {
            let (value, slope) = legendre_and_slope(x);
            x -= value / slope;
        }
        let slope = legendre_and_slope(x).1;
        (x, 2.0 / ((1.0 - x * x) * slope * slope))
    };
    (0..count).map(node).collect()
}

/// A computed or sampled number with its error.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// ∫ f from `a` to `b`, halving the worst panel until the error is below `tolerance` times ∫|f|.
///
/// The ends are never sampled, so they may be singular. Split the range at known kinks and
/// narrow peaks. The work is bounded: check the error.
///
/// ```
/// let area = sphereglass::math::quadrature::integrate(&mut |x| x.sqrt(), 0.0, 1.0, 1e-12);
/// assert!((area.value - 2.0 / 3.0).abs() <= area.error && area.error < 1e-12);
/// ```
pub fn integrate(f: &mut dyn FnMut(f64) -> f64, a: f64, b: f64, tolerance: f64) -> Estimate {
    const MOST_PANELS: usize = 500;
    let whole = apply_rule(f, a, b).0;
    let mut panels = vec![Panel::new(f, a, b, whole)];
    loop {
        let (mut total, mut size, mut worst) = (Estimate::default(), 0.0, 0);
        for (i, panel) in panels.iter().enumerate() {
            total.value += panel.halves[0] + panel.halves[1];
            total.error += panel.error;
            size += panel.size;
            if panel.error > panels[worst].error {
                worst = i;
            }
        }
        let rounding = 4.0 * f64::EPSILON * size;
        let unfinished = total.error > rounding.max(tolerance * size);
        if !unfinished || panels.len() == MOST_PANELS {
            return Estimate { value: total.value, error: total.error.max(rounding) };
        }
        let Panel { a, b, halves, .. } = panels[worst];
        let middle = 0.5 * (a + b);
        panels[worst] = Panel::new(f, a, middle, halves[0]);
        panels.push(Panel::new(f, middle, b, halves[1]));
    }
}

struct Panel {
    a: f64,
    b: f64,
    halves: [f64; 2],
    size: f64,
    error: f64,
}

impl Panel {
    fn new(f: &mut dyn FnMut(f64) -> f64, a: f64, b: f64, whole: f64) -> Self {
        let middle = 0.5 * (a + b);
        let (left, right) = (apply_rule(f, a, middle), apply_rule(f, middle, b));
        let error = (left.0 + right.0 - whole).abs();
        Self { a, b, halves: [left.0, right.0], size: left.1 + right.1, error }
    }
}

/// ∫ f and ∫ |f| by one ten-point rule.
fn apply_rule(f: &mut dyn FnMut(f64) -> f64, a: f64, b: f64) -> (f64, f64) {
    static RULE: OnceLock<Vec<(f64, f64)>> = OnceLock::new();
    let (middle, half) = (0.5 * (a + b), 0.5 * (b - a));
    RULE.get_or_init(|| gauss_legendre(10)).iter().fold((0.0, 0.0), |(sum, size), (x, weight)| {
        let term = half * weight * f(middle + half * x);
        (sum + term, size + term.abs())
    })
}
