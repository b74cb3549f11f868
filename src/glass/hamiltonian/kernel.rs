//! H and its gradient in single precision, with each distinct coupling stored once and read once.
//!
//! A monomial's sorted indices split into a head (the lower half) and a tail (the upper half), so
//! each degree is a bilinear form, heads × couplings × tails. Only tails that start at or after a
//! head's end exist; with the tails ordered from the last variable backwards they are a prefix, and
//! the matrix is a staircase. One pass over it, four rows at a time, gives the derivatives with
//! respect to all heads and all tails, for two products and two sums per coupling.

use wide::f32x4;

use super::lanes::{pack, scalars, scalars_mut, total, totals, zeros};
use super::products::{Level, Products, monomial_counts};

/// Four rows by four columns of a staircase.
type Tile = [f32x4; 4];

/// The couplings of one degree.
struct Staircase {
    degree: usize,
    /// Converts a coefficient to the kernel's units.
    scale: f64,
    /// For each group of four rows, where its tiles start; then where the last one ends.
    starts: Vec<usize>,
    tiles: Vec<Tile>,
}

/// A [`Hamiltonian`](super::Hamiltonian) packed for the dynamics.
pub struct Kernel {
    n: usize,
    /// The kernel works with N^(−1/4) σ, which keeps both the monomials and the coefficients of
    /// degree 200 within the range of `f32`.
    shrink: f32,
    /// The kernel holds (H − constant) / unit, so that typed coefficients may have any size.
    unit: f64,
    constant: f64,
    counts: Vec<Vec<usize>>,
    staircases: Vec<Staircase>,
}

/// The scratch space of one evaluation, and its result.
#[derive(Clone)]
pub(crate) struct Workspace {
    heads: Products,
    tails: Products,
    /// The shrunken coordinates, and the same in reverse order.
    coordinates: [Vec<f32x4>; 2],
    /// The Euclidean gradient, in units of [`Kernel::gradient_unit`].
    pub gradient: Vec<f32x4>,
}

impl Kernel {
    /// Room for monomials of these degrees, all with coefficient zero.
    pub(super) fn zero(n: usize, degrees: &[usize], unit: f64) -> Self {
        let shrink = (1.0 / (n as f64).sqrt().sqrt()) as f32;
        let highest = degrees.iter().fold(1, |highest, &degree| highest.max(degree));
        let counts = monomial_counts(n, highest.div_ceil(2));
        let mut staircases = Vec::new();
        for &degree in degrees.iter().filter(|&&degree| degree > 0) {
            let (heads, tails) = (&counts[degree / 2], &counts[degree.div_ceil(2)]);
            let (mut starts, mut end, mut head_end) = (vec![0], 0, 0);
            for row in (0..heads[n - 1]).step_by(4) {
                while heads[head_end] <= row {
                    head_end += 1;
                }
                end += tails[n - 1 - head_end].div_ceil(4);
                starts.push(end);
            }
            let scale = libm::pow(f64::from(shrink), -(degree as f64)) / unit;
            staircases.push(Staircase { degree, scale, starts, tiles: vec![Tile::default(); end] });
        }
        Self { n, shrink, unit, constant: 0.0, counts, staircases }
    }

    /// Sets the coefficient of the monomial with these sorted indices.
    pub(super) fn set(&mut self, indices: &[u32], coefficient: f64) {
        let Some(staircase) = self.staircases.iter_mut().find(|s| s.degree == indices.len()) else {
            self.constant = coefficient;
            return;
        };
        let (head, tail) = indices.split_at(indices.len() / 2);
        let preceding = |place: usize, variable: usize| {
            variable.checked_sub(1).map_or(0, |below| self.counts[place + 1][below])
        };
        let (mut row, mut column) = (0, 0);
        for (place, &index) in head.iter().enumerate() {
            row += preceding(place, index as usize);
        }
        for (place, &index) in tail.iter().rev().enumerate() {
            column += preceding(place, self.n - 1 - index as usize);
        }
        let tile = &mut staircase.tiles[staircase.starts[row / 4] + column / 4];
        tile[row % 4].as_mut_array()[column % 4] = (coefficient * staircase.scale) as f32;
    }

    /// The number of spins.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The bytes that the couplings take, padding included.
    pub fn bytes(&self) -> usize {
        self.staircases.iter().map(|staircase| size_of_val(staircase.tiles.as_slice())).sum()
    }

