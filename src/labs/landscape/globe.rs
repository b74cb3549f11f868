//! `landscape`: a Hamiltonian with N = 3 on a globe and a map.

use serde::{Deserialize, Serialize};

use super::expectation::{Expect, Tabulate};
use super::model::{BETA, Enumerate, Model, N, STARTS, Samples};
use super::network_figures::{self, merging_level};
use super::summary::{self, VALUES, WINDOW};
use super::view::{self, LATITUDE, LEVEL, LONGITUDE, Paint, Subject, level_handle, sphere_panel};
use super::walkers::{Walkers, Wander, drop_handle};
use crate::figure::{Colour, Figure, Mark, Palette, Panel, Symbol};
use crate::glass::critical::{Census, Explorer};
use crate::glass::surface::{Chart, Levels, Projection};
use crate::lab::*;
use crate::math::grid::linear;
use crate::math::linear::{dot, norm, scaled};

pub static LANDSCAPE: Lab = Lab {
    name: "landscape",
    title: "Landscape",
    group: Group::SmallGlass,
    summary: "A glass of three spins on a globe: its wells, its gates and its walkers.",
    parameters: &[
        Parameter::XI.default("x^12"),
        BETA.range(0.0, 100.0),
        LEVEL,
        Parameter::SEED,
        Parameter::integer("walkers", "", "Langevin walkers", "60")
            .range(0.0, 500.0)
            .slider(0.0, 200.0)
            .view(),
        Parameter::H,
        Parameter::new("drops", "", "Dropped walkers, as longitude:latitude", "", Kind::Pairs)
            .view()
            .advanced(),
        LONGITUDE,
        LATITUDE,
        Parameter { meaning: "Spins; a globe has 3", ..N.range(3.0, 3.0).advanced() },
        WINDOW,
        STARTS,
        Parameter::NORMALISE,
    ],
    values: VALUES,
    figures: &[
        FigureName::opening("globe", "Globe and water level"),
        FigureName::opening("map", "Flat map"),
        FigureName::extra("tree", "Disconnectivity tree"),
    ],
    presets: &[
        Preset { title: "Figure 2: p = 4", link: "xi=x^4&seed=4" },
        Preset { title: "A rugged landscape", link: "xi=x^40" },
        Preset { title: "Ripples on large wells", link: "xi=0.9x^4+0.1x^40" },
        Preset { title: "An odd degree: wells face peaks", link: "xi=x^5" },
        Preset { title: "Cubic symmetry", link: "h=x1^4+x2^4+x3^4" },
        Preset { title: "A valley of minima", link: "h=x3^2" },
    ],
    jobs: &[
        JobKind::of::<Enumerate>(),
        JobKind::of::<Tabulate>(),
        JobKind::of::<Expect>(),
        JobKind::of::<Survey>(),
        JobKind::of::<Paint>(),
        JobKind::of::<Wander>(),
    ],
    run,
};

/// The density of states, and the descents from these saddles.
#[derive(Serialize, Deserialize)]
struct Survey(Model, Vec<Vec<f64>>);

/// Each saddle's trail runs from one of its minima to the other.
type Terrain = (Levels, Vec<Vec<f64>>);

impl Job for Survey {
    const NAME: &'static str = "descents";
    type Output = Terrain;

    async fn run(self, pace: Pace<Terrain>) -> Result<Terrain, Refusal> {
        let (mut explorer, mut trails) = (Explorer::new(self.0.field()), Vec::new());
        for saddle in &self.1 {
            let mut trail = vec![scaled(1.0 / norm(saddle), saddle)];
            for side in [1.0, -1.0] {
                trail.reverse();
                let start = scaled(1.0 / norm(saddle), saddle);
                let end = explorer.descent(&start, side, &mut |point| {
                    // Points a degree apart are enough for a smooth line.
                    if dot(point, &trail[trail.len() - 1]) < 0.9998 {
                        trail.push(point.to_vec());
                    }
                });
                trail.extend(end);
            }
            trails.push(trail.concat());
            pace.tick(trails.len() as f64 / self.1.len() as f64).await;
        }
        Ok((Chart::of_field(&explorer.field, 2 * view::CHART_ROWS).levels(), trails))
    }
}

/// Refuses what a globe cannot show.
fn check(params: &Params) -> Result<(), Refusal> {
    let (name, degree) = match params.hamiltonian() {
        Some(h) => ("h", h.degree()),
        None => ("xi", params.mixture().degree() as usize),
    };
    if degree > 100 {
        return Err(Refusal::new(name, "a globe shows degrees up to 100; lab=saddles takes more"));
    }
    Ok(())
}

