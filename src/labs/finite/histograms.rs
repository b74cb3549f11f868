//! Overlaps, margins and gradient covariances of replicas, beside what the minimiser predicts.

use serde::{Deserialize, Serialize};

use super::ensemble::{Ensemble, Measurement};
use super::tabulate;
use crate::figure::{Colour, Figure, Mark, Panel, Symbol};
use crate::lab::{Job, Pace, Refusal, Run};
use crate::labs::variational::problem::Problem;
use crate::math::grid::linear;
use crate::math::linear::scaled;
use crate::math::overlap::OverlapLaw;
use crate::math::statistics::{extent, mean};
use crate::perceptron::sampler::Size;

const PREDICTED: &str = "N = ∞";
/// The predicted density of margins is taken at the centres of this many cells.
const CELLS: usize = 2048;
/// Overlaps are shown where their density is at least this share of its peak.
const VISIBLE: f64 = 0.004;

/// The density of a margin under a trial, from minus this reach to the reach.
#[derive(Serialize, Deserialize)]
pub struct PredictMargins(Problem, OverlapLaw, f64);

impl Job for PredictMargins {
    const NAME: &'static str = "sampling.margins";
    type Output = Vec<f64>;

    async fn run(self, _: Pace<Vec<f64>>) -> Result<Vec<f64>, Refusal> {
        let model = self.0.model()?;
        let points = model.chain(&self.1).map(|chain| chain.margin_density(self.2, 2 * CELLS + 1));
        // The points between the centres include round margins, where φ often jumps.
        Ok(points.unwrap_or_default().into_iter().skip(1).step_by(2).collect())
    }
}

/// `law` is the minimiser at density M/N.
pub fn report(run: &mut Run, ensemble: &Ensemble, measurement: &Measurement, law: &OverlapLaw) {
    overlaps(run, ensemble, measurement, law);
    margins(run, ensemble, measurement, law);
}

/// Bars with their 95% intervals, from the columns centre, density and error.
fn add_histogram(
    panel: &mut Panel,
    edges: &[f64],
    columns: &[Vec<f64>],
    measurement: &Measurement,
) {
    let errors = scaled(measurement.summary().coverage, &columns[2]);
    panel.add(Mark::histogram(edges, &columns[1]).label(&format!("N = {}", measurement.size.n)));
    panel.add(Mark::points(&columns[0], &columns[1]).errors(&errors).weight(0.25));
}

