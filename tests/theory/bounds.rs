use sphereglass::glass::bounds::{Bounds, Exponents, sandwich};
use sphereglass::glass::rates::{Rates, Tilt, satisfies_a1};
use sphereglass::math::grid;
use sphereglass::math::roots::global_minimum;

use crate::common::{assert_close, case_count, mixture};
use crate::known::KNOWN;
use crate::{log_uniform, random_mixture};

fn bounds(terms: &[(u32, f64)]) -> Bounds {
    Bounds::new(&mixture(terms)).unwrap()
}

fn exponents(bounds: &Bounds, beta: f64, b: f64) -> Exponents {
    bounds.exponents(beta, b, bounds.statics.solve(beta).unwrap().free_energy.value)
}

#[test]
fn thresholds_of_equation_110() {
    let pure = bounds(&[(4, 1.0)]);
    assert_close(pure.rates.e_infinity(), 1.73205, 5e-6);
    assert_close(pure.e2.value, 1.77648, 5e-6);
    assert_close(pure.e1.value, 1.78330, 5e-6);
    assert_close(pure.e0.value, 1.79409, 5e-6);
}

#[test]
fn figures_of_remarks_12_and_40() {
    let pure = bounds(&[(4, 1.0)]);
    assert_close(pure.e1.value, 1.783_300_3, 5e-8);
    assert_close(pure.determinant_gain(), 0.896_433_5, 5e-8);
    assert_close(0.5 * pure.rates.determinant(-pure.e1.value, 0.0), 0.896_433_5, 5e-8);
    assert!(0.5 * pure.rates.least_determinant() > 0.37);

    let mixed = bounds(&[(4, 0.9), (12, 0.1)]);
    let u = -mixed.e1.value;
    assert_close(mixed.e1.value, 1.869_350_2, 5e-8);
    assert_close(mixed.e2.value, 1.868_677_0, 5e-8);
    assert_close(mixed.determinant_gain(), 1.040_927_0, 5e-8);
    let terms = sandwich(&mixed.rates, u);
    assert_close(-terms.lower, 1.051_348_5, 5e-8);
    assert_close(-terms.upper, 1.019_090_7, 5e-8);
    assert_close(-terms.crude, 0.544_513_5, 5e-8);
    assert_close(mixed.rates.best_shift(Tilt::count(1), u).position, -2.0148, 5e-5);
    assert_close(mixed.rates.best_shift(Tilt::CONDUCTANCE, u).position, -1.9485, 5e-5);
}

#[test]
fn known_bounds() {
    let cases: [(&[(u32, f64)], _, _, _); 3] = [
        (&[(4, 1.0)], 3.0, 1.779_889, [-1.902_303_4, 3.404_161_3, -1.892_069_5, 408.691_928]),
        (&[(6, 1.0)], 5e3, 1.927_711, [111.855_335_7, 9_669.652_392_3, 117.761_983_5, 180.647_931]),
        (
            &[(4, 0.9), (12, 0.1)],
            3.0,
            1.869_014,
            [-2.065_395, 3.517_817_4, -2.064_386_5, 2_588.782_182],
        ),
    ];
    for (terms, beta, b, [fixed, conductance, aggregate, beta_xi]) in cases {
        let bounds = bounds(terms);
        let exponents = exponents(&bounds, beta, b);
        assert_close(exponents.fixed_temperature, fixed, 1e-7);
        assert_close(bounds.conductance(beta, b).unwrap(), conductance, 1e-7);
        assert_close(exponents.aggregate.unwrap(), aggregate, 1e-7);
        assert_close(bounds.beta_xi().unwrap().unwrap().value, beta_xi, 1e-5);
    }
}

#[test]
fn the_aggregate_branch_leads_at_the_lowest_temperatures() {
    let pure = bounds(&[(4, 1.0)]);
    let [low, high] = pure.branch_crossings(1.78).map(|crossing| crossing.unwrap().value);
    assert_close(low, 0.0619, 5e-5);
    assert_close(high, 1534.5, 0.05);
    let exponents = exponents(&pure, 2.0 * high, 1.78);
    assert_close(exponents.aggregate.unwrap(), exponents.low_temperature, 1e-9);
    assert!(pure.conductance(1.0, 1.79).is_none() && pure.branch_crossings(1.79) == [None; 2]);
}

#[test]
fn verdicts_on_the_assumptions() {
    for known in KNOWN {
        let verdicts = [satisfies_a1(&mixture(known.terms)), bounds(known.terms).satisfies_a2()];
        assert_eq!(verdicts, known.assumptions, "{:?}", known.terms);
    }
    let quadratic = bounds(&[(2, 1.0)]);
    assert!(!quadratic.satisfies_a2() && quadratic.beta_xi().unwrap().is_none());
    assert!(bounds(&[(2, 1.0), (3, 1e-9)]).satisfies_a2());
}

#[test]
fn a2_first_fails_at_degree_24() {
    let holds = |degree, w: f64| bounds(&[(4, 1.0 - w), (degree, w)]).satisfies_a2();
    for degree in (4..=22).step_by(2) {
        assert!(grid::linear(0.0, 1.0, 201).into_iter().all(|w| holds(degree, w)), "{degree}");
    }
    let verdicts = [0.048_18, 0.048_20, 0.1, 0.157_04, 0.157_06].map(|w| holds(24, w));
    assert_eq!(verdicts, [true, false, false, false, true]);
}

#[test]
fn random_mixtures_keep_the_sandwich_and_the_supremum() {
    for seed in 0..case_count(100, 500) {
        let (xi, mut stream) = random_mixture(seed, 60.0, 1e-4);
        let rates = Rates::new(&xi);
        for u in grid::linear(-3.0, 1.0, 41) {
            let terms = sandwich(&rates, u);
            let chain = [terms.lower, terms.conductance, terms.upper, terms.crude];
            assert!(chain.windows(2).all(|pair| pair[0] <= pair[1] + 1e-13), "{xi:?} at {u}");
        }

        let bounds = Bounds::new(&xi).unwrap();
        let (beta, b) = (log_uniform(&mut stream, 0.1, 10.0), stream.between(0.0, bounds.e1.value));
        let mut loss = |u| beta * u - rates.conductance_complexity(u);
        let found = global_minimum(&mut loss, &grid::linear(-bounds.e1.value, -b, 20));
        let expected = -found.value - 0.5 * (1.0 + libm::log(beta));
        assert_close(bounds.conductance(beta, b).unwrap(), expected, 1e-11);
        if let Some(beta_xi) = bounds.beta_xi().unwrap() {
            let exponents = exponents(&bounds, beta_xi.value, b);
            assert_close(exponents.fixed_temperature, 0.0, bounds.exponent_error(beta_xi.value));
        }
    }
}
