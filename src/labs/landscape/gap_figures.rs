//! The figures of `gap`.

use serde::{Deserialize, Serialize};

use super::gap::{Chain, Solve, antipodal_barrier};
use super::model::{Model, NOT_EVEN, Samples, doubt};
use super::summary::average;
use super::view::{CHART_ROWS, Paint, Painting, Subject, globe, sphere_panel};
use crate::figure::{Anchor, Colour, Figure, Gesture, Handle, Mark, Palette, Panel, Symbol, Ticks};
use crate::glass::bounds::Bounds;
use crate::glass::critical::{Census, Outcome};
use crate::glass::gap::{Mode, Sector, TestFunctions};
use crate::glass::rates::satisfies_a1;
use crate::lab::*;
use crate::math::digits::short;
use crate::math::grid::{interpolate, linear};
use crate::math::statistics::extent;

/// The gaps of the sectors and of the chain against β, with the slopes that they approach.
pub fn arrhenius(run: &mut Run, model: &Model, census: &Census, beta: f64) {
    let complete = census.outcome == Outcome::Complete;
    let exponent = if complete { census.arrhenius_exponent() } else { 0.0 };
    // The range covers a few decades, and changes only when β leaves it.
    let decades = if model.n() == 4 { 7.0 } else { 14.0 };
    let mut coldest =
        if exponent > 0.0 { (decades / exponent).min(8.0 / model.scale) } else { 4.0 };
    while coldest < beta {
        coldest *= 2.0;
    }
    let mut figure = Figure::new("");
    let mut panel =
        Panel::new("β", "gap γ").log_y().x_range(0.0, coldest).mark(Mark::vertical(beta, "β"));

    let dense = linear(0.0, coldest, 61);
    match (
        doubt(census),
        run.get(&Chain(census.clone(), if complete { dense.clone() } else { vec![] })),
    ) {
        (Some(why), _) => figure = figure.warn(why),
        (None, Ok(logs)) if exponent > 0.0 => {
            let gaps: Vec<f64> = logs.iter().map(|&log| libm::exp(log)).collect();
            let mut slope = |barrier: f64, label: &str, colour: Colour| {
                let line = Mark::curve(0.0, coldest, 61, &|beta| libm::exp(-beta * barrier));
                panel.add(line.colour(colour).dashed().weight(0.6).label(label));
            };
            slope(exponent, "exp(−βΔ), Arrhenius", Colour::Ink);
            match antipodal_barrier(census) {
                barrier if barrier < exponent * (1.0 - 1e-9) => {
                    slope(barrier, "antipodal barrier", Colour::Series(3))
                }
                barrier if !barrier.is_nan() => {
                    panel.title = "Δ is the antipodal barrier here".into()
                }
                _ => (),
            }
            panel.add(Mark::line(&dense, &gaps).series(1).label("Eyring–Kramers chain"));
            run.report.table("chain", &[("beta", &dense), ("eyring_kramers", &gaps)]);
        }
        _ => (),
    }

    // Beyond about exp(−40) the gap itself cannot be resolved.
    let betas = linear(0.0, coldest.min(40.0 / exponent), if model.n() == 3 { 13 } else { 7 });
    let jobs: Vec<Solve> = betas.iter().flat_map(|&beta| Solve::all(model, beta, 1e-3)).collect();
    let (modes, sectors) = (run.get_each(&jobs), jobs.len() / betas.len());
    if sectors > 0 {
        run.report.table("gaps", &[("beta", &betas)]);
    }
    for sector in 0..sectors {
        let rate = |row: usize| {
            Some(modes[row * sectors + sector].as_ref()?.as_ref().as_ref()?.rate.value)
        };
        let gaps: Vec<f64> = (0..betas.len()).map(|row| rate(row).unwrap_or(f64::NAN)).collect();
        let (name, label, series, symbol) = match (sectors, sector) {
            (1, _) => ("gap", "γ", 0, Symbol::Circle),
            (_, 0) => ("gap_odd", "γ, odd", 0, Symbol::Circle),
            _ => ("gap_even", "γ, even", 2, Symbol::Square),
        };
        panel.add(Mark::points(&betas, &gaps).series(series).symbol(symbol).label(label));
        run.report.tables.last_mut().map(|table| table.numbers(name, &gaps));
    }
    run.report.figure("arrhenius", figure.panel(panel));
}

