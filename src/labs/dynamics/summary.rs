//! Statistics over the trajectories of a run.

use std::rc::Rc;

use super::trajectories::{ENERGY, LATE, Trace};
use crate::math::quadrature::Estimate;
use crate::math::statistics::{extent, mean, mean_with_error, variance};

/// A live figure draws on no more trajectories than this, so that it stays quick.
const MOST_WHILE_RUNNING: usize = 100;

/// The trajectories of a run, as far as they have come.
pub struct Summary<'a> {
    traces: Vec<&'a Trace>,
    histories: usize,
    /// Whether every trajectory has ended.
    pub complete: bool,
}

/// One series over the trajectories, with NaN in the rows that none has reached.
#[derive(Default)]
pub struct Spread {
    /// Of the energy only.
    pub median: Vec<f64>,
    pub mean: Vec<f64>,
    /// The standard error of the mean.
    pub error: Vec<f64>,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl<'a> Summary<'a> {
    /// Gathers the outputs of jobs whose [`LATE`] series ends with `late_entries` entries.
    pub fn new(
        outputs: &'a [Option<Rc<Vec<Trace>>>],
        histories: usize,
        late_entries: usize,
    ) -> Self {
        let mut traces: Vec<_> = outputs.iter().flatten().flat_map(|job| job.iter()).collect();
        let complete = outputs.iter().all(Option::is_some)
            && traces.iter().all(|trace| trace[LATE].len() == late_entries);
        if !complete {
            traces.truncate(MOST_WHILE_RUNNING);
        }
        Self { traces, histories, complete }
    }

    /// Whether nothing is simulated.
    pub fn is_empty(&self) -> bool {
        self.complete && self.traces.is_empty()
    }

    /// The first `rows` entries of a series, times `scale`.
    pub fn spread(&self, series: usize, rows: usize, scale: f64) -> Spread {
        let mut spread = Spread::default();
        for row in 0..rows {
            let entry = |trace: &&Trace| Some(scale * trace[series].get(row)?);
            let mut values: Vec<f64> = self.traces.iter().filter_map(entry).collect();
            let Estimate { value, error } = self.mean(&values);
            let (low, high) = if values.is_empty() { (value, value) } else { extent(&values) };
            spread.median.push(if series == ENERGY { median(&mut values) } else { f64::NAN });
            spread.mean.push(value);
            spread.error.push(error);
            spread.low.push(low);
            spread.high.push(high);
        }
        spread
    }

    /// The mean of H/N over the last quarter of a complete run, whose parts end at `ends`. Its
    /// error is at least what the differences between those parts imply, since a few trajectories
    /// may agree by luck and a lone one has none to disagree with.
    pub fn late_energy(&self, ends: &[usize], scale: f64) -> Estimate {
        let over_parts = |trace: &&Trace| {
            let parts = ends.windows(2).zip(&trace[LATE][1..]);
            let total: f64 = parts.map(|(span, energy)| (span[1] - span[0]) as f64 * energy).sum();
            total / (ends[ends.len() - 1] - ends[0]) as f64
        };
        let mut energy = self.mean(&self.traces.iter().map(over_parts).collect::<Vec<_>>());
        let over_time = |trace: &&Trace| variance(&trace[LATE][1..]) / (ends.len() - 1) as f64;
        let within: f64 = self.traces.iter().map(over_time).sum();
        energy.error = energy.error.max(within.sqrt() / self.traces.len() as f64);
        Estimate { value: scale * energy.value, error: scale * energy.error }
    }

    /// The histories of one sample are not independent, unless it is the only one.
    fn mean(&self, values: &[f64]) -> Estimate {
        if !self.complete || values.len() <= self.histories {
            return mean_with_error(values);
        }
        mean_with_error(&values.chunks(self.histories).map(mean).collect::<Vec<_>>())
    }
}

/// By selection, since sorting every row of thousands of trajectories would stall the page.
fn median(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { middle } else { 0.5 * (extent(below).1 + middle) }
}
