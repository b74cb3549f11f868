//! Minimisers against independent solvers, the literature and closed forms.

use crate::common::{assert_close, case_count};
use crate::{model, solve};

#[test]
fn pressures_match_an_independent_solver() {
    for (phi, alpha, beta, rsb, pressure) in [
        ("tanh(x)", 2.0, 2.0, 0, 0.941_063_945_86),
        ("exp(-x^2)", 0.5, 4.0, 0, 1.500_834_935_35),
        ("-tanh(x)^2", 2.0, 8.0, 1, -2.868_422_390_29),
        ("-tanh(x)^2", 2.0, 8.0, 8, -2.868_455_471_43),
        ("-min(1,max(0,-0.5-x))", 8.0, 6.0, 1, -3.417_793_354_11),
        ("-exp(-x^2)", 1.5, 6.0, 3, -2.903_433_557_41),
        ("min(abs(x),1)", 2.0, 10.0, 3, 17.883_072_616_42),
        ("erf(2x)", 1.0, 30.0, 2, 24.988_264_454_49),
        ("exp(-(x-2)^2)", 0.1, 20.0, 0, 1.568_080_205_19),
        ("-max(0,-0.5-x)^2", 6.0, 5.0, 1, -1.453_731_82),
        ("0.7", 2.0, 3.0, 2, 4.2),
    ] {
        assert_close(solve(phi, alpha, beta, Some(rsb)).pressure.value, pressure, 5e-9);
    }
}

/// The table is written by `benches/perceptron_cases.py`.
#[test]
fn the_search_is_never_beaten_by_the_thorough_baseline() {
    for line in include_str!("baseline.tsv").lines().take(case_count(40, 200) as usize) {
        let (phi, numbers) = line.split_once('\t').unwrap();
        let numbers: Vec<f64> = numbers.split('\t').map(|text| text.parse().unwrap()).collect();
        for (rsb, baseline) in numbers[2..].iter().enumerate() {
            let pressure = solve(phi, numbers[0], numbers[1], Some(rsb)).pressure.value;
            assert!(pressure <= baseline + 1e-6, "{line}: {pressure} at rsb = {rsb}");
        }
    }
}

/// Each has a second local minimum that a search from the deepest dip of g falls into.
#[test]
fn competing_minima_are_told_apart() {
    for (phi, alpha, beta, rsb, pressure) in [
        (
            "-0.47sin(4.78x)+0.34erf(5.17x-0.85)-0.54exp(-(0.96x)^2)",
            6.16,
            2.13,
            1,
            -1.973_369_143_3,
        ),
        ("0.44cos(2.04x+0.08)+0.75tanh(1.73x)^2", 8.3, 4.3, 2, 19.195_788_977_5),
        (
            "-0.41tanh(0.81x-1.41)^2+0.71tanh(1.73x+0.91)^2-0.61abs(cos(2.65x+1))",
            3.06,
            5.08,
            1,
            0.654_737_827_5,
        ),
        (
            "0.94tanh(1.37x)^2-0.46min(1,max(0,0.99x))+0.44cos(3.61x-1.31)",
            2.06,
            3.62,
            2,
            4.714_538_504_3,
        ),
    ] {
        assert_close(solve(phi, alpha, beta, Some(rsb)).pressure.value, pressure, 1e-8);
    }
}

#[test]
fn error_counting_turns_unstable_at_the_published_density() {
    // The instability point published with Maillard's study of injective ReLU layers.
    assert_close(solve("-step(x)", 5.323_766_9, 3.020_864, Some(0)).replicon.value, 1.0, 1e-3);
}

#[test]
fn phases_are_named() {
    for (phi, alpha, beta, phase) in [
        ("tanh(x)", 3.0, 6.0, "RS"),
        ("cos(2x)", 3.0, 1.0, "RS"),
        ("cos(3x)", 2.0, 4.0, "1RSB"),
        ("sin(2x)", 3.0, 3.0, "1RSB"),
        ("-tanh(x)^2", 2.0, 8.0, "full"),
        ("-step(-x)", 4.0, 10.0, "full"),
        ("-min(1,max(0,-0.5-x))", 8.0, 6.0, "full"),
        ("-max(0,-0.5-x)^2", 6.0, 50.0, "full"),
        ("min(abs(x),1)", 2.0, 10.0, "full+1RSB+full"),
    ] {
        let solution = solve(phi, alpha, beta, None);
        assert_eq!(solution.phase(), phase, "{phi}");
        assert!(solution.is_optimal() && solution.pressure.error <= 1e-6, "{phi}");
    }
}

