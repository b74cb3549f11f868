//! Critical points, Kac–Rice expectations and the spectral gap at small N.

#[path = "../common/mod.rs"]
mod common;
mod critical;
mod gap;
mod kac_rice;
mod labs;
mod linear;
mod surface;

use sphereglass::glass::hamiltonian::Hamiltonian;
use sphereglass::math::expression::Expression;

use crate::common::mixture;

/// Quartics at N = 3, 3 and 4, whose critical points and gaps an independent solver has found.
const QUARTICS: [&str; 3] = [
    "0.2x1^4+0.8x1^3*x2-0.2x1^2*x2^2+0.1x1^2*x2*x3+0.3x1^2*x3^2-0.2x1*x2^3+0.3x1*x2^2*x3\
     +0.6x1*x3^3-0.1x2^4+0.4x2^3*x3-0.3x2^2*x3^2-0.4x2*x3^3-0.1x3^4",
    "-0.4x1^4+0.1x1^3*x3-0.6x1^2*x2^2+0.2x1^2*x3^2+0.1x1*x2^3+0.1x1*x2*x3^2-0.3x2^4\
     +0.2x2^2*x3^2-0.3x3^4",
    "-0.2x1^4-0.14x2^4-0.34x1^2*x2^2-0.19x3^4-0.13x4^4-0.32x3^2*x4^2+0.05x1^2*x3^2\
     +0.05x1*x2*x3*x4+0.02x1*x3^3+0.03x2^3*x4",
];

fn random(terms: &[(u32, f64)], n: usize, sample: u64) -> Hamiltonian {
    Hamiltonian::random(mixture(terms), n, 7, sample).unwrap()
}

/// A typed Hamiltonian with at least three spins.
fn typed(text: &str) -> Hamiltonian {
    let index = |name: &str| name[1..].parse::<u32>().unwrap() - 1;
    let polynomial = Expression::parse(text).unwrap().polynomial(&index).unwrap();
    let n = polynomial.variables().max(3);
    Hamiltonian::explicit(polynomial, n).unwrap()
}

/// Agreement to a share of the expected value.
#[track_caller]
fn assert_near(got: f64, expected: f64, share: f64) {
    assert!(
        (got - expected).abs() <= share * expected.abs(),
        "{got} is not {expected} to {share:e}"
    );
}
