//! The pressure against N, β, the number of patterns and the effort.
//!
//! Error bars are 95% intervals. Tables hold standard errors, as everywhere.

use super::ensemble::{Ensemble, Measurement};
use super::sampling::limit;
use super::tabulate;
use crate::figure::{Colour, Figure, Mark, Panel, Symbol};
use crate::lab::Run;
use crate::math::linear::scaled;
use crate::math::statistics::mean_with_error;
use crate::perceptron::Solution;
use crate::perceptron::sampler::{CHECKPOINTS, Readings, Size};

const SAMPLED: &str = "sampled, with 95% interval";
const LIMIT: &str = "limit P";
/// The gains are averaged over at most this many blocks of patterns.
const BLOCKS: usize = 8;

fn sampled(x: &[f64], values: &[f64], errors: &[f64], measurement: &Measurement) -> Mark {
    Mark::points(x, values).errors(&scaled(measurement.summary().coverage, errors)).label(SAMPLED)
}

/// The limit, the RS value and Jensen's bounds, from four columns in that order.
fn add_theory(panel: &mut Panel, x: &[f64], columns: &[Vec<f64>]) {
    let line = |column: usize| Mark::line(x, &columns[column]);
    for column in [2, 3] {
        panel.add(line(column).colour(Colour::Muted).dotted().label("Jensen's bounds"));
    }
    panel.add(line(0).colour(Colour::Ink).label(LIMIT));
    panel.add(line(1).series(1).dashed().label("RS value"));
}

fn theory(solution: &Solution) -> [f64; 4] {
    [solution.pressure, solution.pressure_rs, solution.jensen_lower, solution.jensen_upper]
        .map(|estimate| estimate.value)
}

/// Says on the figure if any of its points is not to be trusted.
fn show(run: &mut Run, name: &str, mut figure: Figure, measurements: &[Measurement]) {
    let doubtful = measurements.iter().find(|measurement| measurement.is_doubtful());
    if let Some(Size { n, patterns }) = doubtful.map(|measurement| measurement.size) {
        figure = figure.warn(&format!("From N = {n}, M = {patterns} on, log Z may be too low."));
    }
    run.report.figure(name, figure);
}

/// The sizes 2, 3, 4, 6, 8, 12… up to `n`, as far as they are known and a figure needs them.
pub fn measure_sizes(run: &mut Run, ensemble: &Ensemble, n: usize) -> Vec<Measurement> {
    let mut measurements = Vec::new();
    if run.shows("sizes") || run.shows("variance") {
        let ladder = (0..17).map(|step| (2 + step % 2) << (step / 2));
        for n in ladder.filter(|&size| 6 * size < 5 * n).chain([n]) {
            measurements.extend(ensemble.measure(run, Size::at_density(ensemble.problem.alpha, n)));
        }
    }
    measurements
}

pub fn against_size(run: &mut Run, ensemble: &Ensemble, sizes: &[Measurement], optimum: &Solution) {
    let (Some(last), mut rows) = (sizes.last(), Vec::new()) else { return };
    for measurement in sizes {
        let (summary, size) = (measurement.summary(), measurement.size);
        let limit = limit(run, ensemble, size.density(), ensemble.problem.beta);
        let limit = limit.map_or(f64::NAN, |limit| limit.solution.pressure.value);
        let (n, log_z, variance) = (size.n as f64, summary.log_z, summary.variance);
        let spread = if ensemble.samples == 1 { f64::NAN } else { 1.0 / n };
        rows.extend([n, log_z.value / n, log_z.error / n, summary.bias / n, limit]);
        rows.extend([variance.value * spread, variance.error * spread, measurement.effort]);
        rows.extend(theory(optimum));
    }
    let names = "n pressure pressure_error bias limit_at_density scaled_variance \
                 scaled_variance_error effort limit pressure_rs jensen_lower jensen_upper";
    let columns = tabulate(&mut run.report, "sizes", names, &rows);
    let (n, pressure, error, at_density) = (&columns[0], &columns[1], &columns[2], &columns[4]);

    let mut whole = Panel::new("N", "E p_{N}").log_x().aspect(1.2);
    let across = [0.9 * n[0], 1.1 * last.size.n as f64];
    add_theory(&mut whole, &across, &theory(optimum).map(|value| vec![value; 2]));
    if *at_density != columns[8] {
        let teeth = Mark::points(n, at_density).symbol(Symbol::Diamond).open().weight(1.4);
        whole.add(teeth.colour(Colour::Ink).label("limit at density M/N"));
    }
    whole.add(sampled(n, pressure, error, last));
    // Against 1/N, a correction of that order is a straight line to the origin.
    let inverse: Vec<f64> = n.iter().map(|n| 1.0 / n).collect();
    let gaps: Vec<f64> = pressure.iter().zip(at_density).map(|(p, limit)| p - limit).collect();
    let close = Panel::new("1/N", "E p_{N} − limit at density M/N")
        .x_range(0.0, 1.05 * inverse[n.len().saturating_sub(6)])
        .mark(Mark::line(&[0.0, 1.0], &[0.0; 2]).colour(Colour::Ink).label(LIMIT))
        .mark(sampled(&inverse, &gaps, error, last));
    show(run, "sizes", Figure::new("").panel(whole).panel(close.aspect(1.2)), sizes);

    let panel = Panel::new("N", "N Var p_{N}").log_x().y_range(0.0, f64::NAN);
    let mut figure = Figure::new("").panel(panel.mark(sampled(n, &columns[5], &columns[6], last)));
    if ensemble.samples == 1 {
        figure = figure.warn("A variance needs more than one sample.");
    }
    show(run, "variance", figure, sizes);
}

