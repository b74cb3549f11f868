use sphereglass::glass::mean_field::{Aging, MeanField};
use sphereglass::math::grid::logarithmic;
use sphereglass::math::quadrature::{Estimate, integrate};

use crate::common::{assert_close, mixture};

#[track_caller]
fn assert_covers(got: Estimate, want: f64) {
    assert!(got.error < 1e-4, "the error {} is too large", got.error);
    assert_close(got.value, want, got.error);
}

#[test]
fn energies_match_independent_solvers() {
    let cases: [(&[_], _, &[_]); 5] = [
        (&[(2, 1.0)], 2.0, &[(1.0, -0.9996729), (5.0, -1.1278924)]),
        (&[(4, 1.0)], 1.0, &[(1.0, -0.8445392), (5.0, -0.9750474)]),
        (&[(4, 1.0)], 2.5, &[(1.0, -1.2983473), (5.0, -1.4406697)]),
        (&[(4, 0.9), (12, 0.1)], 1.5, &[(1.0, -1.0932104), (5.0, -1.2691899)]),
        // Computed with DYNAMITE (DMFT-evolution/DYNAMITE).
        (
            &[(3, 0.5), (4, 0.5)],
            f64::INFINITY,
            &[(1.0, -1.2725471), (5.0, -1.549664), (10.0, -1.60198)],
        ),
    ];
    for (terms, beta, energies) in cases {
        let mut theory = MeanField::new(&mixture(terms), beta);
        for &(t, energy) in energies {
            assert_covers(theory.energy(t), energy);
        }
    }
}

#[test]
fn descent_of_a_quadratic_form_is_exact_up_to_t_150() {
    // Each mode λ of the semicircle on ±2√2 decays as exp(−λt), before the sphere rescales it.
    let edge = 8f64.sqrt();
    let moment = |time: f64, order: f64| {
        let mut integrand = |angle: f64| {
            let (sin, cos) = libm::sincos(angle);
            sin * sin * libm::pow(cos, order) * libm::exp(edge * time * (cos - 1.0))
        };
        integrate(&mut integrand, 0.0, std::f64::consts::PI, 1e-12).value
    };
    let mut theory = MeanField::new(&mixture(&[(2, 1.0)]), f64::INFINITY);
    for t in [0.003, 0.4, 3.0, 10.0, 150.0] {
        assert_covers(theory.energy(t), -0.5 * edge * moment(2.0 * t, 1.0) / moment(2.0 * t, 0.0));
        for s in [0.0, 0.01 * t, 0.3 * t, 0.8 * t, 0.99 * t, t] {
            let exact = moment(t + s, 0.0) / (moment(2.0 * t, 0.0) * moment(2.0 * s, 0.0)).sqrt();
            assert_covers(theory.two_time(t, s).0, exact);
        }
    }
}

#[test]
fn without_a_force_the_overlap_decays_exponentially() {
    let mut theory = MeanField::new(&mixture(&[(3, 1.0)]), 0.0);
    assert_covers(theory.two_time(3.0, 1.7).0, libm::exp(-1.3));
    assert_covers(theory.energy(3.0), 0.0);
}

#[test]
fn stated_errors_cover_a_finer_solution() {
    let cases: [(&[_], f64, f64); 5] = [
        (&[(4, 1.0)], 1.3, 60.0),
        (&[(3, 1.0)], 20.0, 3.0),
        (&[(3, 0.8), (16, 0.2)], 3.0, 5.0),
        (&[(2, 0.99), (200, 0.01)], 1.0, 1.0),
        (&[(200, 1.0)], f64::INFINITY, 0.5),
    ];
    for (terms, beta, horizon) in cases {
        let mut theory = MeanField::new(&mixture(terms), beta);
        let mut finer = MeanField::refined(&mixture(terms), beta, 2);
        for t in logarithmic(1e-3 * horizon, horizon, 150) {
            assert_covers(theory.energy(t), finer.energy(t).value);
            for s in [0.0, 0.05 * t, 0.4 * t, 0.9 * t] {
                let (coarse, fine) = (theory.two_time(t, s), finer.two_time(t, s));
                assert_close(coarse.0.value, fine.0.value, coarse.0.error.min(1e-4));
                assert_close(coarse.1.value, fine.1.value, coarse.1.error);
            }
        }
    }
}

#[test]
fn above_t_d_the_fluctuation_dissipation_relation_is_approached() {
    const BETA: f64 = 1.0;
    let mut theory = MeanField::new(&mixture(&[(3, 0.3), (4, 0.7)]), BETA);
    let violations = [0.1, 1.0, 5.0, 20.0, 80.0].map(|wait| {
        let (overlap, response) = theory.two_time(wait + 2.0, wait);
        (response.value - BETA * (1.0 - overlap.value)).abs()
    });
    assert!(violations.is_sorted_by(|earlier, later| earlier > later), "{violations:?}");
    assert!(violations[0] > 0.03 && violations[4] < 1e-5, "{violations:?}");
    assert_covers(theory.energy(82.0), -BETA);
}

#[test]
fn a_pure_model_ages_towards_the_marginal_states() {
    let xi = mixture(&[(3, 1.0)]);
    let frozen = Aging::of_pure(&xi, f64::INFINITY).unwrap();
    assert_close(frozen.energy, -(8.0f64 / 3.0).sqrt(), 1e-14);

    let beta_d = 2.0 / 3f64.sqrt();
    assert_eq!(Aging::of_pure(&xi, 0.999 * beta_d), None);
    let critical = Aging::of_pure(&xi, beta_d * (1.0 + 1e-9)).unwrap();
    assert_close(critical.energy, -beta_d, 1e-7);
    assert_close(critical.effective_beta, beta_d, 1e-7);

    // The excess energy decays about as t^(−2/3).
    let limit = Aging::of_pure(&xi, 4.0).unwrap().energy;
    let mut theory = MeanField::new(&xi, 4.0);
    let [early, late] = [8.0, 64.0].map(|t| theory.energy(t).value - limit);
    assert!(0.0 < late && late < 0.01 && (3.0..5.0).contains(&(early / late)), "{early} {late}");
}
