//! The `sampling` lab: the pressure of drawn patterns at finite N, beside Theorem 1.

use std::rc::Rc;

use super::ensemble::{Anneal, Ensemble, MOST_EFFORT, Measurement};
use super::{histograms, sphere, tabulate, trends};
use crate::lab::{
    FigureName, Flow, Group, Halt, JobKind, Lab, Parameter, Params, Preset, Quantity, Refusal,
    Report, Run,
};
use crate::labs::landscape::view::{LATITUDE, LONGITUDE};
use crate::labs::variational::problem::{self, Optimum, Problem, Solve, report_estimate};
use crate::math::digits::short;
use crate::perceptron::sampler::{CHECKPOINTS, Patterns, Size};

pub static LAB: Lab = Lab {
    name: "sampling",
    title: "Finite N",
    group: Group::Perceptron,
    summary: "Draw the patterns, measure the pressure, and watch it settle on the formula.",
    parameters: &[
        problem::PHI.default("-tanh(x-0.5)^2"),
        problem::ALPHA,
        problem::BETA.default("3"),
        Parameter::integer("n", "N", "Dimension", "24")
            .range(2.0, Size::MAX_N as f64)
            .log_slider(2.0, 128.0),
        Parameter::integer("samples", "", "Sets of patterns drawn", "150")
            .range(1.0, 20_000.0)
            .log_slider(1.0, 2000.0),
        Parameter::SEED,
        sphere::ADDED,
        Parameter::real("effort", "", "Monte Carlo work for each sample", "auto")
            .range(1.0, MOST_EFFORT)
            .log_slider(1.0, 1024.0)
            .or(&["auto"])
            .advanced(),
        LONGITUDE,
        LATITUDE,
    ],
    values: &[
        Quantity::new("pressure", "E p_{N}", "Mean of (1/N) log Z").key().plotted(),
        Quantity::new("pressure_low", "low", "Lower end of its 95% interval"),
        Quantity::new("pressure_high", "high", "Upper end of its 95% interval"),
        Quantity::new("bias", "bias", "How far slow mixing may lower it").key(),
        Quantity::new("limit", "P", "Its limit, by Theorem 1").key().plotted(),
        Quantity::new("limit_at_density", "P at M/N", "The limit with M/N in place of α"),
        Quantity::new("pressure_rs", "P_{RS}", "Bound from one atom").plotted(),
        Quantity::new("jensen_lower", "α E f", "Jensen's lower bound").plotted(),
        Quantity::new("jensen_upper", "α log E e^{f}", "Jensen's upper bound").plotted(),
        Quantity::new("variance", "Var p_{N}", "Variance over the patterns").key(),
        Quantity::new("overlap", "E⟨R⟩", "Mean overlap, or |R| for even φ").key(),
        Quantity::new("patterns", "M", "Number of patterns, ⌊αN⌋"),
        Quantity::new("effort_used", "effort", "Monte Carlo work for each sample"),
        Quantity::new("moves", "moves", "Metropolis moves tried at this N, at all efforts"),
    ],
    figures: &[
        FigureName::opening("sizes", "Pressure against N"),
        FigureName::opening("overlaps", "Overlaps"),
        FigureName::opening("sphere", "Circle and globe"),
        FigureName::extra("margins", "Margins"),
        FigureName::extra("cooling", "Against β"),
        FigureName::extra("variance", "Variance"),
        FigureName::extra("gain", "One more pattern"),
        FigureName::extra("covariance", "Gradients"),
        FigureName::extra("mixing", "Bias"),
    ],
    presets: &[
        Preset {
            title: "Patterns on a circle and a globe",
            link: "phi=tanh(3x)&alpha=1&beta=1&n=3&added=3&figure=sphere",
        },
        Preset {
            title: "The theorem comes true",
            link: "phi=-tanh(x)^2&alpha=2&beta=8&n=24&samples=100",
        },
        Preset { title: "The saw-tooth of ⌊αN⌋", link: "phi=cos(x)&alpha=0.7&beta=2&n=48" },
        Preset {
            title: "One overlap: replica symmetry",
            link: "phi=tanh(x)&alpha=2&beta=2&n=128&samples=20&figure=overlaps",
        },
        Preset {
            title: "Broken replica symmetry",
            link: "phi=sin(2x)&alpha=3&beta=2&n=16&samples=100&figure=overlaps",
        },
        Preset {
            title: "Margins of error counting",
            link: "phi=-step(k-x)&k=0&alpha=1.5&beta=3&n=32&figure=margins",
        },
        Preset {
            title: "Between Jensen's bounds",
            link: "phi=tanh(x)&alpha=2&beta=4&n=32&figure=cooling",
        },
        Preset {
            title: "Each pattern adds V",
            link: "phi=tanh(x)&alpha=2&beta=2&n=12&samples=1000&figure=gain",
        },
        Preset {
            title: "The bulk limit",
            link: "phi=tanh(x)&alpha=1&beta=2&n=96&samples=40&figure=covariance",
        },
    ],
    jobs: &[
        JobKind::of::<Anneal>(),
        JobKind::of::<histograms::PredictMargins>(),
        JobKind::of::<sphere::Paint>(),
    ],
    run,
};

const MOST_PATTERNS: usize = 8192;
/// The table of patterns holds as many whole samples as fit in this many rows.
const PATTERN_ROWS: usize = 4096;

