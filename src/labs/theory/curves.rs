//! Curves over one axis, computed once for both a table and a figure, and what is drawn over them.

use crate::figure::{Gesture, Handle, Mark, Panel};
use crate::lab::Report;

/// Named columns of equal length. The first is the horizontal axis.
pub struct Curves {
    names: &'static [&'static str],
    columns: Vec<Vec<f64>>,
}

impl Curves {
    /// `row` gives the other columns at each of `points`.
    pub fn new(
        names: &'static [&'static str],
        points: &[f64],
        row: &mut dyn FnMut(f64) -> Vec<f64>,
    ) -> Self {
        let mut columns = vec![Vec::new(); names.len()];
        for &point in points {
            for (column, value) in columns.iter_mut().zip([point].into_iter().chain(row(point))) {
                column.push(value);
            }
        }
        Self { names, columns }
    }

    pub fn column(&self, name: &str) -> &[f64] {
        &self.columns[self.names.iter().position(|&other| other == name).expect("a listed column")]
    }

    /// The column `name` against the first.
    pub fn line(&self, name: &str, label: &str, series: usize) -> Mark {
        Mark::line(&self.columns[0], self.column(name)).label(label).series(series)
    }

    pub fn record(&self, report: &mut Report, name: &str) {
        let table = report.table(name, &[]);
        for (name, column) in self.names.iter().zip(&self.columns) {
            table.numbers(name, column);
        }
    }
}

/// Draws a rule at each place. Places that agree to rounding share one rule and one name.
pub fn add_rules(panel: &mut Panel, rules: &[(f64, &str)]) {
    let same = |a: f64, b: f64| (a - b).abs() <= 1e-14 * a.abs();
    for (i, &(at, _)) in rules.iter().enumerate() {
        if !rules[..i].iter().any(|earlier| same(earlier.0, at)) {
            let names: Vec<&str> = rules.iter().filter(|r| same(r.0, at)).map(|r| r.1).collect();
            panel.add(Mark::vertical(at, &names.join(" = ")));
        }
    }
}

/// `value` to the decimal place of `resolution`.
pub fn rounded(value: f64, resolution: f64) -> String {
    let places = (-libm::log10(resolution.abs())).ceil().clamp(0.0, 300.0) as usize;
    format!("{value:.places$}")
}

/// A knob on the horizontal axis that sets `parameter`. `span` is the width of a linear axis, and
/// `None` for a logarithmic one.
pub fn knob(parameter: &'static str, at: f64, span: Option<f64>) -> Handle {
    Handle::point(at, f64::NAN, parameter, move |gesture| match gesture {
        Gesture::Drag { to: [x, _], .. } => {
            vec![(parameter.into(), rounded(x, span.map_or(0.01 * x, |span| 0.002 * span)))]
        }
        _ => Vec::new(),
    })
}