fn overlaps(run: &mut Run, ensemble: &Ensemble, measurement: &Measurement, law: &OverlapLaw) {
    let (seen, smooth) = (&measurement.found.observations, measurement.found.is_continuous);
    let (edges, covariances) = (seen.overlap_edges(), seen.covariance());
    let (width, below, mut rows) = (edges[1] - edges[0], seen.overlap_shares(), Vec::new());
    for (bin, density) in seen.overlap_density().iter().enumerate() {
        let (centre, covariance) = (edges[bin] + 0.5 * width, covariances[bin]);
        // A bin holds its lower edge, so that an atom at 0 is counted above it.
        let mass = law.cumulative(edges[bin + 1] - 1e-12) - law.cumulative(edges[bin] - 1e-12);
        rows.extend([centre, density.value, density.error, mass / width, below[bin + 1]]);
        rows.extend(if smooth { [covariance.value, covariance.error] } else { [f64::NAN; 2] });
        rows.push(if centre > 0.0 { law.field(centre) } else { f64::NAN });
    }
    let names =
        "overlap density density_error predicted cumulative covariance covariance_error a_q";
    let columns = tabulate(&mut run.report, "overlaps", names, &rows);

    let least = VISIBLE * extent(&columns[1]).1;
    let mut shown = law.overlaps().to_vec();
    shown.extend(columns[0].iter().zip(&columns[1]).filter(|bin| *bin.1 >= least).map(|bin| bin.0));
    let (low, high) = extent(&shown);
    let label = if seen.is_folded { "overlap |R|" } else { "overlap R" };
    let across = |y: &str| {
        Panel::new(label, y).x_range((low - 0.1).max(edges[0] - 0.02), (high + 0.1).min(1.0))
    };
    if run.shows("overlaps") {
        let mut density = across("density").y_range(0.0, f64::NAN).aspect(1.2);
        add_histogram(&mut density, &edges, &columns, measurement);
        // An atom has no density: the heaviest is drawn as tall as the histogram.
        let heights = scaled(1.1 * least / VISIBLE / extent(&law.weights()).1, &law.weights());
        let stems = law.overlaps().iter().zip(&heights).map(|(&q, &height)| [q, 0.0, q, height]);
        density.add(Mark::segments(stems.collect()).colour(Colour::Ink).label(PREDICTED));
        density.add(Mark::points(law.overlaps(), &heights).symbol(Symbol::Up).colour(Colour::Ink));
        let mut cumulative = across("share at or below").aspect(1.2);
        for n in [measurement.size.n / 4, measurement.size.n / 2].into_iter().filter(|&n| n > 1) {
            if let Some(smaller) =
                ensemble.measure(run, Size::at_density(ensemble.problem.alpha, n))
            {
                let line =
                    Mark::line(&edges, &smaller.found.observations.overlap_shares()).weight(0.6);
                cumulative.add(line.series(1 + cumulative.marks.len()).label(&format!("N = {n}")));
            }
        }
        let (mut t, m) = law.staircase();
        cumulative.add(Mark::line(&edges, &below).label(&format!("N = {}", measurement.size.n)));
        t.insert(0, edges[0]);
        cumulative
            .add(Mark::line(&t, &[&[0.0], &m[..]].concat()).colour(Colour::Ink).label(PREDICTED));
        run.report.figure("overlaps", Figure::new("").panel(density).panel(cumulative));
    }
    if run.shows("covariance") {
        let sizes: Vec<f64> = columns[1].iter().map(|d| 0.3 + 0.08 * (d / least).sqrt()).collect();
        let visible = columns[5].iter().zip(&columns[1]);
        let means: Vec<f64> =
            visible.map(|(&b, &d)| if d >= least { b } else { f64::NAN }).collect();
        let errors = scaled(measurement.summary().coverage, &columns[6]);
        // Beyond the last atom, A_q soon runs off the scale.
        let curve = Mark::curve(0.0, 0.25 + 0.75 * law.q_max(), 160, &|r| law.field(r));
        let atoms = Mark::points(law.overlaps(), &law.entropy().field).symbol(Symbol::Diamond);
        let panel = Panel::new(label, "B_{N} = (1/N) Σ f′(b) f′(b′)")
            .x_range((low - 0.1).min(0.0).max(edges[0] - 0.02), 1.0)
            .mark(curve.colour(Colour::Muted).dashed().label("A_{q}"))
            .mark(Mark::points(&columns[0], &means).errors(&errors).sizes(&sizes).label("replicas"))
            .mark(atoms.series(1).weight(1.3).label("atoms of the minimiser"));
        let mut figure = Figure::new("").panel(panel);
        if !smooth {
            figure = figure.warn("φ has a jump, so it has no gradient.");
        }
        run.report.figure("covariance", figure);
    }
}

fn margins(run: &mut Run, ensemble: &Ensemble, measurement: &Measurement, law: &OverlapLaw) {
    let (seen, mut rows) = (&measurement.found.observations, Vec::new());
    let (reach, edges) = (seen.margin_reach, seen.margin_edges());
    let Ok(predicted) = run.get(&PredictMargins(ensemble.problem.clone(), law.clone(), reach))
    else {
        return;
    };
    let mut cells = predicted.chunks(CELLS / (edges.len() - 1));
    for (bin, density) in seen.margin_density().iter().enumerate() {
        let centre = 0.5 * (edges[bin] + edges[bin + 1]);
        rows.extend([centre, density.value, density.error, cells.next().map_or(f64::NAN, mean)]);
    }
    let columns = tabulate(&mut run.report, "margins", "x density density_error predicted", &rows);
    if run.shows("margins") {
        let mut panel = Panel::new("margin g·x/√N", "density").y_range(0.0, f64::NAN);
        add_histogram(&mut panel, &edges, &columns, measurement);
        let gaussian = |x: f64| libm::exp(-0.5 * x * x) / std::f64::consts::TAU.sqrt();
        panel.add(
            Mark::curve(-reach, reach, 161, &gaussian)
                .colour(Colour::Muted)
                .dotted()
                .label("β = 0"),
        );
        let last = reach * (1.0 - 1.0 / CELLS as f64);
        let curve = Mark::line(&linear(-last, last, CELLS), &predicted);
        panel.add(curve.colour(Colour::Ink).label(PREDICTED));
        run.report.figure("margins", Figure::new("").panel(panel));
    }
}
