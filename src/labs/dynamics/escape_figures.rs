//! The tables and figures of the `escape` lab.

use super::langevin_figures::add_table;
use crate::figure::{Colour, Figure, Mark, Panel, Symbol, Ticks};
use crate::glass::dynamics::{Arrhenius, PassageTimes};
use crate::lab::{Report, Run};
use crate::math::digits::short;
use crate::math::statistics::extent;

/// The most steps of a survival curve.
const SURVIVAL_POINTS: usize = 150;

/// What is known at one N. NaN stands for what is not.
pub struct Size {
    pub n: f64,
    /// By level and then by temperature.
    pub passages: Vec<Vec<PassageTimes>>,
    pub fit: Option<Arrhenius>,
    pub interval: (f64, f64),
    /// N(E₀ − E₁).
    pub bound: f64,
    /// The paper's slope and its interval.
    pub published: [f64; 3],
}

pub fn show(sizes: &[Size], betas: &[f64], horizon: f64, run: &mut Run) {
    let report = &mut run.report;
    let figures = [
        ("times", times(sizes, betas, 0, horizon, report)),
        ("slopes", slopes(sizes, report)),
        ("antipode", times(sizes, betas, 1, horizon, report)),
        ("survival", survival(sizes, betas, horizon, report)),
    ];
    for (name, figure) in figures {
        if run.shows(name) {
            run.report.figure(name, figure);
        }
    }
}

/// Medians and quartiles of the passage to one level.
fn times(sizes: &[Size], betas: &[f64], level: usize, horizon: f64, report: &mut Report) -> Figure {
    const NAMES: [&str; 8] =
        ["n", "beta", "median", "q25", "q75", "censored", "median_error", "median_at_least"];
    let (name, y_label) =
        [("times", "median time to overlap 0.3"), ("antipode", "median time to overlap −0.5")]
            [level];
    let mut columns = NAMES.map(|_| Vec::new());
    let mut panel = Panel::new("β", y_label).log_y();
    let mut any_censored = false;
    for (index, size) in sizes.iter().enumerate() {
        let Some(passages) = size.passages.get(level) else { return Figure::new("") };
        let column =
            |of: &dyn Fn(&PassageTimes) -> f64| passages.iter().map(of).collect::<Vec<_>>();
        let quartile = |share: f64| column(&|times| times.quantile(share));
        let known = |times: Vec<f64>| {
            times.iter().map(|&t| if t.is_finite() { t } else { f64::NAN }).collect()
        };
        let median = column(&|times| times.median().unwrap_or(f64::NAN));
        let error =
            column(&|times| times.median().map_or(f64::NAN, |_| times.median_error(horizon)));
        let at_least = column(&|times| match times.median() {
            None if !times.sorted().is_empty() => times.quantile(0.5).min(horizon),
            _ => f64::NAN,
        });
        any_censored |= at_least.iter().any(|time| time.is_finite());

        let colour = Colour::ordered(index, sizes.len());
        // The sizes stand a little apart, so that their bars do not hide each other.
        let (low, high) = extent(betas);
        let shift = 0.012 * (high - low) * (index as f64 - 0.5 * (sizes.len() - 1) as f64);
        let x: Vec<f64> = betas.iter().map(|beta| beta + shift).collect();
        let points = Mark::points(&x, &median).intervals(&quartile(0.25), &quartile(0.75));
        panel.add(points.colour(colour).label(&format!("N = {}", short(size.n, 4))));
        panel.add(lower_bounds(&x, &at_least).colour(colour));
        if let Some(fit) = size.fit.filter(|_| level == 0) {
            let law = |beta: f64| libm::exp(fit.intercept + fit.slope * (beta - shift));
            panel.add(
                Mark::curve(low + shift, high + shift, 2, &law)
                    .colour(colour)
                    .weight(0.7)
                    .fit(false),
            );
        }
        let parts = [
            vec![size.n; betas.len()],
            betas.to_vec(),
            median,
            known(quartile(0.25)),
            known(quartile(0.75)),
            column(&PassageTimes::censored),
            error,
            at_least,
        ];
        columns.iter_mut().zip(parts).for_each(|(column, part)| column.extend(part));
    }
    add_table(report, name, &NAMES, &columns);
    if any_censored {
        panel.add(lower_bounds(&[], &[]).colour(Colour::Ink).label("censored: a lower bound"));
    }
    panel.add(Mark::horizontal(horizon, "horizon").dotted());
    Figure::new("").panel(panel)
}

