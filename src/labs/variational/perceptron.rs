//! The `perceptron` lab: Theorem 1 for any typed potential.

use super::figures::{self, Shown};
use super::jobs::{Evaluate, Picture};
use super::problem::{self, Optimum, Problem, Solve, read_trial, report_estimate};
use crate::lab::{
    FigureName, Flow, Group, Halt, JobKind, Lab, Parameter, Params, Preset, Quantity, Report, Run,
};
use crate::perceptron::{MAX_RSB, Solution};

pub static LAB: Lab = Lab {
    name: "perceptron",
    title: "Pressure",
    group: Group::Perceptron,
    summary: "The variational formula for any potential, at any depth of symmetry breaking.",
    parameters: &[
        problem::PHI,
        problem::ALPHA,
        problem::BETA,
        Parameter::integer("rsb", "", "Steps of symmetry breaking allowed", "auto")
            .range(0.0, MAX_RSB as f64)
            .slider(0.0, MAX_RSB as f64)
            .or(&["auto"]),
        problem::TRIAL,
    ],
    values: &[
        Quantity::new("pressure", "P", "Limit of (1/N) log Z").key().plotted(),
        Quantity::new("phase", "phase", "Pieces of the support, from q = 0 up").key().plotted(),
        Quantity::new("pressure_rs", "P_{RS}", "Bound from one atom").plotted(),
        Quantity::new("pressure_1rsb", "P_{1RSB}", "Bound from two atoms").plotted(),
        Quantity::new("jensen_lower", "α E f", "Jensen's lower bound").plotted(),
        Quantity::new("jensen_upper", "α log E e^{f}", "Jensen's upper bound").plotted(),
        Quantity::new("q", "q", "Overlaps of the atoms"),
        Quantity::new("weights", "w", "Weights of the atoms"),
        Quantity::new("q_min", "q_{min}", "Lowest overlap"),
        Quantity::new("q_max", "q_{max}", "Highest overlap").key(),
        Quantity::new("breakpoint", "m_{max}", "Mass below q_{max}"),
        Quantity::new("reward", "⟨φ⟩", "Mean reward of a pattern").key(),
        Quantity::new("entropy", "s", "Entropy per dimension, P − αβ⟨φ⟩"),
        Quantity::new("replicon", "λ", "Replicon: RS is stable below 1").key(),
        Quantity::new("rs_stable", "RS stable", "Whether the RS solution is locally stable"),
        Quantity::new("trial_value", "αV + S", "The bound from your trial"),
    ],
    figures: &[
        FigureName::opening("overlap", "The minimiser"),
        FigureName::opening("ladder", "Ladder of bounds"),
        FigureName::opening("margins", "Potential and margins"),
        FigureName::extra("trial", "Beat the bound"),
        FigureName::extra("optimality", "Optimality"),
        FigureName::extra("control", "Controlled paths"),
        FigureName::extra("split", "αV and S"),
        FigureName::extra("cooling", "Against β"),
    ],
    presets: &[
        Preset { title: "Sigmoid", link: "phi=tanh(x)&alpha=2&beta=2&figure=margins" },
        Preset { title: "Error counting", link: "phi=-step(k-x)&k=0&alpha=4&beta=8" },
        Preset { title: "Hinge", link: "phi=-max(0,k-x)&k=-0.5&alpha=6&beta=20&figure=margins" },
        Preset {
            title: "Harmonic perceptron of jamming",
            link: "phi=-max(0,k-x)^2&k=-1&alpha=14&beta=100",
        },
        Preset {
            title: "Symmetric band",
            link: "phi=-step(abs(x)-k)&k=0.7&alpha=3&beta=8&figure=control",
        },
        Preset {
            title: "Oscillating: a discontinuous transition",
            link: "phi=cos(3x)&alpha=2&beta=4&figure=optimality",
        },
        Preset {
            title: "Try to beat the bound",
            link: "phi=sin(2x)&alpha=3&beta=3&trial=0.3:0.5;0.7:0.5&figure=trial",
        },
        Preset { title: "The bounds against α", link: "phi=sin(2x)&alpha=0.1..6:60&beta=3" },
        Preset { title: "The bounds against β", link: "phi=sin(2x)&alpha=3&beta=0.1..6:60" },
        Preset {
            title: "Phase diagram of cos 3x",
            link: "phi=cos(3x)&alpha=1..8:22:log&beta=0.7..8:22:log&rsb=1&boundaries=on",
        },
        Preset {
            title: "Phase diagram of error counting",
            link: "phi=-step(-x)&alpha=1.5..6.5:21&beta=1..7:21",
        },
        Preset {
            title: "Where jamming breaks replica symmetry",
            link: "phi=-max(0,k-x)^2&k=-1.2..0.2:29&alpha=2..20:24:log&beta=50&rsb=1",
        },
    ],
    jobs: &[JobKind::of::<Solve>(), JobKind::of::<Evaluate>(), JobKind::of::<Picture>()],
    run,
};

