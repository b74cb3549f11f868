//! A figure laid out: strokes, fills, symbols, text and images at their pixels.
//!
//! Everything that can go wrong in a drawing is settled here, once for every output: ranges are
//! finite, marks are clipped and thinned, and text is measured so that it neither overlaps nor
//! leaves the picture. [`paint`] then hands the items to a plotters back end.

mod axes;
mod frame;
mod geometry;
mod image;
mod item;
mod layout;
mod legend;
mod marks;
mod paint;
mod range;
mod readout;
mod rules;
mod ticks;

pub use frame::{Frame, Span};
pub use geometry::{Point, Rect, distance};
pub use image::{Image, mix};
pub use item::{FONT, Item, Measure, Pen, Strokes, Symbols, Text};
pub use legend::Entry;
pub use paint::{OUTLINE, UNITS, dash, paint};
pub use readout::Readout;
pub use ticks::Tick;

use super::{Figure, Mark, Size, Theme, View};
use layout::Cell;

/// A figure that is too tall is scaled down until its type is about this share of the usual size.
const SMALLEST_ZOOM: f64 = 0.6;

/// How a figure is to be laid out.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// Ranges, scales and hidden marks.
    pub view: &'a View,
    /// Colours and sizes.
    pub theme: Theme,
    /// The room.
    pub size: Size,
    /// Measures text in the font that will draw it.
    pub measure: Measure<'a>,
    /// By panel, spans that replace the view's and the panel's own.
    pub windows: &'a [Option<[Span; 2]>],
    /// Keeps hidden marks in the legend, struck out, so that a click can bring them back.
    pub lists_hidden: bool,
}

/// A panel laid out.
pub struct Stage {
    /// Its plotting area.
    pub frame: Frame,
    /// The ticks along x and y.
    pub ticks: [Vec<Tick>; 2],
    /// Grid, ticks and axis labels.
    pub axes: Vec<Item>,
    /// Its marks.
    pub marks: Vec<Item>,
    /// Its title and the names of its rules.
    pub names: Vec<Item>,
}

impl Stage {
    fn move_down(&mut self, distance: f64) {
        self.frame.rect.min[1] += distance;
        self.frame.rect.max[1] += distance;
        self.axes.iter_mut().chain(&mut self.names).for_each(|item| item.move_down(distance));
    }
}

/// A figure laid out.
pub struct Scene {
    /// Width and height, in the scene's pixels.
    pub size: [f64; 2],
    /// CSS pixels to a pixel of the scene: more than 1 for a presenter, less in a tight spot.
    pub zoom: f64,
    /// One for each panel.
    pub stages: Vec<Stage>,
    /// Legends, colour bars and warnings.
    pub notes: Vec<Item>,
    /// Where the legends' entries are.
    pub legend: Vec<Entry>,
}

impl Scene {
    /// Lays a figure out. A width below 200 or above 8,000 pixels is taken as that.
    pub fn new(figure: &Figure, setting: &Setting) -> Self {
        let Setting { view, theme, size, .. } = *setting;
        let width = if size.width > 200.0 { size.width.min(8000.0) } else { 200.0 };
        let max_height = size.max_height.filter(|height| (1.0..=8000.0).contains(height));
        let mut zoom = match theme.presenter {
            true => (width / 760.0)
                .max(1.4)
                .min(width / 320.0)
                .min(max_height.unwrap_or(width) / 400.0)
                .max(1.0),
            false => 1.0,
        };

        let mut cells = Vec::new();
        for (index, panel) in figure.panels.iter().enumerate() {
            let mut aspect = panel.aspect;
            if panel.equal {
                // The shape is that of the whole picture, so that zooming does not change it.
                let [x, y] = range::spans(panel, &View::default(), false);
                aspect = x.length() / y.length();
            }
            let window = setting.windows.get(index).copied().flatten();
            let spans = window.unwrap_or_else(|| range::spans(panel, view, index == 0));
            let mut keys = legend::keys(panel);
            if !setting.lists_hidden {
                legend::drop_hidden(&mut keys, view);
            }
            let aspect = if aspect > 0.4 { aspect.min(8.0) } else { 0.4 };
            cells.push(Cell { panel, spans, aspect, keys });
        }

        let mut pen = Pen::new(theme, setting.measure);
        let mut scene = loop {
            let rows = layout::rows(&cells, width / zoom).len().max(1) as f64;
            let limit = max_height.or(size.row_height.map(|height| rows * height));
            let limit = limit.map_or(f64::INFINITY, |height| height / zoom);
            let mut fills = max_height.is_some();
            let least = if max_height.is_some() { 110.0 } else { 340.0 };
            let (mut stretch, mut attempts) = (0.0, 0);
            // Text wraps anew at a new height, so it can take more than one try.
            let scene = loop {
                let scene =
                    layout::arrange(&mut pen, figure, &cells, view, width / zoom, [stretch, least]);
                attempts += 1;
                if attempts == 4 || !(std::mem::take(&mut fills) || scene.size[1] > limit) {
                    break scene;
                }
                stretch += ((limit - scene.size[1]) / rows).floor();
            };
            if max_height.is_none() || scene.size[1] <= limit || zoom < SMALLEST_ZOOM {
                break scene;
            }
            zoom *= 0.9;
        };
        for (stage, panel) in scene.stages.iter_mut().zip(&figure.panels) {
            marks::draw(&mut pen, &panel.marks, panel, &stage.frame, view);
            stage.marks = pen.take();
        }
        Self { zoom, ..scene }
    }

    /// Draws more `marks` in the first panel of the figure that was laid out.
    pub fn draw_over(&self, pen: &mut Pen, marks: &[Mark], figure: &Figure, view: &View) {
        if let Some((stage, panel)) = self.stages.first().zip(figure.panels.first()) {
            marks::draw(pen, marks, panel, &stage.frame, view);
        }
    }

    /// Everything to draw, from back to front.
    pub fn items(&self) -> Vec<&Item> {
        let mut items = Vec::new();
        for layer in self.stages.iter().flat_map(|stage| [&stage.axes, &stage.marks, &stage.names])
        {
            items.extend(layer);
        }
        items.extend(&self.notes);
        items
    }
}
