//! The job that solves the dynamics at N = ∞, at the steps at which a run is recorded.

use serde::{Deserialize, Serialize};

use super::schedule::{Agenda, Schedule};
use crate::glass::dynamics::Step;
use crate::glass::mean_field::MeanField;
use crate::glass::mixture::Mixture;
use crate::lab::{Job, Pace, Refusal};
use crate::math::grid::interpolate;
use crate::math::quadrature::Estimate;

/// How many blocks of time the theory crosses beside a simulation, and on its own.
pub const BLOCKS_BESIDE: f64 = 20_000.0;
pub const BLOCKS_ALONE: f64 = 300_000.0;

/// The response is drawn at these shares of the run.
pub const RESPONSE_TIMES: [f64; 3] = [0.01, 0.1, 1.0];

/// The points of each response curve.
const RESPONSE_POINTS: usize = 80;

#[derive(Serialize, Deserialize)]
pub struct Prediction {
    mixture: Mixture,
    step: Step,
    schedule: Schedule,
    /// The last step that the theory reaches.
    pub reach: usize,
}

/// The theory so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Predicted {
    /// At each row.
    pub energy: Vec<Estimate>,
    /// After each wait.
    pub overlaps: Vec<Vec<Estimate>>,
    /// For each of the [`RESPONSE_TIMES`] t, the overlaps and the responses as s rises from 0 to t.
    pub responses: Vec<[Vec<Estimate>; 2]>,
}

impl Prediction {
    /// A job that stops after `blocks` blocks of time, if the run is longer.
    pub fn new(mixture: &Mixture, step: Step, schedule: &Schedule, blocks: f64) -> Self {
        let affordable = blocks * MeanField::block(mixture, step.beta) / step.dt;
        let reach = schedule.steps.min(affordable as usize);
        Self { mixture: mixture.clone(), step, schedule: schedule.clone(), reach }
    }

    /// The steps of the response curves.
    pub fn response_steps(&self) -> Vec<usize> {
        RESPONSE_TIMES.iter().map(|share| (share * self.reach as f64).ceil() as usize).collect()
    }
}

impl Job for Prediction {
    const NAME: &'static str = "mean field";
    type Output = Predicted;

    async fn run(self, pace: Pace<Predicted>) -> Result<Predicted, Refusal> {
        let Self { mixture, step, schedule, reach } = &self;
        let mut theory = MeanField::new(mixture, step.beta);
        let mut agenda = Agenda::new(vec![schedule.rows(), self.response_steps()], schedule);
        let mut found = Predicted::default();
        found.overlaps.resize(schedule.waits.len(), Vec::new());
        while let Some((due, series)) = agenda.pop().filter(|entry| entry.0 <= *reach) {
            let t = due as f64 * step.dt;
            while !theory.advance(t, 8) {
                pace.show(due as f64 / (*reach + 1) as f64, || found.clone()).await;
            }
            match series {
                0 => found.energy.push(theory.energy(t)),
                1 => found.responses.push(response_curve(&mut theory, t, mixture, step.beta)),
                _ => {
                    let s = schedule.waits[series - 2] as f64 * step.dt;
                    found.overlaps[series - 2].push(theory.two_time(t, s).0);
                }
            }
        }
        Ok(found)
    }

    fn seconds(&self) -> f64 {
        let horizon = self.reach as f64 * self.step.dt;
        let blocks = horizon / MeanField::block(&self.mixture, self.step.beta);
        0.01 + 5e-5 * blocks * libm::log(2.0 + blocks)
    }
}

/// The waits crowd towards both s = 0 and s = t, where the curve moves fastest.
fn response_curve(theory: &mut MeanField, t: f64, of: &Mixture, beta: f64) -> [Vec<Estimate>; 2] {
    let reach = libm::log(20.0 + 20.0 * t / MeanField::block(of, beta));
    let mut curve = [Vec::new(), Vec::new()];
    for point in 0..=RESPONSE_POINTS {
        let place = 2.0 * point as f64 / RESPONSE_POINTS as f64 - 1.0;
        let share = 0.5 + 0.5 * libm::tanh(0.5 * reach * place) / libm::tanh(0.5 * reach);
        let (overlap, response) = theory.two_time(t, share * t);
        curve[0].push(overlap);
        curve[1].push(response);
    }
    curve
}

impl Predicted {
    /// 1/T_eff: the slope of the last response curve, between a tenth and four tenths of the way
    /// from its least overlap up to 1. That lies below the plateau of every pure model.
    pub fn effective_beta(&self) -> Option<Estimate> {
        let [overlaps, responses] = self.responses.get(RESPONSE_TIMES.len() - 1)?;
        let (overlap, response) = (values(overlaps, 0, 1.0), values(responses, 0, 1.0));
        let range = 1.0 - overlap[0];
        if range < 0.01 {
            return Some(Estimate { value: 0.0, error: f64::INFINITY });
        }
        let at = |share: f64| interpolate(&overlap, &response, overlap[0] + share * range);
        let slope = |from: f64, to: f64| (at(from) - at(to)) / ((to - from) * range);
        let rounding = 2.0 * responses[0].error / (0.3 * range);
        // The curve is not quite straight, and the chord's halves say by how much.
        let error = rounding + 0.5 * (slope(0.1, 0.25) - slope(0.25, 0.4)).abs();
        Some(Estimate { value: slope(0.1, 0.4), error })
    }
}

/// The values times `scale`, padded with NaN to at least `rows`.
pub fn values(estimates: &[Estimate], rows: usize, scale: f64) -> Vec<f64> {
    column(estimates, rows, &|estimate| scale * estimate.value)
}

/// The same for the errors.
pub fn errors(estimates: &[Estimate], rows: usize, scale: f64) -> Vec<f64> {
    column(estimates, rows, &|estimate| scale * estimate.error)
}

fn column(estimates: &[Estimate], rows: usize, part: &dyn Fn(&Estimate) -> f64) -> Vec<f64> {
    (0..rows.max(estimates.len())).map(|row| estimates.get(row).map_or(f64::NAN, part)).collect()
}
