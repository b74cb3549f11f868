//! The Kac–Rice expectations, as jobs.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::glass::kac_rice::{KacRice, Sum, Tabulation};
use crate::glass::mixture::Mixture;
use crate::lab::*;

/// A sum over index-one saddles, with β and the window of H/N.
pub type Query = (Sum, f64, [f64; 2]);

/// The tables for a mixture and N.
#[derive(Serialize, Deserialize)]
pub struct Tabulate(Mixture, usize);

impl Job for Tabulate {
    const NAME: &'static str = "Kac-Rice tables";
    type Output = KacRice;

    async fn run(self, pace: Pace<KacRice>) -> Result<KacRice, Refusal> {
        let mut tabulation = Tabulation::new(&self.0, self.1);
        while let Some(fraction) = tabulation.advance() {
            pace.tick(fraction).await;
        }
        Ok(tabulation.finish())
    }

    fn seconds(&self) -> f64 {
        0.005 + 1e-5 * (self.1 * self.1 * self.1) as f64
    }
}

/// The logarithms of some expected sums.
#[derive(Serialize, Deserialize)]
pub struct Expect(KacRice, Vec<Query>);

impl Job for Expect {
    const NAME: &'static str = "Kac-Rice sums";
    type Output = Vec<f64>;

    async fn run(self, pace: Pace<Vec<f64>>) -> Result<Vec<f64>, Refusal> {
        let mut logs = Vec::new();
        for &(sum, beta, window) in &self.1 {
            logs.push(self.0.log_expected(sum, beta, window));
            pace.tick(logs.len() as f64 / self.1.len() as f64).await;
        }
        Ok(logs)
    }
}

/// The mixture, unless `h` stands in for it.
pub fn mixture(params: &Params) -> Option<&Mixture> {
    params.hamiltonian().is_none().then(|| params.mixture())
}

/// The tables of a random model, once they are there.
pub fn tables(run: &mut Run, params: &Params) -> Option<Rc<KacRice>> {
    run.get(&Tabulate(mixture(params)?.clone(), params.count("n"))).ok()
}

/// The logarithms of the expected sums of a random model, in its own units, once they are there.
pub fn log_expected(run: &mut Run, params: &Params, queries: &[Query]) -> Option<Vec<f64>> {
    let (tables, scale) = (tables(run, params)?, params.scale());
    let normalised =
        |&(sum, beta, [low, high]): &Query| (sum, beta * scale, [low / scale, high / scale]);
    let logs =
        run.get(&Expect((*tables).clone(), queries.iter().map(normalised).collect())).ok()?;
    // α/√|det Q| has this dimension.
    let unit = (3.0 - params.real("n")) / 2.0 * libm::log(scale);
    let restored =
        |(log, query): (&f64, &Query)| if query.0 == Sum::Weight { log + unit } else { *log };
    Some(logs.iter().zip(queries).map(restored).collect())
}
