//! A panel's marks as items inside its frame.

use super::geometry::{chain, clip_path, clip_polygon, hatch, thin};
use super::image::{cloud, raster_image};
use super::item::{LINE, SMALL_FONT};
use super::{Frame, Item, Pen, Point, Rect, Symbols};
use crate::figure::{Anchor, Mark, Panel, Points, Shape, Symbol, View};

/// The radius of a symbol of weight 1.
pub(super) const RADIUS: f64 = 3.5;
/// With more visible points than this, a mark is drawn as a cloud of dots.
const MOST_SYMBOLS: usize = 3000;

/// Draws those of `marks` that `view` does not hide, in a panel.
pub(super) fn draw(pen: &mut Pen, marks: &[Mark], panel: &Panel, frame: &Frame, view: &View) {
    // A curve along an edge must not flicker in and out with rounding.
    let bounds = frame.rect.grown(0.01);
    let over_raster = panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Raster(_)));
    let mut texts = Vec::new();
    for mark in marks.iter().filter(|mark| !view.hides(&mark.label)) {
        match &mark.shape {
            Shape::Line { x, y } => {
                let mut paths = Vec::new();
                let mut path = Vec::with_capacity(x.len());
                for (&x, &y) in x.iter().zip(y).chain([(&f64::NAN, &f64::NAN)]) {
                    match frame.pixel(x, y) {
                        Some(pixel) => path.push(pixel),
                        None => {
                            let mut kept = thin(&path);
                            // A value between two gaps still shows, as a dot.
                            if let [[x, y]] = kept[..] {
                                kept.push([x + 0.1, y]);
                            }
                            paths.extend(clip_path(&kept, &bounds));
                            path.clear();
                        }
                    }
                }
                pen.strokes(paths, mark);
            }
            Shape::Band { x, low, high, hatched } => {
                for polygon in band(frame, x, low, high) {
                    area(pen, polygon, &frame.rect, mark, *hatched);
                }
            }
            Shape::Points(points) => draw_points(pen, points, mark, frame, over_raster),
            Shape::Bars { left, right, height } => {
                for ((&left, &right), &height) in left.iter().zip(right).zip(height) {
                    let [left, right] = [left, right].map(|x| frame.place(0, x));
                    let [base, top] = [0.0, height].map(|y| frame.place(1, y));
                    if !(left + right + top).is_nan() && base != top {
                        let gap = if right - left > 5.0 { 0.5 } else { 0.0 };
                        let corners = [[left + gap, base], [right - gap, top]];
                        let bar = Rect::between(corners[0], corners[1]);
                        area(pen, bar.outline(), &frame.rect, mark, false);
                    }
                }
            }
            Shape::Segments(segments) => {
                let pixels = |&[x0, y0, x1, y1]: &[f64; 4]| {
                    Some([frame.pixel(x0, y0)?, frame.pixel(x1, y1)?])
                };
                let ends: Vec<[Point; 2]> = segments.iter().filter_map(pixels).collect();
                let mut paths = Vec::new();
                for path in chain(ends.as_flattened()) {
                    paths.extend(clip_path(&path, &bounds));
                }
                pen.strokes(paths, mark);
            }
            Shape::Rule { vertical, at, .. } => {
                let axis = usize::from(!vertical);
                if let Some(place) = rule_place(frame, axis, *at) {
                    let mut ends = vec![frame.rect.min, frame.rect.max];
                    (ends[0][axis], ends[1][axis]) = (place, place);
                    pen.strokes(vec![ends], mark);
                }
            }
            Shape::Raster(raster) => {
                let image = raster_image(raster, mark.opacity, panel, frame, view, &pen.theme);
                pen.items.extend(image.map(Item::Image));
            }
            Shape::Text { x, y, text, anchor } => {
                let place = frame.pixel(*x, *y).filter(|&at| bounds.contains(at));
                texts.extend(place.map(|at| (mark, at, text, *anchor)));
            }
        }
    }
    let mut taken = Vec::new();
    for (mark, at, text, anchor) in texts {
        let lines = pen.wrap(text, SMALL_FONT, frame.rect.size()[0] - 8.0, 3);
        let size = [pen.widest(&lines, SMALL_FONT) + 4.0, LINE * lines.len() as f64 - 2.0];
        if let Some(rect) = free_place(at, size, anchor, &frame.rect, &taken) {
            pen.text(&lines, [rect.centre()[0], rect.min[1] + 7.5], 0.5, SMALL_FONT, mark.colour);
            let halo = Some(pen.backing(mark.colour));
            pen.amend_text(lines.len(), &|text| text.halo = halo);
            taken.push(rect);
        }
    }
}

