//! Where panels go, and the margins that their text needs.

use super::axes::{self, Side};
use super::item::LINE;
use super::legend::{self, Key};
use super::rules::{self, Beside};
use super::{FONT, Frame, Pen, Rect, Scene, Span, Stage};
use crate::figure::{Colour, Figure, Panel, Symbol, View};

/// Around the whole figure.
const MARGIN: f64 = 4.0;
/// Between panels.
const GUTTER: f64 = 16.0;
/// Panels are stacked rather than made narrower than this.
const NARROWEST: f64 = 290.0;
/// A typical width of the text beside a frame.
const SIDE_TEXT: f64 = 64.0;

/// A panel with what has been worked out from its data.
pub(super) struct Cell<'a> {
    pub(super) panel: &'a Panel,
    pub(super) spans: [Span; 2],
    /// The preferred width over height.
    pub(super) aspect: f64,
    pub(super) keys: Vec<Key>,
}

/// The rows of panels at a width: as few as possible, and evenly filled.
pub(super) fn rows<'a>(cells: &'a [Cell<'a>], width: f64) -> std::slice::Chunks<'a, Cell<'a>> {
    let most = (((width - 2.0 * MARGIN + GUTTER) / (NARROWEST + GUTTER)) as usize).max(1);
    cells.chunks(cells.len().div_ceil(cells.len().div_ceil(most).max(1)).max(1))
}

/// Places everything but the marks, with every frame `stretch` taller than it would like, but not
/// shrunk below `least`.
pub(super) fn arrange(
    pen: &mut Pen,
    figure: &Figure,
    cells: &[Cell],
    view: &View,
    width: f64,
    [stretch, least]: [f64; 2],
) -> Scene {
    let page = [MARGIN, width - MARGIN];
    let mut scene = Scene {
        size: [width, 0.0],
        zoom: 1.0,
        stages: Vec::new(),
        notes: Vec::new(),
        legend: Vec::new(),
    };
    let mut y = MARGIN;
    let row_count = rows(cells, width).len();
    // A stack is too tall for one legend at its foot.
    let all_share = row_count < cells.len() && share_legend(cells);
    let mut tallest = f64::INFINITY;
    for (index, row) in rows(cells, width).enumerate() {
        let (bounds, height) = share(row, page);
        // A last row with fewer panels must not dwarf the others.
        let height = if row_count < cells.len() { height.min(tallest) } else { height };
        tallest = height;
        let upright = 1.25 * (page[1] - page[0]) / row.len() as f64;
        let height = (height + stretch).min(upright.max(height)).max(height.min(least)).round();
        let placed =
            row.iter().zip(&bounds).map(|(cell, &bounds)| stage(pen, cell, view, bounds, height));
        let placed: Vec<(Stage, [f64; 2])> = placed.collect();
        // Frames in a row share their top edge.
        let top =
            (y + placed.iter().fold(0.0, |above: f64, (_, extent)| above.max(-extent[0]))).round();
        let shared = all_share || share_legend(row);
        for (((mut stage, extent), cell), bounds) in placed.into_iter().zip(row).zip(bounds) {
            stage.move_down(top);
            let mut bottom =
                legend::draw_colour_bars(pen, cell.panel, &stage.frame, bounds, top + extent[1]);
            if !shared {
                let at = [stage.frame.rect.centre()[0], bottom];
                bottom = legend::draw(pen, &cell.keys, view, at, bounds, &mut scene.legend);
            }
            y = y.max(bottom);
            scene.stages.push(stage);
        }
        if shared && (!all_share || index + 1 == row_count) {
            let keys = if all_share { &cells[0].keys } else { &row[0].keys };
            y = legend::draw(pen, keys, view, [width / 2.0, y], page, &mut scene.legend);
        }
        y += GUTTER;
        scene.notes.append(&mut pen.items);
    }
    y = (y - GUTTER).max(MARGIN);
    // Last, so that frames stay put when a warning comes or goes.
    for warning in &figure.warnings {
        let lines = pen.wrap(warning, FONT, page[1] - page[0] - 20.0, 8);
        let middle = y + 5.0 + LINE / 2.0;
        pen.symbol(
            [page[0] + 7.0, middle + 1.0],
            4.4,
            Symbol::Up,
            false,
            pen.tint(Colour::Warning, 1.0),
        );
        pen.text(&lines, [page[0] + 20.0, middle], 0.0, FONT, Colour::Warning);
        y += 5.0 + LINE * lines.len() as f64;
    }
    scene.notes.append(&mut pen.items);
    scene.size[1] = (y + MARGIN).ceil();
    scene
}

/// Whether the first panel's legend serves them all.
fn share_legend(cells: &[Cell]) -> bool {
    let served = |cell: &Cell| cell.keys.iter().all(|key| cells[0].keys.contains(key));
    cells.iter().filter(|cell| !cell.keys.is_empty()).count() > 1 && cells.iter().all(served)
}

