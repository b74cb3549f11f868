//! Where the dynamics of a pure model ends up below T_d.

use crate::glass::mixture::Mixture;
use crate::math::polynomial::power;
use crate::math::roots::root;

/// The Cugliandolo–Kurchan solution, which the dynamics approaches as t → ∞ after N → ∞.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aging {
    /// The plateau q of the overlap, at which the states are marginal: β² ξ″(q) (1 − q)² = 1.
    pub overlap: f64,
    /// The response within one state, β (1 − q).
    pub response: f64,
    /// The energy of those states.
    pub energy: f64,
    /// The slope of response against overlap below the plateau, 1/T_eff = β (p − 2)(1 − q)/q.
    pub effective_beta: f64,
}

impl Aging {
    /// None above T_d, and for a mixture, whose limit has no closed form. `beta` may be infinite.
    pub fn of_pure(mixture: &Mixture, beta: f64) -> Option<Self> {
        if !mixture.is_pure() {
            return None;
        }
        let (degree, p) = (mixture.degree(), f64::from(mixture.degree()));
        let response = |q: f64| 1.0 / mixture.derivative(2, q).sqrt();
        // At T_d the plateau is (p − 2)/(p − 1), where T_eff = T.
        let mut excess = |q: f64| (1.0 - q) / response(q) - 1.0 / beta;
        let overlap =
            if beta.is_finite() { root(&mut excess, (p - 2.0) / (p - 1.0), 1.0)? } else { 1.0 };
        let effective_beta =
            if degree == 2 { 0.0 } else { (p - 2.0) * response(overlap) / overlap };
        // β (1 − q^p), written so that it holds at β = ∞ too.
        let within_state = response(overlap) * (0..degree).map(|k| power(overlap, k)).sum::<f64>();
        let energy = -within_state - effective_beta * mixture.value(overlap);
        Some(Self { overlap, response: response(overlap), energy, effective_beta })
    }
}
