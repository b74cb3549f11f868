//! Complexities of critical points and their thresholds, (18)–(28), (69) and (71).
//!
//! Because v_ξ² < ξ″(1), each supremum over the shift ω is that of a strictly concave function, and
//! its stationary point solves a linear equation inside the semicircle and a quadratic one outside.
//! So each is in closed form, with no division by v_ξ², which vanishes in the pure limit.

use super::mixture::Mixture;
use crate::math::quadrature::{Estimate, integrate};
use crate::math::roots::root;

/// The rate functions of one mixture.
///
/// ```
/// use sphereglass::glass::{mixture::Mixture, rates::Rates};
///
/// let rates = Rates::new(&Mixture::pure(4)?);
/// let e1 = rates.threshold(1).value;
/// assert!((e1 - 1.78330).abs() < 5e-6);
/// assert!(rates.complexity(1, -e1).abs() < 1e-14);
/// # Ok::<(), sphereglass::glass::mixture::MixtureError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// ξ′(1).
    slope: f64,
    /// ξ″(1).
    curvature: f64,
    /// v_ξ² of (8).
    variance: f64,
    /// ξ′(1) − 2, summed so that it keeps its digits next to ξ = q².
    slope_excess: f64,
    /// ξ″(1) − ξ′(1), likewise.
    curvature_excess: f64,
}

/// What a Kac–Rice sum weighs each critical point by: the r and k of (22).
#[derive(Clone, Copy, Debug)]
pub struct Tilt {
    /// The power r of |det|, from 0 to 1.
    pub power: f64,
    /// The least index k.
    pub index: u32,
}

impl Tilt {
    /// The Eyring–Kramers conductance of index-one saddles, (71).
    pub const CONDUCTANCE: Self = Self { power: 0.5, index: 1 };

    /// The count of the points of this index or more, (24).
    pub const fn count(index: u32) -> Self {
        Self { power: 1.0, index }
    }
}

/// Where the supremum of (22) is attained, and its value.
#[derive(Clone, Copy, Debug)]
pub struct BestShift {
    /// The shift ω.
    pub omega: f64,
    /// Its place t of (18), against the semicircle on [−2, 2].
    pub position: f64,
    /// Λ of (22).
    pub value: f64,
    /// The derivative of Λ by u.
    pub slope: f64,
}

impl Rates {
    /// The rates depend on ξ only through ξ′(1) and ξ″(1).
    pub fn new(mixture: &Mixture) -> Self {
        let (mut slope_excess, mut curvature_excess) = (0.0, 0.0);
        for &(degree, weight) in mixture.terms() {
            slope_excess += weight * f64::from(degree - 2);
            curvature_excess += weight * f64::from(degree * (degree - 2));
        }
        let slope = 2.0 + slope_excess;
        let (curvature, variance) = (slope + curvature_excess, mixture.radial_variance());
        Self { slope, curvature, variance, slope_excess, curvature_excess }
    }

    /// t(u, ω) of (18).
    pub fn position(&self, u: f64, omega: f64) -> f64 {
        (self.slope * u + omega) / self.curvature.sqrt()
    }

    /// The shift ω that puts t(u, ω) at `position`.
    pub fn shift_to(&self, u: f64, position: f64) -> f64 {
        position * self.curvature.sqrt() - self.slope * u
    }

    /// D(u, ω) of (20).
    pub fn determinant(&self, u: f64, omega: f64) -> f64 {
        self.matrix_rate(Tilt::count(0), self.position(u, omega))
    }

    /// The least value of D, at the centre of the semicircle; twice the last constant of (73).
    pub fn least_determinant(&self) -> f64 {
        self.determinant(0.0, 0.0)
    }

    /// ϱ(u) of (23).
    pub fn prefactor(&self, u: f64) -> f64 {
        0.5 * (1.0 - libm::log(self.slope) - u * u)
    }

    /// r D − k J at the position t: what (22) maximises, before the cost of the shift.
    pub fn matrix_rate(&self, tilt: Tilt, position: f64) -> f64 {
        tilt.power * (0.5 * libm::log(self.curvature) + log_potential(position))
            - f64::from(tilt.index) * outlier_rate(position)
    }

    /// The cost (21) of the shift ω; infinite for a pure model, unless ω = 0.
    pub fn shift_cost(&self, omega: f64) -> f64 {
        if omega == 0.0 { 0.0 } else { omega * omega / (2.0 * self.variance) }
    }

    /// The supremum (22).
    pub fn best_shift(&self, tilt: Tilt, u: f64) -> BestShift {
        let typical = self.position(u, 0.0);
        let spread = self.variance / self.curvature;
        let inside = typical / (1.0 - 0.5 * tilt.power * spread);
        // `pull` is the slope of r Ω − k J at the optimum, which balances that of the cost.
        let pull = if inside.abs() <= 2.0 {
            0.5 * tilt.power * inside
        } else {
            // With |t| = z + 1/z, stationarity is a quadratic equation in z.
            let half_index = if typical < 0.0 { 0.5 * f64::from(tilt.index) } else { 0.0 };
            let (a, c) = (1.0 + spread * half_index, 1.0 - spread * (tilt.power + half_index));
            let z = (typical.abs() + (typical * typical - 4.0 * a * c).max(0.0).sqrt()) / (2.0 * a);
            typical.signum() * (tilt.power / z - half_index * (z - 1.0 / z))
        };
        let position = typical + spread * pull;
        let value = self.matrix_rate(tilt, position) - 0.5 * spread * pull * pull;
        let radius = self.curvature.sqrt();
        let (omega, slope) = (spread * pull * radius + 0.0, pull * self.slope / radius);
        BestShift { omega, position, value, slope }
    }

