//! The numbers under the pointer.

use super::geometry::{crossing, distance};
use super::image::Grid;
use super::item::{LINE, SMALL_FONT};
use super::{Frame, Pen, Point, Rect};
use crate::figure::number::rounded;
use crate::figure::{Colour, Mark, Palette, Panel, Raster, Shape, Symbol, Ticks, View};

/// The read-out snaps to data within this many pixels.
const REACH: f64 = 24.0;

/// What lies at a place of a panel.
pub struct Readout {
    /// The pixel that it is about.
    pub at: Point,
    /// Labels, with markup.
    pub lines: Vec<String>,
    /// The colour of the mark that it snapped to.
    colour: Option<Colour>,
}

impl Readout {
    /// Reads the datum nearest to `pointer`; failing that the cell there, or just the coordinates.
    pub fn new(panel: &Panel, frame: &Frame, view: &View, pointer: Point) -> Self {
        let marks = || panel.marks.iter().filter(|mark| !view.hides(&mark.label));
        let mut nearest = Nearest { frame, pointer, distance: REACH, found: None };
        // Without axes, only a name can be read off.
        let named = |mark: &&Mark| !mark.label.is_empty() && matches!(mark.shape, Shape::Points(_));
        marks().filter(|mark| !panel.bare || named(mark)).for_each(|mark| nearest.search(mark));

        let mut readout = Self { at: pointer, lines: Vec::new(), colour: None };
        let mut data = frame.data(pointer);
        let mut interval = String::new();
        if let Some((mark, index, datum)) = nearest.found {
            data = datum;
            readout.at = frame.pixel(data[0], data[1]).unwrap_or(pointer);
            readout.colour = Some(mark.colour);
            readout.lines.push(mark.label.clone());
            if let Shape::Points(points) = &mark.shape
                && let (Some(&low), Some(&high)) = (points.low.get(index), points.high.get(index))
            {
                let [low, high] = [low, high].map(|end| frame.spans[1].label(end));
                interval = format!(" ({low} to {high})");
            }
        } else {
            for mark in marks() {
                if let Shape::Raster(raster) = &mark.shape
                    && let Some((centre, line)) =
                        cell(raster, &mark.label, panel, frame.data(pointer))
                {
                    data = if raster.smooth { data } else { centre };
                    readout.lines.push(line);
                }
            }
        }
        readout.with_coordinates(panel, frame, data, &interval)
    }

    /// Names the point with these `data` coordinates, which is drawn `at` a pixel.
    pub fn of_point(panel: &Panel, frame: &Frame, name: &str, data: [f64; 2], at: Point) -> Self {
        Self { at, lines: vec![name.into()], colour: None }.with_coordinates(panel, frame, data, "")
    }

    fn with_coordinates(
        mut self,
        panel: &Panel,
        frame: &Frame,
        data: [f64; 2],
        interval: &str,
    ) -> Self {
        for (index, (axis, suffix)) in
            [(&panel.x, ""), (&panel.y, interval)].into_iter().enumerate()
        {
            let (span, value) = (&frame.spans[index], data[index]);
            let text = match &axis.ticks {
                _ if panel.bare || value.is_nan() => continue,
                Ticks::Named(ticks) if ticks.is_empty() => continue,
                Ticks::Named(ticks) => {
                    ticks.iter().find(|tick| tick.0 == value).map(|tick| tick.1.clone())
                }
                _ => None,
            };
            self.lines
                .push(equation(&axis.label, &text.unwrap_or_else(|| span.label(value))) + suffix);
        }
        self.lines.retain(|line| !line.is_empty());
        self
    }