/// Solves Theorem 1 for the ensemble's φ at another density and temperature.
pub fn limit(run: &mut Run, ensemble: &Ensemble, alpha: f64, beta: f64) -> Option<Rc<Optimum>> {
    let problem = Problem { alpha, beta, ..ensemble.problem.clone() };
    run.get(&Solve { problem, rsb: None, with_curve: false }).ok()
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let (problem, n) = (Problem::read(params), params.count("n"));
    let (alpha, beta, size) = (problem.alpha, problem.beta, Size::at_density(problem.alpha, n));
    if size.patterns > MOST_PATTERNS {
        let fit = (MOST_PATTERNS as f64 / alpha) as usize;
        let why = format!("αN is at most {MOST_PATTERNS} patterns, so this α allows n = {fit}");
        return Err(Refusal::new("n", why).into());
    }
    let (samples, effort) = (params.count("samples"), params.optional("effort"));
    let ensemble = Ensemble { problem, seed: params.seed(), samples, effort };
    let optimum = limit(run, &ensemble, alpha, beta);
    let at_density = limit(run, &ensemble, size.density(), beta);
    if run.shows("sphere") {
        sphere::draw(params, run);
    }
    // The small sizes go first, so that the curve grows from the left.
    let sizes = trends::measure_sizes(run, &ensemble, n);
    let measurement = ensemble.measure(run, size);
    let (Some(optimum), Some(at_density)) = (optimum, at_density) else {
        return Err(Halt::Waiting);
    };
    report_limits(&mut run.report, &optimum, &at_density);
    if let Some(measurement) = &measurement {
        report_measurement(&mut run.report, &ensemble, measurement);
        if run.wants_tables() {
            report_samples(&mut run.report, &ensemble, measurement);
            histograms::report(run, &ensemble, measurement, &at_density.solution.law);
            trends::at_one_size(run, &ensemble, measurement);
        }
    }
    trends::against_size(run, &ensemble, &sizes, &optimum.solution);
    Ok(())
}

fn report_limits(report: &mut Report, optimum: &Optimum, at_density: &Optimum) {
    let solution = &optimum.solution;
    report_estimate(report, "limit", solution.pressure);
    report_estimate(report, "limit_at_density", at_density.solution.pressure);
    report_estimate(report, "pressure_rs", solution.pressure_rs);
    report_estimate(report, "jensen_lower", solution.jensen_lower);
    report_estimate(report, "jensen_upper", solution.jensen_upper);
    optimum.note_assumptions(report);
}

fn report_measurement(report: &mut Report, ensemble: &Ensemble, measurement: &Measurement) {
    let (summary, n) = (measurement.summary(), measurement.size.n as f64);
    let (pressure, error) = (summary.log_z.value / n, summary.log_z.error / n);
    report.estimate("pressure", pressure, error);
    report.value("pressure_low", summary.interval()[0] / n);
    report.value("pressure_high", summary.interval()[1] / n);
    report.estimate("bias", summary.bias / n, 0.5 * summary.rise.error / n);
    if ensemble.samples == 1 {
        let why = "One sample has no variance over the patterns. Its errors are those of the \
                   sampling alone.";
        report.missing(&["variance"], why);
    } else {
        let variance = summary.variance;
        report.estimate("variance", variance.value / (n * n), variance.error / (n * n));
    }
    report_estimate(report, "overlap", measurement.found.observations.mean_overlap());
    report.value("patterns", measurement.size.patterns as f64);
    report.value("effort_used", measurement.effort);
    report.value("moves", measurement.moves());
    report.chose("effort", measurement.effort);
    if !measurement.is_doubtful() {
        return;
    }
    report.unconverged(&match measurement.found.hidden_reward {
        Some(margin) => format!(
            "Margins near {} are rewarded but too rare to be found, so the pressure may be too low. \
             Raise effort, or soften φ.",
            short(margin, 2)
        ),
        None => format!(
            "The chains do not mix at effort {}, so the pressure may be too low by {} or more. \
             Raise effort, or lower N or β.",
            short(measurement.effort, 5),
            short(summary.bias / n, 1)
        ),
    });
}

/// Each sample's pressure and, where direct quadrature can check it, its patterns.
fn report_samples(report: &mut Report, ensemble: &Ensemble, measurement: &Measurement) {
    let (summary, size, mut rows) = (measurement.summary(), measurement.size, Vec::new());
    let (log_zs, error) = match ensemble.samples {
        1 => (vec![summary.log_z.value], summary.log_z.error),
        _ => (measurement.found.readings.log_zs(CHECKPOINTS - 1), summary.noise.sqrt()),
    };
    for (sample, log_z) in log_zs.iter().enumerate() {
        rows.extend([sample as f64, log_z / size.n as f64, error / size.n as f64]);
    }
    tabulate(report, "samples", "sample pressure pressure_error", &rows);
    if size.n <= 3 && size.patterns > 0 {
        rows.clear();
        for sample in 0..ensemble.samples.min(PATTERN_ROWS / size.patterns) {
            for pattern in Patterns::draw(size, ensemble.seed, sample as u64).rows() {
                rows.push(sample as f64);
                rows.extend(pattern);
            }
        }
        tabulate(report, "patterns", ["sample g1 g2", "sample g1 g2 g3"][size.n - 2], &rows);
    }
}