    /// Θ_k(u) of (24), the annealed complexity of the points of index k or more.
    /// Θ₀ counts every critical point.
    pub fn complexity(&self, index: u32, u: f64) -> f64 {
        self.prefactor(u) + self.best_shift(Tilt::count(index), u).value
    }

    /// The annealed complexity of local minima, whose shift must keep t ≤ −2. It is Θ₀ below the
    /// threshold energy; above it, it is −∞ for a pure model.
    pub fn minima_complexity(&self, u: f64) -> f64 {
        if u <= -self.e_threshold() {
            return self.complexity(0, u);
        }
        let cost = self.shift_cost(self.shift_to(u, -2.0));
        self.prefactor(u) + self.matrix_rate(Tilt::count(0), -2.0) - cost
    }

    /// Ξ^EK(u) of (71).
    pub fn conductance_complexity(&self, u: f64) -> f64 {
        self.prefactor(u) + self.best_shift(Tilt::CONDUCTANCE, u).value
    }

    /// I₁(u) of (25).
    pub fn outlier_cost(&self, u: f64) -> f64 {
        0.0 - self.best_shift(Tilt { power: 0.0, index: 1 }, u).value
    }

    /// E_∞ of (26), where the typical shift reaches the edge of the semicircle.
    pub fn e_infinity(&self) -> f64 {
        2.0 * self.curvature.sqrt() / self.slope
    }

    /// The depth at which the most numerous critical points turn from minima into saddles.
    /// It is E_∞ for pure models only.
    pub fn e_threshold(&self) -> f64 {
        (self.curvature_excess + self.slope * self.slope) / (self.slope * self.curvature.sqrt())
    }

    /// Θ at the threshold energy, for every index. It is positive for a pure-like mixture, and
    /// exactly then E₁ > E₂.
    pub fn threshold_complexity(&self) -> f64 {
        // Next to ξ = q² the terms of the plain formula cancel to third order; these two do not.
        let excess = self.curvature_excess / self.slope;
        let gain = excess * excess * self.slope_excess / (2.0 * self.curvature);
        0.5 * (gain - sinh_excess(libm::log1p(excess)))
    }

    /// E_k of (27). For k = 0 it is the annealed bound on the ground state, not E₀ itself.
    pub fn threshold(&self, index: u32) -> Estimate {
        const ROUNDING: f64 = 2e-14;
        let (edge, excess) = (self.e_threshold(), self.curvature_excess);
        if self.threshold_complexity() <= 0.0 {
            // The zero lies above the threshold energy, where Θ is a parabola.
            let per_excess = libm::log1p(excess / self.slope) / excess;
            let square = per_excess * (excess + self.slope * self.slope);
            return Estimate {
                value: if excess > 0.0 { square.sqrt() } else { edge },
                error: ROUNDING,
            };
        }
        // Θ₀(−4) < 0 for every degree up to 200. No sign change means that Θ is zero to rounding.
        let value = root(&mut |depth| self.complexity(index, -depth), edge, 4.0).unwrap_or(edge);
        // Next to ξ = q², Θ leaves zero like a 3/2 power, which magnifies its rounding.
        let slope = value + self.best_shift(Tilt::count(index), -value).slope;
        Estimate { value, error: ROUNDING / slope.clamp(1e-4, 1.0) }
    }
}

/// Whether (A1) holds: every degree is even and at least 4.
pub fn satisfies_a1(mixture: &Mixture) -> bool {
    mixture.is_even() && mixture.terms()[0].0 >= 4
}

/// ∫₀¹ √ξ″, the depth that Hessian descent reaches, and no Lipschitz algorithm passes.
pub fn algorithmic_energy(mixture: &Mixture) -> Estimate {
    root_curvature_integral(mixture, 0.0, 1.0)
}

/// ∫ √ξ″ from `low` to `high`.
pub(super) fn root_curvature_integral(mixture: &Mixture, low: f64, high: f64) -> Estimate {
    // q = s² smooths the half powers of odd degrees at 0.
    let mut integrand = |s: f64| 2.0 * s * mixture.derivative(2, s * s).sqrt();
    let area = integrate(&mut integrand, low.sqrt(), high.sqrt(), 1e-14);
    Estimate { value: area.value, error: area.error + 2e-14 }
}

/// J(t) of (19), the cost of one eigenvalue at t, below the semicircle.
pub fn outlier_rate(position: f64) -> f64 {
    if position < -2.0 { 0.5 * sinh_excess(2.0 * libm::acosh(-0.5 * position)) } else { 0.0 }
}

/// Ω(t) of (69), the logarithmic potential of the semicircle.
pub fn log_potential(position: f64) -> f64 {
    if position.abs() <= 2.0 {
        return 0.25 * position * position - 0.5;
    }
    let angle = libm::acosh(0.5 * position.abs());
    angle + 0.5 * libm::exp(-2.0 * angle)
}

/// sinh x − x, without cancellation near 0.
pub(super) fn sinh_excess(x: f64) -> f64 {
    if x.abs() > 1.0 {
        return libm::sinh(x) - x;
    }
    let nest = |inner: f64, k: i32| x * x / f64::from(2 * k * (2 * k + 1)) * (1.0 + inner);
    x * (1..=9).rev().fold(0.0, nest)
}
