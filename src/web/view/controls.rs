//! A control for each field of the link.

use web_sys::Element;

use crate::figure::plain;
use crate::lab::{Kind, Parameter, Value};
use crate::link::{Embed, Field, fields, number};
use crate::math::digits::{self, exact, rounded, short};
use crate::web::app::{App, Status};
use crate::web::dom::{self, Edit, by_id};

pub fn render(app: &App) {
    let Ok(lab) = app.link.lab() else { return };
    let fields = fields(lab, &app.link);
    let alone = app.presentation.embed == Embed::Figure;
    let containers = [by_id("fields"), by_id("advanced-fields")];
    for container in &containers {
        container.rebuilds(lab.name);
    }
    for row in by_id("panel").all(".field") {
        if fields.iter().all(|field| field.name != row.data("name")) {
            row.remove();
        }
    }
    let mut previous: [Option<Element>; 2] = [None, None];
    let mut advanced = false;
    for field in &fields {
        // A letter goes with its formula.
        advanced = if field.is_letter() { advanced } else { field.parameter.advanced };
        let place = usize::from(advanced);
        let row = dom::document().get_element_by_id(&format!("row-{}", field.name)).unwrap_or_else(
            || {
                let row = build(&containers[place], field);
                if let Some(previous) = &previous[place] {
                    let _ = previous.after_with_node_1(&row);
                }
                row
            },
        );
        row.shown(!alone || app.presentation.controls.contains(&field.name));
        let needs_attention = update(app, &row, field);
        if advanced && (needs_attention || alone) && by_id("advanced").data("opened") != field.text
        {
            by_id("advanced").flag("open", true).attr("data-opened", &field.text);
        }
        previous[place] = Some(row);
    }
    by_id("advanced").shown(previous[1].is_some());
}

fn build(container: &Element, field: &Field) -> Element {
    let Field { name, parameter, .. } = field;
    let row = container.add_copy("field");
    row.attr("id", &format!("row-{name}")).attr("data-name", name);
    let (id, message) = (format!("field-{name}"), format!("message-{name}"));
    row.find("label").attr("for", &id).attr("title", &format!("{name} in a link"));
    row.find(".symbol").label(&field.symbol());
    row.find(".meaning").label(parameter.meaning);
    row.find(".message").attr("id", &message);
    let (text, menu) = (row.find("[type=text]"), row.find("select"));
    let (input, unused) = if parameter.kind == Kind::Choice { (menu, text) } else { (text, menu) };
    unused.remove();
    input.attr("id", &id).attr("data-field", name).attr("aria-describedby", &message);
    if parameter.kind == Kind::Choice {
        for word in parameter.words {
            input.add("option").text(word);
        }
    }
    row.flag("data-wide", !matches!(parameter.kind, Kind::Number | Kind::Choice));
    let is_seed = name == Parameter::SEED.name;
    let slides = parameter.kind == Kind::Number && parameter.numeric.slider.is_some() && !is_seed;
    row.find("[data-do=seed]").attr("data-for", name).shown(is_seed);
    row.find("[data-do=sweep]").attr("data-for", name).shown(slides && !parameter.view);
    row.find(".slider").shown(slides);
    let slider = row.find("[type=range]");
    slider.attr("id", &format!("slider-{name}")).attr("data-field", name);
    slider.attr("aria-label", &format!("{}: {}", plain(&field.symbol()), plain(parameter.meaning)));
    row
}

