use sphereglass::glass::dynamics::{
    DeepMinimum, Ensemble, Step, Stiffness, StiffnessSurvey, Walker,
};
use sphereglass::glass::hamiltonian::{Hamiltonian, Kernel, Layout};
use sphereglass::math::polynomial::Polynomial;
use sphereglass::math::random::Key;
use sphereglass::math::statistics::{mean, mean_with_error};

use crate::common::{assert_close, mixture};
use crate::polynomial;

fn four_copies(hamiltonian: &Hamiltonian) -> Kernel {
    let mut kernel = hamiltonian.empty_kernel(Layout::Replicas);
    for slot in 0..4 {
        kernel.load(slot, &mut hamiltonian.monomials(), usize::MAX);
    }
    kernel
}

fn start(ensemble: &mut Ensemble, kernel: &Kernel, slot: usize, history: u64, step: Step) {
    let mut stream = Key::new(history, "history").stream();
    ensemble.place(kernel, slot, &stream.on_sphere(kernel.n()), stream);
    ensemble.set_step(kernel, slot, step);
}

fn surveyed(kernel: &Kernel) -> f64 {
    let mut survey = StiffnessSurvey::new(kernel);
    while !survey.advance(kernel) {}
    survey.stiffness.0
}

#[test]
fn the_noise_is_gaussian_and_uncorrelated() {
    // With H = 0 and large N, one step moves each coordinate by √(2 dt) times its noise.
    const N: usize = 5000;
    let kernel = Hamiltonian::explicit(Polynomial::default(), N).unwrap().kernel();
    let mut walker = Walker::uniform(&kernel, Key::new(1, "noise").stream());
    let mut noise = Vec::new();
    for _ in 0..200 {
        let before = walker.coordinates(&kernel);
        walker.advance(&kernel, Step { beta: 0.0, dt: 5e-7 }, 1);
        noise.extend(walker.coordinates(&kernel).iter().zip(before).map(|(x, y)| (x - y) * 1e3));
    }
    let deviation = 1.0 / (noise.len() as f64).sqrt();
    for level in [-4.0, -3.0, -2.0, -1.0, -0.3, 0.0, 0.5, 1.5, 2.5, 3.5] {
        let share = noise.iter().filter(|&&x| x < level).count() as f64 / noise.len() as f64;
        let exact = 0.5 * libm::erfc(-level / 2f64.sqrt());
        assert_close(share, exact, 4.0 * deviation * (exact * (1.0 - exact)).sqrt());
    }
    for lag in [1, 2, 3, 4, 8, N] {
        let pairs = || noise.iter().zip(&noise[lag..]);
        let products: Vec<f64> = pairs().map(|(x, y)| x * y).collect();
        let squares: Vec<f64> = pairs().map(|(x, y)| (x * x - 1.0) * (y * y - 1.0)).collect();
        assert_close(mean(&products), 0.0, 4.0 * deviation);
        assert_close(mean(&squares), 0.0, 8.0 * deviation);
    }
}

#[test]
fn without_a_force_the_overlap_decays_at_the_rate_n_minus_one_over_n() {
    for n in [2, 3, 7] {
        let hamiltonian = Hamiltonian::random(mixture(&[(2, 1.0)]), n, 1, 0).unwrap();
        for kernel in [hamiltonian.kernel(), four_copies(&hamiltonian)] {
            let slots = kernel.layout().slots();
            let mut ensemble = Ensemble::new(&kernel);
            for slot in 0..slots {
                start(&mut ensemble, &kernel, slot, slot as u64, Step { beta: 0.0, dt: 0.002 });
            }
            let mut overlaps = Vec::new();
            while overlaps.len() < 6000 {
                let earlier = ensemble.snapshot();
                ensemble.advance(&kernel, 400);
                overlaps.extend(&ensemble.overlaps(&kernel, &earlier).map(f64::from)[..slots]);
            }
            let overlap = mean_with_error(&overlaps);
            let exact = libm::exp(-0.8 * (n - 1) as f64 / n as f64);
            assert_close(overlap.value, exact, 4.0 * overlap.error);
        }
    }
}

