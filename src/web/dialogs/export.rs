//! A figure's description and data, and every download.

use crate::VERSION;
use crate::export::{csv, latex_table};
use crate::figure::{self, Metadata, Size, Theme};
use crate::lab::{Table, Value};
use crate::web::api;
use crate::web::app::{App, Status};
use crate::web::dom::{Edit, by_id};
use crate::web::view::numbers::written;

/// The downloads have every row.
const PREVIEW_ROWS: usize = 100;
const PNG_SCALE: f64 = 3.0;

pub fn open(app: &App, name: &str) {
    let figure = app.cards.find(name).and_then(|card| card.figure(&app.status, true));
    let dialog = by_id("export");
    dialog.attr("data-figure", name).find(".of-figure").shown(figure.is_some());
    by_id("description").text(&figure.map(|figure| figure::describe(&figure)).unwrap_or_default());
    // Tables have no room to say that they are incomplete.
    let complete = app.status == Status::Done;
    dialog.find(".of-result").shown(complete);
    dialog.find(".unfinished").shown(!complete);
    let menu = by_id("table-name");
    menu.set_text_content(None);
    for table in app.replay.iter().flat_map(|replay| &replay.report.tables) {
        menu.add("option").flag("selected", table.name == name).text(&table.name);
    }
    preview(app);
    super::show("export");
}

fn chosen_table(app: &App) -> Option<&Table> {
    app.replay.as_ref()?.report.find_table(&by_id("table-name").value())
}

pub fn preview(app: &App) {
    let preview = by_id("table-preview");
    preview.set_text_content(None);
    let Some(table) = chosen_table(app) else { return };
    let (rows, shown) = (table.rows(), table.rows().min(PREVIEW_ROWS));
    preview.add("caption").text(&format!("{shown} of {rows} rows, rounded"));
    let heading = preview.add("tr");
    let columns: Vec<_> = table.measured_columns().collect();
    for (name, ..) in &columns {
        heading.add("th").text(name);
    }
    for row in 0..shown {
        let line = preview.add("tr");
        for (_, values, errors) in &columns {
            line.add("td").label(&written(
                &values.get(row),
                &errors.map_or(Value::Null, |errors| errors.get(row)),
            ));
        }
    }
}

/// Saves the file of this format, if there is anything to put in it.
pub fn download(app: &App, format: &str) {
    let _ = try_download(app, format);
}

fn try_download(app: &App, format: &str) -> Option<()> {
    let request = app.request.as_ref()?;
    let (lab, base, name) = (request.lab.name, app.host.base(), by_id("export").data("figure"));
    let card = app.cards.find(&name)?;
    let figure = || card.figure(&app.status, true);
    let link = super::share::figure_link(app, &name).address(&super::share::public_base(&base));
    let metadata = Metadata { link, version: VERSION.into() };
    let table = || chosen_table(app);
    let (file, media_type, text) = match format {
        "png" => {
            let png = figure::sign_png(&card.plot.png(PNG_SCALE), &metadata);
            app.host.download(&format!("{lab}-{name}.png"), &png);
            return Some(());
        }
        "svg" => {
            let svg = figure::svg(
                figure()?.as_ref(),
                &card.view,
                &Theme::LIGHT,
                Size::default(),
                &metadata,
            );
            (format!("{name}.svg"), "image/svg+xml", svg)
        }
        "tikz" => (
            format!("{name}.tex"),
            "text/x-tex",
            figure::tikz(figure()?.as_ref(), &card.view, &metadata),
        ),
        "csv" => (format!("{}.csv", table()?.name), "text/csv", csv(table()?)),
        "latex" => (
            format!("{}-table.tex", table()?.name),
            "text/x-tex",
            latex_table(table()?, &metadata.link),
        ),
        _ => {
            let json = js_sys::JSON::stringify(&api::result(request, &app.replay.as_ref()?.report))
                .ok()?;
            ("result.json".into(), "application/json", json.into())
        }
    };
    app.host.download_text(&format!("{lab}-{file}"), media_type, &text);
    Some(())
}