/// The pressure is promised to this accuracy.
const ACCURACY: f64 = 1e-6;

fn run(params: &Params, run: &mut Run) -> Flow {
    let (problem, typed) = (Problem::read(params), read_trial(params)?);
    let rsb = params.optional("rsb").map(|rsb| rsb as usize);
    let solve = Solve { problem: problem.clone(), rsb, with_curve: run.wants_tables() };
    if run.shows("overlap") {
        // Asked for first, so that a single worker can draw the search as it goes.
        run.live(&figures::support_bound(&problem));
    }
    let watched = run.shows("overlap") || run.shows("ladder");
    let optimum = if watched { run.live(&solve).ok_or(Halt::Waiting) } else { run.get(&solve) };
    let trial_value = typed.as_ref().map(|law| run.get(&Evaluate(problem.clone(), law.clone())));
    let optimum = optimum?;
    report_values(&mut run.report, &optimum.solution, rsb);
    report_doubts(&mut run.report, &optimum, rsb);
    if let Some(value) = trial_value {
        report_estimate(&mut run.report, "trial_value", *value?);
    }
    if !run.wants_tables() {
        return Ok(());
    }
    report_tables(&mut run.report, &optimum.solution, rsb);
    figures::draw(run, &Shown { solve, optimum: &optimum, typed: typed.as_ref() })
}

fn report_values(report: &mut Report, solution: &Solution, rsb: Option<usize>) {
    let (law, ladder) = (&solution.law, &solution.ladder);
    report_estimate(report, "pressure", solution.pressure);
    report.value("phase", solution.phase().as_str());
    report_estimate(report, "pressure_rs", solution.pressure_rs);
    if rsb != Some(0) {
        let one_step = &ladder[1.min(ladder.len() - 1)];
        report.estimate("pressure_1rsb", one_step.value, solution.rung_error());
    }
    report_estimate(report, "jensen_lower", solution.jensen_lower);
    report_estimate(report, "jensen_upper", solution.jensen_upper);
    report.estimates("q", law.overlaps(), &solution.overlap_errors);
    report.estimates("weights", &law.weights(), &solution.weight_errors);
    let ends =
        [("q_min", law.overlaps()[0]), ("q_max", law.q_max()), ("breakpoint", law.breakpoint())];
    for ((name, value), error) in ends.into_iter().zip(solution.end_errors) {
        report.estimate(name, value, error);
    }
    report_estimate(report, "reward", solution.reward);
    report_estimate(report, "entropy", solution.entropy);
    report_estimate(report, "replicon", solution.replicon);
    if solution.replicon.value.is_finite() {
        report.value("rs_stable", solution.is_rs_stable());
    }
    if rsb.is_none() {
        report.chose("rsb", (law.atoms() - 1) as f64);
    }
}

fn report_doubts(report: &mut Report, optimum: &Optimum, rsb: Option<usize>) {
    let solution = &optimum.solution;
    optimum.note_assumptions(report);
    if !optimum.finished {
        return;
    }
    if solution.pressure.error > ACCURACY {
        report.unconverged("The error of the pressure exceeds 1e-6.");
    }
    if solution.pieces.is_none() {
        report.note(
            "The phase is undecided: this trial is unstable, but more atoms gain too little to show \
             what replaces it. That happens next to a transition.",
        );
    } else if rsb.is_some() && !(optimum.optimal && solution.is_stable) {
        report.note(
            "More atoms would give a lower bound, so the phase names this trial only. With rsb = \
             auto, it names the true minimiser.",
        );
    } else if solution.phase().contains("full") {
        report.note("Where the breaking is full, the atoms stand in for a density.");
    }
}

fn report_tables(report: &mut Report, solution: &Solution, rsb: Option<usize>) {
    let ladder = &solution.ladder;
    let mut columns: [Vec<f64>; 4] = Default::default();
    // A depth that the search skipped has the value of the rung below, to within the next gain.
    for depth in 0..=rsb.unwrap_or(ladder[ladder.len() - 1].rsb) {
        let above = ladder.partition_point(|rung| rung.rsb <= depth);
        let rung = &ladder[above - 1];
        let next = ladder.get(above).filter(|_| rung.rsb < depth).unwrap_or(rung);
        let error = solution.rung_error() + (rung.value - next.value);
        let row = [depth as f64, rung.value, error, rung.law.atoms() as f64];
        columns.iter_mut().zip(row).for_each(|(column, entry)| column.push(entry));
    }
    let [depths, values, errors, atoms] = &columns;
    report.table(
        "ladder",
        &[("rsb", depths), ("pressure", values), ("pressure_error", errors), ("atoms", atoms)],
    );
    let law = &solution.law;
    let m: Vec<f64> = (1..=law.atoms()).map(|i| law.level(i)).collect();
    report.table("overlap", &[("q", law.overlaps()), ("weight", &law.weights()), ("m", &m)]);
}
