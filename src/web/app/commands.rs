//! What each button does. Buttons name a command in `data-do`, and its subject in `data-for`.

use super::{App, Status};
use crate::link::{Link, Presentation, Request};
use crate::web::dialogs::{self, export, gallery, share};
use crate::web::dom;
use crate::web::message::Stage;
use crate::web::view::{self, controls};

impl App {
    pub(super) fn command(&mut self, name: &str, subject: &str) {
        match name {
            "stop" => self.set_status(Status::Stopped),
            "pause" => self.set_status(Status::Paused),
            "resume" => self.set_status(Status::Running),
            "preset" => {
                let mut link = Link::salvage(subject).0;
                link.set("pin", self.link.get("pin").unwrap_or_default());
                self.follow(&link.query());
            }
            "explain" => dom::by_id("about").scroll_into_view(),
            "reset" => self.follow(&format!("lab={}", self.link.get("lab").unwrap_or_default())),
            "repair" => self.repair(),
            "figure" => {
                self.show_figure(subject);
                self.set("figure", subject);
            }
            "set" => self.set(subject, ""),
            "sweep" => self.set(subject, &controls::toggled_sweep(self, subject)),
            "seed" => {
                if let Some(seed) = self.host.fresh_seed() {
                    self.set(subject, &seed.to_string());
                }
            }
            "action" => {
                let mut actions = self.replay.iter().flat_map(|replay| &replay.report.actions);
                let edits = actions
                    .find(|action| action.label == subject)
                    .map(|action| action.edits.clone());
                self.edit(&edits.unwrap_or_default(), Stage::Final);
            }
            "pin" => self.pin(),
            "theme" => {
                self.host.choose_theme(!self.theme().dark);
                match self.link.get("theme") {
                    Some(_) => self.set("theme", ""),
                    None => view::render(self),
                }
            }
            "present" => self.present(Some(subject.into())),
            "leave" if self.presenting.is_some() => self.present(None),
            "close" => dialogs::close(),
            "gallery" => gallery::open(),
            "share" => share::open(self, subject),
            "snippets" => share::fill(self),
            "copy" => share::copy(self, subject),
            "save" => self.host.fetch_source(),
            "export" => export::open(self, subject),
            "table" => export::preview(self),
            "download" => export::download(self, subject),
            _ => {}
        }
    }

    fn set(&mut self, name: &str, text: &str) {
        self.edit(&[(name.into(), text.into())], Stage::Final);
    }

    /// Drops the part of the link that is at fault and has no control of its own.
    fn repair(&mut self) {
        let Status::Refused(refusal) = &self.status else { return };
        let mut link = if self.link.lab().is_ok() { self.link.clone() } else { Link::default() };
        link.drop_unknown_names();
        if self.link_fault.is_none() {
            link.set(&refusal.parameter, "");
        }
        self.open(&link.query(), Some(true));
    }

    /// Keeps the present curves behind those to come. The oldest pin makes room.
    fn pin(&mut self) {
        let Ok(request) = Request::new(&self.link) else { return };
        let mut pins: Vec<String> = request.presentation.pins.iter().map(Link::query).collect();
        let present = request.link().query();
        pins.retain(|pin| *pin != present);
        pins.push(present);
        self.set("pin", &pins[pins.len().saturating_sub(Presentation::MAX_PINS)..].join("|"));
    }

    fn present(&mut self, figure: Option<String>) {
        self.host.set_fullscreen(figure.is_some());
        self.presenting = figure;
        self.advance();
    }
}
