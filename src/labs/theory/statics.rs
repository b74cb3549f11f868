//! The `statics` lab: the free energy, the Parisi measure and its certificate.

use super::cooling::{Cooling, Transitions};
use super::curves::{Curves, add_rules, knob};
use super::measure::{Measure, mass};
use super::model::{self, report_in};
use crate::figure::{Colour, Figure, Mark, Panel};
use crate::glass::statics::{Equilibrium, Statics, TOLERANCE, functional};
use crate::lab::{
    FigureName, Flow, Group, JobKind, Kind, Lab, Parameter, Params, Preset, Quantity, Refusal,
    Report, Run,
};
use crate::math::digits::exact;
use crate::math::grid;
use crate::math::overlap::OverlapLaw;
use crate::math::statistics::sort;

pub static LAB: Lab = Lab {
    name: "statics",
    title: "Free energy",
    group: Group::GlassTheory,
    summary: "The equilibrium of any mixture at any temperature, with no ansatz assumed.",
    parameters: &[
        Parameter::XI,
        Parameter::real("beta", "β", "Inverse temperature", "2")
            .range(0.0, 1e12)
            .infinite()
            .log_slider(0.5, 1000.0),
        Parameter::new("trial", "", "A measure to compare, as overlap:weight;…", "", Kind::Pairs)
            .advanced(),
        Parameter::NORMALISE,
    ],
    values: &[
        Quantity::new("phase", "phase", "Pieces of the support, from q = 0 up").key().plotted(),
        Quantity::new("free_energy", "F", "Limit of (1/N) log Z").key(),
        Quantity::new("energy", "−F′", "Mean energy per spin"),
        Quantity::new("entropy", "s", "Entropy per spin, F − βF′"),
        model::E0.key(),
        Quantity::new("beta_s", "β_{s}", "Static transition").key(),
        Quantity::new("beta_d", "β_{d}", "Dynamical transition").key(),
        Quantity::new("q", "q", "Overlaps of the atoms"),
        Quantity::new("weights", "w", "Weights of the atoms"),
        Quantity::new("intervals", "intervals", "Ends of the continuous parts of the support"),
        Quantity::new("q_max", "q_{max}", "Top of the support").plotted(),
        Quantity::new("breakpoint", "m_{max}", "Mass below q_{max}").plotted(),
        Quantity::new("susceptibility", "χ", "β(1 − q_{max})"),
        Quantity::new("trial_value", "F_{trial}", "The functional at the trial"),
    ],
    figures: &[
        FigureName::opening("thermodynamics", "Thermodynamics"),
        FigureName::opening("parisi", "The Parisi measure"),
        FigureName::opening("optimality", "The optimality function"),
        FigureName::extra("support", "The support, close up"),
        FigureName::extra("phases", "Phases on cooling"),
    ],
    presets: &[
        Preset { title: "One step: p = 3", link: "xi=x^3&beta=2" },
        Preset { title: "Two steps", link: "xi=0.9x^4+0.1x^28&beta=10&figure=support" },
        Preset { title: "Full breaking", link: "xi=0.95x^2+0.05x^4&beta=3" },
        Preset {
            title: "A step, a continuum and a step",
            link: "xi=0.985x^4+0.015x^38&beta=inf&figure=support",
        },
        Preset {
            title: "Four phases on cooling",
            link: "xi=0.97x^3+0.03x^20&beta=20&figure=phases",
        },
        Preset {
            title: "Phase diagram of 3 + 16",
            link: "xi=(1-w)x^3+w*x^16&w=0..0.5:101&beta=1.1..30:101:log",
        },
        Preset {
            title: "Phase diagram of 2 + 4",
            link: "xi=(1-w)x^2+w*x^4&w=0.005..0.6:60&beta=0.6..30:50:log&boundaries=on",
        },
    ],
    jobs: &[JobKind::of::<Cooling>(), JobKind::of::<Transitions>()],
    run,
};