    /// H and its Euclidean gradient at a point with `n` coordinates.
    pub fn energy_and_gradient(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let mut workspace = self.workspace();
        let energy = self.evaluate(&pack(point), &mut workspace);
        let gradient = scalars(&workspace.gradient)[..self.n].iter();
        (energy, gradient.map(|&slope| f64::from(slope) * self.gradient_unit()).collect())
    }

    /// What multiplies [`Workspace::gradient`] to give ∇H.
    pub(crate) fn gradient_unit(&self) -> f64 {
        self.unit * f64::from(self.shrink)
    }

    pub(crate) fn workspace(&self) -> Workspace {
        let highest = self.staircases.iter().fold(2, |highest, s| highest.max(s.degree));
        Workspace {
            heads: Products::new(&self.counts[..=highest / 2]),
            tails: Products::new(&self.counts),
            coordinates: [zeros(self.n), zeros(self.n)],
            gradient: zeros(self.n),
        }
    }

    /// H at a point, with its Euclidean gradient left in the workspace.
    pub(crate) fn evaluate(&self, point: &[f32x4], workspace: &mut Workspace) -> f64 {
        let Workspace { heads, tails, coordinates: [forward, backward], gradient } = workspace;
        let n = self.n;
        let shrink = f32x4::splat(self.shrink);
        for (shrunk, &x) in forward.iter_mut().zip(point) {
            *shrunk = x * shrink;
        }
        for (to, &from) in scalars_mut(backward)[..n].iter_mut().rev().zip(scalars(forward)) {
            *to = from;
        }
        for (products, coordinates) in [(&mut *heads, &*forward), (&mut *tails, &*backward)] {
            let Level { values, slopes } = &mut products.levels[1];
            for ((value, slope), &x) in values.iter_mut().zip(slopes).zip(coordinates) {
                (*value, *slope) = (x, f32x4::ZERO);
            }
            products.multiply(&self.counts);
        }

        let mut energy = f32x4::ZERO;
        for staircase in &self.staircases {
            let rows = &mut heads.levels[staircase.degree / 2];
            energy += staircase.sweep(rows, &mut tails.levels[staircase.degree.div_ceil(2)]);
        }

        for (products, coordinates) in [(&mut *heads, &*forward), (&mut *tails, &*backward)] {
            products.pull_back(&self.counts, scalars(coordinates));
        }
        let from_heads = &scalars(&heads.levels[1].slopes)[..n];
        let from_tails = &scalars(&tails.levels[1].slopes)[..n];
        for (i, slope) in scalars_mut(gradient)[..n].iter_mut().enumerate() {
            *slope = from_heads[i] + from_tails[n - 1 - i];
        }
        self.constant + self.unit * f64::from(total(energy))
    }
}

impl Staircase {
    /// Adds this degree's slopes to its heads and tails, and returns four parts of its energy.
    #[inline(never)]
    fn sweep(&self, heads: &mut Level, tails: &mut Level) -> f32x4 {
        let mut energy = f32x4::ZERO;
        let rows = heads.values.iter().zip(&mut heads.slopes);
        for ((head, head_slope), span) in rows.zip(self.starts.windows(2)) {
            let tiles = &self.tiles[span[0]..span[1]];
            let values = &tails.values[..tiles.len()];
            let slopes = &mut tails.slopes[..tiles.len()];
            let [a, b, c, d] = *head.as_array();
            let head_values = [f32x4::splat(a), f32x4::splat(b), f32x4::splat(c), f32x4::splat(d)];
            let mut sums = [f32x4::ZERO; 4];
            for column in 0..tiles.len() {
                slopes[column] += apply(&tiles[column], &head_values, values[column], &mut sums);
            }
            let sums = totals(sums);
            *head_slope += sums;
            energy += sums * *head;
        }
        energy
    }
}

/// Adds the tile times the tails to `sums`, and returns the heads times the tile.
#[inline(always)]
fn apply(tile: &Tile, heads: &[f32x4; 4], tails: f32x4, sums: &mut [f32x4; 4]) -> f32x4 {
    let [a, b, c, d] = *tile;
    sums[0] += a * tails;
    sums[1] += b * tails;
    sums[2] += c * tails;
    sums[3] += d * tails;
    (a * heads[0] + b * heads[1]) + (c * heads[2] + d * heads[3])
}
