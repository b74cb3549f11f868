//! The temperatures on the way to β, planned from the annealed law of one margin.
//!
//! A route that is fixed beforehand adds no bias to the estimate of Z, and its work is known.

use super::table::Table;
use super::{Plan, Size};
use crate::math::grid;
use crate::math::statistics::extent;

/// log Z is read at this many even steps in β, the last of them β itself.
pub const CHECKPOINTS: usize = 8;
const POINTS_PER_UNIT: f64 = 32.0;
/// Margins count as found where their density times the number of margins visited exceeds this.
const VISITS_NEEDED: f64 = 30.0;
/// Margins that are not found matter if they hold this share of the annealed law.
const HIDDEN_SHARE: f64 = 0.01;

pub(super) struct Route {
    /// The fraction of β at each stage. Those of the checkpoints are exact.
    pub fractions: Vec<f64>,
    pub hidden_reward: Option<f64>,
    /// Hardly any margin lies further from 0.
    pub margin_reach: f64,
}

impl Route {
    pub fn new(table: &Table, size: Size, plan: Plan) -> Self {
        let mut law = MarginLaw::new(table, (size.n as f64).sqrt() + 3.0);
        let visits = plan.total_moves() / plan.moves as f64 * size.patterns as f64;
        let rarest = (VISITS_NEEDED / visits).min(1e-3) / POINTS_PER_UNIT;
        let free_variance = law.cost_variance();
        let first = 0.1 / (1.0 + free_variance.sqrt());
        let knots = grid::logarithmic(first, 1.0, (2.0 - 4.0 * libm::log2(first)) as usize);

        // Equal steps of ∫ √Var(H) dβ cost equal noise. Once the patterns compete, every coordinate
        // adds ½ to Var(βH), which the annealed law does not see.
        let coordinates = 0.5 * size.n.min(size.patterns) as f64;
        let (mut fractions, mut lengths) = (vec![0.0], vec![0.0]);
        for (index, &knot) in knots.iter().enumerate() {
            let middle = 0.5 * (fractions[index] + knot);
            law.explore(rarest);
            law.cool(middle);
            let thermal = coordinates * free_variance / (1.0 + middle * middle * free_variance);
            let speed = (size.patterns as f64 * law.cost_variance() + thermal + 1e-9).sqrt();
            lengths.push(lengths[index] + speed * (knot - fractions[index]));
            fractions.push(knot);
        }
        law.cool(1.0);
        law.explore(rarest);
        // The root mean square of the margins is at most about 1 + √(N/M).
        let attainable = 3.0 + 1.0 / size.density().sqrt();
        Self {
            fractions: stages(&fractions, &lengths, plan.stages),
            hidden_reward: law.hidden_reward().filter(|_| size.patterns > 0),
            margin_reach: 4.0 * (law.reach().min(attainable) / 4.0).ceil().max(1.0),
        }
    }
}

/// About `count` fractions, evenly spaced in length between one checkpoint and the next.
fn stages(fractions: &[f64], lengths: &[f64], count: usize) -> Vec<f64> {
    let (mut stages, mut start) = (Vec::new(), 0.0);
    for checkpoint in 1..=CHECKPOINTS {
        let fraction = checkpoint as f64 / CHECKPOINTS as f64;
        let end = grid::interpolate(fractions, lengths, fraction);
        let steps = ((end - start) / lengths[lengths.len() - 1] * count as f64).round();
        for step in 1..steps as usize {
            let length = start + (end - start) * step as f64 / steps;
            stages.push(grid::interpolate(lengths, fractions, length).min(fraction - 1e-12));
        }
        stages.push(fraction);
        start = end;
    }
    stages
}

/// The Gaussian law of one margin, tilted by a fraction of βφ.
struct MarginLaw {
    points: Vec<f64>,
    costs: Vec<f64>,
    /// Proportional to the law.
    masses: Vec<f64>,
    /// The points that chains have reached so far, by steps that are not too rare.
    found: std::ops::Range<usize>,
}

impl MarginLaw {
    fn new(table: &Table, reach: f64) -> Self {
        let half = (reach * POINTS_PER_UNIT) as usize;
        let edge = (half as f64 - 0.5) / POINTS_PER_UNIT;
        let points = grid::linear(-edge, edge, 2 * half);
        let costs = points.iter().map(|&x| table.cost(x)).collect();
        let mut law = Self { points, costs, masses: Vec::new(), found: half - 1..half + 1 };
        law.cool(0.0);
        law
    }

    fn cool(&mut self, fraction: f64) {
        let pairs = self.points.iter().zip(&self.costs);
        self.masses = pairs.map(|(x, cost)| -0.5 * x * x - fraction * cost).collect();
        let top = extent(&self.masses).1;
        self.masses.iter_mut().for_each(|mass| *mass = libm::exp(*mass - top));
    }

    fn found_mass(&self) -> f64 {
        self.masses[self.found.clone()].iter().sum()
    }

    /// Widens the found points as far as the mass stays above the share `rarest`.
    fn explore(&mut self, rarest: f64) {
        let least = rarest * self.found_mass();
        while self.found.start > 0 && self.masses[self.found.start - 1] > least {
            self.found.start -= 1;
        }
        while self.masses.get(self.found.end).is_some_and(|&mass| mass > least) {
            self.found.end += 1;
        }
    }

    fn cost_variance(&self) -> f64 {
        let (mut total, mut first, mut second) = (0.0, 0.0, 0.0);
        for (mass, cost) in self.masses.iter().zip(&self.costs) {
            (total, first, second) =
                (total + mass, first + mass * cost, second + mass * cost * cost);
        }
        (second / total - (first / total) * (first / total)).max(0.0)
    }

    /// The likeliest point that is not found, if such points matter.
    fn hidden_reward(&self) -> Option<f64> {
        let (mut hidden, mut likeliest) = (0.0, (0.0, 0.0));
        for (index, &mass) in self.masses.iter().enumerate() {
            if !self.found.contains(&index) {
                hidden += mass;
                likeliest = if mass > likeliest.1 { (self.points[index], mass) } else { likeliest };
            }
        }
        (hidden > HIDDEN_SHARE * self.found_mass()).then_some(likeliest.0)
    }

    /// The greatest distance from 0 at which the density is a hundredth of its peak.
    fn reach(&self) -> f64 {
        let visible = self.points.iter().zip(&self.masses).filter(|(_, mass)| **mass > 0.01);
        visible.fold(0.0, |reach, (x, _)| x.abs().max(reach))
    }
}
