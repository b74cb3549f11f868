use sphereglass::glass::hamiltonian::{Hamiltonian, Layout, SizeError};
use sphereglass::math::polynomial::Polynomial;
use sphereglass::math::random::Key;
use sphereglass::math::statistics::mean_with_error;

use crate::common::{assert_close, mixture};
use crate::polynomial;

fn random(terms: &[(u32, f64)], n: usize, sample: u64) -> Hamiltonian {
    Hamiltonian::random(mixture(terms), n, 1, sample).unwrap()
}

#[test]
fn covariance_is_n_xi_of_the_overlap() {
    const N: usize = 5;
    let mut stream = Key::new(1, "points").stream();
    let first = stream.on_sphere(N);
    let mut others: Vec<_> = (0..3).map(|_| stream.on_sphere(N)).collect();
    others.extend([first.clone(), first.iter().map(|x| -x).collect()]);
    let mixtures: [&[_]; 4] =
        [&[(3, 1.0)], &[(4, 1.0)], &[(2, 0.2), (3, 0.3), (4, 0.5)], &[(2, 0.5), (7, 0.5)]];
    for terms in mixtures {
        let mut products = vec![Vec::new(); others.len()];
        for sample in 0..8000 {
            let kernel = random(terms, N, sample).kernel();
            let energy = |point: &[f64]| kernel.energy_and_gradient(0, point).0;
            for (products, other) in products.iter_mut().zip(&others) {
                products.push(energy(&first) * energy(other) / N as f64);
            }
        }
        for (products, other) in products.iter().zip(&others) {
            let overlap = first.iter().zip(other).map(|(x, y)| x * y).sum::<f64>() / N as f64;
            let covariance = mean_with_error(products);
            assert_close(covariance.value, mixture(terms).value(overlap), 4.0 * covariance.error);
        }
    }
}

/// Holds the kernel against the polynomial in double precision, and against its differences.
fn assert_kernel_matches(hamiltonian: &Hamiltonian, layout: Layout, tolerance: f64) {
    let mut kernel = hamiltonian.empty_kernel(layout);
    for slot in 0..layout.slots() {
        kernel.load(slot, &mut hamiltonian.with_sample(slot as u64).monomials(), usize::MAX);
    }
    for slot in 0..layout.slots() {
        let exact = hamiltonian.with_sample(slot as u64).polynomial();
        let point = Key::new(slot as u64, "point").stream().on_sphere(hamiltonian.n());
        let difference = |i: usize| {
            let at = |shift: f64| {
                let mut moved = point.clone();
                moved[i] += shift;
                exact.eval(&moved)
            };
            (at(1e-6) - at(-1e-6)) / 2e-6
        };
        let differences: Vec<f64> = (0..point.len()).map(difference).collect();
        let size = differences.iter().fold(exact.eval(&point).abs(), |size, x| size.max(x.abs()));
        let (energy, gradient) = kernel.energy_and_gradient(slot, &point);
        assert_close(energy, exact.eval(&point), tolerance * size);
        for (&slope, &difference) in gradient.iter().zip(&differences) {
            assert_close(slope, difference, tolerance * size);
        }
    }
}

#[test]
fn gradients_match_differences_at_every_size_in_both_layouts() {
    let mixtures: [&[_]; 6] = [
        &[(2, 1.0)],
        &[(3, 1.0)],
        &[(4, 1.0)],
        &[(5, 1.0)],
        &[(4, 0.5), (6, 0.5)],
        &[(2, 0.3), (3, 0.3), (7, 0.4)],
    ];
    for layout in [Layout::Single, Layout::Replicas] {
        for terms in mixtures {
            for n in 2..=10 {
                assert_kernel_matches(&random(terms, n, 0), layout, 5e-6);
            }
        }
        assert_kernel_matches(&random(&[(3, 1.0)], 37, 0), layout, 5e-6);
        assert_kernel_matches(&random(&[(2, 0.5), (200, 0.5)], 2, 0), layout, 1e-4);
    }
    assert_kernel_matches(&random(&[(200, 1.0)], 3, 0), Layout::Single, 1e-4);
}

#[test]
fn typed_polynomials_may_have_any_terms_and_any_scale() {
    for scale in [1.0, 1e-80, 1e80] {
        let terms: [(f64, &[u32]); 4] =
            [(scale, &[]), (-2.0 * scale, &[3]), (scale, &[0, 1]), (0.3 * scale, &[0, 0, 2, 4, 4])];
        for layout in [Layout::Single, Layout::Replicas] {
            for used in 2..=4 {
                let typed = Hamiltonian::explicit(polynomial(&terms[..used]), 6).unwrap();
                assert_kernel_matches(&typed, layout, 5e-6);
            }
        }
    }
    let zero = Hamiltonian::explicit(Polynomial::default(), 2).unwrap();
    assert_eq!(zero.kernel().energy_and_gradient(0, &[1.0, 1.0]), (0.0, vec![0.0, 0.0]));
}

#[test]
fn a_weight_deforms_one_landscape() {
    let pure = random(&[(4, 1.0)], 5, 3).polynomial();
    let mixed = random(&[(3, 0.75), (4, 0.25)], 5, 3).polynomial();
    let quartic = mixed.terms().iter().filter(|term| term.indices.len() == 4);
    assert_eq!(quartic.clone().count(), 70);
    for (alone, within) in pure.terms().iter().zip(quartic) {
        assert_close(within.coefficient, 0.5 * alone.coefficient, 1e-15);
    }
}

#[test]
fn couplings_take_little_more_than_four_bytes_each() {
    for (degree, n) in [(2, 500), (3, 64), (4, 60), (4, 128), (6, 25), (9, 12)] {
        let hamiltonian = random(&[(degree, 1.0)], n, 0);
        let bytes = hamiltonian.empty_kernel(Layout::Single).bytes();
        assert!(bytes as f64 <= 1.1 * 4.0 * hamiltonian.couplings() as f64, "{degree} {n}");
    }
    assert_eq!(random(&[(4, 1.0)], 60, 0).couplings(), 595_665);
}

#[test]
fn sizes_past_the_limits_are_refused_with_one_that_fits() {
    let refusal = |degree, n| Hamiltonian::random(mixture(&[(degree, 1.0)]), n, 1, 0).unwrap_err();
    assert_eq!(refusal(4, 139), SizeError::Couplings { n: 139, largest_n: 138 });
    assert_eq!(refusal(200, 5000), SizeError::Couplings { n: 5000, largest_n: 4 });
    assert_eq!(refusal(4, 1), SizeError::Spins);
    let typed = Hamiltonian::explicit(polynomial(&[(1.0, &[0, 4])]), 3);
    assert_eq!(typed.unwrap_err(), SizeError::Variable(5));
}
