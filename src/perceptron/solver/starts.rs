//! Where the search for a better trial starts from, and the coordinates in which it moves.

use crate::math::overlap::OverlapLaw;
use crate::math::random::Key;
use crate::math::statistics::sort;
use crate::perceptron::Model;
use crate::perceptron::optimality::{DEEPEST, depth, overlap_at};

/// Below this level, rounding swamps the gradient.
const LOWEST_LEVEL: f64 = 1e-6;

/// The increments of −log(1 − q), then those of log ζ up to ζ = 1. A trial is any point with all
/// of them at least 0.
pub fn coordinates(law: &OverlapLaw) -> Vec<f64> {
    let mut below = 0.0;
    let mut point: Vec<f64> = law
        .overlaps()
        .iter()
        .map(|&q| depth(q) - std::mem::replace(&mut below, depth(q)))
        .collect();
    point.extend((1..law.atoms()).map(|i| libm::log(law.level(i + 1) / law.level(i))));
    point
}

/// The trial with these coordinates.
pub fn law_at(point: &[f64]) -> OverlapLaw {
    let atoms = point.len().div_ceil(2);
    let (mut overlaps, mut levels, mut total) = (Vec::new(), vec![0.0; atoms], 0.0);
    for increment in &point[..atoms] {
        total += increment;
        overlaps.push(overlap_at(total));
    }
    total = 0.0;
    for i in (1..atoms).rev() {
        total += point[atoms + i - 1];
        levels[i] = libm::exp(-total);
    }
    OverlapLaw::from_levels(overlaps, levels)
}

/// αV + S and its gradient in the coordinates.
pub fn objective(model: &Model, point: &[f64]) -> Option<(f64, Vec<f64>)> {
    let law = law_at(point);
    if depth(law.q_max()) > DEEPEST || law.level(1) < LOWEST_LEVEL {
        return None;
    }
    let found = model.chain(&law)?.gradient();
    let (atoms, weights) = (law.atoms(), law.weights());
    let (mut gradient, mut total) = (vec![0.0; point.len()], 0.0);
    for i in (0..atoms).rev() {
        total -= 0.5 * weights[i] * found.gamma[i] * (1.0 - law.overlaps()[i]);
        gradient[i] = total;
    }
    total = 0.0;
    for i in 1..atoms {
        total -= found.by_level[i] * law.level(i);
        gradient[atoms + i - 1] = total;
    }
    gradient.iter().all(|slope| slope.is_finite()).then_some((found.value, gradient))
}

/// The dips of the replica-symmetric bound along q.
pub fn symmetric(model: &Model) -> Vec<OverlapLaw> {
    let (horizon, mut scan) = (model.horizon(), Vec::new());
    let (mut at, mut lowest) = (0.05, f64::INFINITY);
    while at < DEEPEST {
        let law = OverlapLaw::symmetric(overlap_at(at));
        // V is at least E f, and S only grows.
        if model.jensen_lower() + law.entropy().value > lowest {
            break;
        }
        let Some(value) = model.value(&law) else { break };
        let rising = scan.last().is_some_and(|&(_, previous)| value > previous);
        scan.push((law, value));
        if rising && at > horizon {
            break;
        }
        lowest = lowest.min(value);
        at += 0.3 + 0.1 * at;
    }
    let value = |i: usize| scan.get(i).map_or(f64::INFINITY, |point| point.1);
    let dips = (0..scan.len()).filter(|&i| value(i) <= value(i.wrapping_sub(1)).min(value(i + 1)));
    dips.map(|i| scan[i].0.clone()).collect()
}

/// Trials with `atoms` atoms, spread over all that could matter. The functional is not convex, so
/// a better trial can exist where g shows nothing.
pub fn scattered(model: &Model, best: &OverlapLaw, atoms: usize, count: usize) -> Vec<OverlapLaw> {
    let deepest = model.horizon().max(depth(best.q_max()) + 1.0).min(depth(best.q_max()) + 6.0);
    let lowest = -libm::log(4.0 + 4.0 * model.excess());
    let mut stream = Key::new(atoms as u64, "perceptron starts").stream();
    let mut ascending = |count: usize, low: f64, high: f64| {
        let mut draws: Vec<f64> = (0..count).map(|_| stream.between(low, high)).collect();
        sort(&mut draws);
        draws.into_iter()
    };
    let mut draw = |_| {
        let overlaps = ascending(atoms, 0.0, deepest).map(overlap_at).collect();
        let levels = [0.0].into_iter().chain(ascending(atoms - 1, lowest, 0.0).map(libm::exp));
        OverlapLaw::from_levels(overlaps, levels.collect())
    };
    (0..count).map(&mut draw).collect()
}
