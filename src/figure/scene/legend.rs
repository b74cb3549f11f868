//! Legends and colour bars. They lie below their panel, where they cannot cover data.

use super::axes::{bottom_ticks, draw_bottom};
use super::image::{class_strength, colour_scale};
use super::item::LINE;
use super::marks::{RADIUS, area};
use super::{FONT, Frame, Image, Item, Pen, Point, Rect, Span};
use crate::figure::{Colour, Mark, Palette, Panel, Scale, Shape, Ticks, View};

const SWATCH: f64 = 24.0;
const GAP: f64 = 16.0;

/// The place of a legend entry.
pub struct Entry {
    /// The label of its marks.
    pub label: String,
    /// Its swatch and text.
    pub rect: Rect,
}

/// A label, with its first mark of each kind, emptied of data.
#[derive(PartialEq)]
pub(super) struct Key {
    label: String,
    samples: Vec<Mark>,
}

/// What a panel's legend lists, in the order of its marks.
pub(super) fn keys(panel: &Panel) -> Vec<Key> {
    let mut keys: Vec<Key> = Vec::new();
    let mut add = |label: &String, sample: Mark| {
        let kind = std::mem::discriminant(&sample.shape);
        match keys.iter_mut().find(|key| key.label == *label) {
            _ if label.is_empty() => {}
            None => keys.push(Key { label: label.clone(), samples: vec![sample] }),
            Some(key)
                if key.samples.iter().any(|other| std::mem::discriminant(&other.shape) == kind) => {
            }
            Some(key) => key.samples.push(sample),
        }
    };
    let patch = || Mark::band(&[], &[], &[]);
    for mark in &panel.marks {
        let sample = match &mark.shape {
            Shape::Line { .. } | Shape::Segments(_) | Shape::Rule { .. } => Mark::line(&[], &[]),
            Shape::Band { hatched: true, .. } => patch().hatched(),
            Shape::Band { .. } | Shape::Bars { .. } => patch(),
            Shape::Points(points) if points.open => {
                Mark::points(&[], &[]).symbol(points.symbol).open()
            }
            Shape::Points(points) => Mark::points(&[], &[]).symbol(points.symbol),
            Shape::Raster(raster) => {
                if let Palette::Classes(classes) = &raster.palette {
                    for (name, colour) in classes {
                        let opacity = mark.opacity * class_strength(*colour, mark.opacity);
                        add(name, patch().colour(*colour).opacity(opacity));
                    }
                }
                continue;
            }
            Shape::Text { .. } => continue,
        };
        add(&mark.label, Mark { shape: sample.shape, label: String::new(), fit: true, ..*mark });
    }
    keys
}

