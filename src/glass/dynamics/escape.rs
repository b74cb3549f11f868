//! The statistics of first-passage times, treated as in the paper's Appendix D.

use crate::math::random::Stream;
use crate::math::statistics::{fit_line, order, quantile, sort};

/// From this share of censored runs on, a median is only a lower bound and stays out of the fit.
pub const MOST_CENSORED: f64 = 0.4;

/// The passage time of each disorder sample at one N and β; infinite if the run ended first.
pub struct PassageTimes {
    /// In ascending order.
    sorted: Vec<f64>,
    /// The sample that each time belongs to.
    samples: Vec<usize>,
}

impl PassageTimes {
    /// The times of samples 0, 1, 2…
    pub fn new(times: &[f64]) -> Self {
        let samples = order(times);
        Self { sorted: samples.iter().map(|&sample| times[sample]).collect(), samples }
    }

    /// The times in ascending order, the censored ones last.
    pub fn sorted(&self) -> &[f64] {
        &self.sorted
    }

    /// The share of runs that ended before their passage.
    pub fn censored(&self) -> f64 {
        let passed = self.sorted.partition_point(|time| time.is_finite());
        (self.sorted.len() - passed) as f64 / self.sorted.len() as f64
    }

    /// A quantile; infinite if it falls among the censored runs.
    pub fn quantile(&self, share: f64) -> f64 {
        quantile(&self.sorted, share)
    }

    /// The median, unless too many runs are censored.
    pub fn median(&self) -> Option<f64> {
        (self.censored() < MOST_CENSORED).then(|| self.quantile(0.5))
    }

    /// The median's standard error, from the order statistics one binomial deviation either side.
    pub fn median_error(&self, horizon: f64) -> f64 {
        if self.sorted.len() < 2 {
            return f64::NAN;
        }
        let deviation = 0.5 / (self.sorted.len() as f64).sqrt();
        0.5 * (self.quantile(0.5 + deviation).min(horizon) - self.quantile(0.5 - deviation))
    }

    /// The median when each sample counts `copies[sample]` times.
    fn resampled_median(&self, copies: &[usize]) -> f64 {
        let (count, mut seen) = (self.sorted.len(), 0);
        let mut lower = f64::NAN;
        for (&time, &sample) in self.sorted.iter().zip(&self.samples) {
            seen += copies[sample];
            if lower.is_nan() && 2 * seen >= count {
                lower = time;
            }
            if 2 * seen > count {
                return 0.5 * (lower + time);
            }
        }
        lower
    }
}

/// The fit median = exp(intercept + slope β).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrhenius {
    /// The logarithm of the prefactor.
    pub intercept: f64,
    /// The effective barrier c(N).
    pub slope: f64,
}

impl Arrhenius {
    /// Fits the log medians that are not censored, if they cover two temperatures or more.
    pub fn fit(betas: &[f64], times: &[PassageTimes]) -> Option<Self> {
        Self::through(betas, times, &|times| times.quantile(0.5))
    }

    /// The slope for one resample of the disorder. A sample is drawn with all its temperatures,
    /// since they share its well, and a censored median counts as the horizon.
    pub fn resampled_slope(
        betas: &[f64],
        times: &[PassageTimes],
        horizon: f64,
        stream: &mut Stream,
    ) -> Option<f64> {
        let count = times.first()?.sorted.len();
        let mut copies = vec![0; count];
        for _ in 0..count {
            copies[stream.index(count)] += 1;
        }
        let median = |times: &PassageTimes| times.resampled_median(&copies).min(horizon);
        Some(Self::through(betas, times, &median)?.slope)
    }

    /// The 95% percentile interval of resampled slopes.
    pub fn interval(mut slopes: Vec<f64>) -> (f64, f64) {
        sort(&mut slopes);
        (quantile(&slopes, 0.025), quantile(&slopes, 0.975))
    }

    fn through(
        betas: &[f64],
        times: &[PassageTimes],
        median: &dyn Fn(&PassageTimes) -> f64,
    ) -> Option<Self> {
        let (mut kept, mut logarithms) = (Vec::new(), Vec::new());
        for (&beta, times) in betas.iter().zip(times).filter(|(_, times)| times.median().is_some())
        {
            kept.push(beta);
            logarithms.push(libm::log(median(times)));
        }
        let (intercept, slope) = fit_line(&kept, &logarithms);
        kept.iter().any(|&beta| beta != kept[0]).then_some(Self { intercept, slope })
    }
}
