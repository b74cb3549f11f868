//! A certified minimiser: its thermodynamics, its Parisi measure and its optimality function.

use std::f64::consts::PI;

use super::chord::Chord;
use super::marginal::Marginal;
use super::support::{NOISE, Support};
use super::{ROUNDING, Statics, rounded};
use crate::glass::rates::root_curvature_integral;
use crate::math::overlap::{OverlapLaw, Piece, phase_name};
use crate::math::quadrature::Estimate;

/// The equilibrium state at one β.
#[derive(Clone, Debug)]
pub struct Equilibrium {
    /// The inverse temperature, which may be infinite.
    pub beta: f64,
    /// F(β) of (13), the limit of (1/N) log Z; +∞ at β = ∞.
    pub free_energy: Estimate,
    /// The mean of H/N, which is −F′(β); −E₀ at β = ∞.
    pub energy: Estimate,
    /// F − βF′, relative to the uniform measure; −∞ at β = ∞.
    pub entropy: Estimate,
    /// A bound on the error of the overlaps of the support.
    pub overlap_error: f64,
    /// A bound on the error of βm.
    pub level_error: f64,
    support: Support,
    /// βm just below and just above each node.
    levels: Vec<[f64; 2]>,
    /// ψ(q_max) = β(1 − q_max).
    susceptibility: f64,
}

impl Equilibrium {
    /// All the mass at q = 0.
    pub(super) fn paramagnet(beta: f64) -> Self {
        Self {
            beta,
            free_energy: rounded(0.5 * beta * beta),
            energy: rounded(-beta),
            entropy: rounded(-0.5 * beta * beta),
            overlap_error: 0.0,
            level_error: 0.0,
            support: Support { nodes: vec![0.0], pieces: Vec::new() },
            levels: vec![[0.0, beta]],
            susceptibility: beta,
        }
    }

    pub(super) fn glass(marginal: &Marginal, beta: f64, support: &Support) -> Self {
        let (ends, top) = (support.ends(marginal), support.pieces.len());
        let (q_max, susceptibility) = (support.nodes[top], ends[top - 1].values[1]);
        let above = susceptibility * susceptibility * marginal.moments(q_max, 1.0)[0];

        // The depth is ∫ ξ″ψ. On each piece that equals ∫ 1/ψ, so they drop out of the entropy.
        let mut depth = above / beta;
        let mut levels = vec![[0.0, beta]; top + 1];
        let mut narrowest = 1.0_f64;
        for (i, piece) in support.pieces.iter().enumerate() {
            let (low, high) = (support.nodes[i], support.nodes[i + 1]);
            depth += match piece {
                Piece::Step => support.chord(marginal, i).energy(marginal),
                Piece::Full => root_curvature_integral(&marginal.mixture, low, high).value,
            };
            [levels[i][1], levels[i + 1][0]] = ends[i].descents.map(|level| level.min(beta));
            narrowest = narrowest.min(support.narrowest_gap_at(i));
        }
        let entropy = 0.5 * (libm::log(susceptibility / beta) - above);
        let free_energy = if beta.is_finite() { beta * depth + entropy } else { beta };

        let overlap_error = support.uncertainty(marginal, 1.0 / beta);
        let steepest = levels[top][0] * f64::from(marginal.mixture.degree());
        let error = 10.0 * ROUNDING;
        Self {
            beta,
            free_energy: Estimate { value: free_energy, error: error * beta },
            energy: Estimate { value: -depth, error },
            entropy: Estimate { value: entropy, error: error * (1.0 - entropy) },
            overlap_error,
            level_error: NOISE / narrowest + steepest * overlap_error,
            support: support.clone(),
            levels,
            susceptibility,
        }
    }

    /// `RS`, `1RSB`, `full`, or pieces from q = 0 upward, such as `1RSB+full+1RSB`.
    pub fn phase(&self) -> String {
        phase_name(self.pieces())
    }

    /// The pieces of the support, from q = 0 upward. There are none for ξ = q², whose interval
    /// carries no mass.
    pub fn pieces(&self) -> &[Piece] {
        let massless = self.levels[self.levels.len() - 1][0] == 0.0;
        if massless { &[] } else { &self.support.pieces }
    }

    /// The ends of those pieces, from 0 to q_max.
    pub fn nodes(&self) -> &[f64] {
        &self.support.nodes
    }

    /// The intervals on which the measure has a density.
    pub fn intervals(&self) -> Vec<[f64; 2]> {
        let spans = self.support.nodes.windows(2).zip(self.pieces());
        spans.filter(|span| *span.1 == Piece::Full).map(|(ends, _)| [ends[0], ends[1]]).collect()
    }

