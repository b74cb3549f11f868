//! What the theory labs share: the energy parameter, units, and the verdicts on the assumptions.
//!
//! The library works with ξ(1) = 1. Under `normalise=off` the typed H is `scale` times larger, so
//! energies are multiplied by it, β is divided by it, and log |det|/N gains its logarithm.

use crate::glass::bounds::Bounds;
use crate::glass::rates::satisfies_a1;
use crate::glass::statics::Uncertified;
use crate::lab::{Halt, Parameter, Params, Quantity, Refusal, Report};
use crate::math::quadrature::Estimate;

pub const ENERGY: Parameter =
    Parameter::real("u", "u", "Energy per spin, H/N", "-1.8").slider(-2.5, 0.0);

pub const E0: Quantity = Quantity::new("e0", "E_{0}", "Depth of the ground state");
pub const E1: Quantity = Quantity::new("e1", "E_{1}", "Depth below which there is no saddle");
pub const E2: Quantity = Quantity::new("e2", "E_{2}", "Depth below which no index is 2 or more");
pub const A1: Quantity = Quantity::new("a1", "(A1)", "Every degree is even and at least 4");
pub const A2: Quantity = Quantity::new("a2", "(A2)", "E_{0} > E_{1} > E_{2}");

/// `u` in the units of the normalised mixture.
pub fn energy(params: &Params) -> Result<f64, Refusal> {
    let u = params.real("u") / params.scale();
    if u.abs() > 1000.0 {
        let way_out = "it must lie within 1000 √ξ(1) of 0; every critical point is within 3 √ξ(1)";
        return Err(Refusal::new("u", way_out));
    }
    Ok(u)
}

/// Reports `estimate` times `unit`.
pub fn report_in(report: &mut Report, name: &str, estimate: Estimate, unit: f64) {
    report.estimate(name, estimate.value * unit, estimate.error * unit);
}

/// Reports a value that is in closed form, so that its only error is rounding.
pub fn report_closed_form(report: &mut Report, name: &str, value: f64) {
    report.estimate(name, value, 1e-12 * (1.0 + value.abs()));
}

/// Reports the thresholds and the assumptions, in words too. Returns whether both hold.
pub fn report_assumptions(report: &mut Report, bounds: &Bounds, scale: f64) -> bool {
    for (name, depth) in [("e0", bounds.e0), ("e1", bounds.e1), ("e2", bounds.e2)] {
        report_in(report, name, depth, scale);
    }
    let mixture = bounds.statics.mixture();
    let (a1, a2) = (satisfies_a1(mixture), bounds.satisfies_a2());
    report.value("a1", a1);
    report.value("a2", a2);
    let first = match (a1, mixture.is_even()) {
        (true, _) => "(A1) holds: every degree is even and at least 4.",
        (false, true) => "(A1) fails: ξ has a term of degree 2.",
        (false, false) => "(A1) fails: ξ has an odd degree, so wells have no antipodal twins.",
    };
    let second = match (a2, bounds.saddles_are_layered()) {
        (true, _) => "(A2) holds: the deepest minima lie below every saddle, E₀ > E₁ > E₂.",
        (false, true) => {
            "(A2) fails: the annealed count allows saddles below the ground state, E₁ ≥ E₀."
        }
        (false, false) => "(A2) fails: saddles are not layered by index, E₁ = E₂ ≥ E₀.",
    };
    let verdict = if a1 && a2 { "apply" } else { "do not apply" };
    report.note(&format!("{first} {second} Theorems 8 to 10 {verdict}."));
    a1 && a2
}

impl From<Uncertified> for Refusal {
    fn from(error: Uncertified) -> Self {
        Self::new("xi", error.to_string())
    }
}

impl From<Uncertified> for Halt {
    fn from(error: Uncertified) -> Self {
        Refusal::from(error).into()
    }
}
