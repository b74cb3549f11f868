//! The overlap law against its definitions.

use sphereglass::math::overlap::OverlapLaw;

fn law() -> OverlapLaw {
    OverlapLaw::from_atoms(&[(0.9, 0.5), (0.1, 0.01), (0.5, 0.49)]).unwrap()
}

fn midpoint_rule(f: &dyn Fn(f64) -> f64, end: f64) -> f64 {
    let step = end / 90_000.0;
    (0..90_000).map(|i| f((f64::from(i) + 0.5) * step) * step).sum()
}

#[test]
fn tail_field_and_entropy_are_their_integrals() {
    let law = law();
    let entropy = midpoint_rule(&|t| (1.0 / law.tail(t) - 1.0 / (1.0 - t)) / 2.0, 0.9);
    assert!((law.entropy().value - entropy).abs() < 1e-9);
    for t in [0.05, 0.5, 0.75] {
        let field = midpoint_rule(&|s| 1.0 / (law.tail(s) * law.tail(s)), t);
        assert!((law.field(t) - field).abs() < 1e-8);
    }
    assert!((law.tail(0.0) - midpoint_rule(&|t| law.cumulative(t), 1.0)).abs() < 1e-10);
    assert_eq!([0.0, 0.3, 1.0].map(|u| law.quantile(u)), [0.1, 0.5, 0.9]);
}

#[test]
fn entropy_gradient_matches_differences() {
    let (law, step) = (law(), 1e-6);
    let moved = |i: usize, overlap: f64, level: f64| {
        let (mut overlaps, mut levels) = (law.overlaps().to_vec(), law.levels().to_vec());
        overlaps[i] += overlap;
        levels[i] += level;
        OverlapLaw::from_levels(overlaps, levels).entropy().value
    };
    let entropy = law.entropy();
    for i in 1..3 {
        let by_overlap = (moved(i, step, 0.0) - moved(i, -step, 0.0)) / (2.0 * step);
        assert!((by_overlap - law.weights()[i] * entropy.field[i] / 2.0).abs() < 1e-7);
        let by_level = (moved(i, 0.0, step) - moved(i, 0.0, -step)) / (2.0 * step);
        assert!((by_level + entropy.field_area[i] / 2.0).abs() < 1e-7);
    }
}

#[test]
fn weightless_atoms_change_nothing() {
    let refined = law().refined(&[0.0, 0.5, 0.7, 0.99]);
    assert!((refined.entropy().value - law().entropy().value).abs() < 1e-13);
    assert_eq!(refined.merged(0.0, 0.0), law());
}

#[test]
fn bad_atoms_are_explained() {
    assert!(OverlapLaw::from_atoms(&[(0.5, 0.2), (0.7, 0.2)]).unwrap_err().contains("0.4"));
    assert!(OverlapLaw::from_atoms(&[(1.0, 1.0)]).unwrap_err().contains("below 1"));
    assert!(OverlapLaw::from_atoms(&[(0.1, f64::NAN)]).is_err());
    assert!(OverlapLaw::from_atoms(&[]).is_err());
}
