//! Covers an interval with Gauss–Legendre panels that end at a potential's kinks and jumps.

use std::sync::OnceLock;

use crate::math::linear::dot;
use crate::math::quadrature::gauss_legendre;

const NODES: usize = 16;
/// A panel's samples: its nodes, with a point just inside each end.
pub const SAMPLES: usize = NODES + 2;
const SMALLEST_WIDTH: f64 = 1e-10;
const MOST_PANELS: usize = 60_000;

struct Rule {
    /// The samples' places on a panel from −½ to ½.
    places: [f64; SAMPLES],
    weights: [f64; NODES],
    /// Extrapolates the polynomial through the nodes to the left and the right end.
    to_ends: [[f64; NODES]; 2],
}

fn rule() -> &'static Rule {
    static RULE: OnceLock<Rule> = OnceLock::new();
    RULE.get_or_init(|| {
        let nodes = gauss_legendre(NODES);
        let mut rule =
            Rule { places: [-0.5; SAMPLES], weights: [0.0; NODES], to_ends: [[1.0; NODES]; 2] };
        rule.places[SAMPLES - 1] = 0.5;
        for (i, &(node, weight)) in nodes.iter().enumerate() {
            (rule.places[i + 1], rule.weights[i]) = (0.5 * node, 0.5 * weight);
            for &(other, _) in nodes.iter().filter(|other| other.0 != node) {
                rule.to_ends[0][i] *= (-1.0 - other) / (node - other);
                rule.to_ends[1][i] *= (1.0 - other) / (node - other);
            }
        }
        rule
    })
}

/// A function sampled on one panel.
pub struct Panel {
    pub centre: f64,
    pub width: f64,
    pub values: [f64; SAMPLES],
}

impl Panel {
    /// Where the samples lie, in widths from the centre.
    pub fn places() -> &'static [f64; SAMPLES] {
        &rule().places
    }

    /// Each node's place, weight and value.
    pub fn nodes(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let rule = rule();
        (0..NODES).map(|i| {
            let place = self.centre + self.width * rule.places[i + 1];
            (place, self.width * rule.weights[i], self.values[i + 1])
        })
    }

    /// How far the polynomial through the nodes of `samples` misses their ends. For an analytic
    /// function, the rule's relative error is about the square of it.
    pub fn misfit(&self, samples: &[f64; SAMPLES]) -> f64 {
        let [left, right] = rule().to_ends.each_ref().map(|row| dot(row, &samples[1..]));
        (left - samples[0]).abs() + (right - samples[SAMPLES - 1]).abs()
    }

    /// Whether the panel will not be halved, whatever `accept` says of it.
    pub fn is_smallest(&self) -> bool {
        self.width < SMALLEST_WIDTH
    }
}

/// Shows `accept` panels of `f` from `-reach` to `reach`, left to right, and halves each one that
/// it rejects. `None` if that takes too many.
pub fn cover(
    f: &dyn Fn(f64) -> f64,
    breaks: &[f64],
    reach: f64,
    widest: f64,
    accept: &mut dyn FnMut(&Panel) -> bool,
) -> Option<()> {
    let mut budget = MOST_PANELS;
    let mut start = -reach;
    for &end in breaks.iter().filter(|x| x.abs() < reach).chain(&[reach]) {
        let count = ((end - start) / widest).ceil();
        let width = (end - start) / count;
        for index in 0..count as usize {
            let mut pending = vec![(start + (index as f64 + 0.5) * width, width)];
            while let Some((centre, width)) = pending.pop() {
                budget = budget.checked_sub(1)?;
                // The end samples must stay on this side of a jump.
                let inner = 0.5 * width - (1e-14 * (1.0 + centre.abs())).min(1e-3 * width);
                let values = rule().places.map(|u| f(centre + (width * u).clamp(-inner, inner)));
                let panel = Panel { centre, width, values };
                if !accept(&panel) && !panel.is_smallest() {
                    pending.extend([0.25, -0.25].map(|side| (centre + side * width, 0.5 * width)));
                }
            }
        }
        start = end;
    }
    Some(())
}
