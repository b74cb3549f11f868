//! The backward recursion for U(t, x), and the tilted Gaussian chain that runs forward through it.
//!
//! With q₋₁ = 0 and a last step of level 1 up to t = 1, where U = f,
//!
//! Uᵢ₋₁(x) = (1/ζᵢ) log E exp ζᵢUᵢ(x + √(qᵢ − qᵢ₋₁) G),  and  V = U₋₁(0).
//!
//! Each Uᵢ has its own grid: as long as the chain can wander, and as fine as its sharpest bend.

use std::cell::{Cell, OnceCell};

use super::Model;
use super::model::Quadrature;
use super::smoothing::{Grid, Kernel, Narrow, Wide};
use crate::math::linear::{dot, scaled};
use crate::math::overlap::OverlapLaw;

/// Grid points per standard deviation of whatever Gaussian a grid must resolve.
const POINTS_PER_DEVIATION: f64 = 2.5;
/// A bend like log(1 + eᵏˣ) needs k times the grid's step to be at most about this.
const SHARPNESS_PER_CELL: f64 = 1.12;
/// A grid keeps this many points on each side, so that stencils read real data.
const FEWEST_POINTS: usize = 17;
const MOST_POINTS: f64 = 150_000.0;
/// Below this level, dividing a logarithm by it would magnify rounding too much.
const SMALL_LEVEL: f64 = 3e-3;
/// Lower levels count as 0.
const LOWEST_LEVEL: f64 = 1e-12;

/// U at one time, with the kernel that leads from there to the next time.
pub(super) struct Slice {
    pub grid: Grid,
    /// U, less the model's ceiling.
    pub values: Vec<f64>,
    /// ∂U/∂x.
    pub slopes: Vec<f64>,
    /// The level ζ of the step that follows.
    level: f64,
    kernel: Box<dyn Kernel>,
    sums: Vec<f64>,
}

impl Slice {
    /// Smooths the next time's U by `kernel`. `later` holds its values and slopes.
    fn new(grid: Grid, level: f64, kernel: Box<dyn Kernel>, later: [&[f64]; 2]) -> Self {
        let (sums, mut slopes) = kernel.sums(later[1]);
        slopes.iter_mut().zip(&sums).for_each(|(slope, sum)| *slope /= sum);
        let mut slice = Self { grid, values: Vec::new(), slopes, level, kernel, sums };
        slice.values = if level == 0.0 {
            slice.means(later[0])
        } else if level < SMALL_LEVEL && later[0].iter().all(|value| level * value > -3.0) {
            // E e^ζU is one over the tilted mean of e^−ζU, whose distance from 1 keeps its digits.
            let excesses: Vec<f64> =
                later[0].iter().map(|value| libm::expm1(-level * value)).collect();
            slice.means(&excesses).into_iter().map(|mean| -libm::log1p(mean) / level).collect()
        } else {
            let (scaled_sums, inverse) =
                (slice.sums.iter().zip(slice.kernel.log_scales()), 1.0 / level);
            scaled_sums.map(|(&sum, log_scale)| (libm::log(sum) + log_scale) * inverse).collect()
        };
        slice
    }

    /// At each point, the mean of `payload` one step of the tilted chain later.
    fn means(&self, payload: &[f64]) -> Vec<f64> {
        self.kernel.sums(payload).1.iter().zip(&self.sums).map(|(total, sum)| total / sum).collect()
    }

    /// The law one step later of a chain that has `masses` here.
    fn advance(&self, masses: &[f64]) -> Vec<f64> {
        let factors: Vec<f64> =
            masses.iter().zip(&self.sums).map(|(mass, sum)| mass / sum).collect();
        self.kernel.spread(&factors)
    }

    /// k times the step, for the bend like log(1 + eᵏˣ) that matches the sharpest one of ζU.
    /// Concavity, at most 1/`tail`, can hide part of it.
    fn sharpness(&self, tail: f64) -> f64 {
        let rises =
            self.slopes.iter().zip(self.slopes.iter().skip(3)).map(|(low, high)| high - low);
        let rise = rises.fold(0.0, |most, rise| if rise > most { rise } else { most });
        let bend =
            self.level * self.grid.step * (rise + (3.0 * self.grid.step / tail).min(2.0 * rise));
        (bend * (bend * bend + 16.0 / 9.0).sqrt()).sqrt()
    }
}

