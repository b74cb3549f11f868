//! Smoothing by a Gaussian narrower than the grid: a stencil that has its first 24 moments.
//!
//! A stencil needs data that change little from cell to cell. So each run of outputs takes out its
//! own slope λ, which only shifts the Gaussian by λ times its variance.

use std::sync::OnceLock;

use wide::f64x2;

use super::{Kernel, ZEROS, exp, lanes, pair};
use crate::math::linear::add_scaled;

const REACH: usize = 12;
const TAPS: usize = 2 * REACH + 1;
/// The exponent's rise per cell varies by at most this much over a run.
const SLOPE_RANGE: f64 = 1.0;
const LONGEST_RUN: usize = 512;
/// Outputs are computed this many at a time, so buffers are longer by as much.
const GROUP: usize = 8;

pub struct Narrow {
    inputs: usize,
    runs: Vec<Run>,
    log_scales: Vec<f64>,
}

struct Run {
    outputs: std::ops::Range<usize>,
    /// The input under the first tap of the first output, which may lie outside the grid.
    first_input: isize,
    taps: [f64; TAPS],
    /// e^a without the run's scale and slope, from the first input on.
    terms: Vec<f64>,
}

impl Narrow {
    /// The variance in cells up to which this beats sampling the Gaussian.
    pub const WIDEST: f64 = 1.6;

    /// The kernel from the middle `outputs` points of a grid to all of it, for a `variance` in cells.
    pub fn new(exponents: &[f64], variance: f64, outputs: usize) -> Self {
        let margin = (exponents.len() - outputs) / 2;
        let rise = |output: usize| {
            let index = margin + output;
            let (low, high) = (index.saturating_sub(1), (index + 1).min(exponents.len() - 1));
            (exponents[high] - exponents[low]) / (high - low).max(1) as f64
        };
        let log_scales = Vec::with_capacity(outputs);
        let mut kernel = Self { inputs: exponents.len(), runs: Vec::new(), log_scales };
        let mut start = 0;
        while start < outputs {
            let (mut end, mut least, mut most) = (start + 1, rise(start), rise(start));
            while end < outputs.min(start + LONGEST_RUN) {
                let next = rise(end);
                if next - least > SLOPE_RANGE || most - next > SLOPE_RANGE {
                    break;
                }
                least = if next < least { next } else { least };
                most = if next > most { next } else { most };
                end += 1;
            }
            let slope = 0.5 * (least + most);
            let (drift, scale) = (slope * variance, exponents[margin + start]);
            let offset = drift.round().clamp(-1e6, 1e6) - REACH as f64;
            let first_input = (margin + start) as isize + offset as isize;
            let mut terms = extended(exponents, first_input, end - start);
            let mut cells = f64x2::from_array([offset, offset + 1.0]);
            for two in terms.as_chunks_mut().0 {
                let line = lanes(scale) + lanes(slope) * cells;
                *two = exp(f64x2::from_array(*two) - line).to_array();
                cells += lanes(2.0);
            }
            let scales = (0..end - start).map(|cell| scale + slope * (cell as f64 + 0.5 * drift));
            kernel.log_scales.extend(scales);
            let taps = stencil(drift - drift.round(), variance);
            kernel.runs.push(Run { outputs: start..end, first_input, taps, terms });
            start = end;
        }
        kernel
    }
}

/// The stretch of `values` that `outputs` outputs read, continued in straight lines past its ends.
fn extended(values: &[f64], first: isize, outputs: usize) -> Vec<f64> {
    let last = values.len() - 1;
    let left_rise = values[last.min(1)] - values[0];
    let right_rise = values[last] - values[last.saturating_sub(1)];
    let length = outputs.next_multiple_of(GROUP) + TAPS - 1;
    (first..first + length as isize)
        .map(|index| match values.get(index as usize) {
            Some(value) => *value,
            None if index < 0 => values[0] + left_rise * index as f64,
            None => values[last] + right_rise * (index - last as isize) as f64,
        })
        .collect()
}

