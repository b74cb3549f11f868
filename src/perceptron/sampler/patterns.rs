//! The disorder: M Gaussian patterns in N dimensions.

use serde::{Deserialize, Serialize};

use crate::math::linear::dot;
use crate::math::random::Key;
use crate::perceptron::Potential;

/// The numbers of coordinates and of patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// N, from 2 to [`Size::MAX_N`].
    pub n: usize,
    /// M.
    pub patterns: usize,
}

impl Size {
    /// Beyond this N, a margin could leave the table of φ.
    pub const MAX_N: usize = 512;

    /// M = ⌊αN⌋, for the α that was typed: 0.29 × 100 is 29, though not in floating point.
    pub fn at_density(alpha: f64, n: usize) -> Self {
        Self { n, patterns: (alpha * n as f64 * (1.0 + 1e-14)) as usize }
    }

    /// M/N.
    pub fn density(self) -> f64 {
        self.patterns as f64 / self.n as f64
    }
}

/// The patterns of one sample.
#[derive(Clone, Debug)]
pub struct Patterns {
    n: usize,
    entries: Vec<f64>,
}

impl Patterns {
    /// They depend on the seed, the sample and N alone, so more patterns extend fewer. Each entry is
    /// rounded to `f32`.
    pub fn draw(size: Size, seed: u64, sample: u64) -> Self {
        let mut stream = Key::new(seed, "patterns").with(size.n as u64).with(sample).stream();
        let entries = (0..size.n * size.patterns).map(|_| f64::from(stream.normal() as f32));
        Self { n: size.n, entries: entries.collect() }
    }

    /// Each pattern gᵃ in turn.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.entries.chunks_exact(self.n)
    }

    /// H_N at the point of the sphere in the direction of the unit vector `direction`.
    pub fn reward(&self, potential: &Potential, direction: &[f64]) -> f64 {
        self.rows().map(|pattern| potential.eval(dot(pattern, direction))).sum()
    }
}
