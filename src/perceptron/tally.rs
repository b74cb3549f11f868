//! Running means over independent samples, which separate jobs can add up.

use serde::{Deserialize, Serialize};

use crate::math::linear::add_scaled;
use crate::math::quadrature::Estimate;

/// The sums and sums of squares of several quantities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub count: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Tally {
    /// Adds one sample of every quantity.
    pub fn add(&mut self, values: &[f64]) {
        let squares = values.iter().map(|value| value * value).collect();
        self.merge(&Self { count: 1.0, sums: values.to_vec(), squares });
    }

    /// Adds the samples of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        for (own, theirs) in [(&mut self.sums, &other.sums), (&mut self.squares, &other.squares)] {
            own.resize(own.len().max(theirs.len()), 0.0);
            add_scaled(&mut own[..theirs.len()], 1.0, theirs);
        }
    }

    /// The sum of one quantity, and that of its square.
    pub fn sums(&self, index: usize) -> [f64; 2] {
        [self.sums[index], self.squares[index]]
    }

    /// The mean of one quantity, with its standard error; that is NaN for a single sample.
    pub fn mean(&self, index: usize) -> Estimate {
        let value = self.sums[index] / self.count;
        let scatter = (self.squares[index] / self.count - value * value).max(0.0);
        Estimate {
            value,
            error: if self.count > 1.0 { (scatter / (self.count - 1.0)).sqrt() } else { f64::NAN },
        }
    }
}
