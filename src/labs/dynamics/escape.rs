//! The `escape` lab: activated escape from a deep well, Figure 4.

use super::escape_figures::{self, Size};
use super::model;
use super::passages::{Bootstrap, Passages};
use super::stepping::{DT, HORIZON, SAMPLES, STEP, STEPS, Stepping};
use crate::glass::bounds::Bounds;
use crate::glass::dynamics::{Arrhenius, PassageTimes, Stiffness};
use crate::glass::hamiltonian::MAX_SPINS;
use crate::glass::rates::satisfies_a1;
use crate::lab::*;
use crate::math::statistics::{extent, order};

/// The most runs, over all sizes, temperatures and samples.
const MAX_RUNS: usize = 50_000;

/// The paper's slope c(N) at p = 4, with its 95% interval.
const PUBLISHED: [(usize, [f64; 3]); 3] =
    [(8, [1.5, 0.8, 2.9]), (12, [2.3, 1.3, 3.2]), (16, [3.1, 1.7, 3.9])];

pub static LAB: Lab = Lab {
    name: "escape",
    title: "Escape",
    group: Group::SmallGlass,
    summary: "Time the escape from a deep well, and measure its barrier by Arrhenius' law.",
    parameters: &[
        Parameter::XI,
        Parameter::integer("n", "N", "Sizes", "4;8;12").range(2.0, MAX_SPINS as f64).list(8),
        Parameter::real("beta", "β", "Inverse temperatures", "1;1.3;1.6;1.9")
            .range(0.0, 1e4)
            .list(24),
        SAMPLES.default("120").range(1.0, 10_000.0).log_slider(5.0, 1000.0),
        STEPS.default("150000"),
        Parameter::choice("antipode", "Run on to overlap −0.5", &["off", "on"]),
        DT.advanced(),
        Parameter::NORMALISE,
        Parameter::SEED,
    ],
    values: &[
        Quantity::new("slope", "c(N)", "Barrier at the largest N").key().plotted(),
        Quantity::new("bound", "N(E_{0} − E_{1})", "Theorem 8 at that N").key().plotted(),
        Quantity::new("censored", "censored", "Share of runs that never escaped").key(),
        STEP,
        HORIZON.key(),
    ],
    figures: &[
        FigureName::opening("times", "Escape time"),
        FigureName::opening("slopes", "Barrier against size"),
        FigureName::extra("survival", "Survival"),
        FigureName::extra("antipode", "Far hemisphere"),
    ],
    presets: &[
        Preset {
            title: "Figure 4: fifteen samples",
            link: "xi=x^4&n=8;12;16&beta=1..3:5&dt=0.01&steps=300000&samples=15&antipode=on",
        },
        Preset {
            title: "Figure 4 with 500 samples",
            link: "xi=x^4&n=8;12;16&beta=1..3:5&dt=0.01&steps=300000&samples=500",
        },
        Preset {
            title: "Broad survival curves",
            link: "n=8&beta=1;1.5;2;2.5&samples=300&figure=survival",
        },
        Preset { title: "Three spins at a time", link: "xi=x^3&n=8;12;16;20&beta=1..2.2:4" },
    ],
    jobs: &[JobKind::of::<Passages>(), JobKind::of::<Bootstrap>()],
    run,
};

