//! The perceptron at finite N, and Ruelle cascades.

mod cascade;
#[path = "../common/mod.rs"]
mod common;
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

/// log E exp(s u₁) for a uniform point u of the unit sphere in n dimensions, by its power series.
fn log_spherical_mean(n: usize, s: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..2000 {
        term *= s * s / (2.0 * f64::from(k) * (n as f64 + 2.0 * f64::from(k - 1)));
        sum += term;
    }
    libm::log(sum)
}
