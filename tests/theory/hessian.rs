use std::f64::consts::PI;

use sphereglass::glass::hessian::{Hessian, HessianLaw};
use sphereglass::glass::rates::Rates;
use sphereglass::math::statistics::mean_with_error;
use sphereglass::math::tridiagonal::{self, Symmetric};

use crate::common::{assert_close, mixture};

#[track_caller]
fn assert_mean(law: HessianLaw, samples: u64, measure: &dyn Fn(&Hessian) -> f64, expected: f64) {
    let values: Vec<f64> = (0..samples).map(|k| measure(&law.sample(1, k))).collect();
    let mean = mean_with_error(&values);
    assert_close(mean.value, expected, 4.0 * mean.error);
}

#[test]
fn the_second_difference_matrix_has_its_known_spectrum() {
    let order = 3000;
    let mut matrix = Symmetric { diagonal: vec![2.0; order], squares: vec![1.0; order] };
    matrix.squares[0] = 0.0;
    let eigenvalue = |k: usize| 2.0 - 2.0 * libm::cos(PI * k as f64 / (order + 1) as f64);
    assert_close(matrix.lowest(1e-13), eigenvalue(1), 2e-13);
    // At the level 2 the first pivot is exactly zero.
    assert_eq!(
        matrix.counts_below(&[-1.0, eigenvalue(77) + 1e-9, 2.0, 4.0, 9.0]),
        [0, 77, 1500, 3000, 3000]
    );
    for level in [-50.0, 1.234] {
        let exact: f64 = (1..=order).map(|k| libm::log((eigenvalue(k) - level).abs())).sum();
        assert_close(matrix.log_determinant(level), exact, 1e-8);
    }
    let rows = [[0.0, 2.0, 1.0], [3.0, 4.0, 5.0], [6.0, 7.0, 0.0]];
    for (got, exact) in
        tridiagonal::solve(&rows, &[4.0, 26.0, 33.0]).into_iter().zip([1.0, 2.0, 3.0])
    {
        assert_close(got, exact, 1e-14);
    }
}

#[test]
fn small_determinants_have_the_moments_of_equation_66() {
    // At N = 3, det = (a − s)(d − s) − b², with Var a = Var d = 2κ and Var b = κ = ξ″/N.
    let (xi, u) = (mixture(&[(4, 0.9), (12, 0.1)]), -0.7);
    let law = HessianLaw::new(&xi, 3);
    let determinant = |sample: &Hessian| {
        libm::exp(3.0 * sample.log_det(u)) * if sample.index(u) == 1 { -1.0 } else { 1.0 }
    };
    assert_mean(law, 100_000, &determinant, 4.8 * 4.8 * u * u + 5.76 / 3.0 - 24.0 / 3.0);
    assert_mean(law, 100_000, &|sample| sample.omega * sample.omega, 5.76 / 3.0);
    // A 2 × 2 GOE matrix is positive definite with probability (2 − √2)/4.
    let pure = HessianLaw::new(&mixture(&[(4, 1.0)]), 3);
    let is_minimum = |sample: &Hessian| f64::from(sample.index(0.0) == 0);
    assert_mean(pure, 100_000, &is_minimum, (2.0 - 2f64.sqrt()) / 4.0);
    assert_eq!(pure.sample(1, 0).omega, 0.0);
}

#[test]
fn large_samples_approach_the_shifted_semicircle() {
    let (xi, n) = (mixture(&[(4, 0.5), (6, 0.5)]), 4000);
    let (law, rates) = (HessianLaw::new(&xi, n), Rates::new(&xi));
    let sample = law.sample(1, 0);
    for u in [-2.5, -1.85, -1.0, 0.0, 1.5] {
        assert_close(sample.log_det(u), rates.determinant(u, 0.0), 0.01);
        assert_close(f64::from(sample.index(u)) / n as f64, law.mass_below(u, 0.0), 0.005);
        let (centre, radius) = law.semicircle(u);
        assert_close(sample.lowest(u, 1e-6), centre - radius, 0.15);
        let rise = law.mass_below(u, centre + 1.001) - law.mass_below(u, centre + 0.999);
        assert_close(rise / 0.002, law.density(u, centre + 1.0), 1e-8);
    }
}
