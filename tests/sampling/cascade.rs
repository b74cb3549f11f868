//! Cascades against the identities of the paper, and l_n against direct integration.

use sphereglass::lab::{Report, Value};
use sphereglass::math::overlap::OverlapLaw;
use sphereglass::math::quadrature::integrate;
use sphereglass::math::random::{Key, Stream};
use sphereglass::math::statistics::{sort, variance};
use sphereglass::perceptron::cascade::{Cascade, LinearField};

use crate::{log_spherical_mean, run};

use crate::common::{assert_close, case_count, column, error, value};

fn random_atoms(stream: &mut Stream, most: usize) -> Vec<(f64, f64)> {
    let count = 1 + stream.index(most);
    let mut overlaps: Vec<f64> = (0..count).map(|_| stream.between(0.0, 0.97)).collect();
    sort(&mut overlaps);
    let weights: Vec<f64> = (0..count).map(|_| 0.1 + stream.exponential()).collect();
    let total: f64 = weights.iter().sum();
    overlaps.into_iter().zip(weights).map(|(q, weight)| (q, weight / total)).collect()
}

/// (sampled − exact)/error for the sampled rows of the table of checks.
fn deviations(report: &Report) -> Vec<f64> {
    let [values, errors, exact] =
        ["value", "value_error", "exact"].map(|name| column(report, "checks", name));
    let sampled = values.len() - column(report, "field", "n").len();
    (0..sampled).map(|row| (values[row] - exact[row]) / (errors[row] + 1e-12)).collect()
}

#[track_caller]
fn assert_identities(link: &str) -> Report {
    let report = run(link);
    let deviations = deviations(&report);
    assert!(deviations.iter().all(|z| z.abs() < 4.5), "{link}: {deviations:?}");
    assert!(report.doubts.is_empty(), "{link}");
    report
}

fn linear_field(law: &OverlapLaw, n: usize) -> f64 {
    let mut field = LinearField::new(law, n, 64);
    std::iter::repeat_with(|| field.advance()).flatten().next().unwrap()
}

#[test]
fn one_step_has_its_known_values() {
    let report =
        assert_identities("lab=cascade&beta=2&phi=tanh(x)&trial=0.2:0.3;0.6:0.7&samples=4000");
    assert_close(value(&report, "value_exact"), 0.410_546_566_253, 1e-9);
    assert_close(value(&report, "linear_field_limit"), -0.409_924_846_262, 1e-11);
    assert!(error(&report, "value") < 0.02);
    assert_eq!(report.find_value("weights"), Some(&Value::List(vec![0.3, 0.7])));
}

#[test]
fn the_identities_hold_for_random_trials() {
    let mut integrals = Vec::new();
    for seed in 0..case_count(24, 400) {
        let mut stream = Key::new(seed, "trial").stream();
        let atoms: Vec<String> =
            random_atoms(&mut stream, 6).iter().map(|(q, w)| format!("{q}:{w}")).collect();
        let phi = ["tanh(x)", "cos(3x)", "-step(-x)", "-max(0,-x)^2"][seed as usize % 4];
        let (trial, beta) = (atoms.join(";"), stream.between(0.5, 6.0));
        let link =
            format!("lab=cascade&phi={phi}&beta={beta}&trial={trial}&n=1&samples=600&seed={seed}");
        integrals.push(deviations(&assert_identities(&link))[0]);
    }
    let (spread, count) = (variance(&integrals).sqrt(), integrals.len() as f64);
    println!("the integral deviates by {spread:.3} errors, in the root mean square");
    assert_close(spread, 1.0, 3.0 / (2.0 * count).sqrt());
    assert_close(integrals.iter().sum::<f64>() / count.sqrt(), 0.0, 3.5);
}

#[test]
fn the_tail_counts_when_zeta_is_near_one() {
    let report =
        assert_identities("lab=cascade&phi=tanh(x)&beta=3&trial=0:0.97;0.8:0.03&n=1&samples=10000");
    assert!(value(&report, "tail_share") > 0.5 && error(&report, "value") < 0.003);
}

