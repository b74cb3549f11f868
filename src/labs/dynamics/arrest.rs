//! The `arrest` lab: where a quench falls out of equilibrium, Figure 6.

use super::escape_figures::lower_bounds;
use super::langevin_figures::{THEORY, add_table, add_thresholds};
use super::model;
use super::prediction::{BLOCKS_BESIDE, Predicted, Prediction, values};
use super::schedule::Schedule;
use super::stepping::{DT, HORIZON, SAMPLES, STEP, STEPS, Stepping};
use super::summary::Summary;
use super::trajectories::{ENERGY, MAX_TRAJECTORIES, Trajectories};
use crate::figure::{Colour, Figure, Mark, Panel};
use crate::glass::dynamics::Stiffness;
use crate::glass::hamiltonian::MAX_SPINS;
use crate::glass::mean_field::Aging;
use crate::glass::mixture::Mixture;
use crate::glass::statics::Statics;
use crate::lab::*;
use crate::math::digits::short;
use crate::math::grid::{interpolate, linear};
use crate::math::statistics::{extent, mean, order};

/// A run is in equilibrium once its energy is this close to −F′(β), as in the paper's Appendix D.
/// Below T_d there is no margin, because the marginal states themselves may lie within it.
const MARGIN: f64 = 0.05;

pub static LAB: Lab = Lab {
    name: "arrest",
    title: "Arrest",
    group: Group::SmallGlass,
    summary: "Quench to many temperatures, and find the one below which equilibrium is out of reach.",
    parameters: &[
        Parameter::XI.default("x^3"),
        Parameter::integer("n", "N", "Spins", "50").range(2.0, MAX_SPINS as f64).slider(3.0, 128.0),
        Parameter::real("temperature", "T", "Temperatures", "0.4..1.6:13")
            .range(1e-4, 1e4)
            .list(50),
        SAMPLES.range(1.0, MAX_TRAJECTORIES as f64).log_slider(1.0, 100.0),
        STEPS.default("15000"),
        Parameter::choice("theory", "The N = ∞ solution", &["on", "off"]),
        DT.advanced(),
        Parameter::NORMALISE,
        Parameter::SEED,
    ],
    values: &[
        Quantity::new("t_d", "T_{d}", "Dynamical transition").key().plotted(),
        Quantity::new("t_s", "T_{s}", "Static transition").key().plotted(),
        STEP,
        HORIZON.key(),
    ],
    figures: &[
        FigureName::opening("plateau", "Plateau energy"),
        FigureName::opening("time", "Time to equilibrium"),
        FigureName::extra("relaxation", "Each quench"),
    ],
    presets: &[
        Preset {
            title: "Figure 6",
            link: "xi=x^3&n=64&temperature=0.3..1.6:14&dt=0.005&steps=20000&samples=3",
        },
        Preset { title: "Four spins at a time", link: "xi=x^4&n=32&temperature=0.4..1.4:11" },
        Preset { title: "A mixture", link: "xi=0.5x^3+0.5x^4&n=32&temperature=0.4..1.4:11" },
        Preset {
            title: "Pairs: no threshold above the ground state",
            link: "xi=x^2&n=150&temperature=0.4..2.2:10",
        },
    ],
    jobs: &[JobKind::of::<Trajectories>(), JobKind::of::<Prediction>()],
    run,
};

/// What one quench has come to, in the user's units. NaN stands for what is not known, and an
/// infinite time for one beyond the horizon.
struct Quench {
    temperature: f64,
    equilibrium: f64,
    /// The mean over the samples, at each row.
    energies: Vec<f64>,
    /// The plateau and its error.
    energy: [f64; 2],
    /// The time to equilibrium, then that of the mean less and plus its error.
    time: [f64; 3],
    /// The plateau and the time at N = ∞.
    theory: [f64; 2],
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let (mixture, temperatures) = (params.mixture(), params.list("temperature"));
    let samples = params.count("samples");
    if samples * temperatures.len() > MAX_TRAJECTORIES {
        let fits = MAX_TRAJECTORIES / temperatures.len();
        let why = format!("samples × temperatures exceeds {MAX_TRAJECTORIES}; samples={fits} fits");
        return Err(Refusal::new("samples", why).into());
    }
    let hamiltonian = model::hamiltonian(params, params.count("n"))?;
    let stepping =
        Stepping::read(params, Stiffness::of_mixture(mixture), 1.0 / extent(temperatures).0)?;
    let stepping = stepping.approve(&mut run.report)?;
    let schedule = Schedule { steps: stepping.steps, waits: Vec::new() };
    let (statics, scale) = (Statics::new(mixture), stepping.scale);
    let beta_d = statics.beta_d();
    for (name, beta) in [("t_d", beta_d), ("t_s", statics.beta_s())] {
        run.report.estimate(
            name,
            scale / beta.value,
            scale * beta.error / (beta.value * beta.value),
        );
    }
    stepping.report(&mut run.report);
    if !run.wants_tables() {
        return Ok(());
    }

