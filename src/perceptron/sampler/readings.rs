//! From estimates of log Z to the mean pressure, with its error and its bias.

use serde::{Deserialize, Serialize};

use super::CHECKPOINTS;
use crate::math::quadrature::Estimate;
use crate::math::statistics::{log_sum_exp, mean, mean_with_error};

/// The share of the standard error that the bias may be. A 95% interval then still covers 94%.
const TOLERATED_BIAS: f64 = 1.0 / 3.0;
/// The logarithm of a mean loses half its variance. Against quadrature, tuning the moves and the
/// resampling to the population itself loses a sixth more.
const BIAS_PER_NOISE: f64 = 2.0 / 3.0;
/// Two populations that differ in log Z by much more than 1 are not in equilibrium, and their
/// difference no longer tells the bias.
const TOLERATED_NOISE: f64 = 0.2;

/// log Z at every checkpoint, for a run of samples that had two independent populations each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Readings {
    /// The logarithm of the mean of the two estimates of Z, checkpoint by checkpoint.
    log_zs: Vec<f64>,
    /// An estimate of the sampling variance of each.
    noises: Vec<f64>,
}

/// The statistics of log Z = N p_N at one temperature.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The mean. Its error covers both disorder and sampling.
    pub log_z: Estimate,
    /// The variance over the disorder, without that of the sampling.
    pub variance: Estimate,
    /// The sampling variance of one sample's log Z.
    pub noise: f64,
    /// How much higher the mean is than with less effort on the same patterns.
    pub rise: Estimate,
    /// How far the mean may be too low: what the noise implies, or half of the rise beyond its own
    /// error, whichever is more. Chains that mix leave a third of the rise.
    pub bias: f64,
    /// The half-width of a 95% interval for the mean, in standard errors.
    pub coverage: f64,
    /// The third cumulant of the mean, over the cube of its error.
    skewness: f64,
}

impl Summary {
    /// The ends of a 95% interval for the mean. Hall's transformation corrects Student's for the
    /// skewness of log Z, which is marked at small N.
    pub fn interval(&self) -> [f64; 2] {
        [self.coverage, -self.coverage].map(|quantile| {
            let shifted = quantile - self.skewness / 6.0;
            let root = libm::cbrt(1.0 + self.skewness * shifted);
            self.log_z.value - self.log_z.error * 3.0 * shifted / (root * root + root + 1.0)
        })
    }

    /// Whether the bias is well within the error.
    pub fn is_converged(&self) -> bool {
        let rounding = 1e-12 * (1.0 + self.log_z.value.abs());
        self.noise <= TOLERATED_NOISE && self.bias <= TOLERATED_BIAS * self.log_z.error + rounding
    }
}

impl Readings {
    /// Adds a sample, from the [`log_zs`](super::Population::log_zs) of its two populations.
    pub fn record(&mut self, first: &[f64], second: &[f64]) {
        for (&one, &other) in first.iter().zip(second) {
            self.log_zs.push(log_sum_exp(&[one, other]) - std::f64::consts::LN_2);
            self.noises.push(0.25 * (one - other) * (one - other));
        }
    }

    /// Appends the samples of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.log_zs.extend(&other.log_zs);
        self.noises.extend(&other.noises);
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.log_zs.len() / CHECKPOINTS
    }

    /// log Z of each sample at a checkpoint, counted from 0.
    pub fn log_zs(&self, checkpoint: usize) -> Vec<f64> {
        self.log_zs.iter().skip(checkpoint).step_by(CHECKPOINTS).copied().collect()
    }

    /// The statistics at a checkpoint. `rougher` holds the same samples at a quarter of the effort.
    pub fn summary(&self, rougher: &Self, checkpoint: usize) -> Summary {
        let log_zs = self.log_zs(checkpoint);
        let (log_z, count) = (mean_with_error(&log_zs), log_zs.len() as f64);
        let (mut noises, mut spreads, mut skewness) = (Vec::new(), Vec::new(), 0.0);
        for (sample, value) in log_zs.iter().enumerate() {
            let (noise, deviation) =
                (self.noises[sample * CHECKPOINTS + checkpoint], value - log_z.value);
            let share = deviation / (count * log_z.error + f64::MIN_POSITIVE);
            skewness += share * share * share;
            noises.push(noise);
            spreads.push(deviation * deviation * count / (count - 1.0) - noise);
        }
        let mut variance = mean_with_error(&spreads);
        variance.value = variance.value.max(0.0);
        // Few samples understate the scatter of their squares; a normal law's is a floor.
        variance.error = variance.error.max(variance.value * (2.0 / (count - 1.0)).sqrt());
        let earlier = rougher.log_zs(checkpoint);
        let rises: Vec<f64> =
            log_zs.iter().zip(earlier).map(|(now, before)| now - before).collect();
        let (noise, rise) = (mean(&noises), mean_with_error(&rises));
        let bias = (BIAS_PER_NOISE * noise).max(0.5 * (rise.value - rise.error));
        Summary { log_z, variance, noise, rise, bias, coverage: student(count - 1.0), skewness }
    }
}

/// The 97.5% quantile of Student's law: exact for one or two degrees of freedom, then by the
/// Cornish–Fisher series, which is right to 0.2%.
fn student(freedom: f64) -> f64 {
    match freedom {
        ..1.5 => 12.706,
        ..2.5 => 4.303,
        _ => [1.589_5, 2.555_8, 2.822_5, 2.372_3, 1.959_964]
            .iter()
            .fold(0.0, |sum, term| sum / freedom + term),
    }
}