/// The solved recursion of one trial.
pub struct Chain<'a> {
    pub(super) model: &'a Model,
    law: OverlapLaw,
    quadrature: &'a Quadrature,
    /// U at t = 0 and then at each atom.
    pub(super) slices: Vec<Slice>,
    masses: OnceCell<Vec<Vec<f64>>>,
}

/// A trial's value with all its derivatives, through Γ(t) = α E Uₓ(t, Xₜ)² − A(t).
#[derive(Clone, Debug)]
pub struct Gradient {
    /// αV + S.
    pub value: f64,
    /// Γ at each atom. The derivative in qᵢ is −½wᵢΓ(qᵢ).
    pub gamma: Vec<f64>,
    /// The derivative in each level ζᵢ, which is ½∫Γ over its interval.
    pub by_level: Vec<f64>,
}

impl Model {
    /// Solves the recursion for `trial`. `None` if its last atom is too close to 1 to be resolved.
    pub fn chain(&self, trial: &OverlapLaw) -> Option<Chain<'_>> {
        self.chain_covering(trial, 0.0)
    }

    /// As [`Model::chain`], with every grid after t = 0 reaching at least as far as `cover`.
    pub(super) fn chain_covering(&self, law: &OverlapLaw, cover: f64) -> Option<Chain<'_>> {
        let mut tail = 1.0 - law.q_max();
        let quadrature = self.quadrature(tail)?;
        let lowest = law.levels().iter().find(|&&level| level >= LOWEST_LEVEL);
        let cutoff = self.cutoff(lowest.map_or(1.0, |level| 1.0 / level));
        let mut slices: Vec<Slice> = Vec::with_capacity(law.atoms() + 1);
        for index in (0..=law.atoms()).rev() {
            let time = if index == 0 { 0.0 } else { law.overlaps()[index - 1] };
            let reach = self.reach(time, law.level(index.saturating_sub(1)), cutoff);
            let reach = if time == 0.0 { 0.0 } else { reach + cover };
            let level = if law.level(index) < LOWEST_LEVEL { 0.0 } else { law.level(index) };
            let step = Step { time, reach, tail, resolution: self.resolution() };
            let slice = match slices.last() {
                None => {
                    let build = |grid| first_slice(quadrature, tail, grid, cutoff);
                    step.refine(0.0, tail, &quadrature.refinement, &build)?
                }
                Some(later) => {
                    tail += level * law.gap(index);
                    Step { tail, ..step }.back_from(later, level, law.gap(index), cutoff)?
                }
            };
            slices.push(slice);
        }
        slices.reverse();
        let chain =
            Chain { model: self, law: law.clone(), quadrature, slices, masses: OnceCell::new() };
        chain.pattern_value().is_finite().then_some(chain)
    }
}

/// U at the last atom, from the quadrature of e^f.
fn first_slice(quadrature: &Quadrature, variance: f64, grid: Grid, cutoff: f64) -> Slice {
    let kernel = Wide::new(&quadrature.nodes, &quadrature.log_weights, variance, grid, cutoff);
    // f may have no derivative, so the slope comes from the mean displacement.
    let mut slice = Slice::new(grid, 1.0, Box::new(kernel), [&[], &quadrature.nodes]);
    for (index, slope) in slice.slopes.iter_mut().enumerate() {
        *slope = (*slope - grid.point(index)) / variance;
    }
    slice
}

/// What the grid at one time must satisfy.
struct Step {
    time: f64,
    reach: f64,
    /// D at that time.
    tail: f64,
    resolution: f64,
}

