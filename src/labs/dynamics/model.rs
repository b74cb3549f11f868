//! The Hamiltonian that a link describes.

use crate::glass::hamiltonian::Hamiltonian;
use crate::lab::{Params, Refusal};

/// `h` if it is given, and otherwise sample 0 of `xi` and `seed`, with `n` spins.
pub fn hamiltonian(params: &Params, n: usize) -> Result<Hamiltonian, Refusal> {
    let hamiltonian = match params.hamiltonian() {
        Some(polynomial) => Hamiltonian::explicit(polynomial.clone(), n),
        None => Hamiltonian::random(params.mixture().clone(), n, params.seed(), 0),
    };
    hamiltonian.map_err(|error| Refusal::new("n", error.to_string()))
}

/// What multiplies that Hamiltonian to give the user's: see [`Params::scale`].
pub fn scale(params: &Params) -> f64 {
    if params.hamiltonian().is_some() { 1.0 } else { params.scale() }
}