/// Draws `keys` in rows from `top` down, about `centre` and inside `cell`. Those that `view`
/// hides are struck out. Returns the y of the lower edge.
pub(super) fn draw(
    pen: &mut Pen,
    keys: &[Key],
    view: &View,
    [centre, top]: Point,
    cell: [f64; 2],
    entries: &mut Vec<Entry>,
) -> f64 {
    let room = cell[1] - cell[0];
    let labels: Vec<_> =
        keys.iter().map(|key| pen.wrap(&key.label, FONT, room - SWATCH - 7.0, 3)).collect();
    let widths: Vec<f64> =
        labels.iter().map(|lines| SWATCH + 6.0 + pen.widest(lines, FONT)).collect();
    // As few rows as will do, in columns that line up.
    let column_widths = |columns: usize| -> Vec<f64> {
        let widest =
            |column| widths.iter().skip(column).step_by(columns).fold(0.0, |a: f64, b| a.max(*b));
        (0..columns).map(widest).collect()
    };
    let total = |columns: &[f64]| columns.iter().map(|width| width + GAP).sum::<f64>() - GAP;
    let candidates = (1..=keys.len()).map(|rows| column_widths(keys.len().div_ceil(rows)));
    let Some(columns) =
        candidates.into_iter().find(|columns| columns.len() == 1 || total(columns) <= room)
    else {
        return top;
    };
    let left = (centre - total(&columns) / 2.0).min(cell[1] - total(&columns)).max(cell[0]);
    let (mut x, mut y, mut bottom) = (left, top, top + 6.0);
    for (index, (key, lines)) in keys.iter().zip(&labels).enumerate() {
        if index % columns.len() == 0 {
            (x, y) = (left, bottom);
        }
        let hidden = view.hides(&key.label);
        let middle = y + LINE / 2.0 + 1.5;
        for sample in &key.samples {
            let opacity = sample.opacity * if hidden { 0.25 } else { 1.0 };
            swatch(pen, sample, opacity, [x + SWATCH / 2.0, middle]);
        }
        let colour = if hidden { Colour::Muted } else { Colour::Ink };
        pen.text(lines, [x + SWATCH + 6.0, middle], 0.0, FONT, colour);
        let rect =
            Rect { min: [x, y], max: [x + widths[index], y + LINE * lines.len() as f64 + 3.0] };
        if hidden {
            let strike = vec![[x + SWATCH + 5.0, middle], [rect.max[0], middle]];
            pen.lines(vec![strike], pen.tint(colour, 1.0), 1.0);
        }
        entries.push(Entry { label: key.label.clone(), rect });
        bottom = bottom.max(rect.max[1]);
        x += columns[index % columns.len()] + GAP;
    }
    bottom
}

/// Drops the keys that `view` hides.
pub(super) fn drop_hidden(keys: &mut Vec<Key>, view: &View) {
    keys.retain(|key| !view.hides(&key.label));
}

fn swatch(pen: &mut Pen, sample: &Mark, opacity: f64, [x, y]: Point) {
    let style =
        Mark { shape: Shape::Segments(Vec::new()), label: String::new(), opacity, ..*sample };
    let patch = Rect::around([x, y], [SWATCH, 12.0]);
    // White and black marks are meant for a raster, and would vanish on one of the two pages.
    if matches!(sample.colour, Colour::White | Colour::Black | Colour::Surface) {
        pen.fill(patch.grown(1.0).outline(), pen.tint(Colour::Series(7), 0.75));
    }
    match &sample.shape {
        Shape::Band { hatched, .. } => area(pen, patch.outline(), &patch, &style, *hatched),
        Shape::Points(points) => {
            let radius = RADIUS * sample.weight.clamp(0.8, 1.4);
            let colour = pen.tint(sample.colour, opacity);
            pen.symbol([x, y], radius, points.symbol, points.open, colour);
        }
        _ => pen.strokes(vec![vec![[patch.min[0] + 1.0, y], [patch.max[0] - 1.0, y]]], &style),
    }
}

/// Draws a colour bar for each labelled raster from `top` down. Returns the y of the lower edge.
pub(super) fn draw_colour_bars(
    pen: &mut Pen,
    panel: &Panel,
    frame: &Frame,
    cell: [f64; 2],
    mut top: f64,
) -> f64 {
    for mark in panel.marks.iter().filter(|mark| !mark.label.is_empty()) {
        if let Shape::Raster(raster) = &mark.shape
            && !matches!(raster.palette, Palette::Classes(_))
        {
            let limits = raster.limits();
            let width = (frame.rect.size()[0] - 24.0).clamp(120.0, 320.0);
            let rect = Rect::around([frame.rect.centre()[0], top + 14.0], [width, 10.0]);
            let bar = Frame { rect, spans: [Span::new(Scale::Linear, limits); 2] };
            let pixels = colour_scale(&raster.palette, limits);
            let columns = pixels.len();
            pen.items.push(Item::Image(Image { pixels, columns, rect, clip: rect, smooth: false }));
            top = draw_bottom(pen, &bar, &bottom_ticks(pen, &Ticks::Auto, &bar), &mark.label, cell);
        }
    }
    top
}
