//! Every critical point of a Hamiltonian at small N, and the gates between its wells.
//!
//! ```
//! use sphereglass::glass::critical::{Outcome, census};
//! use sphereglass::glass::{hamiltonian::Hamiltonian, mixture::Mixture};
//!
//! // A quadratic form has one antipodal pair of each index: its eigenvectors.
//! let census = census(&Hamiltonian::random(Mixture::pure(2)?, 5, 1, 0)?);
//! assert_eq!(census.outcome, Outcome::Complete);
//! assert_eq!(census.count_by_index(), [2.0; 5]);
//! assert_eq!(census.points[census.gate().unwrap()].index, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
mod field;
mod network;
mod paths;
mod search;

pub use census::{ALL_ENERGIES, Census, CriticalPoint, Outcome, log_conductance_factor};
pub use field::{Field, Jet, Symmetry};
pub use network::Merger;
pub use paths::Explorer;
pub use search::Search;

use super::hamiltonian::Hamiltonian;

/// The critical points of `hamiltonian`, by a [`Search`] with its default budget.
pub fn census(hamiltonian: &Hamiltonian) -> Census {
    Search::new(Field::new(hamiltonian), None, 0.0).finish()
}
