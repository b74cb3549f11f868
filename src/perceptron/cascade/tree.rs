//! One cascade, revealed a vertex at a time.
//!
//! Within a vertex of level i − 1, the children's shares of its weight follow the Poisson–Dirichlet
//! law PD(ζᵢ, −ζᵢ₋₁), independently at every vertex. In the order in which replicas would meet them,
//! the k-th child takes a Beta(1 − ζᵢ, kζᵢ − ζᵢ₋₁) share of what is left. So the weight of the
//! children that are not yet revealed, the tail, is known exactly, however close ζᵢ is to 1.

use std::collections::BinaryHeap;

use super::Factors;
use crate::math::overlap::OverlapLaw;
use crate::math::random::Stream;
use crate::math::statistics::log_sum_exp;

/// A cluster of states whose overlaps with one another are at least that of its level.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// Its index is lower. The root, of index 0, is its own parent.
    pub parent: usize,
    /// From 0 at the root to one less than the number of atoms at a leaf.
    pub level: usize,
    /// The logarithm of the weight that its revealed children leave over. For a leaf, that is all.
    pub log_tail: f64,
    /// The Gaussian field z, whose covariance is the overlap.
    pub mark: f64,
    /// The logarithm of the mean factor of the leaves below, given the mark.
    log_factor: f64,
    children: u32,
}

/// The cascade of an overlap law whose atoms all have weight.
pub struct Cascade<'a> {
    law: &'a OverlapLaw,
    factors: Option<&'a Factors>,
    vertices: Vec<Vertex>,
    /// The vertices that can have children, by how much the next one is likely to matter.
    queue: BinaryHeap<(i64, usize)>,
    stream: Stream,
}

impl<'a> Cascade<'a> {
    /// The root alone. With `factors`, each leaf's weight is multiplied by the factor of its mark.
    pub fn new(law: &'a OverlapLaw, factors: Option<&'a Factors>, stream: Stream) -> Self {
        let mut cascade =
            Self { law, factors, vertices: Vec::new(), queue: BinaryHeap::new(), stream };
        cascade.plant(0, 0, 0.0, 0.0);
        cascade.enqueue(0);
        cascade
    }

    /// The revealed vertices, parents first.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Whether a vertex is of the last level.
    pub fn is_leaf(&self, vertex: &Vertex) -> bool {
        vertex.level + 1 == self.law.atoms()
    }

    /// Reveals `count` more vertices, each where the tail matters most.
    pub fn grow(&mut self, count: usize) {
        for _ in 0..count {
            let Some((_, parent)) = self.queue.pop() else { return };
            let child = self.reveal(parent);
            self.enqueue(parent);
            self.enqueue(child);
        }
    }

    /// Draws `count` leaves by their weights, without factors. One that lies in a tail is revealed,
    /// so the draws are exact.
    pub fn replicas(&mut self, count: usize) -> Vec<usize> {
        let mut tails: Vec<f64> = self.vertices.iter().map(|v| libm::exp(v.log_tail)).collect();
        let draw = |_| {
            let mut left = self.stream.uniform();
            let holder = tails.iter().position(|tail| {
                left -= tail;
                left < 0.0
            });
            let mut index = holder.unwrap_or(0);
            while !self.is_leaf(&self.vertices[index]) {
                let child = self.reveal(index);
                tails[index] = libm::exp(self.vertices[index].log_tail);
                tails.push(libm::exp(self.vertices[child].log_tail));
                index = child;
            }
            index
        };
        (0..count).map(draw).collect()
    }

    /// γ ∧ η, the level of the last common ancestor of two leaves.
    pub fn common_level(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            (one, other) = (self.vertices[one].parent, self.vertices[other].parent);
        }
        self.vertices[one].level
    }

    /// The share of each vertex's tail, and the logarithm of the total, log Σ v e^X.
    ///
    /// A tail counts with its mean factor. So the total is the mean of the whole cascade's, given
    /// what is revealed, and on average its logarithm falls to the truth as the cascade grows.
    pub fn tails(&self) -> (Vec<f64>, f64) {
        let mut tails: Vec<f64> = self.vertices.iter().map(|v| v.log_tail + v.log_factor).collect();
        let log_total = log_sum_exp(&tails);
        tails.iter_mut().for_each(|tail| *tail = libm::exp(*tail - log_total));
        (tails, log_total)
    }

    /// The share of each vertex with all below it, from those of the [`tails`](Self::tails).
    pub fn weights(&self, tails: &[f64]) -> Vec<f64> {
        let mut weights = tails.to_vec();
        for (index, vertex) in self.vertices.iter().enumerate().skip(1).rev() {
            weights[vertex.parent] += weights[index];
        }
        weights
    }

    /// The chance of each common level for two replicas that are drawn by these shares. Two that
    /// fall in one tail count with their mean chances.
    pub fn level_shares(&self, tails: &[f64]) -> Vec<f64> {
        let atoms = self.law.atoms();
        let (mut together, mut in_tails) = (vec![0.0; atoms + 1], vec![0.0; atoms]);
        for ((vertex, weight), tail) in self.vertices.iter().zip(self.weights(tails)).zip(tails) {
            together[vertex.level] += weight * weight;
            in_tails[vertex.level] += tail * tail / (1.0 + self.crowding(vertex));
        }
        let mut in_tails_above = 0.0;
        for level in 1..atoms {
            in_tails_above += in_tails[level - 1];
            together[level] += in_tails_above * (1.0 - self.law.level(level));
        }
        together.windows(2).map(|pair| pair[0] - pair[1]).collect()
    }

    /// The θ for which the tail of a vertex of level i − 1 splits by PD(ζᵢ, θ).
    fn crowding(&self, vertex: &Vertex) -> f64 {
        f64::from(vertex.children) * self.law.level(vertex.level + 1) - self.law.level(vertex.level)
    }

    fn reveal(&mut self, parent: usize) -> usize {
        self.vertices[parent].children += 1;
        let vertex = self.vertices[parent].clone();
        let shapes = [1.0 - self.law.level(vertex.level + 1), self.crowding(&vertex)];
        // In logarithms, because a gamma variable of small shape underflows.
        let parts = shapes.map(|shape| {
            libm::log(self.stream.gamma(shape + 1.0)) - self.stream.exponential() / shape
        });
        let whole = log_sum_exp(&parts);
        self.vertices[parent].log_tail += parts[1] - whole;
        self.plant(parent, vertex.level + 1, vertex.log_tail + (parts[0] - whole), vertex.mark)
    }

    fn plant(&mut self, parent: usize, level: usize, log_tail: f64, parent_mark: f64) -> usize {
        let mark = parent_mark + self.law.gap(level).sqrt() * self.stream.normal();
        let log_factor = self.factors.map_or(0.0, |factors| factors.log_mean(level, mark));
        self.vertices.push(Vertex { parent, level, log_tail, mark, log_factor, children: 0 });
        self.vertices.len() - 1
    }

    fn enqueue(&mut self, index: usize) {
        let vertex = &self.vertices[index];
        if !self.is_leaf(vertex) {
            let log_size =
                vertex.log_tail + vertex.log_factor - libm::log1p(self.crowding(vertex).max(0.0));
            self.queue.push(((log_size * 1024.0) as i64, index));
        }
    }
}
