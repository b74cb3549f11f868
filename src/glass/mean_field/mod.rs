//! Langevin dynamics at N = ∞ from a uniform start: the Crisanti–Horner–Sommers–Cugliandolo–Kurchan
//! equations for the overlap C(t, s) and the response R(t, s).
//!
//! They are solved on three grids that differ only in how finely they cut the same blocks of time.
//! The error of each is even in its step, so extrapolation removes the first two orders and
//! measures what is left. The cost grows as t log² t, and the memory as log² t.

mod aging;
mod mesh;
mod scheme;

use std::ops::Range;

pub use aging::Aging;
use mesh::FULL_STEP;
use scheme::{Row, Scheme};

use super::dynamics::force_and_noise;
use super::mixture::Mixture;
use crate::math::quadrature::Estimate;

/// The cells per block of the three grids.
const CELLS: [usize; 3] = [2, 3, 4];

/// Bounds on what extrapolation cannot see: the interpolation, and the part of the error that is not
/// smooth in the step. The tests hold them against finer grids and exact solutions.
const ENERGY_FLOOR: f64 = 3e-5;
const OVERLAP_FLOOR: f64 = 5e-5;
const RESPONSE_FLOOR: f64 = 2e-4;

/// The points of each interpolation.
const STENCIL: usize = 6;

/// The solution, which moves forward in time and remembers only its latest stretch.
///
/// ```
/// use sphereglass::glass::{mean_field::MeanField, mixture::Mixture};
///
/// let mut theory = MeanField::new(&Mixture::pure(4)?, 2.5);
/// assert!((theory.energy(1.0).value + 1.29835).abs() < 1e-5);
/// let (overlap, _response) = theory.two_time(2.0, 1.0);
/// assert!(overlap.value < 1.0 && overlap.error < 1e-4);
/// # Ok::<(), sphereglass::glass::mixture::MixtureError>(())
/// ```
pub struct MeanField {
    force: f64,
    block: f64,
    grids: Vec<Grid>,
}

struct Grid {
    scheme: Scheme,
    latest: Vec<Row>,
}

impl MeanField {
    /// The solution at t = 0. `beta` may be infinite.
    pub fn new(mixture: &Mixture, beta: f64) -> Self {
        Self::refined(mixture, beta, 1)
    }

    /// The same on grids with `refinement` times as many cells, at the cube of that in cost.
    pub fn refined(mixture: &Mixture, beta: f64, refinement: usize) -> Self {
        let block = Self::block(mixture, beta);
        let tick = block / FULL_STEP as f64;
        let grid = |cells: &usize| {
            let scheme = Scheme::new(mixture.clone(), beta, tick, cells * refinement);
            Grid { latest: vec![scheme.row()], scheme }
        };
        Self { force: force_and_noise(beta).0, block, grids: CELLS.iter().map(grid).collect() }
    }

    /// The length of a block of time: about the solution's fastest scale. The work to reach `t` is
    /// proportional to `t` over this.
    pub fn block(mixture: &Mixture, beta: f64) -> f64 {
        let (force, noise) = force_and_noise(beta);
        let curvature = mixture.derivative(2, 1.0);
        let kernel_decay = 2.0 + mixture.derivative(3, 1.0) / curvature;
        1.0 / (noise * kernel_decay + 2.0 * force * curvature.sqrt())
    }

    /// Takes at most `count` steps on each grid towards time `t`, and says whether it is reached.
    pub fn advance(&mut self, t: f64, count: usize) -> bool {
        let mut reached = true;
        for Grid { scheme, latest } in &mut self.grids {
            let behind = |rows: &[Row]| rows.len() < STENCIL || rows[STENCIL / 2].time < t;
            for _ in 0..count {
                if !behind(latest) {
                    break;
                }
                scheme.step();
                latest.push(scheme.row());
                if latest.len() > STENCIL {
                    latest.remove(0);
                }
            }
            reached &= !behind(latest);
        }
        reached
    }

