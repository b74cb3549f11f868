//! The `hessian` lab: samples of the shifted GOE matrix (66).

use serde::{Deserialize, Serialize};

use super::curves::{Curves, knob};
use super::model::{self, report_closed_form, report_in};
use crate::figure::{Colour, Figure, Mark, Panel, Ticks};
use crate::glass::hessian::HessianLaw;
use crate::glass::mixture::Mixture;
use crate::glass::rates::Rates;
use crate::lab::{
    FigureName, Flow, Group, Halt, Job, JobKind, Lab, Pace, Parameter, Params, Preset, Quantity,
    Refusal, Run,
};
use crate::math::grid;
use crate::math::statistics::{extent, mean_with_error};

pub static LAB: Lab = Lab {
    name: "hessian",
    title: "Hessian",
    group: Group::GlassTheory,
    summary: "The curvatures at a critical point: a semicircle that the energy slides past zero.",
    parameters: &[
        Parameter::XI.default("0.9x^4+0.1x^12"),
        Parameter::integer("n", "N", "Number of spins", "200")
            .range(2.0, 10_000.0)
            .log_slider(4.0, 1000.0),
        model::ENERGY,
        Parameter::integer("samples", "", "Matrices drawn", "200")
            .range(1.0, 100_000.0)
            .log_slider(1.0, 5000.0),
        Parameter::SEED,
        Parameter::NORMALISE,
    ],
    values: &[
        Quantity::new("log_det", "(1/N) log |det|", "Mean over the samples").key().plotted(),
        Quantity::new("d", "D(u)", "Its limit").key().plotted(),
        Quantity::new("index_share", "shares", "Share of the samples with each index, from 0"),
        Quantity::new("mean_index", "index", "Mean number of negative eigenvalues").key(),
        Quantity::new("negative_mass", "mass below 0", "Limit of index/N").key(),
        Quantity::new("shift_deviation", "v_{ξ}/√N", "Standard deviation of the shift").key(),
    ],
    figures: &[
        FigureName::opening("spectrum", "The spectrum"),
        FigureName::opening("index", "The law of the index"),
        FigureName::opening("determinant", "The determinant"),
        FigureName::extra("shift", "The random shift"),
    ],
    presets: &[
        Preset { title: "A deep minimum, p = 4", link: "xi=x^4&n=200&u=-1.79" },
        Preset {
            title: "At the threshold",
            link: "xi=x^4&n=1000&u=-1.732&samples=1000&figure=index",
        },
        Preset { title: "A single matrix", link: "xi=x^4&n=1000&u=-1&samples=1" },
        Preset {
            title: "A mixture's shift fluctuates",
            link: "xi=0.9x^4+0.1x^28&n=100&u=-2&samples=1000&figure=shift",
        },
        Preset {
            title: "A pure model's does not",
            link: "xi=x^4&n=100&u=-1.79&samples=1000&figure=shift",
        },
    ],
    jobs: &[JobKind::of::<Survey>()],
    run,
};

/// The most of `n` times `samples`: about ten seconds on one core.
const MOST_ROWS: usize = 100_000_000;
const ROWS_PER_JOB: usize = 100_000;
const BINS: usize = 60;