/// Returns whether the field is at fault, or holds a formula that stands in for another.
fn update(app: &App, row: &Element, field: &Field) -> bool {
    let input = row.find("[data-field]");
    let typed = app.link.get(&field.name).is_some();
    // Someone who has just emptied a field is about to type, and does not want the default back.
    let emptied =
        !typed && input.value().trim().is_empty() && input.matches(":focus").unwrap_or(false);
    if field.parameter.kind == Kind::Choice {
        let cleaned = app
            .request
            .iter()
            .flat_map(|request| &request.fields)
            .find(|clean| clean.name == field.name);
        let known = field.parameter.words.contains(&field.text.as_str());
        input.set_value(&cleaned.filter(|_| !known).unwrap_or(field).text);
    } else if !emptied {
        input.set_value(&field.text);
    }
    input.attr("placeholder", if emptied { &field.text } else { "none" });
    let message = match &app.status {
        Status::Refused(refusal) if refusal.parameter == field.name => refusal.to_string(),
        _ => String::new(),
    };
    row.find(".message").text(&message);
    input.attr("aria-invalid", if message.is_empty() { "false" } else { "true" });
    let choices = app.replay.iter().flat_map(|replay| &replay.report.choices);
    let chosen = choices
        .filter(|choice| choice.0 == field.name)
        .map(|choice| Value::number(&choice.1))
        .next();
    let value = number(&field.text).ok().filter(|_| field.parameter.kind == Kind::Number);
    let hint = chosen
        .filter(|_| value.is_none())
        .map(|chosen| format!(" ({})", short(chosen, 3).replace('-', "−")));
    row.find(".chosen").text(&hint.unwrap_or_default());
    let swept = is_swept(field);
    row.flag("data-long", field.text.len() > 9);
    row.find("[data-do=sweep]").attr("aria-pressed", if swept { "true" } else { "false" });
    if let Some(ends) = field.parameter.numeric.slider {
        let slider = row.find("[type=range]");
        slider.flag("data-idle", value.is_none()).attr("aria-valuetext", &field.text);
        let mut axes = app.request.iter().flat_map(|request| &request.axes);
        let middle =
            axes.find(|axis| axis.field.name == field.name).map(|axis| axis.middle().number());
        place_slider(&slider, field, ends, value.or(chosen).or(middle));
    }
    !message.is_empty() || (typed && field.parameter.kind == Kind::Hamiltonian)
}

fn is_swept(field: &Field) -> bool {
    field.parameter.kind == Kind::Number && (field.text.contains(';') || field.text.contains(".."))
}

fn place_slider(
    slider: &Element,
    field: &Field,
    [mut low, mut high]: [f64; 2],
    value: Option<f64>,
) {
    let numeric = &field.parameter.numeric;
    let limit = |name: &str| slider.get_attribute(name).and_then(|text| digits::parse(&text));
    if field.is_letter() {
        // A letter's slider grows to hold what was typed, and never shrinks under the pointer.
        (low, high) = (
            limit("min").map_or(low, |min| min.min(low)),
            limit("max").map_or(high, |max| max.max(high)),
        );
        match value.filter(|value| value.is_finite()) {
            Some(value) if value < low => low = (2.0 * value - low).floor(),
            Some(value) if value > high => high = (2.0 * value - high).ceil(),
            _ => {}
        }
    }
    let place = |x: f64| if numeric.log { libm::log10(x) } else { x };
    let (low, high) = (place(low), place(high));
    let step = match (numeric.log, numeric.integer) {
        (true, _) => (high - low) / 200.0,
        (false, true) => 1.0,
        (false, false) => rounded(libm::pow(10.0, libm::log10((high - low) / 100.0).floor()), 1),
    };
    slider.attr("min", &exact(low)).attr("max", &exact(high)).attr("step", &exact(step));
    slider.flag("data-log", numeric.log).flag("data-integer", numeric.integer);
    // Moving a slider that already means this value would undo a small step of an arrow key.
    if let Some(value) = value.filter(|&value| number(&slider_text(slider)) != Ok(value)) {
        slider.set_value(&exact(place(value).max(low).min(high)));
    }
}

/// The number that a slider stands at, with no more digits than its steps have.
pub fn slider_text(slider: &Element) -> String {
    let place = digits::parse(&slider.value()).unwrap_or(0.0);
    match (slider.has_attribute("data-log"), slider.has_attribute("data-integer")) {
        (true, true) => exact(rounded(libm::pow(10.0, place), 2).round()),
        (true, false) => short(libm::pow(10.0, place), 3),
        (false, _) => short(place, 12),
    }
}

/// A sweep over the slider's range, or the slider's own value if the field is swept already.
pub fn toggled_sweep(app: &App, name: &str) -> String {
    let slider = by_id(&format!("slider-{name}"));
    let fields = app.link.lab().map(|lab| fields(lab, &app.link)).unwrap_or_default();
    let numeric = fields
        .iter()
        .find(|field| field.name == name && !is_swept(field))
        .map(|field| field.parameter.numeric);
    match numeric.and_then(|numeric| Some((numeric.slider?, numeric.log))) {
        Some(([low, high], log)) => {
            format!("{}..{}:25{}", exact(low), exact(high), if log { ":log" } else { "" })
        }
        None => slider_text(&slider),
    }
}
