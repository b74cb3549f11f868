//! `gap`: the spectral gap itself, beside the Eyring–Kramers chain and the barriers.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::gap_figures::{self, Quotients};
use super::model::{BETA, Enumerate, Model, N, NOT_EVEN, STARTS, Samples, doubt};
use super::summary::{ENERGY_ACCURACY, LOG_ACCURACY};
use super::view::{LATITUDE, LONGITUDE, Paint};
use crate::glass::critical::{Census, Outcome};
use crate::glass::gap::{Mode, Sector, Solver, log_eyring_kramers};
use crate::lab::*;
use crate::math::quadrature::Estimate;

pub static GAP: Lab = Lab {
    name: "gap",
    title: "Spectral gap",
    group: Group::SmallGlass,
    summary: "The true spectral gap of a small glass, beside Eyring–Kramers and the barriers.",
    parameters: &[
        Parameter::XI,
        N.range(3.0, 64.0).slider(3.0, 12.0),
        BETA,
        Parameter::SEED,
        Parameter::real("height", "", "Test level; 1 is the gate", "0.9")
            .range(0.1, 0.98)
            .slider(0.1, 0.98)
            .view(),
        Parameter::integer("samples", "", "Samples at each N in the figure of barriers", "24")
            .range(1.0, 1000.0)
            .view()
            .advanced(),
        Parameter::H,
        LONGITUDE,
        LATITUDE,
        STARTS,
        Parameter::NORMALISE,
    ],
    values: &[
        Quantity::new("gap", "γ", "Spectral gap, (12)").key(),
        Quantity::new("gap_odd", "γ_{odd}", "Gap among odd functions"),
        Quantity::new("gap_even", "γ_{even}", "Gap among even functions"),
        Quantity::new("eyring_kramers", "γ_{EK}", "Gap of the Eyring–Kramers chain").key(),
        Quantity::new("log_gap", "log γ", "Logarithm of the gap").plotted(),
        Quantity::new("log_eyring_kramers", "log γ_{EK}", "Logarithm of the chain's gap").plotted(),
        Quantity::new("arrhenius_exponent", "Δ", "Limit of −log(γ)/β").key(),
        Quantity::new("antipodal_barrier", "H^{†} − min H", "Antipodal barrier").key(),
        Quantity::new("complete", "complete", "Whether every critical point was found"),
    ],
    figures: &[
        FigureName::opening("arrhenius", "Gap against β"),
        FigureName::opening("modes", "Slowest mode"),
        FigureName::extra("barriers", "Barrier per spin"),
    ],
    presets: &[
        Preset { title: "Three spins", link: "n=3&beta=2" },
        Preset { title: "Four spins", link: "n=4&beta=2&figure=arrhenius" },
        Preset {
            title: "The slowest mode can be even",
            link: "h=-0.2x1^4-0.14x2^4-0.34x1^2*x2^2-0.19x3^4-0.13x4^4-0.32x3^2*x4^2+0.05x1^2*x3^2\
                   +0.05x1*x2*x3*x4+0.02x1*x3^3+0.03x2^3*x4&beta=6&figure=arrhenius",
        },
        Preset { title: "The chain at N = 12", link: "n=12&figure=arrhenius" },
        Preset { title: "Barriers beside Theorem 8", link: "n=9&samples=24&figure=barriers" },
    ],
    jobs: &[
        JobKind::of::<Enumerate>(),
        JobKind::of::<Solve>(),
        JobKind::of::<Chain>(),
        JobKind::of::<Quotients>(),
        JobKind::of::<Paint>(),
    ],
    run,
};

/// The relative error aimed at, for N = 3 and 4.
const TOLERANCE: [f64; 2] = [1e-9, 3e-6];

/// The slowest mode of one sector; none if it is out of reach.
#[derive(Serialize, Deserialize)]
pub struct Solve {
    model: Model,
    beta: f64,
    sector: Sector,
    tolerance: f64,
}

impl Solve {
    /// One job for each sector: odd and even, or the whole. None beyond N = 4.
    pub fn all(model: &Model, beta: f64, tolerance: f64) -> Vec<Self> {
        let sectors: &[Sector] = match model.hamiltonian.is_even() {
            _ if model.n() > 4 => &[],
            true => &[Sector::Odd, Sector::Even],
            false => &[Sector::Whole],
        };
        sectors
            .iter()
            .map(|&sector| Self { model: model.clone(), beta, sector, tolerance })
            .collect()
    }
}

impl Job for Solve {
    const NAME: &'static str = "slowest mode";
    type Output = Option<Mode>;

    async fn run(self, pace: Pace<Option<Mode>>) -> Result<Option<Mode>, Refusal> {
        let solver = Solver::new(self.model.field(), self.beta, self.sector, self.tolerance);
        let Some(mut solver) = solver else { return Ok(None) };
        while let Some(fraction) = solver.advance() {
            pace.tick(fraction).await;
        }
        // Without two good digits it is only a bound.
        Ok(Some(solver.finish()).filter(|mode| mode.rate.error < 0.02 * mode.rate.value))
    }

    fn seconds(&self) -> f64 {
        let growth = (1.0 + self.beta.min(12.0)) * (1.0 + self.beta.min(12.0));
        growth * if self.model.n() == 3 { 1e-3 } else { 2e-2 }
    }

