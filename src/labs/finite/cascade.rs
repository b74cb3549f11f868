//! The `cascade` lab: the Ruelle cascade of a trial, and the identities that the proof takes from it.

use serde::{Deserialize, Serialize};

use super::{bundles, cascade_figures, split, tabulate};
use crate::lab::{
    FigureName, Flow, Group, Halt, Job, JobKind, Lab, Pace, Parameter, Params, Preset, Quantity,
    Refusal, Report, Run,
};
use crate::labs::variational::jobs::Evaluate;
use crate::labs::variational::problem::{
    self, Problem, Solve, read_trial, report_estimate, too_deep,
};
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;
use crate::math::random::Key;
use crate::perceptron::MAX_RSB;
use crate::perceptron::cascade::{Cascade, Check, Checks, Factors, LinearField};

pub static LAB: Lab = Lab {
    name: "cascade",
    title: "Cascades",
    group: Group::Perceptron,
    summary: "The random tree of states behind a trial, and the identities that it obeys.",
    parameters: &[
        problem::PHI.default("sin(2x)"),
        problem::ALPHA.default("3"),
        problem::BETA.default("3"),
        problem::TRIAL,
        Parameter::integer("n", "n", "Coordinates in the linear field", "256")
            .range(1.0, 1e6)
            .log_slider(1.0, 1e4),
        Parameter::integer("samples", "", "Cascades drawn", "10000")
            .range(1.0, 1e6)
            .log_slider(10.0, 1e5),
        Parameter::SEED,
        Parameter::integer("replicas", "", "Replicas in the overlap matrix", "48")
            .range(2.0, 200.0)
            .log_slider(4.0, 200.0)
            .view(),
        Parameter::integer("rsb", "", "Steps allowed to the minimiser", "auto")
            .range(0.0, MAX_RSB as f64)
            .slider(0.0, MAX_RSB as f64)
            .or(&["auto"])
            .advanced(),
        Parameter::integer("vertices", "", "Vertices revealed in each cascade", "auto")
            .range(4.0, MOST_VERTICES as f64)
            .log_slider(4.0, 16_384.0)
            .or(&["auto"])
            .advanced(),
    ],
    values: &[
        Quantity::new("value", "E log Σ v e^{X}", "The cascade integral, sampled").key().plotted(),
        Quantity::new("value_exact", "V", "The same, by the recursion").key().plotted(),
        Quantity::new("linear_field", "l_{n}(h)", "At the trial's stationary field").key(),
        Quantity::new("linear_field_limit", "S − ∫hq", "Its limit as n grows").key(),
        Quantity::new("q", "q", "Overlaps of the atoms"),
        Quantity::new("weights", "w", "Weights of the atoms"),
        Quantity::new("level_share", "shares", "How often two replicas part at each level"),
        Quantity::new("marked_share", "marked shares", "The same after reweighting by e^{X}"),
        Quantity::new("tail_share", "tail", "Share of the sum in vertices not revealed").key(),
        Quantity::new("truncation", "change", "Of the integral, as the trees grew fourfold"),
        Quantity::new("vertices_used", "vertices", "Revealed in each cascade"),
    ],
    figures: &[
        FigureName::opening("tree", "Tree and overlaps"),
        FigureName::opening("checks", "Sampled and exact"),
        FigureName::opening("field", "The linear field"),
    ],
    presets: &[
        Preset { title: "One step", link: "phi=tanh(x)&beta=2&trial=0.2:0.5;0.7:0.5" },
        Preset {
            title: "Three levels of clusters",
            link: "phi=tanh(x)&beta=2&trial=0.1:0.3;0.35:0.2;0.6:0.15;0.85:0.35&replicas=96",
        },
        Preset {
            title: "ζ near 1: mostly dust",
            link: "phi=tanh(x)&beta=2&trial=0.1:0.85;0.8:0.15",
        },
        Preset { title: "Full breaking", link: "phi=-step(-x)&alpha=4&beta=8&samples=2000" },
        Preset {
            title: "The identities, to three digits",
            link: "phi=tanh(x)&beta=2&trial=0.2:0.3;0.5:0.3;0.8:0.4&samples=30000&figure=checks",
        },
        Preset {
            title: "The spherical formula",
            link: "phi=tanh(x)&beta=2&trial=0.2:0.3;0.6:0.7&n=10000&figure=field",
        },
    ],
    jobs: &[JobKind::of::<Grow>(), JobKind::of::<Integrate>()],
    run,
};

const MOST_VERTICES: u32 = 1 << 18;
/// `auto` starts from this many vertices for each level, enough for many paths to the leaves.
const VERTICES_PER_LEVEL: u32 = 64;
/// `auto` reveals no more than this many vertices in all.
const MOST_WORK: f64 = 1e8;
/// The error of a tabulated log factor.
const INTERPOLATION_ERROR: f64 = 1e-6;

