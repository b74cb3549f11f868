//! The recursion against closed forms and a second method.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use sphereglass::math::grid::linear;
use sphereglass::math::overlap::OverlapLaw;
use sphereglass::math::quadrature::integrate;
use sphereglass::math::random::Key;
use sphereglass::math::statistics::mean_with_error;

use crate::common::assert_close;
use crate::{law, model};

/// Wide and narrow gaps, coinciding atoms, tiny weights, and overlaps at both ends.
fn awkward_trials() -> Vec<OverlapLaw> {
    let even: Vec<(f64, f64)> = (0..33).map(|i| (0.028 * f64::from(i), 1.0 / 33.0)).collect();
    vec![
        law(&[(0.0, 1.0)]),
        law(&[(1e-9, 1.0)]),
        law(&[(0.9999, 1.0)]),
        law(&[(0.0, 0.5), (0.9, 0.5)]),
        law(&[(0.99, 0.5), (0.99001, 0.5)]),
        law(&[(0.2, 1e-4), (0.5, 0.2), (0.5, 0.3), (0.503, 0.2999), (0.999, 0.2)]),
        law(&[(0.1, 1e-12), (0.6, 1.0)]),
        law(&[(0.0277, 1.2e-6), (0.0326, 0.16), (0.997, 0.84)]),
        law(&[(0.5, 2e-8), (0.502, 1e-7), (0.7, 1.0)]),
        law(&even),
    ]
}

#[test]
fn a_quadratic_penalty_follows_its_riccati_recursion() {
    for (beta, centre) in [(0.3, 0.0), (5.0, 1.0), (140.0, -1.0)] {
        let model = model(&format!("-(x-({centre}))^2"), 1.0, beta);
        for trial in awkward_trials() {
            // U = constant − curvature (x − centre)² at every time.
            let (mut constant, mut curvature) = (0.0, beta);
            for i in (0..=trial.atoms()).rev() {
                let gap = if i == trial.atoms() { 1.0 - trial.q_max() } else { trial.gap(i) };
                let widening = 2.0 * trial.level(i) * curvature * gap;
                let shrink = if widening == 0.0 { 1.0 } else { libm::log1p(widening) / widening };
                constant -= curvature * gap * shrink;
                curvature /= 1.0 + widening;
            }
            let found = model.pattern_value(&trial).unwrap();
            assert_close(found.value, constant - curvature * centre * centre, found.error);
            assert!(found.error < 1e-7, "{trial:?}");
        }
    }
}

fn gaussian_mean(f: &dyn Fn(f64) -> f64) -> f64 {
    let mut weighted = |z: f64| f(z) * libm::exp(-0.5 * z * z) / TAU.sqrt();
    let halves = [(-12.0, 0.0), (0.0, 12.0)];
    halves.iter().map(|&(low, high)| integrate(&mut weighted, low, high, 1e-12).value).sum()
}

/// The mean of exp(−slope·y) over y > 0, for y = x + deviation·G.
fn hinge_mean(slope: f64, x: f64, deviation: f64) -> f64 {
    let density = |y: f64| libm::exp(-0.5 * libm::pow((y - x) / deviation, 2.0)) / TAU.sqrt();
    let mut tail = |y: f64| libm::exp(-slope * y) * density(y) / deviation;
    integrate(&mut tail, 0.0, 40.0 / slope, 1e-13).value
}

#[test]
fn a_steep_kink_keeps_its_digits_under_a_wide_gaussian() {
    for beta in [20.0, 100.0, 370.0] {
        for (phi, right, left) in [("-abs(x)", beta, beta), ("min(-0.3x,x)", 0.3 * beta, beta)] {
            let model = model(phi, 1.0, beta);
            for q in [0.0f64, 0.01] {
                let deviation = (1.0 - q).sqrt();
                let inner = |x| hinge_mean(right, x, deviation) + hinge_mean(left, -x, deviation);
                let exact = gaussian_mean(&|z| libm::log(inner(q.sqrt() * z)));
                let found = model.pattern_value(&law(&[(q, 1.0)])).unwrap();
                assert_close(found.value, exact, found.error);
                assert!(found.error < 1e-8, "{phi} at β = {beta}, q = {q}: {found:?}");
            }
        }
    }
}

