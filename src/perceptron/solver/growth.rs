//! How a trial gains atoms: where g asks for them, and with what first guess.

use crate::math::overlap::{OverlapLaw, Piece};
use crate::math::statistics::order;
use crate::perceptron::optimality::{Optimality, depth, overlap_at};

/// A dip of g shallower than this may be rounding, unless some atom is unstable.
const REAL_DIP: f64 = 1e-7;
/// A dip further than this from an atom, in −log(1 − q), is a feature of its own.
const NEAR: f64 = 1.3;
const MOST_GROWTHS: usize = 6;

/// A way to add atoms to a trial.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// One atom at this overlap, with this share of its neighbours' weight.
    At(f64, f64),
    /// Two atoms in place of the one with this index.
    Split(usize),
    /// More atoms along the interval that the atoms from the first index to the second stand for.
    Along(usize, usize),
}

/// The indices at which g dips, away from the atoms, to below `ceiling`: the deepest few, in order.
pub fn dips(law: &OverlapLaw, optimality: &Optimality, ceiling: f64) -> Vec<usize> {
    let is_new =
        |i: usize| law.overlaps().iter().all(|q| (q - optimality.t[i]).abs() > 1e-6 * (1.0 - q));
    let dips: Vec<usize> =
        optimality.dips().filter(|&i| optimality.g[i] < ceiling && is_new(i)).collect();
    let heights: Vec<f64> = dips.iter().map(|&i| optimality.g[i]).collect();
    order(&heights).into_iter().map(|i| dips[i]).collect()
}

/// The growths that g asks for, the most promising first.
pub fn growths(law: &OverlapLaw, optimality: &Optimality) -> Vec<Growth> {
    let floor = if optimality.is_stable() { REAL_DIP } else { 1e-11 };
    let (overlaps, gaps) = (law.overlaps(), optimality.gaps(law));
    let mut growths = Vec::new();
    for place in dips(law, optimality, -floor) {
        let t = optimality.t[place];
        // A dip belongs to an interval if it lies in it, or near an end with no barrier between.
        let touches = |atom: usize| {
            let at = optimality.t.partition_point(|&t| t < overlaps[atom]);
            let between = &optimality.g[at.min(place)..=at.max(place)];
            (depth(t) - depth(overlaps[atom])).abs() < NEAR
                && between
                    .iter()
                    .all(|&g| g <= optimality.g[at].max(0.0) - 0.1 * optimality.g[place])
        };
        let holds = |&gap: &usize| {
            gaps[gap] == Piece::Full
                && ((overlaps[gap]..overlaps[gap + 1]).contains(&t)
                    || touches(gap)
                    || touches(gap + 1))
        };
        let growth = match (0..gaps.len()).find(holds) {
            Some(gap) => {
                let before = gaps[..gap].iter().rev().take_while(|&&piece| piece == Piece::Full);
                let after = gaps[gap..].iter().take_while(|&&piece| piece == Piece::Full);
                Growth::Along(gap - before.count(), gap + after.count())
            }
            None if (0..overlaps.len()).any(touches) => Growth::At(t, 0.25),
            None => {
                // A heavy atom may roll away from a distant dip that holds a light one.
                growths.push(Growth::At(t, 0.01));
                Growth::At(t, 0.25)
            }
        };
        if !growths.contains(&growth) && growths.len() < MOST_GROWTHS {
            growths.push(growth);
        }
    }
    if growths.is_empty() || law.atoms() > 1 {
        growths.extend(optimality.loose_atoms(&gaps).map(Growth::Split));
    }
    // Along one interval, the atoms are about equally unstable.
    if let [.., second, first] = order(&optimality.replicons)[..]
        && optimality.replicons[first] - 1.0 > 3.0 * (optimality.replicons[second] - 1.0).abs()
        && !growths.contains(&Growth::Split(first))
    {
        growths.push(Growth::Split(first));
    }
    growths
}