/// Draws consecutive cascades, each once for its replicas and once with the factors of a pattern.
#[derive(Clone, Serialize, Deserialize)]
struct Grow {
    problem: Problem,
    law: OverlapLaw,
    seed: u64,
    vertices: u32,
    first: u32,
    count: u32,
}

impl Job for Grow {
    const NAME: &'static str = "cascade.grow";
    type Output = Checks;

    async fn run(self, pace: Pace<Checks>) -> Result<Checks, Refusal> {
        const SLICE: u32 = 8192;
        let (model, law) = (self.problem.model()?.finer(3.0), &self.law);
        let (mut factors, mut checks) = (Factors::default(), Checks::default());
        for &overlap in law.overlaps() {
            factors.push(&model, overlap).ok_or_else(too_deep)?;
            pace.tick(0.0).await;
        }
        for done in 0..self.count {
            let key = Key::new(self.seed, "cascade").with((self.first + done).into());
            checks.record_replicas(law, &mut Cascade::new(law, None, key.stream()));
            let mut cascade = Cascade::new(law, Some(&factors), key.with(0).stream());
            let mut readings = Vec::new();
            for mut left in [self.vertices / 4, self.vertices - self.vertices / 4] {
                while left > 0 {
                    cascade.grow(left.min(SLICE) as usize);
                    left = left.saturating_sub(SLICE);
                    pace.tick(f64::from(done) / f64::from(self.count)).await;
                }
                readings.push(Checks::reading(law, &cascade));
            }
            checks.record_marked(&readings[0], &readings[1]);
        }
        Ok(checks)
    }

    fn seconds(&self) -> f64 {
        let grown = if self.law.atoms() == 1 { 0.0 } else { f64::from(self.vertices) };
        2e-7 * f64::from(self.count) * (grown + 10.0 * self.law.atoms() as f64)
    }
}

impl Grow {
    /// The checks so far of all its cascades, and whether that is all of them.
    fn gather(&self, run: &mut Run) -> Option<(Checks, bool)> {
        // Each job tabulates every level anew, so a deep trial takes longer jobs.
        let seconds =
            self.seconds() / f64::from(self.count) / (0.2 * self.law.atoms() as f64).max(1.0);
        let parts = bundles(self.count as usize, seconds).into_iter();
        let jobs: Vec<Self> =
            parts.map(|(first, count)| Self { first, count, ..self.clone() }).collect();
        let (mut all, mut finished) = (Checks::default(), 0);
        for checks in run.get_each(&jobs).into_iter().flatten() {
            all.merge(&checks);
            finished += 1;
        }
        (finished > 0).then_some((all, finished == jobs.len()))
    }

    /// Unless the size is fixed, reveals four times as much until that changes next to nothing.
    fn settle(&mut self, run: &mut Run, is_fixed: bool) -> Option<Checks> {
        let (mut checks, mut is_whole) = self.gather(run)?;
        while is_whole && self.count > 1 && !checks.is_converged(&self.law) {
            let vertices = 4 * self.vertices;
            if is_fixed
                || vertices > MOST_VERTICES
                || f64::from(vertices) * f64::from(self.count) > MOST_WORK
            {
                run.report.unconverged(
                    "The tails still matter: the sampled V may be too high, and the marked shares \
                     off. Raise vertices, or lower β.",
                );
                break;
            }
            self.vertices = vertices;
            match self.gather(run) {
                Some((finer, true)) => checks = finer,
                _ => is_whole = false,
            }
        }
        Some(checks)
    }
}

/// l_n at the stationary field of a trial, for this n.
#[derive(Serialize, Deserialize)]
struct Integrate(OverlapLaw, u32);

impl Job for Integrate {
    const NAME: &'static str = "cascade.linear_field";
    type Output = Estimate;

    async fn run(self, pace: Pace<Estimate>) -> Result<Estimate, Refusal> {
        let mut values = Vec::new();
        for nodes in [48, 64] {
            let mut field = LinearField::new(&self.0, self.1 as usize, nodes);
            values.push(loop {
                pace.tick(0.5).await;
                if let Some(value) = field.advance() {
                    break value;
                }
            });
        }
        // The Bessel function is right to 10⁻⁹, and l_n is a difference of terms of the size of h.
        let rounding = 1e-9 / f64::from(self.1) + 1e-12 * self.0.field(self.0.q_max());
        Ok(Estimate { value: values[1], error: (values[1] - values[0]).abs() + rounding })
    }

    fn seconds(&self) -> f64 {
        0.004 * self.0.atoms() as f64
    }
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let problem = Problem::read(params);
    let law = match read_trial(params)? {
        Some(law) => law,
        None => {
            let rsb = params.optional("rsb").map(|rsb| rsb as usize);
            let optimum = run.get(&Solve { problem: problem.clone(), rsb, with_curve: false })?;
            optimum.note_assumptions(&mut run.report);
            optimum.solution.law.clone()
        }
    };
    // An atom without weight has no level of its own.
    let law = law.merged(-1.0, 1e-14);
    if law.atoms() == 1 {
        run.report
            .note("With one atom the cascade is a single leaf. Type a trial, or raise α or β.");
    }
    run.report.value("q", law.overlaps());
    run.report.value("weights", law.weights().as_slice());
    if run.shows("tree") {
        cascade_figures::tree(&mut run.report, &law, params.seed(), params.count("replicas"));
    }

