use sphereglass::glass::critical::{ALL_ENERGIES, Census, Field, Outcome, Search, census};
use sphereglass::glass::hamiltonian::Hamiltonian;
use sphereglass::glass::kac_rice::{KacRice, Sum};
use sphereglass::math::linear::{dot, norm, scaled};
use sphereglass::math::polynomial::{Monomial, Polynomial};
use sphereglass::math::random::Key;
use sphereglass::math::statistics::mean_with_error;

use crate::common::{case_count, mixture};
use crate::{QUARTICS, assert_near, random, typed};

const PURE: &[(u32, f64)] = &[(4, 1.0)];

/// The same landscape with its spins in reverse order, on which the search takes another course.
fn reversed(hamiltonian: &Hamiltonian) -> Hamiltonian {
    let n = hamiltonian.n();
    let reverse = |term: Monomial| {
        let indices = term.indices.iter().rev().map(|index| n as u32 - 1 - index).collect();
        Monomial { indices, ..term }
    };
    let terms = hamiltonian.polynomial().into_terms().into_iter().map(reverse).collect();
    Hamiltonian::explicit(Polynomial::new(terms), n).unwrap()
}

#[test]
fn derivatives_match_differences_along_great_circles() {
    let mut stream = Key::new(1, "derivatives").stream();
    let sparse = typed("3+x2-0.5x1*x4+0.1x3^7*x1");
    for hamiltonian in [random(PURE, 9, 0), random(&[(2, 1.0), (3, 1.0), (8, 1.0)], 4, 0), sparse] {
        let (n, polynomial) = (hamiltonian.n(), hamiltonian.polynomial());
        let jet = Field::new(&hamiltonian).jet(&stream.on_sphere(n));
        let direction = scaled(1.0 / (n as f64 - 1.0).sqrt(), &stream.on_sphere(n - 1));
        let along = |angle: f64| {
            let point = jet.moved(libm::tan(angle), &direction);
            polynomial.eval(&scaled((n as f64).sqrt() / norm(&point), &point))
        };
        let (step, here) = (1e-4, along(0.0));
        let image: Vec<f64> = jet.hessian.chunks(n - 1).map(|row| dot(row, &direction)).collect();
        assert_near(jet.value, here, 1e-12);
        assert_near(
            dot(&jet.gradient, &direction),
            (along(step) - along(-step)) / (2.0 * step),
            1e-5,
        );
        let second = (along(step) - 2.0 * here + along(-step)) / (step * step);
        assert_near(dot(&image, &direction), second, 1e-5);
    }
}

#[test]
fn quartics_match_an_independent_solver() {
    for (text, counts, ground, gate, exponent) in [
        (
            QUARTICS[0],
            &[6.0, 8.0, 4.0][..],
            -2.6303966290584144,
            -1.1115435428363591,
            1.5188530862220553,
        ),
        (
            QUARTICS[1],
            &[4.0, 6.0, 4.0],
            -3.622383653218279,
            -2.4455470315162477,
            1.3880011426212397,
        ),
        (QUARTICS[2], &[4.0, 10.0, 12.0, 6.0], -3.2, -2.252782798064197, 1.603716959582154),
    ] {
        let found = census(&typed(text));
        assert_eq!((found.outcome, &found.count_by_index()[..]), (Outcome::Complete, counts));
        assert_near(found.points[0].energy, ground, 1e-12);
        assert_near(found.points[found.gate().unwrap()].energy, gate, 1e-12);
        assert_near(found.arrhenius_exponent(), exponent, 1e-12);
    }
}

/// Σxᵢ⁴ is critical where k coordinates are equal in size and the rest vanish, with index N − k.
#[test]
fn the_hypercube_with_all_its_ties() {
    let found = census(&typed("x1^4+x2^4+x3^4+x4^4+x5^4"));
    assert_eq!(found.count_by_index(), [32.0, 80.0, 80.0, 40.0, 10.0]);
    let gate = &found.points[found.gate().unwrap()];
    assert_near(gate.energy, 25.0 / 4.0, 1e-12);
    assert_near(gate.alpha, 5.0, 1e-9);
    assert_near(gate.log_det, libm::log(5.0 * 1000.0), 1e-9);
    // Every edge of the cube is at the gate's level, and five of them hold a corner.
    assert_eq!(found.minimal_cut(f64::MIN).unwrap().len(), 5);
}

#[test]
fn random_lists_are_complete_and_their_means_follow_kac_rice() {
    let mut families: Vec<(&[(u32, f64)], usize)> = (3..=8).map(|n| (PURE, n)).collect();
    families.extend([
        (&[(3, 1.0)][..], 5),
        (&[(3, 0.5), (4, 0.5)], 4),
        (&[(4, 0.9), (12, 0.1)], 3),
    ]);
    for (terms, n) in families {
        let lists: Vec<Census> =
            (0..case_count(30, 100)).map(|k| census(&random(terms, n, k))).collect();
        assert!(
            lists
                .iter()
                .all(|list| list.outcome == Outcome::Complete && list.checks() == [true; 3])
        );
        let agree = |measure: &dyn Fn(&Census) -> f64, expected: f64| {
            let mean = mean_with_error(&lists.iter().map(measure).collect::<Vec<_>>());
            assert!((mean.value - expected).abs() < 4.0 * mean.error, "{n}: {mean:?}, {expected}");
        };
        let expected = KacRice::new(&mixture(terms), n);
        (0..n).for_each(|k| agree(&|list| list.count_by_index()[k], expected.by_index()[k]));
        let window = [-1.0, -0.1];
        let weight = libm::exp(expected.log_expected(Sum::Weight, 0.2, window));
        agree(&|list| libm::exp(list.weight(0.2, window).0), weight);
    }
}

