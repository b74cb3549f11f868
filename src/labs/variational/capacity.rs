//! The `capacity` lab: Gardner's problem at any margin.

use serde::{Deserialize, Serialize};

use super::problem::report_estimate;
use crate::figure::{Colour, Figure, Mark, Panel};
use crate::lab::{
    FigureName, Flow, Group, Job, JobKind, Lab, Pace, Parameter, Params, Preset, Quantity, Refusal,
    Run,
};
use crate::labs::theory::knob;
use crate::math::grid::linear;
use crate::math::quadrature::Estimate;
use crate::math::statistics::extent;
use crate::perceptron::capacity::{Margin, Symmetric};

pub static LAB: Lab = Lab {
    name: "capacity",
    title: "Capacity",
    group: Group::Perceptron,
    summary: "How many patterns the sphere can satisfy with a margin κ.",
    parameters: &[Parameter::real("kappa", "κ", "Margin that every pattern must reach", "-1")
        .range(-5.0, 10.0)
        .slider(-3.0, 2.0)],
    values: &[
        Quantity::new("alpha_rs", "α_{RS}", "Gardner's capacity, exact for κ ≥ 0").key().plotted(),
        Quantity::new("alpha_1rsb", "α_{1RSB}", "One-step upper bound").key().plotted(),
        Quantity::new("alpha_at", "α_{AT}", "Where the RS solution turns unstable").key().plotted(),
    ],
    figures: &[
        FigureName::opening("capacity", "Capacity against the margin"),
        FigureName::opening("volume", "Volume and overlap on the way to capacity"),
    ],
    presets: &[
        Preset { title: "Two patterns per dimension", link: "kappa=0&figure=volume" },
        Preset { title: "A negative margin", link: "kappa=-1.5" },
        Preset { title: "Three margins compared", link: "kappa=0;0.5;1&figure=volume" },
    ],
    jobs: &[JobKind::of::<Broken>(), JobKind::of::<Branch>()],
    run,
};

/// The one-step bound and the instability at a negative margin.
#[derive(Serialize, Deserialize)]
struct Broken(Margin);

impl Job for Broken {
    const NAME: &'static str = "capacity.broken";
    type Output = (Estimate, Option<Estimate>);

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let instability = self.0.alpha_at();
        pace.tick(0.2).await;
        Ok((self.0.alpha_1rsb(), instability))
    }

    fn seconds(&self) -> f64 {
        0.008
    }
}

/// The columns α, log volume, overlap and replicon of the replica-symmetric solution.
#[derive(Serialize, Deserialize)]
struct Branch(Margin);

impl Job for Branch {
    const NAME: &'static str = "capacity.branch";
    type Output = Vec<Vec<f64>>;

    async fn run(self, _: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let branch = self.0.symmetric_branch(80);
        let columns: [fn(&Symmetric) -> f64; 4] = [
            |point| point.alpha,
            Symmetric::log_volume,
            |point| point.overlap,
            |point| point.replicon,
        ];
        // With no patterns, each of the four is 0.
        let column = |entry| [0.0].into_iter().chain(branch.iter().map(entry)).collect();
        Ok(columns.into_iter().map(column).collect())
    }

    fn seconds(&self) -> f64 {
        0.008
    }
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let margin = Margin(params.real("kappa"));
    report_estimate(&mut run.report, "alpha_rs", margin.alpha_rs());
    let branch = run.wants_tables().then(|| run.get(&Branch(margin)));
    let mut thresholds = [f64::NAN; 2];
    if margin.0 >= 0.0 {
        let why =
            "For κ ≥ 0 the solutions form a convex set, and replica symmetry holds up to capacity.";
        run.report.missing(&["alpha_1rsb", "alpha_at"], why);
    } else {
        let (one_step, instability) = *run.get(&Broken(margin))?;
        report_estimate(&mut run.report, "alpha_1rsb", one_step);
        match instability {
            Some(alpha) => report_estimate(&mut run.report, "alpha_at", alpha),
            None => run.report.missing(
                &["alpha_at"],
                "At this margin the RS solution jumps to a large overlap before its replicon reaches 1.",
            ),
        }
        thresholds = [one_step.value, instability.map_or(f64::NAN, |alpha| alpha.value)];
    }
    let Some(branch) = branch.transpose()? else { return Ok(()) };
    let names = ["alpha", "log_volume", "overlap", "replicon"];
    let columns: Vec<(&str, &[f64])> =
        names.into_iter().zip(branch.iter().map(Vec::as_slice)).collect();
    run.report.table("volume", &columns);
    if run.shows("volume") {
        run.report.figure("volume", volume_figure(margin, &branch, thresholds));
    }
    if run.shows("capacity") {
        let figure = capacity_figure(run, margin, thresholds);
        run.report.figure("capacity", figure);
    }
    Ok(())
}

