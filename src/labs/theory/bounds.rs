//! The `bounds` lab: the three theorems and their corollary side by side.

use super::cooling::Cooling;
use super::curves::{Curves, add_rules, knob, rounded};
use super::model::{self, report_assumptions, report_in};
use crate::figure::{Colour, Figure, Gesture, Handle, Mark, Panel};
use crate::glass::bounds::{Bounds, sandwich};
use crate::lab::{
    FigureName, Flow, Group, JobKind, Lab, Parameter, Params, Preset, Quantity, Report, Run,
};
use crate::math::grid;
use crate::math::quadrature::Estimate;
use crate::math::statistics::extent;

pub static LAB: Lab = Lab {
    name: "bounds",
    title: "Gap bounds",
    group: Group::GlassTheory,
    summary: "How slow the theorems prove relaxation to be, and where they say nothing.",
    parameters: &[
        Parameter::XI,
        Parameter::real("beta", "β", "Inverse temperature", "1000")
            .range(0.0, 1e12)
            .log_slider(0.1, 1e5),
        Parameter::real("b", "b", "Depth of the cut", "auto").range(0.0, 1e6).or(&["auto"]),
        Parameter::NORMALISE,
    ],
    values: &[
        Quantity::new("arrhenius", "E_{0} − E_{1}", "Theorem 8, per unit of β").key(),
        Quantity::new("fixed_temperature", "F − βE_{1}", "Theorem 9").key().plotted(),
        Quantity::new("aggregate", "F − max(βb, Λ^{EK})", "Theorem 10, leading terms")
            .key()
            .plotted(),
        Quantity::new("low_temperature", "(37)", "Corollary 11, leading terms").key().plotted(),
        Quantity::new("beta_xi", "β_{ξ}", "Theorem 9 is vacuous below it").key(),
        Quantity::new("free_energy", "F", "Free energy"),
        Quantity::new("conductance", "Λ^{EK}", "Aggregate conductance pressure"),
        Quantity::new("improvement", "(37) − (34)", "Remark 12, leading terms"),
        Quantity::new("determinant_gain", "−Ξ^{EK}(−E_{1})", "The constant of Remark 12"),
        Quantity::new("cut", "b", "Depth of the cut"),
        Quantity::new("beta_low", "β_{low}", "βb is the larger branch above it"),
        Quantity::new("beta_high", "β_{high}", "Λ^{EK} is the larger branch above it"),
        model::E0,
        model::E1,
        model::E2,
        model::A1,
        model::A2,
    ],
    figures: &[
        FigureName::opening("bounds", "The bounds against β"),
        FigureName::opening("branches", "Branches of Theorem 10"),
        FigureName::extra("improvement", "Remark 12"),
        FigureName::extra("sandwich", "The sandwich (73)"),
    ],
    presets: &[
        Preset { title: "Figure 7", link: "xi=x^4&b=1.78&beta=1000&figure=branches" },
        Preset { title: "The three theorems at p = 4", link: "xi=x^4&beta=5000" },
        Preset { title: "Remark 40", link: "xi=0.9x^4+0.1x^12&beta=5000&figure=sandwich" },
        Preset { title: "Blend two degrees", link: "xi=(1-w)x^4+w*x^12&w=0.5&beta=2000" },
        Preset { title: "Vacuous without (A2)", link: "xi=0.9x^4+0.1x^28&beta=1000" },
    ],
    jobs: &[JobKind::of::<Cooling>()],
    run,
};

/// One setting of the lab. `beta`, `b` and `beta_xi` are those of the normalised mixture.
struct Setting {
    bounds: Bounds,
    scale: f64,
    beta: f64,
    b: f64,
    beta_xi: Option<Estimate>,
    /// Whether (A1) and (A2) hold.
    proved: bool,
}

