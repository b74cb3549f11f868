//! What surrounds a run: navigation, heading, presets, the lab's text and the theme.

use crate::figure::plain;
use crate::lab::{Group, Lab, Preset};
use crate::labs;
use crate::link::{Embed, Link, Request};
use crate::web::app::App;
use crate::web::dom::{self, Edit, by_id};

pub fn build_navigation() {
    for group in Group::ALL {
        let section = by_id("labs").add_copy("lab-group");
        section.find("span").text(group.title());
        for lab in labs::all().filter(|lab| lab.group == group) {
            let anchor = section.find("div").add("a");
            anchor.attr("href", &format!("?lab={}", lab.name)).attr("data-lab", lab.name);
            anchor.attr("title", &plain(lab.summary)).text(lab.title);
        }
    }
}

pub fn preset_link(lab: &Lab, preset: &Preset) -> String {
    let text = format!("lab={}&{}", lab.name, preset.link);
    Link::salvage(&text).0.address("")
}

pub fn render(app: &App) {
    let embed = match app.presentation.embed {
        Embed::No => "no",
        Embed::Page => "page",
        Embed::Figure => "figure",
    };
    dom::root()
        .attr("data-theme", if app.theme().dark { "dark" } else { "light" })
        .attr("data-embed", embed)
        .flag("data-sized", app.sized_by_parent)
        .flag("data-presenting", app.presenting.is_some());
    if app.is_embedded() {
        let mut whole = app.link.clone();
        ["embed", "controls"].iter().for_each(|name| whole.set(name, ""));
        by_id("open-whole").attr("href", &whole.address(&app.host.base()));
    }
    let lab = app.link.lab().ok();
    for id in ["panel", "about", "explain"] {
        by_id(id).shown(lab.is_some());
    }
    if by_id("text").rebuilds(lab.map_or("", |lab| lab.name)) {
        introduce(lab);
    }
    // The menu names a preset for as long as the link is that preset's.
    let presets = by_id("presets");
    let shown = app.request.as_ref().map(|request| request.link().query()).unwrap_or_default();
    if presets.data("shown") != shown {
        let is_shown =
            |link: &String| Request::parse(link).is_ok_and(|preset| preset.link().query() == shown);
        let chosen = Some(presets.value()).filter(is_shown);
        presets.attr("data-shown", &shown).set_value(&chosen.unwrap_or_default());
    }
}

fn introduce(lab: Option<&Lab>) {
    for anchor in by_id("labs").all("a") {
        let current = lab.is_some_and(|lab| lab.name == anchor.data("lab"));
        anchor.attr("aria-current", if current { "page" } else { "false" });
        if current {
            // On a phone the row scrolls; scrollIntoView would move an embed's host too.
            let offset = dom::property(&anchor, "offsetLeft").as_f64().unwrap_or(0.0);
            by_id("labs").set_scroll_left(offset as i32 - by_id("labs").client_width() / 3);
        }
    }
    by_id("title").text(lab.map_or("This link cannot be opened", |lab| lab.title));
    by_id("summary")
        .label(lab.map_or("Choose a lab above, or repair the link.", |lab| lab.summary));
    let Some(lab) = lab else { return };
    dom::document().set_title(&format!("{} · sphereglass", lab.title));
    if let Some(text) = dom::template(&format!("text-{}", lab.name)) {
        let _ = by_id("text").append_child(&text);
    }
    let presets = by_id("presets");
    presets.rebuilds(lab.name);
    presets.add("option").attr("value", "").flag("hidden", true).text("Presets…");
    for preset in lab.presets {
        presets.add("option").attr("value", &preset_link(lab, preset)).text(&plain(preset.title));
    }
}