/// The figures and tables that keep the chosen N.
pub fn at_one_size(run: &mut Run, ensemble: &Ensemble, measurement: &Measurement) {
    against_effort(run, measurement);
    if run.shows("cooling") {
        against_beta(run, ensemble, measurement);
    }
    if run.shows("gain") {
        gains(run, ensemble, measurement);
    }
}

fn against_effort(run: &mut Run, measurement: &Measurement) {
    let (n, none, mut rows) = (measurement.size.n as f64, Readings::default(), Vec::new());
    let mut rougher = &none;
    let all = measurement.rougher.iter().chain([&measurement.found.readings]);
    for (readings, effort) in all.zip(measurement.efforts()) {
        let summary = readings.summary(rougher, CHECKPOINTS - 1);
        let (log_z, rise) = (summary.log_z, summary.rise);
        rows.push(effort);
        rows.extend(
            [log_z.value, log_z.error, rise.value, rise.error, summary.bias].map(|x| x / n),
        );
        rougher = readings;
    }
    let names = "effort pressure pressure_error rise rise_error bias";
    let columns = tabulate(&mut run.report, "mixing", names, &rows);
    if run.shows("mixing") {
        let effort = &columns[0];
        let pressure = Panel::new("effort", "E p_{N}, on the same patterns").mark(sampled(
            effort,
            &columns[1],
            &columns[2],
            measurement,
        ));
        let bias = Panel::new("effort", "size of each error")
            .log_y()
            .mark(Mark::line(effort, &columns[2]).colour(Colour::Ink).label("standard error"))
            .mark(Mark::points(effort, &columns[5]).series(1).label("measured bias"));
        let figure = Figure::new("").panel(pressure.log_x().aspect(1.2));
        run.report.figure("mixing", figure.panel(bias.log_x().aspect(1.2)));
    }
}

fn against_beta(run: &mut Run, ensemble: &Ensemble, measurement: &Measurement) {
    let (size, mut rows) = (measurement.size, vec![0.0; 7]);
    // The theory is also solved between the checkpoints, for smoother curves.
    for step in 1..=2 * CHECKPOINTS {
        let beta = ensemble.problem.beta * step as f64 / (2 * CHECKPOINTS) as f64;
        let log_z = (step % 2 == 0).then(|| measurement.summary_at(step / 2 - 1).log_z);
        rows.push(beta);
        rows.extend(log_z.map_or([f64::NAN; 2], |z| [z.value, z.error].map(|x| x / size.n as f64)));
        let limit = limit(run, ensemble, size.density(), beta);
        rows.extend(limit.map_or([f64::NAN; 4], |limit| theory(&limit.solution)));
    }
    let names = "beta pressure pressure_error limit pressure_rs jensen_lower jensen_upper";
    let columns = tabulate(&mut run.report, "cooling", names, &rows);
    let mut panel = Panel::new("β", "E p_{N}, and the theory at density M/N");
    add_theory(&mut panel, &columns[0], &columns[3..]);
    panel.add(sampled(&columns[0], &columns[1], &columns[2], measurement));
    run.report.figure("cooling", Figure::new("").panel(panel));
}

/// Patterns nest, so log Z of M + k patterns less that of M is a sum of k one-pattern gains.
fn gains(run: &mut Run, ensemble: &Ensemble, whole: &Measurement) {
    let (Size { n, patterns }, beta) = (whole.size, ensemble.problem.beta);
    let (blocks, mut measurements, mut rows) = (patterns.min(BLOCKS), Vec::new(), Vec::new());
    let (mut fewer, mut log_zs, mut pressure) = (0, vec![0.0; whole.found.readings.count()], 0.0);
    for block in 1..=blocks {
        let size = Size { n, patterns: block * patterns / blocks };
        let (added, measurement) = ((size.patterns - fewer) as f64, ensemble.measure(run, size));
        let now =
            measurement.as_ref().map_or(Vec::new(), |m| m.found.readings.log_zs(CHECKPOINTS - 1));
        let gains: Vec<f64> =
            now.iter().zip(&log_zs).map(|(z, before)| (z - before) / added).collect();
        let gain = mean_with_error(&gains);
        // By the envelope theorem, ∂P/∂α is V at the minimiser.
        let limit = limit(run, ensemble, size.density(), beta);
        let limit = limit.map_or(f64::NAN, |limit| limit.solution.pressure.value);
        let value = (limit - pressure) * n as f64 / added;
        rows.extend([
            (fewer as f64 + 0.5 * added) / n as f64,
            added,
            gain.value,
            gain.error,
            value,
        ]);
        (fewer, log_zs, pressure) = (size.patterns, now, limit);
        measurements.extend(measurement);
    }
    let columns = tabulate(&mut run.report, "gain", "density added gain gain_error v", &rows);
    let theory = |mark: Mark| mark.colour(Colour::Ink).label("V at the minimiser");
    let panel = Panel::new("patterns per dimension", "gain in log Z from one more pattern")
        .x_range(0.0, f64::NAN)
        .mark(theory(Mark::line(&columns[0], &columns[4])))
        .mark(theory(Mark::points(&columns[0], &columns[4]).weight(0.4)))
        .mark(sampled(&columns[0], &columns[2], &columns[3], whole));
    show(run, "gain", Figure::new("").panel(panel), &measurements);
}
