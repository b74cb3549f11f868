//! The slowest mode of one sector, by a block eigensolver (LOBPCG) on ever more harmonics.
//!
//! Each well has one slow mode. They crowd together near zero, so the block grows until it holds
//! all of them and one fast mode besides.

use std::f64::consts::{FRAC_PI_2, PI};

use serde::{Deserialize, Serialize};

use super::harmonics::{Harmonics, Node, Sector};
use super::witten::Witten;
use crate::glass::critical::Field;
use crate::glass::surface::Chart;
use crate::math::linear::{add_scaled, combination, dot, eigen, entrywise, extend_basis, products};
use crate::math::polynomial::power;
use crate::math::quadrature::Estimate;
use crate::math::random::{Key, Stream};

/// The highest degree of harmonics, at N = 3 and N = 4.
pub const MAX_CUTOFF: [usize; 2] = [200, 88];
const MAX_BLOCK: usize = 32;
const MAX_ITERATIONS: u32 = 400;
/// The most work at N = 3 and N = 4, some seconds' worth. One product costs the cut-off to the N,
/// and a Rayleigh–Ritz step three scalar products for each pair of vectors.
const MAX_WORK: [f64; 2] = [1.6e10, 7.5e10];

/// The lowest non-zero eigenvalue of −L in one sector, with its eigenfunction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    /// An upper bound, whose error is the energy in the highest harmonics and in the residual.
    pub rate: Estimate,
    pub sector: Sector,
    /// The highest degree of the harmonics.
    pub cutoff: usize,
    /// Those of f exp(−βH/2).
    pub coefficients: Vec<f64>,
}

/// A [`Mode`] in the making.
pub struct Solver {
    field: Field,
    beta: f64,
    tolerance: f64,
    witten: Witten,
    stream: Stream,
    /// An orthonormal basis that begins with the block, and as much of its image as is known.
    basis: Vec<Vec<f64>>,
    images: Vec<Vec<f64>>,
    block: usize,
    iterations: u32,
    work_left: f64,
    /// The result at the last cut-off.
    mode: Mode,
    done: bool,
}

impl Solver {
    /// Starts on a field with N = 3 or 4, aiming at the relative error `tolerance`. `None` if the
    /// wells at this β are too narrow for [`MAX_CUTOFF`].
    pub fn new(field: Field, beta: f64, sector: Sector, tolerance: f64) -> Option<Self> {
        let (n, mut stream) = (field.n(), Key::new(0, "slowest mode").stream());
        let mut curvature: f64 = 0.0;
        for _ in 0..200 {
            let trace: f64 = field.jet(&stream.on_sphere(n)).hessian.iter().step_by(n).sum();
            curvature = curvature.max(trace / (n - 1) as f64);
        }
        // Every well is resolved from the start, or its mode could be lost for good.
        let width = (5.0 * beta * curvature).sqrt();
        let cutoff = width + (shell(&field) + 4) as f64;
        // Any accuracy takes half as many degrees again.
        (cutoff + width / 2.0 <= MAX_CUTOFF[n - 3] as f64).then(|| {
            let rate = Estimate { value: 0.0, error: 0.0 };
            let mut solver = Self {
                witten: Witten::new(&field, sector, cutoff as usize),
                mode: Mode { rate, sector, cutoff: 0, coefficients: Vec::new() },
                field,
                beta,
                tolerance,
                stream,
                basis: Vec::new(),
                images: Vec::new(),
                block: 0,
                iterations: 0,
                work_left: MAX_WORK[n - 3],
                done: false,
            };
            while solver.block < solver.wanted() + 2 {
                solver.add_random_vector();
                solver.block += 1;
            }
            solver
        })
    }

