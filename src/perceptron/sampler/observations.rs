//! Histograms over pairs of independent replicas.

use serde::{Deserialize, Serialize};

use crate::math::grid;
use crate::math::linear::{add_scaled, dot, scaled};
use crate::math::quadrature::Estimate;
use crate::perceptron::Model;
use crate::perceptron::tally::Tally;

/// From −1 to 1.
const OVERLAP_BINS: usize = 80;
const WIDTH: f64 = 2.0 / OVERLAP_BINS as f64;
const MARGIN_BINS: usize = 64;

/// One draw from the Gibbs measure.
#[derive(Clone, Debug)]
pub struct Replica {
    /// x/√N.
    pub direction: Vec<f64>,
    /// gᵃ·x/√N for each pattern.
    pub margins: Vec<f64>,
    /// βφ′ at each margin.
    pub slopes: Vec<f64>,
}

impl Replica {
    pub(super) fn new(model: &Model, direction: Vec<f64>, margins: Vec<f64>) -> Self {
        const STEP: f64 = 1e-6;
        let f = |x: f64| model.beta() * model.potential().eval(x);
        let slopes = margins.iter().map(|x| (f(x + STEP) - f(x - STEP)) / (2.0 * STEP)).collect();
        Self { direction, margins, slopes }
    }
}

/// The overlaps, margins and gradient covariances of samples, with errors from their scatter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observations {
    /// The histogram of margins runs from minus this to this.
    pub margin_reach: f64,
    /// Whether φ is even. Then x and −x are alike, so the overlap is |R|.
    pub is_folded: bool,
    /// The density of the overlap in each bin, then its mean.
    overlaps: Tally,
    /// In each bin, the density times the mean of B_N.
    covariances: Tally,
    /// In each bin, the sum over samples of the product of those two.
    products: Vec<f64>,
    margins: Tally,
}

impl Observations {
    pub(super) fn new(margin_reach: f64, is_folded: bool) -> Self {
        Self { margin_reach, is_folded, ..Self::default() }
    }

    /// Adds a sample, from the replicas of two independent populations.
    pub fn record(&mut self, first: &[Replica], second: &[Replica]) {
        let (mut densities, mut covariances) = (vec![0.0; OVERLAP_BINS], vec![0.0; OVERLAP_BINS]);
        let (share, mut mean) = (1.0 / (first.len() * second.len()) as f64, 0.0);
        for one in first {
            for other in second {
                let overlap = dot(&one.direction, &other.direction);
                let sign = if self.is_folded { overlap.signum() } else { 1.0 };
                let bin = (((sign * overlap + 1.0) / WIDTH) as usize).min(OVERLAP_BINS - 1);
                let covariance = dot(&one.slopes, &other.slopes) / one.direction.len() as f64;
                densities[bin] += share / WIDTH;
                covariances[bin] += share / WIDTH * sign * covariance;
                mean += share * sign * overlap;
            }
        }
        self.products.resize(OVERLAP_BINS, 0.0);
        for (bin, product) in self.products.iter_mut().enumerate() {
            *product += densities[bin] * covariances[bin];
        }
        densities.push(mean);
        self.overlaps.add(&densities);
        self.covariances.add(&covariances);

        let (mut counts, mut total) = (vec![0.0; MARGIN_BINS], f64::MIN_POSITIVE);
        let width = 2.0 * self.margin_reach / MARGIN_BINS as f64;
        for &margin in first.iter().chain(second).flat_map(|replica| &replica.margins) {
            if let Some(count) = counts.get_mut(((margin + self.margin_reach) / width) as usize) {
                *count += f64::from(margin >= -self.margin_reach);
            }
            total += width;
        }
        self.margins.add(&scaled(1.0 / total, &counts));
    }

    /// Adds the samples of `other`.
    pub fn merge(&mut self, other: &Self) {
        (self.margin_reach, self.is_folded) = (other.margin_reach, other.is_folded);
        self.overlaps.merge(&other.overlaps);
        self.covariances.merge(&other.covariances);
        self.margins.merge(&other.margins);
        self.products.resize(OVERLAP_BINS, 0.0);
        add_scaled(&mut self.products, 1.0, &other.products);
    }

    /// E⟨R⟩, or E⟨|R|⟩ if folded.
    pub fn mean_overlap(&self) -> Estimate {
        self.overlaps.mean(OVERLAP_BINS)
    }

    /// The edges of the bins of overlaps.
    pub fn overlap_edges(&self) -> Vec<f64> {
        grid::linear(-1.0, 1.0, OVERLAP_BINS + 1).split_off(self.first_bin())
    }

    /// The density of the overlap in each bin.
    pub fn overlap_density(&self) -> Vec<Estimate> {
        (self.first_bin()..OVERLAP_BINS).map(|bin| self.overlaps.mean(bin)).collect()
    }

    /// The share of the overlaps below each edge.
    pub fn overlap_shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0];
        for (bin, density) in self.overlap_density().iter().enumerate() {
            shares.push(shares[bin] + density.value * WIDTH);
        }
        shares
    }

    /// The mean of B_N = (1/N) Σ f′(bₐ)f′(b′ₐ) in each bin of overlaps; NaN in an empty one.
    pub fn covariance(&self) -> Vec<Estimate> {
        let ratio = |bin: usize| {
            let [mass, mass_square] = self.overlaps.sums(bin);
            let [sum, square] = self.covariances.sums(bin);
            let value = sum / mass;
            let scatter = square - 2.0 * value * self.products[bin] + value * value * mass_square;
            // Fewer than two samples' worth of pairs show no scatter to go by.
            let excess = mass * mass - mass_square;
            let known = excess >= 0.999 * mass_square;
            Estimate {
                value,
                error: if known { (scatter.max(0.0) / excess).sqrt() } else { f64::NAN },
            }
        };
        (self.first_bin()..OVERLAP_BINS).map(ratio).collect()
    }

    /// The edges of the bins of margins.
    pub fn margin_edges(&self) -> Vec<f64> {
        grid::linear(-self.margin_reach, self.margin_reach, MARGIN_BINS + 1)
    }

    /// The density of a pattern's margin in each bin.
    pub fn margin_density(&self) -> Vec<Estimate> {
        (0..MARGIN_BINS).map(|bin| self.margins.mean(bin)).collect()
    }

    fn first_bin(&self) -> usize {
        if self.is_folded { OVERLAP_BINS / 2 } else { 0 }
    }
}
