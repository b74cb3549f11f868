//! The coefficient of each monomial of a Hamiltonian.

use super::{Hamiltonian, Source};
use crate::math::polynomial::{Monomial, Polynomial, power};
use crate::math::random::Key;

/// The monomials of a Hamiltonian, by degree and then by sorted indices.
///
/// A random monomial of degree p whose indices can be ordered in m ways has the coefficient
/// γ_p √(m N^(1−p)) g. The coupling g is standard normal, rounded to `f32`, and depends only on the
/// seed, the sample, the degree and the indices.
pub struct Monomials<'a> {
    hamiltonian: &'a Hamiltonian,
    /// The next term of the polynomial, or the current one of the mixture.
    term: usize,
    indices: Vec<u32>,
    /// The name of the current degree's couplings, and their γ_p² N^(1−p).
    degree: (Key, f64),
    /// What the monomials share while only the last index moves: the name up to that index, and the
    /// factor on the coupling.
    run: (Key, f64),
}

impl<'a> Monomials<'a> {
    pub(super) fn new(hamiltonian: &'a Hamiltonian) -> Self {
        let unset = (Key::new(0, ""), 0.0);
        Self { hamiltonian, term: 0, indices: Vec::new(), degree: unset, run: unset }
    }

    /// The next monomial's sorted indices, counted from 0, and its coefficient.
    pub fn next_term(&mut self) -> Option<(&[u32], f64)> {
        let n = self.hamiltonian.n;
        let (mixture, seed, sample) = match &self.hamiltonian.source {
            Source::Random { mixture, seed, sample } => (mixture, *seed, *sample),
            Source::Explicit(polynomial) => {
                let term = polynomial.terms().get(self.term)?;
                self.term += 1;
                return Some((&term.indices, term.coefficient));
            }
        };
        if let Some(last) = self.indices.last_mut().filter(|last| (**last as usize) < n - 1) {
            *last += 1;
        } else if let Some(place) = self.indices.iter().rposition(|&index| (index as usize) < n - 1)
        {
            let raised = self.indices[place] + 1;
            self.indices[place..].fill(raised);
        } else {
            let next = self.term + usize::from(!self.indices.is_empty());
            let &(degree, weight) = mixture.terms().get(next)?;
            let key = Key::new(seed, "couplings").with(sample).with(degree.into());
            self.degree = (key, weight / power(n as f64, degree - 1));
            self.indices = vec![0; degree as usize];
            self.term = next;
        }
        let (&last, earlier) = self.indices.split_last()?;
        // A run begins with a repeated index, which has fewer orderings than the rest of it.
        if earlier.last().is_none_or(|&before| last <= before + 1) {
            let (key, variance) = self.degree;
            let key = earlier.iter().fold(key, |key, &index| key.with(index.into()));
            self.run = (key, (variance * orderings(&self.indices)).sqrt());
        }
        let coupling = f64::from(self.run.0.with(last.into()).stream().normal() as f32);
        Some((&self.indices, coupling * self.run.1))
    }

    pub(super) fn into_polynomial(mut self) -> Polynomial {
        let mut terms = Vec::new();
        while let Some((indices, coefficient)) = self.next_term() {
            terms.push(Monomial { indices: indices.to_vec(), coefficient });
        }
        Polynomial::new(terms)
    }

    /// The size of the couplings g that would give these coefficients.
    pub(super) fn magnitude(&self) -> f64 {
        let Source::Explicit(polynomial) = &self.hamiltonian.source else { return 1.0 };
        let mut largest = 0.0_f64;
        for term in polynomial.terms().iter().filter(|term| !term.indices.is_empty()) {
            let growth = power(self.hamiltonian.n as f64, term.indices.len() as u32 - 1);
            largest =
                largest.max(term.coefficient.abs() * (growth / orderings(&term.indices)).sqrt());
        }
        if largest > 0.0 { largest } else { 1.0 }
    }
}

/// The number of distinct ways to order sorted indices: a multinomial coefficient.
fn orderings(indices: &[u32]) -> f64 {
    let (mut count, mut repeats) = (1.0, 1.0);
    for place in 1..indices.len() {
        count *= (place + 1) as f64;
        if indices[place] == indices[place - 1] {
            repeats += 1.0;
            count /= repeats;
        } else {
            repeats = 1.0;
        }
    }
    count
}