/// Open triangles, as the paper marks a time that outlasted the run.
pub fn lower_bounds(x: &[f64], y: &[f64]) -> Mark {
    Mark::points(x, y).symbol(Symbol::Up).open()
}

fn slopes(sizes: &[Size], report: &mut Report) -> Figure {
    let column = |of: &dyn Fn(&Size) -> f64| sizes.iter().map(of).collect::<Vec<_>>();
    let (n, bound) = (column(&|size| size.n), column(&|size| size.bound));
    let slope = column(&|size| size.fit.map_or(f64::NAN, |fit| fit.slope));
    let (low, high) = (column(&|size| size.interval.0), column(&|size| size.interval.1));
    let [paper, paper_low, paper_high] = [0, 1, 2].map(|k| column(&|size| size.published[k]));
    report
        .table("slopes", &[("n", &n), ("slope", &slope), ("low", &low), ("high", &high)])
        .numbers("bound", &bound)
        .numbers("paper", &paper)
        .numbers("paper_low", &paper_low)
        .numbers("paper_high", &paper_high);

    let (first, last) = (extent(&n).0 - 1.0, extent(&n).1 + 1.0);
    let mut panel = Panel::new("N", "slope c(N)").x_ticks(Ticks::Integers).x_range(first, last);
    panel.add(Mark::points(&n, &slope).intervals(&low, &high).label("measured, 95% interval"));
    if paper.iter().any(|slope| slope.is_finite()) {
        // Set beside ours, so that the two intervals do not hide each other.
        let beside = column(&|size| size.n + 0.02 * (last - first));
        let points = Mark::points(&beside, &paper).intervals(&paper_low, &paper_high);
        panel.add(points.series(1).symbol(Symbol::Square).open().label("the paper"));
    }
    if bound[0].is_finite() {
        let line = Mark::curve(first, last, 2, &|size| size * bound[0] / n[0]);
        panel.add(line.colour(Colour::Ink).dashed().label("N(E_{0} − E_{1})"));
    }
    let figure = Figure::new("").panel(panel);
    let unfitted = |size: &Size| size.fit.is_none() && !size.passages[0][0].sorted().is_empty();
    if sizes.iter().any(unfitted) {
        return figure.warn("A size with fewer than two uncensored medians has no slope");
    }
    figure
}

fn survival(sizes: &[Size], betas: &[f64], horizon: f64, report: &mut Report) -> Figure {
    const NAMES: [&str; 4] = ["n", "beta", "t", "surviving"];
    let mut columns = NAMES.map(|_| Vec::new());
    let mut figure = Figure::new("");
    for size in sizes {
        let title = format!("N = {}", short(size.n, 4));
        let mut panel =
            Panel::new("t", "share not escaped").title(&title).log_x().y_range(0.0, 1.02);
        for (index, (&beta, passages)) in betas.iter().zip(&size.passages[0]).enumerate() {
            let (t, surviving) = survival_curve(passages, horizon);
            let label = format!("β = {}", short(beta, 4));
            let colour = Colour::ordered(index, betas.len());
            panel.add(Mark::steps(&t, &surviving).colour(colour).label(&label));
            let parts = [vec![size.n; t.len()], vec![beta; t.len()], t, surviving];
            columns.iter_mut().zip(parts).for_each(|(column, part)| column.extend(part));
        }
        figure.panels.push(panel);
    }
    add_table(report, "survival", &NAMES, &columns);
    figure
}

/// Some of the escape times, with the share of runs that outlast each; then the horizon, if any do.
fn survival_curve(passages: &PassageTimes, horizon: f64) -> (Vec<f64>, Vec<f64>) {
    let sorted = passages.sorted();
    let stride = sorted.len().div_ceil(SURVIVAL_POINTS).max(1);
    let escapes = sorted.iter().step_by(stride).copied().filter(|time| time.is_finite());
    let first = sorted.first().map(|first| 0.8 * first.min(horizon));
    let last = sorted.last().map(|last| last.min(horizon));
    let mut times: Vec<f64> = first.into_iter().chain(escapes).chain(last).collect();
    times.dedup();
    let share =
        |&t: &f64| 1.0 - sorted.partition_point(|&time| time <= t) as f64 / sorted.len() as f64;
    let surviving = times.iter().map(share).collect();
    (times, surviving)
}
