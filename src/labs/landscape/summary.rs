//! The values and the table of points that `landscape` and `saddles` share.

use super::expectation::{log_expected, tables};
use super::model::{NOT_EVEN, Samples, doubt};
use crate::glass::critical::{
    ALL_ENERGIES, Census, CriticalPoint, Outcome, log_conductance_factor,
};
use crate::glass::kac_rice::{ACCURACY, MAX_BETA, Sum};
use crate::lab::*;
use crate::math::linear::scaled;
use crate::math::quadrature::Estimate;
use crate::math::statistics::{log_sum_exp, mean_with_error};

pub const WINDOW: Parameter =
    Parameter::new("window", "I", "Range of H/N for the weight, as a..b", "", Kind::Interval)
        .advanced();

pub const VALUES: &[Quantity] = &[
    Quantity::new("count_by_index", "Crt_{k}", "Critical points of each index"),
    Quantity::new("count", "Crt", "Critical points").key(),
    Quantity::new("complete", "complete", "All found").key(),
    Quantity::new("min_h", "min H", "Ground-state energy").key(),
    Quantity::new("gate_height", "H^{†}", "Height of the gate").key(),
    Quantity::new("weight", "W", "Weight of the index-one saddles, (61)"),
    Quantity::new("log_weight", "log W", "Logarithm of the mean weight").plotted(),
    Quantity::new("log_conductance", "log K", "Logarithm of the mean conductance, (62)"),
    Quantity::new("largest_share", "share", "Largest saddle's share of W"),
    Quantity::new("expected_by_index", "E Crt_{k}", "Kac–Rice count of each index"),
    Quantity::new("expected_count", "E Crt", "Kac–Rice mean").key(),
    Quantity::new("expected_weight", "E W", "Kac–Rice weight"),
    Quantity::new("log_expected_weight", "log E W", "Logarithm of the Kac–Rice weight").plotted(),
];

/// The error of one sample's energies relative to their size, and that of its logarithms.
pub const ENERGY_ACCURACY: f64 = 1e-12;
pub const LOG_ACCURACY: f64 = 1e-9;

pub fn window(params: &Params) -> [f64; 2] {
    params.interval("window").map_or(ALL_ENERGIES, |(low, high)| [low, high])
}

/// The mean of `measure` over the lists. With one list its error is NaN.
pub fn average(lists: &[&Census], measure: &dyn Fn(&Census) -> f64) -> Estimate {
    mean_with_error(&lists.iter().map(|census| measure(census)).collect::<Vec<_>>())
}

/// The logarithm of the mean of exp(`logs`), with its standard error.
pub fn log_mean(logs: &[f64]) -> Estimate {
    let value = log_sum_exp(logs) - libm::log(logs.len() as f64);
    let shares: Vec<f64> = logs.iter().map(|log| libm::exp(log - value)).collect();
    Estimate { value, error: mean_with_error(&shares).error }
}

/// The mean counts by index, and their standard errors.
pub fn mean_counts(lists: &[&Census]) -> [Vec<f64>; 2] {
    let counts: Vec<_> = lists.iter().map(|census| census.count_by_index()).collect();
    let mean = |k: usize| mean_with_error(&counts.iter().map(|row| row[k]).collect::<Vec<_>>());
    let (values, errors) = (0..lists[0].n).map(mean).map(|mean| (mean.value, mean.error)).unzip();
    [values, errors]
}

/// Writes every value, and the table of points.
pub fn report(run: &mut Run, params: &Params, samples: &Samples) {
    let (beta, window, lists) = (params.real("beta"), window(params), samples.lists());
    report_expected(run, params, beta, window);
    lists.iter().filter_map(|census| doubt(census)).for_each(|why| {
        if !run.report.doubts.iter().any(|other| other == why) {
            run.report.unconverged(why);
        }
    });
    if !samples.finished {
        return;
    }
    let mut measured: Vec<&str> = VALUES[..9].iter().map(|quantity| quantity.name).collect();
    if lists.is_empty() {
        run.report.missing(&measured, "With samples=0 there is only the theory.");
        return;
    }
    let complete = lists.iter().all(|census| census.outcome == Outcome::Complete);
    run.report.value("complete", complete);
    if lists.iter().any(|census| census.outcome == Outcome::Degenerate) {
        measured.retain(|&name| name != "complete");
        run.report
            .missing(&measured, "Add a small generic term to make the critical points isolated.");
    } else {
        report_measured(&mut run.report, &lists, beta, window);
    }
    if complete {
        run.report.note(
            "Complete means that the Euler sum, the Morse inequalities and every descent check out, \
             and that a long further search found nothing. That is strong evidence, not a proof.",
        );
    }
    if run.wants_tables() {
        points_table(&mut run.report, &lists);
    }
}