fn run(params: &Params, run: &mut Run) -> Flow {
    let (bounds, scale) = (Bounds::new(params.mixture())?, params.scale());
    let midway = 0.5 * (bounds.e1.value + bounds.e2.value);
    let setting = Setting {
        scale,
        beta: params.real("beta") * scale,
        b: params.optional("b").map_or(midway, |b| b / scale),
        beta_xi: bounds.beta_xi()?,
        proved: report_assumptions(&mut run.report, &bounds, scale),
        bounds,
    };
    run.report.chose("b", setting.b * scale);
    setting.report_values(&mut run.report)?;
    if !run.wants_tables() {
        return Ok(());
    }
    let against_beta = setting.against_beta(run)?;
    let (branches, sandwich) = (setting.branches(), setting.sandwich());
    for (name, curves) in
        [("bounds", &against_beta), ("branches", &branches), ("sandwich", &sandwich)]
    {
        curves.record(&mut run.report, name);
    }
    type Draw = fn(&Setting, &Curves) -> Figure;
    let figures: [(&str, Draw, &Curves); 4] = [
        ("bounds", Setting::bounds_figure, &against_beta),
        ("branches", Setting::branches_figure, &branches),
        ("improvement", Setting::improvement_figure, &against_beta),
        ("sandwich", Setting::sandwich_figure, &sandwich),
    ];
    for (name, draw, curves) in figures {
        if run.shows(name) {
            let mut figure = draw(&setting, curves);
            if !setting.proved && name != "sandwich" {
                figure = figure.warn("(A1) or (A2) fails, so the theorems do not apply to this ξ.");
            }
            run.report.figure(name, figure);
        }
    }
    Ok(())
}

impl Setting {
    fn report_values(&self, report: &mut Report) -> Flow {
        let Self { ref bounds, scale, beta, b, .. } = *self;
        let exponents = bounds.exponents(beta, b, bounds.statics.solve(beta)?.free_energy.value);
        let error = bounds.exponent_error(beta);
        report_in(report, "arrhenius", bounds.arrhenius(), scale);
        for (name, value) in [
            ("fixed_temperature", exponents.fixed_temperature),
            ("low_temperature", exponents.low_temperature),
            ("free_energy", exponents.free_energy),
        ] {
            report.estimate(name, value, error);
        }
        let constant_error = bounds.exponent_error(0.0);
        report.estimate("improvement", bounds.improvement(beta), constant_error);
        report.estimate(
            "determinant_gain",
            bounds.determinant_gain() + self.half_log_scale(),
            constant_error,
        );
        report.estimate("cut", b * scale, bounds.e1.error * scale);

        match self.beta_xi {
            Some(beta_xi) => report_in(report, "beta_xi", beta_xi, 1.0 / scale),
            None => report.missing(
                &["beta_xi"],
                "There is no β_ξ, because E₀ does not exceed E₁ by more than rounding.",
            ),
        }
        if exponents.fixed_temperature <= 0.0 {
            report.note("At this β, F ≤ βE₁: Theorems 9 and 10 and Corollary 11 say nothing.");
        }
        report.note(
            "Theorem 10 and Corollary 11 are leading terms, not certified bounds: their C, b* and \
             β₀ are unknown.",
        );

        let (Some(aggregate), Some(conductance)) =
            (exponents.aggregate, bounds.conductance(beta, b))
        else {
            let why =
                "The cut b lies below every saddle, b > E₁, so Theorem 10 has nothing to sum.";
            report.missing(&["aggregate", "conductance", "beta_low", "beta_high"], why);
            return Ok(());
        };
        report.estimate("aggregate", aggregate, error);
        report.estimate("conductance", conductance, error);
        if b <= bounds.e2.value {
            report.note("Theorem 10 needs b > E₂, so it does not apply to this cut.");
        }
        for (name, crossing) in
            ["beta_low", "beta_high"].into_iter().zip(bounds.branch_crossings(b))
        {
            match crossing {
                Some(crossing) => report_in(report, name, crossing, 1.0 / scale),
                None => report.missing(&[name], "For this b the two branches do not cross twice."),
            }
        }
        Ok(())
    }

    /// What −Ξ^EK gains in the typed units.
    fn half_log_scale(&self) -> f64 {
        0.5 * libm::log(self.scale)
    }

    /// The power of ten that ends a β axis which shows both `landmark` and the chosen β.
    fn last_beta(&self, landmark: f64) -> f64 {
        libm::pow(10.0, libm::log10(landmark.max(self.beta)).ceil())
    }

    fn against_beta(&self, run: &mut Run) -> Flow<Curves> {
        let last = self.last_beta(self.beta_xi.map_or(1e5, |beta_xi| 30.0 * beta_xi.value));
        let betas = grid::logarithmic(0.1, last, 181);
        let typed: Vec<f64> = betas.iter().map(|beta| beta / self.scale).collect();
        let states = run.get(&Cooling { mixture: self.bounds.statics.mixture().clone(), betas })?;
        let mut free_energies = states.iter().map(|state| state[0]);
        let names = &[
            "beta",
            "arrhenius_times_beta",
            "fixed_temperature",
            "aggregate",
            "low_temperature",
            "improvement",
            "improvement_floor",
        ];
        Ok(Curves::new(names, &typed, &mut |typed| {
            let (beta, bounds) = (typed * self.scale, &self.bounds);
            let exponents =
                bounds.exponents(beta, self.b, free_energies.next().unwrap_or(f64::NAN));
            let improvement = bounds.improvement(beta);
            vec![
                beta * bounds.arrhenius().value,
                exponents.fixed_temperature,
                exponents.aggregate.unwrap_or(f64::NAN),
                exponents.low_temperature,
                improvement,
                improvement - bounds.determinant_gain() + 0.5 * bounds.rates.least_determinant(),
            ]
        }))
    }

