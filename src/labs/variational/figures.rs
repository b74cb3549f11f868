//! The figures of the `perceptron` lab.

use std::f64::consts::TAU;
use std::rc::Rc;

use super::jobs::{Picture, ROWS, Subject, TIME_STEPS};
use super::problem::{BETA, Optimum, Problem, Solve};
use crate::figure::{Colour, Figure, Mark, Panel, Raster, Symbol, Ticks};
use crate::lab::{Flow, Run};
use crate::labs::theory::knob;

use crate::math::digits::short;
use crate::math::grid::{interpolate, linear};
use crate::math::overlap::{OverlapLaw, Piece};
use crate::math::statistics::{extent, quantile, sort};
use crate::perceptron::Solution;

/// What the figures are drawn from.
pub struct Shown<'a> {
    pub solve: Solve,
    pub optimum: &'a Optimum,
    /// The link's own trial.
    pub typed: Option<&'a OverlapLaw>,
}

impl Shown<'_> {
    pub fn picture(
        &self,
        run: &mut Run,
        subject: Subject,
        law: &OverlapLaw,
    ) -> Flow<Rc<Vec<Vec<f64>>>> {
        run.get(&Picture(subject, self.solve.problem.clone(), law.clone()))
    }

    fn law(&self) -> &OverlapLaw {
        &self.optimum.solution.law
    }

    /// A panel against the overlap, with the continuous parts of the support shaded.
    fn overlap_panel(&self, y_label: &str) -> Panel {
        let mut panel = Panel::new("overlap t", y_label).x_range(-0.02, 1.02);
        let (pieces, mut start) = (self.optimum.solution.pieces.as_deref().unwrap_or_default(), 0);
        for run in pieces.chunk_by(|a, b| a == b) {
            let ends = [start, start + run.len()].map(|atom| self.law().overlaps().get(atom));
            if let (Piece::Full, [Some(&low), Some(&high)]) = (run[0], ends) {
                panel.add(Mark::x_span(low, high).series(2).label("continuous support"));
            }
            start += run.len();
        }
        panel
    }
}

type Drawing = fn(&mut Run, &Shown) -> Flow<Figure>;

/// Draws the figures that are shown, as far as their jobs have finished.
pub fn draw(run: &mut Run, shown: &Shown) -> Flow {
    let drawings: [(&str, Drawing); 8] = [
        ("overlap", overlap),
        ("ladder", ladder),
        ("margins", margins),
        ("trial", super::trial::figure),
        ("optimality", optimality),
        ("control", control),
        ("split", split),
        ("cooling", cooling),
    ];
    let mut flow = Ok(());
    // Only the first two follow a search that is still running.
    let ready = if shown.optimum.finished { drawings.len() } else { 2 };
    for &(name, drawing) in &drawings[..ready] {
        if run.shows(name) {
            match drawing(run, shown) {
                Ok(figure) => run.report.figure(name, figure),
                Err(halt) => flow = Err(halt),
            }
        }
    }
    flow
}

fn unresolved() -> Figure {
    Figure::new("")
        .panel(Panel::bare())
        .warn("The potential is too sharp at this β for this figure.")
}

pub fn support_bound(problem: &Problem) -> Picture {
    Picture(Subject::SupportBound, problem.clone(), OverlapLaw::symmetric(0.0))
}

fn overlap(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let (law, phase) = (shown.law(), shown.optimum.solution.phase());
    let bound = run.get(&support_bound(&shown.solve.problem))?[0][0];
    let excluded = Mark::x_span(bound, 1.0).colour(Colour::Muted).hatched();
    let mut cumulative = shown.overlap_panel("m(t), the mass up to t").y_range(-0.03, 1.03);
    let mut atoms = shown.overlap_panel("weight of each atom").y_range(0.0, f64::NAN);
    for panel in [&mut cumulative, &mut atoms] {
        panel.add(excluded.clone());
        panel.add(Mark::vertical(bound, "B*"));
    }
    let (t, m) = law.staircase();
    cumulative.add(Mark::line(&t, &m).label(&format!("minimiser: {phase}")));
    let weights = law.weights();
    let stems = law.overlaps().iter().zip(&weights).map(|(&q, &weight)| [q, 0.0, q, weight]);
    atoms.add(Mark::segments(stems.collect()));
    atoms.add(Mark::points(law.overlaps(), &weights));
    if let Some(typed) = shown.typed {
        let (t, m) = typed.staircase();
        cumulative.add(Mark::line(&t, &m).series(1).dashed().label("your trial"));
    }
    Ok(Figure::new("").panel(cumulative.aspect(1.2)).panel(atoms.aspect(1.2)))
}

