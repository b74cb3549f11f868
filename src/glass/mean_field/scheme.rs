//! The equations on one grid, by the implicit trapezoid rule.
//!
//! The unknowns are C(t, s) and χ(t, s) = ∫ₛᵗ R(t, r) dr at the present t. With the force f (β, or 1
//! at β = ∞), the noise T (1, or 0) and D(r) = f² ξ′(C(t, r)), M(r) = f² ξ″(C(t, r)) R(t, r):
//!
//! ```text
//! ∂ₜC(t,s) = −μ C(t,s) + ∫₀ᵗ M(r) C(r,s) dr + D(0) χ(s,0) + ∫₀ˢ χ(s,r) dD(r)
//! ∂ₜχ(t,s) = −μ χ(t,s) + ∫ₛᵗ M(r) χ(r,s) dr + 1
//! ```
//!
//! and μ makes ∂ₜC = −T at s = t. Far from r = t the kernels M and D are smooth, while C and χ keep
//! a narrow cusp at r = s; so each cell of the grid stores their means over it, which survive a
//! merge exactly. The sums below telescope when χ = 1 − C: the scheme keeps the
//! fluctuation–dissipation relation exactly, and so does not drift off a plateau at long times.

use wide::f64x2;

use super::mesh::{BLOCKS_PER_OCTAVE, Mesh};
use crate::glass::dynamics::force_and_noise;
use crate::glass::mixture::Mixture;

/// C and χ, or anything that comes with each.
type Pair = f64x2;

/// The change in C at which the implicit step counts as solved. It grows with the time in ticks,
/// up to a cap, because a slow solution forgets such errors and a steep one does not.
const TOLERANCE_PER_TICK: f64 = 3e-10;
const LOOSEST_TOLERANCE: f64 = 1e-6;
const MAX_ITERATIONS: usize = 60;

#[inline(always)]
fn pair(overlap: f64, response: f64) -> Pair {
    f64x2::from_array([overlap, response])
}

#[inline(always)]
fn both(x: f64) -> Pair {
    pair(x, x)
}

/// A remembered time s.
struct Node {
    time: f64,
    /// At (t, s), with its derivative in t and the change of that over the last step.
    value: Pair,
    rate: Pair,
    rate_change: Pair,
    /// χ(s, 0).
    total_response: f64,
    /// The means over r in each cell, at (r, s) or (s, r), whichever has the later time first.
    means: Vec<Pair>,
}

/// The solution at one t.
pub(super) struct Row {
    pub time: f64,
    pub energy: f64,
    pub waits: Vec<f64>,
    pub values: Vec<Pair>,
}

pub(super) struct Scheme {
    mixture: Mixture,
    force: f64,
    noise: f64,
    tick: f64,
    /// The cells in each block of the mesh.
    cells: usize,
    mesh: Mesh,
    /// The block that is being crossed, and how many of its cells are behind.
    block: (u64, u64),
    crossed: usize,
    nodes: Vec<Node>,
    energy: f64,
}

impl Scheme {
    pub fn new(mixture: Mixture, beta: f64, tick: f64, cells: usize) -> Self {
        let (force, noise) = force_and_noise(beta);
        let mut mesh = Mesh::new();
        let (block, nodes) = (mesh.extend(), Vec::new());
        let mut scheme = Self {
            mixture,
            force,
            noise,
            tick,
            cells,
            mesh,
            block,
            crossed: 0,
            nodes,
            energy: 0.0,
        };
        scheme.push_node(0.0);
        scheme
    }

    pub fn row(&self) -> Row {
        Row {
            time: self.nodes[self.nodes.len() - 1].time,
            energy: self.energy,
            waits: self.nodes.iter().map(|node| node.time).collect(),
            values: self.nodes.iter().map(|node| node.value).collect(),
        }
    }

    /// Advances by one cell.
    pub fn step(&mut self) {
        if self.crossed == self.cells {
            while let Some(block) = self.mesh.merge() {
                self.merge_cells(block * self.cells);
            }
            (self.block, self.crossed) = (self.mesh.extend(), 0);
        }
        self.crossed += 1;
        let length = self.block.1 as f64 / self.cells as f64;
        self.push_node((self.block.0 as f64 + length * self.crossed as f64) * self.tick);
        self.solve(length * self.tick);
    }

    fn push_node(&mut self, time: f64) {
        let means = vec![Pair::ZERO; self.nodes.len()];
        self.nodes.iter_mut().for_each(|node| node.means.push(Pair::ZERO));
        let (value, rate) = (pair(1.0, 0.0), pair(-self.noise, 1.0));
        let rate_change = Pair::ZERO;
        self.nodes.push(Node { time, value, rate, rate_change, total_response: 0.0, means });
    }

