//! The Hamiltonian H_N: drawn at random for a mixture, or typed as a polynomial.
//!
//! A [`Hamiltonian`] is only a description, cheap to copy and to send to a worker. It lists its
//! [`Monomials`] for whoever needs double precision, and packs them into a [`Kernel`] for the
//! dynamics.

mod kernel;
mod layout;
mod monomials;
mod products;
mod staircase;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use kernel::Kernel;
pub(crate) use kernel::Workspace;
pub use layout::Layout;
pub use monomials::Monomials;

use super::mixture::Mixture;
use crate::math::polynomial::Polynomial;

/// The most distinct couplings that one Hamiltonian may have.
pub const MAX_COUPLINGS: usize = 16_000_000;

/// The most spins.
pub const MAX_SPINS: usize = 5_000;

/// A function on the sphere of radius √N.
///
/// ```
/// use sphereglass::glass::{hamiltonian::Hamiltonian, mixture::Mixture};
///
/// let hamiltonian = Hamiltonian::random(Mixture::pure(4)?, 3, 1, 0)?;
/// assert_eq!(hamiltonian.couplings(), 15);
/// let (energy, _gradient) = hamiltonian.kernel().energy_and_gradient(0, &[1.0, 1.0, 1.0]);
/// assert!((energy - hamiltonian.polynomial().eval(&[1.0, 1.0, 1.0])).abs() < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hamiltonian {
    n: usize,
    source: Source,
}

/// Where the couplings come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// Gaussian, with E H(σ)H(τ) = N ξ(R).
    Random { mixture: Mixture, seed: u64, sample: u64 },
    /// The coefficients of a polynomial.
    Explicit(Polynomial),
}

/// Why a Hamiltonian cannot have this many spins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizeError {
    /// N is below 2 or above [`MAX_SPINS`].
    Spins,
    /// The polynomial uses a variable beyond N; this is the highest.
    Variable(usize),
    /// There would be more than [`MAX_COUPLINGS`].
    Couplings { n: usize, largest_n: usize },
}

impl Hamiltonian {
    /// Disorder sample number `sample`, counted from 0, of this seed.
    pub fn random(mixture: Mixture, n: usize, seed: u64, sample: u64) -> Result<Self, SizeError> {
        Self { n, source: Source::Random { mixture, seed, sample } }.checked()
    }

    /// A typed polynomial. Every monomial of each degree in use counts as a coupling.
    pub fn explicit(polynomial: Polynomial, n: usize) -> Result<Self, SizeError> {
        if polynomial.variables() > n {
            return Err(SizeError::Variable(polynomial.variables()));
        }
        Self { n, source: Source::Explicit(polynomial) }.checked()
    }

    fn checked(self) -> Result<Self, SizeError> {
        if !(2..=MAX_SPINS).contains(&self.n) {
            return Err(SizeError::Spins);
        }
        let degrees = self.degrees();
        let fits = |n: usize| count_couplings(n, &degrees) <= MAX_COUPLINGS as f64;
        if fits(self.n) {
            return Ok(self);
        }
        let largest_n = (2..).take_while(|&n| fits(n)).last().unwrap_or(2);
        Err(SizeError::Couplings { n: self.n, largest_n })
    }

    /// Another disorder sample of the same seed. A typed polynomial has only itself.
    #[must_use]
    pub fn with_sample(&self, index: u64) -> Self {
        let mut other = self.clone();
        if let Source::Random { sample, .. } = &mut other.source {
            *sample = index;
        }
        other
    }

    /// The number of spins.
    pub fn n(&self) -> usize {
        self.n
    }

    /// Where the couplings come from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The mixture, if the couplings are random.
    pub fn mixture(&self) -> Option<&Mixture> {
        match &self.source {
            Source::Random { mixture, .. } => Some(mixture),
            Source::Explicit(_) => None,
        }
    }

    /// The degrees in use, ascending.
    pub fn degrees(&self) -> Vec<usize> {
        let mut degrees: Vec<usize> = match &self.source {
            Source::Random { mixture, .. } => {
                mixture.terms().iter().map(|&(degree, _)| degree as usize).collect()
            }
            Source::Explicit(polynomial) => {
                polynomial.terms().iter().map(|term| term.indices.len()).collect()
            }
        };
        degrees.dedup();
        degrees
    }

    /// Whether every degree is even, so that H(−σ) = H(σ), (6).
    pub fn is_even(&self) -> bool {
        self.degrees().iter().all(|degree| degree % 2 == 0)
    }

    /// The number of distinct monomials of the degrees in use.
    pub fn couplings(&self) -> usize {
        count_couplings(self.n, &self.degrees()) as usize
    }

    /// The monomials one at a time, by degree and then by indices.
    pub fn monomials(&self) -> Monomials<'_> {
        Monomials::new(self)
    }

    /// All monomials at once. This takes some 60 bytes per coupling, so it is for small N.
    pub fn polynomial(&self) -> Polynomial {
        self.monomials().into_polynomial()
    }

    /// The couplings packed for the dynamics.
    pub fn kernel(&self) -> Kernel {
        let mut kernel = self.empty_kernel(Layout::Single);
        kernel.load(0, &mut self.monomials(), usize::MAX);
        kernel
    }

    /// A kernel with room for this Hamiltonian or its other samples, to fill by [`Kernel::load`].
    pub fn empty_kernel(&self, layout: Layout) -> Kernel {
        Kernel::zero(self.n, &self.degrees(), self.monomials().magnitude(), layout)
    }

    /// The faster layout for this many trajectories.
    pub fn layout_for(&self, trajectories: usize) -> Layout {
        // Four copies of this many couplings still fit the second-level cache.
        let small = self.couplings() <= 15_000;
        if small && trajectories >= 4 { Layout::Replicas } else { Layout::Single }
    }
}

/// Σ over the degrees p of the binomial coefficient (N + p − 1 choose p).
fn count_couplings(n: usize, degrees: &[usize]) -> f64 {
    let count = |p: usize| (1..=p).fold(1.0, |count, k| count * (n + k - 1) as f64 / k as f64);
    degrees.iter().map(|&degree| count(degree)).sum()
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Spins => write!(f, "n must be from 2 to {MAX_SPINS}"),
            Self::Variable(highest) => {
                write!(f, "h uses x{highest}, so n must be {highest} or more")
            }
            Self::Couplings { n, largest_n } => write!(
                f,
                "at n = {n} these degrees have more than 16 million distinct couplings, the \
                 limit; n = {largest_n} fits"
            ),
        }
    }
}

impl std::error::Error for SizeError {}