/// The left and right edge of each cell of a row, and the height that its frames would like.
fn share(row: &[Cell], page: [f64; 2]) -> (Vec<[f64; 2]>, f64) {
    let count = row.len() as f64;
    let room = page[1] - page[0] - GUTTER * (count - 1.0);
    let aspects: f64 = row.iter().map(|cell| cell.aspect).sum();
    let side_text = |cell: &Cell| if cell.panel.bare { 0.0 } else { SIDE_TEXT };
    let natural = (room - row.iter().map(side_text).sum::<f64>()) / aspects;
    // In proportion to their aspects, evened out until the narrowest is wide enough.
    let even = room / count;
    let wanted = |cell: &Cell| cell.aspect * natural + side_text(cell);
    let narrowest = row.iter().map(wanted).fold(even, f64::min);
    let evening = if narrowest < NARROWEST.min(even) {
        ((NARROWEST - narrowest) / (even - narrowest)).min(1.0)
    } else {
        0.0
    };
    let mut left = page[0];
    let bounds = row.iter().map(|cell| {
        let right = left + wanted(cell) + evening * (even - wanted(cell));
        [std::mem::replace(&mut left, right + GUTTER).round(), right.round()]
    });
    let lowest = (400.0 * count / aspects).min(250.0).min(0.68 * even);
    let tallest = if aspects / count < 1.3 { 500.0 } else { 420.0 };
    (bounds.collect(), natural.max(lowest).min(tallest))
}

/// A panel whose frame has its top at y = 0, and the y of the top and bottom of its text.
fn stage(
    pen: &mut Pen,
    cell: &Cell,
    view: &View,
    bounds: [f64; 2],
    height: f64,
) -> (Stage, [f64; 2]) {
    let panel = cell.panel;
    let cell_width = bounds[1] - bounds[0];
    let mut frame =
        Frame { rect: Rect { min: [bounds[0], 0.0], max: [bounds[1], height] }, spans: cell.spans };
    let measure = |pen: &Pen, frame: &Frame| {
        let side = Side::new(pen, &panel.y, &frame.spans[1], frame.rect.size()[1], cell_width);
        (side, Beside::new(pen, panel, view, frame, cell_width))
    };
    let (mut side, mut beside) = measure(pen, &frame);
    // With equal units the height follows the width, which changes the ticks and so the width.
    let (mut left, mut right): (f64, f64) = (0.0, 0.0);
    for _ in 0..if panel.equal { 3 } else { 1 } {
        left = left.max(if panel.bare { 2.0 } else { side.width() });
        right = right.max(beside.width).max(if panel.bare { 2.0 } else { 10.0 });
        let room = (cell_width - left - right).max(20.0);
        let width = room.min(height * cell.aspect * if panel.equal { 1.0 } else { 1.7 }).round();
        let start = (bounds[0] + left + (room - width) / 2.0).floor();
        frame.rect = Rect { min: [start, 0.0], max: [start + width, height] };
        if panel.equal {
            frame.rect.max[1] = (width / cell.aspect).round().max(20.0);
            frame.spans = equalised(cell.spans, frame.rect.size());
            (side, beside) = measure(pen, &frame);
        }
    }

    let mut ticks = [Vec::new(), Vec::new()];
    let mut bottom = frame.rect.max[1] + 4.0;
    if !panel.bare {
        ticks[0] = axes::bottom_ticks(pen, &panel.x.ticks, &frame);
        axes::draw_grid(pen, &frame, [&ticks[0], &side.ticks]);
        side.draw(pen, &frame);
        bottom = axes::draw_bottom(pen, &frame, &ticks[0], &panel.x.label, bounds);
        ticks[1] = side.ticks;
    }
    let axes = pen.take();

    // The title's height is known only once it is written, so it is then moved up.
    let title_height = axes::centred(pen, &panel.title, Colour::Ink, &frame, bounds, 0.0);
    let mut title = pen.take();
    let top = -rules::draw_above(pen, panel, view, &frame, bounds).max(7.0) - title_height;
    title.iter_mut().for_each(|line| line.move_down(top - 1.0));
    pen.items.append(&mut title);
    beside.draw(pen, panel, view, &frame);
    (Stage { frame, ticks, axes, marks: Vec::new(), names: pen.take() }, [top, bottom])
}

/// Widens one of the spans until a unit is as long on both sides of a frame of this size.
fn equalised(spans: [Span; 2], size: [f64; 2]) -> [Span; 2] {
    let per_pixel = (spans[0].length() / size[0]).max(spans[1].length() / size[1]);
    [0, 1].map(|axis| {
        let half = per_pixel * size[axis] / spans[axis].length() / 2.0;
        spans[axis].part(0.5 - half.min(1e100), 0.5 + half.min(1e100))
    })
}
