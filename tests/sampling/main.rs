//! The perceptron at finite N, and Ruelle cascades.

mod cascade;
mod labs;
mod pressure;
mod replicas;

use sphereglass::engine::Runner;
use sphereglass::lab::{Demand, Report};
use sphereglass::link::Request;

/// The result of a link, with the tables of the figure that it names.
fn run(link: &str) -> Report {
    run_on(1, link)
}

fn run_on(threads: usize, link: &str) -> Report {
    let request = Request::parse(link).unwrap();
    let figures = request.presentation.figure.iter().cloned().collect();
    let demand = Demand { tables: true, figures, ambient: false };
    Runner::new(threads).run(&request, &demand).unwrap_or_else(|why| panic!("{link}: {why}"))
}

fn value(report: &Report, name: &str) -> f64 {
    report.find_value(name).unwrap().number()
}

fn error(report: &Report, name: &str) -> f64 {
    report.find_error(name).unwrap().number()
}

fn column(report: &Report, table: &str, name: &str) -> Vec<f64> {
    report.find_table(table).unwrap().column(name).unwrap().numbers()
}

#[track_caller]
fn assert_close(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected} within {within:e}");
}

/// `quick` cases, or `thorough` ones under `SPHEREGLASS_THOROUGH=1`.
fn case_count(quick: u64, thorough: u64) -> u64 {
    if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { thorough } else { quick }
}

/// log E exp(s u₁) for a uniform point u of the unit sphere in n dimensions, by its power series.
fn log_spherical_mean(n: usize, s: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..2000 {
        term *= s * s / (2.0 * f64::from(k) * (n as f64 + 2.0 * f64::from(k - 1)));
        sum += term;
    }
    libm::log(sum)
}
