//! Renders the state into the markup of `index.html`, touching only what has changed.

pub mod controls;
pub mod figures;
pub mod frame;
pub mod numbers;
mod status;
pub mod tour;

use super::app::App;
use super::dom::{self, Edit};

pub fn render(app: &mut App) {
    frame::render(app);
    tour::render(app);
    controls::render(app);
    numbers::render(app);
    figures::render(app);
    // Last, so that whoever sees the status finds the rest in place.
    status::render(app);
}

/// After a panic nothing more can run, so say so.
pub fn crashed() {
    dom::root().attr("data-state", "error");
    dom::by_id("alert").shown(true);
    dom::by_id("message")
        .text("The page met a bug and has stopped. Go back, or change the address, and reload.");
}