    /// The atoms as `(overlap, weight)`. At β = ∞ all the weight is at 1, and the others are the
    /// places where βm jumps.
    pub fn atoms(&self) -> Vec<(f64, f64)> {
        let top = self.support.pieces.len();
        let jumps = self.support.nodes.iter().zip(&self.levels).take(top);
        let mut atoms: Vec<(f64, f64)> = jumps
            .filter(|(q, level)| **q > 0.0 || level[1] > 0.0)
            .map(|(&q, level)| (q, (level[1] - level[0]).max(0.0) / self.beta))
            .collect();
        atoms.push((self.q_max(), 1.0 - self.breakpoint()));
        atoms
    }

    /// The top of the support.
    pub fn q_max(&self) -> f64 {
        self.support.nodes[self.support.pieces.len()]
    }

    /// The mass below q_max, where m jumps to 1.
    pub fn breakpoint(&self) -> f64 {
        let level = self.levels[self.support.pieces.len()][0];
        if level > 0.0 { level / self.beta } else { 0.0 }
    }

    /// β(1 − q_max), which stays finite at β = ∞.
    pub fn susceptibility(&self) -> f64 {
        self.susceptibility
    }

    /// `count` + 1 overlaps across each piece and across the range above the support, with the
    /// index of the piece. They crowd towards the nodes, each of which comes once for each side.
    fn samples(&self, count: usize) -> Vec<(usize, f64)> {
        let nodes = &self.support.nodes;
        let mut samples = Vec::new();
        for (index, &low) in nodes.iter().enumerate() {
            let high = nodes.get(index + 1).copied().unwrap_or(1.0);
            let share = |i: usize| 0.5 - 0.5 * libm::cos(PI * i as f64 / count as f64);
            let overlap = |i: usize| low + (high - low) * share(i);
            samples.extend((0..count).map(overlap).chain([high]).map(|q| (index, q)));
        }
        samples
    }

    /// The graph of βm from q = 0 to q_max as `(q, βm)`, with `count` segments on each interval.
    pub fn scaled_distribution(&self, statics: &Statics, count: usize) -> (Vec<f64>, Vec<f64>) {
        let mut graph = (vec![0.0], vec![0.0]);
        for (index, q) in self.samples(count) {
            let level = match self.support.pieces.get(index) {
                Some(Piece::Full) => statics.marginal.descent(q).min(self.beta),
                Some(Piece::Step) if self.support.nodes.contains(&q) => self.levels[index][1],
                _ => continue,
            };
            graph.0.push(q);
            graph.1.push(level);
        }
        graph
    }

    /// The Parisi measure at a finite β, with `count` atoms for each interval of the support.
    /// Each step is the mean of the true m over its width, so F errs by order count⁻⁴.
    pub fn law(&self, statics: &Statics, count: usize) -> OverlapLaw {
        let (mut overlaps, mut levels) = (vec![0.0], vec![0.0]);
        for (index, q) in self.samples(count) {
            let (last, marginal) = (overlaps[overlaps.len() - 1], &statics.marginal);
            let level = match self.support.pieces.get(index) {
                _ if q <= last => continue,
                Some(Piece::Full) => (marginal.value(last) - marginal.value(q)) / (q - last),
                Some(Piece::Step) if self.support.nodes.contains(&q) => self.levels[index][1],
                _ => continue,
            };
            overlaps.push(q);
            levels.push((level / self.beta).clamp(levels[levels.len() - 1], 1.0));
        }
        OverlapLaw::from_levels(overlaps, levels)
    }

    /// The graph of the optimality function as `(q, g)`, with `count` segments on each piece.
    /// Moving mass ε to q changes the functional by εβ²g(q)/2.
    pub fn optimality(&self, statics: &Statics, count: usize) -> (Vec<f64>, Vec<f64>) {
        let marginal = &statics.marginal;
        let mut chords: Vec<Option<Chord>> = (self.support.pieces.iter().enumerate())
            .map(|(i, piece)| (*piece == Piece::Step).then(|| self.support.chord(marginal, i)))
            .collect();
        chords.push(Some(Chord::above(self.q_max(), self.susceptibility, self.beta)));
        let mut graph = (vec![0.0], vec![0.0]);
        for (index, q) in self.samples(count) {
            if q > graph.0[graph.0.len() - 1] {
                graph.0.push(q);
                graph.1.push(chords[index].map_or(0.0, |chord| chord.optimality(marginal, q)));
            }
        }
        graph
    }
}