#[test]
fn a_jump_matches_nested_adaptive_quadrature() {
    for (beta, low, high, level) in [(3.0, 0.3, 0.8, 0.4), (400.0, 0.6, 0.99, 0.01)] {
        let top = |x: f64| {
            let met = 0.5 * libm::erfc((0.3 - x) * FRAC_1_SQRT_2 / f64::sqrt(1.0 - high));
            libm::log(met + (1.0 - met) * libm::exp(-beta))
        };
        let spread = f64::sqrt(high - low);
        let middle =
            |x: f64| libm::log(gaussian_mean(&|z| libm::exp(level * top(x + spread * z)))) / level;
        let expected = gaussian_mean(&|z| middle(f64::sqrt(low) * z));
        let trial = law(&[(low, level), (high, 1.0 - level)]);
        let found = model("-step(0.3-x)", 1.0, beta).pattern_value(&trial).unwrap();
        assert_close(found.value, expected, 2e-8);
    }
}

#[test]
fn narrow_features_between_the_points_of_the_scan_are_found() {
    // Each is a bump at 0.3 whose area under e^βφ − 1 is known.
    let beta = 20.0;
    let mut bump = |u: f64| libm::expm1(beta * libm::exp(-u * u));
    let smooth_area = 0.01 * integrate(&mut bump, -7.0, 7.0, 1e-12).value;
    for (phi, area) in [
        ("step(0.001-abs(x-0.3))", 0.002 * libm::expm1(beta)),
        ("step(1e-6-(x-0.3)^2)", 0.002 * libm::expm1(beta)),
        ("exp(-1e4(x-0.3)^2)", smooth_area),
    ] {
        let expected = libm::log1p(area * libm::exp(-0.045) / TAU.sqrt());
        assert_close(model(phi, 1.0, beta).value(&law(&[(0.0, 1.0)])).unwrap(), expected, 1e-5);
    }
}

#[test]
fn weightless_atoms_leave_the_value_alone() {
    for (phi, beta) in [("cos(3x)", 6.0), ("-step(-x)", 40.0), ("-max(0,-x)^2", 500.0)] {
        let (model, trial) = (model(phi, 1.0, beta), law(&[(0.3, 0.1), (0.9, 0.9)]));
        let refined = trial.refined(&[0.01, 0.2999, 0.31, 0.6, 0.6001, 0.899, 0.901, 0.97]);
        assert_close(model.value(&refined).unwrap(), model.value(&trial).unwrap(), 1e-7);
    }
}

#[test]
fn a_light_atom_changes_the_value_by_its_weight() {
    let model = model("0.32cos(2.53x)+0.45abs(cos(1.39x+0.22))-0.89cos(4.34x)", 2.83, 15.43);
    let without = model.value(&law(&[(0.0326, 0.16), (0.9973, 0.84)])).unwrap();
    for weight in [1e-6, 1e-8, 1e-10, 1e-13] {
        let with = law(&[(0.0277, weight), (0.0326, 0.16 - weight), (0.9973, 0.84)]);
        assert_close(model.value(&with).unwrap(), without, 1e-8 + 0.01 * weight);
    }
}

#[test]
fn the_optimality_function_is_the_derivative_along_moved_mass() {
    let (model, atoms) = (model("sin(2x)", 3.0, 3.0), [(0.3, 0.5), (0.7, 0.5)]);
    let optimality = model.optimality(&law(&atoms)).unwrap();
    for (&t, &g) in optimality.t.iter().zip(&optimality.g).step_by(11) {
        let moved = |mass: f64| {
            let kept = atoms.map(|(q, weight)| (q, weight * (1.0 - mass)));
            model.value(&law(&[kept[0], kept[1], (t, mass)])).unwrap()
        };
        let step = 1e-3 * (1.0 - t);
        let slope =
            (8.0 * moved(2.0 * step) - 5.0 * moved(step) - 3.0 * moved(3.0 * step)) / (2.0 * step);
        assert_close(g, slope, 1e-3 * (0.1 + g.abs()));
    }
}

#[test]
fn margins_paths_and_reward_describe_one_law() {
    let (model, trial) = (model("tanh(x)", 2.0, 3.0), law(&[(0.2, 0.3), (0.6, 0.7)]));
    let chain = model.chain(&trial).unwrap();
    let (x, density) = (linear(-8.0, 8.0, 401), chain.margin_density(8.0, 401));
    let mean =
        |f: fn(f64) -> f64| x.iter().zip(&density).map(|(&x, p)| 0.04 * p * f(x)).sum::<f64>();
    assert_close(mean(|_| 1.0), 1.0, 1e-8);
    assert_close(mean(libm::tanh), chain.reward(), 1e-8);

    let control = model.control(&trial, 100, 4.0).unwrap();
    let mut stream = Key::new(1, "paths").stream();
    let rewards: Vec<f64> = (0..4000).map(|_| libm::tanh(control.path(&mut stream)[100])).collect();
    let sampled = mean_with_error(&rewards);
    assert_close(sampled.value, chain.reward(), 4.0 * sampled.error);
    assert_close(control.value(0, 0.0), chain.pattern_value(), 0.01);
}
