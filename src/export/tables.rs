//! Tables as CSV and as LaTeX.

use crate::VERSION;
use crate::figure::{latex, literal};
use crate::lab::{Table, Value};
use crate::link::value_text;
use crate::math::digits::Measured;

/// One header and rows of equal length, with every digit. What does not exist is empty.
pub fn csv(table: &Table) -> String {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let mut text = line(table.columns.iter().map(|(name, _)| csv_text(name)).collect());
    for row in 0..table.rows() {
        let cells = table.columns.iter().map(|(_, column)| match column.get(row) {
            Value::Text(text) => csv_text(&text),
            other => value_text(&other),
        });
        text += &line(cells.collect());
    }
    text
}

fn csv_text(text: &str) -> String {
    // A spreadsheet would run `-tanh(x)` as a formula; an apostrophe keeps it text.
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r', '\t', ';']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// A booktabs table in which each column `NAME` is rounded to its `NAME_error`.
pub fn latex_table(table: &Table, link: &str) -> String {
    let shown: Vec<_> = table.measured_columns().collect();
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let mut text = format!(
        "% sphereglass {VERSION}: {link}\n% Needs \\usepackage{{booktabs}}.\n\
         \\begin{{tabular}}{{{}}}\n\\toprule\n",
        "r".repeat(shown.len())
    );
    text += &line(shown.iter().map(|(name, ..)| latex_text(name)).collect());
    text += "\\midrule\n";
    for row in 0..table.rows() {
        let cells = shown.iter().map(|(_, column, errors)| {
            latex_cell(&column.get(row), errors.map_or(f64::NAN, |errors| errors.get(row).number()))
        });
        text += &line(cells.collect());
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

/// In braces, since a row may not begin with `[` or `*`.
fn latex_text(text: &str) -> String {
    format!("{{{}}}", latex(&literal(text)))
}

fn latex_cell(value: &Value, error: f64) -> String {
    let number = match value {
        Value::Null | Value::List(_) => return "--".into(),
        Value::Number(number) => Measured::new(*number, error, 10),
        other => return latex_text(&value_text(other)),
    };
    let value = number.value.replace("inf", "\\infty");
    match (number.error, number.exponent) {
        (None, 0) => format!("${value}$"),
        (Some(error), 0) => format!("${value} \\pm {error}$"),
        (None, exponent) => format!("${value} \\times 10^{{{exponent}}}$"),
        (Some(error), exponent) => format!("$({value} \\pm {error}) \\times 10^{{{exponent}}}$"),
    }
}
