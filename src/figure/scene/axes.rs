//! Grid, ticks and axis labels.

use super::item::{LINE, SMALL_FONT};
use super::ticks::{self, Tick};
use super::{FONT, Frame, Pen, Point, Rect, Span};
use crate::figure::{Axis, Colour, Ticks};

const TICK: f64 = 4.0;

/// The middle of the pixel that holds a coordinate, where a thin line is sharp.
fn snap(coordinate: f64) -> f64 {
    (coordinate - 0.01).floor() + 0.5
}

/// The vertical axis, measured so that the frame can be placed beside it.
pub(super) struct Side {
    pub(super) ticks: Vec<Tick>,
    label: Vec<String>,
    tick_width: f64,
}

impl Side {
    /// For a frame of this height in a cell of this width.
    pub(super) fn new(pen: &Pen, axis: &Axis, span: &Span, height: f64, cell_width: f64) -> Self {
        let mut ticks =
            ticks::choose(span, &axis.ticks, height, (height / 10.5).max(34.0), &|_| LINE + 3.0);
        let mut tick_width: f64 = 0.0;
        for (_, label) in &mut ticks {
            *label = pen.wrap(label, SMALL_FONT, 0.42 * cell_width, 1).concat();
            tick_width = tick_width.max(pen.width(label, SMALL_FONT));
        }
        // In coarse steps, so that the frame seldom moves while data arrive.
        let tick_width =
            if ticks.is_empty() { 0.0 } else { 8.0 * (tick_width / 8.0).ceil().max(3.0) };
        Self { ticks, label: pen.wrap(&axis.label, FONT, height + 8.0, 3), tick_width }
    }

    /// The room that it needs to the left of the frame.
    pub(super) fn width(&self) -> f64 {
        LINE * self.label.len() as f64 + self.tick_width + TICK + 8.0
    }

    pub(super) fn draw(&self, pen: &mut Pen, frame: &Frame) {
        ruler(pen, frame, 1, &self.ticks);
        let left = frame.rect.min[0];
        let mut taken: Vec<f64> = Vec::new();
        for (value, label) in &self.ticks {
            let y = frame.place(1, *value);
            if taken.iter().all(|other| (y - other).abs() > SMALL_FONT + 1.0) {
                let at = [left - TICK - 4.0, y];
                pen.text(std::slice::from_ref(label), at, 1.0, SMALL_FONT, Colour::Muted);
                taken.push(y);
            }
        }
        for (index, line) in self.label.iter().enumerate() {
            let at = [left - self.width() + LINE * (index as f64 + 0.45), frame.rect.centre()[1]];
            pen.text(std::slice::from_ref(line), at, 0.5, FONT, Colour::Ink);
            pen.amend_text(1, &|text| {
                text.turned = true;
                text.rect = Rect::around(at, [FONT, text.rect.size()[0]]);
            });
        }
    }
}

/// The ticks of a horizontal axis.
pub(super) fn bottom_ticks(pen: &Pen, kind: &Ticks, frame: &Frame) -> Vec<Tick> {
    let room = |label: &str| pen.width(label, SMALL_FONT) + 16.0;
    let width = frame.rect.size()[0];
    ticks::choose(&frame.spans[0], kind, width, (width / 9.5).max(46.0), &room)
}

/// Draws a horizontal axis with its text inside `cell`, and returns the y of its lower edge.
pub(super) fn draw_bottom(
    pen: &mut Pen,
    frame: &Frame,
    ticks: &[Tick],
    label: &str,
    cell: [f64; 2],
) -> f64 {
    ruler(pen, frame, 0, ticks);
    let top = frame.rect.max[1] + TICK + 2.0;
    let bounds = Rect { min: [cell[0], top], max: [cell[1], f64::INFINITY] };
    let places: Vec<f64> = ticks.iter().map(|tick| frame.place(0, tick.0)).collect();
    let mut bottom = top;
    let mut taken: Vec<Rect> = Vec::new();
    for ((_, name), &x) in ticks.iter().zip(&places) {
        // Names with spaces wrap into the room between their neighbours; numbers stay whole.
        let gaps = places.iter().map(|other| (other - x).abs()).filter(|&gap| gap > 0.0);
        let slot =
            if name.contains(' ') { gaps.fold(160.0, f64::min).max(48.0) - 6.0 } else { 160.0 };
        let lines = pen.wrap(name, SMALL_FONT, slot, 3);
        let size = [pen.widest(&lines, SMALL_FONT) + 4.0, LINE * lines.len() as f64];
        let rect = Rect::around([x, top], size).moved_into(&bounds);
        if !taken.iter().any(|other| other.overlaps(&rect)) {
            pen.text(&lines, [rect.centre()[0], top + LINE / 2.0], 0.5, SMALL_FONT, Colour::Muted);
            bottom = bottom.max(rect.max[1]);
            taken.push(rect);
        }
    }
    bottom + centred(pen, label, Colour::Ink, frame, cell, bottom + 1.0)
}

/// Writes a label from `top` down, centred on the frame but inside `cell`. Returns its height.
pub(super) fn centred(
    pen: &mut Pen,
    label: &str,
    colour: Colour,
    frame: &Frame,
    cell: [f64; 2],
    top: f64,
) -> f64 {
    let lines = pen.wrap(label, FONT, cell[1] - cell[0], 3);
    let half = pen.widest(&lines, FONT) / 2.0;
    let x = frame.rect.centre()[0].min(cell[1] - half).max(cell[0] + half);
    pen.text(&lines, [x, top + LINE / 2.0], 0.5, FONT, colour);
    LINE * lines.len() as f64
}

/// Faint lines across the frame at the ticks of both axes.
pub(super) fn draw_grid(pen: &mut Pen, frame: &Frame, ticks: [&[Tick]; 2]) {
    for (axis, ticks) in ticks.into_iter().enumerate() {
        let across = [frame.rect.min[1 - axis], frame.rect.max[1 - axis]];
        let lines = ticks.iter().map(|tick| crossbar(frame, axis, tick.0, across));
        pen.lines(lines.collect(), pen.tint(Colour::Faint, 1.0), 1.0);
    }
}

/// The line of an axis with its tick marks.
fn ruler(pen: &mut Pen, frame: &Frame, axis: usize, ticks: &[Tick]) {
    let corner = [frame.rect.min[0] - 0.5, frame.rect.max[1] + 0.5];
    let (end, outward) = match axis {
        0 => ([frame.rect.max[0], corner[1]], 1.0),
        _ => ([corner[0], frame.rect.min[1]], -1.0),
    };
    let mut paths = vec![vec![corner, end]];
    let minor = ticks::minor(&frame.spans[axis], frame.rect.size()[axis]);
    for (ticks, length) in [(ticks, TICK), (&minor, TICK / 2.0)] {
        let across = [corner[1 - axis], corner[1 - axis] + outward * length];
        paths.extend(ticks.iter().map(|tick| crossbar(frame, axis, tick.0, across)));
    }
    pen.lines(paths, pen.tint(Colour::Muted, 1.0), 1.0);
}

/// A line at right angles to an axis at `value`, between two coordinates of the other axis.
fn crossbar(frame: &Frame, axis: usize, value: f64, across: [f64; 2]) -> Vec<Point> {
    let along = snap(frame.place(axis, value))
        + axis as f64 * f64::from(frame.spans[axis].fraction(value) < 1e-6);
    across.map(|other| if axis == 0 { [along, other] } else { [other, along] }).to_vec()
}
