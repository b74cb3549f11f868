//! Figures as files.

mod latex;
mod metrics;
mod pixels;
mod svg;
mod tikz;

pub use latex::latex;
pub use pixels::sign_png;
pub use svg::svg;
pub use tikz::tikz;

use super::scene::{Measure, Scene, Setting};
use super::{Figure, Size, Theme, View};

/// Where a figure came from. Exports carry it, so that a figure can be made again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// The link that gives the figure.
    pub link: String,
    /// The release that drew it.
    pub version: String,
}

/// Lays a figure out for a file, which lists no hidden marks.
fn scene(figure: &Figure, view: &View, theme: Theme, size: Size, measure: Measure) -> Scene {
    Scene::new(figure, &Setting { view, theme, size, measure, windows: &[], lists_hidden: false })
}

/// A length to a hundredth, without trailing zeros.
fn length(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}
