//! The `langevin` lab: relaxation and aging after a quench, Figure 3.

use super::kernels::Survey;
use super::langevin_figures::Findings;
use super::model;
use super::prediction::{BLOCKS_ALONE, BLOCKS_BESIDE, Predicted, Prediction};
use super::schedule::Schedule;
use super::stepping::{DT, HORIZON, SAMPLES, STEP, STEPS, Stepping};
use super::summary::Summary;
use super::trajectories::{MAX_TRAJECTORIES, Trajectories};
use crate::glass::dynamics::Stiffness;
use crate::glass::hamiltonian::{Hamiltonian, MAX_SPINS};
use crate::glass::mean_field::Aging;
use crate::glass::statics::Statics;
use crate::lab::*;
use crate::math::digits::short;

const MOST: f64 = MAX_TRAJECTORIES as f64;

pub static LAB: Lab = Lab {
    name: "langevin",
    title: "Aging",
    group: Group::SmallGlass,
    summary: "Quench a glass, and watch it slow down as it ages, beside the exact N = ∞ solution.",
    parameters: &[
        Parameter::XI,
        Parameter::integer("n", "N", "Spins", "40").range(2.0, MAX_SPINS as f64).slider(3.0, 100.0),
        Parameter::real("beta", "β", "Inverse temperature", "2.5")
            .range(0.0, 1e6)
            .infinite()
            .slider(0.0, 5.0),
        STEPS.default("10000"),
        SAMPLES.default("8").range(1.0, MOST).log_slider(1.0, 100.0),
        Parameter::integer("histories", "", "Per sample", "1")
            .range(1.0, MOST)
            .log_slider(1.0, 100.0),
        Parameter::choice("start", "Where runs begin", &["uniform", "minimum"]),
        Parameter::choice("theory", "The N = ∞ solution", &["on", "off", "only"]),
        Parameter::real("waits", "t_{w}", "Waiting times", "auto")
            .range(0.0, 1e9)
            .list(8)
            .or(&["auto"])
            .advanced(),
        DT.advanced(),
        Parameter::H,
        Parameter::NORMALISE,
        Parameter::SEED,
    ],
    values: &[
        Quantity::new("energy", "H/N", "Mean over the last quarter").key().plotted(),
        Quantity::new("theory_energy", "e(t)", "N = ∞, at the last time").key().plotted(),
        Quantity::new("equilibrium", "e_{eq}", "Equilibrium at N = ∞").key().plotted(),
        Quantity::new("t_effective", "T_{eff}", "Effective temperature").key(),
        Quantity::new("t_effective_limit", "T_{eff}(∞)", "Its limit, for a pure model below T_{d}"),
        Quantity::new("beta_d", "β_{d}", "Dynamical transition").key(),
        STEP,
        HORIZON,
    ],
    figures: &[
        FigureName::opening("energy", "Energy after the quench"),
        FigureName::opening("overlap", "Overlap with the past"),
        FigureName::extra("response", "Response"),
    ],
    presets: &[
        Preset {
            title: "Figure 3: relaxation at four temperatures",
            link: "xi=x^4&n=60&beta=0.5;1;2.5;4&dt=0.005&steps=30000&samples=3&figure=energy",
        },
        Preset {
            title: "Figure 3: aging at β = 2.5",
            link: "xi=x^4&n=60&beta=2.5&dt=0.005&steps=30000&samples=1&histories=3&waits=0.5;2;10;50",
        },
        Preset { title: "Closer to N = ∞", link: "xi=x^3&n=200&beta=2&steps=5000&samples=8" },
        Preset { title: "Inside a deep well: no aging", link: "beta=4&start=minimum" },
        Preset { title: "Gradient descent of a mixture", link: "xi=0.5x^3+0.5x^4&beta=inf" },
        Preset {
            title: "Two temperatures at once",
            link: "xi=x^3&beta=2&dt=0.005&steps=30000&theory=only&figure=response",
        },
        Preset {
            title: "Either side of β_{d} = 1.299",
            link: "xi=x^4&beta=1.1;1.2;1.3;1.5&dt=0.01&steps=20000&waits=60&theory=only&figure=overlap",
        },
    ],
    jobs: &[JobKind::of::<Trajectories>(), JobKind::of::<Prediction>(), JobKind::of::<Survey>()],
    run,
};

