//! The lower bounds on −(1/N) log γ of Theorems 8, 9 and 10 and Corollary 11, and assumption (A2).
//!
//! The constant C of Theorem 10 is unknown, so what is computed of it are its leading terms.

use super::mixture::Mixture;
use super::rates::{Rates, Tilt};
use super::statics::{Equilibrium, Statics, Uncertified};
use crate::math::overlap::Piece;
use crate::math::quadrature::Estimate;
use crate::math::roots::{minimum, root};

/// The range of log β in which crossings are sought. Beyond it, rounding in E₁ decides them.
const LOG_BETA_RANGE: (f64, f64) = (-30.0, 34.0);

/// The thresholds of one mixture, and the bounds that are built on them.
///
/// ```
/// use sphereglass::glass::{bounds::Bounds, mixture::Mixture};
///
/// let bounds = Bounds::new(&Mixture::pure(4)?)?;
/// assert!(bounds.satisfies_a2());
/// assert!((bounds.arrhenius().value - 0.0107847).abs() < 1e-7);
/// assert!((bounds.beta_xi()?.unwrap().value - 408.69).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bounds {
    /// The rate functions.
    pub rates: Rates,
    /// The free energy.
    pub statics: Statics,
    /// The minimiser at β = ∞.
    pub ground: Equilibrium,
    /// E₀ of (14).
    pub e0: Estimate,
    /// E₁ of (27).
    pub e1: Estimate,
    /// E₂ of (27).
    pub e2: Estimate,
}

/// The bounds at one β. One that is not positive says nothing.
#[derive(Clone, Copy, Debug)]
pub struct Exponents {
    /// F(β).
    pub free_energy: f64,
    /// F − βE₁, (34).
    pub fixed_temperature: f64,
    /// (35) without its C term; `None` if b > E₁, which leaves no saddles to sum.
    pub aggregate: Option<f64>,
    /// (37) without its C term.
    pub low_temperature: f64,
}

/// The terms of (73), in ascending order.
#[derive(Clone, Copy, Debug)]
pub struct Sandwich {
    /// Θ₁ − D/2 at the shift that is best for the count.
    pub lower: f64,
    /// Ξ^EK.
    pub conductance: f64,
    /// Θ₁ − D/2 at the shift that is best for the conductance.
    pub upper: f64,
    /// Θ₁ less half the least value of D.
    pub crude: f64,
}

impl Bounds {
    /// Finds the three thresholds.
    pub fn new(mixture: &Mixture) -> Result<Self, Uncertified> {
        let (rates, statics) = (Rates::new(mixture), Statics::new(mixture));
        let ground = statics.solve(f64::INFINITY)?;
        let e0 = Estimate { value: -ground.energy.value, ..ground.energy };
        Ok(Self { e0, e1: rates.threshold(1), e2: rates.threshold(2), rates, statics, ground })
    }

    /// Whether E₁ > E₂, decided by a sign, since the two can agree to every digit and yet differ.
    pub fn saddles_are_layered(&self) -> bool {
        self.rates.threshold_complexity() > 0.0
    }

    /// Whether (A2) holds: E₀ > E₁ > E₂, (5). In a 1RSB phase E₀ is the zero of Θ₀, which settles
    /// the first inequality without rounding.
    pub fn satisfies_a2(&self) -> bool {
        let one_step = self.ground.pieces() == [Piece::Step];
        self.saddles_are_layered() && (one_step || self.e0.value > self.e1.value)
    }

    /// E₀ − E₁, the bound (33) on −log γ/(βN).
    pub fn arrhenius(&self) -> Estimate {
        Estimate { value: self.e0.value - self.e1.value, error: self.e0.error + self.e1.error }
    }