    /// The energy e(t). Times must be asked for in ascending order, here and in
    /// [`Self::two_time`].
    pub fn energy(&mut self, t: f64) -> Estimate {
        self.extrapolate(t, ENERGY_FLOOR, &|row| row.energy)
    }

    /// C(t, s), and the response at t to a field that acts since s, which is β(1 − C) in
    /// equilibrium. 0 ≤ s ≤ t.
    pub fn two_time(&mut self, t: f64, s: f64) -> (Estimate, Estimate) {
        // Along a ray of fixed s/t the solution is smooth, even near s = t.
        let ratio = if t > 0.0 { s / t } else { 1.0 };
        let on_ray = |row: &Row, part: usize| {
            let s = ratio * row.time;
            let nodes = stencil(&row.waits, s);
            let value = |k: usize| row.values[nodes[k]].as_array()[part];
            interpolate(s, 0..nodes.len(), &|k| row.waits[nodes[k]], &value)
        };
        let force = self.force;
        // Over thousands of blocks the error of the coarse cells builds up, and then levels off.
        let growth = 1.0 + (t / (2000.0 * self.block)).min(2.0);
        let overlap = self.extrapolate(t, growth * OVERLAP_FLOOR, &|row| on_ray(row, 0));
        (overlap, self.extrapolate(t, RESPONSE_FLOOR, &|row| force * on_ray(row, 1)))
    }

    /// A quantity at time `t` and step zero. Its error is the change from the two finest grids'
    /// extrapolation to that of all three, plus `floor`.
    fn extrapolate(&mut self, t: f64, floor: f64, quantity: &dyn Fn(&Row) -> f64) -> Estimate {
        self.advance(t, usize::MAX);
        let mut values = [0.0; CELLS.len()];
        for (value, Grid { latest, .. }) in values.iter_mut().zip(&self.grids) {
            assert!(latest[0].time <= t, "times must be asked for in ascending order");
            *value = interpolate(t, 0..STENCIL, &|i| latest[i].time, &|i| quantity(&latest[i]));
        }
        let squared_step = |grid: usize| 1.0 / (CELLS[grid] * CELLS[grid]) as f64;
        let from = |grid: usize| interpolate(0.0, grid..CELLS.len(), &squared_step, &|i| values[i]);
        Estimate { value: from(0), error: floor + (from(0) - from(1)).abs() }
    }
}

/// The nodes nearest to `x`, no closer to each other than the two around it. Crowded nodes on one
/// side would magnify the kinks that the error has where the step changes.
fn stencil(nodes: &[f64], x: f64) -> Vec<usize> {
    let mut high = nodes.partition_point(|&node| node < x).max(1).min(nodes.len() - 1);
    let Some(mut low) = high.checked_sub(1) else { return vec![0] };
    let spacing = 0.99 * (nodes[high] - nodes[low]);
    let mut chosen = vec![low, high];
    while chosen.len() < STENCIL {
        let below = (0..low).rev().find(|&j| nodes[low] - nodes[j] > spacing);
        let above = (high..nodes.len()).find(|&j| nodes[j] - nodes[high] > spacing);
        (low, high) = match (below, above) {
            (Some(below), Some(above)) if x - nodes[below] < nodes[above] - x => (below, high),
            (_, Some(above)) => (low, above),
            (Some(below), None) => (below, high),
            (None, None) => break,
        };
        chosen.push(if chosen.contains(&low) { high } else { low });
    }
    chosen
}

/// The polynomial through some points, at `x`.
fn interpolate(
    x: f64,
    points: Range<usize>,
    abscissa: &dyn Fn(usize) -> f64,
    ordinate: &dyn Fn(usize) -> f64,
) -> f64 {
    let mut sum = 0.0;
    for i in points.clone() {
        let mut term = ordinate(i);
        for j in points.clone().filter(|&j| j != i) {
            term *= (x - abscissa(j)) / (abscissa(i) - abscissa(j));
        }
        sum += term;
    }
    sum
}
