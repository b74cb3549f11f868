//! The tours, and every preset with its thumbnail.

use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use crate::labs;
use crate::web::dom::{self, Edit, by_id};
use crate::web::view::frame::preset_link;
use crate::web::view::tour::step_link;

pub fn open() {
    if by_id("gallery-presets").rebuilds("built") {
        list_tours();
        list_presets();
    }
    super::show("gallery");
}

fn list_tours() {
    for template in dom::root().all("template[id^=tour-]") {
        let id = template.id();
        let Some(tour) = dom::template(&id) else { continue };
        let anchor = by_id("gallery-tours").add("a");
        anchor.attr("href", &step_link(&tour, &id["tour-".len()..], 1).unwrap_or_default());
        anchor.add("strong").text(&tour.find("h1").text_content().unwrap_or_default());
        anchor.add("span").text(&tour.find("p").text_content().unwrap_or_default());
    }
}

fn list_presets() {
    // The one-file playground has no folder beside it.
    let has_thumbnails = dom::document().get_element_by_id("wasm").is_none();
    let gallery = by_id("gallery-presets");
    for lab in labs::all() {
        gallery.add("h3").text(lab.title);
        let cards = gallery.add("div");
        for (index, preset) in lab.presets.iter().enumerate() {
            let anchor = cards.add("a");
            anchor.attr("href", &preset_link(lab, preset));
            if has_thumbnails {
                let image = anchor.add("img");
                dom::on(&image, "error", remove);
                image.attr("loading", "lazy").attr("alt", "");
                image.attr("src", &format!("thumbnails/{}-{index}.svg", lab.name));
            }
            anchor.add("span").label(preset.title);
        }
    }
}

fn remove(event: Event) {
    if let Some(target) = event.target() {
        target.unchecked_into::<Element>().remove();
    }
}
