//! The `rates` lab: complexities against energy, their thresholds, and the supremum over the shift.

use super::curves::{Curves, add_rules, knob};
use super::model::{self, report_assumptions, report_closed_form, report_in};
use crate::figure::{Figure, Mark, Panel};
use crate::glass::bounds::Bounds;
use crate::glass::rates::{Rates, Tilt, algorithmic_energy};
use crate::lab::{FigureName, Flow, Group, Lab, Parameter, Params, Preset, Quantity, Report, Run};
use crate::math::grid;
use crate::math::statistics::extent;

pub static LAB: Lab = Lab {
    name: "rates",
    title: "Complexity",
    group: Group::GlassTheory,
    summary: "How many critical points lie at each energy, and how deep minima and saddles reach.",
    parameters: &[Parameter::XI.default("0.5x^4+0.5x^6"), model::ENERGY, Parameter::NORMALISE],
    values: &[
        model::E0.key().plotted(),
        model::E1.key().plotted(),
        model::E2.key().plotted(),
        Quantity::new("e_threshold", "E_{th}", "Depth at which most points turn into minima")
            .key()
            .plotted(),
        Quantity::new("e_inf", "E_{∞}", "Depth at which the typical Hessian turns positive"),
        Quantity::new("e_algorithmic", "E_{alg}", "Depth that Hessian descent reaches").plotted(),
        Quantity::new("e_annealed", "E_{ann}", "Zero of the total complexity; at least E_{0}"),
        Quantity::new("barrier", "E_{0} − E_{1}", "From the ground state up to the first saddles"),
        model::A1,
        model::A2.key(),
        Quantity::new("phase", "phase", "Of the ground state"),
        Quantity::new("regime", "regime", "Phase of the ground state, and (A2)").plotted(),
        Quantity::new("theta_minima", "Θ_{min}", "Complexity of minima at u"),
        Quantity::new("theta1", "Θ_{1}", "Complexity of index 1 or more at u"),
        Quantity::new("theta2", "Θ_{2}", "Complexity of index 2 or more at u"),
        Quantity::new("xi_ek", "Ξ^{EK}", "Conductance complexity at u"),
        Quantity::new("i1", "I_{1}", "Cost of one negative eigenvalue at u"),
        Quantity::new("d", "D", "Determinant rate at u"),
        Quantity::new("omega", "ω^{crt}", "Best shift for Θ_{1} at u"),
        Quantity::new("omega_ek", "ω^{EK}", "Best shift for Ξ^{EK} at u"),
    ],
    figures: &[
        FigureName::opening("curves", "Rate functions"),
        FigureName::opening("window", "The thresholds, close up"),
        FigureName::opening("shift", "The best shift"),
    ],
    presets: &[
        Preset { title: "The paper's p = 4", link: "xi=x^4&u=-1.78" },
        Preset { title: "Blend two degrees", link: "xi=(1-w)x^4+w*x^12&w=0.3&u=-1.9" },
        Preset {
            title: "Remark 40: two best shifts",
            link: "xi=0.9x^4+0.1x^12&u=-1.8693502&figure=shift",
        },
        Preset { title: "A mixture without (A2)", link: "xi=0.9x^4+0.1x^28&u=-2&figure=window" },
        Preset { title: "Thresholds against the degree", link: "xi=x^p&p=3..20:18" },
        Preset {
            title: "(A2) first fails at degree 24",
            link: "xi=(1-w)x^4+w*x^24&w=0.02..0.24:56&boundaries=on&figure=sweep_barrier",
        },
        Preset {
            title: "Map of (A2) and the ground state",
            link: "xi=(1-w)x^4+w*x^s&w=0..0.5:101&s=4..60:29",
        },
    ],
    jobs: &[],
    run,
};

/// The energy, and the rates at it in the order of [`rates_at`].
const COLUMNS: &[&str] = &["u", "theta1", "theta2", "xi_ek", "theta_minima", "i1", "d"];
const ENERGY_AXIS: &str = "energy u = H/N";

/// The three suprema of (22): column, legend and tilt, in the order of their colours.
const TILTS: [(&str, &str, Tilt); 3] = [
    ("theta1", "Θ_{1}", Tilt::count(1)),
    ("theta2", "Θ_{2}", Tilt::count(2)),
    ("xi_ek", "Ξ^{EK}", Tilt::CONDUCTANCE),
];

