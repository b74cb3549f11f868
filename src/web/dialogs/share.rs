//! The link, its QR code, snippets for notes and papers, and the saved page.

use qrcodegen::{QrCode, QrCodeEcc};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use crate::engine::shard::{Part, Shard};
use crate::export::Snippets;
use crate::figure::plain;
use crate::link::{Link, fields, view_edits};
use crate::web::app::App;
use crate::web::dom::{self, Edit, by_id};

/// Where the saved outputs go in the one-file playground: before its module.
const MODULE_TAG: &str = r#"<script type="application/octet-stream" id="wasm">"#;

/// The page's address as others may see it: of a local file, only the name.
pub fn public_base(base: &str) -> String {
    base.strip_prefix("file:").and_then(|path| path.rsplit('/').next()).unwrap_or(base).into()
}

/// The present link, without what belongs to this window alone.
fn plain_link(app: &App) -> Link {
    let mut link = app.written_link();
    ["embed", "controls"].iter().for_each(|name| link.set(name, ""));
    link
}

/// The link of one figure as it is seen.
pub fn figure_link(app: &App, name: &str) -> Link {
    let mut link = plain_link(app);
    link.set("tour", "");
    link.set("figure", name);
    let view = app.cards.find(name).map(|card| card.view.clone()).unwrap_or_default();
    view_edits(&view).iter().for_each(|(name, text)| link.set(name, text));
    link
}

/// Opens the dialog, with `figure` or else the first one chosen for the snippets.
pub fn open(app: &App, figure: &str) {
    let menu = by_id("share-figure");
    menu.set_text_content(None);
    for offer in app.replay.iter().flat_map(|replay| &replay.offers) {
        let chosen = offer.name
            == if figure.is_empty() { app.cards.names().next().unwrap_or("") } else { figure };
        menu.add("option")
            .attr("value", &offer.name)
            .flag("selected", chosen)
            .text(&plain(&offer.title));
    }
    let boxes = by_id("share-controls");
    boxes.set_text_content(None);
    let fields = app.link.lab().map(|lab| fields(lab, &app.link)).unwrap_or_default();
    for field in fields.iter().filter(|field| !field.text.is_empty()) {
        let label = boxes.add_copy("control-box");
        let slides = field.parameter.numeric.slider.is_some() && !field.parameter.advanced;
        let checked = slides && boxes.all(":checked").len() < 2;
        label.find("input").attr("value", &field.name).flag("checked", checked);
        label.find("span").label(&field.symbol());
    }
    let address = plain_link(app).address(&app.host.base());
    by_id("share-link").set_value(&address);
    by_id("share-note").text("");
    draw_code(&address);
    fill(app);
    super::show("sharing");
}

/// Writes the snippets for the chosen level, figure and controls.
pub fn fill(app: &App) {
    let (level, figure) = (by_id("share-level").value(), by_id("share-figure").value());
    by_id("share-controls").shown(level == "controls");
    let link = figure_link(app, &figure);
    let mut embedded = link.clone();
    embedded.set("embed", if level == "page" { "page" } else { "figure" });
    let chosen = by_id("share-controls").all(":checked");
    let controls: Vec<String> =
        chosen.iter().filter(|_| level == "controls").map(Edit::value).collect();
    embedded.set("controls", &controls.join(";"));
    let mut offers = app.replay.iter().flat_map(|replay| &replay.offers);
    let title = offers.find(|offer| offer.name == figure).map_or("", |offer| &offer.title);
    let snippets = Snippets { base: &public_base(&app.host.base()), title };
    by_id("share-iframe").set_value(&snippets.iframe(&embedded));
    by_id("share-element").set_value(&snippets.element(&embedded));
    by_id("share-latex").set_value(&snippets.latex(&link));
    by_id("share-citation").set_value(&snippets.citation(&link));
}

fn draw_code(address: &str) {
    const QUIET_ZONE: i32 = 4;
    let code = QrCode::encode_binary(address.as_bytes(), QrCodeEcc::Low).ok();
    by_id("qr").shown(code.is_some());
    by_id("qr-missing").shown(code.is_none());
    let Some(code) = code else { return };
    let size = code.size();
    let dark = (0..size * size)
        .map(|cell| (cell % size, cell / size))
        .filter(|&(x, y)| code.get_module(x, y));
    let path: String = dark.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    let side = size + 2 * QUIET_ZONE;
    by_id("qr").attr("viewBox", &format!("-{QUIET_ZONE} -{QUIET_ZONE} {side} {side}"));
    by_id("qr").find("path").attr("d", &path);
}

/// Copies the field with this id, or with none, the link.
pub fn copy(app: &App, id: &str) {
    if id.is_empty() {
        return app.host.copy(&plain_link(app).address(&app.host.base()));
    }
    by_id(id).unchecked_ref::<HtmlInputElement>().select();
    app.host.copy(&by_id(id).value());
}

pub fn copied(app: &App, copied: bool) {
    let in_dialog = by_id("sharing").has_attribute("open");
    if copied && !in_dialog {
        // A new element, so that its animation plays again.
        by_id("toast").text("").add("span").text("Link copied");
        return;
    }
    if !in_dialog {
        open(app, "");
        by_id("share-link").unchecked_ref::<HtmlInputElement>().select();
    }
    by_id("share-note").text(if copied {
        "Copied."
    } else {
        "The clipboard is blocked here. Copy the selected text by hand."
    });
}

/// Saves the one-file playground with the present link and its outputs inside.
pub fn save_page(app: &App, source: Option<String>) {
    let Some((before, after)) = source.as_deref().and_then(|source| source.split_once(MODULE_TAG))
    else {
        by_id("share-note")
            .text("This site has no sphereglass.html beside it, so there is nothing to save into.");
        return;
    };
    let part = Part {
        link: plain_link(app).query(),
        shard: Shard::WHOLE,
        outputs: app.session.store.in_use(),
    };
    let saved = format!(
        "<script type=\"application/octet-stream\" id=\"saved\">{}</script>\n",
        part.write()
    );
    let name = format!("sphereglass-{}.html", app.link.lab().map_or("page", |lab| lab.name));
    app.host.download_text(&name, "text/html", &[before, &saved, MODULE_TAG, after].concat());
    let finished = dom::root().data("status") == "done";
    by_id("share-note").text(if finished {
        "Saved."
    } else {
        "Saved, but the run has not finished: the file will compute the rest."
    });
}
