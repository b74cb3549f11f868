//! Progress, the run's buttons, and messages that have no field.

use crate::math::digits::short;
use crate::web::app::{App, Status};
use crate::web::dom::{self, Edit, by_id};

pub fn render(app: &App) {
    let share =
        app.replay.as_ref().map_or(0.0, |replay| replay.work.seconds_done / replay.work.seconds);
    let percent = (100.0 * share).clamp(0.0, 99.0) as u32;
    let (name, text) = match app.status {
        Status::Running => ("running", format!("Computing, {percent}%")),
        Status::Paused => ("paused", format!("Paused at {percent}%")),
        Status::Stopped => ("stopped", format!("Stopped at {percent}%")),
        Status::Asking(seconds) => {
            ("asking", format!("This run takes about {}.", duration(seconds)))
        }
        Status::Done => ("done", String::new()),
        Status::Refused(_) => ("refused", String::new()),
    };
    dom::root().attr("data-status", name);
    by_id("status").text(&text);
    by_id("progress").attr("value", &percent.to_string());
    let (running, motion_paused) = (app.status == Status::Running, app.motion_paused());
    let waits = matches!(app.status, Status::Paused | Status::Stopped | Status::Asking(_));
    by_id("pause").shown(running || motion_paused == Some(false));
    by_id("stop").shown(running || app.status == Status::Paused);
    let resumes = app.status == Status::Paused || motion_paused == Some(true);
    by_id("resume").shown(waits || resumes).text(if resumes { "Resume" } else { "Run" });
    by_id("notice").text(app.notice);

    // Where the field is out of sight, or there is none, the message stands above the figures.
    let Status::Refused(refusal) = &app.status else {
        by_id("alert").shown(false);
        by_id("message").text("");
        return;
    };
    let row = dom::document().get_element_by_id(&format!("row-{}", refusal.parameter));
    let has_field = row.is_some_and(|row| !row.has_attribute("hidden")) && app.link.lab().is_ok();
    by_id("alert").shown(true).flag("data-at-field", has_field);
    by_id("message").text(&refusal.to_string());
    by_id("repair").shown(!has_field && refusal.parameter != "page");
}

fn duration(seconds: f64) -> String {
    let units =
        [(172_800.0, 86_400.0, "days"), (7200.0, 3600.0, "hours"), (120.0, 60.0, "minutes")];
    let (_, unit, name) =
        units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((0.0, 1.0, "seconds"));
    format!("{} {name}", short(seconds / unit, 1))
}
