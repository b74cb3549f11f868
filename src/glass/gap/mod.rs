//! The spectral gap (12) of the Langevin generator: itself at N = 3 and 4, and in the
//! Eyring–Kramers approximation wherever the critical points are known.
//!
//! ```
//! use sphereglass::glass::critical::Field;
//! use sphereglass::glass::gap::{Sector, Solver};
//! use sphereglass::glass::{hamiltonian::Hamiltonian, mixture::Mixture};
//!
//! // At β = 0 the gap is that of the sphere, (N − 1)/N.
//! let field = Field::new(&Hamiltonian::random(Mixture::pure(4)?, 3, 1, 0)?);
//! let mode = Solver::new(field, 0.0, Sector::Odd, 1e-9).unwrap().finish();
//! assert!((mode.rate.value - 2.0 / 3.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;
mod harmonics;
mod solver;
mod trial;
mod witten;

pub use chain::{MAX_MINIMA, log_eyring_kramers};
pub use harmonics::Sector;
pub use solver::{MAX_CUTOFF, Mode, Solver};
pub use trial::TestFunctions;