    fn memory(&self) -> f64 {
        self.beta.min(10.0) * if self.model.n() == 3 { 4e6 } else { 2e7 }
    }
}

/// The logarithm of the Eyring–Kramers gap at each β, or NaN.
#[derive(Serialize, Deserialize)]
pub struct Chain(pub Census, pub Vec<f64>);

impl Job for Chain {
    const NAME: &'static str = "Eyring-Kramers chain";
    type Output = Vec<f64>;

    async fn run(self, pace: Pace<Vec<f64>>) -> Result<Vec<f64>, Refusal> {
        let mut logs = Vec::new();
        for &beta in &self.1 {
            logs.push(log_eyring_kramers(&self.0, beta).unwrap_or(f64::NAN));
            pace.tick(logs.len() as f64 / self.1.len() as f64).await;
        }
        Ok(logs)
    }
}

/// H† − min H of Theorem 17, or NaN.
pub fn antipodal_barrier(census: &Census) -> f64 {
    census.gate().map_or(f64::NAN, |gate| census.points[gate].energy - census.points[0].energy)
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let (model, beta) = (Model::read(params)?, params.real("beta"));
    let samples = Samples::search(run, params, &model, 1, 1)?;
    if run.shows("barriers") {
        gap_figures::barriers(run, params, &model)?;
    }
    let census = samples.first()?;
    let modes = run.get_all(&Solve::all(&model, beta, TOLERANCE[usize::from(model.n() > 3)]));
    let log_chain = report_network(run, census, beta);
    if run.shows("arrhenius") {
        gap_figures::arrhenius(run, &model, census, beta);
    }
    let modes = modes?;
    let slowest = report_modes(&mut run.report, &modes);
    if run.wants_tables() {
        let gap = slowest.map_or(Estimate { value: f64::NAN, error: f64::NAN }, |mode| mode.rate);
        let (names, chain) =
            (["beta", "gap", "gap_error", "eyring_kramers"], libm::exp(log_chain?));
        let table = run.report.table("gap", &[]);
        names
            .into_iter()
            .zip([beta, gap.value, gap.error, chain])
            .for_each(|(name, x)| _ = table.numbers(name, &[x]));
        run.report.tables.rotate_right(1);
    }
    if run.shows("modes") {
        gap_figures::modes(run, params, &model, census, slowest)?;
    }
    Ok(())
}

/// Writes what follows from the critical points, and returns the logarithm of the chain's gap.
fn report_network(run: &mut Run, census: &Census, beta: f64) -> Flow<f64> {
    const NAMES: [&str; 4] =
        ["eyring_kramers", "log_eyring_kramers", "arrhenius_exponent", "antipodal_barrier"];
    run.report.value("complete", census.outcome == Outcome::Complete);
    if let Some(why) = doubt(census) {
        run.report.note(why);
        run.report.missing(&NAMES, "The chain and the barriers need every minimum and saddle.");
        return Ok(f64::NAN);
    }
    let rounding = ENERGY_ACCURACY * (census.points[0].energy.abs() + census.arrhenius_exponent());
    run.report.estimate(NAMES[2], census.arrhenius_exponent(), rounding);
    run.report.estimate(NAMES[3], antipodal_barrier(census), rounding);
    if !census.even {
        run.report.note(NOT_EVEN);
    }
    let log = run.get(&Chain(census.clone(), vec![beta]))?[0];
    let (gap, error) = (libm::exp(log), LOG_ACCURACY + beta * rounding);
    run.report.estimate(NAMES[0], gap, gap * error);
    run.report.estimate(NAMES[1], log, error);
    if log.is_nan() {
        run.report.note("The Eyring–Kramers chain needs β above 0 and from 2 to 512 minima.");
    }
    Ok(log)
}

/// Writes the gaps of the sectors, and returns the slowest mode if every sector is resolved.
fn report_modes<'a>(report: &mut Report, modes: &'a [Rc<Option<Mode>>]) -> Option<&'a Mode> {
    let resolved: Vec<&Mode> = modes.iter().filter_map(|mode| (**mode).as_ref()).collect();
    let slowest =
        resolved.iter().copied().reduce(|a, b| if b.rate.value < a.rate.value { b } else { a });
    let slowest = slowest.filter(|_| resolved.len() == modes.len());
    let sector = |sector: Sector| resolved.iter().copied().find(|mode| mode.sector == sector);
    let rate = |mode: Option<&Mode>| {
        mode.map_or(Estimate { value: f64::NAN, error: 0.0 }, |mode| mode.rate)
    };
    for (name, mode) in
        [("gap", slowest), ("gap_odd", sector(Sector::Odd)), ("gap_even", sector(Sector::Even))]
    {
        report.estimate(name, rate(mode).value, rate(mode).error);
    }
    let gap = rate(slowest);
    report.estimate("log_gap", libm::log(gap.value), gap.error / gap.value);
    if modes.is_empty() {
        report
            .note("The gap itself is computed for N = 3 and 4; beyond, there is the chain alone.");
    } else if slowest.is_none() {
        report.unconverged(
            "γ itself is out of reach: the wells are too narrow or the gap too small. Lower β.",
        );
    } else if modes.len() == 1 {
        report.note(NOT_EVEN);
    }
    slowest
}
