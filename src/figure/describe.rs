//! A figure in words, for screen readers.

use super::number::rounded;
use super::{Figure, Mark, Palette, Panel, Scale, Shape, plain};

/// A longer list is of no use to a listener; the data are in the tables.
const MOST_MARKS: usize = 12;

/// Says what each panel shows: its axes, the course of its curves, its thresholds; then warnings.
pub fn describe(figure: &Figure) -> String {
    let mut sentences = vec![figure.title.clone()];
    for (index, panel) in figure.panels.iter().enumerate() {
        if figure.panels.len() > 1 {
            sentences.push(format!("Panel {} of {}", index + 1, figure.panels.len()));
        }
        sentences.push(panel.title.clone());
        if !panel.bare {
            let [x, y] = [&panel.x, &panel.y].map(|axis| {
                [axis.label.as_str(), if axis.scale == Scale::Log { " (logarithmic)" } else { "" }]
                    .concat()
            });
            sentences.push(format!("{y} against {x}"));
        }
        // Unnamed marks are decoration, unless no mark has a name.
        let named = panel.marks.iter().any(|mark| !mark.label.is_empty());
        let matters = |mark: &&Mark| {
            !named || !mark.label.is_empty() || matches!(mark.shape, Shape::Rule { .. })
        };
        let mut marks = panel.marks.iter().filter(matters);
        sentences.extend(marks.by_ref().take(MOST_MARKS).map(|mark| describe_mark(mark, panel)));
        match marks.count() {
            0 => {}
            more => sentences.push(format!("And {more} more")),
        }
    }
    sentences.extend(figure.warnings.iter().map(|warning| format!("Warning: {warning}")));
    let mut text = String::new();
    for sentence in sentences.iter().filter(|sentence| !sentence.is_empty()) {
        text += if text.is_empty() { "" } else { " " };
        text += plain(sentence).trim_end_matches('.');
        text.push('.');
    }
    text
}

fn describe_mark(mark: &Mark, panel: &Panel) -> String {
    let course = |kind: &str, x: &[f64], y: &[f64]| match panel.bare {
        true => kind.into(),
        false => [kind, &course(x, y)].concat(),
    };
    let what = match &mark.shape {
        Shape::Line { x, y } => course("a curve", x, y),
        Shape::Band { .. } => "a shaded region".into(),
        Shape::Points(points) => match points.x.len() {
            1 => course("a point", &points.x, &points.y),
            count => course(&format!("{count} points"), &points.x, &points.y),
        },
        Shape::Bars { left, right, height } => {
            let centres: Vec<f64> = left.iter().zip(right).map(|(l, r)| (l + r) / 2.0).collect();
            course("bars", &centres, height)
        }
        Shape::Segments(_) => "lines".into(),
        Shape::Rule { vertical, at, text } => {
            let axis = if *vertical { &panel.x } else { &panel.y };
            let name = if text.is_empty() { "a line" } else { text };
            format!("{name} at {} = {}", axis.label, rounded(*at))
        }
        Shape::Raster(raster) => match &raster.palette {
            Palette::Classes(classes) => {
                let names = classes.iter().filter(|class| !class.0.is_empty());
                names.fold("a map of regions".into(), |text: String, class| text + ", " + &class.0)
            }
            _ => {
                let [low, high] = raster.limits().map(rounded);
                format!("a colour map from {low} to {high}")
            }
        },
        Shape::Text { text, .. } => text.clone(),
    };
    if mark.label.is_empty() { what } else { format!("{}: {what}", mark.label) }
}

/// The ends of a series, and its extremes where they lie between them.
fn course(x: &[f64], y: &[f64]) -> String {
    let pairs = x.iter().zip(y).map(|(&x, &y)| [x, y]);
    let mut pairs = pairs.filter(|[x, y]| x.is_finite() && y.is_finite());
    let Some(first) = pairs.next() else { return " with no data".into() };
    let (mut last, mut lowest, mut highest) = (first, first, first);
    for pair in pairs {
        last = pair;
        lowest = if pair[1] < lowest[1] { pair } else { lowest };
        highest = if pair[1] > highest[1] { pair } else { highest };
    }
    let place = |[x, y]: [f64; 2]| format!("({}, {})", rounded(x), rounded(y));
    let mut text = match first == last {
        true => format!(" at {}", place(first)),
        false => format!(" from {} to {}", place(first), place(last)),
    };
    for (name, extreme) in [("lowest", lowest), ("highest", highest)] {
        if extreme[1] != first[1] && extreme[1] != last[1] {
            text += &format!(", {name} at {}", place(extreme));
        }
    }
    text
}