/// The Rayleigh quotients of the test functions about a ground state, at a β and some levels.
#[derive(Serialize, Deserialize)]
pub struct Quotients(Model, Vec<f64>, f64, Vec<f64>);

impl Job for Quotients {
    const NAME: &'static str = "Rayleigh quotients";
    type Output = Vec<f64>;

    async fn run(self, pace: Pace<Vec<f64>>) -> Result<Vec<f64>, Refusal> {
        let Self(model, ground_state, beta, levels) = self;
        let functions = TestFunctions::new(&model.field(), &ground_state, 2 * CHART_ROWS);
        let mut quotients = Vec::new();
        for &level in &levels {
            quotients.push(functions.quotient(beta, level));
            pace.tick(quotients.len() as f64 / levels.len() as f64).await;
        }
        Ok(quotients)
    }
}

/// The slowest eigenfunction on the globe, beside the test function and its Rayleigh quotient.
pub fn modes(
    run: &mut Run,
    params: &Params,
    model: &Model,
    census: &Census,
    slowest: Option<&Mode>,
) -> Flow {
    let Some(mode) = slowest else {
        let why = if model.n() > 4 {
            "The mode is computed for N = 3 and 4"
        } else {
            "No mode at this β"
        };
        let panel = Panel::bare().aspect(6.0).mark(Mark::text(0.0, 0.0, why, Anchor::Centre));
        run.report.figure("modes", Figure::new("").panel(panel));
        return Ok(());
    };
    let (beta, projection) = (params.real("beta"), globe(run, params, census));
    let paint = |subject: Subject| Paint { model: model.clone(), subject, projection, rows: 320 };
    let kind = match mode.sector {
        Sector::Odd => "Slowest mode, odd",
        Sector::Even => "Slowest mode, even",
        Sector::Whole => "Slowest mode",
    };
    let title = if model.n() == 4 { format!("{kind}, on x_{{4}} = 0") } else { kind.into() };
    let deepest = census.points.first().map_or(vec![1.0; 3], |point| point.position.clone());
    let painting = run.get(&paint(Subject::Mode(beta, mode.clone(), deepest)));
    let barrier = antipodal_barrier(census);
    let mut panels = Vec::new();
    if model.n() == 3 && barrier > 0.0 && census.outcome == Outcome::Complete {
        let (ground, height) = (&census.points[0], params.real("height"));
        let heights = linear(0.1, 0.98, 45);
        let level = |height: &f64| ground.energy + height * barrier;
        let test = run.get(&paint(Subject::Test(beta, level(&height), ground.position.clone())));
        let job = Quotients(
            model.clone(),
            ground.position.clone(),
            beta,
            heights.iter().map(level).collect(),
        );
        let quotients = run.get(&job)?;
        run.report.table("quotients", &[("height", &heights), ("quotient", &quotients)]);
        let here = interpolate(&heights, &quotients, height);
        let handle = Handle::point(height, here, "level", |gesture| match gesture {
            Gesture::Drag { to, .. } => vec![("height".into(), short(to[0].clamp(0.1, 0.98), 2))],
            _ => Vec::new(),
        });
        let mut bound =
            Panel::new("level, from ground to gate", "Rayleigh quotient").log_y().aspect(1.0);
        bound.title = format!("{} times the gap", short(here / mode.rate.value, 2));
        bound.add(Mark::horizontal(mode.rate.value, "γ").fit(true).series(0).solid().weight(1.0));
        bound.add(Mark::line(&heights, &quotients).series(1));
        panels.push(signed(&*test?, "Odd test function"));
        panels.push(bound.x_range(0.0, 1.0).handle(handle));
    }
    let painting = painting?;
    let mut figure = Figure::new("").panel(signed(&painting, &title));
    figure.panels.extend(panels);
    let blank = painting.0.values.iter().filter(|value| value.is_nan()).count();
    // The corners around the disc are 21.5% of the picture.
    if blank as f64 > 0.217 * painting.0.values.len() as f64 {
        figure =
            figure.warn("The mode is blank where the Gibbs density is too small to determine it.");
    }
    run.report.figure("modes", figure);
    Ok(())
}