impl Step {
    fn back_from(&self, later: &Slice, level: f64, variance: f64, cutoff: f64) -> Option<Slice> {
        let (step, data) = (later.grid.step, [&later.values[..], &later.slopes[..]]);
        let mut exponents = scaled(level, &later.values);
        if variance < Narrow::WIDEST * step * step {
            let fewest = if self.time == 0.0 { 0 } else { FEWEST_POINTS };
            let half = ((self.reach / step).ceil() as usize).max(fewest).min(later.grid.half);
            let grid = Grid { step, half };
            let kernel = Narrow::new(&exponents, variance / (step * step), grid.len());
            return Some(Slice::new(grid, level, Box::new(kernel), data));
        }
        let (nodes, log_step) = (later.grid.points(), libm::log(step));
        exponents.iter_mut().for_each(|exponent| *exponent += log_step);
        if exponents.iter().any(|exponent| !exponent.is_finite()) {
            return None;
        }
        self.refine(step, variance, &Cell::new(1.0), &|grid| {
            let kernel = Wide::new(&nodes, &exponents, variance, grid, cutoff);
            Slice::new(grid, level, Box::new(kernel), data)
        })
    }

    /// Builds the slice on finer and finer grids until its bends are resolved. It is data of step
    /// `later_step`, smoothed by `variance`. `refinement` is how much finer than for smooth data the
    /// grid was last time, which saves a coarse attempt for a similar trial.
    fn refine(
        &self,
        later_step: f64,
        variance: f64,
        refinement: &Cell<f64>,
        build: &dyn Fn(Grid) -> Slice,
    ) -> Option<Slice> {
        if self.time == 0.0 {
            return Some(build(Grid { step: variance.sqrt(), half: 0 }));
        }
        let density = POINTS_PER_DEVIATION * self.resolution;
        let smooth_step = (later_step * later_step + variance / (density * density)).sqrt();
        let coarsest = smooth_step.min(self.time.sqrt() / density);
        let mut may_coarsen = refinement.get() > 1.0;
        loop {
            let step = coarsest / refinement.get();
            if self.reach > MOST_POINTS * step {
                refinement.set(1.0);
                return None;
            }
            let slice = build(Grid { step, half: (self.reach / step).ceil() as usize });
            let excess = slice.sharpness(self.tail) * self.resolution / SHARPNESS_PER_CELL;
            if excess.is_nan() {
                return None;
            }
            if excess < 1.1 && (excess > 0.8 || !may_coarsen) {
                return Some(slice);
            }
            refinement.set((refinement.get() * excess).max(1.0));
            may_coarsen = false;
        }
    }
}

fn mean_square(masses: &[f64], values: &[f64]) -> f64 {
    masses.iter().zip(values).map(|(mass, value)| mass * value * value).sum()
}

