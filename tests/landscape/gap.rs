use sphereglass::glass::critical::{Field, census};
use sphereglass::glass::dynamics::{Step, Walker};
use sphereglass::glass::gap::{Mode, Sector, Solver, TestFunctions, log_eyring_kramers};
use sphereglass::glass::hamiltonian::Hamiltonian;
use sphereglass::glass::surface::Chart;
use sphereglass::math::linear::dot;
use sphereglass::math::random::Key;

use crate::common::case_count;
use crate::{QUARTICS, assert_near, random, typed};

fn mode(hamiltonian: &Hamiltonian, beta: f64, sector: Sector, tolerance: f64) -> Mode {
    Solver::new(Field::new(hamiltonian), beta, sector, tolerance).unwrap().finish()
}

fn rate(hamiltonian: &Hamiltonian, beta: f64, sector: Sector) -> f64 {
    mode(hamiltonian, beta, sector, 1e-7).rate.value
}

#[test]
fn at_infinite_temperature_the_modes_are_harmonics() {
    for n in [3, 4] {
        let (hamiltonian, first) = (random(&[(4, 1.0)], n, 0), (n as f64 - 1.0) / n as f64);
        assert_near(rate(&hamiltonian, 0.0, Sector::Odd), first, 1e-7);
        assert_near(rate(&hamiltonian, 0.0, Sector::Whole), first, 1e-7);
        assert_near(rate(&hamiltonian, 0.0, Sector::Even), 2.0, 1e-7);
    }
}

#[test]
fn gaps_and_chains_match_an_independent_solver() {
    for (quartic, beta, sector, gap, chain) in [
        (0, 1.0, Sector::Odd, 0.23518439543310354, 0.2319344149216958),
        (0, 16.0, Sector::Odd, 6.26328115229164e-10, 6.42560258631986e-10),
        (1, 4.0, Sector::Whole, 0.023549299564457293, 0.033254121437361193),
        (2, 4.0, Sector::Odd, 0.052024920534705914, 0.1018235786684894),
        (2, 8.0, Sector::Even, 0.00021702319692209573, 0.0004788974456361985),
    ] {
        let hamiltonian = typed(QUARTICS[quartic]);
        assert_near(mode(&hamiltonian, beta, sector, 3e-6).rate.value, gap, 1e-6);
        assert_near(
            libm::exp(log_eyring_kramers(&census(&hamiltonian), beta).unwrap()),
            chain,
            1e-9,
        );
    }
}

#[test]
fn stated_errors_cover_a_finer_solution() {
    let families =
        [(&[(4, 1.0)][..], 3, 5.0), (&[(3, 1.0), (6, 1.0)], 3, 3.0), (&[(3, 1.0)], 4, 1.5)];
    for (terms, n, beta) in families {
        for sample in 0..case_count(2, 30) {
            let hamiltonian = random(terms, n, sample);
            let [coarse, fine] =
                [1e-3, 1e-9].map(|goal| mode(&hamiltonian, beta, Sector::Whole, goal).rate);
            assert!((coarse.value - fine.value).abs() <= coarse.error, "{coarse:?}, {fine:?}");
            assert!(coarse.error <= 1e-3 * coarse.value);
        }
    }
}

#[test]
fn the_parity_sectors_make_up_the_whole() {
    for sample in 0..case_count(3, 40) {
        let hamiltonian = random(&[(4, 0.5), (10, 0.5)], 3, sample);
        let [odd, even, whole] =
            [Sector::Odd, Sector::Even, Sector::Whole].map(|s| rate(&hamiltonian, 3.0, s));
        assert_near(odd.min(even), whole, 1e-6);
    }
}

#[test]
fn far_below_rounding_error_the_gap_approaches_the_chain() {
    let hamiltonian = typed(QUARTICS[0]);
    let found = census(&hamiltonian);
    let excess = |beta| {
        log_eyring_kramers(&found, beta).unwrap() - libm::log(rate(&hamiltonian, beta, Sector::Odd))
    };
    // The first correction is of order 1/β. The gap at β = 28 is 1e-17.
    assert_near(28.0 * excess(28.0), 14.0 * excess(14.0), 0.1);
    let slope = log_eyring_kramers(&found, 9999.0).unwrap()
        - log_eyring_kramers(&found, 1e4).unwrap()
        + 1e-4;
    assert_near(slope, found.arrhenius_exponent(), 1e-6);
}