fn signed(painting: &Painting, title: &str) -> Panel {
    sphere_panel(painting, "f, over the contours of H", Palette::Diverging(0.0), [-1.0, 1.0])
        .title(title)
}

/// The barriers per spin over samples, against N, beside the limit of Theorem 8.
pub fn barriers(run: &mut Run, params: &Params, model: &Model) -> Flow {
    let mixture = model.hamiltonian.mixture();
    let mut models = Vec::new();
    for n in 3..=model.n().max(8) {
        let other = Model::with_spins(params, n).filter(|_| mixture.is_some() || n == model.n());
        models.extend(other.filter(|other| n == model.n() || other.search_seconds(None) < 0.5));
    }
    let mut figure = Figure::new("");
    let mut columns = [const { Vec::new() }; 5];
    let (mut xs, mut ys) = (Vec::new(), Vec::new());
    for model in &models {
        let samples = Samples::search(run, params, model, params.count("samples"), 1)?;
        let (n, mut lists) = (model.n() as f64, samples.lists());
        if let Some(why) = lists.iter().find_map(|census| doubt(census)) {
            figure.warnings = vec![format!("Some samples are left out. {why}")];
        }
        lists.retain(|census| census.outcome == Outcome::Complete);
        for (sample, census) in lists.iter().enumerate() {
            xs.push(n + 0.4 * ((sample as f64 + 0.5) / lists.len() as f64 - 0.5));
            ys.push(census.arrhenius_exponent() / n);
        }
        let exponent = average(&lists, &|census| census.arrhenius_exponent() / n);
        let antipodal = average(&lists, &|census| antipodal_barrier(census) / n);
        let row = [n, exponent.value, exponent.error, antipodal.value, antipodal.error];
        columns.iter_mut().zip(row).for_each(|(column, entry)| column.push(entry));
    }
    let table = run.report.table("barriers", &[]);
    let names = ["n", "arrhenius", "arrhenius_error", "antipodal", "antipodal_error"];
    names.into_iter().zip(&columns).for_each(|(name, column)| _ = table.numbers(name, column));

    let [ns, exponents, exponent_errors, antipodals, antipodal_errors] = &columns;
    let (fewest, most) = extent(ns);
    let mut panel =
        Panel::new("N", "barrier per spin").x_ticks(Ticks::Integers).y_range(0.0, f64::NAN);
    panel.add(Mark::points(&xs, &ys).weight(0.5).opacity(0.35).label("Δ/N of one sample"));
    panel.add(Mark::points(ns, exponents).errors(exponent_errors).weight(1.2).label("mean Δ/N"));
    if model.hamiltonian.is_even() {
        let beside: Vec<f64> = ns.iter().map(|n| n + 0.12).collect();
        let mark =
            Mark::points(&beside, antipodals).errors(antipodal_errors).symbol(Symbol::Diamond);
        panel.add(mark.open().series(1).label("mean (H^{†} − min H)/N"));
    } else {
        run.report.note(NOT_EVEN);
    }
    if let Some(bounds) = mixture.and_then(|mixture| Bounds::new(mixture).ok()) {
        let limit = model.scale * bounds.arrhenius().value;
        let label = format!("E_{{0}} − E_{{1}} = {}, Theorem 8", short(limit, 3));
        panel.add(
            Mark::line(&[fewest - 0.5, most + 0.5], &[limit; 2])
                .colour(Colour::Ink)
                .dashed()
                .label(&label),
        );
        if !(bounds.satisfies_a2() && mixture.is_some_and(satisfies_a1)) {
            figure = figure.warn("Theorem 8 does not apply to this mixture.");
        }
    }
    run.report.figure("barriers", figure.panel(panel.x_range(fewest - 0.5, most + 0.5)));
    Ok(())
}
