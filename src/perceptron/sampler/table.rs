//! βφ as a staircase of whole numbers, so that a pattern costs a move one load and one addition.

use super::Size;
use crate::math::grid;
use crate::perceptron::Model;

/// A 16-bit index needs no check.
pub(super) const CELLS: usize = 1 << 16;
const CENTRE: usize = CELLS / 2;
/// One unit of cost, in units of βH.
pub(super) const COST_UNIT: f64 = 1.0 / 4096.0;
/// The variance of the staircase's error in βH that the cells are made fine enough for.
const TOLERATED_VARIANCE: f64 = 0.005;
const FEWEST_CELLS_PER_UNIT: f64 = 64.0;

/// How far βφ lies below its peak, in each cell of margins.
pub(super) struct Table {
    pub costs: Box<[u32; CELLS]>,
    /// A power of two, so that scaling a pattern by it is exact and round margins are edges.
    pub cells_per_unit: f64,
    /// Whether φ(−x) = φ(x).
    pub is_even: bool,
}

impl Table {
    pub fn new(model: &Model, size: Size) -> Self {
        // No margin exceeds |g|, which is greater than this with probability e⁻²⁴ at most.
        let reach = (size.n as f64).sqrt() + 7.0;
        let cells_per_unit = fineness(model, size, reach);
        let potential = model.potential();
        let cost = |reward: f64| ((model.ceiling() - model.beta() * reward) / COST_UNIT) as u32;
        let mut costs = Box::new([0; CELLS]);
        let (half, mut is_even) = ((reach * cells_per_unit) as usize, true);
        for step in 0..half {
            let x = (step as f64 + 0.5) / cells_per_unit;
            let (above, below) = (potential.eval(x), potential.eval(-x));
            (costs[CENTRE + step], costs[CENTRE - 1 - step]) = (cost(above), cost(below));
            is_even &= (above - below).abs() <= 1e-12 * (1.0 + above.abs());
        }
        // A cell that a jump cuts takes the better side: the last weight can remove a particle
        // that should not be there, but cannot supply one that is missing.
        for x in potential.breaks().iter().flat_map(|x| [x - 1e-9, x + 1e-9]) {
            if let Some(cell) = costs.get_mut((x * cells_per_unit + CENTRE as f64) as usize) {
                *cell = cost(potential.eval(x)).min(*cell);
            }
        }
        Self { costs, cells_per_unit, is_even }
    }

    /// How far βφ(x) lies below its peak, by the table.
    pub fn cost(&self, x: f64) -> f64 {
        COST_UNIT * f64::from(self.costs[(x * self.cells_per_unit + CENTRE as f64) as usize])
    }
}

/// The cells per unit of margin. Fewer stay in the cache; more make the last weight less noisy.
fn fineness(model: &Model, size: Size, reach: f64) -> f64 {
    const STEP: f64 = 1.0 / 32.0;
    let potential = model.potential();
    let mut steepness = 0.0;
    for x in grid::linear(-4.0, 4.0, 257) {
        let rise = model.beta() * (potential.eval(x + STEP / 2.0) - potential.eval(x - STEP / 2.0));
        steepness += rise * rise / STEP * libm::exp(-0.5 * x * x) / std::f64::consts::TAU.sqrt();
    }
    // Margins lie between their free law and their annealed one, so take the steeper E(βφ′)².
    let steepness = steepness.max(potential.information(model.beta()));
    let needed = (size.patterns as f64 * steepness / (12.0 * TOLERATED_VARIANCE)).sqrt();
    let mut cells = FEWEST_CELLS_PER_UNIT;
    while (cells < needed || !potential.is_continuous()) && 2.0 * cells * reach < CENTRE as f64 {
        cells *= 2.0;
    }
    cells
}
