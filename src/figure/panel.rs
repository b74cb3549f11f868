//! Figures, panels and axes.

use super::{Handle, Mark};

/// Panels side by side, or stacked where the page is narrow.
#[derive(Clone, Default)]
pub struct Figure {
    /// Names the figure in exports and to screen readers; it is not drawn.
    pub title: String,
    /// In reading order.
    pub panels: Vec<Panel>,
    /// Drawn on the figure, so that they travel with it: unconverged, censored or vacuous results.
    pub warnings: Vec<String>,
}

impl Figure {
    /// A figure with no panels yet.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Appends a panel.
    pub fn panel(mut self, panel: Panel) -> Self {
        self.panels.push(panel);
        self
    }

    /// Appends a warning.
    pub fn warn(mut self, warning: &str) -> Self {
        self.warnings.push(warning.into());
        self
    }
}

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    #[default]
    Linear,
    /// By their logarithm. Values that are not positive are left out.
    Log,
}

/// Where an axis has its ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ticks {
    /// At round numbers.
    #[default]
    Auto,
    /// At round whole numbers.
    Integers,
    /// At these values, with these labels. An empty list gives no ticks.
    Named(Vec<(f64, String)>),
}

/// One axis of a panel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// The quantity.
    pub label: String,
    /// Linear or logarithmic.
    pub scale: Scale,
    /// The lower and upper end. An end that is `None` follows the data.
    pub range: [Option<f64>; 2],
    /// Where the ticks are.
    pub ticks: Ticks,
}

/// Marks on a pair of axes.
#[derive(Clone)]
pub struct Panel {
    /// Drawn above the panel, unless empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis. Where it follows the data, it fits what lies within the range of `x`.
    pub y: Axis,
    /// Drawn in this order.
    pub marks: Vec<Mark>,
    /// What can be dragged or clicked.
    pub handles: Vec<Handle>,
    /// A unit is as long on both axes.
    pub equal: bool,
    /// No axes, grid or frame.
    pub bare: bool,
    /// The preferred width over height of the plotting area. Panels share a row in this proportion.
    pub aspect: f64,
}

impl Panel {
    /// Linear axes with these labels, which follow the data.
    pub fn new(x_label: &str, y_label: &str) -> Self {
        let axis = |label: &str| Axis { label: label.into(), ..Axis::default() };
        Self {
            title: String::new(),
            x: axis(x_label),
            y: axis(y_label),
            marks: Vec::new(),
            handles: Vec::new(),
            equal: false,
            bare: false,
            aspect: 1.6,
        }
    }

    /// A panel without axes, for a globe or a tree.
    pub fn bare() -> Self {
        Self { bare: true, ..Self::new("", "") }
    }

    /// Appends a mark in place.
    pub fn add(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    /// Appends a mark.
    pub fn mark(mut self, mark: Mark) -> Self {
        self.add(mark);
        self
    }

    /// Appends a handle.
    pub fn handle(mut self, handle: Handle) -> Self {
        self.handles.push(handle);
        self
    }

    /// Sets the title.
    pub fn title(mut self, title: &str) -> Self {
        self.title = title.into();
        self
    }

    /// Makes the horizontal axis logarithmic.
    pub fn log_x(mut self) -> Self {
        self.x.scale = Scale::Log;
        self
    }

    /// Makes the vertical axis logarithmic.
    pub fn log_y(mut self) -> Self {
        self.y.scale = Scale::Log;
        self
    }

    /// Fixes the horizontal range. An end that is not finite follows the data.
    pub fn x_range(mut self, low: f64, high: f64) -> Self {
        self.x.range = fixed_ends(low, high);
        self
    }

    /// Fixes the vertical range. An end that is not finite follows the data.
    pub fn y_range(mut self, low: f64, high: f64) -> Self {
        self.y.range = fixed_ends(low, high);
        self
    }

    /// Sets the horizontal ticks.
    pub fn x_ticks(mut self, ticks: Ticks) -> Self {
        self.x.ticks = ticks;
        self
    }

    /// Sets the vertical ticks.
    pub fn y_ticks(mut self, ticks: Ticks) -> Self {
        self.y.ticks = ticks;
        self
    }

    /// Makes a unit as long on both axes; the ranges then give the panel its shape.
    pub fn equal(mut self) -> Self {
        self.equal = true;
        self
    }

    /// Sets the preferred width over height.
    pub fn aspect(mut self, aspect: f64) -> Self {
        self.aspect = aspect;
        self
    }
}

fn fixed_ends(low: f64, high: f64) -> [Option<f64>; 2] {
    [low.is_finite().then_some(low), high.is_finite().then_some(high)]
}