    /// Does a little work, and returns a guess at the share that is done, or `None` at the end.
    pub fn advance(&mut self) -> Option<f64> {
        if self.done {
            return None;
        }
        if !self.witten.sample(&self.field, self.beta) {
            match self.basis.get(self.images.len()) {
                Some(vector) => self.images.push(self.witten.apply(vector)),
                None => self.iterate(),
            }
        }
        let iterations = f64::from(self.iterations);
        Some((iterations / (iterations + 30.0) + f64::from(self.mode.cutoff > 0)) / 2.0)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Mode {
        while self.advance().is_some() {}
        self.mode
    }

    /// The place of the mode in the spectrum: after the constant, where the sector has that.
    fn wanted(&self) -> usize {
        usize::from(self.mode.sector != Sector::Odd)
    }

    fn add_random_vector(&mut self) {
        let (laplacian, height) = (&self.witten.laplacian, self.witten.cutoff as f64);
        let smooth = |&energy: &f64| self.stream.normal() / (energy + height);
        extend_basis(&mut self.basis, laplacian.iter().map(smooth).collect());
    }

    /// One Rayleigh–Ritz step. The next basis is the block, its last change, and its residuals.
    fn iterate(&mut self) {
        let (size, wanted, height) = (self.basis.len(), self.wanted(), self.witten.height);
        let ritz = eigen(products(&self.basis, &self.images), size);
        let (old_block, fast) = (self.block, 1.2 * ritz.values[wanted] + 2.0 + height / 200.0);
        while self.block < size.min(MAX_BLOCK) && ritz.values[self.block - 1] < fast {
            self.block += 1;
        }
        let mut weights = ritz.vectors[..self.block].to_vec();
        let project = |weights: &[Vec<f64>], vectors: &[Vec<f64>]| -> Vec<Vec<f64>> {
            weights.iter().map(|weights| combination(weights, vectors)).collect()
        };
        let mut basis = project(&weights, &self.basis);
        let mut images = project(&weights, &self.images);

        let kinetic: Vec<f64> = self.witten.laplacian.iter().map(|l| l + height).collect();
        let inverse: Vec<f64> = kinetic.iter().map(|energy| 1.0 / energy).collect();
        let mut tail = 0.0;
        for (place, &degree) in self.witten.harmonics.degrees.iter().enumerate() {
            if degree + shell(&self.field) > self.witten.cutoff {
                tail += kinetic[place]
                    * basis[..=wanted].iter().map(|x| x[place] * x[place]).sum::<f64>();
            }
        }
        // Below rounding error a Ritz value says nothing, and the last cut-off's result stands in.
        let last = self.mode.rate.value * self.field.n() as f64;
        let value = if ritz.values[wanted] > 1e-13 * height { ritz.values[wanted] } else { last };
        let stiffness = 1.0 + height / ritz.values[self.block - 1].max(1.0);
        let floor = 1e-27 * height * stiffness;
        let goal = (0.1 * self.tolerance * value).max(0.01 * tail).max(floor);
        let (mut corrections, mut error) = (Vec::new(), 0.0);
        for (place, &value) in ritz.values[..self.block].iter().enumerate() {
            let mut residual = images[place].clone();
            add_scaled(&mut residual, -value, &basis[place]);
            let correction = entrywise(&residual, &inverse);
            let energy = stiffness * dot(&residual, &correction);
            // The errors of higher modes enter only at second order.
            let allowed =
                if place > wanted { goal.max(1e-2 * (value - 1e-13 * height)) } else { goal };
            error += if place > wanted { 0.0 } else { energy };
            if energy > allowed {
                corrections.push(correction);
                let mut change = ritz.vectors[place].clone();
                change[..old_block].fill(0.0);
                extend_basis(&mut weights, change);
            }
        }
        self.iterations += 1;
        self.work_left -=
            corrections.len() as f64 * power(self.witten.cutoff as f64, self.field.n() as u32);
        self.work_left -= 3.0 * (size * size) as f64 * kinetic.len() as f64;
        if corrections.is_empty() || self.iterations == MAX_ITERATIONS || self.work_left < 0.0 {
            return self.conclude(basis, tail, error + floor, floor);
        }
        basis.extend(project(&weights[self.block..], &self.basis));
        images.extend(project(&weights[self.block..], &self.images));
        (self.basis, self.images) = (basis, images);
        for correction in corrections {
            extend_basis(&mut self.basis, correction);
        }
    }

    /// Reads the result off a converged block, and raises the cut-off unless it is good enough.
    fn conclude(&mut self, block: Vec<Vec<f64>>, tail: f64, residual: f64, floor: f64) {
        let (n, wanted, cutoff) = (self.field.n(), self.wanted(), self.witten.cutoff);
        let exact = eigen(self.witten.dirichlet_form(&block), block.len());
        let (value, error) = (exact.values[wanted].abs(), tail + residual);
        self.mode.rate =
            Estimate { value: value / n as f64, error: (error + 1e-13 * value) / n as f64 };
        self.mode.coefficients = combination(&exact.vectors[wanted], &block);
        self.mode.cutoff = cutoff;
        let goal = (self.tolerance * value).max(10.0 * floor);
        self.done = error <= goal || cutoff == MAX_CUTOFF[n - 3] || self.work_left < 0.0;
        if self.done {
            return;
        }
        // The coefficients of a narrow well fall off like a Gaussian.
        let digits = |energy: f64| libm::log(self.witten.height / energy).max(1.0);
        let factor = (digits(goal / 10.0) / digits(tail)).sqrt().min(1.4);
        let next = ((cutoff as f64 * factor) as usize + 4).max(cutoff + 4).min(MAX_CUTOFF[n - 3]);
        self.witten = Witten::new(&self.field, self.mode.sector, next);
        (self.basis, self.images, self.iterations) = (Vec::new(), Vec::new(), 0);
        for vector in block {
            let mut old = vector.into_iter();
            let padded = |&degree: &usize| if degree <= cutoff { old.next() } else { None };
            let entries = self.witten.harmonics.degrees.iter().map(padded);
            self.basis.push(entries.map(|entry| entry.unwrap_or(0.0)).collect());
        }
        self.add_random_vector();
    }
}

/// How many of the highest degrees measure the truncation error. H couples degrees this far apart.
fn shell(field: &Field) -> usize {
    field.degree().max(4)
}

impl Mode {
    /// The eigenfunction f over the sphere, or at N = 4 over its section x₄ = 0, scaled to a
    /// largest size of 1. It is NaN where the Gibbs density is too small to determine it.
    pub fn chart(&self, n: usize, beta: f64, energies: &Chart) -> Chart {
        let rows = energies.rows;
        let node = |j: usize| Node::new(PI * (j as f64 + 0.5) / rows as f64, 1.0);
        let mut nodes: Vec<Vec<Node>> = [2 * rows, rows].map(|k| (0..k).map(node).collect()).into();
        if n == 4 {
            nodes.push(vec![Node::new(FRAC_PI_2, 1.0)]);
        }
        let harmonics = Harmonics::new(&nodes, self.cutoff, self.sector, None);
        let mut values = harmonics.synthesise(&self.coefficients);
        let lowest = energies.values.iter().fold(f64::INFINITY, |a, &b| a.min(b));
        let (noise, mut largest) = (self.rate.error.sqrt() / self.cutoff as f64, 0.0f64);
        for (value, energy) in values.iter_mut().zip(&energies.values) {
            let amplitude = libm::exp(beta * (lowest - energy) / 2.0);
            let known = amplitude > 10.0 * noise || value.abs() > 100.0 * noise;
            *value = if known { *value / amplitude } else { f64::NAN };
            largest = if value.abs() > largest.abs() { *value } else { largest };
        }
        values.iter_mut().for_each(|value| *value /= largest);
        Chart { rows, values }
    }
}
