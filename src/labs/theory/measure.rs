//! The graphs of a Parisi measure and of its optimality function, for the `statics` lab.

use crate::figure::{Figure, Mark, Panel};
use crate::glass::statics::{Equilibrium, Statics};
use crate::math::overlap::OverlapLaw;
use crate::math::statistics::extent;

/// The range of overlaps, with room for a jump at either end.
const WHOLE: [f64; 2] = [-0.02, 1.02];

/// m and βm at the overlaps `q`, and g at the overlaps `g_at`, in the typed units.
pub struct Measure<'a> {
    state: &'a Equilibrium,
    pub q: Vec<f64>,
    pub m: Vec<f64>,
    pub beta_m: Vec<f64>,
    pub g_at: Vec<f64>,
    pub g: Vec<f64>,
}

/// m from βm, which are both 0 at β = 0.
pub fn mass(level: f64, beta: f64) -> f64 {
    if level > 0.0 { level / beta } else { 0.0 }
}

impl<'a> Measure<'a> {
    pub fn new(statics: &Statics, state: &'a Equilibrium, scale: f64) -> Self {
        let (mut q, mut beta_m) = state.scaled_distribution(statics, 100);
        let mut m: Vec<f64> = beta_m.iter().map(|&level| mass(level, state.beta)).collect();
        q.extend([state.q_max(), 1.0]);
        m.extend([1.0; 2]);
        beta_m.extend([state.beta; 2]);
        beta_m.iter_mut().for_each(|level| *level /= scale);
        let (g_at, mut g) = state.optimality(statics, 150);
        g.iter_mut().for_each(|g| *g *= scale * scale);
        Self { state, q, m, beta_m, g_at, g }
    }

    /// A curve that may run off the top, against the overlap, with the continuous support shaded.
    fn panel(&self, label: &str, range: [f64; 2], [x, y]: [&[f64]; 2], height: f64) -> Panel {
        let top = if height > 0.0 && height.is_finite() { height } else { 1.0 };
        let mut panel = Panel::new("overlap q", label).x_range(range[0], range[1]);
        for [low, high] in self.state.intervals() {
            panel.add(Mark::x_span(low, high).series(2).label("continuous support"));
        }
        let drawn: Vec<f64> = y.iter().map(|y| y.min(1e3 * top)).collect();
        panel.y_range(-0.05 * top, top).mark(Mark::line(x, &drawn).label(&self.state.phase()))
    }

    /// βm has a limit as β grows, so it keeps the structure that m flattens.
    fn scaled_panel(&self, range: [f64; 2]) -> Panel {
        let [below_top, top] = [3, 1].map(|back| self.beta_m[self.beta_m.len() - back]);
        let height = 1.25 * if below_top > 0.0 { below_top } else { top };
        self.panel("βm(q)", range, [&self.q, &self.beta_m], height)
    }

    fn optimality_panel(&self, range: [f64; 2], height: f64) -> Panel {
        let atoms: Vec<f64> = self.state.atoms().iter().map(|atom| atom.0).collect();
        let title = if self.state.beta == 0.0 { "At β = 0, g is infinite for q > 0" } else { "" };
        self.panel("g(q)", range, [&self.g_at, &self.g], height)
            .title(title)
            .mark(Mark::horizontal(0.0, "").solid())
            .mark(Mark::points(&atoms, &vec![0.0; atoms.len()]).series(1).label("atoms"))
    }

    /// The greatest g strictly between two overlaps; −∞ if there is no point between.
    fn highest(&self, low: f64, high: f64) -> f64 {
        let from = self.g_at.partition_point(|&q| q <= low);
        extent(&self.g[from..self.g_at.partition_point(|&q| q < high).max(from)]).1
    }

    /// A height that shows the humps of g between atoms, or else its rise, which has no end.
    fn optimality_height(&self, from: f64, [low, high]: [f64; 2]) -> f64 {
        let (q_max, hump) = (self.state.q_max(), self.highest(from, self.state.q_max()));
        if hump > 0.0 { 1.4 * hump } else { self.highest(low, high.min(0.9 + 0.1 * q_max)) }
    }

    pub fn parisi_figure(&self, trial: Option<OverlapLaw>) -> Figure {
        let is_flat = self.state.breakpoint() < 0.03 && !self.state.pieces().is_empty();
        let mut panel = self.panel("m(q), the mass up to q", WHOLE, [&self.q, &self.m], 1.04);
        if is_flat {
            panel = panel.title("m is of order 1/β; the close-up shows βm");
        }
        if let Some(trial) = trial {
            let (q, m) = trial.staircase();
            panel.add(Mark::line(&q, &m).series(1).dashed().label("trial"));
        }
        Figure::new("").panel(panel)
    }

    pub fn optimality_figure(&self) -> Figure {
        Figure::new("").panel(self.optimality_panel(WHOLE, self.optimality_height(0.0, WHOLE)))
    }

    /// The pieces above the first, which crowd towards 1 and whose humps are far lower.
    pub fn close_up_figure(&self) -> Figure {
        let top = self.state.q_max();
        let second = self.state.nodes().get(1).copied().unwrap_or(top);
        let width = top - second;
        let (from, range) = if width > 1e-9 {
            let high = (top + 0.4 * width).min(1.0 + 0.05 * width);
            (second, [(second - 0.6 * width).max(WHOLE[0]), high])
        } else {
            (0.0, WHOLE)
        };
        let optimality = self.optimality_panel(range, self.optimality_height(from, range));
        Figure::new("").panel(self.scaled_panel(range).aspect(1.2)).panel(optimality.aspect(1.2))
    }
}
