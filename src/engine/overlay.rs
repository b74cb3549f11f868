//! Draws the figures of several runs as one.

use crate::figure::{Axis, Colour, Dash, Figure, Mark, Panel, Shape, Symbol, literal};
use crate::link::{Field, number};
use crate::math::digits::short;

const STYLES: [(Dash, Symbol); 3] =
    [(Dash::Solid, Symbol::Circle), (Dash::Dashed, Symbol::Square), (Dash::Dotted, Symbol::Up)];

/// A legend entry such as "β = 2".
pub fn label(field: &Field, text: &str) -> String {
    const LONGEST: usize = 28;
    let shown = match number(text) {
        Ok(value) if value.fract() != 0.0 => short(value, 5),
        _ if text.chars().count() > LONGEST => text.chars().take(LONGEST).chain(['…']).collect(),
        _ => text.replace(';', ", "),
    };
    format!("{} = {}", field.symbol(), literal(&shown).replace('-', "−"))
}

/// One figure from the labelled figures of a sweep's cells.
pub fn combine(cells: &[(String, &Figure)]) -> Option<Figure> {
    let first = cells.first()?.1;
    let mut figure = Figure::new(&first.title);
    for (label, cell) in cells {
        figure.warnings.extend(cell.warnings.iter().map(|warning| format!("{label}: {warning}")));
    }
    figure.warnings.truncate(3);
    let is_picture = |panel: &Panel| {
        panel.bare || panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Raster(_)))
    };
    // Pictures would hide one another, so they go side by side.
    if first.panels.first().is_some_and(is_picture) {
        for (label, cell) in cells {
            let panel = cell.panels.first().cloned();
            figure
                .panels
                .extend(panel.map(|panel| Panel { handles: Vec::new(), ..panel.title(label) }));
        }
        return Some(figure);
    }
    for index in (0..first.panels.len()).filter(|&index| !is_picture(&first.panels[index])) {
        let panels = cells
            .iter()
            .filter_map(|(label, cell)| Some((label.as_str(), cell.panels.get(index)?)));
        figure.panels.push(combine_panels(&panels.collect::<Vec<_>>()));
    }
    Some(figure)
}

/// What all cells share is drawn once. Of the rest, colour tells the cells apart and dashes the
/// curves; or the other way round, if only that fits into three kinds of dash.
fn combine_panels(cells: &[(&str, &Panel)]) -> Panel {
    let shared = |mark: &Mark| cells.len() > 1 && cells.iter().all(|(_, panel)| has(panel, mark));
    let mut combined = Panel { handles: Vec::new(), ..cells[0].1.clone() };
    combined.marks.retain(shared);
    if cells.iter().any(|(_, panel)| panel.title != combined.title) {
        combined.title.clear();
    }
    let own = |panel: &'_ Panel| -> Vec<Mark> {
        panel.marks.iter().filter(|mark| is_curve(mark) && !shared(mark)).cloned().collect()
    };
    let mut curves: Vec<Mark> = Vec::new();
    // Solid curves are the main ones, so they choose their dashes first.
    let marks = cells.iter().flat_map(|(_, panel)| own(panel));
    for mark in marks.clone().filter(|mark| mark.dash == Dash::Solid).chain(marks) {
        if curves.iter().all(|curve| curve.label != mark.label) && !mark.label.is_empty() {
            curves.push(mark);
        }
    }
    let dash_by_cell = curves.len() > STYLES.len() && cells.len() <= STYLES.len();
    for (cell, &(label, panel)) in cells.iter().enumerate() {
        widen(&mut combined.x, &panel.x);
        widen(&mut combined.y, &panel.y);
        for mark in own(panel) {
            let curve = curves.iter().position(|curve| curve.label == mark.label).unwrap_or(0);
            if dash_by_cell {
                combined.add(styled(mark, cell));
            } else if curve < STYLES.len() {
                combined.add(styled(mark, curve).colour(Colour::Series(cell)).label(label));
            }
        }
    }
    if dash_by_cell {
        for (style, (label, _)) in cells.iter().enumerate() {
            combined
                .marks
                .extend(curves.iter().map(|curve| styled(key(curve), style).label(label)));
        }
    } else if curves.len() > 1 {
        let styles = curves.iter().take(STYLES.len()).enumerate();
        combined.marks.extend(styles.map(|(style, curve)| styled(key(curve), style)));
    }
    combined
}

fn styled(mark: Mark, style: usize) -> Mark {
    let (dash, symbol) = STYLES[style];
    Mark { dash, ..mark.symbol(symbol) }
}

/// A mark with no data, which stands for `curve` in the legend.
fn key(curve: &Mark) -> Mark {
    let empty = match &curve.shape {
        Shape::Points(points) if points.open => Mark::points(&[], &[]).open(),
        Shape::Points(_) => Mark::points(&[], &[]),
        Shape::Bars { .. } => Mark::bars(&[], &[], 0.0).opacity(0.35),
        _ => Mark::line(&[], &[]),
    };
    empty.colour(Colour::Ink).label(&curve.label)
}

/// Draws the curves of `earlier` that have since changed, faintly, behind those of `figure`.
pub fn pin(figure: &mut Figure, earlier: &Figure, label: &str) {
    for (panel, earlier) in figure.panels.iter_mut().zip(&earlier.panels) {
        if panel.bare || panel.x.label != earlier.x.label {
            continue;
        }
        let is_line = |mark: &&Mark| matches!(mark.shape, Shape::Line { .. } | Shape::Points(_));
        let changed = earlier.marks.iter().filter(is_line).filter(|mark| !has(panel, mark));
        let faint: Vec<Mark> =
            changed.map(|mark| mark.clone().opacity(0.35).label(label)).collect();
        let behind = panel.marks.iter().take_while(|mark| matches!(mark.shape, Shape::Raster(_)));
        let start = behind.count();
        panel.marks.splice(start..start, faint);
    }
}

/// Thresholds, spans, grey guides and texts of several cells would crowd the panel.
fn is_curve(mark: &Mark) -> bool {
    match mark.shape {
        Shape::Rule { .. } | Shape::Text { .. } | Shape::Raster(_) => false,
        Shape::Band { .. } if !mark.fit => false,
        _ => !matches!(mark.colour, Colour::Muted | Colour::Faint),
    }
}

fn has(panel: &Panel, mark: &Mark) -> bool {
    panel.marks.iter().any(|other| other.shape == mark.shape)
}

fn widen(axis: &mut Axis, other: &Axis) {
    for (end, outer) in [f64::min, f64::max].into_iter().enumerate() {
        axis.range[end] = axis.range[end].zip(other.range[end]).map(|(a, b)| outer(a, b));
    }
}
