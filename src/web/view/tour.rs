//! A guided tour: `tour=NAME:STEP` shows one section of the text `tour-NAME`.
//!
//! The text has a title, and each step is a second-level heading that is the step's link.

use web_sys::Element;

use crate::web::app::App;
use crate::web::dom::{self, Edit, by_id};

/// The link of a step, counted from 1, of the tour whose text is `tour`.
pub fn step_link(tour: &Element, name: &str, step: usize) -> Option<String> {
    let link = tour.all("h2 > a").get(step.checked_sub(1)?)?.get_attribute("href")?;
    Some(format!("{link}&tour={name}:{step}"))
}

pub fn render(app: &App) {
    let place = app.link.get("tour").unwrap_or_default();
    if by_id("tour-text").rebuilds(place) {
        by_id("tour").shown(show_step(place).is_some());
    }
}

fn show_step(place: &str) -> Option<()> {
    let (name, step) = place.split_once(':').unwrap_or((place, "1"));
    let (tour, step) = (dom::template(&format!("tour-{name}"))?, step.parse::<usize>().ok()?);
    let headings = tour.all("h2");
    let heading = headings.get(step.checked_sub(1)?)?;
    let title = tour.find("h1").text_content()?;
    by_id("tour-place").text(&format!("{title} · step {step} of {}", headings.len()));
    for (id, neighbour) in [("tour-back", step - 1), ("tour-next", step + 1)] {
        let link = step_link(&tour, name, neighbour);
        by_id(id).shown(link.is_some()).attr("href", &link.unwrap_or_default());
    }
    let text = by_id("tour-text");
    text.add("h2").text(&heading.text_content()?);
    while let Some(paragraph) =
        heading.next_element_sibling().filter(|next| next.tag_name() != "H2")
    {
        text.append_child(&paragraph).ok()?;
    }
    Some(())
}
