//! p_N against quadrature and closed forms, and the honesty of its errors.

use std::f64::consts::{PI, TAU};

use sphereglass::lab::Report;
use sphereglass::math::linear::{dot, norm};
use sphereglass::math::quadrature::integrate;
use sphereglass::math::statistics::{log_sum_exp, mean_with_error};
use sphereglass::perceptron::Potential;
use sphereglass::perceptron::sampler::{Patterns, Size};

use crate::{log_spherical_mean, run};

use crate::common::{assert_close, case_count, column, error, value};

/// p_N for the patterns in the report, by even steps on the circle or a Fibonacci lattice.
fn quadrature(report: &Report, n: usize, beta: f64, phi: &str) -> f64 {
    let potential = Potential::parse(phi).unwrap();
    let coordinates: Vec<_> =
        (1..=n).map(|i| column(report, "patterns", &format!("g{i}"))).collect();
    let count = if n == 2 { 40_000 } else { 120_000 };
    let exponent = |index: i32| {
        let share = (f64::from(index) + 0.5) / f64::from(count);
        let height = if n == 2 { 0.0 } else { 2.0 * share - 1.0 };
        let turns = if n == 2 { share } else { f64::from(index) * (1.25f64.sqrt() - 0.5) };
        let ((sine, cosine), radius) = (libm::sincos(TAU * turns), (1.0 - height * height).sqrt());
        let point = [radius * cosine, radius * sine, height];
        let margin = |a: usize| coordinates.iter().zip(point).map(|(g, x)| g[a] * x).sum();
        beta * (0..coordinates[0].len()).map(|a| potential.eval(margin(a))).sum::<f64>()
    };
    let exponents: Vec<f64> = (0..count).map(exponent).collect();
    (log_sum_exp(&exponents) - libm::log(count.into())) / n as f64
}

fn covers(report: &Report, truth: f64) -> bool {
    (value(report, "pressure_low")..=value(report, "pressure_high")).contains(&truth)
}

/// Within three binomial deviations of 95%.
#[track_caller]
fn assert_coverage(covered: usize, count: u64) {
    let share = covered as f64 / count as f64;
    println!("{covered} of {count} intervals cover the truth");
    assert_close(share, 0.95, 3.0 * (0.95 * 0.05 / count as f64).sqrt());
}

#[test]
fn one_sample_agrees_with_quadrature_and_its_interval_covers() {
    let cases = [
        ("tanh(x)", 2.0, 3.0),
        ("-tanh(x)^2", 3.0, 8.0),
        ("cos(3x)", 2.0, 4.0),
        ("-step(0.3-x)", 2.0, 5.0),
        ("-max(0,-x)^2", 4.0, 20.0),
    ];
    let (count, mut covered, mut deviations) = (case_count(100, 2000), 0, Vec::new());
    for seed in 0..count {
        let (n, (phi, alpha, beta)) = (2 + usize::from(seed % 4 == 0), cases[seed as usize % 5]);
        let link =
            format!("lab=sampling&phi={phi}&alpha={alpha}&beta={beta}&n={n}&samples=1&seed={seed}");
        let report = run(&link);
        let truth = quadrature(&report, n, beta, phi);
        assert!(report.doubts.is_empty(), "{link}");
        assert_close(value(&report, "pressure"), truth, 6.0 * error(&report, "pressure"));
        deviations.push((value(&report, "pressure") - truth) / error(&report, "pressure"));
        covered += usize::from(covers(&report, truth));
    }
    assert_coverage(covered, count);
    let bias = mean_with_error(&deviations);
    println!("the mean deviation is {:.3} ± {:.3} errors", bias.value, bias.error);
    assert_close(bias.value, 0.0, 1.0 / 3.0 + 2.0 * bias.error);
}

/// A linear reward, capped where no margin goes, has Z = E exp(β|Σg|u₁).
#[test]
fn the_interval_of_the_mean_covers_its_closed_form() {
    let (count, mut covered) = (case_count(150, 2000), 0);
    for seed in 0..count {
        let (n, beta) = ([2, 3, 8][seed as usize % 3], 2.0);
        let chi = |r: f64| libm::pow(r, n as f64 - 1.0) * libm::exp(-0.5 * r * r);
        let log_z = |r: f64| log_spherical_mean(n, beta * (n as f64).sqrt() * r);
        let total = integrate(&mut |r| chi(r) * log_z(r), 0.0, 12.0, 1e-6).value;
        let truth = total / integrate(&mut |r| chi(r), 0.0, 12.0, 1e-6).value / n as f64;
        let link =
            format!("lab=sampling&phi=min(x,12)&alpha=1&beta={beta}&n={n}&samples=20&seed={seed}");
        covered += usize::from(covers(&run(&link), truth));
    }
    assert_coverage(covered, count);
}