fn run(params: &Params, run: &mut Run) -> Flow {
    let (scale, u) = (params.scale(), model::energy(params)?);
    let bounds = Bounds::new(params.mixture())?;
    report_values(&mut run.report, &bounds, u, scale);
    if !run.wants_tables() {
        return Ok(());
    }
    let rates = &bounds.rates;
    let tabulate = |(low, high): (f64, f64), count| {
        let energies = grid::linear(low * scale, high * scale, count);
        Curves::new(COLUMNS, &energies, &mut |u| rates_at(rates, u / scale, scale))
    };
    let deepest = bounds.e1.value.max(rates.e_threshold());
    let overview = tabulate((-0.5 * (2.0 * deepest + 0.6).ceil(), 0.0), 501);
    let (low, high) = window(&bounds);
    let close_up = tabulate((low, high), 201);
    let shifts = shift_curves(&bounds, u, scale);
    overview.record(&mut run.report, "curves");
    close_up.record(&mut run.report, "window");
    shifts.record(&mut run.report, "shift");

    if run.shows("curves") {
        let panel = overview_panel(&overview, &bounds, scale).handle(knob(
            "u",
            u * scale,
            Some(2.0 * scale),
        ));
        run.report.figure("curves", Figure::new("").panel(panel));
    }
    if run.shows("window") {
        let mut panel = window_panel(&close_up, &bounds, scale);
        if (low..high).contains(&u) {
            panel.handles.push(knob("u", u * scale, Some((high - low) * scale)));
        }
        run.report.figure("window", Figure::new("").panel(panel));
    }
    if run.shows("shift") {
        run.report.figure("shift", Figure::new("").panel(shift_panel(&shifts, &bounds, u, scale)));
    }
    Ok(())
}

fn rates_at(rates: &Rates, u: f64, scale: f64) -> Vec<f64> {
    let log_scale = libm::log(scale);
    vec![
        rates.complexity(1, u),
        rates.complexity(2, u),
        rates.conductance_complexity(u) - 0.5 * log_scale,
        rates.minima_complexity(u),
        rates.outlier_cost(u),
        rates.determinant(u, 0.0) + log_scale,
    ]
}

fn report_values(report: &mut Report, bounds: &Bounds, u: f64, scale: f64) {
    let rates = &bounds.rates;
    report_assumptions(report, bounds, scale);
    for (name, depth) in [("e_threshold", rates.e_threshold()), ("e_inf", rates.e_infinity())] {
        report.estimate(name, depth * scale, 1e-13 * scale);
    }
    report_in(report, "e_algorithmic", algorithmic_energy(bounds.statics.mixture()), scale);
    report_in(report, "e_annealed", rates.threshold(0), scale);
    report_in(report, "barrier", bounds.arrhenius(), scale);
    let phase = bounds.ground.phase();
    report.value("phase", phase.as_str());
    let regime = if bounds.satisfies_a2() { phase } else { phase + ", no (A2)" };
    report.value("regime", regime.as_str());

    for (name, value) in COLUMNS[1..].iter().zip(rates_at(rates, u, scale)) {
        report_closed_form(report, name, value);
    }
    for (name, tilt) in [("omega", Tilt::count(1)), ("omega_ek", Tilt::CONDUCTANCE)] {
        let omega = rates.best_shift(tilt, u).omega;
        report.estimate(name, omega * scale, 1e-11 * (1.0 + omega.abs()) * scale);
    }
}

/// The energies of the close-up: the thresholds with a margin, or a fixed width if they coincide.
fn window(bounds: &Bounds) -> (f64, f64) {
    let annealed = bounds.rates.threshold(0).value;
    let (least, most) = extent(&[annealed, bounds.e0.value, bounds.e2.value]);
    let margin = if most - least > 1e-9 { 0.6 * (most - least) } else { 0.05 };
    (-most - margin, -least + margin)
}

fn complexity_panel(curves: &Curves, y_label: &str) -> Panel {
    Panel::new(ENERGY_AXIS, y_label)
        .mark(Mark::horizontal(0.0, "").solid())
        .mark(curves.line("theta_minima", "minima", 3).fit(false))
        .mark(curves.line("theta1", "Θ_{1}", 0))
        .mark(curves.line("theta2", "Θ_{2}", 1).dashed())
}

