//! Which potentials are accepted, and what is said of the others.

use sphereglass::perceptron::{Model, Potential};

use crate::common::assert_close;
use crate::model;

#[test]
fn faults_are_refused_with_their_place() {
    for (phi, words) in [
        ("x", "unbounded above as x → +∞"),
        ("-x", "unbounded above as x → −∞"),
        ("log(1+x^2)", "unbounded above"),
        ("x*sin(x)", "unbounded above"),
        ("exp(x^2)", "unbounded above"),
        ("-x^2+1e-9x^4", "unbounded above"),
        ("1/(x-0.3)^2", "unbounded above at x = 0.3"),
        ("-log(abs(x^2-2))", "1.414"),
        ("tan(x)", "1.571"),
        ("-1/(x-0.3)^2", "undefined at x = 0.3"),
        ("log(x)", "undefined at x = 0"),
        ("sin(x)/x", "undefined at x = 0"),
        ("-sqrt((x-0.3)^2-1e-6)", "undefined at x = 0.299"),
        ("-log(x+20)^2", "undefined at x = -20"),
        ("sqrt(10000-x^2)", "100"),
        ("sin(1e6x)", "too fast"),
    ] {
        let error = Potential::parse(phi).unwrap_err();
        assert!(error.parameter == "phi" && error.message.contains(words), "{phi}: {error}");
    }
}

#[test]
fn sound_potentials_are_classified() {
    for (phi, supremum, continuous, bounded) in [
        ("tanh(x)", 1.0, true, true),
        ("exp(x)/(1+exp(x))", 1.0, true, true),
        ("log(cosh(x))-abs(x)", 0.0, true, true),
        ("-log(1+exp(-x))", 0.0, true, false),
        ("-exp(x)", 0.0, true, false),
        ("-sqrt(abs(x-0.1))", 0.0, true, false),
        ("-max(0,-x)^1.5", 0.0, true, false),
        ("min(x,100)", 100.0, true, false),
        ("sign(sin(5x))", 1.0, false, true),
        ("x*step(1.1-abs(x))", 1.1, false, true),
    ] {
        let potential = Potential::parse(phi).unwrap();
        assert_close(potential.supremum(), supremum, 1e-5);
        assert_eq!(
            (potential.is_continuous(), potential.is_bounded_below()),
            (continuous, bounded),
            "{phi}"
        );
    }
    assert!(Potential::parse("0.76sin(4.85x+1.08)-0.88abs(cos(2.38x-1.1))").is_ok());
}

#[test]
fn means_match_their_closed_forms() {
    for (phi, mean) in [
        ("-x^4", -3.0),
        ("-exp(x)", -libm::exp(0.5)),
        ("cos(2x)", libm::exp(-2.0)),
        ("-abs(x)", -std::f64::consts::FRAC_2_PI.sqrt()),
        ("step(x-1)", 0.5 * libm::erfc(std::f64::consts::FRAC_1_SQRT_2)),
    ] {
        assert_close(Potential::parse(phi).unwrap().mean(), mean, 1e-12);
    }
}

#[test]
fn beta_is_limited_and_the_limit_is_offered() {
    let with_beta = |beta: f64| Model::new(Potential::parse("-step(x)").unwrap(), 1.0, beta);
    assert!(with_beta(600.0).is_ok());
    let error = with_beta(601.0).err().unwrap();
    assert!(error.parameter == "beta" && error.message.contains("599.6"), "{error}");
}

#[test]
fn the_support_bound_uses_the_steepest_slope() {
    assert_close(model("tanh(2x-0.1)", 0.5, 1.5).support_bound(), 4.5 / 5.5, 1e-8);
    assert_close(model("-step(x)", 0.5, 1.5).support_bound(), 1.0, 1e-9);
}
