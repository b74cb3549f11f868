//! The perceptron's variational formula and Gardner's capacity.

mod capacity;
mod functional;
mod labs;
mod overlap;
mod potential;
mod properties;
mod solutions;

use sphereglass::math::overlap::OverlapLaw;
use sphereglass::perceptron::{Model, Potential, Solution};

fn model(phi: &str, alpha: f64, beta: f64) -> Model {
    Model::new(Potential::parse(phi).unwrap(), alpha, beta).unwrap()
}

fn solve(phi: &str, alpha: f64, beta: f64, rsb: Option<usize>) -> Solution {
    model(phi, alpha, beta).solve(rsb).unwrap()
}

fn law(atoms: &[(f64, f64)]) -> OverlapLaw {
    OverlapLaw::from_atoms(atoms).unwrap()
}

#[track_caller]
fn assert_close(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected} within {within:e}");
}

/// Of the 200 random cases, 40, or all under `SPHEREGLASS_THOROUGH=1`.
fn case_count() -> usize {
    if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { 200 } else { 40 }
}
