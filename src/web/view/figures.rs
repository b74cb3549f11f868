//! The tabs, and a card for each figure on show.

use std::rc::Rc;

use web_sys::Element;

use crate::engine::{Offer, shown_figures};
use crate::figure::{Figure, View, plain};
use crate::lab::Motion;
use crate::link::SWEPT_VALUE;
use crate::web::app::{App, Status};
use crate::web::dom::{Edit, by_id};
use crate::web::message::{Message, Stage, send};
use crate::web::plot::{Plot, PlotEvent};

#[derive(Default)]
pub struct Cards(Vec<Card>);

pub struct Card {
    pub name: String,
    element: Element,
    pub plot: Plot,
    /// The last figure that had data, and whether it belongs to an earlier link.
    figure: Option<Rc<Figure>>,
    outdated: bool,
    motion: Option<Motion>,
    /// The link holds the view of one figure; the others keep theirs here.
    pub view: View,
}

impl Drop for Card {
    fn drop(&mut self) {
        self.element.remove();
    }
}

impl Cards {
    pub fn find(&self, name: &str) -> Option<&Card> {
        self.0.iter().find(|card| card.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|card| card.name.as_str())
    }
}

impl Card {
    fn new(name: &str) -> Self {
        let element = by_id("figures").add_copy("figure-card");
        element.attr("data-figure", name);
        for button in element.all("[data-do]") {
            button.attr("data-for", name);
        }
        element.find("[data-do=set]").attr("data-for", "pin");
        let figure = name.to_string();
        let on_event = move |event| {
            send(match event {
                PlotEvent::Edit { edits, last: true } => Message::Edit(edits, Stage::Final),
                PlotEvent::Edit { edits, .. } => Message::Edit(edits, Stage::Dragging),
                PlotEvent::View(view) => Message::View(figure.clone(), view),
            });
        };
        let plot = Plot::new(&element.find(".canvas"), Rc::new(on_event));
        Self {
            name: name.into(),
            element,
            plot,
            figure: None,
            outdated: false,
            motion: None,
            view: View::default(),
        }
    }

    /// The figure, saying on itself if it is not the whole result.
    pub fn figure(&self, status: &Status, exported: bool) -> Option<Rc<Figure>> {
        let warning = match status {
            Status::Done => "",
            Status::Running | Status::Refused(_) if !exported => "",
            Status::Refused(_) => "This figure belongs to an earlier link.",
            _ if self.outdated => "This figure belongs to an earlier link.",
            _ => "Incomplete: the run has not finished.",
        };
        let figure = self.figure.clone()?;
        Some(if warning.is_empty() {
            figure
        } else {
            Rc::new(Figure::clone(&figure).warn(warning))
        })
    }
}

pub fn render(app: &mut App) {
    let (names, theme) = (app.figure_names(), app.theme());
    let offers = app.replay.as_ref().map_or(&[][..], |replay| &replay.offers);
    render_tabs(offers, &names);
    if !app.cards.names().eq(&names) {
        let mut earlier = std::mem::take(&mut app.cards.0);
        for name in &names {
            let kept = earlier
                .iter()
                .position(|card| card.name == *name)
                .map(|place| earlier.remove(place));
            let card = kept.unwrap_or_else(|| Card::new(name));
            let _ = by_id("figures").append_child(&card.element);
            app.cards.0.push(card);
        }
    }
    let viewed = app.request.as_ref().and_then(|request| shown_figures(request).into_iter().next());
    let (report, holds) = (app.replay.as_ref().map(|replay| &replay.report), app.holds_figures());
    for card in &mut app.cards.0 {
        let fresh = report.and_then(|report| report.find_figure(&card.name));
        let fresh = fresh.filter(|_| !holds || card.figure.is_none());
        card.outdated = fresh.is_none();
        if fresh.is_some() || app.status == Status::Done {
            card.figure = fresh.cloned();
            card.motion = report.and_then(|report| report.find_motion(&card.name)).cloned();
        }
    }
    // Figures of one panel stand in pairs, and one that is left over takes a whole row.
    let is_single =
        |card: &Card| card.figure.as_ref().is_none_or(|figure| figure.panels.len() == 1);
    let singles: Vec<&Card> = app.cards.0.iter().filter(|card| is_single(card)).collect();
    let left_over = singles.chunks_exact(2).remainder().first().map(|card| card.name.clone());
    for card in &mut app.cards.0 {
        if viewed.as_ref() == Some(&card.name) {
            card.view = app.presentation.view.clone();
        } else if app.presentation.figure.is_none() {
            card.view = View::default();
        }
        let title =
            offers.iter().find(|offer| offer.name == card.name).map_or("", |offer| &offer.title);
        card.element.find("h2").label(title);
        card.element.find("[data-do=set]").shown(!app.presentation.pins.is_empty());
        card.element.flag("data-empty", card.figure.is_none());
        card.element.flag("data-full", !is_single(card) || left_over.as_ref() == Some(&card.name));
        if let Some(figure) = card.figure(&app.status, false) {
            card.plot.show(figure, &card.view, &theme);
        }
    }
    draw(app, app.is_dragging());
}

/// Draws the figures with the latest frames of their motions; if `passing`, only those on screen.
pub fn draw(app: &App, passing: bool) {
    for card in app.cards.0.iter().filter(|card| card.figure.is_some()) {
        let marks = card.motion.as_ref().map(|motion| motion(&app.session.store));
        card.plot.animate(marks.unwrap_or_default());
        card.plot.refresh(passing);
    }
}

fn render_tabs(offers: &[Offer], shown: &[String]) {
    let tabs = by_id("tabs");
    let extras = || offers.iter().filter(|offer| !offer.opens);
    let key: String = extras().map(|offer| offer.name.as_str()).collect();
    if tabs.rebuilds(&key) && !key.is_empty() {
        let add = |name: &str, title: &str| {
            tabs.add("button").attr("data-do", "figure").attr("data-for", name).label(title);
        };
        add("", "Overview");
        // A sweep offers a figure for every value, which is too many for tabs.
        let mut menu = None;
        for offer in extras() {
            if offer.name.starts_with(SWEPT_VALUE) {
                let menu = menu.get_or_insert_with(|| tabs.add_copy("value-menu"));
                menu.add("option").attr("value", &offer.name).text(&plain(&offer.title));
            } else {
                add(&offer.name, &offer.title);
            }
        }
    }
    let current =
        extras().find(|offer| shown.contains(&offer.name)).map_or("", |offer| &offer.name);
    for tab in tabs.all("button") {
        tab.attr("aria-pressed", if tab.data("for") == current { "true" } else { "false" });
    }
    for menu in tabs.all("select") {
        let chosen = current.starts_with(SWEPT_VALUE);
        menu.flag("data-chosen", chosen).set_value(if chosen { current } else { "" });
    }
}
