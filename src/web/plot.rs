//! A figure on a canvas.

use std::rc::Rc;

use crate::figure::{Edits, Figure, Theme, View};

/// What a plot asks of the page.
pub enum PlotEvent {
    /// A handle edits the link.
    Edit {
        /// Parameters with their new text.
        edits: Edits,
        /// False while a drag goes on.
        last: bool,
    },
    /// The reader zoomed, reset or hid a curve.
    View(View),
}

/// A canvas that shows one figure at a time.
pub struct Plot;

impl Plot {
    /// Appends a canvas to `container`.
    pub fn new(_container: &web_sys::Element, _on_event: Rc<dyn Fn(PlotEvent)>) -> Self {
        Self
    }

    /// Draws the figure at the next frame.
    pub fn show(&self, _figure: Rc<Figure>, _view: &View, _theme: &Theme) {}

    /// The figure as a PNG data URL, with `scale` pixels to a CSS pixel.
    pub fn png(&self, _scale: f64) -> String {
        String::new()
    }
}
