//! Every monomial of the coordinates up to some degree, and the chain rule back through them.
//!
//! The monomials of one degree are ordered by their highest variable, then by the next highest, and
//! so on. So those in the variables 0..=j come first, and the ones whose highest variable is j are
//! x_j times a prefix of the degree below.

use wide::f32x4;

use super::lanes::{occupied, scalars, scalars_mut, totals, zeros};

/// `counts[k][j]` is the number of monomials of degree k in the variables 0..=j.
pub(super) fn monomial_counts(n: usize, degree: usize) -> Vec<Vec<usize>> {
    let mut counts = vec![vec![1; n]];
    for k in 0..degree {
        let mut running = counts[k].clone();
        for j in 1..n {
            running[j] += running[j - 1];
        }
        counts.push(running);
    }
    counts
}

/// The monomials of one degree, and the derivative of H with respect to each.
#[derive(Clone)]
pub(super) struct Level {
    pub values: Vec<f32x4>,
    pub slopes: Vec<f32x4>,
}

#[derive(Clone)]
pub(super) struct Products {
    /// Indexed by degree. Degree one holds the coordinates.
    pub levels: Vec<Level>,
    /// For each variable, four partial sums of the derivative through its role as the highest.
    partial_slopes: Vec<[f32x4; 4]>,
}

impl Products {
    /// Tables for the degrees that `counts` covers, of which there must be two or more.
    pub fn new(counts: &[Vec<usize>]) -> Self {
        let n = counts[0].len();
        let mut levels = Vec::new();
        for count in counts {
            // A run starts anywhere but is read and written in whole groups.
            let values = zeros(count[n - 1] + 3);
            levels.push(Level { slopes: values.clone(), values });
        }
        scalars_mut(&mut levels[0].values)[0] = 1.0;
        Self { levels, partial_slopes: vec![[f32x4::ZERO; 4]; n.div_ceil(4)] }
    }

    /// Fills the higher degrees from the coordinates.
    #[inline(always)]
    pub fn multiply(&mut self, counts: &[Vec<usize>]) {
        for degree in 2..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(degree);
            let factors = below[degree - 1].values.as_slice();
            let mut rest = scalars_mut(&mut above[0].values);
            for (&x, &length) in scalars(&below[1].values).iter().zip(&counts[degree - 1]) {
                let x = f32x4::splat(x);
                let groups = (length + 3) >> 2;
                // What spills past the run's end is overwritten by the next run.
                let run = rest[..4 * groups].as_chunks_mut::<4>().0;
                for (product, &factor) in run.iter_mut().zip(factors) {
                    *product = (factor * x).to_array();
                }
                rest = &mut rest[length..];
            }
        }
    }

    /// Carries the slopes of all degrees down to degree one, and clears the others.
    #[inline(always)]
    pub fn pull_back(&mut self, counts: &[Vec<usize>], coordinates: &[f32]) {
        for degree in (2..self.levels.len()).rev() {
            let (below, above) = self.levels.split_at_mut(degree);
            let Level { values, slopes } = &mut below[degree - 1];
            let (values, slopes) = (values.as_slice(), slopes.as_mut_slice());
            let mut rest = scalars(&above[0].slopes);
            let variables = coordinates.iter().zip(&counts[degree - 1]);
            for ((&x, &length), partial) in variables.zip(self.partial_slopes.as_flattened_mut()) {
                let x = f32x4::splat(x);
                let last = (length - 1) >> 2;
                let run = rest[..4 * last + 4].as_chunks::<4>().0;
                let (values, slopes) = (&values[..last + 1], &mut slopes[..last + 1]);
                let mut sum = *partial;
                for group in 0..last {
                    let slope = f32x4::from_array(run[group]);
                    slopes[group] += slope * x;
                    sum += slope * values[group];
                }
                let slope = f32x4::from_array(run[last]) * occupied(length);
                slopes[last] += slope * x;
                *partial = sum + slope * values[last];
                rest = &rest[length..];
            }
            above[0].slopes.fill(f32x4::ZERO);
        }
        for (slope, partial) in self.levels[1].slopes.iter_mut().zip(&mut self.partial_slopes) {
            *slope += totals(std::mem::take(partial));
        }
    }
}