/// The taps that average every polynomial of degree 24 as N(`mean`, `variance`) does.
fn stencil(mean: f64, variance: f64) -> [f64; TAPS] {
    /// Row p holds the coefficient of yᵖ in each tap's Lagrange polynomial.
    static COEFFICIENTS: OnceLock<Vec<f64>> = OnceLock::new();
    let coefficients = COEFFICIENTS.get_or_init(|| {
        let mut rows = vec![0.0; TAPS * TAPS];
        for tap in 0..TAPS {
            rows[tap] = 1.0;
            for other in (0..TAPS).filter(|&other| other != tap) {
                let (root, distance) = (other as f64 - REACH as f64, tap as f64 - other as f64);
                for index in (0..TAPS).rev().map(|power| power * TAPS + tap) {
                    let lower = if index < TAPS { 0.0 } else { rows[index - TAPS] };
                    rows[index] = (lower - root * rows[index]) / distance;
                }
            }
        }
        rows
    });
    let mut taps = [0.0; TAPS];
    let (mut moment, mut previous) = (1.0, 0.0);
    for (power, row) in coefficients.chunks(TAPS).enumerate() {
        add_scaled(&mut taps, moment, row);
        (moment, previous) = (mean * moment + power as f64 * variance * previous, moment);
    }
    taps
}

/// Fills `outputs`, a whole number of groups, with the sums of `taps` times `data` from each on.
fn correlate(taps: &[f64; TAPS], data: &[f64], outputs: &mut [f64]) {
    for (index, group) in outputs.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        let data = &data[index * GROUP..][..TAPS + GROUP - 1];
        let (mut s0, mut s1, mut s2, mut s3) = ZEROS;
        for (at, &tap) in taps.iter().enumerate() {
            let tap = lanes(tap);
            (s0, s1) = (s0 + tap * pair(data, at), s1 + tap * pair(data, at + 2));
            (s2, s3) = (s2 + tap * pair(data, at + 4), s3 + tap * pair(data, at + 6));
        }
        *group = wide::bytemuck::cast([s0, s1, s2, s3]);
    }
}

impl Kernel for Narrow {
    fn sums(&self, payload: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let outputs = self.log_scales.len();
        let (mut plain, mut weighted) = (vec![0.0; outputs + GROUP], vec![0.0; outputs + GROUP]);
        for run in &self.runs {
            let mut loaded = extended(payload, run.first_input, run.outputs.len());
            loaded.iter_mut().zip(&run.terms).for_each(|(load, term)| *load *= term);
            // What spills past a run is overwritten by the next.
            let span =
                run.outputs.start..run.outputs.start + run.outputs.len().next_multiple_of(GROUP);
            correlate(&run.taps, &run.terms, &mut plain[span.clone()]);
            correlate(&run.taps, &loaded, &mut weighted[span]);
        }
        plain.truncate(outputs);
        weighted.truncate(outputs);
        (plain, weighted)
    }

    fn log_scales(&self) -> &[f64] {
        &self.log_scales
    }

    fn spread(&self, factors: &[f64]) -> Vec<f64> {
        let mut spread = vec![0.0; self.inputs];
        for run in &self.runs {
            let count = run.outputs.len();
            let mut padded = vec![0.0; run.terms.len() + TAPS - 1];
            padded[TAPS - 1..][..count].copy_from_slice(&factors[run.outputs.clone()]);
            let (mut taps, mut sums) = (run.taps, vec![0.0; run.terms.len()]);
            taps.reverse();
            correlate(&taps, &padded, &mut sums);
            for (index, (sum, term)) in (run.first_input..).zip(sums.iter().zip(&run.terms)) {
                if let Some(target) = spread.get_mut(index as usize) {
                    *target += sum * term;
                }
            }
        }
        spread
    }
}
