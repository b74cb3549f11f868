//! The values of the result with their errors, its notes and its actions.

use web_sys::Element;

use crate::lab::{Quantity, Report, Value};
use crate::math::digits::{Measured, rounded};
use crate::web::app::{App, Status};
use crate::web::dom::{Edit, by_id};

/// The digits of a number that stands without its error, and the characters in large type.
const SHOWN_DIGITS: i32 = 8;
/// A smaller error would be mostly zeros.
const FINE_ERROR: f64 = 1e-4;
const PLUS_MINUS: &str = "\u{a0}±\u{a0}";

/// A value to the digits that it has, in the markup of figure labels.
pub fn written(value: &Value, error: &Value) -> String {
    match (value, error) {
        (Value::Null, _) => "none".into(),
        (Value::List(numbers), _) if numbers.is_empty() => "none".into(),
        (Value::Bool(truth), _) => if *truth { "yes" } else { "no" }.into(),
        (Value::Text(text), _) => crate::figure::literal(text),
        (Value::Number(number), error) => measured(*number, error.number(), SHOWN_DIGITS),
        (Value::List(numbers), error) => {
            let error_at = |i: usize| match error {
                Value::List(errors) => errors.get(i).copied().unwrap_or(f64::NAN),
                one => one.number(),
            };
            let items =
                numbers.iter().enumerate().take(40).map(|(i, &x)| measured(x, error_at(i), 5));
            let more = (numbers.len() > 40).then(|| "…".into());
            items.chain(more).collect::<Vec<_>>().join(", ")
        }
    }
}

fn measured(value: f64, error: f64, digits: i32) -> String {
    typeset(Measured::new(value, error, digits))
}

fn typeset(Measured { value, error, exponent }: Measured) -> String {
    let text = match (error, exponent) {
        (None, 0) => value,
        (Some(error), 0) => format!("{value}{PLUS_MINUS}{error}"),
        (None, _) => format!("{value}\u{a0}×\u{a0}10^{{{exponent}}}"),
        (Some(error), _) => format!("({value}{PLUS_MINUS}{error})\u{a0}×\u{a0}10^{{{exponent}}}"),
    };
    text.replace('-', "−").replace("inf", "∞")
}

pub fn render(app: &App) {
    let shown = app.request.as_ref().zip(app.replay.as_ref());
    let point = shown.filter(|(request, _)| request.cells() == 1);
    let (keys, rows) = (by_id("numbers"), by_id("values"));
    by_id("all-values").shown(point.is_some_and(|(request, _)| !request.lab.values.is_empty()));
    let name = point.map_or("", |(request, _)| request.lab.name);
    let quantities = point.map_or(&[][..], |(request, _)| request.lab.values);
    if keys.rebuilds(name) | rows.rebuilds(name) {
        for quantity in quantities {
            introduce(&rows.add_copy("value-row"), quantity).find("code").text(quantity.name);
            if quantity.key {
                introduce(&keys.add_copy("key-number"), quantity);
            }
        }
    }
    if let Some((_, replay)) = point {
        let key_quantities = quantities.iter().filter(|quantity| quantity.key);
        for (holder, quantity) in keys.all(".quantity").iter().zip(key_quantities) {
            fill(holder, quantity, true, &replay.report, &app.status);
        }
        for (holder, quantity) in rows.all(".quantity").iter().zip(quantities) {
            fill(holder, quantity, false, &replay.report, &app.status);
        }
    }
    // While a run goes on, its notes come and go; keeping the last ones keeps the page still.
    if app.status != Status::Running || shown.is_none() {
        let report = shown.map(|(_, replay)| &replay.report);
        let notes = report.map_or(&[][..], |report| &report.notes);
        if by_id("notes").rebuilds(&notes.concat()) {
            for note in notes {
                by_id("notes").add("li").text(note);
            }
        }
        let labels: Vec<&str> = report
            .iter()
            .flat_map(|report| &report.actions)
            .map(|action| action.label.as_str())
            .collect();
        if by_id("actions").rebuilds(&labels.concat()) {
            for label in labels {
                by_id("actions")
                    .add("button")
                    .attr("data-do", "action")
                    .attr("data-for", label)
                    .label(label);
            }
        }
    }
}

fn introduce<'a>(holder: &'a Element, quantity: &Quantity) -> &'a Element {
    holder.find(".symbol").label(quantity.symbol);
    holder.find(".meaning").label(quantity.meaning);
    holder.attr("data-value", quantity.name)
}

fn fill(holder: &Element, quantity: &Quantity, is_key: bool, report: &Report, status: &Status) {
    let value = report.find_value(quantity.name);
    let error = report.find_error(quantity.name).unwrap_or(&Value::Null);
    holder.flag("data-stale", value.is_none()).shown(value.is_some() || *status != Status::Done);
    let (number, small_type) = match value {
        Some(value) => set_apart(value, error, is_key),
        // The number before stays, dimmed, until there is a new one.
        None if *status == Status::Running => return,
        None => ("–".into(), String::new()),
    };
    holder.find(".number").label(&number);
    holder.find(".error").label(&small_type);
}

/// A value, and what follows it in small type. A fine error follows all the digits that it
/// allows: as a power of ten, or where room is short in the `concise` form 1.794085028179(1).
fn set_apart(value: &Value, error: &Value, concise: bool) -> (String, String) {
    let size = error.number();
    if let Value::Number(number) = *value
        && size > 0.0
        && size < FINE_ERROR
    {
        let full = Measured::in_full(number, size);
        let power_of_ten = format!("{PLUS_MINUS}{}", measured(rounded(size, 1), f64::NAN, 1));
        if full.value == "0" {
            return (full.value, power_of_ten);
        }
        let (Some(error), 0) = (&full.error, full.exponent) else {
            return (typeset(full), String::new());
        };
        let digits = full.value.replace('-', "−");
        if !concise {
            return (digits, power_of_ten);
        }
        let point = digits.find('.').unwrap_or(digits.len());
        let large = (SHOWN_DIGITS as usize + usize::from(number < 0.0) * '−'.len_utf8()).max(point);
        let (large, rest) = digits.split_at(large.min(digits.len()));
        return (large.into(), format!("{rest}({})", error.trim_start_matches(['0', '.'])));
    }
    let text = written(value, error);
    match text.find(PLUS_MINUS) {
        Some(place) if matches!(value, Value::Number(_)) && !text.starts_with('(') => {
            (text[..place].into(), text[place..].into())
        }
        _ => (text, String::new()),
    }
}
