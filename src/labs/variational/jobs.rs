//! The jobs behind the `perceptron` lab's figures and its typed trial.

use serde::{Deserialize, Serialize};

use super::problem::{Problem, too_deep};
use crate::lab::{Job, Pace, Refusal};
use crate::math::grid::linear;
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;
use crate::math::random::Key;
use crate::perceptron::Optimality;

/// αV + S at one trial.
#[derive(Serialize, Deserialize)]
pub struct Evaluate(pub Problem, pub OverlapLaw);

impl Job for Evaluate {
    const NAME: &'static str = "perceptron.evaluate";
    type Output = Estimate;

    async fn run(self, _: Pace<Estimate>) -> Result<Estimate, Refusal> {
        let Self(problem, law) = self;
        let model = problem.model()?;
        let pattern = model.pattern_value(&law).ok_or_else(too_deep)?;
        let value = model.alpha() * pattern.value + law.entropy().value;
        Ok(Estimate { value, error: model.alpha() * pattern.error + 1e-15 * value.abs() })
    }
}

/// One of the pictures of a trial.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Subject {
    /// One column: the support bound B*.
    SupportBound,
    /// The columns t and g(t).
    Optimality,
    /// The columns x, φ(x) and the density of the margin.
    Margins,
    /// The columns q and αV along the symmetric trials, as far as they compete.
    SymmetricLine,
    /// The reach in x, then U by rows of x, then the paths.
    Control,
}

/// The time steps, rows and paths of [`Subject::Control`].
pub const TIME_STEPS: usize = 120;
pub const ROWS: usize = 121;
const PATHS: u64 = 12;

/// Computes the columns of a picture, or none if the trial is too deep for it.
#[derive(Serialize, Deserialize)]
pub struct Picture(pub Subject, pub Problem, pub OverlapLaw);

impl Job for Picture {
    const NAME: &'static str = "perceptron.picture";
    type Output = Vec<Vec<f64>>;

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let Self(subject, problem, law) = self;
        let model = problem.model()?;
        Ok(match subject {
            Subject::SupportBound => vec![vec![model.support_bound()]],
            Subject::Optimality => {
                model.optimality(&law).map_or(Vec::new(), |Optimality { t, g, .. }| vec![t, g])
            }
            Subject::Margins => {
                let Some(chain) = model.chain(&law) else { return Ok(Vec::new()) };
                let reach = chain.margin_reach();
                let x = linear(-reach, reach, 801);
                let phi = x.iter().map(|&x| model.potential().eval(x)).collect();
                vec![x, phi, chain.margin_density(reach, 801)]
            }
            Subject::SymmetricLine => {
                let (mut overlaps, mut terms) = (Vec::new(), Vec::new());
                let nearest = 0.3 * (1.0 - law.q_max());
                for u in linear(1.0, nearest.sqrt(), 61) {
                    let Some(chain) = model.chain(&OverlapLaw::symmetric(1.0 - u * u)) else {
                        break;
                    };
                    overlaps.push(1.0 - u * u);
                    terms.push(model.alpha() * chain.pattern_value());
                    pace.tick(1.0 - u).await;
                }
                vec![overlaps, terms]
            }
            Subject::Control => {
                let Some(reach) = model.chain(&law).map(|chain| chain.margin_reach()) else {
                    return Ok(Vec::new());
                };
                let Some(control) = model.control(&law, TIME_STEPS, reach) else {
                    return Ok(Vec::new());
                };
                let mut values = Vec::with_capacity(ROWS * TIME_STEPS);
                for x in linear(-reach, reach, ROWS) {
                    values.extend((0..TIME_STEPS).map(|step| control.value(step, x)));
                }
                // The paths illustrate; they are no part of the result, so they need no seed.
                let key = Key::new(0, "controlled paths");
                let paths = (0..PATHS).map(|path| control.path(&mut key.with(path).stream()));
                [vec![reach], values].into_iter().chain(paths).collect()
            }
        })
    }
}