impl Growth {
    /// `law` with up to `room` more atoms. `scale` is the size of the levels that matter at this
    /// temperature.
    pub fn apply(self, law: &OverlapLaw, room: usize, scale: f64) -> OverlapLaw {
        let (mut overlaps, mut levels) = (law.overlaps().to_vec(), law.levels().to_vec());
        levels.push(1.0);
        match self {
            Self::At(t, share) => insert(&mut overlaps, &mut levels, t, share, scale),
            Self::Split(i) => {
                let below = if i == 0 { 0.0 } else { overlaps[i - 1] };
                let above = overlaps.get(i + 1).copied().unwrap_or(1.0);
                let (q, half) = (overlaps[i], 0.02 * (1.0 - overlaps[i]));
                overlaps[i] = q - half.min(0.3 * (q - below));
                overlaps.insert(i + 1, q + half.min(0.3 * (above - q)));
                levels.insert(
                    i + 1,
                    (0.5 * (levels[i] + levels[i + 1])).min(2.0 * levels[i] + scale),
                );
            }
            Self::Along(first, last) => respace(&mut overlaps, &mut levels, first, last, room),
        }
        levels.pop();
        // For an even φ, q = 0 is stationary even where it is a maximum.
        overlaps[0] = overlaps[0].max(0.02 * overlaps[1]);
        OverlapLaw::from_levels(overlaps, levels)
    }
}

/// Adds an atom at `t` with a `share` of its neighbours' weight. `levels` ends with 1.
fn insert(overlaps: &mut Vec<f64>, levels: &mut Vec<f64>, t: f64, share: f64, scale: f64) {
    let i = overlaps.partition_point(|&q| q <= t);
    let (low, high) = if i == 0 {
        (0.0, share * levels[1].min(scale))
    } else if i == overlaps.len() {
        (1.0 - share * (1.0 - levels[i - 1]), 1.0)
    } else {
        let (below, above) = (levels[i] - levels[i - 1], levels[i + 1] - levels[i]);
        (levels[i] - share * below, levels[i] + share * above.min(2.0 * below))
    };
    overlaps.insert(i, t);
    levels[i] = high;
    levels.insert(i, low);
}

/// Replaces the atoms `first..=last` by `extra` more, along the curve that they trace.
fn respace(
    overlaps: &mut Vec<f64>,
    levels: &mut Vec<f64>,
    first: usize,
    last: usize,
    extra: usize,
) {
    let (old, new) = (last - first, last - first + extra);
    let depths: Vec<f64> = overlaps[first..=last].iter().map(|&q| depth(q)).collect();
    let (below, above) = (levels[first], levels[last + 1]);
    let inner = &levels[first + 1..=last];
    let (low, high) = (inner[0], inner[old - 1]);
    // One gap says nothing of how fast m rises along it.
    let guess = (0.5 * depths[old] - 0.5 * depths[0]).min(1.0) * (low - below).min(above - high);
    let rise = |gap: usize| if old == 1 { guess } else { inner[gap + 1] - inner[gap] };
    // A light end atom sits in the middle of its share of the interval, a heavy one at its end.
    let overhang =
        |rise: f64, weight: f64| 0.5 * (rise / weight).min(1.0) * (rise / weight).min(1.0);
    let before = overhang(rise(0), low - below);
    let after = overhang(rise(old.saturating_sub(2)), above - high);
    let index = |new_index: f64| {
        (new_index + before) * (old as f64 + before + after) / (new as f64 + before + after)
            - before
    };
    let on_line = |values: &[f64], at: f64, slope: &dyn Fn(usize) -> f64| {
        let cell = (at.max(0.0) as usize).min(values.len().saturating_sub(2));
        values[cell] + (at - cell as f64) * slope(cell)
    };
    let floor = if first == 0 { 0.0 } else { overlaps[first - 1] };
    let ceiling = overlaps.get(last + 1).copied().unwrap_or(1.0);
    let spaced = (0..=new).map(|i| {
        let at = on_line(&depths, index(i as f64), &|cell| depths[cell + 1] - depths[cell]);
        overlap_at(at).clamp(floor, ceiling)
    });
    let stepped = (0..new).map(|i| {
        let level = on_line(inner, index(i as f64 + 0.5) - 0.5, &rise);
        level.clamp(0.7 * below + 0.3 * low, 0.3 * high + 0.7 * above)
    });
    *levels = levels[..=first]
        .iter()
        .copied()
        .chain(stepped)
        .chain(levels[last + 1..].iter().copied())
        .collect();
    *overlaps = overlaps[..first]
        .iter()
        .copied()
        .chain(spaced)
        .chain(overlaps[last + 1..].iter().copied())
        .collect();
}
