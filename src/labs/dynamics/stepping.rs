//! The step and the length of a run, as the three labs read them from a link.

use super::model;
use crate::glass::dynamics::{Step, Stiffness};
use crate::lab::{Parameter, Params, Quantity, Refusal, Report};
use crate::math::digits::{exact, rounded, short};

const MAX_STEPS: f64 = 1e9;

pub const DT: Parameter = Parameter::real("dt", "dt", "Time step", "auto")
    .positive(1.0)
    .or(&["auto"])
    .log_slider(1e-4, 0.02);

pub const STEPS: Parameter = Parameter::integer("steps", "", "Steps of each run", "20000")
    .range(1.0, MAX_STEPS)
    .log_slider(1e3, 1e6);

pub const SAMPLES: Parameter = Parameter::integer("samples", "", "Landscapes", "4");

pub const STEP: Quantity = Quantity::new("step", "dt", "The step that was taken");
pub const HORIZON: Quantity = Quantity::new("horizon", "t_{max}", "The time at which runs end");

/// The time step in the user's units, which differ from the kernel's under `normalise=off`.
#[derive(Clone, Copy)]
pub struct Stepping {
    pub dt: f64,
    pub steps: usize,
    /// The user's H over the kernel's.
    pub scale: f64,
    /// That of the kernel's H.
    pub stiffness: Stiffness,
    /// The largest β of the run.
    coldest: f64,
}

impl Stepping {
    /// Reads `dt` and `steps`, for a run whose largest β is `coldest`.
    pub fn read(params: &Params, stiffness: Stiffness, coldest: f64) -> Result<Self, Refusal> {
        let scale = model::scale(params);
        if stiffness.0 * scale > 1e12 {
            let parameter = if params.hamiltonian().is_some() { "h" } else { "xi" };
            let why = "its curvature exceeds 1e12, the limit; use coefficients nearer to 1";
            return Err(Refusal::new(parameter, why));
        }
        let safe = Stiffness(stiffness.0 * scale).safe_step(coldest);
        let dt = params.optional("dt").unwrap_or(safe);
        Ok(Self { dt, steps: params.count("steps"), scale, stiffness, coldest })
    }

    /// Refuses a step that cannot be simulated, and offers the run at half the step.
    pub fn approve(self, report: &mut Report) -> Result<Self, Refusal> {
        let stiffness = Stiffness(self.stiffness.0 * self.scale);
        let longest = stiffness.longest_step(self.coldest);
        let (dt, safe) = (short(self.dt, 4), exact(stiffness.safe_step(self.coldest)));
        if self.dt >= longest {
            let (beta, longest) = (short(self.coldest, 4), short(longest, 2));
            let why = format!(
                "a step of {dt} is unstable at β = {beta}, where the limit is {longest}; use \
                 dt={safe}, or dt=auto"
            );
            return Err(Refusal::new("dt", why));
        }
        if self.dt < 1e-6 * longest.min(1.0) {
            let why = format!("a step of {dt} is lost to rounding; use dt={safe}, or dt=auto");
            return Err(Refusal::new("dt", why));
        }
        if self.dt > 0.2 * longest && self.coldest.is_finite() {
            let excess = short(100.0 * self.dt / (longest - self.dt), 2);
            report.note(&format!(
                "At β = {}, this step heats the stiffest modes by up to {excess}%; dt={safe} \
                 keeps that below 5%.",
                short(self.coldest, 4)
            ));
        }
        let doubled = 2.0 * self.steps as f64;
        if doubled <= MAX_STEPS {
            let edits = [("dt", &*exact(0.5 * self.dt)), ("steps", &*exact(doubled))];
            report.action("Repeat at half the step", &edits);
        }
        Ok(self)
    }

    /// Writes [`STEP`] and [`HORIZON`].
    pub fn report(self, report: &mut Report) {
        report.chose("dt", self.dt);
        report.value(STEP.name, self.dt);
        report.value(HORIZON.name, self.horizon());
    }

    /// The kernel's step at the user's β. Only in gradient descent does the scale change time.
    pub fn step(self, beta: f64) -> Step {
        let dt = if beta.is_finite() { self.dt } else { self.dt * self.scale };
        Step { beta: beta * self.scale, dt }
    }

    /// The time at the end of the run.
    pub fn horizon(self) -> f64 {
        self.time(self.steps)
    }

    /// The time after some steps, without the product's rounding in its last digits.
    pub fn time(self, steps: usize) -> f64 {
        rounded(steps as f64 * self.dt, 13)
    }

    pub fn times(self, steps: &[usize]) -> Vec<f64> {
        steps.iter().map(|&steps| self.time(steps)).collect()
    }
}
