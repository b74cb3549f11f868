//! Langevin dynamics at finite N: dσ = −β∇H dt + √2 dB on the sphere of radius √N.
//!
//! ```
//! use sphereglass::glass::dynamics::{Step, Walker};
//! use sphereglass::glass::{hamiltonian::Hamiltonian, mixture::Mixture};
//! use sphereglass::math::random::Key;
//!
//! let kernel = Hamiltonian::random(Mixture::pure(3)?, 40, 1, 0)?.kernel();
//! let mut walker = Walker::uniform(&kernel, Key::new(1, "history").stream());
//! let step = Step { beta: 2.0, dt: 0.005 };
//! walker.advance(&kernel, step, 1000);
//! let energy = walker.advance(&kernel, step, 1000);
//! assert!(-1.7 < energy && energy < -1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descent;
mod ensemble;
mod escape;
mod noise;
mod step;
mod walker;

pub use descent::{DeepMinimum, StiffnessSurvey};
pub use ensemble::{Ensemble, Snapshot};
pub use escape::{Arrhenius, MOST_CENSORED, PassageTimes};
pub(crate) use step::force_and_noise;
pub use step::{Step, Stiffness};
pub use walker::Walker;