fn run(params: &Params, run: &mut Run) -> Flow {
    check(params)?;
    let (model, beta) = (Model::read(params)?, params.real("beta"));
    let samples = Samples::search(run, params, &model, 1, usize::MAX)?;
    summary::report(run, params, &samples);
    let census = samples.first()?;
    network_figures::report(run, census, params.optional("level"));
    if !run.shows("globe") && !run.shows("map") {
        return Ok(());
    }
    let edges = census.edges(f64::INFINITY);
    let saddles = edges.iter().map(|edge| census.points[edge.0].position.clone()).collect();
    let terrain = run.get(&Survey(model.clone(), saddles));
    let views = [("globe", view::globe(run, params, census), 500), ("map", Projection::Map, 300)];
    let paintings = views.map(|(name, projection, rows)| {
        let paint = Paint { model: model.clone(), subject: Subject::Energy, projection, rows };
        Some((name, projection, run.shows(name).then(|| run.get(&paint))?.ok()?))
    });
    let terrain = terrain?;
    let (levels, trails) = &*terrain;
    let range = [levels.lowest, levels.highest];
    let automatic = merging_level(census).unwrap_or((2.0 * range[0] + range[1]) / 3.0);
    let level = params.optional("level").map_or(automatic, |level| 3.0 * level);
    let walkers = Walkers::start(run, params, &model);
    let water = Palette::Shore(level / 3.0);
    for (name, projection, painting) in paintings.into_iter().flatten() {
        // The map has room for the whole key, which leaves the globe its height.
        let on_map = |label| if projection == Projection::Map { label } else { "" };
        let mut panel =
            sphere_panel(&painting, on_map("u = H/N"), water.clone(), range.map(|h| h / 3.0));
        let shore = painting.0.contours(&[(level / 3.0) as f32], 2);
        panel.add(Mark::segments(shore).series(0).weight(0.7));
        let path = census.optimal_path().unwrap_or_default();
        let (mut descents, mut optimal) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for (edge, trail) in edges.iter().zip(trails) {
            let lines = if path.contains(&edge.0) { &mut optimal } else { &mut descents };
            for (line, part) in lines.iter_mut().zip(projection.trace(trail, true)) {
                line.extend(part);
                line.push(f64::NAN);
            }
        }
        if !edges.is_empty() {
            panel.add(
                Mark::line(&descents[0], &descents[1])
                    .colour(Colour::Black)
                    .opacity(0.6)
                    .weight(0.55),
            );
        }
        if !path.is_empty() {
            panel.add(
                Mark::line(&optimal[0], &optimal[1]).colour(Colour::Black).opacity(0.6).weight(2.0),
            );
            panel.add(
                Mark::line(&optimal[0], &optimal[1])
                    .series(4)
                    .weight(1.3)
                    .label(on_map("optimal path")),
            );
        }
        landmarks(&mut panel, projection, census);
        panel.marks.extend(walkers.key());
        panel.handles.push(drop_handle(projection, params.pairs("drops")));
        run.report.motions.push((name.into(), walkers.motion(projection)));
        let mut figure = Figure::new("").panel(panel);
        figure.panels.extend((name == "globe").then(|| flood(run, census, levels, beta, level)));
        run.report.figure(name, figure);
    }
    Ok(())
}

/// Marks the critical points, and over them the ground states and the gate.
fn landmarks(panel: &mut Panel, projection: Projection, census: &Census) {
    let points = &census.points;
    let of_index =
        |index| (0..points.len()).filter(|&i| points[i].index == index).collect::<Vec<_>>();
    let grounds =
        census.ground_states().map_or_else(|| of_index(0).into_iter().take(1).collect(), Vec::from);
    // Symbols shrink where there are many.
    let size = (8.0 / (points.len() as f64).sqrt()).clamp(0.55, 1.15);
    for (places, label, symbol, colour, size) in [
        (of_index(0), "minimum", Symbol::Down, Colour::Series(2), size),
        (of_index(1), "saddle", Symbol::Diamond, Colour::Series(7), size),
        (of_index(2), "maximum", Symbol::Up, Colour::Series(1), size),
        (Vec::from_iter(census.gate()), "gate", Symbol::Diamond, Colour::Series(4), 1.6),
        (grounds, "ground state", Symbol::Star, Colour::Series(4), 2.1),
    ] {
        let positions: Vec<f64> = places.iter().flat_map(|&i| points[i].position.clone()).collect();
        let [x, y] = projection.trace(&positions, false);
        if !places.is_empty() {
            panel.add(Mark::points(&x, &y).symbol(symbol).colour(colour).weight(size).label(label));
        }
    }
}

/// The Gibbs mass and the area below each level, and how many lakes there are at the chosen one.
fn flood(run: &mut Run, census: &Census, levels: &Levels, beta: f64, level: f64) -> Panel {
    let heights = linear(levels.lowest, levels.highest, 161);
    let (mass, area) = (levels.mass_below(beta, &heights), levels.mass_below(0.0, &heights));
    let per_spin = scaled(1.0 / 3.0, &heights);
    run.report.table("flood", &[("u", &per_spin), ("mass", &mass), ("area", &area)]);
    let below = |place: &usize| census.points[*place].energy <= level;
    let merged = census.mergers().iter().filter(|merger| below(&merger.saddle)).count();
    let lakes = match census.minima().into_iter().filter(below).count() - merged {
        _ if census.points.is_empty() => "The water holds".into(),
        1 => "One lake holds".into(),
        lakes => format!("{lakes} lakes hold"),
    };
    let percent = (1000.0 * levels.mass_below(beta, &[level])[0]).round() / 10.0;
    let mut panel = Panel::new("water level, H/N", "share below it").y_range(0.0, 1.04);
    panel.title = format!("{lakes} {percent}% of the Gibbs mass");
    panel.add(Mark::x_span(f64::NEG_INFINITY, level / 3.0).series(0).opacity(0.12));
    if let Some(gate) = census.gate() {
        panel.add(Mark::vertical(census.points[gate].energy / 3.0, "gate"));
    }
    panel.add(Mark::line(&per_spin, &mass).label("Gibbs mass"));
    panel.add(Mark::line(&per_spin, &area).colour(Colour::Muted).label("area"));
    panel.aspect(0.85).handle(level_handle(level / 3.0, f64::NAN))
}
