//! Every monomial of the coordinates up to some degree, and the chain rule back through them.
//!
//! The monomials of one degree are ordered by their highest variable, then by the next highest, and
//! so on. So those in the variables 0..=j come first, and the run whose highest variable is j is
//! x_j times a prefix of the degree below.

use wide::f32x4;

use crate::math::lanes::{occupied, scalars, scalars_mut, zeros};

/// `sizes[k][j]` is `slots` times the number of monomials of degree k in the variables 0..=j.
pub(super) fn table_sizes(n: usize, degree: usize, slots: usize) -> Vec<Vec<usize>> {
    let mut sizes = vec![vec![slots; n]];
    for k in 0..degree {
        let mut running = sizes[k].clone();
        for j in 1..n {
            running[j] += running[j - 1];
        }
        sizes.push(running);
    }
    sizes
}

/// The monomials of one degree, and the derivative of H with respect to each.
#[derive(Clone)]
pub(super) struct Level {
    pub values: Vec<f32x4>,
    pub slopes: Vec<f32x4>,
}

/// A variable in its role as the highest of a monomial.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    /// In each lane, the coordinate of that lane's system.
    pub value: f32x4,
    /// Each lane's part of the derivative of H.
    pub slope: f32x4,
}

#[derive(Clone)]
pub(super) struct Products {
    /// Indexed by degree.
    pub levels: Vec<Level>,
    pub factors: Vec<Factor>,
}

impl Products {
    /// Tables for the degrees that `sizes` covers, of which there must be two or more.
    pub fn new(sizes: &[Vec<usize>]) -> Self {
        let n = sizes[0].len();
        let mut levels = Vec::new();
        for size in sizes {
            // Runs and rows are read in whole groups, and may reach past the end.
            let values = zeros(size[n - 1] + 3 * size[0]);
            levels.push(Level { slopes: values.clone(), values });
        }
        scalars_mut(&mut levels[0].values)[..sizes[0][0]].fill(1.0);
        Self { levels, factors: vec![Factor { value: f32x4::ZERO, slope: f32x4::ZERO }; n] }
    }

    /// Fills the higher degrees from the factors and from degree one.
    #[inline(never)]
    pub fn multiply(&mut self, sizes: &[Vec<usize>]) {
        for degree in 2..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(degree);
            let lower = below[degree - 1].values.as_slice();
            let mut rest = scalars_mut(&mut above[0].values);
            for (&Factor { value: x, .. }, &length) in self.factors.iter().zip(&sizes[degree - 1]) {
                let groups = (length + 3) >> 2;
                // What spills past the run's end is overwritten by the next run.
                let run = rest[..4 * groups].as_chunks_mut::<4>().0;
                for (product, &lower) in run.iter_mut().zip(&lower[..groups]) {
                    *product = (lower * x).to_array();
                }
                rest = &mut rest[length..];
            }
        }
    }

    /// Carries the slopes of the higher degrees to the factors and to degree one, and clears them.
    #[inline(never)]
    pub fn pull_back(&mut self, sizes: &[Vec<usize>]) {
        for degree in (2..self.levels.len()).rev() {
            let (below, above) = self.levels.split_at_mut(degree);
            let Level { values, slopes } = &mut below[degree - 1];
            let (values, slopes) = (values.as_slice(), slopes.as_mut_slice());
            let mut rest = scalars(&above[0].slopes);
            for (factor, &length) in self.factors.iter_mut().zip(&sizes[degree - 1]) {
                let last = (length - 1) >> 2;
                let run = rest[..4 * last + 4].as_chunks::<4>().0;
                let (values, slopes) = (&values[..last + 1], &mut slopes[..last + 1]);
                let Factor { value: x, slope: mut sum } = *factor;
                for group in 0..last {
                    let slope = f32x4::from_array(run[group]);
                    slopes[group] += slope * x;
                    sum += slope * values[group];
                }
                let slope = f32x4::from_array(run[last]) * occupied(length);
                slopes[last] += slope * x;
                factor.slope = sum + slope * values[last];
                rest = &rest[length..];
            }
            above[0].slopes.fill(f32x4::ZERO);
        }
    }
}