    /// Merges in pairs the cells of the two blocks that start at cell `first`.
    fn merge_cells(&mut self, first: usize) {
        let cells = self.cells;
        for cell in first..first + cells {
            self.nodes.remove(cell + 1);
        }
        for Node { means, .. } in &mut self.nodes {
            for k in 0..cells {
                means[first + k] = (means[first + 2 * k] + means[first + 2 * k + 1]) * both(0.5);
            }
            means.drain(first + cells..first + 2 * cells);
        }
    }

    /// Solves the implicit step to the newest node by iteration.
    fn solve(&mut self, step: f64) {
        let present = self.nodes.len() - 1;
        let half = both(0.5 * step);
        let before: Vec<_> = self.nodes.iter().map(|node| (node.value, node.rate)).collect();
        // Near the present the rates change as they did last time at the same lag.
        let recent = present.saturating_sub(BLOCKS_PER_OCTAVE as usize * self.cells).max(1);
        for j in 0..present {
            let change = self.nodes[j - usize::from(j >= recent)].rate_change;
            let node = &mut self.nodes[j];
            node.value += half * (node.rate + node.rate + change);
        }
        let tolerance = (TOLERANCE_PER_TICK * (self.block.0 + 100) as f64).min(LOOSEST_TOLERANCE);
        for _ in 0..MAX_ITERATIONS {
            self.update_means(&before);
            let damping = both(1.0 / (1.0 + 0.5 * step * self.update_rates()));
            let mut largest = Pair::ZERO;
            for (node, &(value, rate)) in self.nodes[..present].iter_mut().zip(&before) {
                let correction = (value + half * (rate + node.rate) - node.value) * damping;
                node.value += correction;
                node.rate_change = node.rate - rate;
                largest = largest.fast_max(correction.abs());
            }
            let [overlap, response] = largest.to_array();
            if overlap.max(response * self.force.max(1.0)) < tolerance {
                break;
            }
        }
        self.update_means(&before);
    }

    /// Sets the means that involve the present.
    fn update_means(&mut self, before: &[(Pair, Pair)]) {
        let Some((newest, past)) = self.nodes.split_last_mut() else { return };
        let last_cell = past.len() - 1;
        newest.total_response = past[0].value.as_array()[1];
        let mut next = newest.value;
        for (j, node) in past.iter_mut().enumerate().rev() {
            node.means[last_cell] = (before[j].0 + node.value) * both(0.5);
            newest.means[j] = (node.value + next) * both(0.5);
            next = node.value;
        }
    }

    /// Evaluates the right-hand sides and the energy, and returns μ.
    fn update_rates(&mut self) -> f64 {
        let slope_at = |node: &Node| self.mixture.derivative(1, node.value.as_array()[0]);
        let first_slope = slope_at(&self.nodes[0]);
        // Per cell: ∫M and ΔD for the cells before s, and ∫M twice for those after, all over f².
        let mut earlier = Vec::with_capacity(self.nodes.len());
        let mut later = Vec::with_capacity(self.nodes.len());
        let mut slope = first_slope;
        for ends in self.nodes.windows(2) {
            let [rise, fall] = (ends[1].value - ends[0].value).to_array();
            let slope_change = slope_at(&ends[1]) - slope;
            slope += slope_change;
            let curvature = if rise.abs() > 1e-6 {
                slope_change / rise
            } else {
                self.mixture.derivative(2, ends[0].value.as_array()[0] + 0.5 * rise)
            };
            earlier.push(pair(-curvature * fall, slope_change));
            later.push(both(-curvature * fall));
        }

        let squared_force = self.force * self.force;
        let mut mu = 0.0;
        for (j, node) in self.nodes.iter_mut().enumerate().rev() {
            let [memory, by_parts] = dot(&earlier[..j], &node.means[..j]).to_array();
            let noise_memory = by_parts + first_slope * node.total_response;
            let integrals = pair(memory + noise_memory, 0.0) + dot(&later[j..], &node.means[j..]);
            if j == earlier.len() {
                mu = self.noise + squared_force * (memory + noise_memory);
                self.energy = -self.force * noise_memory;
            } else {
                node.rate =
                    integrals * both(squared_force) - node.value * both(mu) + pair(0.0, 1.0);
            }
        }
        mu
    }
}

#[inline(always)]
fn dot(weights: &[Pair], means: &[Pair]) -> Pair {
    let ((weights, weights_left), (means, means_left)) =
        (weights.as_chunks::<4>(), means.as_chunks::<4>());
    let (mut first, mut second) = (Pair::ZERO, Pair::ZERO);
    for (w, m) in weights.iter().zip(means) {
        first += w[0] * m[0] + w[1] * m[1];
        second += w[2] * m[2] + w[3] * m[3];
    }
    for (&weight, &mean) in weights_left.iter().zip(means_left) {
        first += weight * mean;
    }
    first + second
}
