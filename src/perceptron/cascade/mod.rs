//! Ruelle probability cascades: the random trees of weights that give a trial its meaning.
//!
//! A [`Cascade`] is infinite, and is revealed as far as it is needed. [`Checks`] sets its averages
//! beside their exact values, and [`LinearField`] computes the spherical integral l_n(h) on it.
//!
//! ```
//! use sphereglass::math::{overlap::OverlapLaw, random::Key};
//! use sphereglass::perceptron::cascade::Cascade;
//!
//! let trial = OverlapLaw::from_atoms(&[(0.2, 0.3), (0.6, 0.7)])?;
//! let mut cascade = Cascade::new(&trial, None, Key::new(1, "example").stream());
//! let leaves = cascade.replicas(2);
//! let overlap = trial.overlaps()[cascade.common_level(leaves[0], leaves[1])];
//! assert!(overlap == 0.2 || overlap == 0.6);
//! # Ok::<(), String>(())
//! ```

mod checks;
mod factors;
mod linear_field;
mod tree;

pub use checks::{Check, Checks};
pub use factors::Factors;
pub use linear_field::LinearField;
pub use tree::{Cascade, Vertex};