/// Two wells ±e₁ with Q = diag(2, 6), joined through ±e₂ with Q = diag(−2, 4), 3 higher.
#[test]
fn the_chain_of_a_quadratic_form() {
    let (found, beta) = (census(&typed("x2^2+3x3^2")), 2.5);
    let one_way = beta * 2.0 / std::f64::consts::TAU * 1.5f64.sqrt() * libm::exp(-3.0 * beta);
    assert_near(libm::exp(log_eyring_kramers(&found, beta).unwrap()), 4.0 * one_way, 1e-12);
    assert_eq!(log_eyring_kramers(&found, 0.0), None);
    assert_eq!(log_eyring_kramers(&census(&typed("x1")), beta), None);
}

/// The 128 minima of Σxᵢ⁴ at N = 7 are a hypercube, whose gap is twice the rate along an edge.
#[test]
fn the_chain_of_a_hypercube() {
    let found = census(&typed("x1^4+x2^4+x3^4+x4^4+x5^4+x6^4+x7^4"));
    let (minimum, saddle) = (&found.points[0], &found.points[found.gate().unwrap()]);
    let log_rate = saddle.log_weight(2.0) + 2.0 * minimum.energy + minimum.log_det / 2.0;
    let exact = log_rate + libm::log(2.0 * 2.0 / std::f64::consts::TAU);
    assert_near(log_eyring_kramers(&found, 2.0).unwrap(), exact, 1e-10);
}

#[test]
fn test_functions_stay_above_the_gap() {
    for (sample, beta) in (0..case_count(4, 40)).zip([0.0, 1.0, 4.0, 8.0].into_iter().cycle()) {
        let hamiltonian = random(&[(6, 1.0)], 3, sample);
        let (found, gap) = (census(&hamiltonian), rate(&hamiltonian, beta, Sector::Odd));
        let (ground, gate) = (&found.points[0], found.points[found.gate().unwrap()].energy);
        let functions = TestFunctions::new(&Field::new(&hamiltonian), &ground.position, 384);
        for share in [0.1, 0.5, 0.98] {
            let quotient = functions.quotient(beta, ground.energy + share * (gate - ground.energy));
            assert!(quotient.is_finite() && quotient > gap, "{quotient}, {gap}");
        }
    }
}

/// In a round well at β = 0, the depth d is uniform in area, and the quotient is elementary.
#[test]
fn the_quotient_of_a_small_cap() {
    let (field, depth) = (Field::new(&typed("-x1^2")), 0.02);
    let quotient = TestFunctions::new(&field, &[1.0, 0.0, 0.0], 1000).quotient(0.0, -3.0 + depth);
    // |∇H|² = 12 (1 − d) depth on the unit sphere; ∫χ′²(1 − d) = 3/5 and ∫χ² = 13/35.
    assert_near(quotient, 4.0 * (0.6 / (13.0 / 35.0)) / depth, 0.01);
}

/// The mean of an eigenfunction over walkers from one point decays at its rate. And at late times
/// so does any other odd observable, which needs nothing from the solver but γ.
#[test]
fn simulated_relaxation_has_the_rate_of_the_gap() {
    let (hamiltonian, beta, walkers) = (typed(QUARTICS[0]), 1.5, case_count(4000, 100_000));
    let slowest = mode(&hamiltonian, beta, Sector::Odd, 1e-9);
    let eigenfunction = slowest.chart(3, beta, &Chart::of_field(&Field::new(&hamiltonian), 96));
    let (kernel, start) =
        (hamiltonian.kernel(), census(&hamiltonian).points.swap_remove(0).position);
    let (step, steps) = (Step { beta, dt: 0.002 }, 2000);
    let mut sums = [[0.0; 2]; 2];
    for index in 0..walkers {
        let mut walker =
            Walker::at(&kernel, &start, Key::new(1, "relaxation").with(index).stream());
        for [mode, overlap] in &mut sums {
            walker.advance(&kernel, step, steps);
            *mode += eigenfunction.at(&walker.coordinates(&kernel));
            *overlap += dot(&walker.coordinates(&kernel), &start);
        }
    }
    // Four standard errors, and the bias of the step.
    let (time, share) = (step.dt * steps as f64, 0.02 + 12.0 / (walkers as f64).sqrt());
    let initial = eigenfunction.at(&start) * walkers as f64;
    assert_near(libm::log(initial / sums[1][0]) / (2.0 * time), slowest.rate.value, 0.7 * share);
    assert_near(libm::log(sums[0][1] / sums[1][1]) / time, slowest.rate.value, share);
}