#[test]
fn large_systems_match_the_closed_form_of_a_linear_reward() {
    for (n, alpha) in [(128, 0.5), (Size::MAX_N, 0.02)] {
        let report =
            run(&format!("lab=sampling&phi=min(x,30)&alpha={alpha}&beta=1.5&n={n}&samples=1"));
        let patterns = Patterns::draw(Size::at_density(alpha, n), 1, 0);
        let sum: Vec<f64> = (0..n).map(|i| patterns.rows().map(|g| g[i]).sum()).collect();
        let exact = log_spherical_mean(n, 1.5 * norm(&sum)) / n as f64;
        assert_close(value(&report, "pressure"), exact, 4.0 * error(&report, "pressure"));
        assert!(error(&report, "pressure") < 0.01 * exact);
    }
}

/// Two hard constraints at an angle θ leave the share (π − θ)/2π of the sphere, in any dimension.
#[test]
fn hard_constraints_leave_their_wedge() {
    let report = run("lab=sampling&phi=-step(-x)&alpha=0.1&beta=500&n=20&samples=40&effort=64");
    let (pressures, errors) =
        (column(&report, "samples", "pressure"), column(&report, "samples", "pressure_error"));
    for (sample, (pressure, error)) in pressures.into_iter().zip(errors).enumerate() {
        let patterns = Patterns::draw(Size { n: 20, patterns: 2 }, 1, sample as u64);
        let g: Vec<&[f64]> = patterns.rows().collect();
        let angle = libm::acos(dot(g[0], g[1]) / norm(g[0]) / norm(g[1]));
        assert_close(pressure, libm::log((PI - angle) / TAU) / 20.0, 4.5 * error);
    }
}

/// With one pattern in two dimensions and φ = x, log Z = log I₀(β|g|).
#[test]
fn the_variance_is_that_of_the_disorder_alone() {
    let report = run("lab=sampling&phi=min(x,12)&alpha=0.5&beta=0.5&n=2&samples=8000&effort=1");
    let moment = |power: f64| {
        let pressure = |r: f64| 0.5 * log_spherical_mean(2, 0.5 * r);
        integrate(
            &mut |r| r * libm::exp(-0.5 * r * r) * libm::pow(pressure(r), power),
            0.0,
            12.0,
            1e-8,
        )
        .value
    };
    let exact = moment(2.0) - moment(1.0) * moment(1.0);
    assert_close(value(&report, "variance"), exact, 3.5 * error(&report, "variance"));
    assert!(error(&report, "variance") < 0.06 * exact);
}

/// The expected values come from an independent sampler, and their own errors from its scatter.
#[test]
fn mean_pressures_match_another_sampler() {
    for (link, pressure, within, limit) in [
        ("alpha=1&beta=1&phi=tanh(x)&n=8", 0.169_918_6, 0.0011, 0.169_518_666),
        ("alpha=1&beta=1&phi=tanh(x)&n=32", 0.169_421_0, 0.00079, 0.169_518_666),
        ("alpha=2&beta=8&phi=-tanh(x)^2&n=16", -3.106_618_9, 0.021, -2.868_455_471),
    ] {
        let report = run(&format!("lab=sampling&samples=300&{link}"));
        assert_close(
            value(&report, "pressure"),
            pressure,
            within + 3.0 * error(&report, "pressure"),
        );
        assert_close(value(&report, "limit"), limit, 2e-6);
        assert!(
            value(&report, "bias") <= error(&report, "pressure") / 3.0 && report.doubts.is_empty()
        );
    }
}

#[test]
fn too_little_effort_is_measured_and_said() {
    let link = "lab=sampling&alpha=2&beta=8&phi=-tanh(x)^2&n=16&samples=100";
    let (rough, settled) = (run(&format!("{link}&effort=1&figure=overlaps")), run(link));
    let shortfall = value(&settled, "pressure") - value(&rough, "pressure");
    assert!(shortfall > 0.03 && value(&rough, "bias") > 0.7 * shortfall);
    assert!(rough.find_figure("overlaps").unwrap().warnings[0].contains("do not mix"));
    assert!(settled.doubts.is_empty() && value(&settled, "effort_used") > 4.0);
}

/// Every population misses these margins, so all agree, on a wrong answer.
#[test]
fn a_reward_that_cannot_be_found_is_said() {
    let report = run("lab=sampling&phi=step(x-6)&alpha=0.5&beta=40&n=48&samples=4&effort=4");
    assert!(report.doubts[0].contains("Margins near 6"), "{:?}", report.doubts);
}

#[test]
fn patterns_nest_and_count_as_typed() {
    let draw = |patterns| Patterns::draw(Size { n: 5, patterns }, 7, 3);
    assert!(draw(4).rows().eq(draw(9).rows().take(4)));
    assert_eq!(Size::at_density(0.29, 100).patterns, 29);
    assert_eq!(Size::at_density(0.7, 4).patterns, 2);
}
