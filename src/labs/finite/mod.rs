//! The perceptron at finite N, and the cascades of its proof.

mod cascade;
mod cascade_figures;
mod ensemble;
mod histograms;
mod sampling;
mod sphere;
mod trends;

use crate::lab::{Lab, Report};
use crate::math::quadrature::Estimate;

pub const LABS: &[&Lab] = &[&sampling::LAB, &cascade::LAB];

/// The most jobs into which the samples of one run are divided.
const MOST_JOBS: usize = 128;

/// Consecutive runs of `count` samples that take `seconds` each, long enough to repay a job's set-up.
fn bundles(count: usize, seconds: f64) -> Vec<(u32, u32)> {
    let size = ((0.03 / seconds) as usize).clamp(count.div_ceil(MOST_JOBS), count);
    (0..count).step_by(size).map(|first| (first as u32, size.min(count - first) as u32)).collect()
}

/// The values and the errors, as two columns.
fn split(estimates: &[Estimate]) -> [Vec<f64>; 2] {
    [estimates.iter().map(|e| e.value).collect(), estimates.iter().map(|e| e.error).collect()]
}

/// Adds a table that is given row by row under space-separated `names`, and returns its columns.
fn tabulate(report: &mut Report, name: &str, names: &str, rows: &[f64]) -> Vec<Vec<f64>> {
    let (table, width) = (report.table(name, &[]), names.split(' ').count());
    let column = |(index, name)| {
        let column: Vec<f64> = rows.iter().skip(index).step_by(width).copied().collect();
        table.numbers(name, &column);
        column
    };
    names.split(' ').enumerate().map(column).collect()
}
