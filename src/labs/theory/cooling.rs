//! Jobs that solve the statics over a range of temperatures. They do not depend on the chosen β,
//! so moving it reuses them.

use serde::{Deserialize, Serialize};

use crate::glass::mixture::Mixture;
use crate::glass::statics::Statics;
use crate::lab::{Job, Pace, Refusal};
use crate::math::grid;

/// F, the energy, the entropy, q_max and the breakpoint at each β.
#[derive(Serialize, Deserialize)]
pub struct Cooling {
    pub mixture: Mixture,
    pub betas: Vec<f64>,
}

impl Job for Cooling {
    const NAME: &'static str = "cooling";
    type Output = Vec<Vec<f64>>;

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let (statics, mut rows) = (Statics::new(&self.mixture), Vec::new());
        for &beta in &self.betas {
            let state = statics.solve(beta)?;
            let [free_energy, energy, entropy] =
                [state.free_energy, state.energy, state.entropy].map(|estimate| estimate.value);
            rows.push(vec![free_energy, energy, entropy, state.q_max(), state.breakpoint()]);
            pace.tick(rows.len() as f64 / self.betas.len() as f64).await;
        }
        Ok(rows)
    }
}

/// Each phase that is met on cooling, with the temperature at which it begins.
#[derive(Serialize, Deserialize)]
pub struct Transitions(pub Mixture);

impl Transitions {
    /// The error of a temperature, as a share of T_s. It is that of telling a young piece of the
    /// support from none, which is larger than the width at which bisection stops.
    pub const ERROR: f64 = 1e-5;
}

impl Job for Transitions {
    const NAME: &'static str = "transitions";
    type Output = Vec<(f64, String)>;

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let statics = Statics::new(&self.0);
        let phase_at = |temperature: f64| statics.solve(1.0 / temperature).map(|s| s.phase());
        let start = 1.0 / statics.beta_s().value;
        let mut warm = start * (1.0 - 0.1 * Self::ERROR);
        let mut phases = vec![(start, phase_at(warm)?)];
        for next in grid::linear(warm, 0.0, 100) {
            while phase_at(next)? != phases[phases.len() - 1].1 {
                let mut cold = next;
                while warm - cold > 0.01 * Self::ERROR * start {
                    let middle = 0.5 * (warm + cold);
                    let unchanged = phase_at(middle)? == phases[phases.len() - 1].1;
                    *(if unchanged { &mut warm } else { &mut cold }) = middle;
                }
                phases.push((0.5 * (warm + cold), phase_at(cold)?));
                warm = cold;
            }
            warm = next;
            pace.tick(1.0 - next / start).await;
        }
        Ok(phases)
    }
}
