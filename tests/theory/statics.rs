use std::f64::consts::SQRT_2;

use sphereglass::glass::mixture::Mixture;
use sphereglass::glass::rates::{Rates, algorithmic_energy};
use sphereglass::glass::statics::{Equilibrium, Statics, functional};
use sphereglass::math::grid;

use crate::common::{assert_close, case_count, mixture};
use crate::known::{BETAS, KNOWN};
use crate::{log_uniform, random_mixture};

fn free_energy(statics: &Statics, beta: f64) -> f64 {
    statics.solve(beta).unwrap().free_energy.value
}

#[test]
fn known_values_and_phases() {
    for known in KNOWN {
        let statics = Statics::new(&mixture(known.terms));
        assert_close(statics.ground_state().unwrap().value, known.depths[2], 1e-10);
        assert_close(statics.beta_s().value, known.transitions[0], 1e-10);
        assert_close(statics.beta_d().value, known.transitions[1], 1e-10);
        for (beta, expected) in BETAS.into_iter().zip(known.free_energies) {
            assert_close(free_energy(&statics, beta), expected, 1e-9);
        }
        assert_eq!(BETAS.map(|beta| statics.solve(beta).unwrap().phase()), known.phases);
    }
}

#[test]
fn atoms_of_a_narrow_two_step_phase() {
    let state = Statics::new(&mixture(&[(3, 0.7), (16, 0.3)])).solve(1000.0).unwrap();
    let expected = [(0.0, 0.001_249_47), (0.736_323_19, 7.7739e-5), (0.999_897_79, 0.998_672_79)];
    assert_eq!(state.atoms().len(), 3);
    for ((q, weight), (known_q, known_weight)) in state.atoms().into_iter().zip(expected) {
        assert_close(q, known_q, 1e-7);
        assert_close(weight, known_weight, 1e-8);
    }
}

#[test]
fn published_dynamical_temperature_of_the_three_plus_four_model() {
    // Published for ξ = (q³ + q⁴)/2.
    let statics = Statics::new(&mixture(&[(3, 0.5), (4, 0.5)]));
    assert_close(1.0 / statics.beta_d().value, 0.805_166, 5e-7);
}

#[test]
fn quadratic_model_in_closed_form() {
    let statics = Statics::new(&mixture(&[(2, 1.0)]));
    assert_close(statics.beta_s().value, 1.0 / SQRT_2, 1e-14);
    assert_close(statics.beta_d().value, 1.0 / SQRT_2, 1e-14);
    assert_close(statics.ground_state().unwrap().value, SQRT_2, 1e-14);
    for beta in [0.7072, 1.0, 1e3, 1e12] {
        let state = statics.solve(beta).unwrap();
        let exact = SQRT_2 * beta - 0.75 - 0.5 * libm::log(SQRT_2 * beta);
        assert_close(state.free_energy.value, exact, 1e-14 * beta);
        assert_eq!((state.phase().as_str(), state.atoms().len()), ("RS", 1));
        assert_close(state.q_max(), 1.0 - 1.0 / (SQRT_2 * beta), 1e-14);
    }
}

#[test]
fn infinite_temperature() {
    let state = Statics::new(&mixture(&[(4, 1.0)])).solve(0.0).unwrap();
    assert_eq!([state.free_energy.value, state.energy.value, state.entropy.value], [0.0; 3]);
    assert_eq!(state.atoms(), [(0.0, 1.0)]);
}

/// Checks a state against the definitions alone, through the overlap law that the perceptron uses:
/// the functional has the stated value, and no atom anywhere would lower it.
fn assert_minimises(statics: &Statics, state: &Equilibrium) {
    let (xi, beta) = (statics.mixture(), state.beta);
    let law = state.law(statics, 2000);
    assert_close(functional(xi, beta, &law), state.free_energy.value, 1e-9 * beta);
    let refined = law.refined(&grid::linear(0.0, 0.9995, 400));
    let mut cover = 0.0;
    for (&q, area) in refined.overlaps().iter().zip(refined.entropy().field_area) {
        cover += area / (beta * beta);
        assert!(cover - xi.value(q) > -1e-6, "g({q}) < 0 for {xi:?} at {beta}");
        if q == law.q_max() {
            assert_close(cover, xi.value(q), 1e-6);
        }
    }
}