    /// Draws it beside its place, inside `bounds`.
    pub fn draw(&self, pen: &mut Pen, bounds: &Rect) {
        if let Some(colour) = self.colour {
            pen.symbol(self.at, 5.5, Symbol::Circle, true, pen.tint(colour, 1.0));
        }
        let room = (bounds.size()[0] - 20.0).min(280.0);
        let mut lines = Vec::new();
        for line in &self.lines {
            lines.extend(pen.wrap(line, SMALL_FONT, room, 2));
        }
        if lines.is_empty() {
            return;
        }
        let size = [pen.widest(&lines, SMALL_FONT) + 14.0, LINE * lines.len() as f64 + 8.0];
        // Above and to the right, clear of a finger, unless there is no room.
        let [x, y] = self.at;
        let across = if x + size[0] + 14.0 < bounds.max[0] { 1.0 } else { -1.0 };
        let down = if y - size[1] - 14.0 > bounds.min[1] { -1.0 } else { 1.0 };
        let centre = [x + across * (size[0] / 2.0 + 12.0), y + down * (size[1] / 2.0 + 12.0)];
        let rect = Rect::around(centre, size).moved_into(&bounds.grown(-1.0));
        pen.fill(rect.outline(), pen.tint(Colour::Surface, 0.94));
        pen.lines(vec![rect.outline()], pen.tint(Colour::Muted, 0.5), 1.0);
        let first = [rect.min[0] + 7.0, rect.min[1] + 4.0 + LINE / 2.0];
        pen.text(&lines, first, 0.0, SMALL_FONT, Colour::Ink);
    }
}

fn equation(name: &str, value: &str) -> String {
    [name, if name.is_empty() { "" } else { " = " }, value].concat()
}

/// The centre of the raster's cell at `data`, and its value in words.
fn cell(raster: &Raster, label: &str, panel: &Panel, data: [f64; 2]) -> Option<([f64; 2], String)> {
    let (columns, rows) = (Grid::new(raster, panel, 0)?, Grid::new(raster, panel, 1)?);
    let (column, row) = (columns.cell(data[0])?, rows.cell(data[1])?);
    let value =
        Some(raster.values[row * raster.columns + column]).filter(|value| !value.is_nan())?;
    let line = match &raster.palette {
        Palette::Classes(classes) => classes.get(value.round() as usize)?.0.clone(),
        _ if label.is_empty() => String::new(),
        _ => equation(label, &rounded(value.into())),
    };
    Some(([columns.value(column as f64 + 0.5), rows.value(row as f64 + 0.5)], line))
}

/// The search for the datum nearest to the pointer.
struct Nearest<'a> {
    frame: &'a Frame,
    pointer: Point,
    distance: f64,
    /// The mark, the index in it, and the data coordinates.
    found: Option<(&'a Mark, usize, [f64; 2])>,
}

impl<'a> Nearest<'a> {
    fn search(&mut self, mark: &'a Mark) {
        let (frame, pointer) = (self.frame, self.pointer);
        match &mark.shape {
            Shape::Line { x, y } => {
                let mut previous: Option<Point> = None;
                for (&x, &y) in x.iter().zip(y) {
                    let pixel = self.offer(mark, 0, [x, y], 0.0);
                    // Between distant vertices, as on a staircase, the line itself is read.
                    if let (Some(from), Some(to)) = (previous, pixel)
                        && (from[0] < pointer[0]) != (to[0] < pointer[0])
                        && (to[0] - from[0]).abs() > REACH
                    {
                        self.offer(mark, 0, frame.data(crossing(from, to, 0, pointer[0])), -6.0);
                    }
                    previous = pixel;
                }
            }
            Shape::Points(points) => {
                for (index, (&x, &y)) in points.x.iter().zip(&points.y).enumerate() {
                    self.offer(mark, index, [x, y], 8.0);
                }
            }
            Shape::Bars { left, right, height } => {
                for ((&left, &right), &height) in left.iter().zip(right).zip(height) {
                    self.offer(mark, 0, [(left + right) / 2.0, height], 0.0);
                }
            }
            _ => {}
        }
    }

    /// Considers a datum, as if it were `favour` pixels nearer. Returns its pixel.
    #[inline(always)]
    fn offer(
        &mut self,
        mark: &'a Mark,
        index: usize,
        datum: [f64; 2],
        favour: f64,
    ) -> Option<Point> {
        let pixel = self.frame.pixel(datum[0], datum[1])?;
        let distance = distance(pixel, self.pointer) - favour;
        if distance < self.distance && self.frame.rect.grown(0.01).contains(pixel) {
            (self.distance, self.found) = (distance, Some((mark, index, datum)));
        }
        Some(pixel)
    }
}