#[test]
fn at_n_3_the_energies_follow_the_gibbs_law() {
    const BETA: f64 = 0.7;
    const BINS: usize = 12;
    let hamiltonian = Hamiltonian::random(mixture(&[(3, 0.5), (4, 0.5)]), 3, 2, 0).unwrap();
    let bin = |energy: f64| (((energy + 1.5) * 4.0) as usize).min(BINS - 1);

    // A Fibonacci lattice covers the sphere evenly.
    let (exact, mut gibbs) = (hamiltonian.polynomial(), [0.0; BINS]);
    for k in 0..100_000 {
        let height = (f64::from(k) + 0.5) / 50_000.0 - 1.0;
        let (sin, cos) = libm::sincos(f64::from(k) * std::f64::consts::PI * (3.0 - 5f64.sqrt()));
        let radius = (1.0 - height * height).sqrt();
        let energy = exact.eval(&[radius * cos, radius * sin, height].map(|x| x * 3f64.sqrt()));
        gibbs[bin(energy / 3.0)] += libm::exp(-BETA * energy);
    }
    let total: f64 = gibbs.iter().sum();

    let kernel = four_copies(&hamiltonian);
    let mut ensemble = Ensemble::new(&kernel);
    for slot in 0..4 {
        start(&mut ensemble, &kernel, slot, slot as u64, Step { beta: BETA, dt: 0.001 });
    }
    let mut shares = [0.0; BINS];
    for _ in 0..100_000 {
        ensemble.advance(&kernel, 100);
        for energy in ensemble.energies(&kernel) {
            shares[bin(energy)] += 0.25 / 100_000.0;
        }
    }
    assert!(gibbs.iter().filter(|&&weight| weight > 0.02 * total).count() >= 4);
    for (share, weight) in shares.into_iter().zip(gibbs) {
        assert_close(share, weight / total, 0.008);
    }
}

#[test]
fn a_trajectory_depends_on_neither_its_slot_nor_its_neighbours_nor_slicing() {
    let kernel = four_copies(&Hamiltonian::random(mixture(&[(4, 1.0)]), 7, 1, 0).unwrap());
    let step = Step { beta: 1.5, dt: 0.005 };
    let mut alone = Ensemble::new(&kernel);
    start(&mut alone, &kernel, 0, 9, step);
    alone.advance(&kernel, 300);

    let mut crowd = Ensemble::new(&kernel);
    start(&mut crowd, &kernel, 0, 1, Step { beta: 0.5, dt: 0.001 });
    crowd.advance(&kernel, 17);
    start(&mut crowd, &kernel, 2, 9, step);
    crowd.advance(&kernel, 101);
    start(&mut crowd, &kernel, 3, 2, step);
    crowd.advance(&kernel, 199);
    assert_eq!(alone.coordinates(&kernel, 0), crowd.coordinates(&kernel, 2));
}

#[test]
fn gradient_descent_follows_the_exact_flow_in_a_field() {
    // H = −√N x₁ gives the cosine of the angle to the pole as tanh t, from the equator.
    let kernel = Hamiltonian::explicit(polynomial(&[(-2.0, &[0])]), 4).unwrap().kernel();
    let mut walker = Walker::at(&kernel, &[0.0, 2.0, 0.0, 0.0], Key::new(1, "unused").stream());
    walker.advance(&kernel, Step { beta: f64::INFINITY, dt: 0.001 }, 1000);
    assert_close(walker.coordinates(&kernel)[0], 2.0 * libm::tanh(1.0), 1e-3);
}

#[test]
fn descents_find_the_ground_state_and_the_curvature_of_a_quadratic_form() {
    let form = polynomial(&[(-3.0, &[0, 0]), (-2.0, &[1, 1]), (4.0, &[2, 2])]);
    let kernel = Hamiltonian::explicit(form, 5).unwrap().kernel();
    let stiffness = surveyed(&kernel);
    assert_close(stiffness, 2.0 * (4.0 + 3.0), 0.1);
    let mut search = DeepMinimum::new(&kernel, Stiffness(stiffness), Key::new(1, "descents"));
    while !search.advance(&kernel) {}
    assert_close(search.energy, -3.0, 1e-5);
    assert_close(search.point[0].abs(), 5f64.sqrt(), 1e-4);
}

#[test]
fn the_predicted_stiffness_is_that_of_the_stiffest_wells() {
    let cases: [(&[_], usize); 6] = [
        (&[(2, 1.0)], 60),
        (&[(3, 1.0)], 30),
        (&[(4, 1.0)], 4),
        (&[(4, 1.0)], 16),
        (&[(4, 0.9), (12, 0.1)], 5),
        (&[(30, 1.0)], 3),
    ];
    for (terms, n) in cases {
        let measure =
            |sample| surveyed(&Hamiltonian::random(mixture(terms), n, 1, sample).unwrap().kernel());
        let stiffest = (0..6).map(measure).fold(0.0, f64::max);
        let ratio = stiffest / Stiffness::of_mixture(&mixture(terms)).0;
        let least = if n > 10 { 0.85 } else { 0.6 };
        assert!(least < ratio && ratio < 1.05, "{terms:?} {n} {ratio}");
    }
}

#[test]
fn the_safe_step_is_round_and_follows_beta() {
    let stiffness = Stiffness::of_mixture(&mixture(&[(4, 1.0)]));
    let steps = [0.0, 1.0, 2.5, 5.0, 1e4, f64::INFINITY].map(|beta| stiffness.safe_step(beta));
    assert_eq!(steps, [0.01, 0.005, 0.002, 0.001, 5e-7, 0.005]);
}
