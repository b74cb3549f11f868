//! H and its gradient in single precision, for any degrees.

use std::mem::take;

use wide::f32x4;

use super::Layout;
use super::Monomials;
use super::products::{Factor, Level, Products, table_sizes};
use super::staircase::Staircase;
use crate::math::lanes::{scalars, scalars_mut, splat, zeros};

/// The couplings of one [`Hamiltonian`](super::Hamiltonian), or of four side by side, packed for
/// the dynamics.
pub struct Kernel {
    n: usize,
    layout: Layout,
    /// The kernel works with N^(−1/4) σ, which keeps both the monomials and the coefficients of
    /// degree 200 within the range of `f32`.
    shrink: f32,
    /// The kernel holds (H − constant) / unit, so that typed coefficients may have any size.
    unit: f64,
    constant: f64,
    sizes: Vec<Vec<usize>>,
    staircases: Vec<Staircase>,
}

/// The scratch space of one evaluation, and its result.
#[derive(Clone)]
pub(crate) struct Workspace {
    heads: Products,
    /// In these the variables are numbered backwards.
    tails: Products,
    /// The Euclidean gradient, in units of [`Kernel::gradient_unit`].
    pub gradient: Vec<f32x4>,
}

impl Kernel {
    /// Room for monomials of these degrees, all with coefficient zero.
    pub(super) fn zero(n: usize, degrees: &[usize], unit: f64, layout: Layout) -> Self {
        let shrink = (1.0 / (n as f64).sqrt().sqrt()) as f32;
        let highest = degrees.iter().fold(1, |highest, &degree| highest.max(degree));
        let sizes = table_sizes(n, highest.div_ceil(2), layout.slots());
        let mut staircases = Vec::new();
        for &degree in degrees.iter().filter(|&&degree| degree > 0) {
            let scale = libm::pow(f64::from(shrink), -(degree as f64)) / unit;
            staircases.push(Staircase::zero(degree, &sizes, scale));
        }
        Self { n, layout, shrink, unit, constant: 0.0, sizes, staircases }
    }

    /// Stores up to `count` more monomials in a slot, and says whether they have run out.
    pub fn load(&mut self, slot: usize, monomials: &mut Monomials, count: usize) -> bool {
        for _ in 0..count {
            let Some((indices, coefficient)) = monomials.next_term() else { return true };
            match self.staircases.iter_mut().find(|stairs| stairs.degree == indices.len()) {
                Some(staircase) => staircase.set(&self.sizes, slot, indices, coefficient),
                None => self.constant = coefficient,
            }
        }
        false
    }

    /// The number of spins.
    pub fn n(&self) -> usize {
        self.n
    }

    /// How the systems share the lanes.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The bytes that the couplings take, padding included.
    pub fn bytes(&self) -> usize {
        self.staircases.iter().map(Staircase::bytes).sum()
    }

    /// H and its Euclidean gradient, for the system in a slot.
    pub fn energy_and_gradient(&self, slot: usize, point: &[f64]) -> (f64, Vec<f64>) {
        let (mut workspace, mut lanes) = (self.workspace(), self.vector());
        self.write(&mut lanes, slot, point);
        let energy = self.evaluate(&lanes, &mut workspace).as_array()[slot];
        (self.energy(energy.into()), self.read(&workspace.gradient, slot, self.gradient_unit()))
    }

    /// A zero vector of every system.
    pub(crate) fn vector(&self) -> Vec<f32x4> {
        zeros(self.n * self.layout.slots())
    }

    /// One system's part of a vector, times `unit`.
    pub(crate) fn read(&self, vector: &[f32x4], slot: usize, unit: f64) -> Vec<f64> {
        let slots = self.layout.slots();
        (0..self.n).map(|i| f64::from(scalars(vector)[i * slots + slot]) * unit).collect()
    }

    /// Sets one system's part of a vector.
    pub(crate) fn write(&self, vector: &mut [f32x4], slot: usize, values: &[f64]) {
        assert!(values.len() == self.n, "a point needs one coordinate per spin");
        for (i, &value) in values.iter().enumerate() {
            scalars_mut(vector)[i * self.layout.slots() + slot] = value as f32;
        }
    }

    /// H from what [`Self::evaluate`] returns.
    pub(crate) fn energy(&self, reduced: f64) -> f64 {
        self.constant + self.unit * reduced
    }

    /// What multiplies [`Workspace::gradient`] to give ∇H.
    pub(crate) fn gradient_unit(&self) -> f64 {
        self.unit * f64::from(self.shrink)
    }

    pub(crate) fn workspace(&self) -> Workspace {
        let highest = self.staircases.iter().fold(2, |highest, s| highest.max(s.degree));
        Workspace {
            heads: Products::new(&self.sizes[..=highest / 2]),
            tails: Products::new(&self.sizes),
            gradient: self.vector(),
        }
    }

    /// In each lane, its system's (H − constant) / unit. The gradient is left in the workspace.
    #[inline(never)]
    pub(crate) fn evaluate(&self, point: &[f32x4], workspace: &mut Workspace) -> f32x4 {
        let Workspace { heads, tails, gradient } = workspace;
        self.scatter(point, heads, tails);
        heads.multiply(&self.sizes);
        tails.multiply(&self.sizes);
        let mut energy = f32x4::ZERO;
        for staircase in &self.staircases {
            let rows = &mut heads.levels[staircase.degree / 2];
            let columns = &mut tails.levels[staircase.degree.div_ceil(2)];
            energy += staircase.sweep(self.layout, rows, columns);
        }
        heads.pull_back(&self.sizes);
        tails.pull_back(&self.sizes);
        self.gather(heads, tails, gradient);
        self.layout.reduce(energy)
    }

    /// Gives both tables their coordinates.
    #[inline(always)]
    fn scatter(&self, point: &[f32x4], heads: &mut Products, tails: &mut Products) {
        let n = self.n;
        let (forward, backward) = (&mut heads.levels[1].values, &mut tails.levels[1].values);
        let factors = heads.factors.iter_mut().zip(tails.factors.iter_mut().rev());
        for (i, (head, tail)) in factors.enumerate() {
            let value = match self.layout {
                Layout::Single => {
                    let x = scalars(point)[i] * self.shrink;
                    (scalars_mut(forward)[i], scalars_mut(backward)[n - 1 - i]) = (x, x);
                    splat(x)
                }
                Layout::Replicas => {
                    let x = point[i] * splat(self.shrink);
                    (forward[i], backward[n - 1 - i]) = (x, x);
                    x
                }
            };
            *head = Factor { value, slope: f32x4::ZERO };
            *tail = *head;
        }
    }

    /// Sums each variable's slopes from both tables, and clears them.
    #[inline(always)]
    fn gather(&self, heads: &mut Products, tails: &mut Products, gradient: &mut [f32x4]) {
        let n = self.n;
        let Level { slopes: forward, .. } = &mut heads.levels[1];
        let Level { slopes: backward, .. } = &mut tails.levels[1];
        for (i, (head, tail)) in heads.factors.iter().zip(tails.factors.iter().rev()).enumerate() {
            let as_factor = self.layout.reduce(head.slope + tail.slope);
            match self.layout {
                Layout::Single => {
                    let rest = take(&mut scalars_mut(forward)[i]);
                    let rest = rest + take(&mut scalars_mut(backward)[n - 1 - i]);
                    scalars_mut(gradient)[i] = as_factor.as_array()[0] + rest;
                }
                Layout::Replicas => {
                    let rest = take(&mut forward[i]) + take(&mut backward[n - 1 - i]);
                    gradient[i] = as_factor + rest;
                }
            }
        }
    }
}