const THEORY_VALUES: &[&str] = &["theory_energy", "t_effective"];

fn run(params: &Params, run: &mut Run) -> Flow {
    let beta = params.real("beta");
    let mixture = params.hamiltonian().is_none().then(|| params.mixture());
    let obstacle = obstacle_to_theory(params);
    let hamiltonian = match (params.word("theory"), obstacle) {
        ("only", Some(why)) => {
            return Err(Refusal::new("theory", format!("{why}; use theory=off")).into());
        }
        ("only", None) => None,
        _ => Some(simulated_hamiltonian(params)?),
    };
    let stiffness = match (&hamiltonian, mixture) {
        (Some(typed), None) => *run.get(&Survey(typed.clone()))?,
        _ => Stiffness::of_mixture(params.mixture()),
    };
    let mut stepping = Stepping::read(params, stiffness, beta)?;
    if hamiltonian.is_some() {
        stepping = stepping.approve(&mut run.report)?;
    }
    let (step, scale) = (stepping.step(beta), stepping.scale);
    let schedule = schedule(params, stepping, &mut run.report);

    let histories = params.count("histories");
    let mut jobs = Vec::new();
    if let Some(hamiltonian) = hamiltonian {
        let mut plan = Trajectories::plan(hamiltonian, params.seed(), step, schedule.clone());
        plan.descent = (params.word("start") == "minimum").then_some(stiffness);
        jobs = plan.divide(samples(params, &mut run.report)?, histories);
    }
    let outputs = run.live_each(&jobs);
    let late_ends = schedule.late_ends();
    let summary = Summary::new(&outputs, histories, late_ends.len());
    if jobs.is_empty() {
        run.report.missing(&["energy"], "Nothing is simulated under theory=only.");
    } else if summary.complete {
        let energy = summary.late_energy(&late_ends, scale);
        run.report.estimate("energy", energy.value, energy.error);
    }

    // Asked for last, so that no trajectory waits for it.
    let mut prediction = None;
    if let Some(why) = obstacle {
        run.report.missing(THEORY_VALUES, &format!("There is no N = ∞ curve: {why}."));
    } else if params.word("theory") == "off" {
        run.report.missing(THEORY_VALUES, "The N = ∞ solution is switched off.");
    } else {
        let blocks = if jobs.is_empty() { BLOCKS_ALONE } else { BLOCKS_BESIDE };
        prediction = Some(Prediction::new(params.mixture(), step, &schedule, blocks));
    }
    let predicted = prediction.as_ref().and_then(|job| run.live(job)).unwrap_or_default();
    if let Some(prediction) = &prediction {
        report_theory(prediction, &predicted, &schedule, stepping, &mut run.report);
    }
    report_statics(params, step.beta, &mut run.report);
    stepping.report(&mut run.report);

    if run.wants_tables() {
        let response_steps = prediction.map(|job| job.response_steps()).unwrap_or_default();
        let (schedule, summary, predicted) = (&schedule, &summary, &*predicted);
        Findings { mixture, beta, stepping, schedule, summary, predicted, response_steps }
            .show(run);
    }
    Ok(())
}

fn obstacle_to_theory(params: &Params) -> Option<&'static str> {
    if params.hamiltonian().is_some() {
        return Some("the theory describes random mixtures, not an explicit h");
    }
    (params.word("start") == "minimum").then_some("the theory starts from a uniform point")
}

fn simulated_hamiltonian(params: &Params) -> Result<Hamiltonian, Refusal> {
    model::hamiltonian(params, params.count("n")).map_err(|mut refusal| {
        if obstacle_to_theory(params).is_none() {
            refusal.message += ", and theory=only needs no couplings";
        }
        refusal
    })
}

