//! Figures that between them use every mark and every kind of axis.

use sphereglass::figure::{Anchor, Colour, Figure, Mark, Panel, Raster, Symbol, Ticks, literal};
use sphereglass::math::grid::linear;

/// Text that would be a command or markup if it were not escaped.
pub const HOSTILE: &str =
    "</text><b>&amp; \\input{x} 50% $a_{b}$ #1 ]]> ~^^41 \"q\" 漢\n\\end{axis}";

pub fn all() -> Vec<Figure> {
    vec![thresholds(), aging(), maps(), globe(), counts(), extremes(), wordy()]
}

fn map(x: &[f64], function: impl Fn(f64) -> f64) -> Vec<f64> {
    x.iter().map(|&x| function(x)).collect()
}

fn field(count: usize, function: impl Fn(f64, f64) -> f64) -> Vec<f32> {
    let (axis, function) = (linear(-1.0, 1.0, count), &function);
    axis.iter().flat_map(|&y| axis.iter().map(move |&x| function(x, y) as f32)).collect()
}

fn thresholds() -> Figure {
    let mut panel = Panel::new("energy u", "complexity");
    for (index, label) in ["Θ_{1}", "Θ_{2}", "Ξ^{EK}"].into_iter().enumerate() {
        let shift = 0.004 * index as f64;
        let curve = Mark::curve(-2.0, -1.5, 400, &|u| 0.02 - shift - 2.0 * (u + 1.69) * (u + 1.69));
        panel.add(curve.series(index).label(label));
    }
    for (at, name) in
        [(-1.794, "−E_{0}"), (-1.7833, "−E_{1}"), (-1.778, "−E_{2}"), (-1.732, "−E_{∞}")]
    {
        panel.add(Mark::vertical(at, name));
    }
    panel.add(Mark::horizontal(0.0, "").solid());
    let close_up = panel.clone().x_range(-1.795, -1.775).title("Close-up").aspect(1.1);
    Figure::new("thresholds").panel(panel.title("Rates")).panel(close_up)
}

fn aging() -> Figure {
    let t = map(&linear(-2.0, 3.0, 200), libm::exp10);
    let mut panel = Panel::new("t − t_{w}", "C(t, t_{w})").log_x().y_range(0.0, 1.0);
    for (index, wait) in [1.0, 3.0, 10.0, 30.0, 100.0].into_iter().enumerate() {
        let overlap = map(&t, |t| 0.3 * libm::exp(-4.0 * t) + 0.7 / (1.0 + t / wait).sqrt());
        let (low, high) = (map(&overlap, |c| 1.1 * c - 0.1), map(&overlap, |c| 0.9 * c + 0.1));
        let (label, colour) = (format!("t_{{w}} = {wait}"), Colour::ordered(index, 5));
        panel.add(Mark::band(&t, &low, &high).colour(colour).label(&label));
        panel.add(Mark::line(&t, &overlap).colour(colour).label(&label));
    }
    panel.add(
        Mark::line(&t, &map(&t, |t| 1.0 / (1.0 + t))).colour(Colour::Ink).dashed().label("N = ∞"),
    );
    panel.add(Mark::x_span(300.0, f64::INFINITY).hatched().label("censored"));
    for (at, name) in [(0.7, "q_{EA}"), (0.69, "plateau"), (0.3, "escape threshold")] {
        panel.add(Mark::horizontal(at, name));
    }
    Figure::new("aging")
        .panel(panel)
        .warn("3 of 15 histories did not escape, so the median is a lower bound.")
}

fn maps() -> Figure {
    let classes =
        [("RS", Colour::Series(5)), ("1RSB", Colour::Series(4)), ("full", Colour::Series(2))];
    let phase = |x: f64, y: f64| {
        if x + y < -1.3 { f64::NAN } else { ((x + y + 1.2) * 0.9).floor().clamp(0.0, 2.0) }
    };
    let phases = Raster::new(field(12, phase), 12, [0.5, 6.0], [1.0, 100.0]).classes(&classes);
    let boundary = Mark::curve(0.5, 6.0, 60, &|alpha| 100.0 / (alpha * alpha)).colour(Colour::Ink);
    let first = Panel::new("α", "β")
        .log_y()
        .mark(Mark::raster(phases))
        .mark(boundary.fit(false).label("instability"));
    let values =
        Raster::new(field(50, |x, y| x * y + 0.3), 50, [0.0, 1.0], [4.0, 24.0]).diverging(0.0);
    let second = Panel::new("w", "s").mark(Mark::raster(values).label("Λ^{EK}(b)"));
    Figure::new("maps").panel(first.aspect(1.0)).panel(second.aspect(1.0))
}