/// Consecutive samples, measured at the energy `u`.
#[derive(Clone, Serialize, Deserialize)]
struct Survey {
    mixture: Mixture,
    n: usize,
    u: f64,
    seed: u64,
    first: usize,
    count: usize,
    /// The edges of the bins in which to count eigenvalues, if any.
    edges: Vec<f64>,
    /// Further energies at which to take the determinant.
    energies: Vec<f64>,
    /// Whether to find each sample's lowest eigenvalue.
    lowest: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Findings {
    /// One entry per sample.
    log_det: Vec<f64>,
    index: Vec<f64>,
    omega: Vec<f64>,
    lowest: Vec<f64>,
    /// Over the samples: of each bin's share of the eigenvalues, then of each further determinant.
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Job for Survey {
    const NAME: &'static str = "hessian";
    type Output = Findings;

    async fn run(self, pace: Pace<Findings>) -> Result<Findings, Refusal> {
        let (law, mut found) = (HessianLaw::new(&self.mixture, self.n), Findings::default());
        for done in 0..self.count {
            let sample = law.sample(self.seed, (self.first + done) as u64);
            found.log_det.push(sample.log_det(self.u));
            found.index.push(sample.index(self.u).into());
            found.omega.push(sample.omega);
            if self.lowest {
                found.lowest.push(sample.lowest(self.u, 1e-5));
            }
            let counts = sample.counts_below(self.u, &self.edges);
            let share = |pair: &[u32]| f64::from(pair[1] - pair[0]) / (self.n - 1) as f64;
            let mut measures: Vec<f64> = counts.windows(2).map(share).collect();
            measures.extend(self.energies.iter().map(|&u| sample.log_det(u)));
            accumulate(&mut found.sums, &measures);
            measures.iter_mut().for_each(|measure| *measure *= *measure);
            accumulate(&mut found.squares, &measures);
            pace.tick(done as f64 / self.count as f64).await;
        }
        Ok(found)
    }

    fn seconds(&self) -> f64 {
        let passes =
            30 + self.edges.len() + 2 * self.energies.len() + 80 * usize::from(self.lowest);
        1e-9 * (self.n * self.count) as f64 * passes as f64
    }
}

fn accumulate(totals: &mut Vec<f64>, terms: &[f64]) {
    totals.resize(terms.len(), 0.0);
    totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
}

impl Survey {
    /// The findings so far of all the samples, which are split into jobs.
    fn gather(&self, run: &mut Run) -> Flow<Findings> {
        let size = ROWS_PER_JOB / self.n.max(20);
        let part = |first| Self { first, count: size.min(self.count - first), ..self.clone() };
        let jobs: Vec<Self> = (0..self.count).step_by(size).map(part).collect();
        let mut all = Findings::default();
        for found in run.get_each(&jobs).into_iter().flatten() {
            all.log_det.extend(&found.log_det);
            all.index.extend(&found.index);
            all.omega.extend(&found.omega);
            all.lowest.extend(&found.lowest);
            accumulate(&mut all.sums, &found.sums);
            accumulate(&mut all.squares, &found.squares);
        }
        if all.index.is_empty() { Err(Halt::Waiting) } else { Ok(all) }
    }
}

impl Findings {
    /// The mean of a summed measure, with its standard error.
    fn mean(&self, measure: usize) -> (f64, f64) {
        let count = self.index.len() as f64;
        let mean = self.sums[measure] / count;
        (mean, ((self.squares[measure] / count - mean * mean).max(0.0) / (count - 1.0)).sqrt())
    }
}

/// One setting of the lab, with the plainest survey of it.
struct Setting {
    survey: Survey,
    law: HessianLaw,
    rates: Rates,
    scale: f64,
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let (mixture, n, count) = (params.mixture(), params.count("n"), params.count("samples"));
    if count > MOST_ROWS / n {
        let fit = MOST_ROWS / n;
        let why =
            format!("n times samples is at most 100 million, so n = {n} allows {fit} samples");
        return Err(Refusal::new("samples", why).into());
    }
    let survey = Survey {
        mixture: mixture.clone(),
        n,
        u: model::energy(params)?,
        seed: params.seed(),
        first: 0,
        count,
        edges: Vec::new(),
        energies: Vec::new(),
        lowest: false,
    };
    let (law, rates) = (HessianLaw::new(mixture, n), Rates::new(mixture));
    let setting = Setting { survey, law, rates, scale: params.scale() };

    let edges = if run.wants_tables() { setting.edges() } else { Vec::new() };
    let found = Survey { edges, ..setting.survey.clone() }.gather(run)?;
    let shares = setting.report_values(run, &found);
    if !run.wants_tables() {
        return Ok(());
    }
    setting.spectrum(run, &found);
    setting.index(run, &found, &shares);
    let determinant = if run.shows("determinant") { setting.determinant(run) } else { Ok(()) };
    if run.shows("shift") {
        setting.shift(run)?;
    }
    determinant
}

impl Setting {
    /// (1/N) log |det| in the typed units, where each of the N − 1 eigenvalues is scaled.
    fn typed_log_det(&self, log_det: f64, n: usize) -> f64 {
        log_det + libm::log(self.scale) * (1.0 - 1.0 / n as f64)
    }

    /// D(u) in the typed units.
    fn limit(&self, u: f64) -> f64 {
        self.rates.determinant(u, 0.0) + libm::log(self.scale)
    }

    /// Returns the share of each index and its error.
    fn report_values(&self, run: &mut Run, found: &Findings) -> [Vec<f64>; 2] {
        let (report, Survey { n, u, .. }) = (&mut run.report, &self.survey);
        let log_det = mean_with_error(&found.log_det);
        report.estimate("log_det", self.typed_log_det(log_det.value, *n), log_det.error);
        report_closed_form(report, "d", self.limit(*u));
        report_in(report, "mean_index", mean_with_error(&found.index), 1.0);
        report_closed_form(report, "negative_mass", self.law.mass_below(*u, 0.0));
        let deviation = self.law.shift_deviation() * self.scale;
        report.estimate("shift_deviation", deviation, 1e-13 * deviation);
        if self.survey.count == 1 {
            report.note("One sample gives no standard error.");
        }

        let count = found.index.len() as f64;
        let mut shares = vec![0.0; *n];
        found.index.iter().for_each(|&index| shares[index as usize] += 1.0);
        shares.iter_mut().for_each(|share| *share /= count);
        // An index that was never drawn may still have a share of about one sample.
        let error = |share: &f64| ((share * (1.0 - share) + 1.0 / count) / count).sqrt();
        let errors: Vec<f64> = shares.iter().map(error).collect();
        report.estimates("index_share", &shares, &errors);
        [shares, errors]
    }

    /// Bins over the semicircle, and over what its soft edges and the shift add at finite N.
    fn edges(&self) -> Vec<f64> {
        let (centre, radius) = self.law.semicircle(self.survey.u);
        let softness = 2.5 * libm::pow(self.survey.n as f64, -2.0 / 3.0);
        let reach = radius * (1.0 + softness) + 3.0 * self.law.shift_deviation();
        grid::linear(centre - reach, centre + reach, BINS + 1)
    }

    fn spectrum(&self, run: &mut Run, found: &Findings) {
        let (u, scale) = (self.survey.u, self.scale);
        let edges: Vec<f64> = self.edges().iter().map(|edge| edge * scale).collect();
        let (width, last) = (edges[1] - edges[0], edges[BINS]);
        let semicircle = |eigenvalue: f64| self.law.density(u, eigenvalue / scale) / scale;
        let centres = grid::linear(edges[0] + 0.5 * width, last - 0.5 * width, BINS);
        let mut bins = (0..BINS).map(|bin| found.mean(bin));
        let names = &["eigenvalue", "density", "density_error", "semicircle"];
        let curves = Curves::new(names, &centres, &mut |centre| {
            let (share, error) = bins.next().unwrap_or_default();
            vec![share / width, error / width, semicircle(centre)]
        });
        curves.record(&mut run.report, "spectrum");
        if run.shows("spectrum") {
            let panel = Panel::new("eigenvalue of the Hessian", "density")
                .y_range(0.0, f64::NAN)
                .mark(
                    Mark::x_span(f64::NEG_INFINITY, 0.0).series(1).opacity(0.12).label("unstable"),
                )
                .mark(Mark::histogram(&edges, curves.column("density")).label("samples"))
                .mark(
                    Mark::curve(edges[0], last, 601, &semicircle)
                        .colour(Colour::Ink)
                        .label("N = ∞"),
                )
                .mark(Mark::vertical(0.0, "0").fit(true));
            run.report.figure("spectrum", Figure::new("").panel(panel));
        }
    }

    fn index(&self, run: &mut Run, found: &Findings, [shares, errors]: &[Vec<f64>; 2]) {
        let (least, most) = extent(&found.index);
        let seen = (least as usize).saturating_sub(2)..(most as usize + 3).min(self.survey.n);
        let indices: Vec<f64> = seen.clone().map(|index| index as f64).collect();
        let (shares, errors) = (&shares[seen.clone()], &errors[seen]);
        run.report
            .table("index", &[("index", &indices), ("share", shares), ("share_error", errors)]);
        if run.shows("index") {
            let typical = (self.survey.n - 1) as f64 * self.law.mass_below(self.survey.u, 0.0);
            let panel = Panel::new("index: the number of negative eigenvalues", "share of samples")
                .x_ticks(Ticks::Integers)
                .y_range(0.0, f64::NAN)
                .mark(Mark::bars(&indices, shares, 0.8))
                .mark(Mark::points(&indices, shares).errors(errors).colour(Colour::Ink).weight(0.4))
                .mark(Mark::vertical(typical, "semicircle").fit(true));
            run.report.figure("index", Figure::new("").panel(panel));
        }
    }

    /// Proposition 25: against u at this N, and against N at this u.
    fn determinant(&self, run: &mut Run) -> Flow {
        let (Survey { n, u, .. }, scale) = (&self.survey, self.scale);
        let energies = grid::linear(-3.0, 0.0, 16);
        let typed: Vec<f64> = energies.iter().map(|u| u * scale).collect();
        // This survey does not depend on the chosen energy, so dragging that reuses it.
        let across = Survey { u: 0.0, energies, ..self.survey.clone() }.gather(run);
        let (mut sizes, mut means) = (Vec::new(), Vec::new());
        for size in
            (0..6).rev().map(|halvings| n >> halvings).filter(|&size| size >= 4 || size == *n)
        {
            let mean = Survey { n: size, ..self.survey.clone() }.gather(run);
            sizes.push(size as f64);
            means.push(mean.map(|found| mean_with_error(&found.log_det)));
        }
        let (across, means) = (across?, means.into_iter().collect::<Flow<Vec<_>>>()?);

        let mut measures = (0..typed.len()).map(|measure| across.mean(measure));
        let by_energy = Curves::new(&["u", "log_det", "log_det_error", "d"], &typed, &mut |u| {
            let (mean, error) = measures.next().unwrap_or_default();
            vec![self.typed_log_det(mean, *n), error, self.limit(u / scale)]
        });
        let mut means = means.into_iter();
        let by_size = Curves::new(&["n", "log_det", "log_det_error"], &sizes, &mut |size| {
            let mean = means.next().unwrap_or_default();
            vec![self.typed_log_det(mean.value, size as usize), mean.error]
        });
        by_energy.record(&mut run.report, "determinant");
        by_size.record(&mut run.report, "convergence");

        let sampled = |x: &[f64], curves: &Curves| {
            let points = Mark::points(x, curves.column("log_det"));
            points.errors(curves.column("log_det_error")).label("samples")
        };
        let limit = Mark::curve(typed[0], 0.0, 200, &|u| self.limit(u / scale));
        let against_energy = Panel::new("energy u = H/N", "(1/N) log |det|")
            .mark(limit.colour(Colour::Ink).label("D(u)"))
            .mark(sampled(&typed, &by_energy))
            .mark(Mark::vertical(-self.rates.e_infinity() * scale, "−E_{∞}"))
            .handle(knob("u", u * scale, Some(3.0 * scale)));
        let against_size = Panel::new("N", "(1/N) log |det| at this u")
            .log_x()
            .mark(Mark::horizontal(self.limit(*u), "D(u)").fit(true))
            .mark(sampled(&sizes, &by_size));
        let figure =
            Figure::new("").panel(against_energy.aspect(1.15)).panel(against_size.aspect(1.15));
        run.report.figure("determinant", figure);
        Ok(())
    }

    /// Each sample's shift, and how it carries the lowest eigenvalue along.
    fn shift(&self, run: &mut Run) -> Flow {
        const MOST_POINTS: usize = 2000;
        let count = self.survey.count.min(MOST_POINTS);
        let Findings { mut omega, mut lowest, .. } =
            Survey { count, lowest: true, ..self.survey.clone() }.gather(run)?;
        omega.iter_mut().chain(&mut lowest).for_each(|value| *value *= self.scale);
        run.report.table("shift", &[("omega", &omega), ("lowest", &lowest)]);

        let (centre, radius) = self.law.semicircle(self.survey.u);
        let deviation = self.law.shift_deviation() * self.scale;
        let reach = (4.0 * deviation).max(radius * self.scale / (self.survey.n as f64).sqrt());
        let edge = Mark::curve(-reach, reach, 2, &|omega| (centre - radius) * self.scale - omega);
        let mut panel = Panel::new("shift ω", "lowest eigenvalue").x_range(-reach, reach);
        if deviation > 0.0 {
            panel.add(Mark::x_span(-deviation, deviation).label("± v_{ξ}/√N"));
        } else {
            panel = panel.title("The shift of a pure model never moves");
        }
        panel.add(edge.colour(Colour::Ink).dashed().label("edge of the shifted semicircle"));
        panel.add(Mark::points(&omega, &lowest).weight(0.5).opacity(0.5).label("samples"));
        panel.add(Mark::horizontal(0.0, "minima above"));
        run.report.figure("shift", Figure::new("").panel(panel));
        Ok(())
    }
}