fn run(params: &Params, run: &mut Run) -> Flow {
    let (scale, statics) = (params.scale(), Statics::new(params.mixture()));
    let state = statics.solve(params.real("beta") * scale)?;
    report_in(&mut run.report, "e0", statics.ground_state()?, scale);
    report_state(&mut run.report, &statics, &state, scale);
    let trial = report_trial(&mut run.report, params, state.beta)?;
    if !run.wants_tables() {
        return Ok(());
    }

    let measure = Measure::new(&statics, &state, scale);
    let Measure { q, m, beta_m, g_at, g, .. } = &measure;
    run.report.table("parisi", &[("q", q), ("m", m), ("beta_m", beta_m)]);
    run.report.table("optimality", &[("q", g_at), ("g", g)]);
    if run.shows("parisi") {
        run.report.figure("parisi", measure.parisi_figure(trial));
    }
    if run.shows("optimality") {
        run.report.figure("optimality", measure.optimality_figure());
    }
    if run.shows("support") {
        run.report.figure("support", measure.close_up_figure());
    }

    let thermodynamics = thermodynamics(run, &statics, &state, scale);
    if run.shows("phases") {
        phases(run, &statics, &state, scale)?;
    }
    thermodynamics
}

fn report_state(report: &mut Report, statics: &Statics, state: &Equilibrium, scale: f64) {
    report.value("phase", state.phase().as_str());
    report_in(report, "free_energy", state.free_energy, 1.0);
    report_in(report, "energy", state.energy, scale);
    report_in(report, "entropy", state.entropy, 1.0);
    report_in(report, "beta_s", statics.beta_s(), 1.0 / scale);
    report_in(report, "beta_d", statics.beta_d(), 1.0 / scale);

    let (q, weights): (Vec<f64>, Vec<f64>) = state.atoms().into_iter().unzip();
    let ends = state.intervals().concat();
    let mass_error = mass(2.0 * state.level_error, state.beta) + f64::EPSILON;
    report.estimates("q", &q, &vec![state.overlap_error; q.len()]);
    report.estimates("weights", &weights, &vec![mass_error; q.len()]);
    report.estimates("intervals", &ends, &vec![state.overlap_error; ends.len()]);
    report.estimate("q_max", state.q_max(), state.overlap_error);
    report.estimate("breakpoint", state.breakpoint(), mass_error);
    report.estimate("susceptibility", state.susceptibility() / scale, state.level_error / scale);
    report.note(&format!(
        "Certified: the optimality function is zero on the support and nowhere negative, to a \
         relative {}.",
        exact(TOLERANCE)
    ));
    if state.beta.is_infinite() {
        report.note(
            "At β = ∞ all the mass is at q = 1. What remains of the measure is βm, and the other \
             atoms are the places where it jumps.",
        );
    } else if !ends.is_empty() {
        report.note("The rest of the mass, beside the atoms, has a density on the intervals.");
    }
}

fn report_trial(report: &mut Report, params: &Params, beta: f64) -> Flow<Option<OverlapLaw>> {
    let atoms = params.pairs("trial");
    if atoms.is_empty() {
        return Ok(None);
    }
    let trial = OverlapLaw::from_atoms(atoms).map_err(|why| Refusal::new("trial", why))?;
    model::report_closed_form(report, "trial_value", functional(params.mixture(), beta, &trial));
    Ok(Some(trial))
}

