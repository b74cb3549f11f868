//! The perceptron's variational formula and Gardner's capacity.

mod capacity;
#[path = "../common/mod.rs"]
mod common;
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