fn overview_panel(curves: &Curves, bounds: &Bounds, scale: f64) -> Panel {
    let mut panel = complexity_panel(curves, "rate, per spin");
    let (low, high) = window(bounds);
    panel.add(curves.line("xi_ek", "Ξ^{EK}", 2));
    panel.add(curves.line("i1", "I_{1}", 4).dotted().weight(1.2).fit(false));
    panel.add(curves.line("d", "D", 5));
    panel.add(Mark::x_span(low * scale, high * scale).label("close-up"));
    let rules = [
        (-bounds.e0.value * scale, "−E_{0}"),
        (-bounds.rates.e_threshold() * scale, "−E_{th}"),
        (-bounds.rates.e_infinity() * scale, "−E_{∞}"),
    ];
    add_rules(&mut panel, &rules);
    panel
}

fn window_panel(curves: &Curves, bounds: &Bounds, scale: f64) -> Panel {
    let mut panel = complexity_panel(curves, "complexity");
    let rules = [
        (bounds.e0.value, "−E_{0}"),
        (bounds.e1.value, "−E_{1}"),
        (bounds.e2.value, "−E_{2}"),
        (bounds.rates.e_threshold(), "−E_{th}"),
    ];
    add_rules(&mut panel, &rules.map(|(depth, name)| (-depth * scale, name)));
    for (series, depth) in [(3, bounds.rates.threshold(0)), (0, bounds.e1), (1, bounds.e2)] {
        if series != 3 || bounds.saddles_are_layered() {
            panel.add(Mark::point(-depth.value * scale, 0.0).series(series));
        }
    }
    panel
}

/// ϱ plus what (22) maximises, so that the top of each curve is the rate itself. A pure model
/// cannot shift at all, so its curves leave the infinite cost out.
fn shifted_rate(bounds: &Bounds, tilt: Tilt, u: f64, omega: f64, scale: f64) -> f64 {
    let rates = &bounds.rates;
    let cost = if bounds.statics.mixture().is_pure() { 0.0 } else { rates.shift_cost(omega) };
    let units = (tilt.power - 1.0) * libm::log(scale);
    rates.prefactor(u) + rates.matrix_rate(tilt, rates.position(u, omega)) - cost + units
}

fn shift_curves(bounds: &Bounds, u: f64, scale: f64) -> Curves {
    let mixture = bounds.statics.mixture();
    let [first, second, third] = TILTS.map(|tilt| bounds.rates.best_shift(tilt.2, u).omega);
    let (low, high) = extent(&[0.0, first, second, third]);
    let margin = if mixture.is_pure() { 1.0 } else { mixture.radial_variance().sqrt() };
    let shifts = grid::linear((low - margin) * scale, (high + margin) * scale, 201);
    Curves::new(&["omega", "theta1", "theta2", "xi_ek"], &shifts, &mut |omega| {
        TILTS.map(|tilt| shifted_rate(bounds, tilt.2, u, omega / scale, scale)).to_vec()
    })
}

fn shift_panel(curves: &Curves, bounds: &Bounds, u: f64, scale: f64) -> Panel {
    let pure = bounds.statics.mixture().is_pure();
    let title = if pure { "Pure: any ω ≠ 0 has infinite cost (not drawn)" } else { "" };
    let (low, high) = extent(curves.column("omega"));
    let mut panel = Panel::new("shift ω", "rate at this shift").title(title).x_range(low, high);
    let [left, right] = [-2.0, 2.0].map(|edge| bounds.rates.shift_to(u, edge) * scale);
    panel.add(Mark::x_span(left, right).opacity(0.1).label("0 is inside the semicircle"));
    panel.add(Mark::vertical(0.0, "typical"));
    for (series, (column, label, tilt)) in TILTS.into_iter().enumerate() {
        let line = curves.line(column, label, series).opacity(if pure { 0.5 } else { 1.0 });
        panel.add(if tilt.index == 2 { line.dashed() } else { line });
        let omega = bounds.rates.best_shift(tilt, u).omega;
        let top = shifted_rate(bounds, tilt, u, omega, scale);
        panel.add(Mark::point(omega * scale, top).series(series).label(label));
    }
    panel
}