fn capacity_figure(run: &mut Run, margin: Margin, [one_step, instability]: [f64; 2]) -> Figure {
    // Whole numbers at both ends, so that dragging κ reuses the curves.
    let (low, high) = (margin.0.floor().min(-3.0), margin.0.ceil().max(2.0));
    let kappas: Vec<f64> = linear(10.0 * low, 10.0 * high, (10.0 * (high - low)) as usize + 1)
        .iter()
        .map(|tenths| tenths / 10.0)
        .collect();
    let jobs: Vec<Broken> =
        kappas.iter().filter(|&&kappa| kappa < 0.0).map(|&kappa| Broken(Margin(kappa))).collect();
    let gardner: Vec<f64> = kappas.iter().map(|&kappa| Margin(kappa).alpha_rs().value).collect();
    let mut lines = [vec![f64::NAN; kappas.len()], vec![f64::NAN; kappas.len()]];
    for (index, found) in run.get_each(&jobs).into_iter().enumerate() {
        if let Some((one_step, instability)) = found.as_deref() {
            (lines[0][index], lines[1][index]) =
                (one_step.value, instability.map_or(f64::NAN, |alpha| alpha.value));
        }
    }
    // All three lines meet at κ = 0.
    lines.iter_mut().for_each(|line| line[jobs.len()] = 2.0);
    let columns = [
        ("kappa", &kappas[..]),
        ("alpha_rs", &gardner),
        ("alpha_1rsb", &lines[0]),
        ("alpha_at", &lines[1]),
    ];
    run.report.table("capacity", &columns);

    let own = margin.alpha_rs().value;
    let mut whole = Panel::new("margin κ", "patterns per dimension α").x_range(low, high).log_y();
    let mut close = Panel::new("margin κ", "share of Gardner's value").x_range(low, 0.0);
    let curves = [
        ("Gardner (RS)", &gardner, own),
        ("1RSB bound", &lines[0], one_step),
        ("RS turns unstable", &lines[1], instability),
    ];
    for (series, (label, line, here)) in curves.into_iter().enumerate() {
        let shares: Vec<f64> =
            line.iter().zip(&gardner).map(|(alpha, gardner)| alpha / gardner).collect();
        for (panel, line, here) in [(&mut whole, line, here), (&mut close, &shares, here / own)] {
            let mark = Mark::line(&kappas, line).series(series).label(label);
            panel.add(if series == 2 { mark.dashed() } else { mark });
            panel.add(Mark::point(margin.0, here).series(series).label(label));
        }
    }
    whole.handles.push(knob("kappa", margin.0, Some(high - low)));
    Figure::new("").panel(whole.aspect(1.3)).panel(close.aspect(1.1))
}

fn volume_figure(margin: Margin, branch: &[Vec<f64>], [one_step, instability]: [f64; 2]) -> Figure {
    let capacity = margin.alpha_rs().value;
    let mut figure = Figure::new("");
    for (label, values) in [("(1/N) log volume", &branch[1]), ("overlap q", &branch[2])] {
        let mut panel =
            Panel::new("patterns per dimension α", label).x_range(0.0, 1.04 * capacity).aspect(1.2);
        if instability.is_finite() {
            panel.add(
                Mark::x_span(instability, capacity)
                    .colour(Colour::Muted)
                    .hatched()
                    .label("RS is unstable"),
            );
        }
        panel.add(Mark::line(&branch[0], values).label("replica symmetric"));
        panel.add(Mark::vertical(capacity, "α_{RS}"));
        if one_step.is_finite() {
            panel.add(Mark::vertical(one_step, "α_{1RSB}"));
        }
        figure = figure.panel(panel);
    }
    // The volume vanishes at capacity, so its logarithm leaves any range.
    let before_capacity = branch[0].partition_point(|&alpha| alpha < 0.99 * capacity);
    figure.panels[0].y.range[0] = Some(1.1 * extent(&branch[1][..before_capacity]).0);
    figure
}