    /// β_ξ of (16), beyond which F > βE₁; `None` unless E₀ exceeds E₁ by more than their errors.
    pub fn beta_xi(&self) -> Result<Option<Estimate>, Uncertified> {
        let gap = self.arrhenius();
        if gap.value <= 2.0 * gap.error {
            return Ok(None);
        }
        let mut failure = None;
        let mut excess = |log_beta: f64| match self.statics.solve(libm::exp(log_beta)) {
            Ok(state) => state.free_energy.value / state.beta - self.e1.value,
            Err(error) => {
                failure = Some(error);
                0.0
            }
        };
        let found = root(&mut excess, 0.0, LOG_BETA_RANGE.1).map(libm::exp);
        // F/β approaches E₀ like log β/β, so β_ξ has about the relative error of E₀ − E₁.
        let estimate = |value: f64| Estimate { value, error: 2.0 * value * gap.error / gap.value };
        failure.map_or(Ok(found.map(estimate)), Err)
    }

    /// Λ^EK(b) of Theorem 10; `None` if b > E₁.
    pub fn conductance(&self, beta: f64, b: f64) -> Option<f64> {
        let (deepest, highest) = (-self.e1.value, -b);
        if highest < deepest {
            return None;
        }
        // Ξ^EK is concave, so the supremum is at an end or where its slope is β.
        let mut slope = |u: f64| self.rates.best_shift(Tilt::CONDUCTANCE, u).slope - u - beta;
        let u = if slope(deepest) <= 0.0 {
            deepest
        } else {
            root(&mut slope, deepest, highest).unwrap_or(highest)
        };
        Some(self.rates.conductance_complexity(u) - beta * u - 0.5 * (libm::log(beta) + 1.0))
    }

    /// Λ^EK(b) − βb, whose sign is Figure 7: the aggregate term leads where it is positive.
    pub fn branch_excess(&self, beta: f64, b: f64) -> Option<f64> {
        Some(self.conductance(beta, b)? - beta * b)
    }

    /// The β between which βb is the larger branch of (35). The excess is convex in β, so there
    /// are at most two. Either is `None` if there is no such crossing.
    pub fn branch_crossings(&self, b: f64) -> [Option<Estimate>; 2] {
        let mut excess = |log_beta| self.branch_excess(libm::exp(log_beta), b).unwrap_or(f64::NAN);
        // The least excess is near β = 1/(2(E₁ − b)), or at a β of order 1.
        let margin = (self.e1.value - b).max(self.e1.error);
        let lowest = minimum(&mut excess, -10.0, 3.0 - libm::log(margin)).at;
        let relative_error = 1e-12 + 4.0 * self.e1.error / margin;
        [LOG_BETA_RANGE.0, LOG_BETA_RANGE.1].map(|end| {
            let value = libm::exp(root(&mut excess, lowest, end)?);
            let error = value * if end > 0.0 { relative_error } else { 1e-12 };
            (error < value).then_some(Estimate { value, error })
        })
    }

    /// −Ξ^EK(−E₁), the constant of (107).
    pub fn determinant_gain(&self) -> f64 {
        -self.rates.conductance_complexity(-self.e1.value)
    }

    /// What (37) adds to (34), without its C term: Remark 12.
    pub fn improvement(&self, beta: f64) -> f64 {
        0.5 * (libm::log(beta) + 1.0) + self.determinant_gain()
    }

    /// The bounds at a finite β of known free energy, with the cut of Theorem 10 at depth `b`.
    pub fn exponents(&self, beta: f64, b: f64, free_energy: f64) -> Exponents {
        let fixed_temperature = free_energy - beta * self.e1.value;
        Exponents {
            free_energy,
            fixed_temperature,
            aggregate: self.conductance(beta, b).map(|sum| free_energy - sum.max(beta * b)),
            low_temperature: fixed_temperature + self.improvement(beta),
        }
    }

    /// A bound on the error of the exponents at `beta`. F/β is as accurate as E₀.
    pub fn exponent_error(&self, beta: f64) -> f64 {
        (beta + 4.0) * self.arrhenius().error
    }
}

/// The two-sided bound (73) on Ξ^EK(u).
pub fn sandwich(rates: &Rates, u: f64) -> Sandwich {
    let count = rates.complexity(1, u);
    let less_half = |tilt| count - 0.5 * rates.determinant(u, rates.best_shift(tilt, u).omega);
    Sandwich {
        lower: less_half(Tilt::count(1)),
        conductance: rates.conductance_complexity(u),
        upper: less_half(Tilt::CONDUCTANCE),
        crude: count - 0.5 * rates.least_determinant(),
    }
}