fn samples(params: &Params, report: &mut Report) -> Result<usize, Refusal> {
    let (mut samples, histories) = (params.count("samples"), params.count("histories"));
    if params.hamiltonian().is_some() && samples > 1 {
        report.note("An explicit h is a single sample; raise histories for more trajectories.");
        samples = 1;
    }
    if samples * histories > MAX_TRAJECTORIES {
        let why = format!(
            "samples × histories exceeds {MAX_TRAJECTORIES}, the limit; with these samples, \
             histories={} fits",
            MAX_TRAJECTORIES / samples
        );
        return Err(Refusal::new("histories", why));
    }
    if samples * histories == 1 {
        report.note("The error of energy is that of one trajectory's mean over time, and misses what is slower than the run.");
    } else if samples == 1 && params.hamiltonian().is_none() {
        report.note("Errors cover the histories of this one sample, not the choice of sample.");
    }
    Ok(samples)
}

/// The waits to the nearest step, without repeats and without those that the run does not pass.
fn schedule(params: &Params, stepping: Stepping, report: &mut Report) -> Schedule {
    let automatic = [0.005, 0.05, 0.5].map(|share| share * stepping.horizon());
    let typed = params.list("waits");
    let mut waits = Vec::new();
    for &time in if typed.is_empty() { &automatic } else { typed } {
        let wait = (time / stepping.dt).round() as usize;
        if wait < stepping.steps && !waits.contains(&wait) {
            waits.push(wait);
        } else if wait >= stepping.steps && !typed.is_empty() {
            let (time, horizon) = (short(time, 6), short(stepping.horizon(), 6));
            report.note(&format!("The wait {time} is left out: the run ends at t = {horizon}."));
        }
    }
    Schedule { steps: stepping.steps, waits }
}

fn report_theory(
    job: &Prediction,
    predicted: &Predicted,
    schedule: &Schedule,
    stepping: Stepping,
    report: &mut Report,
) {
    let scale = stepping.scale;
    if job.reach < schedule.steps {
        report.value("theory_energy", Value::Null);
        report.unconverged(&format!(
            "The N = ∞ solution stops at t = {}, its limit at this β.",
            short(stepping.time(job.reach), 3)
        ));
    } else if let Some(energy) = predicted.energy.get(schedule.rows().len() - 1) {
        report.estimate("theory_energy", scale * energy.value, scale * energy.error);
    }
    match predicted.effective_beta() {
        Some(slope) if slope.value > 3.0 * slope.error => {
            let temperature = scale / slope.value;
            report.estimate("t_effective", temperature, temperature * slope.error / slope.value);
        }
        Some(_) => {
            let why = "The response has no clear slope, and so no effective temperature.";
            report.missing(&["t_effective"], why);
        }
        None => {}
    }
}

fn report_statics(params: &Params, beta: f64, report: &mut Report) {
    if params.hamiltonian().is_some() {
        let why = "An explicit h has no thresholds and no N = ∞ equilibrium.";
        return report.missing(&["equilibrium", "beta_d", "t_effective_limit"], why);
    }
    let (statics, scale) = (Statics::new(params.mixture()), params.scale());
    match statics.solve(beta).map(|equilibrium| equilibrium.energy) {
        Ok(energy) => report.estimate("equilibrium", scale * energy.value, scale * energy.error),
        Err(_) => report.missing(&["equilibrium"], "The equilibrium could not be certified."),
    }
    match Aging::of_pure(params.mixture(), beta) {
        Some(aging) => {
            let limit = scale / aging.effective_beta;
            report.estimate("t_effective_limit", limit, 1e-12 * limit);
        }
        None => {
            let why = "T_eff has a limit in closed form only for a pure model below T_d.";
            report.missing(&["t_effective_limit"], why);
        }
    }
    let beta_d = statics.beta_d();
    report.estimate("beta_d", beta_d.value / scale, beta_d.error / scale);
}
