//! The names of thresholds, outside the frame and apart from each other.

use super::geometry::spread;
use super::item::{LINE, SMALL_FONT};
use super::marks::rule_place;
use super::{Frame, Pen};
use crate::figure::{Colour, Panel, Shape, View};
use crate::math::statistics::order;

/// The length of the line from a rule to its name.
const LEADER: f64 = 8.0;

struct Name {
    place: f64,
    lines: Vec<String>,
    colour: Colour,
}

/// The names of the rules in view that cross `axis`, in the order of their pixels.
fn names(
    pen: &Pen,
    panel: &Panel,
    view: &View,
    frame: &Frame,
    axis: usize,
    width: f64,
) -> Vec<Name> {
    let mut found: Vec<(f64, &String, Colour)> = Vec::new();
    for mark in panel.marks.iter().filter(|mark| !view.hides(&mark.label)) {
        if let Shape::Rule { vertical, at, text } = &mark.shape
            && *vertical == (axis == 0)
            && !text.is_empty()
            && let Some(place) = rule_place(frame, axis, *at)
            && !found.iter().any(|other| other.1 == text && (other.0 - place).abs() < 1.0)
        {
            found.push((place, text, mark.colour));
        }
    }
    let places: Vec<f64> = found.iter().map(|name| name.0).collect();
    let name = |index: usize| {
        let (place, text, colour) = found[index];
        Name { place, lines: pen.wrap(text, SMALL_FONT, width, 1 + 2 * axis), colour }
    };
    order(&places).into_iter().map(name).collect()
}

/// Names the vertical rules above the frame, in as few rows as hold them. Returns their height.
pub(super) fn draw_above(
    pen: &mut Pen,
    panel: &Panel,
    view: &View,
    frame: &Frame,
    cell: [f64; 2],
) -> f64 {
    let bounds = [cell[0].max(frame.rect.min[0] - 4.0), cell[1].min(frame.rect.max[0] + 10.0)];
    let room = bounds[1] - bounds[0];
    let names = names(pen, panel, view, frame, 0, room - 8.0);
    let widths: Vec<f64> =
        names.iter().map(|name| pen.widest(&name.lines, SMALL_FONT) + 8.0).collect();
    let row_of = |values: &[f64], row: usize, rows: usize| -> Vec<f64> {
        values.iter().skip(row).step_by(rows).copied().collect()
    };
    let fits =
        |&rows: &usize| (0..rows).all(|row| row_of(&widths, row, rows).iter().sum::<f64>() <= room);
    let Some(rows) = (1..=names.len()).find(fits) else { return 0.0 };
    let places: Vec<f64> = names.iter().map(|name| name.place).collect();
    let top = frame.rect.min[1];
    // The upper rows come first, so that their leaders pass behind the names below.
    for row in (0..rows).rev() {
        let centres = spread(&row_of(&places, row, rows), &row_of(&widths, row, rows), bounds);
        let base = top - LEADER - LINE * row as f64;
        for (name, x) in names.iter().skip(row).step_by(rows).zip(centres) {
            let leader = vec![[name.place, top], [x, base]];
            pen.lines(vec![leader], pen.tint(name.colour, 0.7), 0.8);
            pen.text(&name.lines, [x, base - LINE / 2.0 - 1.0], 0.5, SMALL_FONT, name.colour);
            let halo = (rows > 1).then(|| pen.tint(Colour::Surface, 1.0));
            pen.amend_text(1, &|text| text.halo = halo);
        }
    }
    LEADER + LINE * rows as f64
}

/// The names of the horizontal rules, measured so that the frame can be placed beside them.
pub(super) struct Beside {
    wrap_width: f64,
    /// The room that they need to the right of the frame.
    pub(super) width: f64,
}

impl Beside {
    /// Only the vertical extent of `frame` matters.
    pub(super) fn new(
        pen: &Pen,
        panel: &Panel,
        view: &View,
        frame: &Frame,
        cell_width: f64,
    ) -> Self {
        let wrap_width = (0.2 * cell_width).clamp(72.0, 130.0);
        let names = names(pen, panel, view, frame, 1, wrap_width);
        let widths = names.iter().map(|name| pen.widest(&name.lines, SMALL_FONT) + LEADER + 4.0);
        Self { wrap_width, width: widths.fold(0.0, f64::max).ceil() }
    }

    pub(super) fn draw(&self, pen: &mut Pen, panel: &Panel, view: &View, frame: &Frame) {
        let mut names = names(pen, panel, view, frame, 1, self.wrap_width);
        let height = |name: &Name| LINE * name.lines.len() as f64 - 1.0;
        let bounds = [frame.rect.min[1] - 6.0, frame.rect.max[1] + 4.0];
        let mut room = bounds[1] - bounds[0];
        names.retain(|name| {
            room -= height(name);
            room >= 0.0
        });
        let places: Vec<f64> = names.iter().map(|name| name.place).collect();
        let heights: Vec<f64> = names.iter().map(height).collect();
        let right = frame.rect.max[0];
        for (name, y) in names.iter().zip(spread(&places, &heights, bounds)) {
            let leader = vec![[right, name.place], [right + LEADER, y]];
            pen.lines(vec![leader], pen.tint(name.colour, 0.7), 0.8);
            let first = y - LINE * (name.lines.len() as f64 - 1.0) / 2.0;
            pen.text(&name.lines, [right + LEADER + 3.0, first], 0.0, SMALL_FONT, name.colour);
        }
    }
}
