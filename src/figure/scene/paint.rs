//! The one drawing of a scene, on any plotters back end.

use plotters::style::{Color, RGBAColor, ShapeStyle};
use plotters_backend::{BackendCoord, DrawingBackend};

use super::{Item, Point, Symbols};
use crate::figure::Symbol;

/// Plotters has whole coordinates only, so it draws in units this many times finer than a pixel.
pub const UNITS: f64 = 20.0;
/// The width of a symbol's outline.
pub const OUTLINE: f64 = 1.4;

/// Draws strokes, fills and symbols on a back end that is scaled by 1/[`UNITS`].
///
/// The caller adds what plotters lacks: round caps, the item's [`dash`], text with scripts, and
/// images with transparency. Its back ends for SVG and canvas cannot fail on these shapes.
pub fn paint(backend: &mut impl DrawingBackend, item: &Item) {
    match item {
        Item::Strokes(strokes) => {
            for path in &strokes.paths {
                trace(backend, path, stroke(strokes.colour, strokes.width));
            }
        }
        Item::Fill(polygon, colour) => trace(backend, polygon, colour.filled()),
        Item::Symbols(symbols) => stamp(backend, symbols),
        Item::Text(_) | Item::Image(_) => {}
    }
}

/// The lengths of a dash and of a gap in [`UNITS`], if the item's strokes are broken.
pub fn dash(item: &Item) -> Option<[f64; 2]> {
    let Item::Strokes(strokes) = item else { return None };
    strokes.dash.map(|dash| dash.map(|length| (length * UNITS).round()))
}

fn stroke(colour: RGBAColor, width: f64) -> ShapeStyle {
    colour.stroke_width((width * UNITS).round() as u32)
}

fn coordinate(&[x, y]: &Point) -> BackendCoord {
    ((x * UNITS).round() as i32, (y * UNITS).round() as i32)
}

fn trace(backend: &mut impl DrawingBackend, path: &[Point], style: ShapeStyle) {
    let path = path.iter().map(coordinate);
    _ = if style.filled {
        backend.fill_polygon(path, &style)
    } else {
        backend.draw_path(path, &style)
    };
}

fn stamp(backend: &mut impl DrawingBackend, symbols: &Symbols) {
    let outlined = symbols.open || symbols.symbol == Symbol::Cross;
    let style = if outlined { stroke(symbols.colour, OUTLINE) } else { symbols.colour.filled() };
    let corners = corners(symbols.symbol);
    for &([x, y], radius) in &symbols.places {
        if corners.is_empty() {
            let radius = (radius * UNITS).round() as u32;
            _ = backend.draw_circle(coordinate(&[x, y]), radius, &style, style.filled);
        } else {
            let path: Vec<Point> =
                corners.iter().map(|at| [x + radius * at[0], y + radius * at[1]]).collect();
            trace(backend, &path, style);
        }
    }
}

/// The closed outline of a symbol that looks as large as the unit circle; none for that circle.
fn corners(symbol: Symbol) -> Vec<Point> {
    // The number of corners, the angle of the first in turns from the top, and alternating radii.
    let (count, start, radii) = match symbol {
        Symbol::Circle => return Vec::new(),
        Symbol::Square => (4, 0.125, [1.25; 2]),
        Symbol::Diamond => (4, 0.0, [1.3; 2]),
        Symbol::Up => (3, 0.0, [1.45; 2]),
        Symbol::Down => (3, 0.5, [1.45; 2]),
        Symbol::Cross => (8, 0.125, [1.3, 0.0]),
        Symbol::Star => (10, 0.0, [1.65, 0.7]),
    };
    let corner = |index: u8| {
        let (sine, cosine) =
            libm::sincos(std::f64::consts::TAU * (start + f64::from(index) / f64::from(count)));
        let radius = radii[usize::from(index % 2)];
        [radius * sine, -radius * cosine]
    };
    (0..=count).map(corner).collect()
}
