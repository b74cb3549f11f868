//! What the reader changes about a figure without changing its data.

use super::{Scale, plain};

/// The view parameters of a link. Ranges and scales apply to the first panel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// Replaces the horizontal range.
    pub xrange: Option<[f64; 2]>,
    /// Replaces the vertical range.
    pub yrange: Option<[f64; 2]>,
    /// Replaces the horizontal scale.
    pub xscale: Option<Scale>,
    /// Replaces the vertical scale.
    pub yscale: Option<Scale>,
    /// Legend labels whose marks are left out, in every panel.
    pub hide: Vec<String>,
}

impl View {
    /// Whether marks with this label are left out. `hide` may give it with or without markup.
    pub fn hides(&self, label: &str) -> bool {
        !label.is_empty() && self.hide.iter().any(|hidden| plain(hidden) == plain(label))
    }

    /// Hides the marks with this label, or shows them again.
    pub fn toggle(&mut self, label: &str) {
        if self.hides(label) {
            self.hide.retain(|hidden| plain(hidden) != plain(label));
        } else {
            self.hide.push(plain(label));
        }
    }
}

/// The room for a figure, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// The figure is this wide, and as tall as its panels like to be.
    pub width: f64,
    /// Panels grow to fill this height, or shrink to stay below it, and then the type does.
    pub max_height: Option<f64>,
    /// Panels shrink, within reason, until a row of them with its text is no taller than this.
    pub row_height: Option<f64>,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 760.0, max_height: None, row_height: None }
    }
}