    let mut jobs = Vec::new();
    for temperature in temperatures {
        let step = stepping.step(1.0 / temperature);
        let plan = Trajectories::plan(hamiltonian.clone(), params.seed(), step, schedule.clone());
        for mut job in plan.divide(samples, 1) {
            // Shared noise would give every temperature the same lucky dip.
            job.members.iter_mut().for_each(|(_, history)| *history = step.beta.to_bits());
            jobs.push(job);
        }
    }
    let outputs = run.live_each(&jobs);
    let (times, late_ends) = (stepping.times(&schedule.rows()), schedule.late_ends());
    let mut quenches = Vec::new();
    for (&temperature, outputs) in
        temperatures.iter().zip(outputs.chunks(jobs.len() / temperatures.len()))
    {
        let step = stepping.step(1.0 / temperature);
        let equilibrium = equilibrium(&statics, temperature, scale);
        let margin = if step.beta < beta_d.value { MARGIN } else { 0.0 };
        let target = equilibrium + scale * margin;
        let summary = Summary::new(outputs, 1, late_ends.len());
        let spread = summary.spread(ENERGY, times.len(), scale);
        let (mut energy, mut time, mut theory) = ([f64::NAN; 2], [f64::NAN; 3], [f64::NAN; 2]);
        if summary.complete {
            let late = summary.late_energy(&late_ends, scale);
            energy = [late.value, late.error];
            // With few samples one row's error is itself noisy, so the rows are pooled.
            let error = mean(&spread.error.iter().map(|it| it * it).collect::<Vec<_>>()).sqrt();
            time = [0.0, -error, error]
                .map(|shift| first_below(&times, &|row| spread.mean[row] + shift - target));
        }
        if params.word("theory") == "on" {
            let job = Prediction::new(mixture, step, &schedule, BLOCKS_BESIDE);
            if job.reach < schedule.steps {
                let temperature = short(temperature, 4);
                run.report.note(&format!(
                    "At T = {temperature} the horizon is too far for the N = ∞ solution."
                ));
            } else if let Ok(predicted) = run.get(&job) {
                theory = read_theory(&predicted, &times, target, scale);
            }
        }
        quenches.push(Quench {
            temperature,
            equilibrium,
            energies: spread.mean,
            energy,
            time,
            theory,
        });
    }
    show(&quenches, &times, &statics, scale, run);
    Ok(())
}

fn equilibrium(statics: &Statics, temperature: f64, scale: f64) -> f64 {
    statics.solve(scale / temperature).map_or(f64::NAN, |solution| scale * solution.energy.value)
}

fn aging_energy(mixture: &Mixture, temperature: f64, scale: f64) -> f64 {
    Aging::of_pure(mixture, scale / temperature).map_or(f64::NAN, |aging| scale * aging.energy)
}

/// When the excess at the rows first turns negative, by linear interpolation; infinite if never.
fn first_below(times: &[f64], excess: &dyn Fn(usize) -> f64) -> f64 {
    match (0..times.len()).find(|&row| excess(row) <= 0.0 || excess(row).is_nan()) {
        None => f64::INFINITY,
        Some(row) if excess(row).is_nan() => f64::NAN,
        Some(0) => 0.0,
        Some(row) => {
            let share = excess(row - 1) / (excess(row - 1) - excess(row));
            times[row - 1] + share * (times[row] - times[row - 1])
        }
    }
}

/// The mean over the last quarter, and the time to reach `target`.
fn read_theory(predicted: &Predicted, times: &[f64], target: f64, scale: f64) -> [f64; 2] {
    let (energies, horizon) = (values(&predicted.energy, 0, scale), times[times.len() - 1]);
    let at = |share: f64| interpolate(times, &energies, share * horizon);
    let late: Vec<f64> = linear(0.7525, 0.9975, 50).into_iter().map(at).collect();
    [mean(&late), first_below(times, &|row| energies[row] - target)]
}