fn thermodynamics(run: &mut Run, statics: &Statics, state: &Equilibrium, scale: f64) -> Flow {
    let (beta_s, beta) = (statics.beta_s().value, state.beta);
    let last_linear = (3.0 * beta_s).ceil();
    let linear = beta <= last_linear || beta.is_infinite();
    let mut betas = if linear {
        grid::linear(0.0, last_linear, 121)
    } else {
        grid::logarithmic(0.3, libm::pow(10.0, libm::log10(beta).ceil().max(2.0)), 121)
    };
    betas.push(beta_s);
    sort(&mut betas);
    let typed: Vec<f64> = betas.iter().map(|beta| beta / scale).collect();
    let states = run.get(&Cooling { mixture: statics.mixture().clone(), betas })?;
    let mut rows = states.iter();
    let curves = Curves::new(&["beta", "free_energy", "energy", "entropy"], &typed, &mut |_| {
        rows.next().map_or(Vec::new(), |row| vec![row[0], row[1] * scale, row[2]])
    });
    curves.record(&mut run.report, "thermodynamics");
    if !run.shows("thermodynamics") {
        return Ok(());
    }

    let mut axes = Panel::new("β", "").aspect(1.15);
    add_rules(&mut axes, &[(statics.beta_d().value / scale, "β_{d}"), (beta_s / scale, "β_{s}")]);
    if beta.is_finite() {
        axes.handles.push(knob("beta", beta / scale, linear.then_some(last_linear / scale)));
    }
    let mut panels = [axes.clone(), axes];
    let annealed = |beta: f64| [0.5 * beta * beta, -beta * scale, -0.5 * beta * beta];
    let quantities = [
        ("free_energy", "F", state.free_energy.value),
        ("energy", "energy −F′", state.energy.value * scale),
        ("entropy", "entropy F − βF′", state.entropy.value),
    ];
    for (series, (column, label, current)) in quantities.into_iter().enumerate() {
        let panel = &mut panels[series.min(1)];
        let annealed: Vec<f64> = typed.iter().map(|beta| annealed(beta * scale)[series]).collect();
        let reference = Mark::line(&typed, &annealed).colour(Colour::Muted).dotted().fit(false);
        panel.add(reference.label("annealed"));
        panel.add(curves.line(column, label, series));
        panel.add(Mark::point(beta / scale, current).series(series));
    }
    let [mut left, mut right] = panels;
    (left.y.label, right.y.label) = ("free energy F".into(), "energy and entropy, per spin".into());
    right.add(Mark::horizontal(-statics.ground_state()?.value * scale, "−E_{0}").fit(true));
    if !linear {
        (left, right) = (left.log_x().log_y(), right.log_x());
    }
    run.report.figure("thermodynamics", Figure::new("").panel(left).panel(right));
    Ok(())
}

fn phases(run: &mut Run, statics: &Statics, state: &Equilibrium, scale: f64) -> Flow {
    let (mixture, glassy) = (statics.mixture(), 1.0 / statics.beta_s().value);
    let temperatures = grid::linear(0.0, glassy * (1.0 - 1e-9), 150);
    let betas = temperatures.iter().map(|temperature| 1.0 / temperature).collect();
    let states = run.get(&Cooling { mixture: mixture.clone(), betas });
    let (phases, states) = (run.get(&Transitions(mixture.clone()))?, states?);

    let typed: Vec<f64> = temperatures.iter().map(|temperature| temperature * scale).collect();
    let mut rows = states.iter();
    let curves = Curves::new(&["temperature", "q_max", "breakpoint"], &typed, &mut |_| {
        rows.next().map_or(Vec::new(), |row| row[3..].to_vec())
    });
    curves.record(&mut run.report, "order");
    let starts: Vec<f64> = phases.iter().map(|phase| phase.0 * scale).collect();
    let errors = vec![Transitions::ERROR * glassy * scale; starts.len()];
    run.report
        .table("transitions", &[("temperature", &starts), ("temperature_error", &errors)])
        .values("phase_below", phases.iter().map(|phase| phase.1.as_str().into()).collect());

    let dynamical = scale / statics.beta_d().value;
    let mut panel = Panel::new("temperature 1/β", "order parameter")
        .x_range(0.0, 1.08 * dynamical)
        .y_range(0.0, 1.03);
    for (i, (_, name)) in phases.iter().enumerate() {
        let end = starts.get(i + 1).copied().unwrap_or(0.0);
        panel.add(Mark::x_span(end, starts[i]).series(i + 2).label(name));
    }
    panel.add(curves.line("q_max", "q_{max}", 0));
    panel.add(curves.line("breakpoint", "mass below q_{max}", 1).dashed());
    add_rules(&mut panel, &[(glassy * scale, "T_{s}"), (dynamical, "T_{d}")]);
    panel.add(Mark::point(scale / state.beta, state.q_max()).fit(false));
    run.report.figure("phases", Figure::new("").panel(panel));
    Ok(())
}