#[test]
fn random_mixtures_obey_thermodynamics() {
    for seed in 0..case_count(100, 500) {
        let (xi, mut stream) = random_mixture(seed, 60.0, 1e-4);
        let statics = Statics::new(&xi);
        let e0 = statics.ground_state().unwrap().value;
        assert!(algorithmic_energy(&xi).value < e0 + 1e-12);
        assert!(e0 < Rates::new(&xi).threshold(0).value + 1e-10);
        assert!(statics.beta_d().value <= statics.beta_s().value + 1e-12);

        let (mut last_ratio, mut last_depth) = (0.0, 0.0);
        for beta in grid::logarithmic(0.1, 1e5, 25) {
            let state = statics.solve(beta).unwrap();
            let (value, depth) = (state.free_energy.value, -state.energy.value);
            assert!(value <= 0.5 * beta * beta + 1e-13);
            // F′ rises, so F is convex; F/β rises too, and both stay below E₀.
            assert!(
                last_depth < depth
                    && last_ratio < value / beta
                    && value / beta < depth
                    && depth < e0
            );
            let step = 1e-6 * beta;
            let rise = free_energy(&statics, beta + step) - free_energy(&statics, beta - step);
            assert_close(rise / (2.0 * step), depth, 1e-6);
            (last_ratio, last_depth) = (value / beta, depth);
        }
        assert_close(last_ratio, e0, 1e-4);
        assert_minimises(&statics, &statics.solve(log_uniform(&mut stream, 0.5, 100.0)).unwrap());
    }
}

#[test]
fn extreme_mixtures_and_temperatures_certify() {
    for seed in 0..case_count(500, 50_000) {
        let (xi, mut stream) = random_mixture(seed, 200.0, 1e-16);
        let statics = Statics::new(&xi);
        let just_frozen = statics.beta_s().value * (1.0 + log_uniform(&mut stream, 1e-13, 1.0));
        for beta in [just_frozen, log_uniform(&mut stream, 1.0, 1e15), f64::INFINITY] {
            let state = statics.solve(beta).unwrap_or_else(|_| panic!("{xi:?} at {beta}"));
            assert!(state.energy.value < 0.0 && (0.0..=1.0).contains(&state.breakpoint()));
            assert!(
                state.optimality(&statics, 10).1.iter().all(|&g| g > -1e-11),
                "{xi:?} at {beta}"
            );
        }
    }
}

/// Bisects each change of phase along a path of models, down to rounding, and returns their number.
fn cross_boundaries(model: &dyn Fn(f64) -> (Mixture, f64)) -> usize {
    let solve = |place: f64| {
        let (xi, beta) = model(place);
        Statics::new(&xi).solve(beta).unwrap_or_else(|_| panic!("{xi:?} at {beta}"))
    };
    let mut crossed = 0;
    for pair in grid::linear(0.0, 1.0, 30).windows(2) {
        let (mut low, mut high, phase) = (pair[0], pair[1], solve(pair[0]).phase());
        if phase != solve(high).phase() {
            for _ in 0..45 {
                let middle = 0.5 * (low + high);
                *(if solve(middle).phase() == phase { &mut low } else { &mut high }) = middle;
            }
            assert_close(solve(low).energy.value, solve(high).energy.value, 1e-11);
            crossed += 1;
        }
    }
    crossed
}

#[test]
fn the_energy_is_continuous_across_phase_boundaries() {
    let cooling = |terms: &'static [(u32, f64)]| move |t: f64| (mixture(terms), 0.5 / t);
    assert!(cross_boundaries(&cooling(&[(4, 0.985), (38, 0.015)])) >= 2);
    assert!(cross_boundaries(&cooling(&[(2, 0.9), (8, 0.1)])) >= 2);
    for (low, high) in [(2, 4), (2, 30), (3, 16), (4, 38), (5, 200)] {
        for beta in [3.0, 40.0, f64::INFINITY] {
            let blend = |t: f64| (mixture(&[(low, 1.0 - t * t * t), (high, t * t * t)]), beta);
            let crossed = cross_boundaries(&blend);
            assert!(beta < 10.0 || crossed >= 2, "{low} + {high} at {beta}");
        }
    }
}

#[test]
fn the_pure_limit_is_continuous() {
    for seed in 0..case_count(100, 500) {
        let (xi, mut stream) = random_mixture(seed, 60.0, 1e-4);
        let (degree, beta) = (xi.terms()[0].0, log_uniform(&mut stream, 0.1, 1e5));
        let pure = mixture(&[(degree, 1.0)]);
        for size in [1e-6, 1e-10, 1e-14] {
            let mut terms: Vec<_> =
                xi.terms().iter().map(|&(p, weight)| (p, size * weight)).collect();
            terms.push((degree, 1.0));
            let near = mixture(&terms);
            let within = 100.0 * size + 1e-13;
            let [limit, nearby] =
                [&pure, &near].map(|xi| free_energy(&Statics::new(xi), beta) / beta);
            assert_close(nearby, limit, within);
            let [limit, nearby] = [&pure, &near].map(|xi| Rates::new(xi).threshold(1));
            assert_close(nearby.value, limit.value, within + nearby.error);
        }
    }
}

#[test]
fn the_ground_state_meets_its_bounds_in_the_simple_phases() {
    for degree in [3, 10, 200] {
        let xi = mixture(&[(degree, 1.0)]);
        let e0 = Statics::new(&xi).ground_state().unwrap();
        assert_close(e0.value, Rates::new(&xi).threshold(0).value, e0.error);
    }
    let full = mixture(&[(2, 0.95), (4, 0.05)]);
    let e0 = Statics::new(&full).ground_state().unwrap();
    assert_close(e0.value, algorithmic_energy(&full).value, e0.error);
}