fn ladder(_: &mut Run, shown: &Shown) -> Flow<Figure> {
    let solution = &shown.optimum.solution;
    let (pressure, rungs) = (solution.pressure.value, &solution.ladder);
    let depths: Vec<f64> = rungs.iter().map(|rung| rung.rsb as f64).collect();
    let values: Vec<f64> = rungs.iter().map(|rung| rung.value).collect();
    let last = depths[depths.len() - 1].max(1.0);
    let against_depth = |y_label: &str| {
        Panel::new("steps of symmetry breaking", y_label)
            .x_ticks(Ticks::Integers)
            .x_range(-0.06 * last, 1.06 * last)
            .aspect(1.2)
    };
    let (lower, upper) = (solution.jensen_lower.value, solution.jensen_upper.value);
    let whole = against_depth("bound on the pressure")
        .mark(
            Mark::y_span(lower, upper)
                .colour(Colour::Muted)
                .fit(true)
                .label("between Jensen's bounds"),
        )
        .mark(Mark::horizontal(upper, "α log E e^{f}").fit(true))
        .mark(Mark::horizontal(lower, "α E f").fit(true))
        .mark(Mark::line(&depths, &values).label("best trial"))
        .mark(Mark::points(&depths, &values).label("best trial"));
    let gains: Vec<f64> = values.iter().map(|value| value - pressure).collect();
    if gains[0] <= 0.0 {
        return Ok(Figure::new("").panel(whole.aspect(1.8)));
    }
    let close = against_depth("distance above the last rung")
        .log_y()
        .mark(Mark::line(&depths, &gains).label("best trial"))
        .mark(Mark::points(&depths, &gains).label("best trial"));
    Ok(Figure::new("").panel(whole).panel(close))
}

fn margins(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let columns = shown.picture(run, Subject::Margins, shown.law())?;
    let [x, phi, density] = &columns[..] else { return Ok(unresolved()) };
    run.report.table("margins", &[("x", x), ("phi", phi), ("density", density)]);
    let normal: Vec<f64> = x.iter().map(|x| libm::exp(-0.5 * x * x) / TAU.sqrt()).collect();
    // At low temperature a spike at a jump or kink would flatten the rest.
    let mut heights = density.clone();
    sort(&mut heights);
    let top = 4.0 * quantile(&heights, 0.985).max(0.4);
    let top = if heights[heights.len() - 1] > top { top } else { f64::NAN };
    let potential = Panel::new("margin x", "reward φ(x)").mark(Mark::line(x, phi).series(1));
    let law = Panel::new("margin x", "density")
        .y_range(0.0, top)
        .mark(Mark::line(x, &normal).colour(Colour::Muted).dashed().label("before learning"))
        .mark(Mark::band(x, &vec![0.0; x.len()], density).label("in equilibrium"))
        .mark(Mark::line(x, density).label("in equilibrium"));
    Ok(Figure::new("").panel(potential.aspect(1.2)).panel(law.aspect(1.2)))
}

/// g with its atoms, on a range that shows its dips and humps and not its rise towards t = 1.
pub fn optimality_marks(
    panel: Panel,
    [t, g]: [&[f64]; 2],
    law: &OverlapLaw,
    series: usize,
) -> Panel {
    let falls_until = g.windows(2).rposition(|pair| pair[1] < pair[0]).map_or(0, |i| i + 2);
    let inside = t.partition_point(|&t| t <= law.q_max()).max(falls_until);
    let (low, mut high) = extent(&g[..inside]);
    if high - low < 1e-12 {
        high = g[t.partition_point(|&t| t < 0.5 + 0.5 * law.q_max()).min(g.len() - 1)].max(1e-9);
    }
    let at_atoms: Vec<f64> = law.overlaps().iter().map(|&q| interpolate(t, g, q)).collect();
    panel
        .y_range(low - 0.1 * (high - low), high + 0.4 * (high - low))
        .mark(Mark::horizontal(0.0, "").solid())
        .mark(Mark::line(t, g).series(series))
        .mark(Mark::points(law.overlaps(), &at_atoms).series(series))
}

fn optimality(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let solution = &shown.optimum.solution;
    let (t, g) = (&solution.optimality.t, &solution.optimality.g);
    if t.is_empty() {
        return Ok(unresolved());
    }
    run.report.table("optimality", &[("t", t), ("g", g)]);
    let best = shown.overlap_panel("g(t)").title(&format!("Best trial: {}", solution.phase()));
    let best = optimality_marks(best, [t, g], shown.law(), 0);
    let symmetric = &solution.ladder[0].law;
    if shown.law().atoms() > 1
        && let [t, g] = &shown.picture(run, Subject::Optimality, symmetric)?[..]
    {
        run.report.table("optimality_rs", &[("t", t), ("g", g)]);
        let title = format!("RS trial: replicon {}", short(solution.replicon.value, 3));
        let panel = Panel::new("overlap t", "g(t)").x_range(-0.02, 1.02).title(&title);
        let panel = optimality_marks(panel, [t, g], symmetric, 3);
        return Ok(Figure::new("").panel(panel.aspect(1.2)).panel(best.aspect(1.2)));
    }
    Ok(Figure::new("").panel(best))
}