    /// A panel against β, with the range in which no theorem at fixed β applies.
    fn beta_panel(&self, curves: &Curves, y_label: &str) -> Panel {
        let (first, last) = extent(curves.column("beta"));
        let mut panel = Panel::new("β", y_label).log_x().x_range(first, last);
        let onset = self.beta_xi.map_or(last, |beta_xi| beta_xi.value / self.scale);
        panel.add(
            Mark::x_span(first, onset).opacity(0.12).label("F ≤ βE_{1}: Theorems 9, 10 vacuous"),
        );
        if self.beta_xi.is_some() {
            panel.add(Mark::vertical(onset, "β_{ξ}"));
        }
        panel.handle(knob("beta", (self.beta / self.scale).max(first), None))
    }

    fn bounds_figure(&self, curves: &Curves) -> Figure {
        let status = |proved| if self.proved { proved } else { "not proved" };
        let styles = [
            ("arrhenius_times_beta", format!("Theorem 8: {}", status("proved as β → ∞"))),
            ("fixed_temperature", format!("Theorem 9: {}", status("proved"))),
            ("aggregate", "Theorem 10: leading terms".into()),
            ("low_temperature", "Corollary 11: leading terms".into()),
        ];
        let betas = curves.column("beta");
        let gap = self.bounds.arrhenius().value.abs() * self.scale;
        let dip = extent(curves.column("fixed_temperature")).0;
        let (whole, per_beta) = match self.beta_xi {
            Some(_) => ([1.2 * dip, -4.0 * dip], [-0.6 * gap, 1.4 * gap]),
            None => ([-10.0, 2.0], [-3.0, 0.6].map(|end| end * gap.max(1e-3 * self.scale))),
        };
        let panel =
            |label, [low, high]: [f64; 2]| self.beta_panel(curves, label).y_range(low, high);
        let mut whole = panel("bound on −(1/N) log γ", whole);
        let mut per_beta = panel("bound / β", per_beta);
        for panel in [&mut whole, &mut per_beta] {
            panel.add(Mark::horizontal(0.0, "").solid());
        }
        for (series, (column, label)) in styles.iter().enumerate() {
            let values = curves.column(column);
            let divided: Vec<f64> =
                values.iter().zip(betas).map(|(value, beta)| value / beta).collect();
            for (panel, values) in [(&mut whole, values), (&mut per_beta, &divided)] {
                let line = Mark::line(betas, values).label(label).series(series);
                panel.add(match series {
                    // Corollary 11 runs along Theorem 8, so that is drawn as a broad, pale track.
                    0 => line.weight(2.2).opacity(0.4),
                    2 => line.dashed(),
                    3 => line.dotted().weight(1.3),
                    _ => line,
                });
            }
        }
        Figure::new("").panel(whole.aspect(1.15)).panel(per_beta.aspect(1.15))
    }

    fn improvement_figure(&self, curves: &Curves) -> Figure {
        let panel = self
            .beta_panel(curves, "gain over Theorem 9")
            .mark(curves.line("improvement", "½ log βe − Ξ^{EK}(−E_{1}): leading terms", 3))
            .mark(curves.line("improvement_floor", "with the proved constant of (73)", 4).dashed());
        Figure::new("").panel(panel)
    }

    /// The width of the strip E₂ < b < E₁, or a width to draw where it is empty.
    fn strip(&self) -> f64 {
        let width = self.bounds.e1.value - self.bounds.e2.value;
        if width > 1e-9 { width } else { 0.01 }
    }

    fn branches(&self) -> Curves {
        let (e1, strip) = (self.bounds.e1.value, self.strip());
        // The upper crossing diverges at E₁, so the cuts crowd towards it.
        let margins = grid::logarithmic(1.4 * strip, 0.004 * strip, 60);
        let cuts: Vec<f64> = margins.iter().map(|margin| (e1 - margin) * self.scale).collect();
        Curves::new(&["b", "beta_low", "beta_high"], &cuts, &mut |b| {
            let crossings = self.bounds.branch_crossings(b / self.scale);
            crossings.map(|beta| beta.map_or(f64::NAN, |beta| beta.value / self.scale)).to_vec()
        })
    }

