//! The ranges of a panel's axes: the view's, else the panel's, else what fits the data.

use super::geometry::crossing;
use super::image::Grid;
use super::{Point, Span};
use crate::figure::{Axis, Mark, Panel, Scale, Shape, View};

/// The share of the data's extent that is left free at an end.
const MARGIN: f64 = 0.05;

/// The least and greatest warped coordinate of what may touch the frame, and of what may not.
struct Extent {
    flush: [f64; 2],
    clear: [f64; 2],
    /// Whether a map fills the frame, so that marks on it need no margin.
    filled: bool,
}

impl Extent {
    const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

    #[inline(always)]
    fn include(&mut self, warped: f64, clear: bool) {
        let ends = if clear { &mut self.clear } else { &mut self.flush };
        if warped.is_finite() {
            ends[0] = if warped < ends[0] { warped } else { ends[0] };
            ends[1] = if warped > ends[1] { warped } else { ends[1] };
        }
    }

    fn span(&self, scale: Scale, fixed: [Option<f64>; 2]) -> Span {
        let data = [self.flush[0].min(self.clear[0]), self.flush[1].max(self.clear[1])];
        let data =
            if data[0] <= data[1] { data.map(|end| end.clamp(-1e300, 1e300)) } else { [0.0, 1.0] };
        let (mut low, mut high) = (fixed[0].unwrap_or(data[0]), fixed[1].unwrap_or(data[1]));
        // Data that are constant up to rounding, or beyond the one fixed end, get a unit of room.
        let room = match (scale, low.abs().max(high.abs())) {
            (Scale::Log, _) | (_, 0.0) => 0.5,
            (_, size) => 0.1 * size,
        };
        let flat = high - low <= 1e-12 * room;
        match fixed {
            [Some(_), Some(_)] if low != high => {}
            [Some(_), None] if flat => high = low + 2.0 * room,
            [None, Some(_)] if flat => low = high - 2.0 * room,
            _ if flat => (low, high) = (low - room, high + room),
            _ => {
                let on_map = self.filled && data == self.flush;
                let margin = if on_map { 0.0 } else { MARGIN * (high - low) };
                low = fixed[0].unwrap_or(low.min(self.clear[0] - margin));
                high = fixed[1].unwrap_or(high.max(self.clear[1] + margin));
            }
        }
        Span::new(scale, [low, high])
    }
}

/// The spans of x and y. `view` hides marks, and sets ranges and scales if the panel is the first.
pub(super) fn spans(panel: &Panel, view: &View, first: bool) -> [Span; 2] {
    let scale = |axis: &Axis, chosen: Option<Scale>| chosen.filter(|_| first).unwrap_or(axis.scale);
    let scales = [scale(&panel.x, view.xscale), scale(&panel.y, view.yscale)];
    let fit = |axis: usize, declared: &Axis, chosen: Option<[f64; 2]>, within: [f64; 2]| {
        let ends = chosen.filter(|_| first).map_or(declared.range, |range| range.map(Some));
        let fixed =
            ends.map(|end| end.map(|end| scales[axis].warp(end)).filter(|end| end.is_finite()));
        let mut fitter = Fitter {
            axis,
            scales,
            within,
            extent: Extent { flush: Extent::EMPTY, clear: Extent::EMPTY, filled: false },
        };
        if fixed.contains(&None) {
            for mark in panel.marks.iter().filter(|mark| mark.fit && !view.hides(&mark.label)) {
                fitter.mark(mark, panel);
            }
        }
        fitter.extent.span(scales[axis], fixed)
    };
    let x = fit(0, &panel.x, view.xrange, [f64::NEG_INFINITY, f64::INFINITY]);
    [x, fit(1, &panel.y, view.yrange, x.ends)]
}

/// Gathers the extent along one axis of the data whose warped x is `within` a range.
struct Fitter {
    axis: usize,
    scales: [Scale; 2],
    within: [f64; 2],
    extent: Extent,
}

impl Fitter {
    fn mark(&mut self, mark: &Mark, panel: &Panel) {
        // Curves run from side to side, but keep clear of the top and bottom.
        let clear = self.axis == 1 || panel.equal || panel.bare;
        match &mark.shape {
            Shape::Line { x, y } => self.series(x, y, true, clear),
            Shape::Band { x, low, high, .. } => {
                self.series(x, low, true, clear);
                self.series(x, high, true, clear);
            }
            Shape::Points(points) => {
                for y in [&points.y, &points.low, &points.high] {
                    self.series(&points.x, y, false, true);
                }
            }
            Shape::Bars { left, right, height } => {
                for ((&left, &right), &height) in left.iter().zip(right).zip(height) {
                    self.series(
                        &[left, right],
                        &[height; 2],
                        true,
                        self.axis == 0 || height != 0.0,
                    );
                }
                if self.axis == 1 {
                    self.extent.include(self.scales[1].warp(0.0), false);
                }
            }
            Shape::Segments(segments) => {
                for &[x0, y0, x1, y1] in segments {
                    self.series(&[x0, x1], &[y0, y1], true, true);
                }
            }
            Shape::Rule { vertical, at, .. } if *vertical == (self.axis == 0) => {
                self.extent.include(self.scales[self.axis].warp(*at), true);
            }
            Shape::Rule { .. } => {}
            Shape::Raster(raster) => {
                self.extent.filled = !panel.bare;
                for edge in Grid::new(raster, panel, self.axis).iter().flat_map(Grid::edges) {
                    self.extent.include(self.scales[self.axis].warp(edge), false);
                }
            }
            Shape::Text { x, y, .. } => self.series(&[*x], &[*y], false, true),
        }
    }

    fn series(&mut self, x: &[f64], y: &[f64], joined: bool, clear: bool) {
        let [left, right] = self.within;
        let mut previous = [f64::NAN; 2];
        for (&x, &y) in x.iter().zip(y) {
            let point: Point = [self.scales[0].warp(x), self.scales[1].warp(y)];
            if point[0].is_finite() && point[0] >= left && point[0] <= right && !y.is_nan() {
                self.extent.include(point[self.axis], clear);
            }
            let crosses = |edge: f64| (previous[0] < edge) != (point[0] < edge);
            if joined && self.axis == 1 && (crosses(left) || crosses(right)) {
                for edge in self.within.into_iter().filter(|&edge| crosses(edge)) {
                    self.extent.include(crossing(previous, point, 0, edge)[1], clear);
                }
            }
            previous = point;
        }
    }
}
