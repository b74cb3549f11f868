//! Ways to walk to a critical point: Newton's method, least squares, the gradient flow, and the
//! curve along which a critical point moves when the field is tilted.

use super::field::{Field, Jet};
use crate::math::linear::{add_scaled, dot, eigen, norm, normalise, scaled, solve};
use crate::math::random::Key;

/// A Hessian eigenvalue below this share of the typical curvature counts as zero.
const SINGULAR: f64 = 1e-6;

/// A field with the scales that steer walks on it.
pub struct Explorer {
    pub field: Field,
    /// The expansion at the last point visited.
    pub jet: Jet,
    /// The evaluations so far.
    pub evaluations: u64,
    /// The root mean square of the Hessian's eigenvalues over the sphere.
    pub curvature: f64,
    /// The angle over which the field changes.
    length: f64,
}

impl Explorer {
    /// Measures the scales of `field`.
    pub fn new(field: Field) -> Self {
        const PROBES: usize = 16;
        let mut stream = Key::new(0, "curvature").stream();
        let (mut jet, mut curvature) = (Jet::default(), 0.0);
        for _ in 0..PROBES {
            field.expand(&stream.on_sphere(field.n()), &mut jet);
            curvature += dot(&jet.hessian, &jet.hessian) / (PROBES * jet.gradient.len()) as f64;
        }
        let length = 1.0 / (field.degree().max(2) as f64).sqrt();
        Self { field, jet, evaluations: 0, curvature: curvature.sqrt(), length }
    }

    /// Whether the field is constant, up to rounding.
    pub fn is_flat(&self) -> bool {
        self.curvature <= 1e3 * self.field.noise()
    }

    /// Whether an eigenvalue of the Hessian is zero, as far as can be told.
    pub fn is_zero(&self, eigenvalue: f64) -> bool {
        eigenvalue.abs() <= SINGULAR * self.curvature + 1e3 * self.field.noise()
    }

    /// Moves [`Self::jet`] to the direction of `point`.
    pub fn visit(&mut self, point: &[f64]) {
        self.evaluations += 1;
        self.field.expand(point, &mut self.jet);
    }

    /// The critical point that Newton's method reaches from a `point` close to it.
    pub fn newton(&mut self, mut point: Vec<f64>) -> Option<Vec<f64>> {
        let mut travelled = 0.0;
        // Convergence to a degenerate point is only linear, and must still be seen.
        for _ in 0..80 {
            self.visit(&point);
            if norm(&self.jet.gradient) <= self.field.noise() {
                return Some(self.jet.point.clone());
            }
            let step = self.jet.solve(1e-14 * self.curvature, &self.jet.gradient);
            let size = norm(&step);
            travelled += size;
            if travelled.is_nan() || travelled > 3.0 * self.length {
                break;
            }
            point = self.jet.moved(-1.0, &step);
            if size < 1e-8 {
                normalise(&mut point);
                return Some(point);
            }
        }
        None
    }

    /// A critical point of any index, by lowering |∇H|² from `point` (Levenberg–Marquardt).
    ///
    /// This favours points far from all others, which are the ones that [`Self::neighbour`] misses.
    pub fn settle(&mut self, mut point: Vec<f64>) -> Option<Vec<f64>> {
        let (size, mut previous) = (point.len() - 1, f64::INFINITY);
        for iteration in 0..40 {
            self.visit(&point);
            let Jet { gradient, hessian, .. } = &self.jet;
            let slope = dot(gradient, gradient);
            if iteration > 3 && slope > 0.94 * previous {
                break;
            }
            let mut system = vec![0.0; size * (size + 1)];
            for (i, row) in hessian.chunks_exact(size).enumerate() {
                for (j, other) in hessian.chunks_exact(size).take(i + 1).enumerate() {
                    let product = dot(row, other);
                    (system[i * (size + 1) + j], system[j * (size + 1) + i]) = (product, product);
                }
                system[i * (size + 2)] += slope / (4.0 * self.length * self.length);
                system[i * (size + 1) + size] = dot(row, gradient);
            }
            solve(&mut system, size);
            let step: Vec<f64> = system.chunks_exact(size + 1).map(|row| row[size]).collect();
            point = self.jet.moved(-1.0, &step);
            if norm(&step) < 0.03 * self.length && slope < 0.25 * previous {
                return self.newton(point);
            }
            previous = slope;
        }
        None
    }

    /// The minimum that the steepest descent reaches from `side` ±1 of the index-one `saddle`.
    ///
    /// A symmetry can lead the descent onto another saddle. It then goes on from one side of that.
    pub fn descent(
        &mut self,
        saddle: &[f64],
        side: f64,
        trail: &mut dyn FnMut(&[f64]),
    ) -> Option<Vec<f64>> {
        let mut point = saddle.to_vec();
        for _ in 0..10 {
            self.visit(&point);
            let spectrum = eigen(self.jet.hessian.clone(), self.jet.gradient.len());
            if spectrum.values[0] > 0.0 || self.is_zero(spectrum.values[0]) {
                return Some(point);
            }
            // A soft saddle has a minimum close by, which the first step must not pass.
            let softest = spectrum.values.iter().fold(self.curvature, |a, b| a.min(b.abs()));
            let offset = side * 1e-2 * self.length * softest / self.curvature;
            point = self.flow(&self.jet.moved(offset, &spectrum.vectors[0]), 1.0, 2e-5, trail)?;
        }
        None
    }

