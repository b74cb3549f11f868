//! What the reader changes about a figure without changing its data.

use super::Scale;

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