fn control(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let columns = shown.picture(run, Subject::Control, shown.law())?;
    let [reach, values, paths @ ..] = &columns[..] else { return Ok(unresolved()) };
    let (reach, half_step) = (reach[0], 0.5 / TIME_STEPS as f64);
    let middles = linear(half_step, 1.0 - half_step, TIME_STEPS);
    let x: Vec<f64> =
        linear(-reach, reach, ROWS).into_iter().flat_map(|x| vec![x; TIME_STEPS]).collect();
    run.report.table("control", &[("t", &middles.repeat(ROWS)), ("x", &x), ("u", values)]);

    let cells = values.iter().map(|&value| value as f32).collect();
    let raster = Raster::new(cells, TIME_STEPS, [half_step, 1.0 - half_step], [-reach, reach]);
    let mut panel = Panel::new("time t", "x").x_range(0.0, 1.0).y_range(-reach, reach);
    panel.add(Mark::raster(raster.smooth()).label("U(t, x)"));
    let times = linear(0.0, 1.0, TIME_STEPS + 1);
    let table = run.report.table("paths", &[("t", &times)]);
    for (index, path) in paths.iter().enumerate() {
        table.numbers(&format!("x{}", index + 1), path);
        panel.add(Mark::line(&times, path).series(1).weight(0.6));
    }
    let law = shown.law();
    panel.add(Mark::vertical(law.q_max(), "q_{max}"));
    if law.atoms() > 1 {
        panel.add(Mark::vertical(law.overlaps()[0], "q_{min}"));
    }
    Ok(Figure::new("").panel(panel))
}

fn split(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let solution = &shown.optimum.solution;
    let (symmetric, pressure) = (&solution.ladder[0], solution.pressure.value);
    let columns = shown.picture(run, Subject::SymmetricLine, &symmetric.law)?;
    let (q, pattern) = (&columns[0], &columns[1]);
    let entropy: Vec<f64> = q.iter().map(|&q| OverlapLaw::symmetric(q).entropy().value).collect();
    let total: Vec<f64> =
        pattern.iter().zip(&entropy).map(|(pattern, entropy)| pattern + entropy).collect();
    run.report.table("split", &[("q", q), ("alpha_v", pattern), ("s", &entropy)]);

    let along = Panel::new("overlap q of a single atom", "terms of the bound")
        .x_range(0.0, 1.0)
        .mark(Mark::line(q, pattern).series(1).label("αV"))
        .mark(Mark::line(q, &entropy).series(2).label("S"))
        .mark(Mark::line(q, &total).series(3).label("αV + S"))
        .mark(Mark::point(symmetric.law.q_max(), symmetric.value).series(3))
        .mark(Mark::horizontal(pressure, "P"));
    let spent = shown.law().entropy().value;
    let widest = 2.0 * spent.max(symmetric.law.entropy().value).max(0.05);
    let plane = Panel::new("S", "αV")
        .x_range(0.0, widest)
        .mark(Mark::line(&entropy, pattern).series(3).label("single atoms"))
        .mark(
            Mark::line(&[0.0, widest], &[pressure, pressure - widest])
                .colour(Colour::Muted)
                .dashed()
                .label("αV + S = P"),
        )
        .mark(
            Mark::point(spent, pressure - spent)
                .symbol(Symbol::Star)
                .weight(1.4)
                .label("minimiser"),
        );
    Ok(Figure::new("").panel(along.aspect(1.2)).panel(plane.aspect(1.2)))
}

fn cooling(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let (Solve { problem, rsb, .. }, solution) = (&shown.solve, &shown.optimum.solution);
    // The range changes rarely, so that dragging β reuses the curve.
    let range = libm::exp2(libm::log2(1.2 * problem.beta).ceil()).max(4.0);
    let range = range.min(shown.optimum.beta_limit).min(BETA.numeric.max);
    // The curves bend most at small β.
    let betas: Vec<f64> = linear(0.0, 1.0, 33).iter().map(|u| range * u * u).collect();
    let at = |&beta: &f64| Solve {
        problem: Problem { beta, ..problem.clone() },
        rsb: *rsb,
        with_curve: false,
    };
    let states = run.get_each(&betas.iter().map(at).collect::<Vec<_>>());
    let column = |entry: &dyn Fn(&Solution) -> f64| -> Vec<f64> {
        states
            .iter()
            .map(|state| state.as_ref().map_or(f64::NAN, |state| entry(&state.solution)))
            .collect()
    };
    let (rewards, entropies) =
        (column(&|state| state.reward.value), column(&|state| state.entropy.value));
    let overlaps = column(&|state| state.law.q_max());
    run.report.table(
        "cooling",
        &[("beta", &betas), ("reward", &rewards), ("entropy", &entropies), ("q_max", &overlaps)],
    );
    let mut figure = Figure::new("");
    for (label, values, current) in [
        ("mean reward ⟨φ⟩", &rewards, solution.reward.value),
        ("entropy", &entropies, solution.entropy.value),
    ] {
        let panel =
            Panel::new("β", label).x_range(0.0, range).aspect(1.2).mark(Mark::line(&betas, values));
        let panel = panel.mark(Mark::point(problem.beta, current).series(1));
        figure = figure.panel(panel.handle(knob("beta", problem.beta, Some(range))));
    }
    Ok(figure)
}
