//! The tables and figures of the `langevin` lab.

use super::prediction::{Predicted, errors, values};
use super::schedule::Schedule;
use super::stepping::Stepping;
use super::summary::Summary;
use super::trajectories::{ENERGY, OVERLAP};
use crate::figure::{Colour, Figure, Mark, Panel};
use crate::glass::bounds::Bounds;
use crate::glass::mean_field::Aging;
use crate::glass::mixture::Mixture;
use crate::lab::{Report, Run};
use crate::math::digits::short;

pub const THEORY: &str = "N = ∞";

/// All that a run has found so far.
pub struct Findings<'a> {
    pub mixture: Option<&'a Mixture>,
    pub beta: f64,
    pub stepping: Stepping,
    pub schedule: &'a Schedule,
    pub summary: &'a Summary<'a>,
    pub predicted: &'a Predicted,
    pub response_steps: Vec<usize>,
}

impl Findings<'_> {
    pub fn show(&self, run: &mut Run) {
        let report = &mut run.report;
        let figures = [
            ("energy", self.energy(report)),
            ("overlap", self.overlap(report)),
            ("response", self.response(report)),
        ];
        for (name, figure) in figures {
            if run.shows(name) {
                run.report.figure(name, figure);
            }
        }
    }

    fn energy(&self, report: &mut Report) -> Figure {
        let (t, scale) = (self.stepping.times(&self.schedule.rows()), self.stepping.scale);
        let spread = self.summary.spread(ENERGY, t.len(), scale);
        let theory = values(&self.predicted.energy, t.len(), scale);
        report
            .table("energy", &[("t", &t), ("median", &spread.median)])
            .numbers("low", &spread.low)
            .numbers("high", &spread.high)
            .numbers("theory", &theory)
            .numbers("theory_error", &errors(&self.predicted.energy, t.len(), scale))
            .numbers("mean", &spread.mean)
            .numbers("mean_error", &spread.error);

        let mut panel = self.time_panel("t", "H/N");
        if spread.median[0].is_finite() {
            panel.add(Mark::band(&t, &spread.low, &spread.high).label("median and range"));
            panel.add(Mark::line(&t, &spread.median).label("median and range"));
        }
        if theory[0].is_finite() {
            panel.add(Mark::line(&t, &theory).colour(Colour::Ink).dashed().label(THEORY));
        }
        if let Some(mixture) = self.mixture {
            add_thresholds(&mut panel, mixture, scale);
        }
        Figure::new("").panel(panel)
    }

    fn overlap(&self, report: &mut Report) -> Figure {
        const NAMES: [&str; 9] =
            ["tw", "t", "mean", "low", "high", "theory", "mean_error", "theory_error", "time"];
        let mut columns = NAMES.map(|_| Vec::new());
        let mut panel = self.time_panel("t", "C(t_{w}, t_{w} + t)").y_range(f64::NAN, 1.02);
        let mut both_drawn = false;
        for (index, &wait) in self.schedule.waits.iter().enumerate() {
            let steps = self.schedule.after(wait);
            let lags: Vec<usize> = steps.iter().map(|step| step - wait).collect();
            let (t, rows, wait) =
                (self.stepping.times(&lags), lags.len(), self.stepping.time(wait));
            let spread = self.summary.spread(OVERLAP + index, rows, 1.0);
            let predicted = self.predicted.overlaps.get(index).map_or(&[][..], Vec::as_slice);
            let theory = values(predicted, rows, 1.0);

            let colour = Colour::ordered(index, self.schedule.waits.len());
            let label = format!("t_{{w}} = {}", short(wait, 4));
            if self.summary.is_empty() {
                panel.add(Mark::line(&t, &theory).colour(colour).label(&label));
            } else {
                let band = Mark::band(&t, &spread.low, &spread.high).opacity(0.1);
                panel.marks.insert(index, band.colour(colour).label(&label));
                panel.add(Mark::line(&t, &spread.mean).colour(colour).label(&label));
                panel.add(Mark::line(&t, &theory).colour(colour).dashed());
                both_drawn |= !predicted.is_empty();
            }

            let parts = [
                vec![wait; rows],
                t,
                spread.mean,
                spread.low,
                spread.high,
                theory,
                spread.error,
                errors(predicted, rows, 1.0),
                self.stepping.times(&steps),
            ];
            columns.iter_mut().zip(parts).for_each(|(column, part)| column.extend(part));
        }
        add_table(report, "overlap", &NAMES, &columns);
        if both_drawn {
            panel.add(Mark::line(&[], &[]).colour(Colour::Ink).dashed().label(THEORY));
        }
        // Keeps zero in view, so that a frozen overlap looks frozen.
        panel.add(Mark::horizontal(0.0, "").opacity(0.0).fit(true));
        Figure::new("").panel(panel)
    }

    fn response(&self, report: &mut Report) -> Figure {
        const NAMES: [&str; 5] = ["t", "overlap", "response", "overlap_error", "response_error"];
        let per_energy = 1.0 / self.stepping.scale;
        let mut columns = NAMES.map(|_| Vec::new());
        let mut panel = Panel::new("C(t, s)", "response χ(t, s)").x_range(0.0, 1.0);
        let curves = self.predicted.responses.iter().zip(&self.response_steps);
        for (index, ([overlaps, responses], &step)) in curves.enumerate() {
            let t = self.stepping.time(step);
            let (overlap, response) = (values(overlaps, 0, 1.0), values(responses, 0, per_energy));
            let colour = Colour::ordered(index, self.response_steps.len());
            let label = format!("t = {}", short(t, 4));
            panel.add(Mark::line(&overlap, &response).colour(colour).label(&label));
            let (overlap_error, error) =
                (errors(overlaps, 0, 1.0), errors(responses, 0, per_energy));
            let parts = [vec![t; overlap.len()], overlap, response, overlap_error, error];
            columns.iter_mut().zip(parts).for_each(|(column, part)| column.extend(part));
        }
        if self.response_steps.is_empty() {
            let why = "The response is that of the N = ∞ solution, which this run does not have";
            return Figure::new("").panel(panel).warn(why);
        }
        add_table(report, "response", &NAMES, &columns);

        let reference = |mark: Mark, label| mark.colour(Colour::Muted).label(label);
        if self.beta.is_finite() {
            let equilibrium = Mark::line(&[0.0, 1.0], &[self.beta, 0.0]).dotted().fit(false);
            panel.add(reference(equilibrium, "equilibrium: β(1 − C)"));
        }
        let beta = self.beta * self.stepping.scale;
        if let Some(aging) = self.mixture.and_then(|mixture| Aging::of_pure(mixture, beta)) {
            let (q, plateau) = (aging.overlap, per_energy * aging.response);
            let ends = [plateau + per_energy * aging.effective_beta * q, plateau, 0.0];
            panel.add(reference(Mark::line(&[0.0, q, 1.0], &ends).dashed(), "t → ∞"));
        }
        Figure::new("").panel(panel)
    }

    /// A logarithmic time axis that keeps its range while the curves fill in.
    fn time_panel(&self, x_label: &str, y_label: &str) -> Panel {
        let horizon = self.stepping.horizon().max(2.0 * self.stepping.dt);
        Panel::new(x_label, y_label).log_x().x_range(self.stepping.dt, horizon)
    }
}

pub fn add_table(report: &mut Report, name: &str, headings: &[&str], columns: &[Vec<f64>]) {
    let table = report.table(name, &[]);
    for (heading, column) in headings.iter().zip(columns) {
        table.numbers(heading, column);
    }
}

/// The threshold energy, which is E_∞ for a pure model only, and the ground state.
pub fn add_thresholds(panel: &mut Panel, mixture: &Mixture, scale: f64) {
    let Ok(bounds) = Bounds::new(mixture) else { return };
    let threshold = if mixture.is_pure() { "−E_{∞}" } else { "−E_{th}" };
    panel.add(Mark::horizontal(-scale * bounds.rates.e_threshold(), threshold).dotted().fit(true));
    panel.add(Mark::horizontal(-scale * bounds.e1.value, "−E_{1}").dashed());
    panel.add(Mark::horizontal(-scale * bounds.e0.value, "−E_{0}").solid().fit(true));
}