fn report_measured(report: &mut Report, lists: &[&Census], beta: f64, window: [f64; 2]) {
    let single = lists.len() == 1;
    match mean_counts(lists) {
        [counts, _] if single => report.value("count_by_index", &counts[..]),
        [counts, errors] => report.estimates("count_by_index", &counts, &errors),
    }
    let mut write = |name: &str, mean: Estimate, accuracy: f64| {
        report.estimate(name, mean.value, if single { accuracy } else { mean.error });
    };
    let energy = |census: &Census, place: Option<usize>| {
        place.and_then(|place| census.points.get(place)).map_or(f64::NAN, |point| point.energy)
    };
    let (ground, gate) =
        (average(lists, &|c| energy(c, Some(0))), average(lists, &|c| energy(c, c.gate())));
    let rounding = ENERGY_ACCURACY * (ground.value.abs() + gate.value.abs().max(0.0));
    write("count", average(lists, &|census| census.points.len() as f64), f64::NAN);
    write("min_h", ground, rounding);
    write("gate_height", gate, rounding);

    let (logs, shares): (Vec<f64>, Vec<f64>) = lists.iter().map(|c| c.weight(beta, window)).unzip();
    let (log, accuracy) = (log_mean(&logs), LOG_ACCURACY + beta * rounding);
    let (weight, factor) = (libm::exp(log.value), log_conductance_factor(lists[0].n, beta));
    write("weight", Estimate { value: weight, error: weight * log.error }, weight * accuracy);
    write("log_weight", log, accuracy);
    write("log_conductance", Estimate { value: log.value + factor, ..log }, accuracy);
    let shares: Vec<f64> = shares.into_iter().filter(|share| !share.is_nan()).collect();
    write("largest_share", mean_with_error(&shares), accuracy);
    if shares.len() < lists.len() {
        report.note(
            "A sample with no index-one saddle in the window has W = 0, and no largest share.",
        );
    }
    if gate.value.is_nan() {
        let apart =
            "The listed saddles do not join the ground state to its antipode, so there is no gate.";
        report.note(if lists[0].even { apart } else { NOT_EVEN });
    }
}

fn report_expected(run: &mut Run, params: &Params, beta: f64, window: [f64; 2]) {
    let names: Vec<&str> = VALUES[9..].iter().map(|quantity| quantity.name).collect();
    if params.hamiltonian().is_some() {
        return run.report.missing(&names, "An explicit h has no Kac–Rice expectation.");
    }
    let Some(tables) = tables(run, params) else { return };
    let (counts, total) = (tables.by_index(), tables.by_index().iter().sum::<f64>());
    run.report.estimates("expected_by_index", counts, &scaled(ACCURACY, counts));
    run.report.estimate("expected_count", total, ACCURACY * total);
    if beta * params.scale() > MAX_BETA {
        run.report.missing(&names[2..], "The expected weight needs β √ξ(1) of at most 1000.");
    } else if let Some(logs) = log_expected(run, params, &[(Sum::Weight, beta, window)]) {
        let (weight, error) = (libm::exp(logs[0]), ACCURACY * (1.0 + logs[0].abs()));
        run.report.estimate("expected_weight", weight, weight * error);
        run.report.estimate("log_expected_weight", logs[0], error);
    }
}

fn points_table(report: &mut Report, lists: &[&Census]) {
    let column = |entry: &dyn Fn(usize, &CriticalPoint) -> f64| {
        let mut column = Vec::new();
        for (sample, census) in lists.iter().enumerate() {
            column.extend(census.points.iter().map(|point| entry(sample, point)));
        }
        column
    };
    let table = report.table("points", &[]);
    table.numbers("sample", &column(&|sample, _| sample as f64));
    table.numbers("h", &column(&|_, point| point.energy));
    table.numbers("index", &column(&|_, point| point.index as f64));
    for spin in 0..lists[0].n {
        table.numbers(&format!("x{}", spin + 1), &column(&|_, point| point.position[spin]));
    }
    table.numbers("alpha", &column(&|_, z| if z.index == 0 { f64::NAN } else { z.alpha }));
    table.numbers("log_det", &column(&|_, point| point.log_det));
    table.numbers("found_at", &column(&|_, point| f64::from(point.found_at)));
    for (side, name) in ["descent_1", "descent_2"].into_iter().enumerate() {
        table.numbers(
            name,
            &column(&|_, point| point.ends.map_or(f64::NAN, |ends| ends[side] as f64)),
        );
    }
}
