//! One trajectory.

use super::{Ensemble, Step};
use crate::glass::hamiltonian::Kernel;
use crate::math::random::Stream;

/// The first slot of an [`Ensemble`], for those who need no more. It must always be given the
/// kernel that it was made for.
#[derive(Clone)]
pub struct Walker(Ensemble);

impl Walker {
    /// A walker at a point of the sphere of radius √N, with noise from `stream`.
    pub fn at(kernel: &Kernel, point: &[f64], stream: Stream) -> Self {
        let mut ensemble = Ensemble::new(kernel);
        ensemble.place(kernel, 0, point, stream);
        Self(ensemble)
    }

    /// A walker at a uniform point.
    pub fn uniform(kernel: &Kernel, mut stream: Stream) -> Self {
        Self::at(kernel, &stream.on_sphere(kernel.n()), stream)
    }

    /// Takes `count` steps, and returns the mean of H/N over the points that they leave. For no
    /// steps that is H/N here.
    pub fn advance(&mut self, kernel: &Kernel, step: Step, count: usize) -> f64 {
        self.0.set_step(kernel, 0, step);
        let before = self.0.energy_totals(kernel)[0];
        self.0.advance(kernel, count);
        match count {
            0 => self.0.energies(kernel)[0],
            _ => (self.0.energy_totals(kernel)[0] - before) / count as f64,
        }
    }

    /// Where the walker is.
    pub fn coordinates(&self, kernel: &Kernel) -> Vec<f64> {
        self.0.coordinates(kernel, 0)
    }
}
