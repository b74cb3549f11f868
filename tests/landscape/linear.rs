use sphereglass::math::linear::{Rows, dot, eigen, extend_basis, products, solve};
use sphereglass::math::random::Key;

use crate::assert_near;

#[test]
fn solutions_satisfy_their_equations() {
    let mut stream = Key::new(1, "systems").stream();
    for size in 1..14 {
        let mut system: Vec<f64> = (0..size * (size + 2)).map(|_| stream.normal()).collect();
        if size > 1 {
            system[0] = 0.0;
        }
        let mut solved = system.clone();
        solve(&mut solved, size);
        for side in size..size + 2 {
            let solution: Vec<f64> = solved.chunks(size + 2).map(|row| row[side]).collect();
            for row in system.chunks(size + 2) {
                assert!((dot(&row[..size], &solution) - row[side]).abs() < 1e-10);
            }
        }
    }
}

#[test]
fn eigenpairs_of_a_chain_are_its_sine_waves() {
    let size = 17usize;
    let entry = |k: usize| [2.0, -1.0, 0.0][(k / size).abs_diff(k % size).min(2)];
    let matrix: Vec<f64> = (0..size * size).map(entry).collect();
    let found = eigen(matrix.clone(), size);
    for (k, (&value, vector)) in found.values.iter().zip(&found.vectors).enumerate() {
        let angle = std::f64::consts::PI * (k + 1) as f64 / (size + 1) as f64;
        assert_near(value, 2.0 - 2.0 * libm::cos(angle), 1e-13);
        for (row, entry) in matrix.chunks(size).zip(vector) {
            assert!((dot(row, vector) - value * entry).abs() < 1e-13);
        }
    }
}

#[test]
fn a_graded_matrix_keeps_its_small_eigenvalue() {
    assert_near(eigen(vec![1.0, 0.5e-20, 0.5e-20, 1e-40], 2).values[0], 0.75e-40, 1e-14);
}

#[test]
fn a_basis_stays_orthonormal_and_refuses_what_it_spans() {
    let mut basis = Vec::new();
    assert!(extend_basis(&mut basis, vec![1.0, 1.0, 1.0]));
    assert!(extend_basis(&mut basis, vec![1.0, 1.0, 1.0 + 1e-8]));
    assert!(!extend_basis(&mut basis, vec![0.0; 3]) && !extend_basis(&mut basis, vec![2.0; 3]));
    for (got, expected) in products(&basis, &basis).into_iter().zip([1.0, 0.0, 0.0, 1.0]) {
        assert!((got - expected).abs() < 1e-15);
    }
}

#[test]
fn rows_of_any_length_combine() {
    for length in [0, 1, 8, 11] {
        let mut out = vec![-1.0];
        Rows::new(2, length, &|row, column| (row + column) as f64).combine(&[1.0, 10.0], &mut out);
        let expected = (0..length).map(|column| (11 * column + 10) as f64);
        assert_eq!(out, [-1.0].into_iter().chain(expected).collect::<Vec<_>>());
    }
}
