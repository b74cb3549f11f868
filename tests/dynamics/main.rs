//! Hamiltonians, Langevin dynamics at finite and infinite N, and their labs.

mod hamiltonian;
mod labs;
mod mean_field;
mod passage;
mod walkers;

use sphereglass::glass::mixture::Mixture;
use sphereglass::math::polynomial::{Monomial, Polynomial};

fn mixture(terms: &[(u32, f64)]) -> Mixture {
    Mixture::new(terms).unwrap()
}

fn polynomial(terms: &[(f64, &[u32])]) -> Polynomial {
    let term = |&(coefficient, indices): &(f64, &[u32])| Monomial {
        indices: indices.to_vec(),
        coefficient,
    };
    Polynomial::new(terms.iter().map(term).collect())
}

#[track_caller]
fn assert_near(got: f64, want: f64, within: f64) {
    assert!((got - want).abs() <= within, "{got} is not {want} within {within}");
}