fn show(quenches: &[Quench], times: &[f64], statics: &Statics, scale: f64, run: &mut Run) {
    let (mixture, horizon) = (statics.mixture(), times[times.len() - 1]);
    let column = |of: &dyn Fn(&Quench) -> f64| quenches.iter().map(of).collect::<Vec<_>>();
    let reached = |time: f64| if time.is_finite() { time } else { f64::NAN };
    let temperature = column(&|it| it.temperature);
    let (energy, energy_error) = (column(&|it| it.energy[0]), column(&|it| it.energy[1]));
    let (time, theory) = (column(&|it| reached(it.time[0])), column(&|it| it.theory[0]));
    let time_low = column(&|it| if it.time[0] > horizon { f64::NAN } else { it.time[1] });
    let time_high = column(&|it| it.time[2]);
    let at_least = column(&|it| if it.time[0] > horizon { horizon } else { f64::NAN });
    let theory_time = column(&|it| reached(it.theory[1]));
    run.report
        .table("plateau", &[("temperature", &temperature), ("energy", &energy)])
        .numbers("equilibrium", &column(&|it| it.equilibrium))
        .numbers("time", &time)
        .numbers("energy_error", &energy_error)
        .numbers("time_low", &column(&|it| reached(it.time[1])))
        .numbers("time_high", &column(&|it| reached(it.time[2])))
        .numbers("time_at_least", &at_least)
        .numbers("theory", &theory)
        .numbers("theory_time", &theory_time)
        .numbers("aging", &column(&|it| aging_energy(mixture, it.temperature, scale)));
    let any_censored = at_least.iter().any(|time| time.is_finite());
    if any_censored {
        run.report.note(
            "Where a run ends before it reaches equilibrium, its time is only a lower bound.",
        );
    }

    let ascending = order(&temperature);
    let curve = |of: &[f64]| {
        let sorted = |column: &[f64]| ascending.iter().map(|&k| column[k]).collect::<Vec<_>>();
        Mark::line(&sorted(&temperature), &sorted(of)).series(1).dashed()
    };
    let has_theory = theory.iter().any(|energy| energy.is_finite());
    let t_d = scale / statics.beta_d().value;
    let (coldest, hottest) = extent(&temperature);
    let (from, to) = (0.85 * coldest.min(t_d), 1.05 * hottest.max(t_d));
    let against_temperature =
        |y_label| Panel::new("T", y_label).x_range(from, to).mark(Mark::vertical(t_d, "T_{d}"));

    if run.shows("plateau") {
        let mut panel = against_temperature("H/N over the last quarter");
        panel.add(Mark::points(&temperature, &energy).errors(&energy_error).label("simulation"));
        if has_theory {
            panel.add(curve(&theory).label(THEORY));
        }
        if mixture.is_pure() {
            let limit =
                Mark::curve(from, t_d * (1.0 - 1e-9), 40, &|t| aging_energy(mixture, t, scale));
            panel.add(limit.series(2).label("N = ∞, t → ∞"));
        }
        let equilibrium = Mark::curve(from, to, 60, &|t| equilibrium(statics, t, scale));
        panel.add(equilibrium.colour(Colour::Ink).weight(0.7).label("equilibrium"));
        add_thresholds(&mut panel, mixture, scale);
        run.report.figure("plateau", Figure::new("").panel(panel));
    }
    if run.shows("time") {
        let mut panel = against_temperature("time to reach equilibrium").log_y();
        panel.add(
            Mark::points(&temperature, &time).intervals(&time_low, &time_high).label("simulation"),
        );
        if has_theory {
            panel.add(curve(&theory_time).label(THEORY));
            panel.add(Mark::points(&temperature, &theory_time).series(1).weight(0.5).label(THEORY));
        }
        if any_censored {
            panel.add(lower_bounds(&temperature, &at_least).label("not reached: a lower bound"));
        }
        panel.add(Mark::horizontal(horizon, "horizon").dotted().fit(true));
        run.report.figure("time", Figure::new("").panel(panel));
    }
    show_relaxation(quenches, &ascending, times, run);
}

fn show_relaxation(quenches: &[Quench], ascending: &[usize], times: &[f64], run: &mut Run) {
    let mut columns = [Vec::new(), Vec::new(), Vec::new()];
    let mut panel = Panel::new("t", "H/N, mean over samples").log_x();
    for (rank, quench) in ascending.iter().map(|&k| &quenches[k]).enumerate() {
        let line =
            Mark::line(times, &quench.energies).colour(Colour::ordered(rank, quenches.len()));
        let named = rank % quenches.len().div_ceil(7) == 0;
        let label = format!("T = {}", short(quench.temperature, 3));
        panel.add(if named { line.label(&label) } else { line });
        columns[0].extend(vec![quench.temperature; times.len()]);
        columns[1].extend(times);
        columns[2].extend(&quench.energies);
    }
    add_table(&mut run.report, "relaxation", &["temperature", "t", "energy"], &columns);
    if run.shows("relaxation") {
        run.report.figure("relaxation", Figure::new("").panel(panel));
    }
}