fn globe() -> Figure {
    let depth = |x: f64, y: f64| (1.0 - x * x - y * y).sqrt();
    let energy = field(240, |x, y| libm::sin(4.0 * x) * y + depth(x, y) * x);
    let light = field(240, |x, y| 0.6 + 0.4 * depth(x, y));
    let sphere = Raster::new(energy, 240, [-1.0, 1.0], [-1.0, 1.0]).smooth().shade(light);
    let on_circle = |turn: f64| [0.6 * libm::cos(turn), 0.6 * libm::sin(turn)];
    let turns = linear(0.0, std::f64::consts::TAU, 61);
    let contour = turns.windows(2).rev().map(|pair| {
        let ([x0, y0], [x1, y1]) = (on_circle(pair[0]), on_circle(pair[1]));
        [x0, y0, x1, y1]
    });
    let mut panel = Panel::bare().equal().mark(Mark::raster(sphere).label("H/N"));
    panel.add(
        Mark::segments(contour.collect())
            .colour(Colour::White)
            .dashed()
            .weight(0.6)
            .label("contour"),
    );
    let symbols =
        [Symbol::Square, Symbol::Diamond, Symbol::Up, Symbol::Down, Symbol::Cross, Symbol::Star];
    for (index, symbol) in symbols.into_iter().enumerate() {
        let mark = Mark::point(0.25 * index as f64 - 0.6, 0.2).symbol(symbol).weight(1.4);
        panel.add(mark.series(index).label(&format!("index {index}")));
    }
    for name in ["gate", "ground state"] {
        panel.add(Mark::text(0.15, 0.2, name, Anchor::Above).colour(Colour::White));
    }
    Figure::new("globe").panel(panel)
}

fn counts() -> Figure {
    let n = [8.0, 10.0, 12.0];
    let mut sizes = Panel::new("N", "time").log_y().x_ticks(Ticks::Integers);
    sizes.add(
        Mark::points(&n, &[20.0, 300.0, 9e3])
            .intervals(&[9.0, 1e2, 2e3], &[50.0, 7e2, f64::INFINITY])
            .label("median"),
    );
    sizes.add(
        Mark::points(&n, &[40.0, 200.0, 3e3])
            .open()
            .symbol(Symbol::Square)
            .series(1)
            .label("paper"),
    );
    let edges = linear(-3.0, 3.0, 31);
    let mut law = Panel::new("eigenvalue", "density");
    law.add(Mark::histogram(&edges, &map(&edges[1..], |x| libm::exp(-x * x))).label("sampled"));
    law.add(
        Mark::steps(&[-3.0, -1.0, 1.0, 3.0], &[0.0, 0.4, 1.0]).series(1).dotted().label("m(t)"),
    );
    let names = ["Jensen upper", "RS", "1RSB", "2RSB", "Jensen lower"];
    let ticks = names.iter().zip(0..).map(|(name, at)| (f64::from(at), (*name).into()));
    let mut ladder = Panel::new("", "pressure").x_ticks(Ticks::Named(ticks.collect()));
    ladder.add(Mark::bars(&linear(0.0, 4.0, 5), &[-0.2, -0.5, -0.52, -0.53, -0.9], 0.7));
    let turns = linear(0.0, 9e3, 20_000);
    let [x, y] = [libm::cos, libm::sin].map(|wave| map(&turns, |t| t * t * wave(7.0 * t) * 1e-7));
    let cloud = Panel::new("x_{1}", "x_{2}").equal().mark(Mark::points(&x, &y).opacity(0.4));
    Figure::new("counts").panel(sizes).panel(law).panel(ladder).panel(cloud)
}

fn extremes() -> Figure {
    let curve = |from, to, function: &dyn Fn(f64) -> f64| {
        Panel::new("x", "y").mark(Mark::curve(from, to, 80, function))
    };
    Figure::new("extremes")
        .panel(curve(1.0, 600.0, &|x| libm::exp(-x)).log_y())
        .panel(curve(0.0, 3e-9, &|x| 2e16 * x))
        .panel(curve(1.783_300_1, 1.783_300_4, &|x| -x))
        .panel(curve(0.7, 4.0, &|_| 5.0).log_x())
        .panel(curve(-1.0, 1.0, &|x| 1.0 / x).y_range(-5.0, 5.0))
        .panel(Panel::new("nothing", "yet").log_y())
}

fn wordy() -> Figure {
    let long = literal(&"0.125x^{4}+".repeat(60));
    let hostile = literal(HOSTILE);
    let mut panel = Panel::new(&long, "mean of (1/N) log|det Q| over all samples at this energy")
        .title(&hostile);
    panel.add(Mark::line(&[0.0, 1.0], &[0.0, 1.0]).label(&long));
    panel.add(Mark::line(&[0.0, 1.0], &[1.0, 0.0]).series(1).label(&hostile));
    panel.add(Mark::text(1.0, 1.0, "q̂ ≤ e^{−βE_{1}} √ξ″ x²", Anchor::Right));
    for index in 0..7 {
        panel.add(Mark::vertical(0.9 + 0.01 * f64::from(index), &format!("threshold {index}")));
    }
    Figure::new("wordy").panel(panel).warn(&hostile)
}