impl Chain<'_> {
    /// V(m), the gain in log Z from one more pattern.
    pub fn pattern_value(&self) -> f64 {
        self.slices[0].values[0] + self.model.ceiling()
    }

    /// The law of the chain on each slice's grid.
    fn masses(&self) -> &[Vec<f64>] {
        self.masses.get_or_init(|| {
            let mut masses = vec![vec![1.0]];
            for (index, slice) in self.slices[..self.law.atoms()].iter().enumerate() {
                masses.push(slice.advance(&masses[index]));
            }
            masses
        })
    }

    /// The value of the trial and its whole gradient, from one forward pass.
    pub fn gradient(&self) -> Gradient {
        let (alpha, entropy, masses) = (self.model.alpha(), self.law.entropy(), self.masses());
        // Measuring U from V keeps the differences below from cancelling.
        let origin = self.slices[0].values[0];
        let moments = |index: usize| {
            let pairs = masses[index].iter().zip(&self.slices[index].values);
            pairs.fold([0.0; 2], |[mean, square], (mass, value)| {
                let part = mass * (value - origin);
                [mean + part, square + part * (value - origin)]
            })
        };
        let (mut gamma, mut by_level, mut before) = (Vec::new(), Vec::new(), [0.0; 2]);
        for i in 0..self.law.atoms() {
            let slope_square = mean_square(&masses[i + 1], &self.slices[i + 1].slopes);
            gamma.push(alpha * slope_square - entropy.field[i]);
            // By Itô's formula dU = ½ζUₓ² dt + Uₓ dB, which gives ∫E Uₓ² dt in either case.
            let (level, after) = (self.slices[i].level, moments(i + 1));
            let area = if level == 0.0 {
                after[1] - before[1]
            } else {
                2.0 * (after[0] - before[0]) / level
            };
            by_level.push(0.5 * (alpha * area - entropy.field_area[i]));
            before = after;
        }
        Gradient { value: alpha * self.pattern_value() + entropy.value, gamma, by_level }
    }

    /// αD(qᵢ)² E Uₓₓ² at each atom, which is stable against splitting while this is below 1.
    pub fn replicons(&self) -> Vec<f64> {
        let (masses, atoms) = (self.masses(), self.law.atoms());
        let (top, variance) = (&self.slices[atoms], 1.0 - self.law.q_max());
        let squares: Vec<f64> = self.quadrature.nodes.iter().map(|y| y * y).collect();
        let mut curvatures = top.means(&squares);
        for (index, curvature) in curvatures.iter_mut().enumerate() {
            let mean = top.grid.point(index) + variance * top.slopes[index];
            *curvature = ((*curvature - mean * mean) / variance - 1.0) / variance;
        }
        let mut replicons = vec![0.0; atoms];
        for (i, tail) in self.law.tails().into_iter().enumerate().rev() {
            replicons[i] =
                self.model.alpha() * tail * tail * mean_square(&masses[i + 1], &curvatures);
            // Uₓₓ + ζUₓ² is a martingale over one step.
            let earlier = &self.slices[i];
            let add_squares = |values: &mut [f64], slopes: &[f64], factor: f64| {
                values
                    .iter_mut()
                    .zip(slopes)
                    .for_each(|(value, slope)| *value += factor * slope * slope);
            };
            add_squares(&mut curvatures, &self.slices[i + 1].slopes, earlier.level);
            curvatures = earlier.means(&curvatures);
            add_squares(&mut curvatures, &earlier.slopes, -earlier.level);
        }
        replicons
    }

    /// E φ(X₁), the mean reward of a pattern. At a minimiser, it is (1/α) ∂P/∂β.
    pub fn reward(&self) -> f64 {
        let (atoms, potential) = (self.law.atoms(), self.model.potential());
        if self.model.beta() == 0.0 {
            return potential.mean();
        }
        let rewards = self.slices[atoms].means(&self.quadrature.rewards);
        potential.peak().1 + dot(&self.masses()[atoms], &rewards) / self.model.beta()
    }

    /// A whole distance from 0, at least 4, that holds nearly all the margins.
    pub fn margin_reach(&self) -> f64 {
        let (top, masses) = (&self.slices[self.law.atoms()], &self.masses()[self.law.atoms()]);
        let ends = top.means(&self.quadrature.nodes);
        let likely =
            ends.iter().zip(masses).filter(|(_, mass)| **mass > 0.02 / masses.len() as f64);
        likely.fold(3.0, |reach: f64, (end, _)| reach.max(end.abs())).round() + 1.0
    }

    /// The density of a pattern's margin X₁ at `count` even steps from `-reach` to `reach`.
    /// `count` is odd.
    pub fn margin_density(&self, reach: f64, count: usize) -> Vec<f64> {
        let (model, top) = (self.model, &self.slices[self.law.atoms()]);
        let grid = Grid { step: 2.0 * reach / (count - 1) as f64, half: count / 2 };
        // Stencils leave ripples of either sign where the law has no mass.
        let log_mass = |mass: &f64| libm::log(mass.max(1e-300));
        let masses = &self.masses()[self.law.atoms()];
        let exponents: Vec<f64> =
            masses.iter().zip(&top.values).map(|(m, u)| log_mass(m) - u).collect();
        let kernel = Wide::new(&top.grid.points(), &exponents, 1.0 - self.law.q_max(), grid, 25.0);
        let sums = kernel.sums(&exponents).0;
        (0..grid.len())
            .map(|index| {
                let f = model.beta() * model.potential().eval(grid.point(index)) - model.ceiling();
                libm::exp(f + kernel.log_scales()[index] + libm::log(sums[index]))
            })
            .collect()
    }
}
