//! Sums over the critical points of all samples, beside their expectations.

use super::expectation::{log_expected, mixture, tables};
use super::summary::{log_mean, mean_counts, window};
use crate::figure::{Colour, Figure, Mark, Panel, Ticks};
use crate::glass::critical::{ALL_ENERGIES, Census, log_conductance_factor};
use crate::glass::kac_rice::Sum;
use crate::glass::rates::Rates;
use crate::lab::*;
use crate::labs::dynamics::model::scale;
use crate::math::grid::{linear, logarithmic};
use crate::math::linear::scaled;
use crate::math::roots::minimum;
use crate::math::statistics::{extent, log_sum_exp, mean, sort, variance};

/// The width of Figure 5's bins of H/N.
const BIN: f64 = 0.115;
const FOUND: &str = "found";
const EXACT: &str = "Kac–Rice at this N";

/// Each sample's index-one saddles in a window, as H/N and log α/√|det Q|.
struct Saddles(Vec<Vec<[f64; 2]>>);

impl Saddles {
    fn new(lists: &[&Census], window: [f64; 2]) -> Self {
        let of = |census: &&Census| {
            let saddles = census.saddles(window).into_iter();
            saddles.map(|z| [z.energy / census.n as f64, z.log_weight(0.0)]).collect()
        };
        Self(lists.iter().map(of).collect())
    }

    /// For each sample, the logarithm of the sum of exp(`term`), and the largest term's share.
    fn sums(&self, term: &dyn Fn([f64; 2]) -> f64) -> [Vec<f64>; 2] {
        let sum = |saddles: &Vec<[f64; 2]>| {
            let terms: Vec<f64> = saddles.iter().map(|&saddle| term(saddle)).collect();
            let total = log_sum_exp(&terms);
            (total, libm::exp(extent(&terms).1 - total))
        };
        let (logs, shares) = self.0.iter().map(sum).unzip();
        [logs, shares]
    }
}

fn map(values: &[f64], function: &dyn Fn(f64) -> f64) -> Vec<f64> {
    values.iter().map(|&value| function(value)).collect()
}

/// Figure 5: counts and weights by energy, and the largest saddle's share against β.
pub fn weights(run: &mut Run, params: &Params, lists: &[&Census]) {
    let (n, scale, saddles) = (params.real("n"), scale(params), Saddles::new(lists, ALL_ENERGIES));
    let rates = mixture(params).map(Rates::new);
    let (low, high) = extent(&saddles.0.iter().flatten().map(|z| z[0]).collect::<Vec<_>>());
    let width = if rates.is_some() || high <= low { BIN * scale } else { (high - low) / 10.0 };
    let (first, last) = ((low / width).floor(), (high / width).floor());
    let bins = if low <= high { (last - first).min(200.0) as usize + 1 } else { 0 };
    let centres: Vec<f64> = (0..bins).map(|bin| (first + bin as f64 + 0.5) * width).collect();
    let energies = linear(-2.3 * scale, 0.3 * scale, 53);

    let mut figure = Figure::new("");
    let (mut found, mut exact) = (vec![centres.clone()], vec![energies.clone()]);
    for (sum, label, title) in [
        (Sum::Count, "log(count in a bin)/N", "Counts, against Θ_{1}"),
        (Sum::Weight, "log(Σ α/√|det Q|)/N", "Weights, against Ξ^{EK}"),
    ] {
        let mut panel = Panel::new("u = H/N", label).aspect(1.05);
        let in_bin = |&centre: &f64| {
            let [logs, _] = saddles.sums(&|[u, weight]| match (u / width).floor()
                == (centre / width).floor()
            {
                true => {
                    if sum == Sum::Count {
                        0.0
                    } else {
                        weight
                    }
                }
                false => f64::NEG_INFINITY,
            });
            let mean = log_mean(&logs);
            (mean.value / n, mean.error / n)
        };
        let (values, errors): (Vec<f64>, Vec<f64>) = centres.iter().map(in_bin).unzip();
        if let Some(rates) = &rates {
            let rate = |u: f64| match sum {
                Sum::Count => rates.complexity(1, u / scale),
                Sum::Weight => rates.conductance_complexity(u / scale) - libm::log(scale) / 2.0,
            };
            let queries: Vec<_> =
                energies.iter().map(|u| (sum, 0.0, [u - width / 2.0, u + width / 2.0])).collect();
            let logs = log_expected(run, params, &queries).unwrap_or(vec![f64::NAN; queries.len()]);
            let (expected, limits) = (scaled(1.0 / n, &logs), map(&energies, &rate));
            panel.title = title.into();
            let top = extent(&expected).1;
            panel = panel.x_range(energies[0].min(low - width), energies[52].max(high + width));
            panel = panel.y_range(top - 0.1 - 5.0 / n, f64::NAN);
            panel.add(Mark::vertical(-scale * rates.threshold(1).value, "−E_{1}"));
            panel.add(Mark::vertical(-scale * rates.e_infinity(), "−E_{∞}"));
            panel.add(
                Mark::curve(energies[0], energies[52], 200, &rate)
                    .colour(Colour::Ink)
                    .dashed()
                    .label("N = ∞"),
            );
            panel.add(Mark::line(&energies, &expected).series(1).label(EXACT));
            exact.extend([expected, limits]);
        }
        if !lists.is_empty() {
            panel.add(Mark::points(&centres, &values).errors(&errors).label(FOUND));
        }
        found.extend([values, errors]);
        figure = figure.panel(panel);
    }
    let names = ["u", "count", "count_error", "weight", "weight_error"];
    run.report
        .table("bins", &names.into_iter().zip(found.iter().map(|c| &c[..])).collect::<Vec<_>>());
    if rates.is_some() {
        let names = ["u", "count", "theta1", "weight", "xi_ek"];
        run.report.table(
            "expected",
            &names.into_iter().zip(exact.iter().map(|c| &c[..])).collect::<Vec<_>>(),
        );
    }
    if !lists.is_empty() {
        figure = figure.panel(shares(run, params, n, lists));
    }
    run.report.figure("weights", figure);
}

