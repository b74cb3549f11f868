//! The parameters α, β and φ that the perceptron labs share, and the job that solves them.

use serde::{Deserialize, Serialize};

use crate::lab::{Job, Kind, Pace, Parameter, Params, Refusal, Report};
use crate::math::expression::Expression;
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;
use crate::perceptron::{Error, MAX_RSB, Model, Optimality, Potential, Solution, Solver};

pub const ALPHA: Parameter = Parameter::real("alpha", "α", "Patterns per dimension", "2")
    .range(0.0, 1000.0)
    .log_slider(0.1, 20.0);
pub const BETA: Parameter = Parameter::real("beta", "β", "Inverse temperature", "10")
    .range(0.0, 1e6)
    .log_slider(0.3, 100.0);
pub const PHI: Parameter =
    Parameter::new("phi", "φ(x)", "Reward of a margin x", "-tanh(x)^2", Kind::Function);
pub const TRIAL: Parameter =
    Parameter::new("trial", "", "Your own trial, as overlap:weight;…", "", Kind::Pairs);

/// The most atoms of a typed trial.
pub const MOST_ATOMS: usize = 200;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(error.parameter, error.message)
    }
}

/// One perceptron, as it travels to a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct Problem {
    pub phi: Expression,
    pub alpha: f64,
    pub beta: f64,
}

impl Problem {
    pub fn read(params: &Params) -> Self {
        Self {
            phi: params.function("phi").clone(),
            alpha: params.real("alpha"),
            beta: params.real("beta"),
        }
    }

    /// Checks φ and the limit on β.
    pub fn model(self) -> Result<Model, Refusal> {
        Ok(Model::new(Potential::new(self.phi)?, self.alpha, self.beta)?)
    }
}

/// The link's `trial`, if it has one.
pub fn read_trial(params: &Params) -> Result<Option<OverlapLaw>, Refusal> {
    match params.pairs("trial") {
        [] => Ok(None),
        atoms if atoms.len() > MOST_ATOMS => Err(Refusal::new(
            "trial",
            format!("it has {} atoms; use at most {MOST_ATOMS}", atoms.len()),
        )),
        atoms => OverlapLaw::from_atoms(atoms).map(Some).map_err(|why| Refusal::new("trial", why)),
    }
}

/// The refusal for a trial whose recursion cannot be resolved.
pub fn too_deep() -> Refusal {
    Refusal::new(
        "trial",
        "its last overlap is too close to 1 to be resolved at this β; lower either",
    )
}

/// Finds the best trial with at most `rsb` + 1 atoms or, for `None`, with as many as it takes.
#[derive(Serialize, Deserialize)]
pub struct Solve {
    pub problem: Problem,
    pub rsb: Option<usize>,
    /// Whether to keep the curve of g, which a large sweep has no room for.
    pub with_curve: bool,
}

/// What [`Solve`] finds.
#[derive(Serialize, Deserialize)]
pub struct Optimum {
    pub solution: Solution,
    /// False in a partial output, which is [`Solver::so_far`].
    pub finished: bool,
    /// Whether g is nowhere negative.
    pub optimal: bool,
    /// The largest β that φ allows.
    pub beta_limit: f64,
    continuous: bool,
    bounded: bool,
}

impl Job for Solve {
    const NAME: &'static str = "perceptron.solve";
    type Output = Optimum;

    async fn run(self, pace: Pace<Optimum>) -> Result<Optimum, Refusal> {
        let model = self.problem.model()?;
        let potential = model.potential();
        let (continuous, bounded) = (potential.is_continuous(), potential.is_bounded_below());
        let beta_limit = potential.beta_limit();
        let optimum = |mut solution: Solution, finished: bool| {
            let optimal = solution.is_optimal();
            if !self.with_curve {
                solution.optimality = Optimality::default();
            }
            Optimum { solution, finished, optimal, beta_limit, continuous, bounded }
        };
        let mut solver = Solver::new(model, self.rsb);
        loop {
            if let Some(solution) = solver.advance()? {
                return Ok(optimum(solution, true));
            }
            match solver.ladder().len() as f64 {
                0.0 => pace.tick(0.0),
                rungs => pace.show(rungs / (rungs + 4.0), || optimum(solver.so_far(), false)),
            }
            .await;
        }
    }

    fn seconds(&self) -> f64 {
        let rungs = self.rsb.unwrap_or(MAX_RSB).min(5) as f64;
        5e-4 * (1.0 + rungs * rungs) * (1.0 + self.problem.beta.min(600.0) / 20.0)
    }
}

impl Optimum {
    /// Says so if φ lies outside Theorem 1.
    pub fn note_assumptions(&self, report: &mut Report) {
        let fault = match (self.continuous, self.bounded) {
            (true, true) => return,
            (false, true) => "has a jump",
            (true, false) => "is unbounded below",
            (false, false) => "has a jump and is unbounded below",
        };
        report.note(&format!(
            "φ {fault}, and Theorem 1 assumes a bounded continuous one. The formula is evaluated \
             all the same."
        ));
    }
}

/// Reports a value with its error.
pub fn report_estimate(report: &mut Report, name: &str, estimate: Estimate) {
    report.estimate(name, estimate.value, estimate.error);
}