fn run(params: &Params, run: &mut Run) -> Flow {
    let (ns, betas, samples) = (params.list("n"), params.list("beta"), params.count("samples"));
    if ns.len() * betas.len() * samples > MAX_RUNS {
        let fits = MAX_RUNS / (ns.len() * betas.len());
        let why =
            format!("the lists and samples make more than {MAX_RUNS} runs; samples={fits} fits");
        return Err(Refusal::new("samples", why).into());
    }
    let stiffness = Stiffness::of_mixture(params.mixture());
    let stepping = Stepping::read(params, stiffness, extent(betas).1)?.approve(&mut run.report)?;
    let levels = if params.word("antipode") == "on" || run.shows("antipode") { 2 } else { 1 };
    let mut jobs = Vec::new();
    for (size, &n) in ns.iter().enumerate() {
        let whole = Passages {
            hamiltonian: model::hamiltonian(params, n as usize)?,
            seed: params.seed(),
            stiffness,
            temperatures: betas.iter().map(|&beta| stepping.step(beta)).collect(),
            horizon: stepping.steps,
            levels,
            first_sample: 0,
            samples,
        };
        jobs.extend(whole.divide().into_iter().map(|job| (size, job)));
    }
    // All sizes advance together, so that the whole figure sharpens at once.
    let firsts: Vec<f64> = jobs.iter().map(|(_, job)| job.first_sample as f64).collect();
    let (owners, jobs): (Vec<_>, Vec<_>) =
        order(&firsts).into_iter().map(|k| jobs[k].clone()).unzip();
    let outputs = run.get_each(&jobs);

    let bounds = Bounds::new(params.mixture()).ok();
    if !satisfies_a1(params.mixture()) || bounds.as_ref().is_some_and(|it| !it.satisfies_a2()) {
        run.report.note("Theorem 8 does not apply to this mixture, which is outside (A1) or (A2).");
    }
    let barrier = bounds.map(|bounds| bounds.arrhenius()).filter(|it| it.value > it.error);
    let is_papers = params.mixture().terms() == [(4, 1.0)] && stepping.scale == 1.0;
    let mut sizes = Vec::new();
    for (index, &n) in ns.iter().enumerate() {
        let own = owners.iter().zip(&outputs).filter(|(owner, _)| **owner == index);
        let runs: Vec<[f64; 2]> =
            own.flat_map(|(_, job)| job.iter().flat_map(|it| it.iter())).copied().collect();
        let mut size = measure(&runs, levels, params, stepping, run);
        size.n = n;
        size.bound = barrier.map_or(f64::NAN, |barrier| n * stepping.scale * barrier.value);
        if let Some(paper) = PUBLISHED.iter().find(|paper| is_papers && paper.0 == n as usize) {
            size.published = paper.1;
        }
        sizes.push(size);
    }

    if let Some(largest) = sizes.iter().find(|size| size.n == extent(ns).1) {
        let error = barrier.map_or(f64::NAN, |it| largest.bound * it.error / it.value);
        report_values(largest, error, &sizes, run);
    }
    stepping.report(&mut run.report);
    if run.wants_tables() {
        escape_figures::show(&sizes, betas, stepping.horizon(), run);
    }
    Ok(())
}

/// The statistics of one size's runs, which come by sample and then by temperature.
fn measure(
    runs: &[[f64; 2]],
    levels: usize,
    params: &Params,
    stepping: Stepping,
    run: &mut Run,
) -> Size {
    let (betas, samples) = (params.list("beta"), params.count("samples"));
    let at_level = |level: usize| -> Vec<Vec<f64>> {
        let at_beta = |first: usize| {
            runs.iter().skip(first).step_by(betas.len()).map(|it| it[level] * stepping.dt).collect()
        };
        (0..betas.len()).map(at_beta).collect()
    };
    let sorted = |level| at_level(level).iter().map(|times| PassageTimes::new(times)).collect();
    let passages: Vec<Vec<_>> = (0..levels).map(sorted).collect();
    let fit = Arrhenius::fit(betas, &passages[0]);
    let mut interval = (f64::NAN, f64::NAN);
    if fit.is_some() && samples > 1 && runs.len() == samples * betas.len() {
        let (horizon, seed) = (stepping.horizon(), params.seed());
        let job = Bootstrap { betas: betas.to_vec(), times: at_level(0), horizon, seed };
        interval = run.live(&job).map_or(interval, |interval| *interval);
    }
    Size { n: f64::NAN, passages, fit, interval, bound: f64::NAN, published: [f64::NAN; 3] }
}

fn report_values(largest: &Size, bound_error: f64, sizes: &[Size], run: &mut Run) {
    let settled = run.is_settled();
    let report = &mut run.report;
    if let Some(fit) = largest.fit {
        // A 95% interval spans 3.92 standard errors.
        report.estimate("slope", fit.slope, (largest.interval.1 - largest.interval.0) / 3.92);
    } else if settled {
        report.missing(&["slope"], "A slope needs uncensored medians at two temperatures or more.");
    }
    if largest.bound.is_nan() {
        report.missing(&["bound"], "This mixture has no gap between E₀ and E₁ to compare with.");
    } else {
        report.estimate("bound", largest.bound, bound_error);
    }
    let cells: Vec<_> = sizes.iter().flat_map(|size| &size.passages[0]).collect();
    let censored: f64 = cells.iter().map(|times| times.censored()).sum();
    report.value("censored", censored / cells.len() as f64);
    if settled && cells.iter().any(|times| times.median().is_none()) {
        report.note(
            "Where 40% of the runs or more never escape, the median is only a lower bound and is \
             left out of the fit; raise steps.",
        );
    }
}
