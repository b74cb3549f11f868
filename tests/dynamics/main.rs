//! Hamiltonians, Langevin dynamics at finite and infinite N, and their labs.

#[path = "../common/mod.rs"]
mod common;
mod hamiltonian;
mod labs;
mod mean_field;
mod passage;
mod walkers;

use sphereglass::math::polynomial::{Monomial, Polynomial};

fn polynomial(terms: &[(f64, &[u32])]) -> Polynomial {
    let term = |&(coefficient, indices): &(f64, &[u32])| Monomial {
        indices: indices.to_vec(),
        coefficient,
    };
    Polynomial::new(terms.iter().map(term).collect())
}