#[test]
fn two_searches_of_one_landscape_agree() {
    for sample in 0..case_count(12, 600) {
        let hamiltonian = random(PURE, 7, sample);
        let (found, other) = (census(&hamiltonian), census(&reversed(&hamiltonian)));
        assert_eq!(found.count_by_index(), other.count_by_index());
        assert_near(found.arrhenius_exponent(), other.arrhenius_exponent(), 1e-10);
    }
}

#[test]
fn the_cut_separates_the_ground_states_and_has_nothing_to_spare() {
    for sample in 0..case_count(10, 100) {
        let found = census(&random(PURE, 6, sample));
        let gate = found.points[found.gate().unwrap()].energy;
        for level in [gate, gate + 2.0, f64::INFINITY] {
            let joined_without = |removed: &[usize]| {
                let mut rest = found.clone();
                for (place, point) in rest.points.iter_mut().enumerate() {
                    point.ends =
                        point.ends.filter(|_| point.energy <= level && !removed.contains(&place));
                }
                rest.optimal_path().is_some()
            };
            let cut = found.minimal_cut(level).unwrap();
            assert!(!joined_without(&cut));
            for spared in 0..cut.len() {
                assert!(joined_without(&[&cut[..spared], &cut[spared + 1..]].concat()));
            }
        }
    }
}

#[test]
fn the_checks_refute_a_list_that_lacks_a_point() {
    let mut found = census(&typed(QUARTICS[0]));
    found.points.pop();
    assert!(!found.checks()[0]);
    found.points.retain(|point| point.index != 0);
    assert!(!found.checks()[1]);
    found.points[0].ends = None;
    assert!(!found.checks()[2]);
}

#[test]
fn degenerate_hamiltonians_end_at_once() {
    let circles = ["x1^2+x2^2", "x1^2+x2^2+2x3^2+3x4^2", "(x1+x2+x3)^4-x1-x2-x3", "x1^2*x2^2"];
    for text in circles.into_iter().chain(["5", "0", "(x1^2+x2^2+x3^2)^2", "x1^3", "x1^4+2x2^4"]) {
        let found = census(&typed(text));
        assert!(found.outcome == Outcome::Degenerate && found.points.is_empty(), "{text}");
        assert!(found.starts < 50, "{text}");
    }
}

#[test]
fn scale_and_offset_do_not_matter() {
    for (factor, offset) in [(1e-20, 0.0), (1e20, 0.0), (1e-3, 1e4)] {
        let found = census(&typed(&format!("{offset}+{factor:e}*({})", QUARTICS[0])));
        assert_eq!(
            (found.outcome, found.count_by_index()),
            (Outcome::Complete, vec![6.0, 8.0, 4.0])
        );
    }
}

#[test]
fn slicing_changes_nothing_and_a_cap_is_kept() {
    let hamiltonian = random(PURE, 6, 0);
    let mut search = Search::new(Field::new(&hamiltonian), None, 0.0);
    while !search.advance(1) {}
    assert_eq!(search.finish(), census(&hamiltonian));
    let capped = Search::new(Field::new(&hamiltonian), Some(20), 0.0).finish();
    assert_eq!((capped.outcome, capped.starts), (Outcome::Capped, 20));
}

#[test]
fn a_partial_search_finds_the_low_points() {
    let hamiltonian = random(PURE, 9, 0);
    let (whole, low) =
        (census(&hamiltonian), Search::new(Field::new(&hamiltonian), None, 1e9).finish());
    assert_eq!(low.outcome, Outcome::LowLying);
    assert_near(low.points[0].energy, whole.points[0].energy, 1e-12);
    assert_near(low.weight(3.0, ALL_ENERGIES).0, whole.weight(3.0, ALL_ENERGIES).0, 1e-6);
}

/// Each of these has a pair that five quiet sweeps would miss, in one order of the spins.
#[test]
fn well_hidden_pairs_are_found() {
    let hamiltonian = |n, sample| Hamiltonian::random(mixture(PURE), n, 1, sample).unwrap();
    assert_eq!(census(&reversed(&hamiltonian(8, 848))).points.len(), 404);
    assert_eq!(census(&hamiltonian(12, 17)).points.len(), 4612);
}

/// A slower search fails here without a clock.
#[test]
fn the_work_per_point_is_bounded() {
    let found = census(&random(PURE, 10, 0));
    assert_eq!(found.outcome, Outcome::Complete);
    assert!((found.starts as usize) < 16 * found.points.len());
}
