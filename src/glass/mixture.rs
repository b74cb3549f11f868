//! The mixture ξ of (2).

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::math::polynomial::{MAX_DEGREE, power};

/// ξ(q) = Σ γ_p² q^p, normalised to ξ(1) = 1.
///
/// ```
/// use sphereglass::glass::mixture::Mixture;
///
/// let xi = Mixture::new(&[(4, 9.0), (12, 1.0)])?;
/// assert!((xi.derivative(2, 1.0) - 24.0).abs() < 1e-12);
/// assert!((xi.radial_variance() - 5.76).abs() < 1e-12);
/// # Ok::<(), sphereglass::glass::mixture::MixtureError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    terms: Vec<(u32, f64)>,
}

/// Why a list of terms is no mixture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MixtureError {
    Empty,
    Degree(u32),
    Weight { degree: u32, weight: f64 },
}

impl Mixture {
    /// The mixture with these `(degree, weight)` terms, divided by their sum.
    pub fn new(terms: &[(u32, f64)]) -> Result<Self, MixtureError> {
        let mut weights = [0.0; MAX_DEGREE + 1];
        for &(degree, weight) in terms.iter().filter(|term| term.1 != 0.0) {
            if !(2..=MAX_DEGREE).contains(&(degree as usize)) {
                return Err(MixtureError::Degree(degree));
            }
            if !(0.0..=1e300).contains(&weight) {
                return Err(MixtureError::Weight { degree, weight });
            }
            weights[degree as usize] += weight;
        }
        let total: f64 = weights.iter().sum();
        let shares = (0..).zip(weights).map(|(degree, weight)| (degree, weight / total));
        let terms: Vec<_> = shares.filter(|term| term.1 > 0.0).collect();
        if terms.is_empty() { Err(MixtureError::Empty) } else { Ok(Self { terms }) }
    }

    /// The pure model q^p.
    pub fn pure(degree: u32) -> Result<Self, MixtureError> {
        Self::new(&[(degree, 1.0)])
    }

    /// `(p, γ_p²)` by ascending degree. Every weight is positive.
    pub fn terms(&self) -> &[(u32, f64)] {
        &self.terms
    }

    /// The highest degree.
    pub fn degree(&self) -> u32 {
        self.terms.last().map_or(0, |term| term.0)
    }

    pub fn is_pure(&self) -> bool {
        self.terms.len() == 1
    }

    /// Whether every degree is even, so that H(−σ) = H(σ), (6).
    pub fn is_even(&self) -> bool {
        self.terms.iter().all(|term| term.0 % 2 == 0)
    }

    /// ξ(q).
    pub fn value(&self, q: f64) -> f64 {
        self.derivative(0, q)
    }

    /// The derivative of ξ of the given order at `q`; (7) at q = 1.
    #[inline]
    pub fn derivative(&self, order: u32, q: f64) -> f64 {
        let mut sum = 0.0;
        for &(degree, weight) in self.terms.iter().filter(|term| term.0 >= order) {
            let factor = (0..order).fold(weight, |factor, k| factor * f64::from(degree - k));
            sum += factor * power(q, degree - order);
        }
        sum
    }

    /// v_ξ² of (8), as the variance of the degree, which does not cancel near a pure model.
    pub fn radial_variance(&self) -> f64 {
        let mut sum = 0.0;
        for (i, &(p, p_weight)) in self.terms.iter().enumerate() {
            for &(s, s_weight) in &self.terms[..i] {
                sum += p_weight * s_weight * power(f64::from(p - s), 2);
            }
        }
        sum
    }
}

impl fmt::Display for MixtureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("a mixture needs a term of positive weight, such as x^4"),
            Self::Degree(degree) => write!(
                f,
                "a term has degree {degree}, but degrees run from 2 to {MAX_DEGREE}, as in x^4"
            ),
            Self::Weight { degree, weight } if weight < 0.0 => {
                write!(f, "the weight of x^{degree} is negative, but weights must be 0 or more")
            }
            Self::Weight { degree, .. } => {
                write!(f, "the weight of x^{degree} is too large; use weights near 1")
            }
        }
    }
}

impl std::error::Error for MixtureError {}
