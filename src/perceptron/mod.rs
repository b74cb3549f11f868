//! The spherical random perceptron: αN Gaussian patterns, each rewarding its margin x by φ(x).
//!
//! Theorem 1 gives the limiting pressure as the infimum of αV(m) + S(m) over overlap laws m.
//!
//! ```
//! use sphereglass::perceptron::{Model, Potential};
//!
//! let model = Model::new(Potential::parse("-tanh(x)^2")?, 2.0, 8.0)?;
//! let solution = model.solve(Some(2))?;
//! assert!((solution.pressure.value + 2.868_450_987).abs() < 1e-8);
//! assert!(solution.replicon.value > 1.0 && solution.law.atoms() == 3);
//! # Ok::<(), sphereglass::perceptron::Error>(())
//! ```

pub mod capacity;
pub mod cascade;
mod control;
mod model;
mod optimality;
mod panels;
mod potential;
mod recursion;
pub mod sampler;
mod smoothing;
mod solution;
mod solver;
mod special_points;
mod tally;

pub use control::Control;
pub use model::{MAX_EXCESS, Model};
pub use optimality::{Optimality, TOLERANCE};
pub use potential::Potential;
pub use recursion::{Chain, Gradient};
pub use solution::{Rung, Solution};
pub use solver::{MAX_RSB, Solver};

/// Why a problem cannot be solved.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The parameter at fault: `alpha`, `beta` or `phi`.
    pub parameter: &'static str,
    /// The cause and the way out.
    pub message: String,
}

impl Error {
    fn phi(message: String) -> Self {
        Self { parameter: "phi", message }
    }

    fn unresolved() -> Self {
        let message =
            "e^βφ is too sharp to be resolved at these overlaps; lower β or α, or soften φ";
        Self { parameter: "beta", message: message.to_owned() }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.parameter, self.message)
    }
}

impl std::error::Error for Error {}