    let problem = Problem { alpha: 1.0, ..problem };
    let bound = run.get(&Evaluate(problem.clone(), law.clone()));
    let (n, most_halvings) = (params.count("n") as u32, if run.wants_tables() { 20 } else { 0 });
    let sizes = (0..=n.ilog2().min(most_halvings)).rev().map(|halvings| n >> halvings);
    let integrals: Vec<Integrate> = sizes.map(|n| Integrate(law.clone(), n)).collect();
    let fields: Vec<_> = integrals.iter().map(|integral| run.get(integral).ok()).collect();
    let fixed = params.optional("vertices").map(|vertices| vertices as u32);
    let vertices = fixed.unwrap_or(VERTICES_PER_LEVEL * (law.atoms() as u32 - 1).max(1));
    let count = params.count("samples") as u32;
    let mut grow = Grow { problem, law, seed: params.seed(), vertices, first: 0, count };
    let checks = grow.settle(run, fixed.is_some());

    let (law, bound, checks) = (&grow.law, bound?, checks.ok_or(Halt::Waiting)?);
    let exact = Estimate { value: bound.value - law.entropy().value, error: bound.error };
    let mut rows = report_checks(&mut run.report, law, &checks, exact);
    run.report.value("vertices_used", f64::from(grow.vertices));
    run.report.chose("vertices", grow.vertices.into());
    if count == 1 {
        run.report.note("One sample gives no standard error.");
    }
    if run.shows("checks") {
        cascade_figures::checks(&mut run.report, law, &rows);
    }
    let (limit, mut curve) = (LinearField::limit(law), Vec::new());
    run.report.estimate("linear_field_limit", limit, 1e-13 * (1.0 + limit.abs()));
    for (Integrate(_, n), field) in integrals.iter().zip(fields) {
        let sampled = *field.ok_or(Halt::Waiting)?;
        rows.push((format!("l_{{{n}}}(h)"), Check { sampled, exact: limit }));
        curve.extend([f64::from(*n), sampled.value, sampled.error, limit]);
    }
    report_estimate(&mut run.report, "linear_field", rows[rows.len() - 1].1.sampled);
    if run.wants_tables() {
        report_table(&mut run.report, &rows);
        let columns =
            tabulate(&mut run.report, "field", "n linear_field linear_field_error limit", &curve);
        if run.shows("field") {
            cascade_figures::field(&mut run.report, &columns);
        }
    }
    Ok(())
}

/// Returns the named checks: four identities, then the plain and the marked share of each level.
fn report_checks(
    report: &mut Report,
    law: &OverlapLaw,
    checks: &Checks,
    exact: Estimate,
) -> Vec<(String, Check)> {
    let mut integral = checks.integral(law);
    integral.error += INTERPOLATION_ERROR;
    report_estimate(report, "value", integral);
    report_estimate(report, "value_exact", exact);
    report_estimate(report, "tail_share", checks.tail_share(law));
    report_estimate(report, "truncation", checks.truncation(law));
    let [three, four] = checks.ghirlanda_guerra(law);
    let mut rows = vec![
        ("cascade integral V".into(), Check { sampled: integral, exact: exact.value }),
        ("Ghirlanda–Guerra E⟨R_{12}R_{13}⟩".into(), three),
        ("Ghirlanda–Guerra E⟨R_{12}R_{34}⟩".into(), four),
        ("E⟨R_{12}⟩ after marking".into(), checks.marked_overlap(law)),
    ];
    for (name, suffix, shares) in [
        ("level_share", "", checks.level_shares(law)),
        ("marked_share", " after marking", checks.marked_shares(law)),
    ] {
        let [values, errors] = split(&shares.iter().map(|share| share.sampled).collect::<Vec<_>>());
        report.estimates(name, &values, &errors);
        rows.extend(
            (0..).zip(shares).map(|(i, share)| (format!("share w_{{{i}}}{suffix}"), share)),
        );
    }
    rows
}

/// Every check in one table, which goes first.
fn report_table(report: &mut Report, rows: &[(String, Check)]) {
    let [values, errors] = split(&rows.iter().map(|row| row.1.sampled).collect::<Vec<_>>());
    let names = rows.iter().map(|row| crate::figure::plain(&row.0).as_str().into()).collect();
    let exact: Vec<f64> = rows.iter().map(|row| row.1.exact).collect();
    let table = report.table("checks", &[]).values("quantity", names);
    table.numbers("value", &values).numbers("value_error", &errors).numbers("exact", &exact);
    report.tables.rotate_right(1);
}