fn shares(run: &mut Run, params: &Params, n: f64, lists: &[&Census]) -> Panel {
    let (beta, saddles) = (params.real("beta"), Saddles::new(lists, window(params)));
    let betas = linear(0.0, beta.max(8.0), 33);
    let spread = |&beta: &f64| {
        let [_, mut shares] = saddles.sums(&|[u, weight]| weight - beta * n * u);
        shares.retain(|share| !share.is_nan());
        (mean(&shares), variance(&shares).sqrt())
    };
    let (means, deviations): (Vec<f64>, Vec<f64>) = betas.iter().map(spread).unzip();
    run.report.table("shares", &[("beta", &betas), ("share", &means), ("deviation", &deviations)]);
    let edge =
        |sign: f64| means.iter().zip(&deviations).map(|(m, d)| m + sign * d).collect::<Vec<_>>();
    // A saddle of an even H shares the lead with its antipode.
    let most = if lists[0].even { 0.5 } else { 1.0 };
    Panel::new("β", "largest saddle's share of W")
        .aspect(1.05)
        .y_range(0.0, 1.12 * most)
        .mark(Mark::horizontal(most, if lists[0].even { "one pair" } else { "one saddle" }))
        .mark(Mark::band(&betas, &edge(-1.0), &edge(1.0)).label("mean ± s.d."))
        .mark(Mark::line(&betas, &means).label("mean ± s.d."))
}