#[test]
fn a_stable_replicon_does_not_hide_a_discontinuous_transition() {
    let symmetric = solve("cos(3x)", 2.0, 4.0, Some(0));
    assert!(symmetric.is_rs_stable() && !symmetric.is_optimal());
    let broken = solve("cos(3x)", 2.0, 4.0, None);
    assert_close(broken.pressure.value, 4.876_478_241_8, 1e-9);
    assert_close(broken.law.q_max(), 0.967_217_8, 1e-5);
}

#[test]
fn an_unstable_solution_is_never_called_symmetric() {
    let replicon = |beta: f64| solve("-step(-x)", 5.0, beta, Some(0)).replicon.value - 1.0;
    let critical =
        sphereglass::math::roots::root_within(&mut { replicon }, 2.0, 5.0, 1e-8).unwrap();
    for distance in [1e-4, 1e-3, 1e-2, 0.1] {
        assert_eq!(solve("-step(-x)", 5.0, critical - distance, None).phase(), "RS");
        let phase = solve("-step(-x)", 5.0, critical + distance, None).phase();
        assert!(phase == "undecided" || phase == "full", "{phase} at {distance}");
    }
}

/// With φ = −x², log Z is a spherical integral over a Wishart matrix. Once it condenses on the
/// lowest eigenvector, the energy is the edge of the spectrum plus equipartition.
#[test]
fn the_quadratic_potential_condenses_as_random_matrix_theory_says() {
    for (alpha, beta) in [(3.0, 300.0), (9.0, 2.0)] {
        let solution = solve("-x^2", alpha, beta, None);
        let edge = (f64::sqrt(alpha) - 1.0) * (f64::sqrt(alpha) - 1.0);
        assert_eq!(solution.phase(), "RS");
        assert_close(-alpha * solution.reward.value, edge + 0.5 / beta, 1e-7);
        assert_close(solution.replicon.value, 1.0, 1e-6);
    }
}

#[test]
fn the_error_at_auto_covers_what_more_atoms_gain() {
    for (phi, alpha, beta) in
        [("-tanh(x)^2", 2.0, 8.0), ("-exp(-x^2)", 1.5, 6.0), ("-max(0,-1-x)^2", 14.0, 100.0)]
    {
        let (auto, deepest) = (solve(phi, alpha, beta, None), solve(phi, alpha, beta, Some(32)));
        assert_close(auto.pressure.value, deepest.pressure.value, auto.pressure.error);
        assert_close(auto.reward.value, deepest.reward.value, auto.reward.error);
        let ends = |law: &sphereglass::math::overlap::OverlapLaw| {
            [law.overlaps()[0], law.q_max(), law.breakpoint()]
        };
        for ((own, finer), error) in
            ends(&auto.law).into_iter().zip(ends(&deepest.law)).zip(auto.end_errors)
        {
            assert_close(own, finer, error);
        }
    }
}

#[test]
fn the_ends_of_the_ranges_are_solved() {
    for (phi, alpha, beta) in [
        ("tanh(x)", 0.0, 1.0),
        ("tanh(x)", 1.0, 0.0),
        ("tanh(x)", 1000.0, 1e-3),
        ("tanh(x)", 1.0, 300.0),
        ("-max(0,-x)^2", 4.0, 600.0),
        ("-max(0,-2-x)^2", 200.0, 5e4),
        ("-exp(x)", 2.0, 180.0),
        ("exp(-(x-9)^2)", 0.05, 200.0),
        ("-sqrt(abs(x))", 2.0, 20.0),
    ] {
        let solution = solve(phi, alpha, beta, Some(1));
        let finer = model(phi, alpha, beta).finer(1.8).value(&solution.law).unwrap();
        assert!(solution.pressure.error < 1e-6, "{phi}: {:?}", solution.pressure);
        assert_close(solution.pressure.value, finer, solution.pressure.error);
        assert!(
            solution.reward.value.is_finite() && solution.entropy.value <= solution.entropy.error
        );
    }
}
