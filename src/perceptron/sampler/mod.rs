//! The pressure p_N of drawn patterns, by sequential Monte Carlo on the sphere.
//!
//! A [`Population`] starts uniform and is cooled to β: reweighted at each stage, resampled when
//! its weights spread, and moved by Metropolis rotations. The moves read φ from a table, and a last
//! weight corrects for it, so the estimate of Z is that of the true φ. Its logarithm is biased
//! low; [`Readings::summary`] measures by how much.
//!
//! ```
//! use sphereglass::math::random::Key;
//! use sphereglass::perceptron::sampler::{Patterns, Sampler, Size};
//! use sphereglass::perceptron::{Model, Potential};
//!
//! let model = Model::new(Potential::parse("tanh(x)")?, 1.0, 1.0)?;
//! let size = Size::at_density(model.alpha(), 64);
//! let (sampler, patterns) = (Sampler::new(&model, size, 4.0), Patterns::draw(size, 1, 0));
//! let mut population = sampler.population(&patterns, Key::new(1, "example").stream());
//! while population.advance() < 1.0 {}
//! assert!((population.log_z() / 64.0 - 0.1695).abs() < 0.06);
//! # Ok::<(), sphereglass::perceptron::Error>(())
//! ```

mod observations;
mod patterns;
mod population;
mod quartet;
mod readings;
mod route;
mod table;

pub use observations::{Observations, Replica};
pub use patterns::{Patterns, Size};
pub use population::Population;
pub use readings::{Readings, Summary};
pub use route::CHECKPOINTS;

use super::Model;
use crate::math::random::Stream;
use route::Route;
use table::Table;

/// How much work one population gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The size of the population, a multiple of four.
    pub particles: usize,
    /// The temperatures that it passes through.
    pub stages: usize,
    /// The rotations that each particle tries at each stage.
    pub moves: usize,
}

impl Plan {
    /// A plan whose work is proportional to `effort`, which is about 1 for the easiest problems.
    ///
    /// A spread of the energy like √M sets the stages. Most of a greater effort goes to slower
    /// cooling, which helps chains that mix badly more than company does.
    pub fn new(size: Size, effort: f64) -> Self {
        let growth = libm::cbrt(effort);
        let stages = growth * growth * (10.0 + 5.0 * (size.patterns as f64).sqrt());
        Self {
            particles: 4 * (3.0 * growth).round().max(2.0) as usize,
            stages: (stages as usize).max(CHECKPOINTS),
            moves: size.n.max(4),
        }
    }

    /// The rotations tried in all.
    pub fn total_moves(self) -> f64 {
        self.particles as f64 * self.stages as f64 * self.moves as f64
    }
}

/// What all populations of one size, temperature and potential share.
pub struct Sampler<'a> {
    model: &'a Model,
    size: Size,
    plan: Plan,
    table: Table,
    route: Route,
}

impl<'a> Sampler<'a> {
    /// Tabulates the model's βφ and plans the cooling. `size` takes the place of the model's α.
    pub fn new(model: &'a Model, size: Size, effort: f64) -> Self {
        let (plan, table) = (Plan::new(size, effort), Table::new(model, size));
        let route = Route::new(&table, size, plan);
        Self { model, size, plan, table, route }
    }

    /// A uniform population on the sphere, ready to be cooled.
    pub fn population(&self, patterns: &Patterns, stream: Stream) -> Population<'_> {
        Population::new(self, patterns, stream)
    }

    /// A margin that the Gibbs measure may favour, but that is too rare on the way for this effort
    /// to find. All populations would miss it alike, so comparing them would not reveal it.
    pub fn hidden_reward(&self) -> Option<f64> {
        self.route.hidden_reward
    }

    /// Empty histograms with room for this problem's margins.
    pub fn observations(&self) -> Observations {
        Observations::new(self.route.margin_reach, self.table.is_even)
    }
}
