//! What replicas show, against the variational formula and exact laws.

use sphereglass::math::linear::dot;
use sphereglass::perceptron::{Model, Potential};

use crate::run;

use crate::common::{assert_close, column, error, value};

#[test]
fn overlaps_margins_and_gradients_follow_the_minimiser() {
    let report = run("lab=sampling&phi=tanh(x)&alpha=1&beta=2&n=48&samples=200");
    let model = Model::new(Potential::parse("tanh(x)").unwrap(), 1.0, 2.0).unwrap();
    let law = model.solve(None).unwrap().law;
    // Corrections are of order 1/N.
    assert_close(
        value(&report, "overlap"),
        law.q_max(),
        3.0 * error(&report, "overlap") + 0.5 / 48.0,
    );

    let [density, errors, predicted] =
        ["density", "density_error", "predicted"].map(|name| column(&report, "margins", name));
    assert_close(predicted.iter().sum::<f64>() / 8.0, 1.0, 1e-3);
    for bin in 0..density.len() {
        assert_close(density[bin], predicted[bin], 4.0 * errors[bin] + 0.25 / 48.0);
    }

    let [density, covariance] =
        ["density", "covariance"].map(|name| column(&report, "overlaps", name));
    let covariance: Vec<f64> =
        covariance.iter().map(|b| if b.is_nan() { 0.0 } else { *b }).collect();
    assert_close(density.iter().sum::<f64>() / 40.0, 1.0, 1e-12);
    assert_close(dot(&density, &covariance) / 40.0 / law.field(law.q_max()), 1.0, 0.04);
}

/// At β = 0 and N = 3, R is uniform on (−1, 1).
#[test]
fn free_replicas_have_uniform_overlaps() {
    let report = run("lab=sampling&phi=cos(x)&alpha=1&beta=0&n=3&samples=1000");
    let [overlap, density, errors] =
        ["overlap", "density", "density_error"].map(|name| column(&report, "overlaps", name));
    assert!(overlap[0] > 0.0, "an even φ folds the overlap");
    density
        .iter()
        .zip(errors)
        .for_each(|(&density, error)| assert_close(density, 1.0, 4.0 * error));
    assert_close(value(&report, "overlap"), 0.5, 4.0 * error(&report, "overlap"));
    let odd = run("lab=sampling&phi=sin(x)&alpha=1&beta=0&n=3&samples=1000");
    assert_close(value(&odd, "overlap"), 0.0, 4.0 * error(&odd, "overlap"));
}

#[test]
fn one_more_pattern_gains_v() {
    let report = run("lab=sampling&phi=tanh(x)&alpha=2&beta=1&n=16&samples=400&figure=gain");
    let [gains, errors, values, added] =
        ["gain", "gain_error", "v", "added"].map(|name| column(&report, "gain", name));
    for block in 0..8 {
        assert_close(gains[block], values[block], 3.5 * errors[block]);
    }
    assert_close(dot(&gains, &added) / 16.0, value(&report, "pressure"), 1e-12);
}

#[test]
fn the_cooling_curve_agrees_with_separate_runs() {
    let link = "lab=sampling&phi=sin(2x)&alpha=1.5&n=8&samples=100&effort=16";
    let (curve, half) =
        (run(&format!("{link}&beta=2&figure=cooling")), run(&format!("{link}&beta=1")));
    let [beta, pressure, limit] =
        ["beta", "pressure", "limit"].map(|name| column(&curve, "cooling", name));
    assert_eq!((beta[8], limit[8]), (1.0, value(&half, "limit")));
    // The patterns are the same, so only the sampling differs.
    assert_close(
        pressure[8],
        value(&half, "pressure"),
        0.6 * column(&half, "samples", "pressure_error")[0],
    );
}
