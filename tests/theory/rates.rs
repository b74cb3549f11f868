use std::f64::consts::{PI, SQRT_2};

use sphereglass::glass::rates::{Rates, Tilt, algorithmic_energy, log_potential, outlier_rate};
use sphereglass::math::grid;
use sphereglass::math::quadrature::integrate;
use sphereglass::math::roots::global_minimum;

use crate::common::{assert_close, case_count, mixture};
use crate::known::{ENERGIES, KNOWN};
use crate::random_mixture;

#[test]
fn rates_and_thresholds_match_known_values() {
    for known in KNOWN {
        let rates = Rates::new(&mixture(known.terms));
        let [e_infinity, e_threshold, _, e1, e2] = known.depths;
        assert_close(rates.e_infinity(), e_infinity, 1e-10);
        assert_close(rates.e_threshold(), e_threshold, 1e-10);
        assert_close(rates.threshold(1).value, e1, 1e-10);
        assert_close(rates.threshold(2).value, e2, 1e-10);
        for (u, [theta1, theta2, xi_ek]) in ENERGIES.into_iter().zip(known.rates) {
            assert_close(rates.complexity(1, u), theta1, 1e-10);
            assert_close(rates.complexity(2, u), theta2, 1e-10);
            assert_close(rates.conductance_complexity(u), xi_ek, 1e-10);
        }
    }
}

#[test]
fn semicircle_functions_match_their_integrals() {
    for t in [-40.0, -3.0, -2.0001, 2.5] {
        let mut integrand = |angle: f64| {
            let sine = libm::sin(angle);
            libm::log((2.0 * libm::cos(angle) - t).abs()) * 2.0 * sine * sine / PI
        };
        assert_close(log_potential(t), integrate(&mut integrand, 0.0, PI, 1e-14).value, 1e-12);
        let cost = integrate(&mut |x| 0.5 * (x * x - 4.0).sqrt(), f64::min(t, -2.0), -2.0, 1e-14);
        assert_close(outlier_rate(t), cost.value, 1e-12 * (1.0 + cost.value));
    }
}

#[test]
fn closed_form_suprema_match_a_search() {
    for seed in 0..case_count(60, 500) {
        let (xi, mut stream) = random_mixture(seed, 200.0, 1e-4);
        let (rates, u) = (Rates::new(&xi), stream.between(-3.5, 3.5));
        let reach = 10.0 * xi.radial_variance().sqrt();
        let outlier = Tilt { power: 0.0, index: 1 };
        for tilt in [Tilt::count(0), Tilt::count(1), Tilt::count(2), Tilt::CONDUCTANCE, outlier] {
            let mut loss =
                |omega| rates.shift_cost(omega) - rates.matrix_rate(tilt, rates.position(u, omega));
            let found = global_minimum(&mut loss, &grid::linear(-reach, reach, 41));
            let best = rates.best_shift(tilt, u);
            assert_close(best.value, -found.value, 1e-11);
            assert_close(best.omega, found.at, 1e-5 * (1.0 + reach));
            let rise =
                rates.best_shift(tilt, u + 1e-6).value - rates.best_shift(tilt, u - 1e-6).value;
            assert_close(best.slope, rise / 2e-6, 1e-6);
        }
    }
}

#[test]
fn pure_models_follow_equation_28() {
    for degree in [2, 3, 4, 17, 200] {
        let (xi, p) = (mixture(&[(degree, 1.0)]), f64::from(degree));
        let rates = Rates::new(&xi);
        for u in [-1.0 - rates.e_infinity(), -1e-3 - rates.e_infinity()] {
            let bulk = 0.5 * libm::log(p - 1.0) - (p - 2.0) / (4.0 * (p - 1.0)) * u * u;
            assert_close(rates.complexity(2, u), bulk - 3.0 * rates.outlier_cost(u), 1e-12);
            assert_close(rates.minima_complexity(u), bulk - rates.outlier_cost(u), 1e-12);
        }
        assert_eq!(rates.minima_complexity(-1.0), f64::NEG_INFINITY);
        assert_close(algorithmic_energy(&xi).value, rates.e_infinity(), 1e-13);
    }
}

#[test]
fn minima_are_most_of_the_points_only_below_the_threshold() {
    let rates = Rates::new(&mixture(&[(4, 0.9), (12, 0.1)]));
    let edge = -rates.e_threshold();
    assert_close(rates.complexity(1, edge), rates.threshold_complexity(), 1e-14);
    assert_close(rates.minima_complexity(edge + 1e-9), rates.threshold_complexity(), 1e-8);
    assert!(rates.minima_complexity(edge + 0.1) < rates.complexity(1, edge + 0.1) - 1e-3);
}

#[test]
fn thresholds_are_continuous_at_the_quadratic_model() {
    assert_close(Rates::new(&mixture(&[(2, 1.0)])).threshold(1).value, SQRT_2, 1e-15);
    for weight in [1e-7, 1e-10, 1e-13] {
        // q² + εq³ is pure-like, and q² + εq⁴ is not, however small ε is.
        for (degree, layered) in [(3, true), (4, false), (200, false)] {
            let rates = Rates::new(&mixture(&[(2, 1.0), (degree, weight)]));
            assert_eq!(rates.threshold_complexity() > 0.0, layered, "{degree}, {weight}");
            let e1 = rates.threshold(1);
            let first_order = SQRT_2 * weight * f64::from(degree - 2) / 4.0;
            assert_close(e1.value, SQRT_2 + first_order, 0.1 * first_order + e1.error);
        }
    }
}
