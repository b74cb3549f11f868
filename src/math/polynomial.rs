//! Polynomials in several variables, expanded into monomials.

use serde::{Deserialize, Serialize};

use super::statistics::order_by;

/// The highest degree of a polynomial.
pub const MAX_DEGREE: usize = 200;

/// `base` to a whole power. Unlike `powi`, it gives the same bits on every target.
#[inline]
pub fn power(mut base: f64, mut exponent: u32) -> f64 {
    let mut product = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            product *= base;
        }
        base *= base;
        exponent >>= 1;
    }
    product
}

/// A coefficient times a product of variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monomial {
    /// The variables, counted from 0, ascending and with repeats: x₁²x₃ is `[0, 0, 2]`.
    pub indices: Vec<u32>,
    pub coefficient: f64,
}

/// A sum of distinct, non-zero monomials, ordered by degree and then by indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Polynomial {
    terms: Vec<Monomial>,
}

impl Polynomial {
    /// The sum of `terms`, whose indices each ascend. Like terms that cancel to rounding vanish.
    pub fn new(terms: Vec<Monomial>) -> Self {
        let key = |i: usize| (terms[i].indices.len(), &terms[i].indices);
        let sorted = order_by(terms.len(), &|i, j| key(i).cmp(&key(j)));
        let mut merged = Vec::new();
        for alike in sorted.chunk_by(|&i, &j| key(i) == key(j)) {
            let (coefficient, size) = alike.iter().fold((0.0_f64, 0.0), |(sum, size), &i| {
                (sum + terms[i].coefficient, size + terms[i].coefficient.abs())
            });
            if !coefficient.is_finite() || coefficient.abs() > 2.0 * f64::EPSILON * size {
                merged.push(Monomial { indices: terms[alike[0]].indices.clone(), coefficient });
            }
        }
        Self { terms: merged }
    }

    pub fn terms(&self) -> &[Monomial] {
        &self.terms
    }

    pub fn into_terms(self) -> Vec<Monomial> {
        self.terms
    }

    /// The highest degree; 0 for a constant.
    pub fn degree(&self) -> usize {
        self.terms.last().map_or(0, |term| term.indices.len())
    }

    /// The highest variable in use, counted from 1; 0 for a constant.
    pub fn variables(&self) -> usize {
        let highest = self.terms.iter().filter_map(|term| term.indices.last()).max();
        highest.map_or(0, |&index| index as usize + 1)
    }

    /// Whether every degree is even, so that p(−x) = p(x).
    pub fn is_even(&self) -> bool {
        self.terms.iter().all(|term| term.indices.len() % 2 == 0)
    }

    /// The value at `point`, which holds every variable in use.
    pub fn eval(&self, point: &[f64]) -> f64 {
        let value = |term: &Monomial| {
            term.indices.iter().fold(term.coefficient, |product, &i| product * point[i as usize])
        };
        self.terms.iter().map(value).sum()
    }

    /// The product, expanded.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len() * other.terms.len());
        for left in &self.terms {
            for right in &other.terms {
                let mut indices = left.indices.clone();
                for &index in &right.indices {
                    indices.insert(indices.partition_point(|&i| i <= index), index);
                }
                terms.push(Monomial { indices, coefficient: left.coefficient * right.coefficient });
            }
        }
        Self::new(terms)
    }
}