#[test]
fn deep_and_degenerate_trials_hold() {
    let deep: Vec<String> = (0..32).map(|i| format!("{}:0.03125", 0.03 * f64::from(i))).collect();
    for trial in [
        &deep.join(";"),
        "0:1",
        "0.5:0.5;0.5:0.5",
        "0.1:1e-9;0.6:1",
        "0.1:1;0.6:1e-20",
        "0:0.5;0.999:0.5",
    ] {
        assert_identities(&format!("lab=cascade&phi=tanh(x)&beta=3&trial={trial}&n=1&samples=300"));
    }
}

#[test]
fn too_few_vertices_are_said() {
    let report = run("lab=cascade&phi=-step(-x)&beta=20&trial=0.1:0.3;0.95:0.7&vertices=4&n=1");
    assert!(report.doubts[0].contains("tails") && value(&report, "truncation") < -0.1);
}

#[test]
fn weights_add_up_and_overlaps_are_ultrametric() {
    let law = OverlapLaw::from_atoms(&[(0.1, 0.3), (0.3, 0.2), (0.5, 0.4), (0.9, 0.1)]).unwrap();
    let mut cascade = Cascade::new(&law, None, Key::new(5, "test").stream());
    cascade.grow(500);
    let leaves = cascade.replicas(30);
    assert_close(cascade.tails().1, 0.0, 1e-12);
    let level = |i: usize, j: usize| cascade.common_level(leaves[i], leaves[j]);
    for (i, j, k) in (0..27_000).map(|index| (index % 30, index / 30 % 30, index / 900)) {
        assert!(level(j, k) >= level(i, j).min(level(i, k)));
    }
}

/// In one dimension the sphere is ±1, and the recursion is two Gaussian integrals of cosh.
#[test]
fn the_linear_field_of_one_spin_is_a_nested_integral() {
    let law = OverlapLaw::from_atoms(&[(0.3, 0.4), (0.8, 0.6)]).unwrap();
    let (first, last) = (law.field(0.3), law.field(0.8));
    let gaussian_mean = |f: &dyn Fn(f64) -> f64| {
        let mut integrand = |x: f64| f(x) * libm::exp(-0.5 * x * x) / std::f64::consts::TAU.sqrt();
        integrate(&mut integrand, -12.0, 12.0, 1e-12).value
    };
    let inner =
        |z: f64| gaussian_mean(&|x| libm::pow(libm::cosh(z + (last - first).sqrt() * x), 0.4));
    let exact = gaussian_mean(&|x| libm::log(inner(first.sqrt() * x)) / 0.4) - 0.5 * last;
    assert_close(linear_field(&law, 1), exact, 1e-9);
}

/// With one atom, l_n is the mean of the spherical integral over a χ-distributed length.
#[test]
fn the_linear_field_of_one_atom_is_a_chi_integral() {
    let law = OverlapLaw::symmetric(0.6);
    for n in [2, 3, 10, 99, 150] {
        let (size, variance) = (n as f64, law.field(0.6));
        let chi =
            |r: f64| libm::exp((size - 1.0) * libm::log(r / size.sqrt()) - 0.5 * (r * r - size));
        let log_mean = |r: f64| log_spherical_mean(n, (size * variance).sqrt() * r);
        let total = integrate(&mut |r| chi(r) * log_mean(r), 0.0, 22.0, 1e-12).value;
        let mass = integrate(&mut |r| chi(r), 0.0, 22.0, 1e-12).value;
        assert_close(linear_field(&law, n), total / mass / size - 0.5 * variance, 1e-9);
    }
}

/// The distance is c/n + O(1/n²), so two sizes extrapolate to the limit.
#[test]
fn the_linear_field_tends_to_the_spherical_formula() {
    for seed in 0..case_count(12, 200) {
        let law = OverlapLaw::from_atoms(&random_atoms(&mut Key::new(seed, "field").stream(), 5))
            .unwrap();
        let (limit, near, far) =
            (LinearField::limit(&law), linear_field(&law, 2000), linear_field(&law, 4000));
        assert_close(2.0 * far - near, limit, 2e-3 * (far - limit).abs() + 1e-10);
    }
}