    /// The critical point where the gradient flow from `point` ends: downhill for `sign` 1, uphill
    /// for −1. Each step errs by at most `tolerance` radians, and its end is passed to `trail`.
    ///
    /// The flow is stiff near soft points, so the steps are those of the Rosenbrock method ROS2.
    pub fn flow(
        &mut self,
        point: &[f64],
        sign: f64,
        tolerance: f64,
        trail: &mut dyn FnMut(&[f64]),
    ) -> Option<Vec<f64>> {
        const GAMMA: f64 = 1.0 - std::f64::consts::FRAC_1_SQRT_2;
        self.visit(point);
        let mut here = self.jet.clone();
        let mut time = sign * 0.1 / self.curvature;
        for _ in 0..5000 {
            if norm(&here.gradient) < 1e-8 * self.curvature * tolerance + self.field.noise() {
                return self.newton(here.point);
            }
            let shift = 1.0 / (GAMMA * time);
            let mut step = here.solve(shift, &scaled(-1.0 / GAMMA, &here.gradient));
            self.visit(&here.moved(1.0, &step));
            let mut right = here.tangent(&self.jet.ambient(&self.jet.gradient));
            add_scaled(&mut right, 2.0 / time, &step);
            let mut error = here.solve(shift, &scaled(-0.5 / GAMMA, &right));
            add_scaled(&mut error, 0.5, &step);
            // Near a saddle the steps are short, and a long time would turn them uphill.
            let (length, downhill) = (norm(&step), sign * dot(&step, &here.gradient) < 0.0);
            let ratio =
                (norm(&error) / tolerance.min(0.5 * length)).max(length * 2.0 / self.length);
            if ratio < 1.0 && downhill {
                add_scaled(&mut step, 1.0, &error);
                self.visit(&here.moved(1.0, &step));
                std::mem::swap(&mut here, &mut self.jet);
                trail(&here.point);
            }
            time *= if downhill { (0.8 / ratio.sqrt()).clamp(0.2, 3.0) } else { 0.2 };
        }
        None
    }

    /// The neighbour of the critical point `start` along the curve of critical points of
    /// H − λ `tilt`·y, followed from λ = 0 through λ > 0 and its turning points back to λ = 0.
    ///
    /// For any tilt this curve passes through every critical point of H, however small its basin
    /// under Newton's method. A step that jumps to another branch does no harm.
    pub fn neighbour(&mut self, start: &[f64], tilt: &[f64]) -> Option<Vec<f64>> {
        self.visit(start);
        let mut direction = self.jet.solve(0.0, &self.jet.tangent(tilt));
        let mut rate = 1.0 / normalise(&mut direction);
        let mut direction = self.jet.ambient(&direction);
        let (mut base, mut lambda) = (start.to_vec(), 0.0);
        let tolerance = 0.06 * self.length;
        let mut step = self.length * (2.0 * rate / self.curvature).clamp(1e-3, 0.2);
        for _ in 0..300 {
            // Stopping where λ is due to vanish keeps a close pair of zeros from being skipped.
            let arriving = lambda + rate * step <= 0.0;
            if arriving {
                step = -lambda / rate;
            }
            let mut point = base.clone();
            add_scaled(&mut point, step, &direction);
            if arriving && step < 0.02 * self.length {
                return self.newton(point);
            }
            self.visit(&point);
            let [mut correction, mut tangent] =
                self.tilted_step(tilt, lambda + rate * step, &direction);
            let (change, slope) = (correction.pop()?, tangent.pop()?);
            let (miss, secant) = (norm(&correction), normalise(&mut tangent));
            if !(miss < tolerance && secant < 1.6) && step > 0.1 * tolerance {
                step /= 2.0;
                continue;
            }
            // A short step that fails shows that its base was off the curve, so it is taken anyway.
            if miss.is_nan() || miss > self.length {
                break;
            }
            base = self.jet.moved(1.0, &correction);
            normalise(&mut base);
            direction = self.jet.ambient(&tangent);
            (lambda, rate) = (lambda + rate * step + change, slope / secant);
            if lambda <= 0.0 {
                return self.newton(base);
            }
            // As λ grows without bound, the curve ends on the axis of the tilt.
            if lambda > 30.0 * self.curvature {
                break;
            }
            step =
                (step * (0.7 * (tolerance / miss).sqrt()).clamp(0.5, 2.0)).min(0.6 * self.length);
        }
        None
    }

    /// At the last point visited: the Newton correction onto the tilted curve, at right angles to
    /// `direction`, and the curve's tangent. Each has the change of λ as its last entry.
    fn tilted_step(&self, tilt: &[f64], lambda: f64, direction: &[f64]) -> [Vec<f64>; 2] {
        let jet = &self.jet;
        let (n, force, shift) = (tilt.len(), jet.tangent(tilt), lambda * dot(tilt, &jet.point));
        let mut system = Vec::with_capacity(n * (n + 2));
        for (i, row) in jet.hessian.chunks_exact(n - 1).enumerate() {
            system.extend_from_slice(row);
            system.extend_from_slice(&[-force[i], lambda * force[i] - jet.gradient[i], 0.0]);
            system[i * (n + 3)] += shift;
        }
        system.extend_from_slice(&jet.tangent(direction));
        system.extend_from_slice(&[0.0, 0.0, 1.0]);
        solve(&mut system, n);
        [n, n + 1].map(|side| system.chunks_exact(n + 2).map(|row| row[side]).collect())
    }
}