/// The conductance (62) in the window against β, with its expectation and the bound (77).
pub fn conductance(run: &mut Run, params: &Params, lists: &[&Census]) {
    let (n, scale, window) = (params.real("n"), scale(params), window(params));
    let (betas, saddles) = (logarithmic(0.1 / scale, 5.0 / scale, 30), Saddles::new(lists, window));
    let per_spin =
        |beta: f64, log: f64| (log + log_conductance_factor(params.count("n"), beta)) / n;
    let mut panel =
        Panel::new("β", "log(K)/N").log_x().mark(Mark::vertical(params.real("beta"), "β"));
    let mut columns = vec![("beta", betas.clone())];
    if let Some(rates) = mixture(params).map(Rates::new) {
        let bound = |beta: f64| {
            let (low, high) = ((window[0] / scale).max(-20.0), (window[1] / scale).min(20.0));
            let mut loss = |u: f64| beta * scale * u - rates.conductance_complexity(u);
            -minimum(&mut loss, low.min(high), high).value - (1.0 + libm::log(beta * scale)) / 2.0
        };
        let bounds = map(&betas, &bound);
        panel.add(
            Mark::line(&betas, &bounds).colour(Colour::Ink).dashed().label("bound (77), N = ∞"),
        );
        columns.push(("bound", bounds));
        let queries: Vec<_> = betas.iter().map(|&beta| (Sum::Weight, beta, window)).collect();
        if let Some(logs) = log_expected(run, params, &queries) {
            let expected: Vec<f64> =
                betas.iter().zip(logs).map(|(&b, log)| per_spin(b, log)).collect();
            panel.add(Mark::line(&betas, &expected).series(1).label(EXACT));
            columns.push(("expected", expected));
        }
    }
    if !lists.is_empty() {
        let (mut means, mut lows, mut highs) = (Vec::new(), Vec::new(), Vec::new());
        for &beta in &betas {
            let [logs, _] = saddles.sums(&|[u, weight]| weight - beta * n * u);
            let (low, high) = extent(&logs);
            means.push(per_spin(beta, log_mean(&logs).value));
            lows.push(per_spin(beta, low));
            highs.push(per_spin(beta, high));
        }
        panel.add(Mark::band(&betas, &lows, &highs).label("found: mean and range"));
        panel.add(Mark::line(&betas, &means).label("found: mean and range"));
        columns.extend([("mean", means), ("low", lows), ("high", highs)]);
    }
    let table = run.report.table("conductance", &[]);
    columns.iter().for_each(|(name, column)| _ = table.numbers(name, column));
    run.report.figure("conductance", Figure::new("").panel(panel));
}

/// The counts by index and the checks as tables, and as a figure with the discovery curves.
pub fn counts(run: &mut Run, params: &Params, lists: &[&Census]) {
    let (n, tables) = (params.count("n"), tables(run, params));
    let (indices, none) = (linear(0.0, n as f64 - 1.0, n), vec![f64::NAN; n]);
    let expected = tables.as_ref().map_or(&none[..], |tables| tables.by_index());
    let [found, errors] =
        if lists.is_empty() { [none.clone(), none.clone()] } else { mean_counts(lists) };
    let columns = [
        ("index", &indices[..]),
        ("count", &found),
        ("count_error", &errors),
        ("expected", expected),
    ];
    run.report.table("counts", &columns);

    let checks: Vec<[bool; 3]> = lists.iter().map(|census| census.checks()).collect();
    let column = |entry: &dyn Fn(usize) -> Value| (0..lists.len()).map(entry).collect::<Vec<_>>();
    let table = run.report.table("checks", &[]);
    table.values("sample", column(&|sample| (sample as f64).into()));
    table.values("starts", column(&|sample| f64::from(lists[sample].starts).into()));
    for (check, name) in ["euler", "morse", "descents"].into_iter().enumerate() {
        table.values(name, column(&|sample| checks[sample][check].into()));
    }
    if !run.shows("counts") {
        return;
    }

    let mut by_index = Panel::new("index", "critical points").x_ticks(Ticks::Integers).aspect(1.3);
    if !lists.is_empty() {
        by_index.add(Mark::bars(&indices, &found, 0.8).opacity(0.3).label(FOUND));
        by_index.add(Mark::points(&indices, &found).errors(&errors).weight(0.6).label(FOUND));
    }
    if tables.is_some() {
        by_index.add(Mark::line(&indices, expected).series(1).label(EXACT));
    }
    let mut figure = Figure::new("").panel(by_index.y_range(0.0, f64::NAN));
    if !lists.is_empty() {
        let mark =
            |check: usize| if checks.iter().all(|holds| holds[check]) { "holds" } else { "fails" };
        let title = format!("Euler {} · Morse {} · descent {}", mark(0), mark(1), mark(2));
        let mut discovery = Panel::new("starts", "points found").title(&title).aspect(1.3);
        for census in lists.iter().take(12) {
            let mut starts: Vec<f64> =
                census.points.iter().map(|p| f64::from(p.found_at)).collect();
            sort(&mut starts);
            let mut totals = linear(1.0, starts.len() as f64, starts.len());
            starts.push(f64::from(census.starts));
            totals.push(census.points.len() as f64);
            discovery.add(Mark::line(&starts, &totals).weight(0.7).opacity(0.8));
        }
        figure = figure.panel(discovery.y_range(0.0, f64::NAN));
    }
    run.report.figure("counts", figure);
}