/// The pixel coordinate of a rule, if it is in view.
pub(super) fn rule_place(frame: &Frame, axis: usize, at: f64) -> Option<f64> {
    let fraction = frame.spans[axis].fraction(at);
    (-1e-9..=1.0 + 1e-9).contains(&fraction).then(|| frame.along(axis, fraction))
}

/// Fills or hatches the part of a polygon inside `bounds`.
pub(super) fn area(pen: &mut Pen, polygon: Vec<Point>, bounds: &Rect, mark: &Mark, hatched: bool) {
    let polygon = clip_polygon(polygon, bounds);
    let colour = pen.tint(mark.colour, mark.opacity);
    if hatched {
        pen.lines(hatch(&polygon, bounds, 8.0), colour, 0.9);
    } else {
        pen.fill(polygon, colour);
    }
}

/// A polygon for each unbroken stretch of a band.
fn band(frame: &Frame, x: &[f64], low: &[f64], high: &[f64]) -> Vec<Vec<Point>> {
    let mut polygons = Vec::new();
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    let columns = x.iter().zip(low).zip(high).map(|((&x, &low), &high)| [x, low, high]);
    for [x, low, high] in columns.chain([[f64::NAN; 3]]) {
        let (x, low, high) = (frame.place(0, x), frame.place(1, low), frame.place(1, high));
        if !(x + low + high).is_nan() {
            lower.push([x, low]);
            upper.push([x, high]);
        } else if !lower.is_empty() {
            upper.reverse();
            polygons.push([thin(&lower), thin(&upper)].concat());
            (lower, upper) = (Vec::new(), Vec::new());
        }
    }
    polygons
}

fn draw_points(pen: &mut Pen, points: &Points, mark: &Mark, frame: &Frame, over_raster: bool) {
    let bounds = frame.rect.grown(0.01);
    let colour = pen.tint(mark.colour, mark.opacity);
    let mut bars = Vec::new();
    for ((&x, &low), &high) in points.x.iter().zip(&points.low).zip(&points.high) {
        let x = frame.place(0, x);
        let ends = [low, high].map(|y| [x, frame.place(1, y)]);
        if !(x + low).is_nan() && !high.is_nan() {
            bars.extend(clip_path(&ends, &bounds));
            // An end without a cap says that the interval goes on.
            let capped = ends.iter().filter(|&&end| bounds.contains(end));
            bars.extend(capped.map(|&[x, y]| vec![[x - 3.0, y], [x + 3.0, y]]));
        }
    }
    pen.lines(bars, colour, 1.2);

    let mut places = Vec::with_capacity(points.x.len());
    for (index, (&x, &y)) in points.x.iter().zip(&points.y).enumerate() {
        let radius = RADIUS * mark.weight * points.sizes.get(index).unwrap_or(&1.0);
        match frame.pixel(x, y) {
            Some(at) if bounds.contains(at) && radius > 0.0 => places.push((at, radius.min(60.0))),
            _ => {}
        }
    }
    if places.len() > MOST_SYMBOLS {
        return pen.items.push(Item::Image(cloud(&places, colour, &frame.rect)));
    }
    let (symbol, open) = (points.symbol, points.open);
    if over_raster && !open && symbol != Symbol::Cross {
        let places = places.iter().map(|&(at, radius)| (at, radius + 1.1)).collect();
        let mut colour = pen.backing(mark.colour);
        colour.3 *= mark.opacity;
        pen.items.push(Item::Symbols(Symbols { places, symbol, open, colour }));
    }
    pen.items.push(Item::Symbols(Symbols { places, symbol, open, colour }));
}

/// Room for a text beside its position: on the side asked for if that is free, else on another.
fn free_place(
    at: Point,
    size: [f64; 2],
    anchor: Anchor,
    bounds: &Rect,
    taken: &[Rect],
) -> Option<Rect> {
    let sides = [anchor, Anchor::Above, Anchor::Below, Anchor::Right, Anchor::Left];
    let rect = |side: Anchor| {
        let (across, down) = (size[0] / 2.0 + 5.0, size[1] / 2.0 + 5.0);
        let [x, y] = match side {
            Anchor::Centre => [0.0, 0.0],
            Anchor::Left => [-across, 0.0],
            Anchor::Right => [across, 0.0],
            Anchor::Above => [0.0, -down],
            Anchor::Below => [0.0, down],
        };
        Rect::around([at[0] + x, at[1] + y], size).moved_into(bounds)
    };
    sides.into_iter().map(rect).find(|rect| !taken.iter().any(|other| other.overlaps(rect)))
}
