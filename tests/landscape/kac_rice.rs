use sphereglass::glass::critical::ALL_ENERGIES;
use sphereglass::glass::kac_rice::{ACCURACY, KacRice, Sum, rough_count};

use crate::assert_near;
use crate::common::{case_count, mixture};

#[test]
fn closed_forms_on_the_circle_and_the_sphere() {
    for degree in [2, 3, 4, 9, 200] {
        let (pure, p) = (mixture(&[(degree, 1.0)]), f64::from(degree));
        let total = |n| KacRice::new(&pure, n).by_index().iter().sum::<f64>();
        assert_near(total(2), 2.0 * (3.0 * p - 2.0).sqrt(), ACCURACY);
        let sphere = 2.0 + 8.0 * (p - 1.0) * ((p - 1.0) / (3.0 * p - 2.0)).sqrt();
        assert_near(total(3), sphere, ACCURACY);
    }
}

#[test]
fn a_quadratic_form_has_one_pair_of_each_index() {
    for n in [2, 7, case_count(24, 64) as usize] {
        let expected = KacRice::new(&mixture(&[(2, 1.0)]), n);
        expected.by_index().iter().for_each(|&count| assert_near(count, 2.0, ACCURACY));
    }
}

#[test]
fn counts_and_weights_match_an_independent_solver() {
    for (terms, n, minima, saddles, weight) in [
        (&[(3, 1.0)][..], 4, 3.5795244615076562, 5.815592439007455, 20.824791674342965),
        (&[(4, 1.0)], 12, 21.344872032207626, 99.23400963196542, 50153.17111094992),
        (&[(4, 0.9), (12, 0.1)], 8, 39.90529548076369, 184.89486401624038, 3028.009898661872),
        (&[(3, 0.5), (4, 0.5)], 3, 3.7936744493119967, 5.587348898624026, 11.17334139860117),
    ] {
        let expected = KacRice::new(&mixture(terms), n);
        assert_near(expected.by_index()[0], minima, ACCURACY);
        assert_near(expected.by_index()[1], saddles, ACCURACY);
        assert_near(
            libm::exp(expected.log_expected(Sum::Weight, 1.0, ALL_ENERGIES)),
            weight,
            ACCURACY,
        );
    }
}

#[test]
fn the_two_routes_to_index_one_agree_and_windows_add_up() {
    let nearly_pure = [(4, 1.0), (6, 1e-9)];
    for terms in [&[(5, 1.0)][..], &[(2, 0.9), (30, 0.1)], &nearly_pure, &[(200, 1.0)]] {
        for n in [2, 5, case_count(16, 64) as usize] {
            let expected = KacRice::new(&mixture(terms), n);
            let count = |window| libm::exp(expected.log_expected(Sum::Count, 0.0, window));
            let windows = [[f64::NEG_INFINITY, -1.2], [-1.2, -0.4], [-0.4, f64::INFINITY]];
            assert_near(count(ALL_ENERGIES), expected.by_index()[1], ACCURACY);
            assert_near(windows.map(count).iter().sum(), expected.by_index()[1], 10.0 * ACCURACY);
        }
    }
}

/// For ξ = q² at N = 2, the saddles are the two maxima: H = 2λ₂ and α = 2(λ₂ − λ₁), for a 2 × 2
/// matrix whose trace is normal and whose level spacing is Rayleigh, independent of it.
#[test]
fn the_weight_of_a_two_by_two_matrix_at_any_temperature() {
    let expected = KacRice::new(&mixture(&[(2, 1.0)]), 2);
    for beta in [0.0, 3.0, 40.0, 1000.0] {
        let mut integrand = |root: f64| {
            let spacing = root * root;
            let density = spacing * libm::exp(-spacing * spacing / 2.0);
            2.0 * root * density * (2.0 * spacing).sqrt() * libm::exp(-beta * spacing)
        };
        let end = (60.0 / (6.0 + beta)).sqrt();
        let mean = sphereglass::math::quadrature::integrate(&mut integrand, 0.0, end, 1e-16).value;
        let exact = libm::log(2.0 * mean) + beta * beta / 2.0;
        let got = expected.log_expected(Sum::Weight, beta, ALL_ENERGIES);
        assert!((got - exact).abs() < ACCURACY * (1.0 + exact.abs()), "{got}, {exact}");
    }
}

#[test]
fn the_rough_count_is_within_a_factor_of_two() {
    for terms in [&[(2, 1.0)][..], &[(3, 1.0)], &[(4, 1.0)], &[(40, 1.0)], &[(4, 0.9), (12, 0.1)]] {
        for n in [3, 6, 14] {
            let exact: f64 = KacRice::new(&mixture(terms), n).by_index().iter().sum();
            let ratio = rough_count(&mixture(terms), n) / exact;
            assert!((0.5..2.0).contains(&ratio), "{terms:?} at {n}: {ratio}");
        }
    }
}