    fn branches_figure(&self, curves: &Curves) -> Figure {
        let scale = self.scale;
        let (e1, e2) = (self.bounds.e1.value * scale, self.bounds.e2.value * scale);
        let (first, last) = (0.01 / scale, self.last_beta(100.0 / self.strip()) / scale);
        // The last column runs on to E₁, where the upper crossing has left the panel.
        let extend = |name: &str, end: f64| [curves.column(name), &[end]].concat();
        let (cuts, high) = (extend("b", e1), extend("beta_high", last));
        let low = extend("beta_low", extent(curves.column("beta_low")).0);
        let high: Vec<f64> = high.iter().map(|beta| beta.min(last)).collect();
        let (floor, ceiling) = (vec![first; cuts.len()], vec![last; cuts.len()]);

        let mut panel = Panel::new("depth of the cut b", "β").log_y();
        panel = panel.x_range(cuts[0], e1).y_range(first, last);
        let aggregate = "Λ^{EK} > βb: the saddle sum leads";
        panel.add(Mark::band(&cuts, &high, &ceiling).series(1).opacity(0.35).label(aggregate));
        panel.add(Mark::band(&cuts, &floor, &low).series(1).opacity(0.35).label(aggregate));
        panel.add(Mark::band(&cuts, &low, &high).opacity(0.35).label("Λ^{EK} < βb: the cut leads"));
        for crossing in ["beta_low", "beta_high"] {
            panel.add(curves.line(crossing, "", 0).colour(Colour::Ink).weight(0.7));
        }
        panel.add(Mark::x_span(cuts[0], e2).hatched().label("masked: b ≤ E_{2}"));
        add_rules(&mut panel, &[(e1, "E_{1}"), (e2, "E_{2}")]);
        if let Some(beta_xi) = self.beta_xi {
            panel.add(Mark::horizontal(beta_xi.value / scale, "β_{ξ}"));
        }
        let resolution = 0.002 * (e1 - cuts[0]);
        let (b, beta) = ((self.b * scale).clamp(cuts[0], e1), (self.beta / scale).max(first));
        panel.handles.push(Handle::point(b, beta, "b and β", move |gesture| match gesture {
            Gesture::Drag { to: [b, beta], .. } => vec![
                ("b".into(), rounded(b.min(e1 - resolution), resolution)),
                ("beta".into(), rounded(beta, 0.01 * beta)),
            ],
            _ => Vec::new(),
        }));
        Figure::new("").panel(panel).warn("Leading terms only: C and b* of Theorem 10 are unknown.")
    }

    fn sandwich(&self) -> Curves {
        let e1 = self.bounds.e1.value;
        let energies = grid::linear((-e1 - 0.4) * self.scale, (0.6 - e1) * self.scale, 201);
        Curves::new(&["u", "lower", "xi_ek", "upper", "crude"], &energies, &mut |u| {
            let terms = sandwich(&self.bounds.rates, u / self.scale);
            let chain = [terms.lower, terms.conductance, terms.upper, terms.crude];
            chain.map(|term| term - self.half_log_scale()).to_vec()
        })
    }

    fn sandwich_figure(&self, curves: &Curves) -> Figure {
        let mut whole = Panel::new("energy u = H/N", "rate").aspect(1.15);
        let mut slack = Panel::new("energy u = H/N", "difference from Ξ^{EK}").aspect(1.15);
        let terms = [
            ("xi_ek", "Ξ^{EK}", 2),
            ("lower", "Θ_{1} − ½D(u, ω^{crt})", 0),
            ("upper", "Θ_{1} − ½D(u, ω^{EK})", 1),
        ];
        for (column, label, series) in terms {
            let pairs = curves.column(column).iter().zip(curves.column("xi_ek"));
            let differences: Vec<f64> = pairs.map(|(term, middle)| term - middle).collect();
            let difference =
                Mark::line(curves.column("u"), &differences).label(label).series(series);
            let style = |line: Mark| if column == "xi_ek" { line } else { line.dashed() };
            whole.add(style(curves.line(column, label, series)));
            slack.add(style(difference));
        }
        whole.add(curves.line("crude", "Θ_{1} − ¼ log ξ″(1) + ¼", 4).dotted());
        if self.bounds.statics.mixture().is_pure() {
            slack = slack.title("All three agree for a pure model").y_range(-0.01, 0.01);
        }
        let rule = Mark::vertical(-self.bounds.e1.value * self.scale, "−E_{1}");
        Figure::new("").panel(whole.mark(rule.clone())).panel(slack.mark(rule))
    }
}
